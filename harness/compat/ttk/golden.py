"""A TTK golden as a golden of the core. A kernel's takes numpy arrays, and an aclnn function's its C parameters."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ml_dtypes  # noqa: F401  (it teaches numpy names such as 'bfloat16')
import numpy as np
import torch

from harness.compat.ttk.binding import plain_name
from harness.compat.ttk.context import Context, Wanted
from harness.core.case import Case, Inputs
from harness.core.errors import Skipped
from harness.core.results import Finding, no_effect
from harness.registry.backend import Golden, Mode
from harness.registry.names import Registry
from harness.registry.ttk_plugins import is_aclnn
from harness.tensors.arrays import from_numpy, to_numpy
from harness.tensors.nested import leaves, map_leaves

Function = Callable[..., Any]


class TtkGolden(Golden):
    reads = ("extra",)
    prefers_declared_dtypes = True

    def __init__(
        self, key: str, function: Function, tolerance: Mapping[str, Any] | None = None, hooks: tuple[str, ...] = ()
    ) -> None:
        self.key, self.function, self.tolerance = key, function, tolerance or {}
        self._ignored_hooks = hooks

    def unused_keys(self, case: Case) -> Sequence[Finding]:
        why = "the case's standard judges the outputs"
        return [no_effect(f"the plugin's `{hook}`", why) for hook in self._ignored_hooks]

    def __call__(self, case: Case, inputs: Inputs, mode: Mode) -> Any:
        context = Context(case, inputs, mode.raised)
        result, _ = self._apply(self.function, context)
        return _as_declared(result, context.outputs)

    def built_inputs(self, case: Case, inputs: Inputs, registry: Registry) -> Inputs:
        """A builder writes to the tensors, or returns new ones in their order."""
        if (builder := registry.find("inputs", self.key)) is None:
            return inputs
        try:
            result, names = self._apply(builder.value, Context(case, inputs, raised=False))
        except Exception:
            if case.expect is None:
                raise
            return inputs  # they are invalid on purpose
        if result is None:
            return inputs
        is_one = not isinstance(result, list | tuple)
        for name, made in zip(names, [result] if is_one else result, strict=False):
            if name in inputs and made is not None and inputs[name] is not None:
                inputs[name] = _like(made, inputs[name])
        return inputs

    def _apply(self, function: Function, context: Context) -> tuple[Any, list[str]]:
        """The result, and the tensors' names in the order in which they were passed."""
        parameters = inspect.signature(function).parameters
        keywords: dict[str, Any] = {}
        if is_aclnn(self.key):
            names, positional = context.tensor_names, context.c_arguments(_positional(parameters))
            facts = context.aclnn_facts()
        else:
            names, positional, keywords = _kernel_arguments(parameters, context)
            facts = context.kernel_facts()
        taken = _positional(parameters)[: len(positional)]
        takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
        keywords |= {
            name: fact
            for name, fact in facts.items()
            if (takes_any or name in parameters) and name not in (*taken, *keywords)
        }
        return function(*positional, **keywords), names


def _positional(parameters: Mapping[str, inspect.Parameter]) -> list[str]:
    return [name for name, each in parameters.items() if each.kind is each.POSITIONAL_OR_KEYWORD]


def _kernel_arguments(
    parameters: Mapping[str, inspect.Parameter], context: Context
) -> tuple[list[str], list[Any], dict[str, Any]]:
    """Attributes go by name. So do tensors where every name fits, and otherwise by position."""
    named = {
        plain_name(name): name
        for name, each in parameters.items()
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    }
    values = {name: map_leaves(_for_numpy, value) for name, value in context.inputs.items()}
    tensors = [name for name in context.tensor_names if name in values]
    by_name = all(plain_name(name) in named for name in tensors)
    source = {named.get(plain_name(name), name): name for name in values if by_name or name not in tensors}
    waiting = [] if by_name else list(tensors)
    order: list[str | None] = []
    for name, each in parameters.items():
        if each.kind is each.VAR_POSITIONAL:
            break
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            if name not in source and not waiting and each.default is not each.empty:
                break
            order.append(source.pop(name) if name in source else waiting.pop(0) if waiting else None)
    order += waiting
    keywords = {name: values[own] for name, own in source.items()}
    passed = [name for name in (*order, *source.values()) if name is None or name in tensors]
    return [name or "" for name in passed], [values[name] if name else None for name in order], keywords


class _OneElement(np.ndarray[Any, Any]):
    """Goldens write `int(axis)` for an array of shape [1], which recent releases of numpy refuse."""

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())


def _for_numpy(value: Any) -> Any:
    if not isinstance(value, torch.Tensor):
        return value
    if value.dtype == torch.complex32:
        raise Skipped("numpy has no complex32 for a kernel's golden")
    return to_numpy(value).view(_OneElement) if value.numel() == 1 and value.dim() else to_numpy(value)


def _as_tensor(value: Any) -> Any:
    if isinstance(value, torch.Tensor):
        return value
    return from_numpy(value.numpy() if hasattr(value, "numpy") else value)


def _like(made: Any, old: Any) -> Any:
    if isinstance(old, list | tuple):
        return [_like(*pair) for pair in zip(made, old, strict=True)]
    return _as_tensor(made).to(old.dtype) if isinstance(old, torch.Tensor) else old


def _as_declared(result: Any, outputs: list[Any]) -> Any:
    """TTK compares flattened values, so a golden may give any shape and dtype. A wider float stays as it is."""
    results = list(_flat(result))
    slots = list(_flat(outputs))
    if len(results) == len(slots):
        results = [value for value, slot in zip(results, slots, strict=True) if slot is not None]
    tensors = [_as_tensor(value) for value in results if value is not None]
    if len(tensors) != len(list(leaves(outputs))):
        return map_leaves(_as_tensor, result)
    remaining = iter(tensors)
    fitted = [map_leaves(lambda slot: _fitted(next(remaining), slot), each) for each in outputs if each is not None]
    return fitted[0] if len(fitted) == 1 else tuple(fitted)


def _fitted(tensor: torch.Tensor, slot: Wanted) -> torch.Tensor:
    if slot.shape is not None and tensor.numel() == math.prod(slot.shape):
        tensor = tensor.reshape(slot.shape)
    if slot.dtype is None:
        return tensor
    dtype = slot.dtype.to_torch()
    is_wider = tensor.is_floating_point() == dtype.is_floating_point and tensor.is_complex() == dtype.is_complex
    keeps = is_wider and slot.dtype.kind in ("float", "complex") and tensor.element_size() > dtype.itemsize
    return tensor if keeps else tensor.to(dtype)


def _flat(value: Any) -> Any:
    if isinstance(value, list | tuple):
        for item in value:
            yield from _flat(item)
    else:
        yield value
