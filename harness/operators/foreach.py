"""Goldens of the Foreach operators: a function of single tensors, applied along the lists."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor

from harness.core import opspec
from harness.operators.formula import Function, formula

_FUNCTIONS = "Abs Acos Asin Atan Cos Cosh Erf Erfc Exp Expm1 Log Log10 Log1p Log2 Neg Reciprocal Sigmoid Sign Sin Sinh"


def _foreach(name: str, function: Function) -> None:
    names = [parameter.name for parameter in opspec.built_in_signature(f"aclnnForeach{name}").inputs]

    def compute(*values: Any) -> list[Tensor]:
        members = next(value for value in values if isinstance(value, list | tuple))
        columns = [_column(name, value, len(members)) for name, value in zip(names, values, strict=True)]
        return [function(*row).to(members[0].dtype) for row in zip(*columns, strict=True)]

    formula(f"Foreach{name}", compute)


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
    _foreach(_name, getattr(torch, _name.lower()))
_foreach("Copy", torch.clone)
_foreach("ZeroInplace", torch.zeros_like)
_foreach("ACosInplace", torch.acos)
_foreach("LogInplace", torch.log)
_foreach("Norm", torch.linalg.vector_norm)
_foreach("RoundOffNumber", _round_off)
_foreach("RoundOffNumberV2", _round_off)

for _name, _function in (
    ("Add", torch.add),
    ("Sub", torch.sub),
    ("Mul", torch.mul),
    ("Div", torch.div),
    ("Maximum", torch.clamp_min),
    ("Minimum", torch.clamp_max),
    ("Pow", torch.pow),
):
    _foreach(f"{_name}Scalar", _function)
    _foreach(f"{_name}ScalarV2", _function)
    _foreach(f"{_name}ScalarList", _function)
    if _name not in ("Add", "Sub"):
        _foreach(f"{_name}List", _function)
for _form in ("List", "ListV2", "ListInplace"):
    _foreach(f"Add{_form}", lambda a, b, alpha: a + alpha * b)
    _foreach(f"Sub{_form}", lambda a, b, alpha: a - alpha * b)
_foreach("MulListInplace", torch.mul)
_foreach("DivListInplace", torch.div)
_foreach("MulScalarInplace", torch.mul)
_foreach("SubScalarInplace", torch.sub)
_foreach("PowScalarAndTensor", torch.pow)

for _form in ("List", "Scalar"):
    _foreach(f"Lerp{_form}", lambda a, b, weight: a + weight * (b - a))
for _form in ("Scalar", "ScalarV2", "List", "ScalarList"):
    _foreach(f"Addcmul{_form}", lambda x, a, b, value: torch.addcmul(x, a, b, value=value))
    _foreach(f"Addcdiv{_form}", lambda x, a, b, value: torch.addcdiv(x, a, b, value=value))
