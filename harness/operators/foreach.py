"""Goldens of the Foreach operators: a function of single tensors, applied along the lists."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor

from harness.operators.formula import Function, formula

_FUNCTIONS = "Abs Acos Asin Atan Cos Cosh Erf Erfc Exp Expm1 Log Log10 Log1p Log2 Neg Reciprocal Sigmoid Sign Sin Sinh"


def _foreach(name: str, parameters: str, function: Function) -> None:
    names = parameters.split()

    def compute(*values: Any) -> list[Tensor]:
        members = next(value for value in values if isinstance(value, list | tuple))
        columns = [_column(name, value, len(members)) for name, value in zip(names, values, strict=True)]
        return [function(*row).to(members[0].dtype) for row in zip(*columns, strict=True)]

    formula(f"Foreach{name}", parameters, compute)


def _column(name: str, value: Any, count: int) -> list[Any]:
    """A parameter's value at each position of the lists."""
    if isinstance(value, Tensor):
        value = value.flatten().tolist() if name == "scalars" else value.item()
    if not isinstance(value, list | tuple):
        return [value] * count
    return [item.double() if isinstance(item, Tensor) and item.is_floating_point() else item for item in value]


def _round_off(x: Tensor, mode: int) -> Tensor:
    x = x.double()
    modes = {
        1: torch.round(x),
        2: torch.floor(x),
        3: torch.ceil(x),
        4: torch.copysign(torch.floor(x.abs() + 0.5), x),
        5: torch.trunc(x),
        6: torch.where(x == x.floor(), x, 2 * torch.floor(x / 2) + 1),
        7: torch.frac(x),
    }
    return modes.get(mode, x)


for _name in (*_FUNCTIONS.split(), "Sqrt", "Tan", "Tanh"):
    _foreach(_name, "x", getattr(torch, _name.lower()))
_foreach("Copy", "x", torch.clone)
_foreach("ZeroInplace", "x", torch.zeros_like)
_foreach("ACosInplace", "x", torch.acos)
_foreach("LogInplace", "x", torch.log)
_foreach("Norm", "x scalar", torch.linalg.vector_norm)
_foreach("RoundOffNumber", "x roundMode", _round_off)
_foreach("RoundOffNumberV2", "x roundMode", _round_off)

for _name, _function in (
    ("Add", torch.add),
    ("Sub", torch.sub),
    ("Mul", torch.mul),
    ("Div", torch.div),
    ("Maximum", torch.clamp_min),
    ("Minimum", torch.clamp_max),
    ("Pow", torch.pow),
):
    _foreach(f"{_name}Scalar", "x scalar", _function)
    _foreach(f"{_name}ScalarV2", "x scalar", _function)
    _foreach(f"{_name}ScalarList", "x scalars", _function)
    if _name not in ("Add", "Sub"):
        _foreach(f"{_name}List", "x1 x2", _function)
for _form in ("List", "ListV2", "ListInplace"):
    _foreach(f"Add{_form}", "x1 x2 alpha", lambda a, b, alpha: a + alpha * b)
    _foreach(f"Sub{_form}", "x1 x2 alpha", lambda a, b, alpha: a - alpha * b)
_foreach("MulListInplace", "x1 x2", torch.mul)
_foreach("DivListInplace", "x1 x2", torch.div)
_foreach("MulScalarInplace", "x scalar", torch.mul)
_foreach("SubScalarInplace", "x scalar", torch.sub)
_foreach("PowScalarAndTensor", "scalar x", torch.pow)

for _form in ("List", "Scalar"):
    _foreach(f"Lerp{_form}", "x1 x2 weight", lambda a, b, weight: a + weight * (b - a))
for _form, _factor in (("Scalar", "scalar"), ("ScalarV2", "scalar"), ("List", "scalars"), ("ScalarList", "scalars")):
    _foreach(f"Addcmul{_form}", f"x1 x2 x3 {_factor}", lambda x, a, b, value: torch.addcmul(x, a, b, value=value))
    _foreach(f"Addcdiv{_form}", f"x1 x2 x3 {_factor}", lambda x, a, b, value: torch.addcdiv(x, a, b, value=value))
