"""Goldens of the loss functions. aclnn numbers the reductions as torch does: 0 none, 1 mean, 2 sum."""

from __future__ import annotations

from functools import partial
from typing import Any

import torch
from torch import Tensor

from harness.core.errors import CaseError
from harness.operators.formula import Function, formula
from harness.operators.nn.helpers import backward_of, gradients, integers_exact, real, several

aten = torch.ops.aten
_REDUCTIONS = ("none", "mean", "sum")


def _paired(loss: Function) -> Function:
    return lambda x, target, *rest: loss(*torch.broadcast_tensors(x, target), *rest)


def _paired_backward(loss: Function) -> Function:
    """A gradient that has a shape is applied element by element, even after a reduction."""

    def backward(grad: Tensor, x: Tensor, target: Tensor, *rest: Any) -> Tensor:
        x, target = torch.broadcast_tensors(x, target)
        return grad * backward_of(loss)(x.new_ones(()), x, target, *rest)

    return backward


def _mse_over_first_axis(x: Tensor, target: Tensor, reduction: int) -> Tensor:
    losses = aten.mse_loss(x, target, 0)
    return getattr(losses, _REDUCTIONS[reduction])(0) if reduction else losses


def _kl_div_backward(grad: Tensor, x: Tensor, target: Tensor, reduction: int, log_target: bool) -> Tensor:
    def terms(leaf: Tensor) -> Tensor:
        return grad * aten.kl_div(leaf, target, 0, log_target=log_target)

    divisor = (1, terms(x).numel(), 1, len(torch.atleast_1d(x)))[reduction]
    return gradients(terms, x.new_ones(()), x)[0] / divisor


formula("L1Loss", integers_exact(_paired(aten.l1_loss)))
real("MseLoss", _paired(aten.mse_loss))
real("MseLossOut", _paired(_mse_over_first_axis))
real("SoftMarginLoss", _paired(aten.soft_margin_loss))
real("SmoothL1Loss", _paired(aten.smooth_l1_loss))
real("L1LossBackward", _paired_backward(aten.l1_loss))
real("MseLossBackward", _paired_backward(aten.mse_loss))
real("SoftMarginLossBackward", _paired_backward(aten.soft_margin_loss))
real("SmoothL1LossBackward", _paired_backward(aten.smooth_l1_loss))
real("KlDivBackward", _kl_div_backward)

real("BinaryCrossEntropy", aten.binary_cross_entropy)
real("BinaryCrossEntropyBackward", _paired_backward(aten.binary_cross_entropy))
real("BinaryCrossEntropyWithLogits", aten.binary_cross_entropy_with_logits)
real("BinaryCrossEntropyWithLogitsBackward", _paired_backward(aten.binary_cross_entropy_with_logits))


def _nll(
    self: Tensor, target: Tensor, weight: Tensor, reduction: int, ignoreIndex: int
) -> tuple[Tensor, Tensor | None]:
    forward = aten.nll_loss2d_forward if self.dim() == 4 else aten.nll_loss_forward
    loss, total_weight = forward(self, target.long(), weight, reduction, ignoreIndex)
    return torch.atleast_1d(loss), total_weight.view(1) if reduction else None


def _nll_backward(backward: Function, grad: Tensor, x: Tensor, target: Tensor, *rest: Any) -> Tensor:
    return backward(grad, x, target.long(), *rest)


def _cross_entropy(
    input: Tensor,
    target: Tensor,
    ignoreIndex: int,
    labelSmoothing: float,
    lseSquareScaleForZloss: float,
    returnZloss: bool,
    weightOptional: Tensor | None = None,
    reductionOptional: str | None = None,
) -> tuple[Tensor, Tensor, None, None]:
    reduction = _REDUCTIONS.index(reductionOptional or "mean")
    loss = aten.cross_entropy_loss(input, target.long(), weightOptional, reduction, ignoreIndex, labelSmoothing)
    return torch.atleast_1d(loss), input.log_softmax(1), None, None


def _cross_entropy_backward(
    grad: Tensor, log_chances: Tensor, target: Tensor, weight: Tensor | None, *rest: Any
) -> Tensor:
    _, _, reduction, ignored, smoothing, _ = rest
    if smoothing:
        raise CaseError("aclnnCrossEntropyLossGrad supports only a labelSmoothing of 0")
    options = (target, weight, _REDUCTIONS.index(reduction or "mean"), ignored)
    of_log = backward_of(aten.nll_loss)(grad.squeeze(), log_chances, *options)
    return aten._log_softmax_backward_data(of_log, log_chances, 1, log_chances.dtype)


def _chamfer_backward(first: Tensor, second: Tensor, to_second: Tensor, to_first: Tensor, *grads: Tensor) -> Any:
    batch = torch.arange(len(first))[:, None]

    def distances(a: Tensor, b: Tensor) -> Tensor:
        return torch.stack((a - b[batch, to_second.long()], b - a[batch, to_first.long()])).square().sum(-1)

    return gradients(distances, torch.stack(grads), first, second)


for _name, _backward in (("NLLLoss", aten.nll_loss_backward), ("NLLLoss2d", aten.nll_loss2d_backward)):
    several(_name, _nll)
    real(f"{_name}Backward", partial(_nll_backward, _backward))
real(
    "MultilabelMarginLoss",
    lambda x, target, reduction: aten.multilabel_margin_loss_forward(x, target.long(), reduction),
)
real("ChamferDistanceBackward", _chamfer_backward)
several("CrossEntropyLoss", _cross_entropy)
real("CrossEntropyLossGrad", _cross_entropy_backward)
