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


formula("ReduceSum", in_dtype(lambda x, dims, keep: x.sum(_axes(x, dims), keep)))
formula("ReduceNansum", in_dtype(lambda x, dims, keep: x.nansum(_axes(x, dims), keep)))
formula("Prod", in_dtype(torch.prod))
formula("ProdDim", in_dtype(torch.prod))
formula("Mean", in_dtype(_mean))
formula("MeanV2", lambda x, dims, keep, noop: _mean(x, dims, keep) if dims or not noop else x)
formula("LogSumExp", lambda x, dims, keep: torch.logsumexp(x, _axes(x, dims), keep))
formula("All", lambda x, dims, keep: (x == 0).sum(_axes(x, dims), keep) == 0)
formula("Any", lambda x, dims, keep: (x != 0).sum(_axes(x, dims), keep) > 0)

formula("Max", torch.max)
formula("Min", torch.min)
formula("Amax", torch.amax)
formula("Amin", torch.amin)
formula("ArgMax", torch.argmax)
formula("ArgMin", torch.argmin)
formula("MaxDim", torch.max)
formula("MinDim", _min_dim)
formula("MaxV2", lambda x, dims, keep, noop: x.amax(dims, keep) if dims or not noop else x)
formula("Aminmax", _aminmax)
formula("AminmaxDim", _aminmax)
formula("AminmaxAll", lambda x: (x.min(), x.max()))
formula("GlobalMaxPool", lambda x: x.amax(list(range(2, x.dim())), True))
formula("GlobalAveragePool", in_double(lambda x: x.mean(list(range(2, x.dim())), True)))
