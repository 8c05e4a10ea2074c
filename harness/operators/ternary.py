"""Goldens of multiply-add, interpolation, clamping and selection."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor

from harness.operators.formula import formula, in_double, or_numpy


def _addcdiv(x: Tensor, a: Tensor, b: Tensor, value: float) -> Tensor:
    if any(tensor.is_floating_point() for tensor in (x, a, b)):
        return torch.addcdiv(x, a, b, value=value)
    return torch.addcdiv(x.double(), a.double(), b.double(), value=value).to(x.dtype)


def _stacked(tensors: list[Tensor]) -> Tensor:
    return torch.stack(torch.broadcast_tensors(*tensors))


formula("Addcmul", lambda x, a, b, value: torch.addcmul(x, a, b, value=value), in_place=True)
formula("Addcdiv", _addcdiv, in_place=True)
formula("Lerp", in_double(torch.lerp), in_place=True)
formula("Lerps", in_double(torch.lerp), in_place=True)
formula("FusedMulAddN", lambda x1, x2, x3: torch.add(x2, x1, alpha=x3.item()))
formula("AddMatMatElementsPlus", in_double(lambda c, a, b, beta, alpha: c * beta.item() + a * b * alpha.item()))

formula("Clamp", torch.clamp)
formula("ClampTensor", torch.clamp)
formula("ClampMin", torch.clamp_min)
formula("ClampMax", torch.clamp_max, in_place=True)
formula("ClampMinTensor", torch.clamp_min, in_place=True)
formula("ClampMaxTensor", torch.clamp_max, in_place=True)
formula("Hardtanh", torch.nn.functional.hardtanh, in_place=True)
formula("SWhere", or_numpy(lambda mask, a, b: torch.where(mask != 0, a, b), np.where))

for _name in ("AddN", "Sum"):
    formula(_name, lambda tensors: _stacked(tensors).sum(0, dtype=tensors[0].dtype))
formula("MaxN", lambda tensors: _stacked(tensors).amax(0))
formula("MinN", lambda tensors: _stacked(tensors).amin(0))
