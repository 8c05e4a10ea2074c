"""Gated linear units: one half of the input, activated, multiplies the other."""

from __future__ import annotations

import torch
from torch import Tensor

from harness.backends.emulator.kernel import axis_of, require, require_shape
from harness.backends.emulator.kernels.nn.activation import gelu, gelu_backward, sigmoid, swish
from harness.backends.emulator.kernels.nn.declare import operator


def _halves(x: Tensor, dim: int, interleaved: bool = False) -> tuple[Tensor, Tensor]:
    axis = axis_of(dim, x.dim())
    require(x.dim() and x.shape[axis] % 2 == 0, f"the shape {list(x.shape)} cannot be halved along axis {dim}")
    half = x.shape[axis] // 2
    first, second = x.unflatten(axis, (half, 2) if interleaved else (2, half)).unbind(axis + interleaved)
    return first, second


@operator("aclnnGlu")
def glu(x: Tensor, dim: int) -> Tensor:
    linear, gate = _halves(x, dim)
    return linear * sigmoid(gate)


@operator("aclnnSwiGlu", same_dtype="*")
def swi_glu(x: Tensor, dim: int) -> Tensor:
    gate, linear = _halves(x, dim)
    return swish(gate) * linear


@operator("aclnnClippedSwiglu", same_dtype="x out", typed={"groupIndexOptional": "int64"})
def clipped_swiglu(
    x: Tensor,
    groups: Tensor | None,
    dim: int,
    alpha: float,
    limit: float,
    bias: float,
    interleaved: bool,
    *,
    out: Tensor,
) -> Tensor:
    require(limit > 0, f"limit is {limit} and must be above 0")
    shape = _halves(x, dim)[0].shape
    require_shape(out, "out", shape)
    rows = x.shape[: dim % x.dim()].numel()
    gate, linear = _halves(x.reshape(rows, x.shape[dim:].numel()), 1, interleaved)
    result = swish(gate.clamp(max=limit), alpha) * (linear.clamp(-limit, limit) + bias)
    if groups is not None:  # rows beyond the groups are not written
        used = int(groups.sum())
        result[used:] = out.reshape(result.shape)[used:]
    return result.reshape(shape)


@operator("aclnnGeluMul", ranks=(2, 8), same_dtype="*")
def gelu_mul(x: Tensor, approximate: str | None) -> Tensor:
    return ge_glu(x, -1, approximate, True)[0]


@operator("aclnnFatreluMul", ranks=(2, 8), same_dtype="*")
def fatrelu_mul(x: Tensor, threshold: Tensor) -> Tensor:
    require(threshold.numel() == 1, f"threshold holds {threshold.numel()} elements and must hold one")
    gate, linear = _halves(x, -1)
    return gate.masked_fill(gate < threshold.reshape(()), 0) * linear


@operator("aclnnGeGlu", same_dtype="*")
@operator("aclnnGeGluV3", same_dtype="*")
def ge_glu(x: Tensor, dim: int, approximate: int | str | None, left: bool = False) -> tuple[Tensor, Tensor]:
    first, second = _halves(x, dim)
    activated = gelu(first if left else second, approximate)
    return activated * (second if left else first), activated


@operator("aclnnGeGluBackward", same_dtype="*", same_shape="gradOutput gelu")
@operator("aclnnGeGluV3Backward", same_dtype="*", same_shape="gradOutput gelu")
def ge_glu_backward(
    grad: Tensor, x: Tensor, activated: Tensor, dim: int, approximate: int, left: bool = False
) -> Tensor:
    first, second = _halves(x, dim)
    require_shape(grad, "gradOutput", first.shape)
    gate, linear = (first, second) if left else (second, first)
    of_gate, of_linear = gelu_backward(grad * linear, gate, approximate), grad * activated
    return torch.cat((of_gate, of_linear) if left else (of_linear, of_gate), dim)


def _situ_parts(x: Tensor, dim: int, beta: float, linear_beta: float, left: bool) -> tuple[Tensor, Tensor, Tensor]:
    """The gate, its tanh, and the other half softly limited."""
    first, second = _halves(x, dim)
    gate, up = (first, second) if left else (second, first)
    return gate, torch.tanh(gate / beta), linear_beta * torch.tanh(up / linear_beta) if linear_beta > 0 else up


@operator("aclnnSituGlu", same_dtype="*")
def situ_glu(x: Tensor, dim: int, beta: float, linear_beta: float, left: bool) -> Tensor:
    gate, tanh, up = _situ_parts(x, dim, beta, linear_beta, left)
    return beta * tanh * sigmoid(gate) * up


@operator("aclnnSituGluGrad", same_dtype="*")
def situ_glu_backward(grad: Tensor, x: Tensor, dim: int, beta: float, linear_beta: float, left: bool) -> Tensor:
    gate, tanh, up = _situ_parts(x, dim, beta, linear_beta, left)
    require_shape(grad, "gradY", gate.shape)
    of_gate = grad * up * sigmoid(gate) * (torch.cosh(gate / beta) ** -2 + beta * tanh * sigmoid(-gate))
    of_up = grad * beta * tanh * sigmoid(gate)
    if linear_beta > 0:
        of_up = of_up / torch.cosh(_halves(x, dim)[left] / linear_beta).square()
    return torch.cat((of_gate, of_up) if left else (of_up, of_gate), dim)
