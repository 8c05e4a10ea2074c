"""Loss functions and their gradients."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, where

from harness.backends.emulator.kernel import require, require_shape
from harness.backends.emulator.kernels.nn.activation import log_sigmoid, sigmoid
from harness.backends.emulator.kernels.nn.declare import INDEX, expanded, operator, require_rank

_NONE, _MEAN, _SUM, _BATCH_MEAN = range(4)
_PAIR = "tensor self, tensor target"
_LEAST_LOG = -100
_LEAST_VARIANCE = 1e-12


def _require_reduction(reduction: int, last: int = _SUM) -> None:
    require(_NONE <= reduction <= last, f"reduction is {reduction}, outside 0 to {last}")


def _reduced(losses: Tensor, reduction: int) -> Tensor:
    _require_reduction(reduction)
    if reduction == _NONE:
        return losses
    return losses.sum() / losses.numel() if reduction == _MEAN else losses.sum()


def _one_element(result: Tensor, out: Tensor) -> Tensor:
    """For operators that take a total in the shape [1] as well as in the shape []."""
    return result.reshape(out.shape) if result.dim() == 0 and out.shape == (1,) else result


def _chained(grad: Tensor, slopes: Tensor, reduction: int) -> Tensor:
    _require_reduction(reduction)
    return grad * (slopes / slopes.numel() if reduction == _MEAN else slopes)


def _forward(op: str, losses: Callable[[Tensor, Tensor], Tensor], **rules: Any) -> None:
    operator(op, f"{_PAIR}, int64 reduction, out out", broadcast="self target", **rules)(
        lambda x, target, reduction: _reduced(losses(x, target), reduction)
    )


def _backward(op: str, out: str, slopes: Callable[[Tensor, Tensor], Tensor], **rules: Any) -> None:
    signature = f"tensor gradOutput, {_PAIR}, int64 reduction, out {out}"
    operator(op, signature, broadcast="gradOutput self target", **rules)(
        lambda grad, x, target, reduction: _chained(grad, slopes(x, target), reduction)
    )


_forward("aclnnL1Loss", lambda x, target: (x - target).abs(), dtypes="floats int64")
_forward("aclnnMseLoss", lambda x, target: (x - target).square())
_forward("aclnnSoftMarginLoss", lambda x, target: -log_sigmoid(x * target))
_backward("aclnnL1LossBackward", "gradInput", lambda x, target: (x - target).sign())
_backward("aclnnMseLossBackward", "out", lambda x, target: 2 * (x - target), same_dtype="gradOutput self target")
_backward("aclnnSoftMarginLossBackward", "out", lambda x, target: -target * sigmoid(-x * target))


@operator("aclnnMseLossOut", f"{_PAIR}, int64 reduction, out out", broadcast="self target")
def mse_over_first_axis(x: Tensor, target: Tensor, reduction: int) -> Tensor:
    _require_reduction(reduction)
    losses = (x - target).square()
    if reduction == _NONE:
        return losses
    return losses.mean(0) if reduction == _MEAN else losses.sum(0)


@operator("aclnnSmoothL1Loss", f"{_PAIR}, int64 reduction, float beta, out result", broadcast="self target")
def smooth_l1(x: Tensor, target: Tensor, reduction: int, beta: float, *, result: Tensor) -> Tensor:
    require(beta >= 0, f"beta is {beta}, below 0")
    gap = (x - target).abs()
    return _one_element(_reduced(where(gap < beta, gap * gap / (2 * beta), gap - beta / 2), reduction), result)


@operator(
    "aclnnSmoothL1LossBackward",
    f"tensor gradOut, {_PAIR}, int64 reduction, float beta, out gradInput",
    broadcast="gradOut self target",
)
def smooth_l1_backward(grad: Tensor, x: Tensor, target: Tensor, reduction: int, beta: float) -> Tensor:
    require(beta >= 0, f"beta is {beta}, below 0")
    return _chained(grad, ((x - target) / beta).clamp(-1, 1) if beta else (x - target).sign(), reduction)


@operator(
    "aclnnKlDivBackward",
    f"tensor gradOutput, {_PAIR}, int64 reduction, bool logTarget, out out",
    broadcast="gradOutput self target",
    same_dtype="self out",
)
def kl_div_backward(grad: Tensor, x: Tensor, target: Tensor, reduction: int, log_target: bool) -> Tensor:
    _require_reduction(reduction, _BATCH_MEAN)
    slopes = torch.broadcast_tensors(-target.exp() if log_target else -target, x, grad)[0]
    if reduction == _BATCH_MEAN:
        return (grad * slopes / len(torch.atleast_1d(x))).sum_to_size(x.shape)
    return _chained(grad, slopes, reduction).sum_to_size(x.shape)


def _weighted(values: Tensor, name: str, weight: Tensor | None) -> Tensor:
    return values if weight is None else values * expanded(weight, name, values.shape)


@operator("aclnnBinaryCrossEntropy", f"{_PAIR}, tensor? weight, int64 reduction, out out", same_shape="self target")
def binary_cross_entropy(x: Tensor, target: Tensor, weight: Tensor | None, reduction: int, *, out: Tensor) -> Tensor:
    losses = (target - 1) * (-x).log1p().clamp(min=_LEAST_LOG) - target * x.log().clamp(min=_LEAST_LOG)
    return _one_element(_reduced(_weighted(losses, "weight", weight), reduction), out)


@operator(
    "aclnnBinaryCrossEntropyBackward", f"tensor gradOutput, {_PAIR}, tensor? weightOptional, int64 reduction, out out"
)
def binary_cross_entropy_backward(
    grad: Tensor, x: Tensor, target: Tensor, weight: Tensor | None, reduction: int
) -> Tensor:
    slopes = (x - expanded(target, "target", x.shape)) / (x * (1 - x)).clamp(min=_LEAST_VARIANCE)
    return _chained(expanded(grad, "gradOutput", x.shape), _weighted(slopes, "weightOptional", weight), reduction)


_WITH_LOGITS = f"{_PAIR}, tensor? weightOptional, tensor? posWeightOptional, int64 reduction, out out"


@operator("aclnnBinaryCrossEntropyWithLogits", _WITH_LOGITS, same_shape="self target")
def logits_cross_entropy(
    x: Tensor, target: Tensor, weight: Tensor | None, positive: Tensor | None, reduction: int, *, out: Tensor
) -> Tensor:
    losses = (target - 1) * log_sigmoid(-x) - _weighted(target, "posWeightOptional", positive) * log_sigmoid(x)
    return _one_element(_reduced(_weighted(losses, "weightOptional", weight), reduction), out)


@operator("aclnnBinaryCrossEntropyWithLogitsBackward", f"tensor gradOutput, {_WITH_LOGITS}", same_shape="self target")
def logits_cross_entropy_backward(
    grad: Tensor, x: Tensor, target: Tensor, weight: Tensor | None, positive: Tensor | None, reduction: int
) -> Tensor:
    slopes = (1 - target) * sigmoid(x) - _weighted(target, "posWeightOptional", positive) * sigmoid(-x)
    return _chained(expanded(grad, "gradOutput", x.shape), _weighted(slopes, "weightOptional", weight), reduction)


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
    _require_reduction(reduction)
    x = x.movedim(min(1, x.dim() - 1), -1)
    chosen, weights = _chosen_classes(x, target, weight, ignored)
    losses = -weights * where(chosen, x, 0).sum(-1)
    if reduction == _NONE:
        return _one_element(losses, out), None
    loss = losses.sum() / weights.sum() if reduction == _MEAN else losses.sum()
    return _one_element(loss, out), _one_element(weights.sum(), totalWeightOut)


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
    _require_reduction(reduction)
    require_rank(x, "self", *ranks)
    require(total_weight.numel() == 1, f"totalWeight holds {total_weight.numel()} elements and must hold one")
    axis = min(1, x.dim() - 1)
    chosen, weights = _chosen_classes(x.movedim(axis, -1), target, weight, ignored)
    if reduction == _NONE and x.dim() > 1:
        require_shape(grad, "gradOutput", target.shape)
    else:
        require(grad.dim() <= 1 and grad.numel() == 1, "gradOutput must hold one element")
        grad = grad.reshape(()) / (total_weight.reshape(()) if reduction == _MEAN else 1)
    return where(chosen, (-weights * grad)[..., None], 0).movedim(-1, axis)


_CLASSES = f"{_PAIR}, tensor weight, int64 reduction, int64 ignoreIndex"
_labelled = partial(operator, same_dtype="gradOutput self weight totalWeight", typed={"target": f"{INDEX} uint8"})
for _op, _ranks in (("aclnnNLLLoss", (1, 2)), ("aclnnNLLLoss2d", (4, 4))):
    _labelled(_op, f"{_CLASSES}, out out, out totalWeightOut", ranks=_ranks)(_nll)
    _labelled(f"{_op}Backward", f"tensor gradOutput, {_CLASSES}, tensor totalWeight, out out")(
        partial(_nll_backward, _ranks)
    )


@operator(
    "aclnnMultilabelMarginLoss",
    f"{_PAIR}, int64 reduction, out out, out isTarget",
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
    return _reduced(where(counted, margins, 0).sum((-2, -1)) / x.shape[-1], reduction), is_target


@operator(
    "aclnnChamferDistanceBackward",
    "tensor xyz1, tensor xyz2, tensor idx1, tensor idx2, tensor gradDist1, tensor gradDist2, "
    "out gradXyz1, out gradXyz2",
    dtypes="fp16 fp32",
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
