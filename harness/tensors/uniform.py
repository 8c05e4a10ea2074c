"""Floats that are uniform between two bounds, from a generator's raw bits, which NumPy keeps stable."""

from __future__ import annotations

import math
from collections.abc import Callable
from ctypes import c_float, c_int64, c_void_p
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray

from harness.core.case import Number, Uniform
from harness.core.dtypes import DType
from harness.tensors import native

_TINY_RADIUS = 1e-20  # its product with one unit would underflow


def drawer(data: Uniform, dtype: DType, rng: Generator, total: int) -> Callable[[int], NDArray[Any]]:
    """Gives the next so many of `total` values, in fp32 unless the dtype is fp64."""
    low, high = _representable_bounds(*sorted((data.low, data.high)), dtype)
    # Signed raw bits around the middle, so that no intermediate overflows.
    middle, radius = low / 2 + high / 2, high / 2 - low / 2
    signed, real, unit = (np.int64, np.float64, 2.0**-63) if dtype.size == 8 else (np.int32, np.float32, 2.0**-31)

    # Between bounds that mirror each other, nothing is rounded past one.
    needs_clamp = middle != 0 or radius <= _TINY_RADIUS

    def draw(count: int) -> NDArray[Any]:
        words = count if dtype.size == 8 else (count + 1) // 2
        values: NDArray[Any] = rng.bit_generator.random_raw(words).view(signed)[:count].astype(real)
        if radius > _TINY_RADIUS:
            values *= radius * unit
        else:
            values *= unit
            values *= radius
        if needs_clamp:
            values += middle
            torch.from_numpy(values).clamp_(low, high)
        return values

    may_compile = total >= native.WORTHWHILE and dtype.size < 8 and radius > _TINY_RADIUS
    loop = native.loop(__file__, "draw_uniform", c_void_p, c_void_p, c_int64, *[c_float] * 4) if may_compile else None
    if loop is None:
        return draw

    def draw_compiled(count: int) -> NDArray[Any]:
        values, state = np.empty(count, np.float32), rng.bit_generator.state
        loop(state["state"]["state"].ctypes.data, values.ctypes.data, count, radius * unit, middle, low, high)
        rng.bit_generator.state = state
        return values

    return draw_compiled


@lru_cache(maxsize=1024)
def _representable_bounds(low: Number, high: Number, dtype: DType) -> tuple[float, float]:
    """The bounds moved inwards onto the dtype's values, so that rounding cannot carry an element outside."""
    info = torch.finfo(dtype.to_torch())
    low, high = (float(min(max(bound, info.min), info.max)) for bound in (low, high))

    def step(bound: float) -> float:
        return max(2.0 ** (math.frexp(bound)[1] - 1), info.smallest_normal) * info.eps

    inner = math.ceil(low / step(low)) * step(low), math.floor(high / step(high)) * step(high)
    return inner if inner[0] <= inner[1] else (low, high)
