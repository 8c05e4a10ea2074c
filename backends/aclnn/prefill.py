"""What a prefilled output shows of a kernel that leaves it alone, or builds on what it holds."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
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
from harness.tensors.raw import bytes_of

Key = TypeVar("Key", bound=Hashable)
Indexes = NDArray[np.intp]
KINDS = ("unwritten_output", "uncleared_output")


@dataclass(frozen=True)
class Stale:
    """The elements of one output that kept whichever junk they started with."""

    indexes: Indexes
    added_to: Indexes  # those that change when they start at zero: the junk was so large that it swallowed the sum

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
    return {
        key: Stale(indexes, np.setdiff1d(indexes, still_filled(cleared[key], types[key], 0)))
        for key, indexes in both.items()
        if indexes.size
    }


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
