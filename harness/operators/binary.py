"""Goldens of arithmetic on two operands."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch
from torch import Tensor

from harness.operators.formula import Function, formula, in_double, or_numpy

_ROUNDING = {0: None, 1: "trunc", 2: "floor"}


def _sub(a: Tensor, b: Tensor | float, alpha: float) -> Tensor:
    if torch.result_type(a, b) == torch.bool:
        return a.int() != torch.as_tensor(b).int() * bool(alpha)
    return torch.sub(a, b, alpha=alpha)


def _remainder(a: Any, b: Any) -> Tensor:
    """Either operand may be a number. An integer modulo 0 is documented to be that integer."""
    dtype = torch.result_type(a, b)
    if dtype.is_floating_point:
        return torch.remainder(a, b)
    divisor = torch.as_tensor(b)
    return torch.where(divisor == 0, a, torch.remainder(a, divisor + (divisor == 0))).to(dtype)


def _floating(function: Function) -> Function:
    """For a function that torch gives no integers."""

    def compute(a: Tensor, b: Tensor) -> Tensor:
        dtype = torch.promote_types(a.dtype, b.dtype)
        return function(a.double(), b.double()).to(dtype if dtype.is_floating_point else torch.float32)

    return compute


for _s in ("", "s"):  # the second form takes a scalar
    formula(f"Add{_s}", lambda a, b, alpha: torch.add(a, b, alpha=alpha), in_place=True)
    formula(f"Sub{_s}", _sub, in_place=True)
    formula(f"Rsub{_s}", lambda a, b, alpha: torch.rsub(a, b, alpha=alpha))
    formula(f"Mul{_s}", torch.mul, in_place=True)
    formula(f"Div{_s}", torch.div, in_place=True)
    formula(f"FloorDivide{_s}", torch.floor_divide, in_place=True)
    formula(f"DivMod{_s}", lambda a, b, mode: torch.div(a, b, rounding_mode=_ROUNDING[mode]), in_place=True)
    formula(f"LeftShift{_s}", or_numpy(torch.bitwise_left_shift, np.left_shift))
formula("RightShift", or_numpy(torch.bitwise_right_shift, np.right_shift))
formula("AddV3", lambda a, b, alpha: torch.add(a, b, alpha=alpha))

for _other in ("Tensor", "Scalar"):
    formula(f"RemainderTensor{_other}", _remainder, in_place=True)
    formula(f"Fmod{_other}", torch.fmod, in_place=True)
    formula(f"PowTensor{_other}", torch.pow, in_place=True)
formula("RemainderScalarTensor", _remainder)
formula("PowScalarTensor", torch.pow)
formula("Gcd", torch.gcd)

formula("Maximum", torch.maximum)
formula("Minimum", torch.minimum)
formula("Atan2", torch.atan2, in_place=True)
formula("LogAddExp", _floating(torch.logaddexp))
formula("LogAddExp2", _floating(torch.logaddexp2))
formula("XLogYTensor", torch.xlogy, in_place=True)
formula("XLogYScalarOther", torch.xlogy, in_place=True)
formula("XLogYScalarSelf", torch.xlogy)
formula("Polar", torch.polar)
formula("Complex", torch.complex)

formula("TanhBackward", in_double(torch.ops.aten.tanh_backward))
formula("SqrtBackward", in_double(lambda y, dy: dy / (2 * y)))
formula("AcosGradV2", in_double(lambda y, dy: -dy * torch.rsqrt(1 - y**2)))
