"""Goldens of variances, histograms and divergences."""

from __future__ import annotations

import torch
from torch import Tensor

from harness.operators.formula import Function, formula, in_double


def _corrected(function: Function) -> Function:
    return in_double(lambda x, dims, lost, keep: function(x, dims or None, correction=int(lost), keepdim=keep))


def _with_mean(function: Function) -> Function:
    """torch.var_mean would give NaN as the mean of values with one infinity among them."""
    return lambda x, dims, *, correction, keepdim: (
        function(x, dims, correction=correction, keepdim=keepdim),
        x.mean(dims, keepdim),
    )


def _batch_norm_stats(x: Tensor, eps: float) -> tuple[Tensor, Tensor]:
    rows = x.double().transpose(0, 1).flatten(1)
    return rows.mean(1).float(), (1 / torch.sqrt(rows.var(1, correction=0) + eps)).float()


def _bincount(x: Tensor, weights: Tensor | None, least_length: int) -> Tensor:
    counts = torch.bincount(x, None if weights is None else weights.double(), least_length)
    return counts if weights is None or weights.dtype != torch.float32 else counts.float()


def _kl_div(x: Tensor, target: Tensor, reduction: int, log_target: bool) -> Tensor:
    loss = torch.nn.functional.kl_div(x, target, reduction="none", log_target=log_target)
    if reduction == 3:
        return torch.atleast_1d(loss).mean(0).sum()
    return {1: loss.mean(), 2: loss.sum()}.get(reduction, loss)


for _name, _function in (
    ("Std", torch.std),
    ("StdMeanCorrection", _with_mean(torch.std)),
    ("VarCorrection", torch.var),
    ("VarMean", _with_mean(torch.var)),
):
    formula(_name, _corrected(_function))
formula("Var", _corrected(torch.var))
formula("BatchNormStats", _batch_norm_stats)
formula("Histc", in_double(torch.histc))
formula("Bincount", _bincount)
formula("KlDiv", in_double(_kl_div))
