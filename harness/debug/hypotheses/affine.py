"""The whole output off by one factor, or by one constant."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from harness.core.results import Finding
from harness.debug.evidence import Evidence, misfit
from harness.debug.numbers import Array, is_constant, is_whole, limits_of

# Fewer different values than this fit a factor or a constant by chance.
_FEWEST_VALUES = 3
_ENOUGH_VALUES = 8
_FURTHER_RUNS = 8


@dataclass(frozen=True)
class _Fit:
    kind: str
    number: complex | float
    misfit: float


def scaled_or_offset(evidence: Evidence) -> Finding | None:
    if evidence.dtype == torch.bool:
        return None
    runs = [evidence]
    fits = _fits(runs)
    if fits:
        is_clear = _distinct(runs) >= _ENOUGH_VALUES and _has_winner(fits)
        runs += evidence.on_other_data(2 if is_clear else _FURTHER_RUNS)
        fits = _fits(runs)
    if not fits or not _has_winner(fits) or _distinct(runs) < _FEWEST_VALUES:
        return None
    fit = fits[0]
    count = f"all {evidence.size} elements of {evidence.name} are" if evidence.size > 1 else f"{evidence.name} is"
    operation = "times" if fit.kind == "scaled" else "plus"
    again = f", as in {len(runs) - 1} further runs on other data" if runs[1:] else ""
    return Finding(fit.kind, f"{count} the golden {operation} {fit.number:.4g}, to within rounding{again}")


def _has_winner(fits: list[_Fit]) -> bool:
    """Values that lie close together fit a factor and a constant alike."""
    return len(fits) == 1 or 2 * fits[0].misfit + 0.01 < fits[1].misfit


def _distinct(runs: list[Evidence]) -> int:
    return min(np.unique(_pooled(runs, side)).size for side in ("actual", "expected"))


def _pooled(runs: list[Evidence], side: str) -> Array:
    usable = (np.isfinite(run.actual) & np.isfinite(run.expected) for run in runs)
    return np.concatenate([getattr(run, side)[mask] for run, mask in zip(runs, usable, strict=True)])


def _fits(runs: list[Evidence]) -> list[_Fit]:
    """The best factor and the best constant, where they explain the runs, with the closer one first."""
    actual, expected = _pooled(runs, "actual"), _pooled(runs, "expected")
    if not actual.size or (is_constant(actual) and not is_constant(expected)):
        return []
    found = {}
    for kind, number in _candidates(actual, expected, is_whole(runs[0].dtype)):
        exact = [run.expected * number if kind == "scaled" else run.expected + number for run in runs]
        left = [_left_over(run, prediction) for run, prediction in zip(runs, exact, strict=True)]
        distances = np.concatenate([distance.ravel() for distance in left])
        if kind not in found and (distances <= 1.5).all() and 4 * misfit(left[0]) < misfit(runs[0].excess):
            found[kind] = _Fit(kind, complex(number) if np.iscomplexobj(number) else float(number), misfit(distances))
    return sorted(found.values(), key=lambda fit: fit.misfit)


def _candidates(actual: Array, expected: Array, whole: bool) -> Iterator[tuple[str, Any]]:
    # The smallest values show a constant most exactly, and are the last to overflow.
    small = np.argsort(np.abs(expected))[: expected.size // 4 + 1]
    yield "offset", np.median((actual - expected)[small]) if whole else np.mean((actual - expected)[small])
    yield "offset", np.median(actual - expected)
    nonzero = np.flatnonzero(expected)
    if nonzero.size and actual.any():
        ratios = (actual[nonzero] / expected[nonzero])[np.argsort(np.abs(expected[nonzero]))]
        factors: list[Any] = [np.median(ratios[: ratios.size // 4 + 1]), np.median(ratios)] if whole else []
        factors += [np.mean(ratios[ratios.size // 2 :]), np.vdot(expected, actual) / np.vdot(expected, expected)]
        # Truncation biases every estimate but the largest ratio.
        rough = (factors[-1], ratios[np.abs(ratios).argmax()]) if whole else ()
        tidy = [np.array(float(f"{factor:.{digits}g}")) for factor in rough for digits in (1, 2, 3)]
        yield from (("scaled", factor) for factor in tidy + factors if factor)


def _left_over(run: Evidence, prediction: Array) -> Array:
    """An integer may have been rounded either way, and may have wrapped or saturated."""
    if not is_whole(run.dtype):
        return run.distance(run.actual, prediction)
    low, high = limits_of(run.dtype)
    wrapped = (prediction - low) % (high - low + 1) + low
    error = np.minimum(np.abs(run.actual - wrapped), np.abs(run.actual - np.clip(prediction, low, high)))
    overflowed = (prediction != wrapped) & np.isin(run.actual, (low, high))
    if any((run.actual == rounding(prediction)).all() for rounding in (np.trunc, np.rint, np.floor)):
        return np.zeros(run.shape)
    # A leeway of one would let any factor fit small integers.
    has_leeway = (prediction != np.rint(prediction)).any() and np.abs(run.actual - run.expected).mean() > 4
    return np.where(overflowed, 0, error * (1.25 if has_leeway else 100)).astype(np.float64)
