"""Running sums, products and extremes along one axis."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor

from harness.backends.emulator.kernel import axis_of, kernel, require, require_dtype, require_same_dtype, widen
from harness.backends.emulator.kernels.promotion import REAL, REAL_OR_BOOL, signed
from harness.backends.emulator.kernels.reduction import converted


@kernel("aclnnCumsum")
def running_sum(x: Tensor, dim: int, dtype: torch.dtype, *, out: Tensor) -> Tensor:
    require_dtype(out, "out", f"{REAL} complex")
    return widen(converted(x, dtype, out)).cumsum(axis_of(dim, x.dim()))


@kernel("aclnnCumsumV2")
def running_sum_v2(x: Tensor, dim: int, exclusive: bool, reverse: bool, *, out: Tensor) -> Tensor:
    require_same_dtype(self=x, out=out)
    axis = axis_of(dim, x.dim())
    values = torch.atleast_1d(widen(x))
    values = values.flip(axis) if reverse else values
    if exclusive and values.numel():
        values = values.roll(1, axis).index_fill(axis, torch.tensor(0), 0)
    sums = values.cumsum(axis)
    return (sums.flip(axis) if reverse else sums).reshape(x.shape)


@kernel("aclnnCumprod")
def running_product(x: Tensor, dim: int, dtype: torch.dtype | None, *, out: Tensor) -> Tensor:
    require(isinstance(dim, int), f"dim is {dim} and must be a whole number")
    return signed(widen(converted(x, dtype or x.dtype, out))).cumprod(axis_of(dim, x.dim()))


@kernel("aclnnInplaceCumprod")
def running_product_in_place(x: Tensor, dim: int) -> Tensor:
    return running_product(x, dim, None, out=x)


def _running_extreme(name: str, scan: Callable[[Tensor, int], tuple[Tensor, Tensor]]) -> None:
    @kernel(f"aclnn{name}")
    def running_extreme(x: Tensor, dim: int, *, valuesOut: Tensor, indicesOut: Tensor) -> tuple[Tensor, Tensor]:
        require_dtype(valuesOut, "valuesOut", REAL_OR_BOOL)
        require_dtype(indicesOut, "indicesOut", "int32 int64")
        return scan(widen(x), axis_of(dim, x.dim()))


_running_extreme("Cummax", torch.cummax)
_running_extreme("Cummin", torch.cummin)
