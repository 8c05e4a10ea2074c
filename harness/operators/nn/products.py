"""Goldens of the matrix products and convolutions. `cubeMathType` does not change the exact result."""

from __future__ import annotations

from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from harness.operators.formula import Function, formula
from harness.operators.nn.helpers import gradients, real, several, wanted


def _adding(function: Function) -> Function:
    return lambda x, left, right, beta, alpha, _: function(x, left, right, beta=beta, alpha=alpha)


def _addbmm(x: Tensor, left: Tensor, right: Tensor, **factors: Any) -> Tensor:
    batches = max(len(left), len(right))
    return torch.addbmm(x, left.expand(batches, -1, -1), right.expand(batches, -1, -1), **factors)


def _addmv(x: Tensor, matrix: Tensor, vector: Tensor, alpha: Any, beta: Any, _: int) -> Tensor:
    dtype = torch.promote_types(x.dtype, torch.promote_types(matrix.dtype, vector.dtype))
    wide = torch.float64 if dtype.is_floating_point else torch.int64
    return torch.addmv(x.to(wide), matrix.to(wide), vector.to(wide), beta=beta, alpha=alpha).to(dtype)


def _gemm(a: Tensor, b: Tensor, c: Tensor, alpha: float, beta: float, trans_a: int, trans_b: int, _: int) -> Tensor:
    return torch.addmm(c, a.t() if trans_a else a, b.t() if trans_b else b, beta=beta, alpha=alpha)


def _einsum(tensors: list[Tensor], equation: str) -> Tensor:
    wide = torch.float64 if tensors[0].is_floating_point() else torch.int64
    return torch.einsum(equation, *(tensor.to(wide) for tensor in tensors)).to(tensors[0].dtype)


for _name in ("Matmul", "Mm", "BatchMatMul"):
    real(_name, lambda left, right, _: left.matmul(right))
real("Mv", lambda matrix, vector, _: matrix.mv(vector))
real("Addmm", _adding(torch.addmm), in_place=True)
real("Baddbmm", _adding(torch.baddbmm), in_place=True)
real("Addbmm", _adding(_addbmm), in_place=True)
real("Gemm", _gemm)
formula("Addmv", _addmv)
formula("Einsum", _einsum)


def _convolution(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: list[int],
    padding: list[int],
    dilation: list[int],
    transposed: bool,
    output_padding: list[int],
    groups: int,
    mode: int,
) -> Tensor:
    """Padding that differs between the sides is listed as top, bottom, left, right, and torch needs it done apart."""
    none = [0] * len(stride)
    if len(padding) == len(stride):
        extra = output_padding if transposed else none
        return torch.convolution(x, weight, bias, stride, padding, dilation, transposed, extra, groups)
    sides = [*padding[2:], *padding[:2]]
    if not transposed:
        return torch.convolution(functional.pad(x, sides), weight, bias, stride, none, dilation, False, none, groups)
    full = torch.convolution(x, weight, bias, stride, none, dilation, True, output_padding, groups)
    return functional.pad(full, [-side for side in sides])


def _convolution_backward(
    gradOutput: Tensor,
    input: Tensor,
    weight: Tensor,
    stride: list[int],
    padding: list[int],
    dilation: list[int],
    transposed: bool,
    outputPadding: list[int],
    groups: int,
    outputMask: list[bool],
    cubeMathType: int,
    biasSizes: list[int] | None = None,
) -> list[Tensor | None]:
    def forward(*tensors: Any) -> Tensor:
        x, filters, bias = tensors
        return _convolution(x, filters, bias, stride, padding, dilation, transposed, outputPadding, groups, 0)

    return wanted(gradients(forward, gradOutput, input, weight, weight.new_zeros(gradOutput.shape[1])), outputMask)


real("Convolution", _convolution)
several("ConvolutionBackward", _convolution_backward, gradWeight="weight")
real("ConvTbc", lambda x, weight, bias, pad, _: torch.conv_tbc(x, weight, bias, pad))
real(
    "ConvTbcBackward",
    lambda grad, x, weight, bias, pad, _: gradients(partial(torch.conv_tbc, pad=pad), grad, x, weight, bias),
)
