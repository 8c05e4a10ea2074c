"""Goldens of the operators that read or write through indices, or pick elements by their order."""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np
import torch
from torch import Tensor

from harness.operators.formula import Function, formula
from harness.operators.nn.helpers import integers_exact, on_bits, real, several, wanted

aten = torch.ops.aten


def _key(indices: list[Tensor]) -> tuple[Any, ...]:
    """Beside other indices, one of shape [0] stands for a whole axis."""
    gaps = any(index.shape != (0,) for index in indices)
    return tuple(slice(None) if gaps and index.shape == (0,) else index for index in indices)


def _gather_slices(x: Tensor, dim: int, index: Tensor, batch_dims: int = 0, mode: int = 1) -> Tensor:
    dim %= x.dim()
    result = x.new_empty((*x.shape[:dim], *index.shape[batch_dims:], *x.shape[dim + 1 :]))
    for batch in itertools.product(*map(range, x.shape[:batch_dims])):
        result[batch] = x[batch][(slice(None),) * (dim - batch_dims) + (index[batch].long(),)]
    return result


def _repeat(x: Tensor, repeats: Tensor | int, dim: int | None, size: int) -> Tensor:
    return x.repeat_interleave(repeats, dim)


def _expand_jagged(permute: Tensor, starts: Tensor, offsets: Tensor, size: int) -> Tensor:
    tables = zip(starts[permute.long()].tolist(), offsets.diff().tolist(), strict=True)
    return torch.cat([torch.arange(start, start + length, dtype=permute.dtype) for start, length in tables])


formula("Embedding", on_bits(lambda weight, indices: weight[indices.long()]))
formula("Gather", on_bits(lambda x, dim, index: x.gather(dim, index.long())))
formula("GatherV2", on_bits(_gather_slices))
formula("GatherV3", on_bits(_gather_slices))
formula("GatherNd", on_bits(lambda x, at, _: x[tuple(at.long().movedim(-1, 0))]))
formula("Index", on_bits(lambda x, indices: x[_key(indices)]))
formula("IndexSelect", on_bits(torch.index_select))
formula("Take", on_bits(lambda x, index: x.take(index.long())))
formula("MaskedSelect", lambda x, mask: x.masked_select(mask.bool()))
formula("Nonzero", lambda x: x.bool().nonzero().contiguous())
formula("NonzeroV2", lambda x: x.bool().nonzero().T.contiguous())
for _suffix in ("", "Int"):
    formula(f"RepeatInterleave{_suffix}", lambda x, n, size: _repeat(x, n, None, size))
    formula(f"RepeatInterleave{_suffix}WithDim", _repeat)
formula("RepeatInterleaveTensor", lambda repeats, _: torch.repeat_interleave(repeats))
formula("ExpandIntoJaggedPermute", _expand_jagged)


def _scatter(x: Tensor, dim: int, index: Tensor, source: Tensor, reduce: int = 1, include_self: bool = True) -> Tensor:
    if reduce == 0:
        return x.scatter(dim, index.long(), source)
    how = ("sum", "prod", "amax", "amin", "mean")[reduce - 1]
    return x.scatter_reduce(dim, index.long(), source, how, include_self=include_self)


def _scatter_value(x: Tensor, dim: int, index: Tensor, value: Any, reduce: int) -> Tensor:
    return _scatter(x, dim, index, x.new_full(index.shape, value), reduce)


def _index_add(x: Tensor, dim: int, index: Tensor, source: Tensor, alpha: Any, mode: int = 1) -> Tensor:
    return x.index_add(dim, index, source, alpha=alpha)


def _index_fill(x: Tensor, dim: int, index: Tensor | list[int], value: Any) -> Tensor:
    positions = torch.as_tensor(index, dtype=torch.int64).flatten()
    size = x.shape[dim] if x.dim() else 1
    return x.index_fill(dim, positions[(positions >= -size) & (positions < size)], value)


def _index_put(x: Tensor, indices: list[Tensor], values: Tensor, accumulate: bool, unsafe: bool = False) -> Tensor:
    key = [None if isinstance(part, slice) else part for part in _key(indices)]
    return aten.index_put(x, key, values, accumulate)


def _tf_scatter_add(x: Tensor, indices: Tensor, updates: Tensor) -> Tensor:
    are_rows = updates.shape == (*indices.shape, *x.shape[1:])
    return x.index_put((indices,) if are_rows else tuple(indices.movedim(-1, 0)), updates, accumulate=True)


def _scatter_update(x: Tensor, indices: Tensor, updates: Tensor, axis: int) -> Tensor:
    result = x.movedim(axis, 1).clone()
    for number, (update, place) in enumerate(zip(updates.movedim(axis, 1), torch.atleast_1d(indices), strict=True)):
        batch, offset = place if place.dim() else (number, place)
        result[batch, offset : offset + len(update)] = update
    return result.movedim(1, axis)


def _scatter_list(
    tensors: list[Tensor], indices: Tensor, updates: Tensor, mask: Tensor | None, _: Any, axis: int
) -> list[Tensor]:
    stacked, updates = torch.stack(tensors).movedim(axis, 1), updates.movedim(axis, 1)
    for number, place in enumerate(indices.reshape(len(tensors), -1).tolist()):
        if mask is None or mask[number]:
            rows = updates[number, : place[1]] if place[1:] else updates[number]
            stacked[number, place[0] : place[0] + len(rows)] = rows
    return list(stacked.movedim(1, axis))


def _writes(name: str, function: Function, *, in_place: bool = False) -> None:
    formula(name, integers_exact(function), in_place=in_place)


formula("ScatterList", _scatter_list)
_writes("Scatter", _scatter, in_place=True)
_writes("ScatterAdd", _scatter)
_writes("ScatterReduce", _scatter, in_place=True)
_writes("ScatterValue", _scatter_value, in_place=True)
_writes("IndexAdd", _index_add)
_writes("IndexAddV2", _index_add)
_writes("IndexFill", _index_fill, in_place=True)
_writes("IndexFillTensor", _index_fill, in_place=True)
_writes("IndexPutImpl", _index_put)
_writes("ScatterNdUpdate", lambda x, at, new: x.index_put(tuple(at.movedim(-1, 0)), new))
_writes("TfScatterAdd", _tf_scatter_add)
_writes("InplaceScatterUpdate", _scatter_update)
_writes("InplaceMaskedScatter", lambda x, mask, source: x.masked_scatter(mask.bool(), source))
real(
    "EmbeddingDenseBackward",
    lambda grad, at, count, padding, scale: aten.embedding_dense_backward(
        grad, at.long(), count, padding if padding < count else -1, scale
    ),
)


def _kth(x: Tensor, k: int, dim: int, keepdim: bool) -> tuple[Tensor, Tensor]:
    """Among equal elements the earliest comes first, which torch.kthvalue does not promise."""
    values = x.double().numpy() if x.is_floating_point() else x.numpy()
    indices = np.argsort(values, dim, kind="stable").take([k - 1], dim)
    picked = [torch.from_numpy(np.take_along_axis(values, indices, dim)).to(x.dtype), torch.from_numpy(indices)]
    return (picked[0], picked[1]) if keepdim else (picked[0].squeeze(dim), picked[1].squeeze(dim))


def _unique(x: Tensor, dim: int | None) -> tuple[Tensor, Tensor, Tensor]:
    """Sorted, whatever `sorted` says."""
    values, inverse, counts = np.unique(x.numpy(), return_inverse=True, return_counts=True, axis=dim)
    return torch.tensor(values), torch.tensor(inverse).reshape(x.shape if dim is None else -1), torch.tensor(counts)


formula("Kthvalue", _kth)
formula("Median", torch.median)
formula("NanMedian", torch.nanmedian)
formula("MedianDim", lambda x, dim, keepdim: tuple(x.median(dim, keepdim)))
formula("NanMedianDim", lambda x, dim, keepdim: tuple(x.nanmedian(dim, keepdim)))
several("Unique", lambda self, sorted, returnInverse: wanted(_unique(self, None)[:2], (True, returnInverse)))
several(
    "Unique2",
    lambda self, sorted, returnInverse, returnCounts: wanted(_unique(self, None), (True, returnInverse, returnCounts)),
)
several("UniqueDim", lambda self, sorted, returnInverse, dim: wanted(_unique(self, dim), (True, returnInverse, True)))
