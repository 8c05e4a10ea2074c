"""Goldens of the activation functions, gated units and softmax."""

from __future__ import annotations

from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from harness.operators.formula import Function, formula
from harness.operators.nn.helpers import backward_of, gradients, integers_exact, real, several

aten = torch.ops.aten
_SELU = (1.6732632423543772, 1.0507009873554805, 1)


def _gelu(x: Tensor, approximate: int | str | None) -> Tensor:
    return functional.gelu(x, approximate="tanh" if approximate in (1, "tanh") else "none")


def _swish(x: Tensor, beta: float | None = None) -> Tensor:
    return x * torch.sigmoid(x * (1 if beta is None else beta))


def _fast_gelu(x: Tensor) -> Tensor:
    return _swish(x, 1.702)


def _prelu(x: Tensor, weight: Tensor) -> Tensor:
    return functional.prelu(x, weight.flatten())


def _broadcasting(backward: Function) -> Function:
    return lambda grad, x, *rest: backward(*torch.broadcast_tensors(grad, x), *rest)


real("Celu", "self alpha", functional.celu, "selfRef")
real("Elu", "self alpha scale inputScale", aten.elu, "selfRef")
real("FastGelu", "self", _fast_gelu)
real("Gelu", "self", partial(_gelu, approximate="tanh"))
real("GeluV2", "x approximate", _gelu)
real("Hardshrink", "self lambd", functional.hardshrink)
real("Hardsigmoid", "self", functional.hardsigmoid, "self")
real("HardsigmoidV2", "self", functional.hardsigmoid, "self")
real("Hardswish", "self", functional.hardswish, "self")
real("Heaviside", "input values", torch.heaviside)
real("LeakyRelu", "self negativeSlope", functional.leaky_relu, "selfRef")
real("Logit", "input eps", lambda x, eps: torch.logit(x, eps if eps >= 0 else None))
real("LogSigmoid", "self", functional.logsigmoid)
real("Mish", "self", functional.mish, "selfRef")
real("Prelu", "self weight", _prelu)
real(
    "RReluWithNoise",
    "self noise lower upper training seed offset",
    lambda x, _, lower, upper, training, *stream: functional.rrelu(x, lower, upper, training),
    "self",
)
real("Selu", "self", functional.selu, "selfRef")
real("Sigmoid", "self", torch.sigmoid, "selfRef")
real("Silu", "self", functional.silu)
real("Softplus", "self beta threshold", functional.softplus)
real("Softshrink", "self lambd", functional.softshrink)
real("SquaredRelu", "input", lambda x: x.relu() ** 2)
real("Swish", "self betaOptional?", _swish)
formula("Erfinv", "self", torch.erfinv, in_place="selfRef")
formula("Relu", "self", torch.relu, in_place="selfRef")
formula("Threshold", "self threshold value", integers_exact(torch.threshold), in_place="selfRef")
formula("AddRelu", "self other alpha", lambda x, y, alpha: torch.add(x, y, alpha=alpha).relu(), in_place="selfRef")

real("EluBackward", "gradOutput alpha scale inputScale isResult selfOrResult", aten.elu_backward)
real("FastGeluBackward", "gradOutput self", backward_of(_fast_gelu))
real("GeluBackward", "gradOutput self", partial(aten.gelu_backward, approximate="tanh"))
real("GeluBackwardV2", "gradOutput self approximate", _broadcasting(backward_of(_gelu)))
real("HardsigmoidBackward", "gradOutput self", aten.hardsigmoid_backward)
real("HardswishBackward", "gradOutput self", aten.hardswish_backward)
real("LeakyReluBackward", "gradOutput self negativeSlope selfIsResult", aten.leaky_relu_backward)
real("LogitGrad", "x dy eps", lambda x, grad, eps: aten.logit_backward(grad, x, eps if eps >= 0 else None))
real("LogSigmoidBackward", "gradOutput self buffer", lambda grad, x, _: backward_of(functional.logsigmoid)(grad, x))
real("SeluBackward", "gradOutput result", lambda grad, y: aten.elu_backward(grad, *_SELU, True, y))
real("SiluBackward", "gradOutput self", aten.silu_backward)
real("SoftplusBackward", "gradOutput self beta threshold", aten.softplus_backward)
real("SoftshrinkBackward", "gradOutput self lambda", aten.softshrink_backward)
real("SwishBackward", "gradOutput self betaOptional?", backward_of(_swish))
formula("ReluGradV4", "gradOutput self threshold", lambda grad, mask, _: torch.where(mask.bool(), grad, 0))
formula("SigmoidBackward", "gradOutput output", integers_exact(aten.sigmoid_backward))
formula("ThresholdBackward", "gradOutput self threshold", integers_exact(aten.threshold_backward))
several(
    "PreluBackward",
    "gradInput gradWeight",
    lambda gradOutput, self, weight: gradients(_prelu, gradOutput, self, weight),
)


def _ge_glu(x: Tensor, dim: int, approximate: int | str | None, left: bool) -> tuple[Tensor, Tensor]:
    linear, gate = x.chunk(2, dim)[:: -1 if left else 1]
    return linear * _gelu(gate, approximate), _gelu(gate, approximate)


def _ge_glu_backward(
    grad: Tensor, x: Tensor, activated: Tensor, dim: int, approximate: int, left: bool = False
) -> Tensor:
    """The linear half's gradient comes from the saved activation, whatever that holds."""
    result = backward_of(lambda leaf: _ge_glu(leaf, dim, approximate, left)[0])(grad, x)
    result.chunk(2, dim)[int(left)].copy_(grad * activated)
    return result


def _clipped_swiglu(
    x: Tensor, groups: Tensor | None, dim: int, alpha: float, limit: float, bias: float, interleaved: bool
) -> Tensor:
    """Rows beyond the groups are undefined, so a case's groups must cover all rows."""
    flat = x.flatten(dim)
    gate, linear = (flat[..., 0::2], flat[..., 1::2]) if interleaved else flat.chunk(2, -1)
    result = _swish(gate.clip(max=limit), alpha) * (linear.clip(-limit, limit) + bias)
    return result.reshape(x.chunk(2, dim)[0].shape)


def _fatrelu_mul(x: Tensor, threshold: Tensor) -> Tensor:
    gate, linear = x.chunk(2, -1)
    return torch.where(gate >= threshold.item(), gate, 0) * linear


def _situ_glu(x: Tensor, dim: int, beta: float, linear_beta: float, left: bool) -> Tensor:
    up, gate = x.chunk(2, dim)[:: -1 if left else 1]
    return (
        beta
        * (gate / beta).tanh()
        * gate.sigmoid()
        * (linear_beta * (up / linear_beta).tanh() if linear_beta > 0 else up)
    )


real("SituGlu", "x dim beta linearBeta activateLeft", _situ_glu)
real("SituGluGrad", "gradY x dim beta linearBeta activateLeft", backward_of(_situ_glu))
real("Glu", "self dim", functional.glu)
real("SwiGlu", "x dim", lambda x, dim: functional.silu(x.chunk(2, dim)[0]) * x.chunk(2, dim)[1])
real("ClippedSwiglu", "x groupIndexOptional? dim alpha limit bias interleaved", _clipped_swiglu)
real("FatreluMul", "input threshold", _fatrelu_mul)
real("GeluMul", "input approximateOptional?", lambda x, approximate: _ge_glu(x, -1, approximate, True)[0])
real("GeGlu", "self dim approximate", partial(_ge_glu, left=False))
real("GeGluV3", "self dim approximate activateLeft", _ge_glu)
real("GeGluBackward", "gradOutput self gelu dim approximate", _ge_glu_backward)
real("GeGluV3Backward", "gradOutput self gelu dim approximate activateLeft", _ge_glu_backward)


def _window_softmax(x: Tensor, mask: Tensor | None, bias: Tensor, scale: float, _: Any) -> Tensor:
    scores = x.reshape(-1, *x.shape[-3:]) * scale + bias.reshape(bias.shape[-3:])
    if mask is not None:
        mask = mask.reshape(-1, 1, *x.shape[-2:])
        scores = scores + mask.repeat(len(scores) // len(mask), 1, 1, 1)
    return scores.softmax(-1).view(x.shape)


real("Softmax", "self dim", torch.softmax)
real("LogSoftmax", "self dim", torch.log_softmax)
real(
    "SoftmaxBackward", "gradOutput output dim", lambda grad, y, dim: aten._softmax_backward_data(grad, y, dim, y.dtype)
)
real(
    "LogSoftmaxBackward",
    "gradOutput output dim",
    lambda grad, y, dim: aten._log_softmax_backward_data(grad, y, dim, y.dtype),
)
real(
    "SoftmaxCrossEntropyWithLogits",
    "features labels",
    lambda x, labels: (functional.cross_entropy(x, labels, reduction="none"), x.softmax(1) - labels),
)
real(
    "MaskedSoftmaxWithRelPosBias", "x attenMaskOptional? relativePosBias scaleValue innerPrecisionMode", _window_softmax
)
