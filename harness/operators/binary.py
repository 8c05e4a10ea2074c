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
    formula(f"Add{_s}", "self other alpha", lambda a, b, alpha: torch.add(a, b, alpha=alpha), in_place="selfRef")
    formula(f"Sub{_s}", "self other alpha", _sub, in_place="selfRef")
    formula(f"Rsub{_s}", "self other alpha", lambda a, b, alpha: torch.rsub(a, b, alpha=alpha))
    formula(f"Mul{_s}", "self other", torch.mul, in_place="selfRef")
    formula(f"Div{_s}", "self other", torch.div, in_place="selfRef")
    formula(f"FloorDivide{_s}", "self other", torch.floor_divide, in_place="selfRef")
    formula(
        f"DivMod{_s}",
        "self other mode",
        lambda a, b, mode: torch.div(a, b, rounding_mode=_ROUNDING[mode]),
        in_place="selfRef",
    )
    formula(f"LeftShift{_s}", "self shiftBits", or_numpy(torch.bitwise_left_shift, np.left_shift))
formula("RightShift", "input shiftBits", or_numpy(torch.bitwise_right_shift, np.right_shift))
formula("AddV3", "self other alpha", lambda a, b, alpha: torch.add(a, b, alpha=alpha))

for _other in ("Tensor", "Scalar"):
    formula(f"RemainderTensor{_other}", "self other", _remainder, in_place="selfRef")
    formula(f"Fmod{_other}", "self other", torch.fmod, in_place="selfRef")
    formula(f"PowTensor{_other}", "self exponent", torch.pow, in_place="self")
formula("RemainderScalarTensor", "self other", _remainder)
formula("PowScalarTensor", "self exponent", torch.pow)
formula("Gcd", "self other", torch.gcd)

formula("Maximum", "self other", torch.maximum)
formula("Minimum", "self other", torch.minimum)
formula("Atan2", "self other", torch.atan2, in_place="selfRef")
formula("LogAddExp", "self other", _floating(torch.logaddexp))
formula("LogAddExp2", "self other", _floating(torch.logaddexp2))
formula("XLogYTensor", "self other", torch.xlogy, in_place="selfRef")
formula("XLogYScalarOther", "self other", torch.xlogy, in_place="selfRef")
formula("XLogYScalarSelf", "self other", torch.xlogy)
formula("Polar", "input angle", torch.polar)
formula("Complex", "real imag", torch.complex)

formula("TanhBackward", "gradOutput output", in_double(torch.ops.aten.tanh_backward))
formula("SqrtBackward", "y dy", in_double(lambda y, dy: dy / (2 * y)))
formula("AcosGradV2", "y dy", in_double(lambda y, dy: -dy * torch.rsqrt(1 - y**2)))
