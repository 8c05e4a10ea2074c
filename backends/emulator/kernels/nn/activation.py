"""Activation functions and their gradients."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, where

from harness.backends.emulator.kernel import require
from harness.backends.emulator.kernels.nn.declare import expanded, operator, total
from harness.core.errors import Unverified

_SELU_ALPHA = 1.6732632423543772
_SELU_SCALE = 1.0507009873554805
_FAST_GELU_SLOPE = 1.702
# With tanh(u) = 2 sigmoid(2u) - 1, the tanh form of GELU is x sigmoid(a x + b x^3).
_GELU_LINEAR = 2 * math.sqrt(2 / math.pi)
_GELU_CUBIC = 0.044715 * _GELU_LINEAR

Formula = Callable[..., Tensor]


def _backward(op: str, formula: Formula, **rules: Any) -> None:
    """Tensors have one shape, unless some may broadcast."""
    operator(op, same_shape="" if "broadcast" in rules else "*", **rules)(formula)


def sigmoid(x: Tensor) -> Tensor:
    small = torch.exp(-x.abs())
    return where(x < 0, small, 1) / (1 + small)


def log_sigmoid(x: Tensor) -> Tensor:
    return x.clamp(max=0) - torch.exp(-x.abs()).log1p()


def swish(x: Tensor, beta: float | None = None) -> Tensor:
    return x * sigmoid(x if beta is None else beta * x)


def swish_backward(grad: Tensor, x: Tensor, beta: float | None = None) -> Tensor:
    x = x if beta is None else beta * x
    return grad * sigmoid(x) * (1 + x * sigmoid(-x))


def _uses_tanh(approximate: int | str | None) -> bool:
    require(approximate in (None, 0, 1, "none", "tanh"), f"approximate is {approximate!r}, neither none nor tanh")
    return approximate in (1, "tanh")


def _normal_cdf(x: Tensor) -> Tensor:
    return 0.5 * torch.erfc(-x / math.sqrt(2))


def gelu(x: Tensor, approximate: int | str | None) -> Tensor:
    return x * (sigmoid(_GELU_LINEAR * x + _GELU_CUBIC * x**3) if _uses_tanh(approximate) else _normal_cdf(x))


def gelu_backward(grad: Tensor, x: Tensor, approximate: int | str | None) -> Tensor:
    if not _uses_tanh(approximate):
        return grad * (_normal_cdf(x) + x * torch.exp(-x * x / 2) / math.sqrt(2 * math.pi))
    inner = _GELU_LINEAR * x + _GELU_CUBIC * x**3
    return grad * sigmoid(inner) * (1 + x * sigmoid(-inner) * (_GELU_LINEAR + 3 * _GELU_CUBIC * x * x))


def _elu(x: Tensor, alpha: float, scale: float, input_scale: float) -> Tensor:
    real = x if x.is_floating_point() else x.double()
    return where(x > 0, scale * real, alpha * scale * torch.expm1(real * input_scale)).to(x.dtype)


def _elu_backward(grad: Tensor, alpha: float, scale: float, input_scale: float, is_result: bool, x: Tensor) -> Tensor:
    require(alpha >= 0 or not is_result, "alpha must not be negative when isResult is set")
    slope = x + alpha * scale if is_result else alpha * scale * torch.exp(x * input_scale)
    return where(x <= 0, grad * input_scale * slope, grad * scale).to(grad.dtype)


def _celu(x: Tensor, alpha: float) -> Tensor:
    require(alpha != 0, "alpha is 0")
    return _elu(x, alpha, 1, 1 / alpha)


def _threshold(x: Tensor, threshold: float, value: float) -> Tensor:
    return x.masked_fill(x <= threshold, value)


def _leaky_relu_backward(grad: Tensor, x: Tensor, slope: float, is_result: bool) -> Tensor:
    require(slope >= 0 or not is_result, "negativeSlope must not be negative when selfIsResult is set")
    return where(x > 0, grad, grad * slope)


def _shrunk(x: Tensor, lambd: float) -> Tensor:
    require(lambd >= 0, f"lambda is {lambd}, below 0")
    return x.abs() <= lambd


def _softplus(x: Tensor, beta: float = 1, threshold: float = 20) -> Tensor:
    return where(x * beta > threshold, x, -log_sigmoid(-x * beta) / beta)


def _hardsigmoid(x: Tensor) -> Tensor:
    return (x + 3.0).clamp(0, 6) / 6


def _logit(x: Tensor, eps: float) -> Tensor:
    if eps >= 0:
        x = where(x < eps, eps, where(x > 1 - eps, 1 - eps, x))
    # Near one half the quotient is near 1, where its logarithm would lose digits.
    return where((x - 0.5).abs() < 0.25, 2 * torch.atanh(2 * x - 1), torch.log(x / (1 - x)))


def _logit_backward(x: Tensor, grad: Tensor, eps: float) -> Tensor:
    outside = (x < max(eps, 0)) | (x > 1 - max(eps, 0))
    return where(outside, 0.0 if eps >= 0 else math.nan, grad / (x * (1 - x)))


def _prelu_slopes(x: Tensor, weight: Tensor) -> Tensor:
    channels = x.shape[1] if x.dim() > 1 else 1
    require(weight.numel() in (1, channels), f"weight holds {weight.numel()} slopes for {channels} channels")
    return weight.reshape([weight.numel() if axis == 1 else 1 for axis in range(x.dim())])


@operator("aclnnPreluBackward", same_dtype="*")
def _prelu_backward(grad: Tensor, x: Tensor, weight: Tensor) -> tuple[Tensor, Tensor]:
    grad = expanded(grad, "gradOutput", x.shape)
    slopes = _prelu_slopes(x, weight)
    shared = [axis for axis in range(x.dim()) if axis != 1 or weight.numel() == 1]
    return where(x > 0, grad, grad * slopes), total(where(x > 0, 0, grad * x), shared).reshape(weight.shape)


@operator("aclnnRReluWithNoise", same_dtype="*", in_place=True)
def _rrelu(x: Tensor, noise: Tensor, lower: float, upper: float, training: bool, seed: int, offset: int) -> Tensor:
    require(noise.numel() >= x.numel(), "noise is smaller than self")
    if training:
        raise Unverified("the emulator cannot draw the slopes that a device draws in training")
    return where(x > 0, x, x * ((lower + upper) / 2))


def _relu_grad_by_mask(grad: Tensor, mask: Tensor, threshold: float) -> Tensor:
    require(threshold == 0, f"threshold is {threshold} and must be 0")
    return grad.masked_fill(mask == 0, 0)


def _add_relu(x: Tensor, other: Tensor, alpha: float) -> Tensor:
    whole = not (x.is_floating_point() or other.is_floating_point())
    require(not whole or alpha % 1 == 0, f"alpha is {alpha}, but the tensors hold integers")
    return _threshold(x + other * (int(alpha) if whole else alpha), 0, 0)


_TWIN: dict[str, Any] = {"in_place": "selfRef"}
_SAME: dict[str, Any] = {"same_dtype": "*"}
_EITHER: dict[str, Any] = {"broadcast": "gradOutput self"}

operator("aclnnRelu", **_SAME, in_place=True)(lambda x: _threshold(x, 0, 0))
operator("aclnnThreshold", in_place=True)(_threshold)
operator("aclnnLeakyRelu", in_place=True)(lambda x, slope: where(x > 0, x, x * slope))
operator("aclnnElu", in_place=True)(_elu)
operator("aclnnCelu", in_place=True)(_celu)
operator("aclnnSelu", **_SAME, in_place=True)(lambda x: _elu(x, _SELU_ALPHA, _SELU_SCALE, 1))
operator("aclnnSigmoid", in_place=True)(sigmoid)
operator("aclnnLogSigmoid", **_SAME)(log_sigmoid)
operator("aclnnSilu", **_SAME)(swish)
operator("aclnnMish", **_SAME, in_place=True)(lambda x: x * torch.tanh(_softplus(x)))
operator("aclnnGelu", **_SAME)(lambda x: gelu(x, "tanh"))
operator("aclnnFastGelu", **_SAME)(lambda x: swish(x, _FAST_GELU_SLOPE))
operator("aclnnSoftplus")(_softplus)
operator("aclnnHardswish", in_place=True)(lambda x: x * _hardsigmoid(x))
operator("aclnnHardshrink")(lambda x, lambd: x.masked_fill(x.abs() <= lambd, 0))
operator("aclnnSoftshrink")(lambda x, lambd: where(_shrunk(x, lambd), 0, x - lambd * x.sign()))
operator("aclnnErfinv", in_place=True)(lambda x: torch.erfinv(x))
for _op in ("aclnnHardsigmoid", "aclnnHardsigmoidV2"):
    operator(_op, in_place=True, **_SAME)(lambda x: _hardsigmoid(x).to(x.dtype))

operator("aclnnSwish", **_SAME)(swish)
operator("aclnnGeluV2", **_SAME)(gelu)
operator("aclnnSquaredRelu", **_SAME)(lambda x: _threshold(x, 0, 0).square())
operator("aclnnLogit", **_SAME)(_logit)
operator("aclnnLogitGrad", same_shape="*", **_SAME)(_logit_backward)
operator("aclnnPrelu")(lambda x, w: where(x > 0, x, x * _prelu_slopes(x, w)))
operator("aclnnHeaviside", broadcast="input values")(lambda x, values: where(x == 0, values, x > 0))
operator("aclnnAddRelu", broadcast="self other", in_place=True)(_add_relu)

_backward("aclnnThresholdBackward", lambda grad, x, threshold: where(x <= threshold, 0, grad), **_SAME, **_EITHER)
_backward("aclnnReluGradV4", _relu_grad_by_mask, same_dtype="gradOutput out", typed={"self": "uint8"})
_backward("aclnnLeakyReluBackward", _leaky_relu_backward, **_EITHER)
_backward("aclnnEluBackward", _elu_backward, same_dtype="gradOutput selfOrResult")
_backward("aclnnSeluBackward", lambda grad, y: _elu_backward(grad, _SELU_ALPHA, _SELU_SCALE, 1, True, y))
_backward("aclnnSigmoidBackward", lambda grad, y: grad * ((1 - y) * y).conj(), broadcast="gradOutput output")
_backward("aclnnLogSigmoidBackward", lambda grad, x, buffer: grad * sigmoid(-x), **_SAME)
_backward("aclnnSiluBackward", swish_backward, **_EITHER)
_backward("aclnnSwishBackward", swish_backward, **_SAME)
_backward("aclnnGeluBackward", lambda grad, x: gelu_backward(grad, x, "tanh"), **_EITHER)
_backward("aclnnGeluBackwardV2", gelu_backward, **_EITHER)
_backward("aclnnFastGeluBackward", lambda grad, x: swish_backward(grad, x, _FAST_GELU_SLOPE), **_SAME)
_backward(
    "aclnnSoftplusBackward",
    lambda grad, x, beta, threshold: where(x * beta > threshold, grad, grad * sigmoid(x * beta)),
)
_backward("aclnnHardsigmoidBackward", lambda grad, x: where(x.abs() < 3, grad / 6, 0))
_backward(
    "aclnnHardswishBackward", lambda grad, x: where(x <= -3, 0, where(x < 3, grad * (x / 3 + 0.5), grad)), **_SAME
)
_backward("aclnnSoftshrinkBackward", lambda grad, x, lambd: where(_shrunk(x, lambd), 0, grad), **_EITHER)
