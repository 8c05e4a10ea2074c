"""The right values, read from or stored in the wrong places: transposition, a shift, the pitch of rows."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations, permutations

import numpy as np
import torch

from harness.core.case import Shape, contiguous_strides
from harness.core.operands import Operand
from harness.core.results import Finding
from harness.debug.evidence import Evidence
from harness.debug.numbers import Array, block_of, is_constant, round_up, same, tensor_like, values_of

# For each element, the flat index that it is taken from. One outside the tensor stands for an unknown value.
Sources = Array


def transposed(evidence: Evidence) -> Finding | None:
    if is_constant(evidence.actual):
        return None
    for text, sources in _transpositions(evidence.shape):
        if is_output_from(evidence, sources):
            return Finding("transposed", f"{evidence.name} holds the golden's values with {text}")
    for operand, tensor in evidence.tensors.items():
        for text, sources in _transpositions(tuple(tensor.shape)):
            if _is_read_from(evidence, {operand: sources}):
                return Finding("transposed", f"{evidence.name} is what the golden gives for {operand} with {text}")
    return None


def shifted(evidence: Evidence) -> Finding | None:
    if is_constant(evidence.actual):
        return None
    flat = _indexes(evidence.shape)
    for shift in _likely_shifts(evidence):
        if is_output_from(evidence, flat + shift):
            return Finding("offset", f"each element of {evidence.name} is the golden's from {_away(shift)}")
    for axis, stride in enumerate(contiguous_strides(evidence.shape)):
        along = flat // stride % evidence.shape[axis]
        for shift in (1, -1, 2, -2) if axis else ():
            inside = (along + shift >= 0) & (along + shift < evidence.shape[axis])
            if is_output_from(evidence, np.where(inside, flat + shift * stride, -1)):
                text = f"each element of {evidence.name} is the golden's from {_away(shift)} along axis {axis}"
                return Finding("offset", text)
    for operand, tensor in evidence.tensors.items():
        for shift in (1, -1, block_of(tensor.dtype), -block_of(tensor.dtype)):
            sources = _indexes(tuple(tensor.shape)) + shift
            if 2 * abs(shift) < tensor.numel() and _is_read_from(evidence, {operand: sources}):
                return Finding(
                    "offset", f"{evidence.name} is what the golden gives if {operand} is read {_away(shift)}"
                )
    return None


def row_pitch(evidence: Evidence) -> Finding | None:
    if is_constant(evidence.actual):
        return None
    for text, row_starts in _ROW_STARTS.items():
        sources = _misplaced_rows(evidence.output, row_starts)
        if sources is not None and (is_output_from(evidence, sources) or is_output_from(evidence, _inverse(sources))):
            return _pitch_finding(evidence.name, evidence.output, evidence, text)
        misread = {operand: _misplaced_rows(tensor, row_starts) for operand, tensor in evidence.tensors.items()}
        for chosen in _all_then_each({operand: found for operand, found in misread.items() if found is not None}):
            if _is_read_from(evidence, chosen):
                operand = next(iter(chosen))
                return _pitch_finding(str(operand), evidence.tensors[operand], evidence, text)
    return None


_ROW_STARTS: dict[str, Callable[[Array, int, int], Array]] = {
    "padded to a multiple of 32 bytes": lambda rows, width, block: rows * round_up(width, block),
    "cut to a multiple of 32 bytes": lambda rows, width, block: rows * (width // block * block),
    "started at the 32-byte boundary before it": lambda rows, width, block: rows * width // block * block,
}


def _pitch_finding(name: str, tensor: torch.Tensor, evidence: Evidence, text: str) -> Finding:
    row = f"a row of {name} takes {tensor.shape[-1] * tensor.element_size()} bytes"
    return Finding("row_alignment", f"{row}, and {evidence.name} is the golden's result if each is {text}")


def _misplaced_rows(tensor: torch.Tensor, row_starts: Callable[[Array, int, int], Array]) -> Sources | None:
    width, block = tensor.shape[-1] if tensor.dim() else 1, block_of(tensor.dtype)
    if tensor.dim() < 2 or tensor.numel() == width or width % block == 0:
        return None
    rows, columns = np.divmod(_indexes(tuple(tensor.shape)), width)
    return row_starts(rows, width, block) + columns


def _indexes(shape: Shape) -> Sources:
    return np.arange(math.prod(shape)).reshape(shape)


def _inverse(targets: Sources) -> Sources:
    """Where each element comes from, given where each is stored."""
    sources = np.full(targets.size, -1)
    inside = targets.ravel() < targets.size
    sources[targets.ravel()[inside]] = np.flatnonzero(inside)
    return sources.reshape(targets.shape)


def is_output_from(evidence: Evidence, sources: Sources) -> bool:
    known = (sources >= 0) & (sources < evidence.size)
    prediction = np.asarray(evidence.expected.ravel().take(sources, mode="clip"))
    return evidence.is_explained_by(prediction, None if known.all() else known)


def _is_read_from(evidence: Evidence, misread: Mapping[Operand, Sources]) -> bool:
    """An output element is known where it does not change with what stands in for the unknown inputs."""

    def prediction(stand_in: int) -> Array | None:
        inputs = evidence.lab.inputs
        for operand, sources in misread.items():
            tensor = evidence.tensors[operand]
            taken = values_of(tensor).ravel().take(sources, mode="clip")
            taken = np.where((sources >= 0) & (sources < sources.size), taken, stand_in)
            inputs = operand.with_value(inputs, tensor_like(taken, tensor))
        return evidence.predict(inputs)

    first = prediction(0)
    if first is None or evidence.is_explained_by(first):
        return first is not None
    if all(sources.min() >= 0 and sources.max() < sources.size for sources in misread.values()):
        return False
    second = prediction(1)
    return second is not None and evidence.is_explained_by(first, same(first, second))


def _all_then_each(items: dict[Operand, Sources]) -> Iterator[dict[Operand, Sources]]:
    if items:
        yield items
    if len(items) > 1:
        yield from ({operand: item} for operand, item in items.items())


def _transpositions(shape: Shape) -> Iterator[tuple[str, Sources]]:
    """Elements stored in another order of the axes, or read as if they had been."""
    axes = [axis for axis, size in enumerate(shape) if size > 1]
    swaps = [{first: second, second: first} for first, second in combinations(reversed(axes), 2)]
    others = [dict(zip(axes, order, strict=True)) for order in permutations(axes)] if len(axes) <= 4 else []
    orders = dict.fromkeys(tuple(moves.get(axis, axis) for axis in range(len(shape))) for moves in swaps + others)
    for order in orders:
        moved = [axis for axis in axes if order[axis] != axis]
        if moved:
            text = f"axes {moved[0]} and {moved[1]} swapped" if len(moved) == 2 else f"the axes in the order {[*order]}"
            sources = _indexes(shape).transpose(order).reshape(shape)
            yield text, sources
            if not np.array_equal(inverse := _inverse(sources), sources):
                yield text, inverse


def _likely_shifts(evidence: Evidence) -> list[int]:
    """Some wrong elements each vote for the places in which the golden has their value."""
    wrong = np.flatnonzero(evidence.wrong)
    actual, expected = evidence.actual.ravel(), evidence.expected.ravel()
    tolerance = 2 * torch.finfo(evidence.dtype).eps if evidence.dtype.is_floating_point else 0
    votes: Counter[int] = Counter()
    for index in wrong[:: wrong.size // 12 + 1]:
        shifts = np.flatnonzero(np.abs(expected - actual[index]) <= tolerance * abs(actual[index])) - index
        votes.update(shifts[np.argsort(np.abs(shifts))[:1000]].tolist())
    shifts = [1, -1, *(shift for shift, _ in votes.most_common(3))]
    return [shift for shift in dict.fromkeys(shifts) if 0 < 2 * abs(shift) <= evidence.size]


def _away(shift: int) -> str:
    return f"{abs(shift)} place{'s' * (abs(shift) > 1)} {'further on' if shift > 0 else 'earlier'}"
