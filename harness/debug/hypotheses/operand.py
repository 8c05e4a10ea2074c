"""A tensor or a scalar that has no effect on the output."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch

from harness.core.operands import Operand, operands
from harness.core.results import Finding
from harness.debug.evidence import Evidence
from harness.debug.numbers import is_constant, is_whole, tensor_like, values_of

_MOST_OPERANDS = 32


def operand_ignored(evidence: Evidence) -> Finding | None:
    candidates = list(operands(evidence.lab.case))[:_MOST_OPERANDS]
    effects = {operand: _has_effect(evidence, operand) for operand in candidates} if evidence.lab.has_device else {}
    if all(effect is None for effect in effects.values()):
        return _without_device(evidence, candidates)
    # A kernel that heeds no tensor at all is not leaving one out.
    if not any(effects.get(operand) for operand in evidence.tensors):
        return None
    ignored = [operand for operand, effect in effects.items() if effect is False]
    for operand in ignored:
        if neutral := _neutral_value(evidence, operand):
            text = f"{evidence.name} is what the golden gives {neutral}"
            return Finding("operand_ignored", f"{text}, and stays the same when {operand} is changed")
    if ignored and evidence.count >= evidence.size / 4:
        names = " or ".join(map(str, ignored))
        return Finding("operand_ignored", f"{evidence.name} stays the same when {names} is changed, unlike the golden")
    return None


def _without_device(evidence: Evidence, candidates: list[Operand]) -> Finding | None:
    if is_constant(evidence.actual):
        return None
    for operand in candidates:
        if neutral := _neutral_value(evidence, operand):
            return Finding("operand_ignored", f"{evidence.name} is what the golden gives {neutral}")
    return None


def _neutral_value(evidence: Evidence, operand: Operand) -> str | None:
    """The value that the kernel uses in the operand's place, in words."""
    value = operand.value(evidence.lab.inputs)
    stand_ins: dict[int, Any]
    if isinstance(value, torch.Tensor):
        stand_ins = {n: tensor_like(np.full(value.shape, n), value) for n in (0, 1)}
    else:
        stand_ins = {n: type(value)(n) for n in (0, 1) if isinstance(value, int | float | complex)}
    for number, stand_in in stand_ins.items():
        if evidence.is_explained_by(evidence.predict(operand.with_value(evidence.lab.inputs, stand_in))):
            return f"with {operand} = {number}"
    return None


def _has_effect(evidence: Evidence, operand: Operand) -> bool | None:
    """Whether the output follows a change that the golden follows. None where no such change can be made."""
    for value in _changes(operand.value(evidence.lab.inputs)):
        lab = evidence.lab.with_inputs(operand.with_value(evidence.lab.inputs, value))
        expected = evidence.pick(lab.reference.expected) if lab else None
        noticeable = 1 if is_whole(evidence.dtype) else 8
        if expected is None:
            continue
        # The change must be large enough to show in the output as it is, which may be far larger than the golden.
        change = evidence.distance(evidence.actual + (expected - evidence.expected), evidence.actual)
        if not ((change > noticeable) & np.isfinite(change)).any():
            continue
        if other := evidence.in_lab(lab):
            return bool((evidence.distance(other.actual, evidence.actual) > 1).any())
    return None


def _changes(value: Any) -> Iterator[Any]:
    """Values that are likely to be valid too. Integers may be indexes, so they first keep to their range."""
    if isinstance(value, torch.Tensor) and value.numel():
        values = values_of(value)
        if value.dtype == torch.bool:
            yield ~value
        elif is_whole(value.dtype):
            low, high = values.min(), values.max()
            yield tensor_like(np.where(values < high, values + 1, low), value)
            yield tensor_like(np.where(values != 0, values // 2, 1), value)
        else:
            uneven = np.random.default_rng(0).uniform(0.25, 0.75, values.shape)
            yield tensor_like(np.where(np.isfinite(values) & (values != 0), values, 1) * uneven, value)
            yield tensor_like(uneven - values, value)
    elif isinstance(value, bool):
        yield not value
    elif isinstance(value, int):
        yield from (value + 1, value - 1)
    elif isinstance(value, float | complex):
        yield from (value / 2, value + 1)
