"""Goldens of the logical and bitwise operators."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor

from harness.operators.formula import formula, or_numpy


def _sign_bits_pack(x: Tensor, size: int) -> Tensor:
    """As on Atlas A2. The 950's kernel sets the bit of a negative value, and starts with the highest bit."""
    return torch.from_numpy(np.packbits((x >= 0).numpy(), bitorder="little")).reshape(size, -1)


formula("LogicalAnd", torch.logical_and, in_place=True)
formula("LogicalOr", torch.logical_or, in_place=True)
formula("LogicalXor", torch.logical_xor)
formula("LogicalNot", torch.logical_not, in_place=True)

for _name in ("And", "Or", "Xor"):
    _function = or_numpy(getattr(torch, f"bitwise_{_name.lower()}"), getattr(np, f"bitwise_{_name.lower()}"))
    formula(f"Bitwise{_name}Tensor", _function, in_place=True)
    formula(f"Bitwise{_name}Scalar", _function, in_place=True)
formula("BitwiseNot", torch.bitwise_not)
formula("SignBitsPack", _sign_bits_pack)
