"""Goldens of the model steps that CANN's math library fuses into one operator."""

from __future__ import annotations

import torch
from torch import Tensor

from harness.operators.formula import formula, in_double


def _grouped_bias_add_grad(gradient: Tensor, ends: Tensor | None) -> Tensor:
    groups = gradient if ends is None else gradient.tensor_split(ends.tolist())[:-1]
    return torch.stack([group.sum(0) for group in groups])


def _exp_segsum(x: Tensor) -> Tensor:
    """Element (i, j) is exp(x[j + 1] + ... + x[i]), and 0 above the diagonal."""
    result = x.new_zeros((*x.shape, x.shape[-1]))
    for j in range(x.shape[-1]):  # a difference of running sums would take in an infinity from before j
        result[..., j, j] = 1
        result[..., j + 1 :, j] = x[..., j + 1 :].cumsum(-1).exp()
    return result


def _exp_segsum_backward(gradient: Tensor, forward: Tensor) -> Tensor:
    """x[k] is a term of every element (i, j) with j < k <= i."""
    products = gradient * forward
    return torch.stack([products[..., k:, :k].sum((-2, -1)) for k in range(products.shape[-1])], dim=-1)


def _sinkhorn(cost: Tensor, tol: float | None) -> Tensor:
    gains = torch.exp(cost)
    across = torch.ones_like(gains[:1])
    while True:
        down = 1 / gains.shape[0] / ((gains * across).sum(1, keepdim=True) + 1e-8)
        updated = 1 / gains.shape[1] / ((gains * down).sum(0, keepdim=True) + 1e-8)
        if not torch.mean(torch.abs(updated - across)) > (1e-4 if tol is None else tol):
            return gains * down * updated
        across = updated


def _transform_bias_rescale_qkv(qkv: Tensor, bias: Tensor, heads: int) -> tuple[Tensor, ...]:
    q, k, v = (part.unflatten(-1, (heads, -1)).transpose(1, 2) for part in (qkv + bias).chunk(3, -1))
    return q * q.shape[-1] ** -0.5, k, v


def _add_lora(
    y: Tensor,
    x: Tensor,
    b: Tensor,
    indices: Tensor,
    a: Tensor | None,
    layer: int,
    scale: float,
    offset: int,
    width: int,
) -> tuple[Tensor, Tensor]:
    total = y.clone()
    for row, index in enumerate(indices.tolist()):
        if 0 <= index < len(b):
            weight = b[index, layer] if a is None else b[index, layer] @ a[index, layer]
            total[row].narrow(0, offset, width).add_(torch.mv(weight, x[row]), alpha=scale)
    return total, total


formula("AddLora", in_double(_add_lora))
formula("GroupedBiasAddGrad", in_double(_grouped_bias_add_grad))
formula("ExpSegsum", in_double(_exp_segsum))
formula("ExpSegsumBackward", in_double(_exp_segsum_backward))
formula("Sinkhorn", in_double(_sinkhorn))
formula("TransformBiasRescaleQkv", in_double(_transform_bias_rescale_qkv))
