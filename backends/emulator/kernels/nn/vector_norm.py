"""Vector norms, and rescaling slices to a greatest norm."""

from __future__ import annotations

import math

import torch
from torch import Tensor

from harness.backends.emulator.kernel import axis_of, require
from harness.backends.emulator.kernels.nn.declare import INDEX, operator
from harness.backends.emulator.kernels.nn.shape import distinct_axes

_RENORM_EPS = 1e-7


@operator("aclnnNorm")
def norm(x: Tensor, p: float, dims: list[int] | None, keepdim: bool) -> Tensor:
    axes = distinct_axes(dims or range(x.dim()), x.dim())
    sizes = x.abs()
    if p == 0:
        return (x != 0).to(x.dtype).sum(axes, keepdim)
    if math.isinf(p) and x.numel():
        return sizes.amax(axes, keepdim) if p > 0 else sizes.amin(axes, keepdim)
    return sizes.sum(axes, keepdim) if math.isinf(p) else sizes.pow(p).sum(axes, keepdim).pow(1 / p)


@operator("aclnnLinalgVectorNorm")
def vector_norm(
    x: Tensor, p: float, dims: list[int] | None, keepdim: bool, dtype: torch.dtype, *, out: Tensor
) -> Tensor:
    require(dtype == out.dtype, f"dtype is {dtype} and out is {out.dtype}")
    return norm(x.to(dtype).float(), p, dims, keepdim)


def _limited(x: Tensor, p: float, axis: int, limit: float) -> Tensor:
    norms = norm(x, p, [other for other in range(x.dim()) if other != axis], True)
    return torch.where(norms > limit, x * (limit / (norms + _RENORM_EPS)), x)


@operator("aclnnRenorm", ranks=(2, 8), same_dtype="*", in_place=True)
def renorm(x: Tensor, p: float, dim: int, limit: float) -> Tensor:
    require(p >= 0 and limit >= 0, f"p is {p} and maxNorm is {limit}; neither may be negative")
    return _limited(x, p, axis_of(dim, x.dim()), limit)


@operator("aclnnEmbeddingRenorm", ranks=(2, 2), typed={"indices": INDEX})
def embedding_renorm(x: Tensor, indices: Tensor, limit: float, p: float) -> Tensor:
    rows = indices.reshape(-1).long()
    return x.index_put((rows,), _limited(x[rows], p, 0, limit))
