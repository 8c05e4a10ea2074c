"""Elementwise functions of one tensor, and Cast."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor

from harness.backends.emulator.kernel import kernel, require, require_dtype, widen
from harness.backends.emulator.kernels.elementwise import Rule, elementwise
from harness.backends.emulator.kernels.promotion import ANY, REAL, REAL_OR_BOOL, convert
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


# Name, parameter, function, dtypes, and the in-place twin's parameter.
for _name, _input, _function, _dtypes, _in_place in (
    ("Acos", "input", torch.acos, REAL_OR_BOOL, "inputRef"),
    ("Acosh", "self", torch.acosh, ANY, "selfRef"),
    ("Asin", "self", torch.asin, REAL_OR_BOOL, "selfRef"),
    ("Asinh", "input", torch.asinh, ANY, "inputRef"),
    ("Atan", "input", torch.atan, REAL_OR_BOOL, "inputRef"),
    ("Atanh", "input", torch.atanh, ANY, "inputRef"),
    ("Cos", "input", torch.cos, ANY, "inputRef"),
    ("Cosh", "self", torch.cosh, ANY, "selfRef"),
    ("Digamma", "self", torch.digamma, "fp16 fp32 fp64", None),
    ("Erf", "self", torch.erf, "floats fp64 int64 bool", "selfRef"),
    ("Erfc", "self", torch.erfc, "floats fp64 int64 bool", "selfRef"),
    ("Exp", "self", torch.exp, "floats fp64 int64 bool complex", "selfRef"),
    ("Exp2", "self", torch.exp2, REAL_OR_BOOL, "selfRef"),
    ("Expm1", "self", torch.expm1, "floats int64 bool", "selfRef"),
    ("Lgamma", "self", torch.lgamma, "fp16 fp32 fp64", None),
    ("Log", "self", torch.log, ANY, "selfRef"),
    ("Log10", "self", torch.log10, ANY, "selfRef"),
    ("Log1p", "self", torch.log1p, REAL_OR_BOOL, "selfRef"),
    ("Log2", "self", torch.log2, ANY, "selfRef"),
    ("Reciprocal", "self", torch.reciprocal, ANY, "selfRef"),
    ("Rsqrt", "self", torch.rsqrt, ANY, "selfRef"),
    ("Sinc", "self", torch.sinc, REAL_OR_BOOL, "selfRef"),
    ("Sinh", "self", torch.sinh, ANY, "selfRef"),
    ("Sqrt", "self", torch.sqrt, ANY, "self"),
    ("Tan", "self", torch.tan, ANY, "selfRef"),
    ("Tanh", "self", torch.tanh, "floats ints bool", "selfRef"),
):
    elementwise(_name, f"tensor {_input}", _function, _dtypes, Rule.FLOATING, in_place=_in_place)
elementwise("Sin", "tensor self", torch.sin, ANY, Rule.FLOATING, in_place_dtypes="floats")

_ROUNDED = "floats fp64 int32 int64"
elementwise("Ceil", "tensor self", torch.ceil, "floats fp64", Rule.SAME)
elementwise("Floor", "tensor self", on_floats(torch.floor), f"{REAL} uints", Rule.SAME)
elementwise(
    "Trunc", "tensor self", on_floats(torch.trunc), "floats int8 int32 uint8", Rule.SAME, in_place_dtypes="floats"
)
elementwise("Round", "tensor self", on_floats(torch.round), _ROUNDED, Rule.SAME)
elementwise("RoundDecimals", "tensor self, int64 decimals", _round_decimals, _ROUNDED, Rule.SAME)
elementwise("Frac", "tensor input", fraction, "floats ints", Rule.SAME, in_place="inputRef")
elementwise("Neg", "tensor self", torch.neg, "floats fp64 int8 int32 int64 complex")
elementwise("Square", "tensor self", lambda x: x * x, "floats int32 int64", Rule.SAME, in_place=None)
elementwise("Sign", "tensor self", torch.sgn, f"{_ROUNDED} bool complex", Rule.SAME, out="result", in_place=None)
elementwise(
    "NanToNum",
    "tensor self, float nan, float posinf, float neginf",
    on_floats(torch.nan_to_num),
    "floats ints bool",
    Rule.SAME,
)


def _require_real_counterpart(x: Tensor, out: Tensor) -> None:
    require_dtype(out, "out", [dtypes.from_torch(x.real.dtype if x.is_complex() else x.dtype)])


@kernel("aclnnAbs", "tensor self, out out", dtypes=f"{REAL_OR_BOOL} complex32 complex64")
def absolute(x: Tensor, *, out: Tensor) -> Tensor:
    _require_real_counterpart(x, out)
    return x if x.dtype == torch.bool else widen(x).abs()


@kernel("aclnnReal", "tensor self, out out", dtypes="fp16 fp32 complex complex32")
def real(x: Tensor, *, out: Tensor) -> Tensor:
    _require_real_counterpart(x, out)
    return x.real if x.is_complex() else x


@kernel("aclnnAngleV2", "tensor x, out out", dtypes="floats ints bool complex64")
def angle(x: Tensor, *, out: Tensor) -> Tensor:
    require_dtype(out, "out", "floats")
    return torch.atan2(x.imag, x.real) if x.is_complex() else x.float().angle()


@kernel("aclnnCast", "tensor self, dtype dtype, out out", dtypes=f"{ANY} uints fp8 complex32")
def cast(x: Tensor, dtype: torch.dtype, *, out: Tensor) -> Tensor:
    require(out.dtype == dtype, f"out is {dtypes.from_torch(out.dtype)} and dtype is {dtypes.from_torch(dtype)}")
    return convert(widen(x), dtype)
