"""Dtypes that torch lacks. On the host their values lie in fp32 or int8, and on the device as packed codes."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from harness.core import grids
from harness.core.dtypes import DType

Codes = NDArray[np.uint8]  # one to a byte


def decode(codes: Codes, dtype: DType) -> torch.Tensor:
    return torch.from_numpy(_table(dtype)[codes.reshape(-1) & dtype.mask]).view(codes.shape)


def encode(values: torch.Tensor, dtype: DType) -> Codes:
    """The nearest value's code. What lies beyond the dtype becomes its infinity or else its limit."""
    wide = values.detach().double().reshape(-1).numpy()
    table = _table(dtype)
    grid, codes, middles = _grid(dtype)
    below, above = (np.searchsorted(middles, wide, side) for side in ("left", "right"))
    if dtype.name in ("hifloat8", "fp8_e8m0"):  # their ties go away from zero
        nearest = np.where(wide < 0, below, above)
    else:
        nearest = np.where(codes[below] % 2 == 0, below, above)
    result = codes[nearest]
    if dtype.kind == "float" and dtype.bits < 8:  # these have a negative zero
        result[(grid[nearest] == 0) & np.signbit(wide)] = 1 << (dtype.bits - 1)
    result[np.isnan(wide)] = np.argmax(np.isnan(table))  # 0 where there is no NaN
    return result.reshape(values.shape)


def rounded(values: torch.Tensor, dtype: DType) -> torch.Tensor:
    """The values as the host holds that dtype, whether it is coded or not."""
    return decode(encode(values, dtype), dtype) if dtype.is_coded else values.to(dtype.to_torch())


def pack(codes: Codes, dtype: DType) -> Codes:
    """Bit after bit, the first element in the lowest bits of the first byte."""
    bits = np.unpackbits(codes.reshape(-1, 1), axis=1, count=dtype.bits, bitorder="little")
    return np.packbits(bits.reshape(-1), bitorder="little")


def unpack(data: Codes, dtype: DType, count: int) -> Codes:
    bits = np.unpackbits(data, count=count * dtype.bits, bitorder="little")
    return np.packbits(bits.reshape(count, dtype.bits), axis=1, bitorder="little").reshape(count)


@cache
def _table(dtype: DType) -> NDArray[Any]:
    if dtype.is_integer:
        half = 2 ** (dtype.bits - 1)
        return ((np.arange(2 * half) + half) % (2 * half) - half).astype(np.int8)
    return np.array(grids.values_by_code(dtype), np.float32)


@cache
def _grid(dtype: DType) -> tuple[NDArray[np.float64], Codes, NDArray[np.float64]]:
    """The values in ascending order, their codes, and the points half-way between them."""
    table = _table(dtype).astype(np.float64)
    grid, codes = np.unique(table, return_index=True)
    grid, codes = grid[~np.isnan(grid)], codes[~np.isnan(grid)]
    # hifloat8's infinity stands where its next value would.
    spaced = np.where(np.isinf(grid), np.sign(grid) * 1.5 * 2**15, grid)
    return grid, codes.astype(np.uint8), (spaced[1:] + spaced[:-1]) / 2
