"""Declaring an elementwise operator and its in-place twin."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import torch
from torch import Tensor

from harness.backends.emulator.kernel import Kernel, broadcast_shape, require_dtype, require_same_dtype, widen
from harness.backends.emulator.kernels.promotion import (
    Number,
    common_dtype,
    is_inexact,
    number_as_tensor,
    require_castable,
    require_fits,
)
from harness.core import dtypes, opspec
from harness.core.dtypes import DType
from harness.core.signature import Parameter
from harness.registry.names import register

# Scalars that scale an operand and have no say in the common dtype.
_COEFFICIENTS = ("alpha", "value", "weight")


class Rule(Enum):
    """How the dtypes of the inputs and the output relate."""

    PROMOTED = auto()  # computed in the inputs' common dtype, and cast to the output's
    FLOATING = auto()  # likewise, but integers and bools are computed in fp32
    SAME = auto()  # every tensor has one dtype
    COMPARED = auto()  # a bool result, cast to any output
    TESTED = auto()  # a bool result in a bool output


@dataclass(frozen=True)
class _Elementwise:
    parameters: tuple[Parameter, ...]
    function: Callable[..., Tensor]
    allowed: tuple[DType, ...]
    rule: Rule
    check: Callable[..., None] | None

    def __call__(self, /, *arguments: Any, **outputs: Tensor) -> Tensor:
        ((out_name, out),) = outputs.items() or [(self.parameters[0].name, arguments[0])]
        given = list(zip(self.parameters, arguments, strict=True))
        tensors = {p.name: value for p, value in given if isinstance(value, Tensor)}
        for name, tensor in tensors.items():
            require_dtype(tensor, name, self.allowed)
        if self.rule is Rule.SAME:
            require_same_dtype(**tensors | {out_name: out})
        if self.rule is Rule.TESTED:
            require_dtype(out, out_name, "bool")
        shape = broadcast_shape(*(tensor.shape for tensor in tensors.values()))
        dtype = self._dtype(given)
        if self.check:
            self.check(dtype, *arguments)
        result = self.function(*(self._operand(parameter, value, dtype) for parameter, value in given))
        require_castable(result.dtype, out.dtype, out_name)
        return result.expand(shape)

    def _dtype(self, given: list[tuple[Parameter, Any]]) -> torch.dtype:
        counted = ("tensor",) if self.rule is Rule.SAME else ("tensor", "scalar")
        dtype = common_dtype(
            value
            for parameter, value in given
            if parameter.type in counted and value is not None and not _is_coefficient(parameter)
        )
        return torch.float32 if self.rule is Rule.FLOATING and not is_inexact(dtype) else dtype

    def _operand(self, parameter: Parameter, value: Any, dtype: torch.dtype) -> Any:
        if value is None or parameter.type not in ("tensor", "scalar"):
            return value
        if isinstance(value, Tensor):
            return widen(value.to(dtype))
        if _is_coefficient(parameter):
            require_fits(value, parameter.name, dtype)
        if self.rule is Rule.COMPARED:
            return widen(number_as_tensor(value).to(dtype))  # so that fp16 0.1 equals the scalar 0.1
        return scalar_operand(value, dtype)


def _is_coefficient(parameter: Parameter) -> bool:
    return parameter.type == "scalar" and parameter.name in _COEFFICIENTS


def scalar_operand(value: Number, dtype: torch.dtype) -> Tensor:
    """A scalar in the precision in which tensors of `dtype` are computed."""
    return number_as_tensor(value).to(widen(torch.empty(0, dtype=dtype)).dtype)


def elementwise(
    name: str,
    function: Callable[..., Tensor],
    rule: Rule = Rule.PROMOTED,
    *,
    later_dtypes: str = "",
    check: Callable[..., None] | None = None,
) -> None:
    """Register `aclnn<name>`, and `aclnnInplace<name>` if there is such an operator.

    `function` gets tensors and scalars as tensors of one dtype, widened, and other values as they are.
    `later_dtypes` are allowed as well after the first tensor.
    `check` is called first, with the common dtype and the arguments as they were passed.
    """
    op = f"aclnn{name}"
    allowed = opspec.built_in()[op].leading_dtypes() + dtypes.parse_set(later_dtypes)
    for each in {op, opspec.in_place_twin(op)} & opspec.built_in().keys():
        signature = opspec.built_in_signature(each)
        compute = _Elementwise(signature.inputs, function, allowed, rule, check)
        register("kernel", each, Kernel(signature, compute, signature.outputs))
