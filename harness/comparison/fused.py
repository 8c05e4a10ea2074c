"""The metrics of a chunk from one compiled loop, on a machine with a C++ compiler. It only ever saves time."""

from __future__ import annotations

from ctypes import POINTER, c_bool, c_double, c_int64, c_void_p

import torch

from harness.comparison.metrics import Grid, Measures
from harness.comparison.rules import Tolerance
from harness.tensors import native

DTYPES = (torch.float16, torch.bfloat16, torch.float32, torch.float64)

_ARGUMENTS = (c_void_p, c_bool, c_void_p, c_bool, c_int64, POINTER(c_double), POINTER(c_double))


class Figures(Measures):
    """Also the squared lengths of both sides, and the largest shares of a rule's limits that an error takes."""

    def __init__(self, grid: Grid, figures: list[float]) -> None:
        self.grid = grid
        self.max_error, self.max_relative, steps, self.max_share, self.max_cap_share = figures[:5]
        self.max_ulp = steps / grid.eps
        self.max_expected, self.error_sum, self.error_square, self.relative_sum, self.balance_sum = figures[5:10]
        self.actual_square, self.expected_square = figures[10:]


def measure(actual: torch.Tensor, expected: torch.Tensor, grid: Grid, rule: Tolerance) -> Figures | None:
    """Both are of DTYPES. None where the loop cannot be built."""
    if (loop := native.loop(__file__, "measure_chunk", *_ARGUMENTS)) is None:
        return None
    actual, expected = _wide(actual), _wide(expected)
    sides = (actual.data_ptr(), actual.dtype == torch.float64, expected.data_ptr(), expected.dtype == torch.float64)
    limits = (c_double * 5)(grid.smallest_normal, rule.atol, rule.rtol, rule.cap, rule.cap_ulps * grid.eps)
    figures = (c_double * 12)()
    loop(*sides, actual.numel(), limits, figures)
    return Figures(grid, figures[:])


def _wide(piece: torch.Tensor) -> torch.Tensor:
    """torch widens with the processor's own instructions, for which C++17 has no portable spelling."""
    return piece.contiguous() if piece.element_size() >= 4 else piece.float().contiguous()
