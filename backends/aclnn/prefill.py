"""What a prefilled output shows of a kernel that leaves it alone, or builds on what it holds."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import NDArray

from harness.backends.aclnn.buffers import FILLS, differing, still_filled
from harness.backends.aclnn.runtime import Bytes
from harness.core import dtypes
from harness.core.case import Shape
from harness.core.dtypes import DType
from harness.core.results import Finding
from harness.tensors.raw import bytes_of, same_bytes

Key = TypeVar("Key", bound=Hashable)
Indexes = NDArray[np.intp]
KINDS = ("unwritten_output", "uncleared_output")
# The first fill is hugely negative, which a maximum or a product with 0 hides. These are hugely positive, and NaN.
_OTHER_FILLS = (FILLS[1], 0xFF)


@dataclass(frozen=True)
class Stale:
    """The elements of one output that depend on the junk that they started with."""

    indexes: Indexes
    added_to: Indexes  # those among them that the kernel did write

    def finding(self, name: str, shape: Shape) -> Finding:
        if self.added_to.size:
            return _uncleared(name, self.added_to, shape)
        return Finding("unwritten_output", f"{name} was never written in {where(self.indexes, shape)}")


def find_stale(
    first: Mapping[Key, Bytes], types: Mapping[Key, DType], rerun: Callable[[int], Mapping[Key, Bytes]]
) -> dict[Key, Stale]:
    """`first` is from a run on the first fill. A right value may equal one fill, but it cannot equal two."""
    suspects = {key: still_filled(first[key], dtype, FILLS[0]) for key, dtype in types.items()}
    if not any(indexes.size for indexes in suspects.values()):
        return {}
    again = rerun(FILLS[1])
    both = {key: np.intersect1d(suspects[key], still_filled(again[key], types[key], FILLS[1])) for key in types}
    if not any(indexes.size for indexes in both.values()):
        return {}
    cleared = rerun(0)
    # Junk may be so large that it swallows a sum, and then only a start from zero shows that there was one.
    untouched = {key: np.intersect1d(both[key], still_filled(cleared[key], types[key], 0)) for key in types}
    added_to = {key: np.setdiff1d(differing(again[key], cleared[key], types[key]), untouched[key]) for key in types}
    if any(np.setdiff1d(added_to[key], both[key]).size for key in types) and not _same(cleared, rerun(0), types):
        added_to = {key: np.setdiff1d(both[key], untouched[key]) for key in types}  # the rest may differ by chance
    return {key: Stale(np.union1d(both[key], added_to[key]), added_to[key]) for key in types if both[key].size}


def find_hidden(
    first: Mapping[Key, Bytes], types: Mapping[Key, DType], rerun: Callable[[int], Mapping[Key, Bytes]]
) -> dict[Key, Stale]:
    """For a kernel that repeats itself bit for bit, and leaves nothing stale on the first fill."""
    for fill in _OTHER_FILLS:
        again = rerun(fill)
        if not _same(first, again, types) and _same(again, rerun(fill), types):
            changed = {key: differing(first[key], again[key], dtype) for key, dtype in types.items()}
            return {key: Stale(indexes, indexes) for key, indexes in changed.items() if indexes.size}
    return {}


def _same(first: Mapping[Key, Bytes], second: Mapping[Key, Bytes], keys: Iterable[Key]) -> bool:
    return all(same_bytes(first[key], second[key]) for key in keys)


def find_uncleared(
    wrong: Mapping[int, str], first: Sequence[torch.Tensor], rerun: Callable[[int], Sequence[torch.Tensor]]
) -> list[Finding]:
    """Which of the wrong outputs, named by position, depend on what their memory held before the call."""

    def changes(outputs: Sequence[torch.Tensor]) -> dict[int, Indexes]:
        alike = (position for position in wrong if outputs[position].shape == first[position].shape)
        found = {
            i: differing(bytes_of(first[i]), bytes_of(outputs[i]), dtypes.from_torch(first[i].dtype)) for i in alike
        }
        return {position: indexes for position, indexes in found.items() if indexes.size}

    from_zero = changes(rerun(0))
    # Chance must not look like the fill's doing, so both results have to come back.
    if not from_zero or changes(rerun(0)).keys() != from_zero.keys() or changes(rerun(FILLS[0])):
        return []
    return [_uncleared(wrong[i], indexes, tuple(first[i].shape)) for i, indexes in from_zero.items()]


def _uncleared(name: str, indexes: Indexes, shape: Shape) -> Finding:
    cause = f"the kernel builds on what that memory held, in {where(indexes, shape)}"
    return Finding("uncleared_output", f"nobody cleared {name} before the call: {cause}")


def where(indexes: Indexes, shape: Shape) -> str:
    first = [int(index) for index in np.unravel_index(indexes[0], shape)]
    return f"{indexes.size} of {math.prod(shape)} elements, the first at {first}"
