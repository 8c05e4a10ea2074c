"""Losses between scores and class labels, and their gradients."""

from __future__ import annotations

from functools import partial

import torch
from torch import Tensor, where

from harness.backends.emulator.kernel import require, require_rank, require_shape
from harness.backends.emulator.kernels.nn.declare import INDEX, operator
from harness.backends.emulator.kernels.nn.loss import MEAN, NONE, one_element, reduced, require_reduction
from harness.backends.emulator.kernels.nn.softmax import log_softmax

_REDUCTIONS = ("none", "mean", "sum")


def _chosen_classes(x: Tensor, target: Tensor, weight: Tensor, ignored: int) -> tuple[Tensor, Tensor]:
    """With the classes on the last axis: a mask of each sample's class, and the samples' weights."""
    require_shape(target, "target", x.shape[:-1] if x.dim() > 1 or target.shape != (1,) else (1,))
    require_shape(weight, "weight", x.shape[-1:])
    target = target.long().reshape(x.shape[:-1])
    counted = target != ignored
    weights = weight.index_select(0, where(counted, target, 0).reshape(-1)).view(target.shape)
    return (target[..., None] == torch.arange(len(weight))) & counted[..., None], where(counted, weights, 0)


def _nll(
    x: Tensor, target: Tensor, weight: Tensor, reduction: int, ignored: int, *, out: Tensor, totalWeightOut: Tensor
) -> tuple[Tensor, Tensor | None]:
    """Without a reduction the total weight is not defined, and is left alone."""
    require_reduction(reduction)
    x = x.movedim(min(1, x.dim() - 1), -1)
    chosen, weights = _chosen_classes(x, target, weight, ignored)
    losses = -weights * where(chosen, x, 0).sum(-1)
    if reduction == NONE:
        return one_element(losses, out), None
    loss = losses.sum() / weights.sum() if reduction == MEAN else losses.sum()
    return one_element(loss, out), one_element(weights.sum(), totalWeightOut)


def _nll_backward(
    ranks: tuple[int, int],
    grad: Tensor,
    x: Tensor,
    target: Tensor,
    weight: Tensor,
    reduction: int,
    ignored: int,
    total_weight: Tensor,
) -> Tensor:
    require_reduction(reduction)
    require_rank(x, "self", *ranks)
    require(total_weight.numel() == 1, f"totalWeight holds {total_weight.numel()} elements and must hold one")
    axis = min(1, x.dim() - 1)
    chosen, weights = _chosen_classes(x.movedim(axis, -1), target, weight, ignored)
    if reduction == NONE and x.dim() > 1:
        require_shape(grad, "gradOutput", target.shape)
    else:
        require(grad.dim() <= 1 and grad.numel() == 1, "gradOutput must hold one element")
        grad = grad.reshape(()) / (total_weight.reshape(()) if reduction == MEAN else 1)
    return where(chosen, (-weights * grad)[..., None], 0).movedim(-1, axis)


_labelled = partial(operator, same_dtype="gradOutput self weight totalWeight", typed={"target": f"{INDEX} uint8"})
for _op, _ranks in (("aclnnNLLLoss", (1, 2)), ("aclnnNLLLoss2d", (4, 4))):
    _labelled(_op, ranks=_ranks)(_nll)
    _labelled(f"{_op}Backward")(partial(_nll_backward, _ranks))


@operator(
    "aclnnMultilabelMarginLoss",
    ranks=(1, 2),
    same_dtype="self out isTarget",
    same_shape="self target",
    typed={"target": INDEX},
)
def multilabel_margin(x: Tensor, target: Tensor, reduction: int) -> tuple[Tensor, Tensor]:
    """A sample's labels are those before its first -1."""
    listed = (target < 0).cumsum(-1) == 0
    labels = where(listed, target, 0).long()
    is_target = torch.zeros_like(x).scatter_add_(-1, labels, listed.to(x.dtype)) > 0
    margins = 1 - x.gather(-1, labels)[..., None] + x[..., None, :]
    counted = listed[..., None] & ~is_target[..., None, :] & (margins > 0)
    return reduced(where(counted, margins, 0).sum((-2, -1)) / x.shape[-1], reduction), is_target


def _smoothed_labels(
    x: Tensor, target: Tensor, weight: Tensor | None, reduction: str | None, ignored: int, smoothing: float
) -> Tensor:
    """How much each log-probability counts towards the loss."""
    require(reduction in (None, *_REDUCTIONS), f"reductionOptional is {reduction!r}, not among {_REDUCTIONS}")
    require(0 <= smoothing <= 1, f"labelSmoothing is {smoothing}, outside [0, 1]")
    require_rank(x, "the scores", 2)
    weight = x.new_ones(x.shape[1]) if weight is None else weight
    chosen, weights = _chosen_classes(x, target, weight, ignored)
    labels = (chosen * (1 - smoothing) + (target != ignored)[:, None] * (smoothing / len(weight))) * weight
    return labels / weights.sum() if reduction in (None, "mean") else labels


@operator(
    "aclnnCrossEntropyLoss", same_dtype="input lossOut logProbOut", typed={"target": INDEX, "weightOptional": "fp32"}
)
def cross_entropy(
    x: Tensor,
    target: Tensor,
    weight: Tensor | None,
    reduction: str | None,
    ignored: int,
    smoothing: float,
    *zloss: float,
) -> list[Tensor | None]:
    """The operator takes the z-loss parameters and outputs, and does nothing with them."""
    labels = _smoothed_labels(x, target, weight, reduction, ignored, smoothing)
    log_chances = log_softmax(x, 1)
    losses = where(labels == 0, 0, -labels * log_chances).sum(1)
    return [losses if reduction == "none" else losses.sum(0, keepdim=True), log_chances, None, None]


@operator(
    "aclnnCrossEntropyLossGrad", same_dtype="gradLoss logProb out", typed={"target": "int64", "weightOptional": "fp32"}
)
def cross_entropy_backward(
    grad: Tensor,
    log_chances: Tensor,
    target: Tensor,
    weight: Tensor | None,
    grad_of_zloss: Tensor | None,
    lse: Tensor | None,
    reduction: str | None,
    ignored: int,
    smoothing: float,
    zloss_scale: float,
) -> Tensor:
    labels = _smoothed_labels(log_chances, target, weight, reduction, ignored, smoothing)
    count = len(target) if reduction == "none" else 1
    require(grad.dim() <= 1 and grad.numel() == count, f"gradLoss must hold {count} elements")
    labels = labels * grad.reshape(count, 1)
    return log_chances.exp() * labels.sum(1, keepdim=True) - labels
