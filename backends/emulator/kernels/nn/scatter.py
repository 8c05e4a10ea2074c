"""Operators that write to a tensor through indices or a mask. Where indices repeat, the last plain write wins."""

from __future__ import annotations

from functools import partial
from typing import Any

import torch
from torch import Tensor

from harness.backends.emulator.kernel import axis_of, require, require_rank, require_shape
from harness.backends.emulator.kernels.nn.declare import INDEX, expanded, operator
from harness.backends.emulator.kernels.nn.gather import addresses, along_axis, by_coordinates, by_indices, picked
from harness.backends.emulator.kernels.nn.shape import constant

_REDUCTIONS = ("none", "sum", "prod", "amax", "amin", "mean")
_writing = partial(operator, typed={"index indices": INDEX})


def written(x: Tensor, positions: Tensor, values: Tensor, how: str = "none", include_self: bool = True) -> Tensor:
    """A copy of x with `values` stored at, or combined into, its flat `positions`."""
    values = values.expand(positions.shape).reshape(-1).to(x.dtype)
    positions = positions.reshape(-1)
    flat = x.reshape(-1)
    if how == "sum" and include_self:
        return flat.index_add(0, positions, values).view(x.shape)
    if how != "none":
        return flat.scatter_reduce(0, positions, values, how, include_self=include_self).view(x.shape)
    # Element i of x is source i, and value j is source x.numel() + j: the latest source of each position stays.
    latest = torch.arange(len(flat)).scatter_reduce(0, positions, len(flat) + torch.arange(len(values)), "amax")
    return picked(torch.cat((flat, values)), latest).view(x.shape)


def _put(place: Tensor, update: Tensor) -> None:
    require_shape(update, "a batch of updates", place.shape)
    place.copy_(update)


def _slices_at(x: Tensor, dim: int, index: Tensor) -> Tensor:
    return addresses(torch.atleast_1d(x)).index_select(axis_of(dim, x.dim()), index.reshape(-1))


@_writing("aclnnScatterReduce", same_dtype="self src out", in_place=True)
def scatter_reduce(x: Tensor, dim: int, index: Tensor, source: Tensor, reduce: int, include_self: bool) -> Tensor:
    require(0 <= reduce < len(_REDUCTIONS), f"reduce is {reduce}, outside 0 to 5")
    positions = torch.atleast_1d(along_axis(x, dim, index))
    if not index.numel():
        return x
    source = torch.atleast_1d(source)
    fits = source.dim() == positions.dim() and all(a <= b for a, b in zip(positions.shape, source.shape, strict=True))
    require(fits, f"index has the shape {list(index.shape)}, which exceeds that of src, {list(source.shape)}")
    return written(x, positions, source[tuple(map(slice, positions.shape))], _REDUCTIONS[reduce], include_self)


@_writing("aclnnScatter", same_dtype="self src out", in_place=True)
@_writing("aclnnScatterAdd", same_dtype="self src")
def scatter(x: Tensor, dim: int, index: Tensor, source: Tensor, reduce: int = 1) -> Tensor:
    require(0 <= reduce <= 2, f"reduce is {reduce}, outside 0 to 2")
    return scatter_reduce(x, dim, index, source, reduce, True)


_writing("aclnnScatterValue", same_dtype="self out", in_place=True)(
    lambda x, dim, index, value, reduce: scatter(x, dim, index, constant(value, x).expand(index.shape), reduce)
)


@_writing("aclnnIndexAdd", same_dtype="self source out")
@_writing("aclnnIndexAddV2", same_dtype="self source out")
def index_add(x: Tensor, dim: int, index: Tensor, source: Tensor, alpha: Any, mode: int = 1) -> Tensor:
    """Mode 0 drops alpha unless the device is set to be deterministic, which the emulator is."""
    require_rank(index, "index", 0, 1)
    positions = _slices_at(x, dim, index)
    require_shape(torch.atleast_1d(source), "source", positions.shape)
    return written(x, positions, source * constant(alpha, x), "sum")


@_writing("aclnnIndexFill", same_dtype="self out", moves=True, in_place=True)
def index_fill(x: Tensor, dim: int, index: Tensor, value: Any) -> Tensor:
    """Indices out of range are ignored."""
    axis = axis_of(dim, x.dim())
    size = x.shape[axis] if x.dim() else 1
    position = torch.arange(size)
    chosen = torch.isin(position, index) | torch.isin(position - size, index)
    return torch.where(chosen.view([size if other == axis else 1 for other in range(x.dim())]), constant(value, x), x)


@operator("aclnnIndexFillTensor", same_dtype="*", moves=True, in_place=True)
def index_fill_listed(x: Tensor, dim: int, index: list[int], value: Any) -> Tensor:
    size = torch.atleast_1d(x).shape[axis_of(dim, x.dim())]
    require(all(-size <= position < size for position in index), f"index {index} goes beyond the size {size}")
    return index_fill(x, dim, torch.tensor(index, dtype=torch.int64), value)


@operator("aclnnIndexPutImpl", same_dtype="selfRef values", typed={"indices": f"{INDEX} bool"})
def index_put(x: Tensor, indices: list[Tensor], values: Tensor, accumulate: bool, unsafe: bool) -> Tensor:
    positions = by_indices(x, indices)
    while values.dim() > positions.dim() and values.shape[0] == 1:
        values = values[0]
    return written(x, positions, expanded(values, "values", positions.shape), "sum" if accumulate else "none")


@_writing("aclnnScatterNdUpdate", same_dtype="varRef updates", moves=True)
def scatter_nd_update(x: Tensor, indices: Tensor, updates: Tensor) -> Tensor:
    positions = by_coordinates(x, indices)
    require_shape(updates, "updates", positions.shape)
    return written(x, positions, updates)


@_writing("aclnnTfScatterAdd", ranks=(1, 8), same_dtype="varRef updates")
def tf_scatter_add(x: Tensor, indices: Tensor, updates: Tensor) -> Tensor:
    """The shapes decide whether `indices` holds rows or coordinates."""
    are_rows = updates.shape == indices.shape + x.shape[1:]
    positions = by_coordinates(x, indices.unsqueeze(-1) if are_rows else indices)
    require_shape(updates, "updates", positions.shape)
    return written(x, positions, updates, "sum")


@_writing("aclnnInplaceScatterUpdate", ranks=(2, 8), same_dtype="data updates", moves=True)
def scatter_update(x: Tensor, indices: Tensor, updates: Tensor, dim: int) -> Tensor:
    """Each batch of `updates` goes in at an offset along the axis; pairs of indices also name the batch."""
    axis = axis_of(dim, x.dim(), "axis")
    require(axis != 0, "axis must not be the batch axis")
    require(x.numel() and indices.numel() and updates.numel(), "empty tensors are not supported")
    require_rank(updates, "updates", x.dim())
    require_shape(torch.atleast_1d(indices), "indices", (len(updates), 2) if indices.dim() > 1 else (len(updates),))
    places = indices.tolist() if indices.dim() > 1 else enumerate(indices.reshape(-1).tolist())
    result = x.clone()
    for update, (batch, offset) in zip(updates, places, strict=True):
        _put(result[batch].narrow(axis - 1, offset, updates.shape[axis]), update)
    return result


@operator("aclnnInplaceMaskedScatter", same_dtype="selfRef source", typed={"mask": "bool uint8"}, moves=True)
def masked_scatter(x: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    positions = addresses(x)[expanded(mask, "mask", x.shape).bool()]
    return written(x, positions, picked(source, torch.arange(len(positions))))


@operator("aclnnEmbeddingDenseBackward", ranks=(1, 8), same_dtype="grad out")
def embedding_backward(grad: Tensor, indices: Tensor, count: int, padding: int, by_frequency: bool) -> Tensor:
    rows = indices.reshape(-1).long()
    require(len(rows) == grad.shape[:-1].numel(), f"grad does not hold one row for each of {len(rows)} indices")
    result = grad.new_zeros(count, grad.shape[-1]).index_add_(0, rows, grad.reshape(len(rows), grad.shape[-1]))
    if 0 <= padding < count:
        result[padding] = 0
    return result / rows.bincount(minlength=count).clamp(min=1)[:, None] if by_frequency else result


@operator(
    "aclnnScatterList",
    same_dtype="varRef updates",
    same_shape="varRef",
    typed={"indice": INDEX, "maskOptional": "uint8"},
    moves=True,
)
def scatter_list(
    tensors: list[Tensor], indices: Tensor, updates: Tensor, mask: Tensor | None, reduce: str | None, dim: int
) -> list[Tensor]:
    """Tensor i takes `updates[i]` at an offset along the axis; pairs of indices are an offset and a length."""
    require(reduce in (None, "update"), f"reduceOptional is {reduce!r} and must be update")
    require_rank(updates, "updates", tensors[0].dim() + 1)
    axis = axis_of(dim, updates.dim(), "axis")
    require(axis != 0 and len(updates) == len(tensors), "the first axis of updates must be that of the list")
    require_shape(indices, "indice", (len(tensors), 2) if indices.dim() > 1 else (len(tensors),))
    mask = indices.new_ones(len(tensors)) if mask is None else mask
    require_shape(mask, "maskOptional", (len(tensors),))
    results = [tensor.clone() for tensor in tensors]
    for result, update, place, wanted in zip(results, updates, indices.tolist(), mask, strict=True):
        offset, length = place if indices.dim() > 1 else (place, updates.shape[axis])
        if wanted:
            _put(result.narrow(axis - 1, offset, length), update.narrow(axis - 1, 0, length))
    return results
