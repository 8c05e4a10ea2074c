"""An output's errors, sorted into decades, as a heat map and a histogram, and its worst elements."""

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
_WORST = 5


@dataclass(frozen=True)
class Element:
    flat: int
    actual: str  # as text, since a script's numbers cannot hold every int64
    expected: str
    error: float


@dataclass(frozen=True)
class Picture:
    output: str
    shape: tuple[int, ...]
    top: int  # the errors of level DECADES lie in [10**top, 10**(top + 1))
    counts: list[int]  # of the elements at each level
    cells: list[str]  # a digit for each cell: the highest level in it, or a space past the end
    rows: int  # of elements
    columns: int
    folded: bool  # one long row, cut into rows of `columns`
    worst: list[Element]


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
        top, worst = _survey(actual, expected)
        levels = [_levels(_errors(*pieces), top) for pieces in split([actual, expected])]
    counts = np.sum([np.bincount(piece, minlength=NONFINITE + 1) for piece in levels], axis=0)
    size = actual.numel()
    columns = next((extent for extent in reversed(actual.shape) if extent > 1), 1)
    folded = columns == size > _FOLD
    if folded:
        columns = _FOLD * math.ceil(math.sqrt(size) / _FOLD)
    grid = np.concatenate([*levels, np.full(-size % columns, -1, np.int8)]).reshape(-1, columns)
    cells = ["".join(str(level) if level >= 0 else " " for level in row) for row in _pooled(grid).tolist()]
    return Picture(name, tuple(actual.shape), top, counts.tolist(), cells, len(grid), columns, folded, worst)


def _survey(actual: torch.Tensor, expected: torch.Tensor) -> tuple[int, list[Element]]:
    """The decade of the largest finite error, and the worst elements; of equals, the first."""
    largest, start = 0.0, 0
    found: list[tuple[float, int]] = []
    for pieces in split([actual, expected]):
        errors = _errors(*pieces)
        errors[np.isnan(errors)] = math.inf
        largest = max(largest, errors.max(where=np.isfinite(errors), initial=0))
        least = np.partition(errors, -_WORST)[-_WORST] if len(errors) > _WORST else 0
        places = [*np.flatnonzero(errors > least), *np.flatnonzero(errors == least)[:_WORST]]
        found += [(-float(errors[at]), start + int(at)) for at in places if errors[at]]
        start += len(errors)
    worst = []
    for error, flat in sorted(found)[:_WORST]:
        index = np.unravel_index(flat, actual.shape) if actual.shape else ()
        values = actual[index].item(), expected[index].to(actual.dtype).item()
        ours, theirs = (str(value) if isinstance(value, int) else f"{value:.{_digits(actual)}g}" for value in values)
        worst.append(Element(flat, ours, theirs, -error))
    return math.floor(math.log10(largest)) if largest else 0, worst


def _digits(tensor: torch.Tensor) -> int:
    """Enough to tell any two of its values apart."""
    return {4: 9, 8: 17}.get(tensor.element_size() // (2 if tensor.is_complex() else 1), 5)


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
