"""Goldens of sums, products, means and extremes."""

from __future__ import annotations

import torch
from torch import Tensor

from harness.operators.formula import formula, in_double, in_dtype


def _axes(x: Tensor, dims: list[int]) -> list[int]:
    return list(dims or range(x.dim()))


def _mean(x: Tensor, dims: list[int], keep: bool) -> Tensor:
    return torch.mean(x if x.is_complex() else x.double(), _axes(x, dims), keep).to(x.dtype)


def _aminmax(x: Tensor, dims: list[int], keep: bool) -> tuple[Tensor, Tensor]:
    return x.amin(dims, keep), x.amax(dims, keep)


def _min_dim(x: Tensor, dim: int, keep: bool) -> tuple[Tensor, Tensor]:
    values, indices = torch.min(x, dim, keep)
    return values, indices.int()  # the only index dtype on the operator's page


formula("ReduceSum", "self dims keepDims dtype", in_dtype(lambda x, dims, keep: x.sum(_axes(x, dims), keep)))
formula("ReduceNansum", "self dim keepDim dtype", in_dtype(lambda x, dims, keep: x.nansum(_axes(x, dims), keep)))
formula("Prod", "self dtype", in_dtype(torch.prod))
formula("ProdDim", "self dim keepDim dtype", in_dtype(torch.prod))
formula("Mean", "self dim keepDim dtype", in_dtype(_mean))
formula(
    "MeanV2",
    "self dim keepDim noopWithEmptyAxes",
    lambda x, dims, keep, noop: _mean(x, dims, keep) if dims or not noop else x,
)
formula("LogSumExp", "self dim keepDim", lambda x, dims, keep: torch.logsumexp(x, _axes(x, dims), keep))
formula("All", "self dim keepdim", lambda x, dims, keep: (x == 0).sum(_axes(x, dims), keep) == 0)
formula("Any", "self dim keepdim", lambda x, dims, keep: (x != 0).sum(_axes(x, dims), keep) > 0)

formula("Max", "self", torch.max)
formula("Min", "self", torch.min)
formula("Amax", "self dim keepDim", torch.amax)
formula("Amin", "self dim keepDim", torch.amin)
formula("ArgMax", "self dim keepdim", torch.argmax)
formula("ArgMin", "self dim keepdim", torch.argmin)
formula("MaxDim", "self dim keepdim", torch.max)
formula("MinDim", "self dim keepdim", _min_dim)
formula(
    "MaxV2",
    "self dims keepDims noopWithEmptyDims",
    lambda x, dims, keep, noop: x.amax(dims, keep) if dims or not noop else x,
)
formula("Aminmax", "self dim keepDim", _aminmax)
formula("AminmaxDim", "self dim keepDim", _aminmax)
formula("AminmaxAll", "self", lambda x: (x.min(), x.max()))
formula("GlobalMaxPool", "self", lambda x: x.amax(list(range(2, x.dim())), True))
formula("GlobalAveragePool", "self", in_double(lambda x: x.mean(list(range(2, x.dim())), True)))
