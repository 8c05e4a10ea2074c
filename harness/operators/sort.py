"""Goldens of sorting and searching. They are stable, so a case for an unstable operator needs distinct values."""

from __future__ import annotations

import torch
from torch import Tensor

from harness.operators.formula import formula


def _sort(x: Tensor, dim: int, descending: bool) -> tuple[Tensor, Tensor]:
    return torch.sort(x, stable=True, dim=dim, descending=descending)


def _topk(x: Tensor, k: int, dim: int, largest: bool, in_order: bool) -> list[Tensor]:
    return [part.narrow(dim, 0, k) if x.dim() else part for part in _sort(x, dim, largest)]


def _search(sequence: Tensor, values: Tensor, narrow: bool, right: bool, sorter: Tensor | None) -> Tensor:
    return torch.searchsorted(sequence, values, out_int32=narrow, right=right, sorter=sorter)


formula("Sort", lambda x, stable, dim, descending: _sort(x, dim, descending))
formula("Argsort", lambda x, dim, descending: _sort(x, dim, descending)[1])
formula("Topk", _topk)
formula("SearchSorted", _search)
formula("SearchSorteds", _search)
