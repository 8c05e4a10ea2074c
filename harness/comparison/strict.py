"""The `strict` rule: a limit that follows the output's own steps and its own scale."""

from __future__ import annotations

import numpy as np
import torch

from harness.comparison.chunks import Array, sample, split, to_array
from harness.comparison.metrics import Chunk, Grid, at_least, grid_of
from harness.comparison.rules import Tolerance
from harness.comparison.standard import Pair

# A sample with fewer usable values than this says too little about a sparse output.
_ENOUGH_VALUES = 32

# A group of small values is an eighth of them and more than 8, all within a factor of 16.
_GROUP_SHARE = 8
_GROUP_SIZE = 8
_GROUP_SPREAD = 16


class OwnScale(Tolerance):
    """`|a-g| <= (ulps + 1/2) * ULP(g) + noise * max(|g|, scale)`.

    The first term pays for rounding to the output's dtype, and the second for the arithmetic before it.
    A sum that cancels keeps the error of its terms, which `scale` stands in for.
    """

    def __init__(self, pair: Pair, *, ulps: float, noise: float, magnitude: float | None) -> None:
        super().__init__()
        self.ulps, self.noise = ulps, noise
        self.scale = typical_magnitude(pair.expected, grid_of(pair.actual.dtype)) if magnitude is None else magnitude

    def limit(self, chunk: Chunk) -> Array:
        magnitude = chunk.magnitude
        if chunk.parts == 2:  # complex arithmetic mixes the parts, so the larger sets the noise of both
            magnitude = np.maximum(magnitude[::2], magnitude[1::2]).repeat(2)
        limit = at_least(magnitude, self.scale)
        limit *= self.noise
        limit += chunk.binades * ((self.ulps + 0.5) * chunk.grid.eps)
        return limit


def _usable_magnitudes(piece: torch.Tensor, grid: Grid) -> Array:
    """The magnitudes that are neither zero nor infinite in the output's dtype."""
    values = np.abs(to_array(piece, torch.complex128 if piece.is_complex() else torch.float64))
    return values[(values >= grid.smallest_normal * grid.eps) & (values <= grid.largest)]


def typical_magnitude(expected: torch.Tensor, grid: Grid) -> float:
    """The median of the golden's distinct magnitudes, lowered to any large group of much smaller ones.

    So neither outliers, nor a mask value that fills most of the output, nor large rows hide the small ones.
    """
    sampled = sample(expected)
    values = _usable_magnitudes(sampled, grid)
    if len(values) < _ENOUGH_VALUES and sampled is not expected:
        found = (_usable_magnitudes(piece, grid) for (piece,) in split([expected]))
        values = np.concatenate([part[:: len(part) // _ENOUGH_VALUES + 1].copy() for part in found])
    if not len(values):
        return 0.0
    values.sort()
    values = np.concatenate((values[:1], values[1:][values[1:] != values[:-1]]))
    median = float(values[(len(values) - 1) // 2])

    span = max(_GROUP_SIZE, len(values) // _GROUP_SHARE)
    group_tops = values[span:][values[span:] / _GROUP_SPREAD <= values[:-span]]
    return min(median, float(group_tops[0]) * _GROUP_SPREAD) if len(group_tops) else median
