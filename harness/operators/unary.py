"""Goldens of the elementwise functions of one tensor, and of Cast."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor

from harness.core import dtypes
from harness.operators.formula import formula, in_double, or_numpy, torch_dtype


def _cast(x: Tensor, dtype: torch.dtype | str | int) -> Tensor:
    target = torch_dtype(dtype)
    if x.is_complex() and target != torch.bool and not target.is_complex:
        x = x.real
    if x.is_floating_point() and dtypes.from_torch(target).is_integer:
        x = torch.where(x.isnan(), 0, x.double())
    return x.to(target)


def _round_decimals(x: Tensor, decimals: int) -> Tensor:
    if not x.is_floating_point() and decimals >= 0:
        return x
    return in_double(lambda wide: torch.round(wide, decimals=decimals))(x)


# torch has each of these under the same name, in lower case.
_TRIGONOMETRIC = "Acos Acosh Asin Asinh Atan Atanh Cos Cosh Sin Sinc Sinh Tan Tanh"
_OTHERS = "Ceil Erf Erfc Exp Exp2 Expm1 Log Log10 Log1p Log2 Neg Reciprocal Round Rsqrt Sqrt Trunc"
for _name in (*_TRIGONOMETRIC.split(), *_OTHERS.split()):
    formula(_name, getattr(torch, _name.lower()), in_place=True)
for _name in ("Digamma", "Lgamma", "Real", "Square"):
    formula(_name, getattr(torch, _name.lower()))

formula("Abs", lambda x: x if x.dtype == torch.bool else x.abs())
formula("AngleV2", torch.angle)
formula("Cast", _cast)
formula("Floor", or_numpy(torch.floor, np.copy), in_place=True)
formula("Frac", lambda x: x.frac() if x.is_floating_point() else x * 0, in_place=True)
formula("NanToNum", torch.nan_to_num, in_place=True)
formula("RoundDecimals", _round_decimals, in_place=True)
formula("Sign", torch.sgn)
