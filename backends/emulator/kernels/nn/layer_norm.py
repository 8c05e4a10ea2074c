"""Normalisation over trailing axes: layer and RMS norm, their fused forms, and their gradients."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from torch import Tensor

from harness.backends.emulator.kernel import require, require_shape
from harness.backends.emulator.kernels.nn.declare import masked, operator, total

_norm = partial(operator, ranks=(1, 8), typed={"*": "floats"})
_fused = partial(_norm, typed={"*": "floats", "mean rstd meanOut rstdOut dgammaOut dbetaOut": "fp32"})
Three = tuple[Tensor, Tensor, Tensor]


def standardize(x: Tensor, axes: Sequence[int], eps: float) -> Three:
    """x with zero mean and unit variance over the axes, then its mean and 1 / standard deviation."""
    mean = x.mean(tuple(axes), keepdim=True)
    rstd = ((x - mean).square().mean(tuple(axes), keepdim=True) + eps).rsqrt()
    return (x - mean) * rstd, mean, rstd


def standardize_backward(grad: Tensor, standard: Tensor, rstd: Tensor, axes: Sequence[int]) -> Tensor:
    axes = tuple(axes)
    return rstd * (grad - grad.mean(axes, keepdim=True) - standard * (grad * standard).mean(axes, keepdim=True))


def affine(x: Tensor, weight: Tensor | None, bias: Tensor | None) -> Tensor:
    x = x if weight is None else x * weight
    return x if bias is None else x + bias


def _trailing(x: Tensor, shape: Sequence[int], **parameters: Tensor | None) -> range:
    ends = 0 < len(shape) <= x.dim() and x.shape[-len(shape) :] == tuple(shape)
    require(ends, f"the input's shape {list(x.shape)} does not end in {list(shape)}")
    for name, parameter in parameters.items():
        if parameter is not None:
            require_shape(parameter, name, shape)
    return range(x.dim() - len(shape), x.dim())


def _per_row(statistic: Tensor, name: str, x: Tensor, axes: range) -> Tensor:
    rows = x.shape[: axes.start]
    require(statistic.numel() == rows.numel(), f"{name} holds {statistic.numel()} elements for {rows.numel()} rows")
    return statistic.reshape((*rows, *[1] * len(axes)))


@_norm("aclnnLayerNorm", same_dtype="input out")
@_norm("aclnnLayerNormWithImplMode", same_dtype="input out")
def layer_norm(
    x: Tensor, shape: Sequence[int], weight: Tensor | None, bias: Tensor | None, eps: float, mode: int = 0
) -> Three:
    require(0 <= mode <= 2, f"implMode is {mode}, outside 0 to 2")
    standard, mean, rstd = standardize(x, _trailing(x, shape, weight=weight, bias=bias), eps)
    return affine(standard, weight, bias), mean, rstd


def _gradients(grad: Tensor, x: Tensor, axes: range, mean: Tensor, rstd: Tensor, weight: Tensor | None) -> Three:
    rstd = _per_row(rstd, "rstd", x, axes)
    standard = (x - _per_row(mean, "mean", x, axes)) * rstd
    of_input = standardize_backward(affine(grad, weight, None), standard, rstd, axes)
    return of_input, total(grad * standard, range(axes.start)), total(grad, range(axes.start))


@_norm("aclnnLayerNormBackward", same_shape="gradOut input")
def layer_norm_backward(
    grad: Tensor,
    x: Tensor,
    shape: list[int],
    mean: Tensor,
    rstd: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    mask: list[bool],
) -> list[Tensor | None]:
    return masked(_gradients(grad, x, _trailing(x, shape, weight=weight, bias=bias), mean, rstd, weight), mask)


@_fused("aclnnAddLayerNorm", same_shape="x1 x2")
def add_layer_norm(
    x1: Tensor, x2: Tensor, gamma: Tensor, beta: Tensor, bias: Tensor | None, eps: float, with_sum: bool
) -> list[Tensor | None]:
    require(bias is None or bias.shape in (gamma.shape, x1.shape), "biasOptional must have the shape of gamma or x1")
    x = affine(x1 + x2, None, bias)
    return [*layer_norm(x, gamma.shape, gamma, beta, eps), x if with_sum else None]


@_fused("aclnnAddLayerNormGrad", same_dtype="dy x1 x2 dsumOptional dxOut", same_shape="dy x1 x2 dsumOptional")
def add_layer_norm_backward(
    grad: Tensor, x1: Tensor, x2: Tensor, rstd: Tensor, mean: Tensor, gamma: Tensor, grad_of_sum: Tensor | None
) -> Three:
    of_sum, of_gamma, of_beta = _gradients(grad, x1 + x2, _trailing(x1, gamma.shape), mean, rstd, gamma)
    return affine(of_sum, None, grad_of_sum), of_gamma, of_beta


@_fused("aclnnDeepNorm", ranks=(2, 8), same_dtype="x gx beta gamma yOut", same_shape="x gx")
def deep_norm(x: Tensor, gx: Tensor, beta: Tensor, gamma: Tensor, alpha: float, eps: float) -> Three:
    y, mean, rstd = layer_norm(alpha * x + gx, gamma.shape, gamma, beta, eps)
    return mean, rstd, y


@_fused("aclnnDeepNormGrad", ranks=(2, 8), same_dtype="dy x gx gamma dxOut dgxOut", same_shape="dy x gx")
def deep_norm_backward(
    grad: Tensor, x: Tensor, gx: Tensor, gamma: Tensor, mean: Tensor, rstd: Tensor, alpha: float
) -> list[Tensor]:
    of_sum, of_gamma, of_beta = _gradients(grad, alpha * x + gx, _trailing(x, gamma.shape), mean, rstd, gamma)
    return [alpha * of_sum, of_sum, of_beta, of_gamma]


@_norm("aclnnAdaLayerNorm", ranks=(2, 8), same_dtype="*")
def ada_layer_norm(
    x: Tensor, scale: Tensor, shift: Tensor, weight: Tensor | None, bias: Tensor | None, eps: float
) -> Tensor:
    shape = (*x.shape[:-2], 1, x.shape[-1])
    scale, shift = (tensor.unsqueeze(-2) if 0 < tensor.dim() < x.dim() else tensor for tensor in (scale, shift))
    require_shape(scale, "scale", shape)
    require_shape(shift, "shift", shape)
    return layer_norm(x, x.shape[-1:], weight, bias, eps)[0] * (1 + scale) + shift


@_fused("aclnnRmsNorm", same_dtype="x yOut")
def rms_norm(x: Tensor, gamma: Tensor, eps: float) -> tuple[Tensor, Tensor]:
    rstd = (x.square().mean(tuple(_trailing(x, gamma.shape)), keepdim=True) + eps).rsqrt()
    return x * rstd * gamma, rstd


_fused("aclnnGemmaRmsNorm", same_dtype="x gamma yOut")(lambda x, gamma, eps: rms_norm(x, 1 + gamma, eps))


@_fused("aclnnAddRmsNorm", same_dtype="x1 x2 gamma yOut xOut", same_shape="x1 x2")
def add_rms_norm(x1: Tensor, x2: Tensor, gamma: Tensor, eps: float, *, yOut: Tensor) -> Three:
    """The sum and its normalised value are rounded on the way, as the operator's own suite expects."""
    x = (x1 + x2).to(yOut.dtype).float()
    unit, rstd = rms_norm(x, gamma.new_ones(gamma.shape), eps)
    return unit.to(yOut.dtype).float() * gamma, rstd, x


@_fused("aclnnRmsNormGrad", same_dtype="dy x dxOut", same_shape="dy x")
def rms_norm_backward(grad: Tensor, x: Tensor, rstd: Tensor, gamma: Tensor) -> tuple[Tensor, Tensor]:
    axes = _trailing(x, gamma.shape)
    rstd = _per_row(rstd, "rstd", x, axes)
    unit, scaled = x * rstd, grad * gamma
    of_input = rstd * (scaled - unit * (scaled * unit).mean(tuple(axes), keepdim=True))
    return of_input, total(grad * unit, range(axes.start))
