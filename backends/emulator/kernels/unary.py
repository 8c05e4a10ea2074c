"""Elementwise functions of one tensor, and Cast."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor

from harness.backends.emulator.kernel import kernel, require, require_dtype, widen
from harness.backends.emulator.kernels.elementwise import Rule, elementwise
from harness.backends.emulator.kernels.promotion import convert
from harness.core import dtypes


def on_floats(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """For a function that leaves whole numbers as they are."""
    return lambda x, *options: function(x, *options) if x.is_floating_point() else x


def fraction(x: Tensor) -> Tensor:
    return x - x.trunc() if x.is_floating_point() else torch.zeros_like(x)


def _round_decimals(x: Tensor, decimals: int) -> Tensor:
    if x.is_floating_point():
        return x.round(decimals=decimals)
    return x if decimals >= 0 else x.double().round(decimals=decimals).to(x.dtype)


# torch has each of these under the same name, in lower case.
_TRIGONOMETRIC = "Acos Acosh Asin Asinh Atan Atanh Cos Cosh Sin Sinc Sinh Tan Tanh"
_OTHERS = "Digamma Erf Erfc Exp Exp2 Expm1 Lgamma Log Log10 Log1p Log2 Reciprocal Rsqrt Sqrt"
for _name in (*_TRIGONOMETRIC.split(), *_OTHERS.split()):
    elementwise(_name, getattr(torch, _name.lower()), Rule.FLOATING)

elementwise("Ceil", torch.ceil, Rule.SAME)
elementwise("Floor", on_floats(torch.floor), Rule.SAME)
elementwise("Trunc", on_floats(torch.trunc), Rule.SAME)
elementwise("Round", on_floats(torch.round), Rule.SAME)
elementwise("RoundDecimals", _round_decimals, Rule.SAME)
elementwise("Frac", fraction, Rule.SAME)
elementwise("Neg", torch.neg)
elementwise("Square", lambda x: x * x, Rule.SAME)
elementwise("Sign", torch.sgn, Rule.SAME)
elementwise("NanToNum", on_floats(torch.nan_to_num), Rule.SAME)


def _require_real_counterpart(x: Tensor, out: Tensor) -> None:
    require_dtype(out, "out", [dtypes.from_torch(x.real.dtype if x.is_complex() else x.dtype)])


@kernel("aclnnAbs")
def absolute(x: Tensor, *, out: Tensor) -> Tensor:
    _require_real_counterpart(x, out)
    return x if x.dtype == torch.bool else widen(x).abs()


@kernel("aclnnReal")
def real(x: Tensor, *, out: Tensor) -> Tensor:
    _require_real_counterpart(x, out)
    return x.real if x.is_complex() else x


@kernel("aclnnAngleV2")
def angle(x: Tensor, *, out: Tensor) -> Tensor:
    require_dtype(out, "out", "floats")
    return torch.atan2(x.imag, x.real) if x.is_complex() else x.float().angle()


@kernel("aclnnCast")
def cast(x: Tensor, dtype: torch.dtype, *, out: Tensor) -> Tensor:
    require(out.dtype == dtype, f"out is {dtypes.from_torch(out.dtype)} and dtype is {dtypes.from_torch(dtype)}")
    return convert(widen(x), dtype)
