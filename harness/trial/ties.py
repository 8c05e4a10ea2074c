"""Indices among equal values: any that are distinct and pick the expected values are right."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.overrides import TorchFunctionMode

from harness.comparison.chunks import Array, take, to_array
from harness.comparison.standard import Outputs
from harness.core.case import Case, Inputs
from harness.core.opspec import OpSpec
from harness.tensors.raw import on_host

# The functions of torch that promise no order among equal values, each with the position of its argument `dim`.
_UNORDERED = {"topk": 2, "kthvalue": 2, "sort": 1, "argsort": 1, "median": 1, "nanmedian": 1}


def settled(
    case: Case, spec: OpSpec, inputs: Inputs, outputs: Outputs, names: Sequence[str], expected: Outputs
) -> Outputs:
    """The golden's outputs, as they would be had it broken its ties as the device did."""
    rule = spec.ties
    if rule is None or inputs.get(rule.stable):
        return expected
    if rule.indices not in names:  # the device side did not name them
        absent = {output.name for output in case.outputs if output.absent}
        written = (
            each.name for each in spec.signature.parameters if each.is_written or each.name in spec.likely_outputs
        )
        names = [name for name in written if name not in absent]
    source, axis = inputs.get(rule.of), inputs.get(rule.along) if isinstance(rule.along, str) else rule.along
    if rule.indices not in names or len(names) != len(expected):
        return expected
    if not (isinstance(source, torch.Tensor) and isinstance(axis, int)):
        return expected
    result, at = list(expected), names.index(rule.indices)
    values = expected[names.index(rule.values)] if rule.values in names else None
    in_any_order = not inputs.get(rule.sorted, True)
    result[at], values = _follow(on_host(source), axis, on_host(outputs[at]), expected[at], values, in_any_order)
    if values is not None:
        result[names.index(rule.values)] = values
    return tuple(result)


class Following(TorchFunctionMode):
    """Where the OpSpec is silent: the call that gave a golden its `indices` takes the `chosen` ones, if valid."""

    def __init__(self, indices: torch.Tensor, chosen: torch.Tensor) -> None:
        super().__init__()
        self._indices, self._chosen = indices.long(), chosen

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name, kwargs = getattr(func, "__name__", ""), kwargs or {}
        result = func(*args, **kwargs)
        if name not in _UNORDERED or kwargs.get("stable") or not (isinstance(result, tuple) or name == "argsort"):
            return result
        source, later = args[0] if args else kwargs["input"], args[_UNORDERED[name] :]
        axis = later[0] if later else kwargs.get("dim", kwargs.get("axis", -1))
        values, indices = result if isinstance(result, tuple) else (None, result)
        if name.endswith("sort") and indices.dim() == self._indices.dim() > 0:  # the golden may keep only the first
            indices = indices.narrow(axis, 0, min(self._indices.shape[axis], indices.shape[axis]))
        if torch.equal(indices, self._indices):
            in_any_order = name == "topk" and not (later[2] if later[2:] else kwargs.get("sorted", True))
            followed, moved = _follow(on_host(source), axis, self._chosen, indices, values, in_any_order)
            indices.copy_(followed)
            if values is not None and moved is not None:
                values.copy_(moved)
        return result


def _follow(
    source: torch.Tensor,
    axis: int,
    chosen: torch.Tensor,
    indices: torch.Tensor,
    values: torch.Tensor | None,
    in_any_order: bool,
) -> tuple[torch.Tensor, torch.Tensor | None]:
    """Where the device's choice is not valid the golden's `indices` and `values` stay, so that it fails there."""
    if not -source.dim() <= axis < source.dim() or chosen.shape != indices.shape or not indices.numel():
        return indices, values
    axis %= source.dim()
    shape = indices.shape if indices.dim() == source.dim() else indices.unsqueeze(axis).shape
    if (*shape[:axis], *shape[axis + 1 :]) != (*source.shape[:axis], *source.shape[axis + 1 :]):
        return indices, values

    def rows(array: Array, shape: tuple[int, ...] = shape) -> Array:
        return np.moveaxis(array.reshape(shape), axis, -1)

    def restored(array: Array) -> Array:
        return np.moveaxis(array, -1, axis).reshape(indices.shape)

    keys = rows(to_array(source, torch.float64 if source.is_floating_point() else torch.int64), source.shape)
    ours, theirs = rows(to_array(chosen, torch.int64)), rows(to_array(indices, torch.int64))
    picked, wanted = (np.take_along_axis(keys, at.clip(0, keys.shape[-1] - 1), -1) for at in (ours, theirs))
    valid = (ours >= 0) & (ours < keys.shape[-1]) & ~_repeated(ours)
    if in_any_order:
        places = rows(np.arange(indices.numel()))
        ranks = picked.argsort(-1, kind="stable").argsort(-1)
        partners = np.take_along_axis(wanted.argsort(-1, kind="stable"), ranks, -1)
        valid = (valid & _same(picked, np.take_along_axis(wanted, partners, -1))).all(-1, keepdims=True)
        if values is not None and values.shape == indices.shape:
            moved = np.where(valid, np.take_along_axis(places, partners, -1), places)
            values = take(values, restored(moved).ravel()).view(values.shape)
    else:
        valid &= _same(picked, wanted)
    return torch.from_numpy(restored(np.where(valid, ours, theirs))).to(indices.dtype), values


def _same(first: Array, second: Array) -> Array:
    return (first == second) | ((first != first) & (second != second))


def _repeated(indices: Array) -> Array:
    """Every occurrence of an index that its row holds more than once."""
    order = indices.argsort(-1)
    equals_next = np.diff(np.take_along_axis(indices, order, -1)) == 0
    in_order = np.zeros(indices.shape, bool)
    in_order[..., 1:] |= equals_next
    in_order[..., :-1] |= equals_next
    return np.take_along_axis(in_order, order.argsort(-1), -1)
