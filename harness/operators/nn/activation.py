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


real("Celu", functional.celu, in_place=True)
real("Elu", aten.elu, in_place=True)
real("FastGelu", _fast_gelu)
real("Gelu", partial(_gelu, approximate="tanh"))
real("GeluV2", _gelu)
real("Hardshrink", functional.hardshrink)
real("Hardsigmoid", functional.hardsigmoid, in_place=True)
real("HardsigmoidV2", functional.hardsigmoid, in_place=True)
real("Hardswish", functional.hardswish, in_place=True)
real("Heaviside", torch.heaviside)
real("LeakyRelu", functional.leaky_relu, in_place=True)
real("Logit", lambda x, eps: torch.logit(x, eps if eps >= 0 else None))
real("LogSigmoid", functional.logsigmoid)
real("Mish", functional.mish, in_place=True)
real("Prelu", _prelu)
real(
    "RReluWithNoise",
    lambda x, _, lower, upper, training, *stream: functional.rrelu(x, lower, upper, training),
    in_place=True,
)
real("Selu", functional.selu, in_place=True)
real("Sigmoid", torch.sigmoid, in_place=True)
real("Silu", functional.silu)
real("Softplus", functional.softplus)
real("Softshrink", functional.softshrink)
real("SquaredRelu", lambda x: x.relu() ** 2)
real("Swish", _swish)
formula("Erfinv", torch.erfinv, in_place=True)
formula("Relu", torch.relu, in_place=True)
formula("Threshold", integers_exact(torch.threshold), in_place=True)
formula("AddRelu", lambda x, y, alpha: torch.add(x, y, alpha=alpha).relu(), in_place=True)

real("EluBackward", aten.elu_backward)
real("FastGeluBackward", backward_of(_fast_gelu))
real("GeluBackward", partial(aten.gelu_backward, approximate="tanh"))
real("GeluBackwardV2", _broadcasting(backward_of(_gelu)))
real("HardsigmoidBackward", aten.hardsigmoid_backward)
real("HardswishBackward", aten.hardswish_backward)
real("LeakyReluBackward", aten.leaky_relu_backward)
real("LogitGrad", lambda x, grad, eps: aten.logit_backward(grad, x, eps if eps >= 0 else None))
real("LogSigmoidBackward", lambda grad, x, _: backward_of(functional.logsigmoid)(grad, x))
real("SeluBackward", lambda grad, y: aten.elu_backward(grad, *_SELU, True, y))
real("SiluBackward", aten.silu_backward)
real("SoftplusBackward", aten.softplus_backward)
real("SoftshrinkBackward", aten.softshrink_backward)
real("SwishBackward", backward_of(_swish))
formula("ReluGradV4", lambda grad, mask, _: torch.where(mask.bool(), grad, 0))
formula("SigmoidBackward", integers_exact(aten.sigmoid_backward))
formula("ThresholdBackward", integers_exact(aten.threshold_backward))
several("PreluBackward", lambda gradOutput, self, weight: gradients(_prelu, gradOutput, self, weight))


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


real("SituGlu", _situ_glu)
real("SituGluGrad", backward_of(_situ_glu))
real("Glu", functional.glu)
real("SwiGlu", lambda x, dim: functional.silu(x.chunk(2, dim)[0]) * x.chunk(2, dim)[1])
real("ClippedSwiglu", _clipped_swiglu)
real("FatreluMul", _fatrelu_mul)
real("GeluMul", lambda x, approximate: _ge_glu(x, -1, approximate, True)[0])
real("GeGlu", partial(_ge_glu, left=False))
real("GeGluV3", _ge_glu)
real("GeGluBackward", _ge_glu_backward)
real("GeGluV3Backward", _ge_glu_backward)


def _window_softmax(x: Tensor, mask: Tensor | None, bias: Tensor, scale: float, _: Any) -> Tensor:
    scores = x.reshape(-1, *x.shape[-3:]) * scale + bias.reshape(bias.shape[-3:])
    if mask is not None:
        mask = mask.reshape(-1, 1, *x.shape[-2:])
        scores = scores + mask.repeat(len(scores) // len(mask), 1, 1, 1)
    return scores.softmax(-1).view(x.shape)


real("Softmax", torch.softmax)
real("LogSoftmax", torch.log_softmax)
real("SoftmaxBackward", lambda grad, y, dim: aten._softmax_backward_data(grad, y, dim, y.dtype))
real("LogSoftmaxBackward", lambda grad, y, dim: aten._log_softmax_backward_data(grad, y, dim, y.dtype))
real(
    "SoftmaxCrossEntropyWithLogits",
    lambda x, labels: (functional.cross_entropy(x, labels, reduction="none"), x.softmax(1) - labels),
)
real("MaskedSoftmaxWithRelPosBias", _window_softmax)
