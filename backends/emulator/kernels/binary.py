"""Arithmetic on two operands, each a tensor or a scalar."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor

from harness.backends.emulator.kernel import kernel, require, require_dtype, require_same_dtype, widen
from harness.backends.emulator.kernels.elementwise import Rule, elementwise
from harness.backends.emulator.kernels.promotion import (
    ANY,
    REAL,
    REAL_OR_BOOL,
    Number,
    broadcast_shape,
    is_inexact,
    signed,
)
from harness.core import dtypes

TENSORS = "tensor self, tensor other"
WITH_SCALAR = "tensor self, scalar other"
SCALAR_FIRST = "scalar self, tensor other"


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


for _name, _inputs in (("", TENSORS), ("s", WITH_SCALAR)):
    _scaled = f"{_inputs}, scalar alpha"
    elementwise(f"Add{_name}", _scaled, add, ANY, in_place_dtypes=REAL_OR_BOOL if _name else ANY)
    elementwise(f"Sub{_name}", _scaled, subtract, ANY)
    elementwise(f"Rsub{_name}", _scaled, lambda a, b, alpha: subtract(b, a, alpha), f"{REAL} complex", in_place=None)
    elementwise(f"Mul{_name}", _inputs, torch.mul, ANY)
    elementwise(f"Div{_name}", _inputs, torch.div, ANY, Rule.FLOATING)
    elementwise(f"DivMod{_name}", f"{_inputs}, int32 mode", _divide, ANY)
    elementwise(f"FloorDivide{_name}", _inputs, lambda a, b: _whole_quotient(a, b, "floor"), REAL_OR_BOOL)
elementwise("AddV3", f"{SCALAR_FIRST}, scalar alpha", add, "floats int8 int32", in_place=None)

_floor_mod = _remainder(torch.remainder, "floor")
_truncated_mod = _remainder(torch.fmod, "trunc")
_MODULAR = "floats fp64 int32 int64"
elementwise("RemainderTensorTensor", TENSORS, _floor_mod, REAL_OR_BOOL, check=_check_remainder)
elementwise("RemainderTensorScalar", WITH_SCALAR, _floor_mod, _MODULAR)
elementwise("RemainderScalarTensor", SCALAR_FIRST, _floor_mod, _MODULAR, in_place=None)
elementwise("FmodTensor", TENSORS, _truncated_mod, f"{_MODULAR} int8 uint8")
elementwise("FmodScalar", WITH_SCALAR, _truncated_mod, f"{_MODULAR} int8 uint8")
elementwise("Gcd", TENSORS, torch.gcd, "ints", in_place=None)

elementwise("PowTensorTensor", "tensor self, tensor exponent", torch.pow, ANY, in_place="self", check=_check_power)
elementwise("PowTensorScalar", "tensor self, scalar exponent", torch.pow, ANY, in_place="self", check=_check_power)
elementwise("PowScalarTensor", "scalar self, tensor exponent", torch.pow, f"{REAL} complex", in_place=None)

elementwise("Maximum", TENSORS, torch.maximum, REAL_OR_BOOL, in_place=None)
elementwise("Minimum", TENSORS, torch.minimum, REAL_OR_BOOL, in_place=None)
elementwise("Atan2", TENSORS, torch.atan2, REAL_OR_BOOL, Rule.FLOATING)
elementwise("LogAddExp", TENSORS, torch.logaddexp, f"{REAL_OR_BOOL} uints", Rule.FLOATING, in_place=None)
elementwise("LogAddExp2", TENSORS, torch.logaddexp2, f"{REAL_OR_BOOL} uints", Rule.FLOATING, in_place=None)
elementwise("XLogYTensor", TENSORS, torch.xlogy, "floats ints bool", Rule.FLOATING)
elementwise("XLogYScalarOther", WITH_SCALAR, torch.xlogy, "floats ints bool", Rule.FLOATING)
elementwise("XLogYScalarSelf", SCALAR_FIRST, torch.xlogy, REAL_OR_BOOL, Rule.FLOATING, in_place=None)

for _name, _inputs in (("LeftShift", "tensor shiftBits"), ("LeftShifts", "scalar shiftBits")):
    elementwise(_name, f"tensor self, {_inputs}", lambda x, n: signed(x) << signed(n), "ints uints", in_place=None)
elementwise("RightShift", "tensor input, tensor shiftBits", _shift_right, "ints uints", in_place=None)

# Gradients of elementwise functions: name, inputs, output, formula and dtypes.
for _name, _inputs, _out, _function, _dtypes in (
    ("TanhBackward", "tensor gradOutput, tensor output", "gradInput", lambda dy, y: dy * (1 - y * y), "floats fp64"),
    ("SqrtBackward", "tensor y, tensor dy", "z", lambda y, dy: 0.5 * dy / y, "floats"),
    ("AcosGradV2", "tensor y, tensor dy", "z", lambda y, dy: -dy / ((1 - y) * (1 + y)).sqrt(), "floats"),
):
    elementwise(_name, _inputs, _function, _dtypes, Rule.SAME, out=_out, in_place=None)


@kernel("aclnnPolar", "tensor input, tensor angle, out out", dtypes="fp32")
def polar(length: Tensor, angle: Tensor, *, out: Tensor) -> Tensor:
    require_same_dtype(input=length, angle=angle)
    require_dtype(out, "out", "complex64")
    broadcast_shape([length, angle])
    return torch.complex(length * angle.cos(), length * angle.sin())


@kernel("aclnnComplex", "tensor real, tensor imag, out out", dtypes="fp16 fp32 fp64")
def make_complex(real: Tensor, imag: Tensor, *, out: Tensor) -> Tensor:
    require_same_dtype(real=real, imag=imag)
    require_dtype(out, "out", "complex complex32")
    broadcast_shape([real, imag])
    return torch.complex(widen(real), widen(imag))
