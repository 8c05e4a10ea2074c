"""How aclnn combines operands: their common dtype, their common shape, and what an output may be."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

import torch
from torch import Tensor

from harness.backends.emulator.kernel import refuse, require
from harness.core import dtypes

Number = bool | int | float | complex

# Dtype sets that many operators' pages list.
REAL = "floats fp64 ints"
REAL_OR_BOOL = f"{REAL} bool"
ANY = f"{REAL_OR_BOOL} complex"


def is_inexact(dtype: torch.dtype) -> bool:
    return dtype.is_floating_point or dtype.is_complex


def is_wide_unsigned(dtype: torch.dtype) -> bool:
    """uint16, uint32 or uint64, which torch stores but hardly computes with."""
    known = dtypes.from_torch(dtype)
    return known.kind == "uint" and known.size > 1


def signed(x: Tensor) -> Tensor:
    """The same bits in a dtype that torch computes with."""
    return x.to(torch.int64) if is_wide_unsigned(x.dtype) else x


def ordered(x: Tensor) -> Tensor:
    """Values that compare as those of `x` do, in a dtype that torch can compare."""
    if is_wide_unsigned(x.dtype):
        return signed(x) ^ torch.iinfo(torch.int64).min
    return x.to(torch.uint8) if x.dtype == torch.bool else x


def number_as_tensor(value: Number) -> Tensor:
    """A 0-d tensor that loses none of the number's bits."""
    if isinstance(value, float | complex):
        return torch.tensor(value, dtype=torch.float64 if isinstance(value, float) else torch.complex128)
    return torch.tensor(value - 2**64 if value >= 2**63 else value)


def common_dtype(operands: Iterable[Tensor | Number]) -> torch.dtype:
    """The dtype in which operands meet. A scalar counts by its kind; unlike in torch, a 0-d tensor is no scalar."""
    operands = list(operands)
    dtype = reduce(_promote, (operand.dtype for operand in operands if isinstance(operand, Tensor)))
    for number in (operand for operand in operands if not isinstance(operand, Tensor)):
        if isinstance(number, complex):
            dtype = torch.promote_types(dtype if is_inexact(dtype) else torch.float32, torch.complex64)
        elif isinstance(number, float) and not is_inexact(dtype):
            dtype = _promote(dtype, torch.float32)
        elif not isinstance(number, bool) and dtype == torch.bool:
            dtype = torch.int64
    return dtype


def _promote(first: torch.dtype, second: torch.dtype) -> torch.dtype:
    if first == second:
        return first
    if is_wide_unsigned(first) or is_wide_unsigned(second):
        refuse(f"{dtypes.from_torch(first)} and {dtypes.from_torch(second)} have no common dtype")
    return torch.promote_types(first, second)


def require_castable(source: torch.dtype, target: torch.dtype, name: str = "out") -> None:
    """A result may rise from bool to integer to float to complex, and never fall.

    The page on conversions also allows float to integer, but the operators' own unit tests expect a refusal.
    """
    if not torch.can_cast(source, target):
        refuse(f"a {dtypes.from_torch(source)} result cannot be cast to {name}, which is {dtypes.from_torch(target)}")


def require_fits(value: Number, name: str, dtype: torch.dtype) -> None:
    """A coefficient must be castable to the operands' dtype. Whole numbers count as bools beside bools."""
    kind = number_as_tensor(value).dtype
    fits = not is_inexact(kind) or torch.can_cast(kind, dtype)
    require(fits, f"{name} is {value}, which cannot be cast to {dtypes.from_torch(dtype)}")


def convert(x: Tensor, dtype: torch.dtype) -> Tensor:
    """As the Cast operator does it: NaN becomes the integer 0, and an imaginary part is dropped."""
    if x.is_complex() and not dtype.is_complex and dtype != torch.bool:
        x = x.real
    if x.is_floating_point() and dtypes.from_torch(dtype).is_integer:
        x = x.double().nan_to_num(0.0, float("inf"), float("-inf"))
    return x.to(dtype)
