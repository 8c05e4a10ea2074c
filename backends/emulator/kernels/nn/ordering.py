"""Operators that pick or merge elements by their order. Among equal elements the earliest comes first."""

from __future__ import annotations

from functools import partial

import torch
from torch import Tensor

from harness.backends.emulator.kernel import axis_of, require
from harness.backends.emulator.kernels.nn.declare import operator

_picking = partial(operator, same_dtype="self valuesOut out", typed={"indicesOut": "int64"})


def _sort_keys(x: Tensor, values_out: Tensor) -> Tensor:
    """uint64 arrives as int64, and keeps its order only with the top bit flipped."""
    return x ^ -(2**63) if str(values_out.dtype) == "torch.uint64" else x


def _order(keys: Tensor, dim: int) -> Tensor:
    """NaN counts as the greatest value."""
    return torch.atleast_1d(keys).argsort(stable=True, dim=axis_of(dim, keys.dim()))


def _elements(x: Tensor, dim: int, indices: Tensor, keepdim: bool) -> tuple[Tensor, Tensor]:
    values = torch.atleast_1d(x).gather(dim, indices)
    return (values, indices) if keepdim and x.dim() else (values.squeeze(dim), indices.squeeze(dim))


@_picking("aclnnKthvalue")
def kthvalue(x: Tensor, k: int, dim: int, keepdim: bool, *, valuesOut: Tensor) -> tuple[Tensor, Tensor]:
    order = _order(_sort_keys(x, valuesOut), dim)
    require(1 <= k <= order.shape[dim], f"k is {k} for the size {order.shape[dim]}")
    return _elements(x, dim, order.narrow(dim, k - 1, 1), keepdim)


def _median(skip_nan: bool, x: Tensor, dim: int, keepdim: bool) -> tuple[Tensor, Tensor]:
    """The lower of the two middle elements. Unless it is skipped, the first NaN is the median."""
    lanes = torch.atleast_1d(x)
    size = lanes.shape[axis_of(dim, x.dim())]
    require(size, f"axis {dim} is empty")
    numbers = (~lanes.isnan()).sum(dim, keepdim=True)
    middle = (numbers - 1).clamp(min=0) // 2
    rank = middle if skip_nan else torch.where(numbers < size, numbers, middle)
    return _elements(x, dim, _order(x, dim).gather(dim, rank), keepdim)


def _median_of_all(skip_nan: bool, x: Tensor) -> Tensor:
    return _median(skip_nan, x.reshape(-1), 0, False)[0] if x.numel() else torch.tensor(torch.nan).to(x.dtype)


_picking("aclnnMedian")(partial(_median_of_all, False))
_picking("aclnnNanMedian")(partial(_median_of_all, True))
_picking("aclnnMedianDim")(partial(_median, False))
_picking("aclnnNanMedianDim")(partial(_median, True))


def _unique_rows(rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """In ascending order, the position of each distinct row; then each row's group, and each group's size."""
    order = torch.arange(len(rows))
    for column in reversed(rows.unbind(1)):
        order = order[column[order].argsort(stable=True)]
    starts = torch.ones(len(rows), dtype=torch.bool)
    starts[1:] = (rows[order[1:]] != rows[order[:-1]]).any(1)
    groups = torch.empty_like(order)
    groups[order] = starts.cumsum(0) - 1
    return order[starts], groups, groups.bincount()


_merging = partial(operator, same_dtype="self valueOut", typed={"inverseOut countsOut": "int64"})


@_merging("aclnnUnique2")
def unique(
    x: Tensor, in_order: bool, with_inverse: bool, with_counts: bool, *, valueOut: Tensor
) -> list[Tensor | None]:
    firsts, groups, counts = _unique_rows(_sort_keys(x, valueOut).reshape(-1, 1))
    return [x.reshape(-1)[firsts], groups.view(x.shape) if with_inverse else None, counts if with_counts else None]


@_merging("aclnnUnique")
def unique_values(x: Tensor, in_order: bool, with_inverse: bool, *, valueOut: Tensor) -> list[Tensor | None]:
    return unique(x, in_order, with_inverse, False, valueOut=valueOut)[:2]


@_merging("aclnnUniqueDim", ranks=(1, 8))
def unique_slices(x: Tensor, in_order: bool, with_inverse: bool, dim: int, *, valueOut: Tensor) -> list[Tensor | None]:
    slices = _sort_keys(x, valueOut).movedim(axis_of(dim, x.dim()), 0)
    firsts, groups, counts = _unique_rows(slices.reshape(len(slices), slices.shape[1:].numel()))
    return [x.index_select(dim, firsts), groups if with_inverse else None, counts]
