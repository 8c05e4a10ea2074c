"""The errors of one chunk, and their totals over an output."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import torch

from harness.comparison.chunks import Array

# What rounding may cost, in ULP. It is a little over a half because torch narrows fp64 by way of fp32.
ROUNDING = 0.501

# A sum of squares below this may have lost terms to underflow, even in fp32.
_SMALLEST_SAFE_SQUARE = 1e-25

# BLAS sums a block of this length accurately, and without starting threads.
_BLOCK = 8192
_ONES: dict[int, Array] = {4: np.ones(_BLOCK, np.float32), 8: np.ones(_BLOCK, np.float64)}

_SHORT = 2048

# By bytes per value: the integer type of the bit pattern, and the exponent's mask.
_LAYOUTS = {4: (np.int32, 0xFF << 23), 8: (np.int64, 0x7FF << 52)}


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
    rest = float(x[whole:].dot(y[whole:])) if whole < len(x) else 0.0
    return sum(blocks.ravel().tolist(), rest)


def dot(x: Array, y: Array) -> Any:
    """A dot product, as a long double where it would leave the range of the arrays' own type."""
    product = _blocked_dot(x, y)
    if _SMALLEST_SAFE_SQUARE < abs(product) < 1e280 or math.isnan(product):
        return product
    if product == 0 and not (x != 0).any():
        return product
    if x.itemsize == 4:
        return _blocked_dot(x.astype(np.float64), y.astype(np.float64))
    return product if 1e-280 < abs(product) < 1e280 else x.astype(np.longdouble).dot(y.astype(np.longdouble))


def product_from(actual_square: Any, expected_square: Any, gap: Any) -> Any:
    """A dot product by the law of cosines, which saves a pass. None where the squared `gap` is too wide for that."""
    return (actual_square + expected_square - gap) / 2 if gap <= expected_square / 16 else None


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


def at_least(x: Array, floor: float, out: Array | None = None) -> Array:
    if len(x) <= _SHORT:
        return np.maximum(x, floor, out=out)
    return x.clip(floor, math.inf, out=out)  # slower to start, but vectorised where a maximum with a scalar is not


def _clear_fractions(x: Array) -> Array:
    """Lower each positive normal value to a power of two, in place."""
    integer, exponent_mask = _LAYOUTS[x.itemsize]
    bits = x.view(integer)
    bits &= exponent_mask
    return x


@dataclass(slots=True)
class Values:
    """A run of finite values of an output and its golden, as flat float arrays of one type."""

    actual: Array
    expected: Array
    difference: Array  # a Chunk takes this array over
    start: int  # the flat position of the run's first element
    parts: int  # values per element: 2 for a complex one
    positions: Array | None = None  # within the run, where the elements that agree were left out
    benchmark: Array | None = None


class Measures:
    """The errors of a run of values, as figures."""

    grid: Grid
    max_error: float
    max_relative: float
    max_ulp: float
    max_share = math.inf  # of `atol + rtol * |g|`, where that was measured
    max_cap_share = math.inf  # of a cap, likewise
    error_sum: Any
    error_square: Any
    relative_sum: Any
    balance_sum: Any


class Chunk(Measures):
    """The errors of a run of values, measured once for the metrics and the rule."""

    def __init__(self, values: Values, grid: Grid) -> None:
        self.values = values
        self.grid = grid
        # Three arrays are used over and over, so that they stay in the cache.
        floored = np.abs(values.expected)
        at_least(floored, grid.smallest_normal, out=floored)
        quotient = at_least(floored, 1)
        self.balance_sum = total(np.divide(values.difference, quotient, out=quotient))

        self.error = error = np.abs(values.difference, out=values.difference)
        self.max_error = self.max_ulp = peak(error)
        self.error_sum = total(error)
        self.error_square = dot(error, error)

        self.max_relative = peak(np.divide(error, floored, out=quotient))
        self.relative_sum = total(quotient)
        if grid.is_float:
            self.max_ulp = peak(np.divide(error, _clear_fractions(floored), out=floored)) / grid.eps

    def magnitude(self) -> Array:
        return np.abs(self.values.expected)

    def ulps(self, count: float) -> Array:
        """The size of `count` steps at each golden value, once that is rounded to the output's dtype."""
        steps = at_least(self.magnitude(), self.grid.smallest_normal)
        steps /= 1 - ROUNDING * self.grid.eps / 2  # carries what rounds up to a power of two past it
        _clear_fractions(steps)
        steps *= count * self.grid.eps
        return steps

    def places(self, at: Array) -> Array:
        """Where these values lie among all those of the output."""
        values = self.values
        return values.start * values.parts + (at if values.positions is None else values.positions[at])

    def position(self, at: int) -> int:
        """The flat position in the output of the element that value number `at` belongs to."""
        values = self.values
        return values.start + (at // values.parts if values.positions is None else int(values.positions[at]))


class Totals:
    """The metrics that every standard reports. They cover the positions where both sides are finite."""

    def __init__(self) -> None:
        self.count = 0
        self.max_error = self.max_relative = self.max_ulp = 0.0
        self._error = self._relative = self._balance = 0.0
        self._error_square = self._actual_square = self._expected_square = self._product = 0.0

    def add(self, chunk: Measures) -> None:
        self.max_error = max(self.max_error, chunk.max_error)
        self.max_relative = max(self.max_relative, chunk.max_relative)
        self.max_ulp = max(self.max_ulp, chunk.max_ulp)
        self._error += chunk.error_sum
        self._error_square += chunk.error_square
        self._relative += chunk.relative_sum
        self._balance += chunk.balance_sum

    def add_vectors(self, count: int, actual_square: Any, expected_square: Any, product: Any) -> None:
        """Count a run of values, given the squared lengths of both sides and their dot product."""
        self.count += count
        self._actual_square += actual_square
        self._expected_square += expected_square
        self._product += product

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
