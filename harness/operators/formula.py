"""Declaring an operator's default golden as one expression."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from harness.core import dtypes, opspec
from harness.core.case import Case, Inputs
from harness.registry.backend import Golden, Mode
from harness.registry.executors import require_names
from harness.registry.names import register

Function = Callable[..., Any]


class _Formula(Golden):
    pure = True

    def __init__(self, op: str, function: Function) -> None:
        parameters = opspec.built_in_signature(op).inputs
        self._names = [parameter.name for parameter in parameters]
        self._required = [parameter.name for parameter in parameters if not parameter.optional]
        self._function = function

    def __call__(self, case: Case, inputs: Inputs, mode: Mode) -> Any:
        require_names(case.op, inputs, self._names, self._required)
        result = self._function(*(inputs.get(name) for name in self._names))
        # A result's strides become those of the device's output.
        return result.contiguous() if isinstance(result, torch.Tensor) else [part.contiguous() for part in result]


def formula(name: str, function: Function, *, in_place: bool = False) -> None:
    """Make `function` the golden of `aclnn<name>`. It gets the operator's inputs by position, and None for NULL.

    With `in_place`, it also serves `aclnnInplace<name>`.
    """
    op = name if name.startswith("acl") else f"aclnn{name}"
    register_default(op, _Formula(op, function))
    if in_place:
        formula(opspec.in_place_twin(op), lambda first, *rest: function(first, *rest).to(first.dtype))


def register_default(op: str, golden: Golden) -> None:
    register("golden", str(opspec.built_in()[op].golden), golden)


def torch_dtype(value: torch.dtype | str | int) -> torch.dtype:
    """A parameter of the type aclDataType, which a case may give by name or by number."""
    return (dtypes.BY_ACL[value] if isinstance(value, int) else dtypes.parse(str(value))).to_torch()


def in_double(function: Function) -> Function:
    """Computes in fp64 and rounds once to the dtype of the first argument, which torch need not support."""

    def compute(first: torch.Tensor, *rest: Any) -> Any:
        raised = [v.double() if isinstance(v, torch.Tensor) and v.is_floating_point() else v for v in rest]
        result = function(first.double(), *raised)
        return [part.to(first.dtype) for part in result] if isinstance(result, tuple) else result.to(first.dtype)

    return compute


def in_dtype(function: Function) -> Function:
    """The input is first converted to the dtype in the last parameter, and the result rounded to it once."""

    def compute(x: torch.Tensor, *options: Any) -> torch.Tensor:
        *rest, named = options
        dtype = torch_dtype(named)
        wide = torch.promote_types(dtype, torch.float64) if dtype.is_floating_point else dtype
        return function(x.to(dtype).to(wide), *rest).to(dtype)

    return compute


def or_numpy(function: Function, unsigned: Function) -> Function:
    """torch hardly computes with uint16, uint32 and uint64, so those go to numpy."""

    def compute(*values: Any) -> torch.Tensor:
        kinds = [dtypes.from_torch(value.dtype) for value in values if isinstance(value, torch.Tensor)]
        if not any(dtype.kind == "uint" and dtype.size > 1 for dtype in kinds):
            return function(*values)
        return torch.from_numpy(np.array(unsigned(*(v.numpy() if isinstance(v, torch.Tensor) else v for v in values))))

    return compute
