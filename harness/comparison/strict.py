"""The `strict` rule: a limit that follows the output's own steps and its own scale."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np
import torch

from harness.comparison.chunks import Array, sample, split, to_array
from harness.comparison.metrics import ROUNDING, Chunk, Grid, at_least, grid_of
from harness.comparison.rules import Tolerance, share_of
from harness.comparison.standard import Pair

# A sample with fewer distinct values than this may have missed what lies between the zeros or a mask.
_ENOUGH_VALUES = 32

# A group of small values is an eighth of them and more than 8, all within a factor of 16.
_GROUP_SHARE = 8
_GROUP_SIZE = 8
_GROUP_SPREAD = 16


class OwnScale(Tolerance):
    """`|a-g| <= max((ulps + 1/2) * ULP(g), noise * max(|g|, scale))`.

    The first term pays for rounding to the output's dtype, and the second for the arithmetic before it.
    A sum that cancels keeps the error of its terms, which `scale` stands in for.
    """

    def __init__(self, pair: Pair, *, ulps: float, noise: float, magnitude: float | None) -> None:
        super().__init__()
        self.pair = pair
        self.steps, self.noise, self.magnitude = ulps + ROUNDING, noise, magnitude

    @cached_property
    def scale(self) -> float:
        if self.magnitude is not None:
            return self.magnitude
        return typical_magnitude(self.pair.expected, grid_of(self.pair.actual.dtype))

    def limit(self, chunk: Chunk) -> Array:
        magnitude = chunk.magnitude()
        if chunk.values.parts == 2:  # complex arithmetic mixes the parts, so the larger sets the noise of both
            magnitude = np.maximum(magnitude[::2], magnitude[1::2]).repeat(2)
        limit = at_least(magnitude, self.scale) if chunk.max_error else magnitude  # an exact output needs no scale
        limit *= self.noise
        return np.maximum(limit, chunk.ulps(self.steps), out=limit)

    def most_used(self, chunk: Chunk) -> float:
        if not chunk.max_error:
            return 0.0
        of_noise = share_of(chunk.max_error, self.noise * self.scale)
        if self.scale >= chunk.grid.smallest_normal:  # the floor under the relative error's divisor
            of_noise = min(of_noise, share_of(chunk.max_relative, self.noise))
        return min(of_noise, chunk.max_ulp / (self.steps))


def _distinct_magnitudes(piece: torch.Tensor, grid: Grid, below: float = math.inf) -> Array:
    """In rising order, those that are neither zero nor infinite in the output's dtype."""
    values = np.abs(to_array(piece, torch.complex128 if piece.is_complex() else torch.float64))
    below = min(below, math.nextafter(grid.largest, math.inf))
    values = values[(values >= grid.smallest_normal * grid.eps) & (values < below)]
    values.sort()
    return np.concatenate((values[:1], values[1:][values[1:] != values[:-1]]))


def typical_magnitude(expected: torch.Tensor, grid: Grid) -> float:
    """The median of the golden's distinct magnitudes, lowered to any large group of much smaller ones.

    So neither outliers, nor a mask value that fills most of the output, nor large rows hide the small ones.
    """
    sampled = sample(expected)
    values = _distinct_magnitudes(sampled, grid)
    if len(values) < _ENOUGH_VALUES and sampled is not expected:
        least = values[0] if len(values) else math.inf
        missed = (_distinct_magnitudes(piece, grid, least) for (piece,) in split([expected]))
        thinned = [part[:: len(part) // _ENOUGH_VALUES + 1].copy() for part in missed]
        values = np.unique(np.concatenate([values, *thinned]))
    if not len(values):
        return 0.0
    median = float(values[(len(values) - 1) // 2])

    span = max(_GROUP_SIZE, len(values) // _GROUP_SHARE)
    group_tops = values[span:][values[span:] / _GROUP_SPREAD <= values[:-span]]
    return min(median, float(group_tops[0]) * _GROUP_SPREAD) if len(group_tops) else median
