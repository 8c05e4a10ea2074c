"""Operators that read a tensor through indices or a mask.

Phase one cannot see data, so an index out of range is no refusal: the kernel fails.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor

from harness.backends.emulator.kernel import axis_of, broadcast_shape, require, require_rank, require_shape
from harness.backends.emulator.kernels.nn.declare import INDEX, operator

_reading = partial(operator, same_dtype="self weight out", typed={"index indices": INDEX}, moves=True)


def addresses(x: Tensor) -> Tensor:
    """Each element's position in the flattened tensor."""
    return torch.arange(x.numel()).view(x.shape)


def along_axis(x: Tensor, dim: int, index: Tensor) -> Tensor:
    """The flat positions in x that `index` picks when it replaces the coordinate along `dim`."""
    axis = axis_of(dim, x.dim())
    x, shaped = torch.atleast_1d(x), torch.atleast_1d(index)
    if not index.numel():
        return index.long()
    require(x.dim() == shaped.dim(), f"index has rank {index.dim()} and self has rank {x.dim()}")
    fits = all(shaped.shape[other] <= x.shape[other] for other in range(x.dim()) if other != axis)
    require(fits and x.shape[axis], f"index has the shape {list(index.shape)}, which exceeds {list(x.shape)}")
    if index.min() < 0 or index.max() >= x.shape[axis]:
        raise IndexError(f"an index is outside [0, {x.shape[axis]})")
    corner = tuple(slice(1 if other == axis else size) for other, size in enumerate(shaped.shape))
    return (addresses(x)[corner] + shaped.long() * x.shape[axis + 1 :].numel()).view(index.shape)


def by_indices(x: Tensor, indices: Sequence[Tensor]) -> Tensor:
    """The flat positions that `x[indices]` picks. Beside other indices, one of shape [0] takes its whole axis."""
    spanned = sum(index.dim() if index.dtype == torch.bool else 1 for index in indices)
    require(0 < spanned <= x.dim(), f"the indices span {spanned} axes and the tensor has {x.dim()}")
    gaps = any(index.shape != (0,) for index in indices)
    key: list[slice | Tensor] = []
    for index in indices:
        if index.dtype == torch.bool:
            require_shape(index, "a mask", x.shape[len(key) : len(key) + index.dim()])
            key += coordinates(index).unbind(1)
        else:
            key.append(slice(None) if gaps and index.shape == (0,) else index.long())
    broadcast_shape((), *(part.shape for part in key if isinstance(part, Tensor)))
    return addresses(x)[tuple(key)]


def by_coordinates(x: Tensor, indices: Tensor) -> Tensor:
    """The flat positions of the slices whose leading coordinates lie along the last axis of `indices`."""
    require(indices.dim() and indices.shape[-1] <= x.dim(), f"indices do not hold coordinates for rank {x.dim()}")
    return addresses(x)[indices.long().unbind(-1)]


def picked(x: Tensor, positions: Tensor) -> Tensor:
    return x.reshape(-1).index_select(0, positions.reshape(-1)).view(positions.shape)


@_reading("aclnnGatherV2")
def gather_slices(x: Tensor, dim: int, index: Tensor) -> Tensor:
    axis = axis_of(dim, x.dim())
    slices = torch.atleast_1d(x).index_select(axis, index.reshape(-1))
    return slices.reshape((*x.shape[:axis], *index.shape, *x.shape[axis + 1 :]))


@_reading("aclnnGatherV3")
def gather_batches(x: Tensor, dim: int, index: Tensor, batch_dims: int, mode: int) -> Tensor:
    axis = axis_of(dim, x.dim())
    require(0 <= mode <= 2, f"mode is {mode}, outside 0 to 2")
    require(0 <= batch_dims <= min(axis, index.dim()), f"batchDims is {batch_dims}, beyond dim or the rank of index")
    require(x.shape[:batch_dims] == index.shape[:batch_dims], "self and index differ in their batch axes")
    if not batch_dims:
        return gather_slices(x, axis, index)
    pairs = zip(x, index, strict=True)
    return torch.stack([gather_batches(part, axis - 1, picks, batch_dims - 1, mode) for part, picks in pairs])


@_reading("aclnnIndexSelect")
def index_select(x: Tensor, dim: int, index: Tensor) -> Tensor:
    require_rank(index, "index", 0, 1)
    axis = axis_of(dim, x.dim())
    return x[(slice(None),) * axis + (index.reshape(-1).long(),)] if x.dim() else x


_reading("aclnnEmbedding", ranks=(2, 2))(lambda weight, indices: gather_slices(weight, 0, indices))
_reading("aclnnGather")(lambda x, dim, index: picked(x, along_axis(x, dim, index)))
_reading("aclnnTake")(lambda x, index: picked(x, torch.where(index < 0, index + x.numel(), index)))
_reading("aclnnIndex", typed={"indices": f"{INDEX} bool"})(lambda x, indices: picked(x, by_indices(x, indices)))


@_reading("aclnnGatherNd", ranks=(1, 8))
def gather_nd(x: Tensor, indices: Tensor, negatives: bool) -> Tensor:
    if not negatives and (indices < 0).any():
        raise IndexError("an index is negative, and negativeIndexSupport is not set")
    return picked(x, by_coordinates(x, indices))


@_reading("aclnnMaskedSelect", broadcast="self mask", typed={"mask": "bool uint8"})
def masked_select(x: Tensor, mask: Tensor, *, out: Tensor) -> Tensor:
    x, mask = torch.broadcast_tensors(x, mask)
    require_shape(out, "out", (x.numel(),))  # however few are selected
    return picked(x, addresses(x)[mask.bool()])


@operator("aclnnNonzero", typed={"out": "int64"})
def coordinates(x: Tensor) -> Tensor:
    flat = addresses(x)[x != 0].reshape(-1, 1)
    spans = torch.tensor([x.shape[axis + 1 :].numel() for axis in range(x.dim())], dtype=torch.int64)
    return flat // spans % torch.tensor(x.shape, dtype=torch.int64)


operator("aclnnNonzeroV2", typed={"out": "int64"})(lambda x: coordinates(x).T)


def _repeated(x: Tensor, repeats: Tensor | int, dim: int | None, output_size: int) -> Tensor:
    require(dim is None or x.dim(), "a tensor of rank 0 has no dim")
    x, axis = (x.reshape(-1), 0) if dim is None else (x, axis_of(dim, x.dim()))
    if isinstance(repeats, int):
        require(repeats >= 0, f"repeats is {repeats}, below 0")
        repeats = torch.tensor(repeats)
    require_rank(repeats, "repeats", 0, 1)
    size = x.shape[axis]
    require(repeats.numel() in (1, size), f"repeats holds {repeats.numel()} counts for the size {size}")
    ends = repeats.expand(size).cumsum(0)
    return x.index_select(axis, torch.searchsorted(ends, torch.arange(int(ends[-1]) if size else 0), right=True))


_repeating = partial(_reading, typed={"repeats": INDEX})
for _suffix in ("", "Int"):
    _repeating(f"aclnnRepeatInterleave{_suffix}")(lambda x, repeats, size: _repeated(x, repeats, None, size))
    _repeating(f"aclnnRepeatInterleave{_suffix}WithDim")(_repeated)
operator("aclnnRepeatInterleaveTensor", ranks=(1, 1), same_dtype="*")(
    lambda repeats, size: _repeated(addresses(repeats), repeats, None, size)
)


@operator("aclnnExpandIntoJaggedPermute", ranks=(1, 1), same_dtype="*", same_shape="inputOffset outputOffset")
def expand_jagged(permute: Tensor, input_offsets: Tensor, output_offsets: Tensor, size: int) -> Tensor:
    require_shape(input_offsets, "inputOffset", (len(permute) + 1,))
    position = torch.arange(size)
    table = torch.searchsorted(output_offsets.contiguous(), position, right=True) - 1
    return input_offsets[permute.long()[table]] + position - output_offsets[table]
