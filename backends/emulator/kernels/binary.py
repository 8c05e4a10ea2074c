"""Arithmetic on two operands, each a tensor or a scalar."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor

from harness.backends.emulator.kernel import broadcast_shape, kernel, require, require_dtype, require_same_dtype, widen
from harness.backends.emulator.kernels.elementwise import Rule, elementwise
from harness.backends.emulator.kernels.promotion import Number, is_inexact, signed
from harness.core import dtypes


def add(a: Tensor, b: Tensor, alpha: Tensor) -> Tensor:
    return torch.add(a, b, alpha=alpha.item())


def subtract(a: Tensor, b: Tensor, alpha: Tensor) -> Tensor:
    return a ^ (b & alpha) if a.dtype == torch.bool else torch.sub(a, b, alpha=alpha.item())


def _whole_quotient(a: Tensor, b: Tensor, rounding: str) -> Tensor:
    if a.is_floating_point():
        return torch.div(a, b, rounding_mode=rounding)
    # The processor traps on a divisor of 0, and on the least integer over -1. x / 0 is assumed to be x.
    dividend, divisor = a.long(), b.long()
    quotient = torch.div(dividend, divisor.where((divisor != 0) & (divisor != -1), 1), rounding_mode=rounding)
    return quotient.where(divisor != -1, -dividend).to(a.dtype)


def _divide(a: Tensor, b: Tensor, mode: int) -> Tensor:
    require(mode in (0, 1, 2), f"mode is {mode} and must be 0 (exact), 1 (trunc) or 2 (floor)")
    if mode == 0:
        return a / b
    require(not a.is_complex(), "a complex quotient cannot be rounded")
    return _whole_quotient(a, b, "trunc" if mode == 1 else "floor")


def _remainder(of_floats: Callable[[Tensor, Tensor], Tensor], rounding: str) -> Callable[[Tensor, Tensor], Tensor]:
    def remainder(a: Tensor, b: Tensor) -> Tensor:
        if a.is_floating_point():
            # In fp32 torch's vector code overflows to NaN where a / b is beyond the dtype.
            return of_floats(a.double(), b.double())
        return a - b * _whole_quotient(a, b, rounding)  # x % 0 is x, as documented

    return remainder


def _check_remainder(dtype: torch.dtype, *_: object) -> None:
    require_dtype(torch.empty(0, dtype=dtype), "the common dtype", "floats fp64 int32 int64")


def _check_power(dtype: torch.dtype, base: Tensor | Number, exponent: Tensor | Number) -> None:
    require(dtype != torch.bool, "the base and the exponent are both bool")
    if isinstance(exponent, int) and not is_inexact(dtype):
        highest = dtypes.from_torch(dtype).integer_limits[1]
        require(0 <= exponent <= highest, f"the exponent {exponent} of an integer is outside [0, {highest}]")


def _shift_right(x: Tensor, bits: Tensor) -> Tensor:
    shifted = signed(x) >> signed(bits)
    if signed(x) is x:
        return shifted
    return shifted & ~(-2 << (63 - signed(bits)))  # unsigned values take in zeros


for _name in ("", "s"):  # the second form takes a scalar
    elementwise(f"Add{_name}", add)
    elementwise(f"Sub{_name}", subtract)
    elementwise(f"Rsub{_name}", lambda a, b, alpha: subtract(b, a, alpha))
    elementwise(f"Mul{_name}", torch.mul)
    elementwise(f"Div{_name}", torch.div, Rule.FLOATING)
    elementwise(f"DivMod{_name}", _divide)
    elementwise(f"FloorDivide{_name}", lambda a, b: _whole_quotient(a, b, "floor"))
elementwise("AddV3", add)

_floor_mod = _remainder(torch.remainder, "floor")
_truncated_mod = _remainder(torch.fmod, "trunc")
elementwise("RemainderTensorTensor", _floor_mod, check=_check_remainder)
elementwise("RemainderTensorScalar", _floor_mod)
elementwise("RemainderScalarTensor", _floor_mod)
elementwise("FmodTensor", _truncated_mod)
elementwise("FmodScalar", _truncated_mod)
elementwise("Gcd", torch.gcd)

elementwise("PowTensorTensor", torch.pow, check=_check_power)
elementwise("PowTensorScalar", torch.pow, check=_check_power)
elementwise("PowScalarTensor", torch.pow)

elementwise("Maximum", torch.maximum)
elementwise("Minimum", torch.minimum)
elementwise("Atan2", torch.atan2, Rule.FLOATING)
elementwise("LogAddExp", torch.logaddexp, Rule.FLOATING)
elementwise("LogAddExp2", torch.logaddexp2, Rule.FLOATING)
elementwise("XLogYTensor", torch.xlogy, Rule.FLOATING)
elementwise("XLogYScalarOther", torch.xlogy, Rule.FLOATING)
elementwise("XLogYScalarSelf", torch.xlogy, Rule.FLOATING)

for _name in ("LeftShift", "LeftShifts"):
    elementwise(_name, lambda x, n: signed(x) << signed(n))
elementwise("RightShift", _shift_right)

elementwise("TanhBackward", lambda dy, y: dy * (1 - y * y), Rule.SAME)
elementwise("SqrtBackward", lambda y, dy: 0.5 * dy / y, Rule.SAME)
elementwise("AcosGradV2", lambda y, dy: -dy / ((1 - y) * (1 + y)).sqrt(), Rule.SAME)


@kernel("aclnnPolar")
def polar(length: Tensor, angle: Tensor, *, out: Tensor) -> Tensor:
    require_same_dtype(input=length, angle=angle)
    require_dtype(out, "out", "complex64")
    broadcast_shape(length.shape, angle.shape)
    return torch.complex(length * angle.cos(), length * angle.sin())


@kernel("aclnnComplex")
def make_complex(real: Tensor, imag: Tensor, *, out: Tensor) -> Tensor:
    require_same_dtype(real=real, imag=imag)
    require_dtype(out, "out", "complex complex32")
    broadcast_shape(real.shape, imag.shape)
    return torch.complex(widen(real), widen(imag))
