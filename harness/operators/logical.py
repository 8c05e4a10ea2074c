"""Goldens of the logical and bitwise operators."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor

from harness.operators.formula import formula, or_numpy


def _sign_bits_pack(x: Tensor, size: int) -> Tensor:
    return torch.from_numpy(np.packbits((x >= 0).numpy(), bitorder="little")).reshape(size, -1)


formula("LogicalAnd", "self other", torch.logical_and, in_place="selfRef")
formula("LogicalOr", "self other", torch.logical_or, in_place="selfRef")
formula("LogicalXor", "self other", torch.logical_xor)
formula("LogicalNot", "self", torch.logical_not, in_place="selfRef")

for _name in ("And", "Or", "Xor"):
    _function = or_numpy(getattr(torch, f"bitwise_{_name.lower()}"), getattr(np, f"bitwise_{_name.lower()}"))
    formula(f"Bitwise{_name}Tensor", "self other", _function, in_place="selfRef")
    formula(f"Bitwise{_name}Scalar", "self other", _function, in_place="selfRef")
formula("BitwiseNot", "self", torch.bitwise_not)
formula("SignBitsPack", "self size", _sign_bits_pack)
