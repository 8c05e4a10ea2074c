"""Operators that rearrange, join, split, copy or fill tensors."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor

from harness.backends.emulator.kernel import axis_of, require, require_shape
from harness.backends.emulator.kernels.nn.declare import expanded, operator

# One dtype throughout, and no arithmetic.
rearranging = partial(operator, same_dtype="*", moves=True)


def distinct_axes(dims: Sequence[int], rank: int, name: str = "dims") -> list[int]:
    axes = [axis_of(dim, rank, name) for dim in dims]
    require(len(set(axes)) == len(axes), f"{name} {list(dims)} names an axis twice")
    return axes


def constant(value: Any, like: Tensor) -> Tensor:
    """A scalar in a tensor's dtype, converted as a C cast would."""
    require(like.is_complex() or not isinstance(value, complex), f"the value {value} is complex and the tensor is not")
    if isinstance(value, int) and value >= 2**63 and not like.is_floating_point():
        value -= 2**64
    exact = {float: torch.float64, complex: torch.complex128}.get(type(value))
    return torch.tensor(value, dtype=exact).to(like.dtype)


def _single(value: Tensor, like: Tensor) -> Tensor:
    require(value.dim() <= 1 and value.numel() == 1, f"value has the shape {list(value.shape)}, not one element")
    return value.reshape(()).to(like.dtype)


@operator("aclnnCat", ranks=(1, 8), moves=True)
def cat(tensors: list[Tensor], dim: int) -> Tensor:
    dtype = reduce(torch.promote_types, (tensor.dtype for tensor in tensors))
    # As in torch, a tensor of shape [0] joins any other.
    parts = [tensor for tensor in tensors if tensor.shape != (0,)]
    if not parts:
        return tensors[0].to(dtype)
    axis = axis_of(dim, parts[0].dim())
    shape = list(parts[0].shape)
    require(all(part.dim() == len(shape) for part in parts), "the tensors differ in rank")
    sizes = [part.shape[axis] for part in parts]
    result = torch.empty((*shape[:axis], sum(sizes), *shape[axis + 1 :]), dtype=dtype)
    for part, place in zip(parts, _pieces(result, sizes, axis), strict=True):
        require(part.shape == place.shape, f"the shapes {shape} and {list(part.shape)} differ outside axis {dim}")
        place.copy_(part)
    return result


@operator("aclnnStack", ranks=(0, 7), same_shape="tensors", moves=True)
def stack(tensors: list[Tensor], dim: int) -> Tensor:
    axis = axis_of(dim, tensors[0].dim() + 1)
    return cat([tensor.unsqueeze(axis) for tensor in tensors], axis)


def _pieces(x: Tensor, sizes: Sequence[int], axis: int) -> list[Tensor]:
    return [x.narrow(axis, end - size, size) for size, end in zip(sizes, accumulate(sizes), strict=True)]


@rearranging("aclnnSplitWithSize", ranks=(1, 8))
def split_with_size(x: Tensor, sizes: list[int], dim: int) -> list[Tensor]:
    axis = axis_of(dim, x.dim())
    fits = sum(sizes) == x.shape[axis] and min(sizes, default=0) >= 0
    require(fits, f"splitSize {sizes} does not divide up the size {x.shape[axis]}")
    return _pieces(x, sizes, axis)


@rearranging("aclnnSplitTensor", ranks=(1, 8))
def split(x: Tensor, section: int, dim: int) -> list[Tensor]:
    size = x.shape[axis_of(dim, x.dim())]
    require(bool(section) == bool(size), f"splitSections is {section} for the size {size}")
    return split_with_size(x, [min(section, size - start) for start in range(0, size, section)] if size else [0], dim)


def _slices(rank: int, starts: list[int], ends: list[int], dims: list[int], steps: list[int]) -> tuple[slice, ...]:
    require(len(starts) == len(ends) == len(dims) == len(steps), "the starts, ends, axes and steps differ in number")
    require(min(steps, default=1) > 0, f"the steps {steps} must be above 0")
    chosen = dict(zip(distinct_axes(dims, rank, "axes"), map(slice, starts, ends, steps), strict=True))
    return tuple(chosen.get(axis, slice(None)) for axis in range(rank))


@rearranging("aclnnSliceV2", ranks=(1, 8))
def slice_axes(x: Tensor, starts: list[int], ends: list[int], dims: list[int], steps: list[int]) -> Tensor:
    for axis, part in enumerate(_slices(x.dim(), starts, ends, dims, steps)):
        x = x.index_select(axis, torch.tensor(range(x.shape[axis])[part], dtype=torch.int64))
    return x


rearranging("aclnnSlice", ranks=(1, 8))(lambda x, dim, start, end, step: slice_axes(x, [start], [end], [dim], [step]))


@rearranging("aclnnStridedSliceAssignV2", ranks=(1, 8))
def assign_slice(
    x: Tensor, value: Tensor, starts: list[int], ends: list[int], steps: list[int], dims: list[int] | None
) -> Tensor:
    result = x.clone()
    place = result[_slices(x.dim(), starts, ends, dims or list(range(len(starts))), steps)]
    require_shape(value, "inputValue", place.shape)
    place.copy_(value)
    return result


@rearranging("aclnnPermute")
def permute(x: Tensor, dims: list[int]) -> Tensor:
    require(len(dims) == x.dim(), f"dims holds {len(dims)} axes for rank {x.dim()}")
    axes = distinct_axes(dims, x.dim())
    return x.as_strided([x.shape[axis] for axis in axes], [x.stride(axis) for axis in axes])


@rearranging("aclnnFlatten")
def flatten(x: Tensor, axis: int) -> Tensor:
    axis = axis_of(axis, x.dim(), "axis")
    return x.reshape(x.shape[:axis].numel(), x.shape[axis:].numel())


@rearranging("aclnnChannelShuffle", ranks=(3, 7))
def channel_shuffle(x: Tensor, groups: int) -> Tensor:
    require(groups > 0 and x.shape[1] % groups == 0, f"groups is {groups} for {x.shape[1]} channels")
    channel = torch.arange(x.shape[1])
    return x.index_select(1, channel % groups * (x.shape[1] // groups) + channel // groups)


@rearranging("aclnnFlip", ranks=(1, 8))
def flip(x: Tensor, dims: list[int]) -> Tensor:
    for axis in distinct_axes(dims, x.dim()):
        x = x.index_select(axis, torch.arange(x.shape[axis] - 1, -1, -1))
    return x


@rearranging("aclnnDiagFlat", same_dtype="")
def diag_flat(x: Tensor, diagonal: int) -> Tensor:
    size = x.numel() + abs(diagonal)
    result = x.new_zeros(size, size)
    position = torch.arange(x.numel())
    result[position + max(-diagonal, 0), position + max(diagonal, 0)] = x.reshape(-1)
    return result


def _triangle(side: int, x: Tensor, diagonal: int) -> Tensor:
    offsets = torch.arange(x.shape[-1]) - torch.arange(x.shape[-2])[:, None]
    return torch.where(offsets >= diagonal if side > 0 else offsets <= diagonal, x, x.new_zeros(()))


for _op, _side in (("aclnnTriu", 1), ("aclnnTril", -1)):
    rearranging(_op, ranks=(2, 8), in_place=True)(partial(_triangle, _side))


@operator("aclnnInplaceCopy")
def copy(x: Tensor, source: Tensor) -> Tensor:
    source = source.real if source.is_complex() and not x.is_complex() and x.dtype != torch.bool else source
    return expanded(source, "src", x.shape).to(x.dtype)


rearranging("aclnnInplaceFillScalar")(lambda x, value: constant(value, x).expand(x.shape))
rearranging("aclnnInplaceFillTensor", same_dtype="")(lambda x, value: _single(value, x).expand(x.shape))
_masked = partial(operator, typed={"mask": "bool"}, moves=True)
_masked("aclnnInplaceMaskedFillScalar")(
    lambda x, mask, value: torch.where(expanded(mask, "mask", x.shape), constant(value, x), x)
)
_masked("aclnnInplaceMaskedFillTensor")(
    lambda x, mask, value: torch.where(expanded(mask, "mask", x.shape), _single(value, x), x)
)


@rearranging("aclnnInplaceFillDiagonal", ranks=(2, 8))
def fill_diagonal(x: Tensor, value: Any, wrap: bool) -> Tensor:
    require(x.dim() == 2 or len(set(x.shape)) == 1, f"the sizes {list(x.shape)} must be equal above rank 2")
    # With wrap, a tall matrix starts a new diagonal after skipping one row.
    rows = [row for row in range(x.shape[0]) if (row % (x.shape[1] + 1) if wrap else row) < x.shape[1]]
    row = torch.tensor(rows, dtype=torch.int64)
    return x.index_put((row, *[row % (x.shape[1] + 1)] * (x.dim() - 1)), constant(value, x))


@operator("aclnnUnfoldGrad", same_dtype="*")
def unfold_backward(grad: Tensor, sizes: list[int], dim: int, size: int, step: int) -> Tensor:
    require(max(len(sizes) - 2, 0) <= dim < len(sizes), f"dim is {dim} and must be one of the last two axes")
    require(0 < size <= sizes[dim] and step > 0, f"size {size} and step {step} do not fit the size {sizes[dim]}")
    windows = (sizes[dim] - size) // step + 1
    require_shape(grad, "gradOut", (*sizes[:dim], windows, *sizes[dim + 1 :], size))
    positions = torch.arange(windows)[:, None] * step + torch.arange(size)
    return grad.new_zeros(sizes).index_add_(dim, positions.flatten(), grad.movedim(-1, dim + 1).flatten(dim, dim + 1))
