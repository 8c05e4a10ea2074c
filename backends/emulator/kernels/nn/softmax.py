"""Softmax, its logarithm, their gradients, and operators built around them."""

from __future__ import annotations

from torch import Tensor

from harness.backends.emulator.kernel import axis_of, require, require_rank
from harness.backends.emulator.kernels.nn.declare import expanded, operator


def _below_peak(x: Tensor, dim: int) -> Tensor:
    axis_of(dim, x.dim())
    return x - x.amax(dim, keepdim=True) if x.numel() else x


@operator("aclnnSoftmax")
def softmax(x: Tensor, dim: int) -> Tensor:
    powers = _below_peak(x, dim).exp()
    return powers / powers.sum(dim, keepdim=True)


@operator("aclnnLogSoftmax")
def log_softmax(x: Tensor, dim: int) -> Tensor:
    shifted = _below_peak(x, dim)
    return shifted - shifted.exp().sum(dim, keepdim=True).log()


@operator("aclnnSoftmaxBackward", same_shape="*", typed={"output": "floats"})
def softmax_backward(grad: Tensor, y: Tensor, dim: int) -> Tensor:
    return y * (grad - (grad * y).sum(axis_of(dim, y.dim()), keepdim=True))


@operator("aclnnLogSoftmaxBackward", same_shape="*", typed={"output": "floats"})
def log_softmax_backward(grad: Tensor, y: Tensor, dim: int) -> Tensor:
    return grad - y.exp() * grad.sum(axis_of(dim, y.dim()), keepdim=True)


@operator("aclnnSoftmaxCrossEntropyWithLogits", ranks=(2, 2), same_dtype="*", same_shape="features labels")
def softmax_cross_entropy(features: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    return -(labels * log_softmax(features, 1)).sum(1), softmax(features, 1) - labels


@operator("aclnnMaskedSoftmaxWithRelPosBias", ranks=(4, 5), same_dtype="*")
def window_softmax(x: Tensor, mask: Tensor | None, bias: Tensor, scale: float, precision_mode: int) -> Tensor:
    require_rank(bias, "relativePosBias", 3, 5)
    scores = x * scale
    if mask is not None:
        require_rank(mask, "attenMaskOptional", 3, 5)
        mask = mask.unsqueeze(1) if mask.dim() == 3 else mask
        windows = mask.shape[-4]
        require(windows and x.shape[-4] % windows == 0, f"x does not hold whole groups of {windows} windows")
        scores = scores.reshape(x.shape[:-3].numel() // windows, windows, *x.shape[-3:])
        scores = scores + expanded(mask, "attenMaskOptional", scores.shape)
    if bias.dim() > scores.dim():
        scores = scores.unsqueeze(0)
    return softmax(scores + expanded(bias, "relativePosBias", scores.shape), -1).reshape(x.shape)
