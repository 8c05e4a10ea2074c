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


_SCALED_PAIR = "self tensor1 tensor2 value"
formula("Addcmul", _SCALED_PAIR, lambda x, a, b, value: torch.addcmul(x, a, b, value=value), in_place="selfRef")
formula("Addcdiv", _SCALED_PAIR, _addcdiv, in_place="selfRef")
formula("Lerp", "self end weight", in_double(torch.lerp), in_place="selfRef")
formula("Lerps", "self end weight", in_double(torch.lerp), in_place="selfRef")
formula("FusedMulAddN", "x1 x2 x3", lambda x1, x2, x3: torch.add(x2, x1, alpha=x3.item()))
formula(
    "AddMatMatElementsPlus",
    "c a b beta alpha",
    in_double(lambda c, a, b, beta, alpha: c * beta.item() + a * b * alpha.item()),
)

formula("Clamp", "self clipValueMin? clipValueMax?", torch.clamp)
formula("ClampTensor", "self clipValueMin? clipValueMax?", torch.clamp)
formula("ClampMin", "self clipValueMin", torch.clamp_min)
formula("ClampMax", "self clipValueMax", torch.clamp_max, in_place="selfRef")
formula("ClampMinTensor", "self clipValueMin", torch.clamp_min, in_place="selfRef")
formula("ClampMaxTensor", "self max", torch.clamp_max, in_place="selfRef")
formula("Hardtanh", "self clipValueMin clipValueMax", torch.nn.functional.hardtanh, in_place="selfRef")
formula("SWhere", "condition self other", or_numpy(lambda mask, a, b: torch.where(mask != 0, a, b), np.where))

for _name in ("AddN", "Sum"):
    formula(_name, "tensors", lambda tensors: _stacked(tensors).sum(0, dtype=tensors[0].dtype))
formula("MaxN", "tensors", lambda tensors: _stacked(tensors).amax(0))
formula("MinN", "tensors", lambda tensors: _stacked(tensors).amin(0))
