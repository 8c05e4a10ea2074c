"""Steps of particular models that CANN's math library fuses into one operator."""

from __future__ import annotations

import math

import torch
from torch import Tensor

from harness.backends.emulator.kernel import (
    kernel,
    require,
    require_dtype,
    require_rank,
    require_same_dtype,
    require_shape,
    widen,
)
from harness.backends.emulator.kernels.foreach import TILING_ERROR
from harness.core.errors import DeviceFailure

_MAX_GROUPS = 2048
_MAX_SINKHORN_STEPS = 10_000


@kernel("aclnnGroupedBiasAddGrad")
def grouped_bias_gradient(gradient: Tensor, ends: Tensor | None, *, out: Tensor) -> Tensor:
    require_same_dtype(gradY=gradient, out=out)
    require_rank(gradient, "gradY", 3 if ends is None else 2)
    if ends is None:
        return widen(gradient).sum(1)
    require_dtype(ends, "groupIdxOptional", "int32 int64")
    require_rank(ends, "groupIdxOptional", 1)
    require(len(ends) <= _MAX_GROUPS, f"{len(ends)} groups are more than {_MAX_GROUPS}")
    bounds = [0, *ends.tolist()]
    require(bounds == sorted(bounds), "groupIdxOptional must not fall, nor be negative")
    require(bounds[-1] <= len(gradient), f"groupIdxOptional ends at {bounds[-1]}, past the {len(gradient)} rows")
    sums = torch.zeros(len(ends), gradient.shape[1])
    for group in range(len(ends)):
        sums[group] = widen(gradient[bounds[group] : bounds[group + 1]]).sum(0)
    return sums


@kernel("aclnnExpSegsum")
def exp_segment_sums(x: Tensor, *, out: Tensor) -> Tensor:
    require_same_dtype(self=x, out=out)
    require_rank(x, "self", 3, 4)
    square = widen(x).unsqueeze(-1).expand(*x.shape, x.shape[-1])
    return square.tril(-1).cumsum(-2).exp().tril()


@kernel("aclnnExpSegsumBackward")
def exp_segment_sums_gradient(gradient: Tensor, forward: Tensor, *, gradInput: Tensor) -> Tensor:
    require_same_dtype(gradOutput=gradient, gradSelf=forward, gradInput=gradInput)
    require_rank(gradient, "gradOutput", 4, 5)
    require_shape(gradient, "gradOutput", (*gradient.shape[:-1], gradient.shape[-2]))
    require_shape(forward, "gradSelf", gradient.shape)
    products = (widen(gradient) * widen(forward)).tril(-1)
    return products.flip(-2).cumsum(-2).flip(-2).tril(-1).sum(-1)


@kernel("aclnnSinkhorn")
def sinkhorn(cost: Tensor, tolerance: float | None, *, p: Tensor) -> Tensor:
    require_same_dtype(cost=cost, p=p)
    require_rank(cost, "cost", 2)
    tolerance = 1e-4 if tolerance is None else tolerance
    weights = widen(cost).exp()
    rows, columns = weights.shape
    column_scale = torch.ones(columns)
    for _ in range(_MAX_SINKHORN_STEPS):
        row_scale = 1 / (rows * (weights @ column_scale + 1e-8))
        previous, column_scale = column_scale, 1 / (columns * (row_scale @ weights + 1e-8))
        if not (previous - column_scale).abs().mean() > tolerance:
            return row_scale[:, None] * weights * column_scale
    raise DeviceFailure(f"aclnnSinkhorn did not reach the tolerance {tolerance} in {_MAX_SINKHORN_STEPS} steps")


@kernel("aclnnTransformBiasRescaleQkv")
def split_heads(
    qkv: Tensor, bias: Tensor, heads: int, *, qOut: Tensor, kOut: Tensor, vOut: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    require_same_dtype(qkv=qkv, qkvBias=bias, qOut=qOut, kOut=kOut, vOut=vOut)
    require_rank(qkv, "qkv", 3)
    batch, tokens, width = qkv.shape
    require_shape(bias, "qkvBias", [width])
    require(heads > 0 and width % (3 * heads) == 0, f"{width} columns do not split into 3 times {heads} heads")
    head_size = width // (3 * heads)
    query, key, value = (widen(qkv) + widen(bias)).reshape(batch, tokens, 3, heads, head_size).permute(2, 0, 3, 1, 4)
    return query / math.sqrt(head_size), key, value


@kernel("aclnnAddLora")
def add_lora(
    y: Tensor,
    x: Tensor,
    up: Tensor,
    indices: Tensor,
    down: Tensor | None,
    layer: int,
    scale: float,
    offset: int,
    width: int,
    *,
    out: Tensor,
) -> tuple[Tensor, Tensor]:
    """The sum goes to both y and out. A row whose index names no adapter is assumed to stay as it is."""
    require_same_dtype(y=y, x=x, weightB=up, weightAOptional=down, out=out)
    require_dtype(indices, "indices", "int32")
    ranks = (y.dim(), x.dim(), up.dim(), indices.dim())
    require(ranks == (2, 2, 4, 1), "y, x, weightB and indices must have the ranks 2, 2, 4 and 1", TILING_ERROR)
    adapters, layers, columns, rank = up.shape
    chained = x.shape[1] == rank if down is None else down.shape == (adapters, layers, rank, x.shape[1])
    require(chained and len(y) == len(x) == len(indices), "the inputs' shapes do not match", TILING_ERROR)
    aligned = not any(size % 16 for size in (y.shape[1], x.shape[1], columns, rank))
    require(aligned, "the widths of y, x and weightB must be multiples of 16", TILING_ERROR)
    require(0 <= layer < layers, f"layerIdx {layer} is outside [0, {layers})", TILING_ERROR)
    inside = width == columns and 0 <= offset <= y.shape[1] - width
    require(inside, f"{width} columns from {offset} do not match y and weightB", TILING_ERROR)
    total = y.float()
    for adapter in range(adapters):
        rows = indices == adapter
        hidden = widen(x[rows]) if down is None else widen(x[rows]) @ widen(down[adapter, layer]).T
        total[rows, offset : offset + width] += hidden @ widen(up[adapter, layer]).T * scale
    return total, total
