"""What can be told from a golden's values alone: how large the terms behind them were, and whether they are rounded."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
import torch

from harness.comparison.chunks import Array, round_to, sample, split, to_array
from harness.comparison.metrics import Grid, grid_of

# A sample with fewer distinct values than this may have missed what lies between the zeros or a mask.
_ENOUGH_VALUES = 32

# A group of small values is an eighth of them and more than 8, all within a factor of 16.
_GROUP_SHARE = 8
_GROUP_SIZE = 8
_GROUP_SPREAD = 16

# Sums that cancel leave values all the way down to zero. A mask stands apart from the rest by at least this factor.
_GAP = 64


@dataclass(frozen=True)
class Sizes:
    typical: float = 0.0  # the median magnitude, lowered to any large group of much smaller ones
    of_terms: float = 0.0  # the largest terms whose cancelling would leave as many small values as there are
    has_both_signs: bool = False


def sizes_of(expected: torch.Tensor, grid: Grid) -> Sizes:
    """Neither outliers, nor a mask value, nor a large half raise them."""
    values = _magnitudes(expected, grid, math.inf)
    while len(values) and _stands_apart(values):
        values = _magnitudes(expected, grid, _median(values) / _GAP)
    if not len(values):
        return Sizes()
    span = max(_GROUP_SIZE, len(values) // _GROUP_SHARE)
    group_tops = values[span:][values[span:] / _GROUP_SPREAD <= values[:-span]]
    typical = min([_median(values), *group_tops[:1] * _GROUP_SPREAD])
    # Of n sums of size s, the k-th smallest is about s*k/n. The last factor is for chance, where k is small.
    ranks = np.arange(1, len(values) + 1)
    of_terms = min(typical, (values * (len(values) / ranks * 2 ** (12 / ranks))).min())
    signed = _values(sample(expected)).real
    signed = signed[np.abs(signed) <= values[-1]]
    return Sizes(float(typical), float(of_terms), bool((signed > 0).any() and (signed < 0).any()))


def reaches(expected: torch.Tensor, size: float) -> bool:
    """Whether any finite value is this large."""
    magnitudes = (np.abs(_values(piece)) for (piece,) in split([expected]))
    return any(((size <= magnitude) & (magnitude < math.inf)).any() for magnitude in magnitudes)


def fits(expected: torch.Tensor, dtype: torch.dtype) -> bool:
    """Whether a sample of the values needs no rounding to this dtype."""
    values = _finite(expected)
    return bool((round_to(values, dtype) == values).all())


def holds_whole_numbers(expected: torch.Tensor, dtype: torch.dtype) -> bool:
    """Whether they are whole, although for most of them the dtypes of the output and the golden have fractions."""
    values = np.abs(_finite(expected))
    eps = max(grid_of(dtype).eps, grid_of(expected.dtype).eps if expected.is_floating_point() else 0)
    return bool(values.any() and (values % 1 == 0).all() and np.median(values[values > 0]) * eps <= 1 / 4)


def is_rounding_of(expected: torch.Tensor, given: torch.Tensor) -> bool:
    """Whether most values lie within 1 of the input's at the same place. The rest may be saturated."""
    if expected.shape != given.shape or given.is_complex():
        return False
    return bool(np.median(np.abs(_values(sample(expected)) - _values(sample(given)))) <= 1)


def _values(piece: torch.Tensor) -> Array:
    return to_array(piece, torch.complex128 if piece.is_complex() else torch.float64)


def _finite(expected: torch.Tensor) -> Array:
    values = _values(sample(expected))
    return values[np.isfinite(values)]


def _median(values: Array) -> float:
    return float(values[(len(values) - 1) // 2])


def _stands_apart(values: Array) -> bool:
    median = _median(values)
    lowest, highest = values.searchsorted([median / _GAP, median / 2])
    return bool(highest - lowest <= len(values) // 32)


def _magnitudes(expected: torch.Tensor, grid: Grid, below: float) -> Array:
    """Distinct ones in rising order: those of a sample, and of the whole output where that gives too few."""
    sampled = sample(expected)
    values = _distinct(sampled, grid, below)
    if len(values) >= _ENOUGH_VALUES or sampled is expected:
        return values
    missed = (_distinct(piece, grid, values[0] if len(values) else below) for (piece,) in split([expected]))
    return np.unique(np.concatenate([values, *(part[:: len(part) // _ENOUGH_VALUES + 1].copy() for part in missed)]))


def _distinct(piece: torch.Tensor, grid: Grid, below: float) -> Array:
    """Without those that are zero or infinite in the output's dtype."""
    values = np.abs(_values(piece))
    below = min(below, math.nextafter(grid.largest, math.inf))
    return np.unique(values[(values >= grid.smallest_normal * grid.eps) & (values < below)])
