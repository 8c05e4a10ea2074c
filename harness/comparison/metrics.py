"""The errors of one chunk, and their totals over an output."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import torch

from harness.comparison.chunks import Array

# A sum of squares below this may have lost terms to underflow, even in fp32.
SMALLEST_SAFE_SQUARE = 1e-25

# BLAS sums a block of this length accurately, and without starting threads.
_BLOCK = 4096
_ONES = {4: np.ones(_BLOCK, np.float32), 8: np.ones(_BLOCK, np.float64)}

# By bytes per value: the integer type of the bit pattern, the exponent's mask, and the fraction's width.
_LAYOUTS = {4: (np.int32, 0xFF << 23, 23), 8: (np.int64, 0x7FF << 52, 52)}


@dataclass(frozen=True)
class Grid:
    """The values that an output's dtype can hold. For a complex dtype, those of one part."""

    dtype: torch.dtype
    is_float: bool
    eps: float = 1.0  # the step above 1
    smallest_normal: float = 1.0
    largest: float = math.inf


@cache
def grid_of(dtype: torch.dtype) -> Grid:
    if dtype.is_complex:
        dtype = dtype.to_real()
    if not dtype.is_floating_point:
        return Grid(dtype, is_float=False)
    info = torch.finfo(dtype)
    return Grid(dtype, True, info.eps, info.tiny, info.max)


def _blocked_dot(x: Array, y: Array) -> float:
    if len(x) <= _BLOCK:
        return float(x.dot(y))
    whole = len(x) - len(x) % _BLOCK
    blocks = x[:whole].reshape(-1, 1, _BLOCK) @ y[:whole].reshape(-1, _BLOCK, 1)
    return sum(blocks.ravel().tolist(), float(x[whole:].dot(y[whole:])))


def dot(x: Array, y: Array) -> Any:
    """A dot product, as a long double where it would leave the range of the arrays' own type."""
    product = _blocked_dot(x, y)
    if SMALLEST_SAFE_SQUARE < abs(product) < 1e280 or not (x.any() and y.any()):
        return product
    if x.itemsize == 4:
        return _blocked_dot(x.astype(np.float64), y.astype(np.float64))
    return product if 1e-280 < abs(product) < 1e280 else x.astype(np.longdouble).dot(y.astype(np.longdouble))


def total(x: Array) -> Any:
    """A sum, as a long double where it would overflow."""
    ones = _ONES[x.itemsize]
    if len(x) <= _BLOCK:
        result = float(x.dot(ones[: len(x)]))
    elif len(x) % _BLOCK:
        result = float(x.sum())
    else:
        result = sum((x.reshape(-1, 1, _BLOCK) @ ones).ravel().tolist())
    return result if abs(result) < 1e280 else x.sum(dtype=np.longdouble)


def peak(x: Array) -> float:
    """The greatest value, or NaN if there is one. On short arrays this is several times quicker than max."""
    return float(x[x.argmax()])


class Chunk:
    """Up to CHUNK_SIZE elements of an output and its golden, as flat float arrays of one type."""

    def __init__(self, actual: Array, expected: Array, grid: Grid, difference: Array | None = None) -> None:
        self.actual = actual
        self.expected = expected
        self.grid = grid
        self.difference = actual - expected if difference is None else difference
        self.error = np.abs(self.difference)
        self.magnitude = np.abs(expected)
        self.max_error = peak(self.error)
        self.max_magnitude = peak(self.magnitude)
        # Where the chunk lies, and how many values make one element.
        self.start = 0
        self.parts = 1
        self.benchmark: Array | None = None

    def binade(self) -> Array:
        """The power of two that the golden, once rounded, has its steps from: one ULP is this times eps."""
        if not self.grid.is_float:
            return np.ones_like(self.error)
        integer, exponent_mask, fraction_width = _LAYOUTS[self.error.itemsize]
        half_step = int(self.grid.eps * 2 ** (fraction_width - 1))
        bits = self.floored.view(integer) + half_step
        bits &= exponent_mask
        return bits.view(self.error.dtype)

    def measure(self) -> None:
        """Derive the arrays that both the metrics and the rules use. The values must be finite by now."""
        self.floored = at_least(self.magnitude, self.grid.smallest_normal)
        self.binades = self.binade()
        self.floored_at_one = at_least(self.magnitude, 1)


def at_least(x: Array, floor: float) -> Array:
    return np.maximum(x, floor)


class Totals:
    """The metrics that every standard reports. They cover the positions where both sides are finite."""

    def __init__(self) -> None:
        self.count = 0
        self.max_error: int | float = 0.0
        self.max_relative = self.max_ulp = 0.0
        self._error = self._relative = self._balance = 0.0
        self._error_square = self._actual_square = self._expected_square = self._product = 0.0

    def add(self, chunk: Chunk) -> None:
        expected_square = dot(chunk.expected, chunk.expected)
        self._expected_square += expected_square
        if chunk.max_error == 0:
            self._actual_square += expected_square
            self._product += expected_square
            return
        self._actual_square += dot(chunk.actual, chunk.actual)
        self._product += dot(chunk.actual, chunk.expected)
        self._error_square += dot(chunk.error, chunk.error)
        self._error += total(chunk.error)
        self.max_error = max(self.max_error, chunk.max_error)

        quotient = chunk.error / chunk.floored
        largest = peak(quotient)
        if largest > 1e30:  # a large error over a zero golden
            quotient = chunk.error.astype(np.float64) / chunk.floored
            largest = peak(quotient)
        self.max_relative = max(self.max_relative, largest)
        self._relative += total(quotient)
        np.divide(chunk.error, chunk.binades, out=quotient, dtype=quotient.dtype)
        self.max_ulp = max(self.max_ulp, peak(quotient) / chunk.grid.eps)
        self._balance += total(np.divide(chunk.difference, chunk.floored_at_one, out=quotient))

    def mean(self, value: Any) -> float:
        return float(value / max(self.count, 1))

    @property
    def mean_error(self) -> float:
        return self.mean(self._error)

    @property
    def mean_relative(self) -> float:
        return self.mean(self._relative)

    @property
    def balance(self) -> float:
        return self.mean(self._balance)

    @property
    def rmse(self) -> float:
        return float((self._error_square / max(self.count, 1)) ** 0.5)

    @property
    def cosine(self) -> float:
        if self.max_error == 0:
            return 1.0
        if not (self._actual_square and self._expected_square):
            return 0.0
        cosine = float(self._product / self._actual_square**0.5 / self._expected_square**0.5)
        return math.copysign(1, cosine) if abs(cosine) > 1 else cosine
