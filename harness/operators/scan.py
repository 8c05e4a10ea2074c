"""Goldens of running sums, products and extremes."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor

from harness.operators.formula import formula, in_dtype, or_numpy

_running_product = in_dtype(or_numpy(torch.cumprod, lambda x, dim: np.cumprod(x, dim).reshape(x.shape)))


def _cumsum_v2(x: Tensor, dim: int, exclusive: bool, reverse: bool) -> Tensor:
    steps = torch.atleast_1d(x).movedim(dim, 0)
    total = torch.zeros(steps.shape[1:], dtype=torch.float64 if x.is_floating_point() else x.dtype)
    sums = torch.empty_like(steps)
    for index in reversed(range(len(steps))) if reverse else range(len(steps)):
        before, total = total, total + steps[index]
        sums[index] = before if exclusive else total
    return sums.movedim(0, dim).reshape(x.shape)


formula("Cumsum", in_dtype(torch.cumsum))
formula("CumsumV2", _cumsum_v2)
formula("Cumprod", lambda x, dim, dtype: _running_product(x, dim, x.dtype if dtype in (None, -1) else dtype))
formula("InplaceCumprod", lambda x, dim: _running_product(x, dim, x.dtype))
formula("Cummax", torch.cummax)
formula("Cummin", torch.cummin)
