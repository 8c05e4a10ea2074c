"""Logical and bitwise operators."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor

from harness.backends.emulator.kernel import kernel, require, require_dtype
from harness.backends.emulator.kernels.elementwise import Rule, elementwise
from harness.backends.emulator.kernels.promotion import is_inexact, signed

elementwise("LogicalAnd", lambda a, b: a.bool() & b.bool(), Rule.COMPARED)
elementwise("LogicalOr", lambda a, b: a.bool() | b.bool(), Rule.COMPARED)
elementwise("LogicalXor", lambda a, b: a.bool() ^ b.bool(), Rule.COMPARED)
elementwise("LogicalNot", lambda x: ~x.bool(), Rule.COMPARED)


def _bitwise(name: str, function: Callable[[Tensor, Tensor], Tensor]) -> None:
    def combine(a: Tensor, b: Tensor) -> Tensor:
        require(not is_inexact(a.dtype), "other must be a whole number")
        return function(signed(a), signed(b)).to(a.dtype)

    elementwise(f"Bitwise{name}Tensor", combine)
    elementwise(f"Bitwise{name}Scalar", combine)


_bitwise("And", torch.bitwise_and)
_bitwise("Or", torch.bitwise_or)
_bitwise("Xor", torch.bitwise_xor)
elementwise("BitwiseNot", torch.bitwise_not, Rule.SAME)


@kernel("aclnnSignBitsPack")
def pack_signs(x: Tensor, size: int, *, out: Tensor) -> Tensor:
    """Eight values to a byte, the first in the lowest bit, which is set unless the value is negative."""
    require_dtype(out, "out", "uint8")
    require(x.dim() == 1, f"self has rank {x.dim()} and must have rank 1")
    bits = torch.nn.functional.pad((x >= 0).long(), (0, -len(x) % 8)).reshape(-1, 8)
    require(size > 0 and len(bits) % size == 0, f"size {size} does not divide {len(bits)} bytes into rows")
    return (bits << torch.arange(8)).sum(1).reshape(size, len(bits) // size)
