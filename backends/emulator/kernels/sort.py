"""Sorting and searching. Equal values keep their order, which is one of the orders that an unstable sort may give."""

from __future__ import annotations

import torch
from torch import Tensor

from harness.backends.emulator.kernel import axis_of, kernel, require, require_dtype, require_shape, widen
from harness.backends.emulator.kernels.promotion import common_dtype, ordered, signed

_SEARCHED = "fp16 fp32 fp64 ints"


@kernel("aclnnArgsort")
def argsort(x: Tensor, dim: int, descending: bool, *, out: Tensor) -> Tensor:
    require_dtype(out, "the index output", "int64")
    return ordered(widen(x)).sort(dim=axis_of(dim, x.dim()), descending=descending, stable=True).indices


@kernel("aclnnSort")
def sort(x: Tensor, stable: bool, dim: int, descending: bool, *, indicesOut: Tensor) -> tuple[Tensor, Tensor]:
    indices = argsort(x, dim, descending, out=indicesOut)
    return signed(x).gather(dim, indices), indices


@kernel("aclnnTopk")
def top(x: Tensor, k: int, dim: int, largest: bool, in_order: bool, *, indicesOut: Tensor) -> tuple[Tensor, Tensor]:
    values, indices = sort(x, True, dim, largest, indicesOut=indicesOut)
    length = x.shape[dim] if x.dim() else 1
    require(0 <= k <= length, f"k {k} is outside [0, {length}]")
    return (values.narrow(dim, 0, k), indices.narrow(dim, 0, k)) if x.dim() else (values, indices)


@kernel("aclnnSearchSorteds")
@kernel("aclnnSearchSorted")
def search(
    sequence: Tensor, wanted: Tensor | float, narrow: bool, right: bool, sorter: Tensor | None, *, out: Tensor
) -> Tensor:
    require_dtype(out, "out", "int32" if narrow else "int64")
    dtype = common_dtype([sequence, wanted])
    values = torch.as_tensor(wanted, dtype=dtype)
    require_dtype(values, "self", _SEARCHED)
    require(
        sequence.dim() == 1 or (sequence.dim() > 1 and sequence.shape[:-1] == values.shape[:-1]),
        f"the shapes {list(sequence.shape)} and {list(values.shape)} differ before the last axis",
    )
    if sorter is not None:
        require_dtype(sorter, "sorter", "int64")
        require_shape(sorter, "sorter", sequence.shape)
        require(((sorter >= 0) & (sorter < sequence.shape[-1])).all(), "sorter holds an index out of range")
        sequence = sequence.gather(-1, sorter)
    return torch.searchsorted(widen(sequence.to(dtype)).contiguous(), widen(values).contiguous(), right=right)
