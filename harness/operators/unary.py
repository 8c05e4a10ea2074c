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
_ON_SELF = "Acosh Asin Ceil Cosh Erf Erfc Exp Exp2 Expm1 Log Log10 Log1p Log2 Neg Reciprocal Round Rsqrt Sin Sinc Sinh"
for _name in (*_ON_SELF.split(), "Tan", "Tanh", "Trunc"):
    formula(_name, "self", getattr(torch, _name.lower()), in_place="selfRef")
for _name in ("Acos", "Asinh", "Atan", "Atanh", "Cos"):
    formula(_name, "input", getattr(torch, _name.lower()), in_place="inputRef")
for _name in ("Digamma", "Lgamma", "Real", "Square"):
    formula(_name, "self", getattr(torch, _name.lower()))

formula("Abs", "self", lambda x: x if x.dtype == torch.bool else x.abs())
formula("AngleV2", "x", torch.angle)
formula("Cast", "self dtype", _cast)
formula("Floor", "self", or_numpy(torch.floor, np.copy), in_place="selfRef")
formula("Frac", "input", lambda x: x.frac() if x.is_floating_point() else x * 0, in_place="inputRef")
formula("NanToNum", "self nan posinf neginf", torch.nan_to_num, in_place="selfRef")
formula("RoundDecimals", "self decimals", _round_decimals, in_place="selfRef")
formula("Sign", "self", torch.sgn)
formula("Sqrt", "self", torch.sqrt, in_place="self")
