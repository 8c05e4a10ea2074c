"""Goldens of the operators that fill a tensor.

Where no input has the output's dtype, the result is fp32, or int64 for whole bounds, unless the case declares `out`.
"""

from __future__ import annotations

import math

import torch
from torch import Tensor

from harness.operators.formula import formula, in_double


def _range(start: float, end: float, step: float) -> Tensor:
    return torch.tensor([start + index * step for index in range(math.floor((end - start) / step) + 1)])


def _one_hot(x: Tensor, classes: int, on: Tensor, off: Tensor, axis: int) -> Tensor:
    """An index that is no class goes to an extra one, which is then dropped."""
    known = x.long().masked_fill((x < 0) | (x.long() >= classes), classes)
    hot = torch.nn.functional.one_hot(known, classes + 1)[..., :classes]
    return torch.stack([off.flatten()[0], on.flatten()[0]])[hot].movedim(-1, axis)


formula("InplaceZero", torch.zeros_like)
formula("InplaceOne", torch.ones_like)
formula("Eye", torch.eye)
formula("Arange", torch.arange)
formula("Range", _range)
formula("Linspace", torch.linspace)
formula("LogSpace", torch.logspace)
formula("Expand", Tensor.expand)
formula("Repeat", Tensor.repeat)
formula("OneHot", _one_hot)
formula("AffineGrid", in_double(torch.nn.functional.affine_grid))
