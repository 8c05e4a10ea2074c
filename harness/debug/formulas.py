"""Common formulas, one of which may stand in for a golden whose plugin is not at hand."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations
from typing import Any

import torch

from harness.core.case import Case, Inputs, Shape
from harness.core.operands import Operand, operands
from harness.debug.lab import Formula

_MOST_OPERANDS = 4

_BY_ARITY: dict[int, dict[str, Callable[..., Any]]] = {
    1: {
        "{}": lambda x: x,
        "round({})": lambda x: x.round(),
        "trunc({})": lambda x: x.trunc(),
        "floor({})": lambda x: x.floor(),
        "ceil({})": lambda x: x.ceil(),
        "-{}": operator.neg,
        "abs({})": abs,
        "relu({})": lambda x: x.clamp(min=0),
    },
    2: {
        "{} + {}": operator.add,
        "{} - {}": operator.sub,
        "{} * {}": operator.mul,
        "{} / {}": operator.truediv,
        "{} @ {}": operator.matmul,
        "max({}, {})": torch.maximum,
        "min({}, {})": torch.minimum,
    },
    3: {
        "{} + {} * {}": lambda x, y, z: x + y * z,
        "{} - {} * {}": lambda x, y, z: x - y * z,
        "{} + {} + {}": lambda x, y, z: x + y + z,
        "{} + {} @ {}": lambda x, y, z: x + y @ z,
    },
}


def candidates(case: Case, inputs: Inputs, shape: Shape) -> Iterator[tuple[str, Formula]]:
    """Each in words and as a function of the inputs. The caller holds them against the saved golden."""
    usable = [op for op in operands(case) if isinstance(op.value(inputs), torch.Tensor | int | float)][:_MOST_OPERANDS]
    for arity, functions in _BY_ARITY.items():
        for chosen in permutations(usable, arity):
            for text, function in functions.items():
                yield text.format(*chosen), partial(_apply, function, chosen, shape)
    for operand in usable:
        tensor = operand.value(inputs)
        for axis in (*range(tensor.dim()), None) if isinstance(tensor, torch.Tensor) else ():
            along = "" if axis is None else f" along axis {axis}"
            for name, reduce in (("sum", torch.sum), ("mean", torch.mean)):
                yield f"the {name} of {operand}{along}", partial(_apply, partial(reduce, dim=axis), (operand,), shape)


def _apply(function: Callable[..., Any], chosen: tuple[Operand, ...], shape: Shape, inputs: Inputs) -> torch.Tensor:
    values = [operand.value(inputs) for operand in chosen]
    tensors = [torch.as_tensor(value, dtype=torch.float64 if isinstance(value, float) else None) for value in values]
    return function(*tensors).reshape(shape)
