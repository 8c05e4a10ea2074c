"""Losses between two tensors of numbers, and their gradients."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, where

from harness.backends.emulator.kernel import require, require_shape
from harness.backends.emulator.kernels.nn.activation import log_sigmoid, sigmoid
from harness.backends.emulator.kernels.nn.declare import expanded, operator

NONE, MEAN, SUM, _BATCH_MEAN = range(4)
_LEAST_LOG = -100
_LEAST_VARIANCE = 1e-12


def require_reduction(reduction: int, last: int = SUM) -> None:
    require(NONE <= reduction <= last, f"reduction is {reduction}, outside 0 to {last}")


def reduced(losses: Tensor, reduction: int) -> Tensor:
    require_reduction(reduction)
    if reduction == NONE:
        return losses
    return losses.sum() / losses.numel() if reduction == MEAN else losses.sum()


def one_element(result: Tensor, out: Tensor) -> Tensor:
    """For operators that take a total in the shape [1] as well as in the shape []."""
    return result.reshape(out.shape) if result.dim() == 0 and out.shape == (1,) else result


def _chained(grad: Tensor, slopes: Tensor, reduction: int) -> Tensor:
    require_reduction(reduction)
    return grad * (slopes / slopes.numel() if reduction == MEAN else slopes)


def _forward(op: str, losses: Callable[[Tensor, Tensor], Tensor], **rules: Any) -> None:
    operator(op, broadcast="self target", **rules)(lambda x, target, reduction: reduced(losses(x, target), reduction))


def _backward(op: str, slopes: Callable[[Tensor, Tensor], Tensor], **rules: Any) -> None:
    operator(op, broadcast="gradOutput self target", **rules)(
        lambda grad, x, target, reduction: _chained(grad, slopes(x, target), reduction)
    )


_forward("aclnnL1Loss", lambda x, target: (x - target).abs())
_forward("aclnnMseLoss", lambda x, target: (x - target).square())
_forward("aclnnSoftMarginLoss", lambda x, target: -log_sigmoid(x * target))
_backward("aclnnL1LossBackward", lambda x, target: (x - target).sign())
_backward("aclnnMseLossBackward", lambda x, target: 2 * (x - target), same_dtype="gradOutput self target")
_backward("aclnnSoftMarginLossBackward", lambda x, target: -target * sigmoid(-x * target))


@operator("aclnnMseLossOut", broadcast="self target")
def mse_over_first_axis(x: Tensor, target: Tensor, reduction: int) -> Tensor:
    require_reduction(reduction)
    losses = (x - target).square()
    if reduction == NONE:
        return losses
    return losses.mean(0) if reduction == MEAN else losses.sum(0)


@operator("aclnnSmoothL1Loss", broadcast="self target")
def smooth_l1(x: Tensor, target: Tensor, reduction: int, beta: float, *, result: Tensor) -> Tensor:
    require(beta >= 0, f"beta is {beta}, below 0")
    gap = (x - target).abs()
    return one_element(reduced(where(gap < beta, gap * gap / (2 * beta), gap - beta / 2), reduction), result)


@operator("aclnnSmoothL1LossBackward", broadcast="gradOut self target")
def smooth_l1_backward(grad: Tensor, x: Tensor, target: Tensor, reduction: int, beta: float) -> Tensor:
    require(beta >= 0, f"beta is {beta}, below 0")
    return _chained(grad, ((x - target) / beta).clamp(-1, 1) if beta else (x - target).sign(), reduction)


@operator("aclnnKlDivBackward", broadcast="gradOutput self target", same_dtype="self out")
def kl_div_backward(grad: Tensor, x: Tensor, target: Tensor, reduction: int, log_target: bool) -> Tensor:
    require_reduction(reduction, _BATCH_MEAN)
    slopes = torch.broadcast_tensors(-target.exp() if log_target else -target, x, grad)[0]
    if reduction == _BATCH_MEAN:
        return (grad * slopes / len(torch.atleast_1d(x))).sum_to_size(x.shape)
    return _chained(grad, slopes, reduction).sum_to_size(x.shape)


def _weighted(values: Tensor, name: str, weight: Tensor | None) -> Tensor:
    return values if weight is None else values * expanded(weight, name, values.shape)


@operator("aclnnBinaryCrossEntropy", same_shape="self target")
def binary_cross_entropy(x: Tensor, target: Tensor, weight: Tensor | None, reduction: int, *, out: Tensor) -> Tensor:
    losses = (target - 1) * (-x).log1p().clamp(min=_LEAST_LOG) - target * x.log().clamp(min=_LEAST_LOG)
    return one_element(reduced(_weighted(losses, "weight", weight), reduction), out)


@operator("aclnnBinaryCrossEntropyBackward")
def binary_cross_entropy_backward(
    grad: Tensor, x: Tensor, target: Tensor, weight: Tensor | None, reduction: int
) -> Tensor:
    slopes = (x - expanded(target, "target", x.shape)) / (x * (1 - x)).clamp(min=_LEAST_VARIANCE)
    return _chained(expanded(grad, "gradOutput", x.shape), _weighted(slopes, "weightOptional", weight), reduction)


@operator("aclnnBinaryCrossEntropyWithLogits", same_shape="self target")
def logits_cross_entropy(
    x: Tensor, target: Tensor, weight: Tensor | None, positive: Tensor | None, reduction: int, *, out: Tensor
) -> Tensor:
    losses = (target - 1) * log_sigmoid(-x) - _weighted(target, "posWeightOptional", positive) * log_sigmoid(x)
    return one_element(reduced(_weighted(losses, "weightOptional", weight), reduction), out)


@operator("aclnnBinaryCrossEntropyWithLogitsBackward", same_shape="self target")
def logits_cross_entropy_backward(
    grad: Tensor, x: Tensor, target: Tensor, weight: Tensor | None, positive: Tensor | None, reduction: int
) -> Tensor:
    slopes = (1 - target) * sigmoid(x) - _weighted(target, "posWeightOptional", positive) * sigmoid(-x)
    return _chained(expanded(grad, "gradOutput", x.shape), _weighted(slopes, "weightOptional", weight), reduction)


@operator(
    "aclnnChamferDistanceBackward",
    ranks=(3, 3),
    same_dtype="xyz1 xyz2 gradDist1 gradDist2 gradXyz1 gradXyz2",
    same_shape="idx1 idx2 gradDist1 gradDist2",
    typed={"idx1 idx2": "int32"},
)
def chamfer_backward(
    first: Tensor, second: Tensor, to_second: Tensor, to_first: Tensor, grad_first: Tensor, grad_second: Tensor
) -> tuple[Tensor, Tensor]:
    require_shape(first, "xyz1", (*to_second.shape, 2))
    require_shape(second, "xyz2", first.shape)
    to_second, to_first = (index.long()[..., None].expand(first.shape) for index in (to_second, to_first))
    pull_first = 2 * grad_first[..., None] * (first - second.gather(1, to_second))
    pull_second = 2 * grad_second[..., None] * (second - first.gather(1, to_first))
    return pull_first.scatter_add(1, to_first, -pull_second), pull_second.scatter_add(1, to_second, -pull_first)
