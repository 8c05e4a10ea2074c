"""Sums, products, means and extremes over some or all axes."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from harness.backends.emulator.kernel import (
    axis_of,
    format_of,
    kernel,
    require,
    require_dtype,
    require_same_dtype,
    widen,
)
from harness.backends.emulator.kernels.promotion import (
    ANY,
    REAL_OR_BOOL,
    convert,
    is_inexact,
    ordered,
    require_castable,
)
from harness.core import dtypes

# Reduces the last axis.
Reducer = Callable[[Tensor], Tensor]


def gather_axes(x: Tensor, dims: Sequence[int] | None, keep: bool) -> Tensor:
    """`x`, widened, in the shape of its reduction plus one last axis that holds all of `dims`. No dims means all."""
    axes = [axis_of(dim, x.dim()) for dim in dims or range(x.dim())]
    require(len(set(axes)) == len(axes), f"the dims {dims} name an axis twice")
    reduced = [axis for axis in range(x.dim()) if axis in axes]
    others = [axis for axis in range(x.dim()) if axis not in axes]
    shape = [1 if axis in axes else x.shape[axis] for axis in (range(x.dim()) if keep else others)]
    return widen(x).permute(others + reduced).reshape(*shape, math.prod(x.shape[axis] for axis in reduced))


def fit(result: Tensor, out: Tensor) -> Tensor:
    """Reductions write a single value to any output of one element, be its shape [] or [1]."""
    return result.reshape(out.shape) if result.numel() == out.numel() == 1 else result


def converted(x: Tensor, dtype: torch.dtype, out: Tensor) -> Tensor:
    """The input of an operator that computes in `dtype`, which must be the output's."""
    require(out.dtype == dtype, f"out is {dtypes.from_torch(out.dtype)} and dtype is {dtypes.from_torch(dtype)}")
    return convert(x, dtype)


def _accumulate(reducer: Reducer, x: Tensor, dims: list[int], keep: bool, dtype: torch.dtype, out: Tensor) -> Tensor:
    require_dtype(out, "out", ANY)
    return fit(reducer(gather_axes(converted(x, dtype, out), dims, keep)), out)


@kernel("aclnnReduceSum")
def total(x: Tensor, dims: list[int], keep: bool, dtype: torch.dtype, *, out: Tensor) -> Tensor:
    return _accumulate(lambda rows: rows.sum(-1), x, dims, keep, dtype, out)


@kernel("aclnnReduceNansum")
def total_without_nan(x: Tensor, dims: list[int], keep: bool, dtype: torch.dtype, *, out: Tensor) -> Tensor:
    return _accumulate(lambda rows: rows.masked_fill(rows.isnan(), 0).sum(-1), x, dims, keep, dtype, out)


@kernel("aclnnProd")
def product(x: Tensor, dtype: torch.dtype, *, out: Tensor) -> Tensor:
    return _accumulate(lambda rows: rows.prod(-1), x, [], False, dtype, out)


@kernel("aclnnProdDim")
def product_along(x: Tensor, dim: int, keep: bool, dtype: torch.dtype, *, out: Tensor) -> Tensor:
    return _accumulate(lambda rows: rows.prod(-1), x, [dim], keep, dtype, out)


def _average(x: Tensor, dims: Sequence[int], keep: bool, out: Tensor) -> Tensor:
    rows = gather_axes(x, dims, keep)
    sums = rows.sum(-1)
    return fit((sums if is_inexact(sums.dtype) else sums.double()) / rows.shape[-1], out)


@kernel("aclnnMean")
def mean(x: Tensor, dims: list[int], keep: bool, dtype: torch.dtype, *, out: Tensor) -> Tensor:
    require_castable(x.dtype, dtype, "dtype")
    require_castable(dtype, out.dtype)
    return _average(x.to(dtype), dims, keep, out)


@kernel("aclnnMeanV2")
def mean_v2(x: Tensor, dims: list[int], keep: bool, noop: bool, *, out: Tensor) -> Tensor:
    require_same_dtype(self=x, out=out)
    return x if noop and not dims else _average(x, dims, keep, out)


@kernel("aclnnLogSumExp")
def log_sum_exp(x: Tensor, dims: list[int], keep: bool, *, out: Tensor) -> Tensor:
    require_dtype(out, "out", "floats")
    return fit(gather_axes(x.float(), dims, keep).logsumexp(-1), out)


@kernel("aclnnAll")
def all_true(x: Tensor, dims: list[int], keep: bool, *, out: Tensor) -> Tensor:
    require_dtype(out, "out", "bool uint8")
    return fit(gather_axes(x.bool(), dims, keep).all(-1), out)


@kernel("aclnnAny")
def any_true(x: Tensor, dims: list[int], keep: bool, *, out: Tensor) -> Tensor:
    require_dtype(out, "out", "bool")
    return fit(gather_axes(x.bool(), dims, keep).any(-1), out)


def _candidates(x: Tensor, dims: Sequence[int], keep: bool) -> Tensor:
    rows = gather_axes(x, dims, keep)
    require(rows.shape[-1], "a reduced axis is empty, so it has no extreme")
    return rows


def _extreme(pick: Callable[..., Tensor], x: Tensor, dims: Sequence[int], keep: bool, out: Tensor) -> Tensor:
    require_same_dtype(self=x, out=out)
    return fit(pick(_candidates(x, dims, keep), -1), out)


def _extremes(name: str, pick: Callable[..., Tensor], locate: Callable[..., Tensor]) -> None:
    @kernel(f"aclnn{name}")
    def overall(x: Tensor, *, out: Tensor) -> Tensor:
        require_dtype(out, "out", REAL_OR_BOOL)
        return fit(pick(_candidates(x, [], False), -1), out)

    @kernel(f"aclnnA{name.lower()}")
    def along(x: Tensor, dims: list[int], keep: bool, *, out: Tensor) -> Tensor:
        return _extreme(pick, x, dims, keep, out)

    def first_index(x: Tensor, dim: int, keep: bool, out: Tensor) -> Tensor:
        require_dtype(out, "the index output", "int32 int64")
        return fit(locate(ordered(_candidates(x, [dim], keep)), -1), out)

    @kernel(f"aclnnArg{name}")
    def index(x: Tensor, dim: int, keep: bool, *, out: Tensor) -> Tensor:
        return first_index(x, dim, keep, out)

    @kernel(f"aclnn{name}Dim")
    def with_index(x: Tensor, dim: int, keep: bool, *, out: Tensor, indices: Tensor) -> tuple[Tensor, Tensor]:
        return _extreme(pick, x, [dim], keep, out), first_index(x, dim, keep, indices)


_extremes("Max", torch.amax, torch.argmax)
_extremes("Min", torch.amin, torch.argmin)


@kernel("aclnnMaxV2")
def max_v2(x: Tensor, dims: list[int], keep: bool, noop: bool, *, out: Tensor) -> Tensor:
    return x if noop and not dims else _extreme(torch.amax, x, dims, keep, out)


@kernel("aclnnAminmax")
def both_extremes(x: Tensor, dims: list[int], keep: bool, *, minOut: Tensor, maxOut: Tensor) -> tuple[Tensor, Tensor]:
    return _extreme(torch.amin, x, dims, keep, minOut), _extreme(torch.amax, x, dims, keep, maxOut)


@kernel("aclnnAminmaxDim")
def both_extremes_along(x: Tensor, dim: int, keep: bool, *, minOut: Tensor, maxOut: Tensor) -> tuple[Tensor, Tensor]:
    return both_extremes(x, [dim], keep, minOut=minOut, maxOut=maxOut)


@kernel("aclnnAminmaxAll")
def both_extremes_overall(x: Tensor, *, minOut: Tensor, maxOut: Tensor) -> tuple[Tensor, Tensor]:
    return both_extremes(x, [], False, minOut=minOut, maxOut=maxOut)


def _spatial_axes(x: Tensor, out: Tensor) -> range:
    require_same_dtype(self=x, out=out)
    require(x.dim() >= 4, f"self has rank {x.dim()} and must have 4 or more")
    require(format_of(x) == format_of(out), f"self is {format_of(x)} and out is {format_of(out)}")
    require(format_of(x) in ("ND", "NCHW", "NCDHW"), f"the format {format_of(x)} is not among ND, NCHW, NCDHW")
    return range(2, x.dim())


@kernel("aclnnGlobalMaxPool")
def global_max_pool(x: Tensor, *, out: Tensor) -> Tensor:
    return _extreme(torch.amax, x, _spatial_axes(x, out), True, out)


@kernel("aclnnGlobalAveragePool")
def global_average_pool(x: Tensor, *, out: Tensor) -> Tensor:
    return _average(x, _spatial_axes(x, out), True, out)
