"""The metrics of a chunk from one compiled loop, on a machine with a C++ compiler. It only ever saves time."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from ctypes import POINTER, c_double, c_int, c_int64, c_void_p
from functools import cache
from pathlib import Path

import torch

from harness.comparison.metrics import Grid, Measures
from harness.comparison.rules import Tolerance
from harness.core.errors import HarnessError

DTYPES = (torch.float16, torch.bfloat16, torch.float32, torch.float64)

_FLAGS = ("-O3", "-fopenmp-simd", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math")
# By what torch found the processor to have, so that machines which share a build cache each get their own.
_INSTRUCTIONS = {"AVX2": ("-mavx2",), "AVX512": ("-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl")}


class Figures(Measures):
    """Also the squared lengths of both sides, and the largest shares of a rule's limits that an error takes."""

    def __init__(self, grid: Grid, figures: list[float]) -> None:
        self.grid = grid
        self.max_error, self.max_relative, steps, self.max_share, self.max_cap_share = figures[:5]
        self.max_ulp = steps / grid.eps
        self.max_expected, self.error_sum, self.error_square, self.relative_sum, self.balance_sum = figures[5:10]
        self.actual_square, self.expected_square = figures[10:]


@cache
def _loop() -> Callable[..., None] | None:
    from harness.core.build_cache import BuildCache
    from harness.core.toolchain import BuildFailed

    flags = [*_FLAGS, *_INSTRUCTIONS.get(torch.backends.cpu.get_cpu_capability(), ())]
    try:
        loop = ctypes.CDLL(str(BuildCache().library([Path(__file__).with_suffix(".cpp")], flags).path)).measure_chunk
    except (HarnessError, BuildFailed, OSError):  # no compiler, or nowhere to keep what it builds
        return None
    loop.argtypes = [c_void_p, c_int, c_void_p, c_int, c_int64, POINTER(c_double), POINTER(c_double)]
    loop.restype = None
    return loop


def measure(actual: torch.Tensor, expected: torch.Tensor, grid: Grid, rule: Tolerance) -> Figures | None:
    """Both are of DTYPES. None where the loop cannot be built."""
    if (loop := _loop()) is None:
        return None
    actual, expected = actual.contiguous(), expected.contiguous()
    sides = (actual.data_ptr(), DTYPES.index(actual.dtype), expected.data_ptr(), DTYPES.index(expected.dtype))
    limits = (c_double * 5)(grid.smallest_normal, rule.atol, rule.rtol, rule.cap, rule.cap_ulps * grid.eps)
    figures = (c_double * 12)()
    loop(*sides, actual.numel(), limits, figures)
    return Figures(grid, figures[:])
