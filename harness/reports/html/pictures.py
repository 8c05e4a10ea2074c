"""An output's errors, sorted into decades, as a heat map and a histogram."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
import torch

from harness.comparison.chunks import Array, split
from harness.core.errors import HarnessError
from harness.trial import saved

# An element's level: 0 is exact, 1 to DECADES are decades of error with the largest last, and then NaN or infinity.
DECADES = 8
NONFINITE = DECADES + 1
_MOST_ROWS, _MOST_COLUMNS = 48, 160
_FOLD = 64


@dataclass(frozen=True)
class Picture:
    output: str
    top: int  # the errors of level DECADES lie in [10**top, 10**(top + 1))
    counts: list[int]  # of the elements at each level
    cells: list[str]  # a digit for each cell: the highest level in it, or a space past the end
    rows: int  # of elements
    columns: int
    folded: bool  # one long row, cut into rows of `columns`


def of_saved_failure(folder: str, case_id: str, position: int) -> Picture | str:
    """A picture, or why there is none."""
    try:
        failure = saved.load(folder)
    except HarnessError as error:
        return f"No heat map: {error}"
    if failure.id != case_id or position >= min(len(failure.actual), len(failure.expected)):
        return f"No heat map: {folder} holds another failure."
    actual, expected = failure.actual[position], failure.expected[position]
    if actual.shape != expected.shape or not actual.numel():
        return "No heat map: the output is empty, or its shape is not the golden's."
    return draw(failure.names[position], actual, expected)


def draw(name: str, actual: torch.Tensor, expected: torch.Tensor) -> Picture:
    """Errors are taken against the golden in the output's dtype, so that mere rounding leaves no mark."""
    with np.errstate(all="ignore"):
        top = max(_top_decade(_errors(*pieces)) for pieces in split([actual, expected]))
        top = 0 if top == -math.inf else top
        levels = [_levels(_errors(*pieces), top) for pieces in split([actual, expected])]
    counts = np.sum([np.bincount(piece, minlength=NONFINITE + 1) for piece in levels], axis=0)
    size = actual.numel()
    columns = next((extent for extent in reversed(actual.shape) if extent > 1), 1)
    folded = columns == size > _FOLD
    if folded:
        columns = _FOLD * math.ceil(math.sqrt(size) / _FOLD)
    grid = np.concatenate([*levels, np.full(-size % columns, -1, np.int8)]).reshape(-1, columns)
    cells = ["".join(str(level) if level >= 0 else " " for level in row) for row in _pooled(grid).tolist()]
    return Picture(name, int(top), counts.tolist(), cells, len(grid), columns, folded)


def _errors(actual: torch.Tensor, expected: torch.Tensor) -> Array:
    """Flat. Not finite where NaN or infinity does not match."""
    expected = expected.to(actual.dtype)
    wide = torch.complex128 if actual.is_complex() else torch.float64
    ours, theirs = (tensor.to(wide).numpy().ravel() for tensor in (actual, expected))
    errors = np.abs(ours - theirs)
    errors[(ours == theirs) | (np.isnan(ours) & np.isnan(theirs))] = 0
    if not (actual.is_floating_point() or actual.is_complex()):  # fp64 cannot tell large integers apart
        return np.maximum(errors, (actual.numpy() != expected.numpy()).ravel())
    return errors


def _top_decade(errors: Array) -> float:
    return float(np.floor(np.log10(errors.max(where=np.isfinite(errors), initial=0))))


def _levels(errors: Array, top: float) -> Array:
    levels = np.clip(np.floor(np.log10(errors)) - top + DECADES, 1, DECADES)
    levels[errors == 0] = 0
    levels[~np.isfinite(errors)] = NONFINITE
    return levels.astype(np.int8)


def _pooled(grid: Array) -> Array:
    """Each cell shows its worst element, so that a single wrong one stays visible."""
    for axis, most in enumerate((_MOST_ROWS, _MOST_COLUMNS)):
        extent = grid.shape[axis]
        if extent > most:
            grid = np.maximum.reduceat(grid, np.arange(most) * extent // most, axis=axis)
    return grid
