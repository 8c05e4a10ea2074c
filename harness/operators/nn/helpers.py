"""What these goldens share: gradients by autograd, moving raw bits, and operators with several outputs."""

from __future__ import annotations

import inspect
from functools import partial
from typing import Any

import torch
from torch import Tensor

from harness.core import opspec
from harness.core.case import Case, Inputs
from harness.core.errors import CaseError
from harness.operators.formula import Function, formula, in_double, register_default
from harness.registry.backend import Golden, Mode
from harness.registry.executors import FunctionGolden

_INTEGER_OF_SIZE = {1: torch.int8, 2: torch.int16, 4: torch.int32, 8: torch.int64}


def real(name: str, function: Function, *, in_place: bool = False) -> None:
    """A `formula` that is computed in fp64."""
    formula(name, in_double(function), in_place=in_place)


def _double(value: Any) -> Any:
    return value.double() if isinstance(value, Tensor) and value.is_floating_point() else value


def integers_exact(function: Function) -> Function:
    """Computes floats in fp64 and anything else in its own dtype."""
    return lambda first, *rest: function(_double(first), *map(_double, rest)).to(first.dtype)


def on_bits(function: Function) -> Function:
    """For a function that only moves the elements of its first argument, whose dtype torch need not support."""

    def compute(x: Tensor, *rest: Any) -> Tensor:
        if x.requires_grad:  # autograd does not follow bits
            return function(x, *rest).contiguous()
        return function(x.view(_INTEGER_OF_SIZE.get(x.element_size(), x.dtype)), *rest).contiguous().view(x.dtype)

    return compute


def gradients(forward: Function, grad: Tensor, *points: Tensor) -> tuple[Tensor, ...]:
    with torch.enable_grad():
        leaves = [point.detach().requires_grad_() for point in points]
        result = forward(*leaves)
        # The same as handing `grad` to autograd, which would import sympy for a second to check its shape.
        return torch.autograd.grad((result * grad.expand(result.shape).conj()).sum().real, leaves)


def backward_of(forward: Function) -> Function:
    """From `forward(x, *rest)` to `backward(grad, x, *rest)`."""
    return lambda grad, x, *rest: gradients(lambda leaf: forward(leaf, *rest), grad, x)[0]


class _Several(Golden):
    pure = True

    def __init__(self, op: str, function: Function, dtypes_like: dict[str, str]) -> None:
        self._parameters = list(inspect.signature(function).parameters)
        written = (parameter for parameter in opspec.built_in_signature(op).parameters if parameter.is_written)
        self._outputs = {parameter.name: dtypes_like.get(parameter.name, parameter.name) for parameter in written}
        named: Any = partial(function)
        named.__name__ = op  # for the errors about its parameters
        self._golden = FunctionGolden(named)

    def __call__(self, case: Case, inputs: Inputs, mode: Mode) -> Any:
        spare = self._outputs.keys() - self._parameters
        results = self._golden(case, {name: _double(v) for name, v in inputs.items() if name not in spare}, mode)
        compared = []
        for (name, like), result in zip(self._outputs.items(), results, strict=True):
            if not self._is_compared(case, inputs, name):
                continue
            if result is None:
                raise CaseError(
                    f"{case.op} does not define {name} for these parameters: give it as null under outputs or, "
                    "where the operator needs the tensor all the same, with `ignore: true`"
                )
            compared.append(result.to(self._dtype(inputs, like)) if result.is_floating_point() else result)
        return tuple(compared)

    def _is_compared(self, case: Case, inputs: Inputs, name: str) -> bool:
        declared = case.output(name)
        if declared and declared.ignore:
            return False
        if name in self._parameters:
            return inputs.get(name) is not None and (declared is not None or not case.outputs)
        return not declared.absent if declared else name not in inputs

    def _dtype(self, inputs: Inputs, like: str) -> torch.dtype:
        first = inputs[self._parameters[0]].dtype
        if like == "fp32":
            return torch.promote_types(first, torch.float32)
        return first if inputs.get(like) is None else inputs[like].dtype


def several(name: str, function: Function, **dtypes_like: str) -> None:
    """The golden of `aclnn<name>`, computed in fp64 from parameters by name, with a result for each written tensor.

    An output has the dtype of the first parameter, unless it is named here: `dgamma="gamma"`, `rstd="fp32"`.
    A result is None where the operator leaves it undefined, and is dropped where the case does not compare it.
    """
    register_default(f"aclnn{name}", _Several(f"aclnn{name}", function, dtypes_like))


def wanted(results: Any, mask: Any) -> list[Tensor | None]:
    return [result if flag else None for result, flag in zip(results, mask, strict=True)]
