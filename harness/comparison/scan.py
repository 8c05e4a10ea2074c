"""One pass over an output and its golden: NaN and infinity, the metrics, and a standard's rule."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from harness.comparison import fused
from harness.comparison.chunks import Array, round_to, split, to_array
from harness.comparison.metrics import Chunk, Totals, Values, dot, grid_of, peak, product_from
from harness.comparison.rules import Rule, Tolerance
from harness.comparison.standard import Pair
from harness.core import dtypes
from harness.core.results import Comparison, Finding, WorstElement
from harness.tensors import native

# A chunk whose sums of squares lie in this range has no NaN, no infinity and no integer that fp64 would round,
# and its limits neither overflow nor underflow in fp32.
_ORDINARY_SQUARES = (1e-25, 1e30)

# From this length on, it pays to leave out the elements that agree, and to narrow an fp64 golden.
_LONG = 8192

# The compiled loop makes one pass, so it gains more from fewer calls than from staying in the cache.
_FUSED_CHUNKS = 4


def scan(pair: Pair, rule: Rule, standard: str) -> Comparison:
    """Judge a pair of one shape by a rule, under the name `standard`."""
    state = _Scan(pair, rule)
    tensors = [pair.actual, pair.expected]
    if rule.uses_benchmark and pair.benchmark is not None:
        tensors.append(pair.benchmark)
    with np.errstate(all="ignore"):
        for pieces in split(tensors, _FUSED_CHUNKS if state.may_fuse else 1):
            state.add_run(pieces)
        return state.comparison(standard)


def _is_integer(tensor: torch.Tensor) -> bool:
    return not grid_of(tensor.dtype).is_float


def _working_dtype(actual: torch.Tensor, expected: torch.Tensor) -> torch.dtype:
    """The narrowest type that holds the values of both. For 64-bit integers, see `_high_and_low`."""
    if actual.is_complex() or expected.is_complex():
        return torch.complex128
    for tensor in (actual, expected):
        if tensor.element_size() > (2 if _is_integer(tensor) else 4):
            return torch.float64
    return torch.float32


def _high_and_low(piece: torch.Tensor, values: Array, parts: int) -> tuple[Array, Array]:
    """Two fp64 arrays whose sum is exactly the piece, even where it holds 64-bit integers."""
    if not _is_integer(piece) or piece.element_size() < 8:
        return values, np.zeros_like(values)
    integers = to_array(piece, piece.dtype)
    remainder = np.fmod(integers, 4096)
    high, low = np.zeros_like(values), np.zeros_like(values)
    high[::parts], low[::parts] = integers - remainder, remainder
    return high, low


class _Scan:
    def __init__(self, pair: Pair, rule: Rule) -> None:
        self.pair = pair
        self.rule = rule
        self.grid = grid_of(pair.actual.dtype)
        self.dtype = _working_dtype(pair.actual, pair.expected)
        self.parts = 2 if self.dtype.is_complex else 1
        self.widest = torch.complex128 if self.dtype.is_complex else torch.float64
        self.integer_golden = _is_integer(pair.expected)
        self.integers_only = self.integer_golden and not self.grid.is_float
        is_long = pair.actual.numel() >= _LONG
        often_equal = rule.rounds_golden or pair.actual.dtype == pair.expected.dtype or not self.grid.is_float
        self.may_thin = is_long and often_equal and self.parts == 1 and not rule.uses_benchmark
        # A narrow float's difference from an fp64 golden is taken in fp64. The rest needs no more than fp32.
        self.narrows = is_long and not often_equal and pair.expected.dtype == self.dtype == torch.float64
        are_floats = pair.actual.dtype in fused.DTYPES and pair.expected.dtype in fused.DTYPES
        self.may_fuse = are_floats and pair.actual.numel() >= native.WORTHWHILE and not rule.uses_benchmark
        self.totals = Totals()
        self.start = 0
        self.max_integer_error = 0
        self.nonfinite_misses = 0
        self.first_nonfinite_miss = 0

    def add_run(self, pieces: Sequence[torch.Tensor]) -> None:
        """Several chunks at once where they are all ordinary, or else one by one."""
        if not self.may_fuse:
            self.add(pieces)
        elif self.start and self._add_figures(*pieces):
            self.start += pieces[0].numel()
        else:
            for chunk in split(pieces):
                self.add(chunk)

    def add(self, pieces: Sequence[torch.Tensor]) -> None:
        if not (self.may_fuse and self.start and self._add_figures(*pieces)):
            benchmark = to_array(pieces[2], self.widest) if len(pieces) > 2 else None
            chunk = self._ordinary_chunk(pieces, benchmark) or self._extreme_chunk(pieces, benchmark)
            self.totals.add(chunk)
            self.rule.add(chunk)
        self.start += pieces[0].numel()

    def _add_figures(self, actual: torch.Tensor, expected: torch.Tensor) -> bool:
        """The quickest way, for ordinary values among which the rule has nothing to look for. False for any others."""
        rule = self.rule
        if not isinstance(rule, Tolerance):
            return False
        expected = expected.to(actual.dtype) if rule.rounds_golden else expected
        figures = fused.measure(actual, expected, self.grid, rule)
        if figures is None:
            return False
        least, most = _ORDINARY_SQUARES
        squares = figures.actual_square, figures.expected_square
        is_ordinary = all(least < square < most for square in squares) and figures.max_expected <= self.grid.largest
        is_ordinary &= figures.max_ulp < math.inf and (figures.error_square > least or not figures.max_error)
        product = product_from(*squares, figures.error_square)
        if not is_ordinary or product is None or not rule.ignores(figures):
            return False
        self.totals.add(figures)
        self.totals.add_vectors(actual.numel(), *squares, product)
        return True

    def _add_vectors(self, actual: Array, expected: Array, squares: tuple[Any, Any], chunk: Chunk) -> None:
        product = product_from(*squares, chunk.error_square)
        self.totals.add_vectors(len(actual), *squares, dot(actual, expected) if product is None else product)

    def _read(self, pieces: Sequence[torch.Tensor], dtype: torch.dtype) -> tuple[Array, Array]:
        expected = to_array(pieces[1], dtype)
        if self.rule.rounds_golden and self.grid.is_float and not self.integer_golden:
            expected = round_to(expected, self.grid.dtype)
        return to_array(pieces[0], dtype), expected

    def _ordinary_chunk(self, pieces: Sequence[torch.Tensor], benchmark: Array | None) -> Chunk | None:
        """The quick way, for values far from every edge. Gives None for any others."""
        if self.narrows:
            actual, wide = to_array(pieces[0], torch.float32), to_array(pieces[1], torch.float64)
            expected = wide.astype(np.float32)
        else:
            actual, expected = self._read(pieces, self.dtype)
        squares = dot(actual, actual), dot(expected, expected)
        if not self._is_ordinary(expected, *squares):
            return None

        positions = self._differing(actual, expected) if self.may_thin else None
        if positions is None:
            difference = np.subtract(actual, wide if self.narrows else expected, out=np.empty_like(actual))
            values = Values(actual, expected, difference, self.start, self.parts, benchmark=benchmark)
        else:
            ours, theirs = actual.take(positions), expected.take(positions)
            values = Values(ours, theirs, ours - theirs, self.start, self.parts, positions)
        chunk = Chunk(values, self.grid)
        if chunk.max_ulp == math.inf:  # fp32 overflows on a large error over a zero golden
            return None
        if self.integers_only:
            self.max_integer_error = max(self.max_integer_error, int(chunk.max_error))
        self._add_vectors(actual, expected, squares, chunk)
        return chunk

    def _is_ordinary(self, expected: Array, actual_square: float, expected_square: float) -> bool:
        least, most = _ORDINARY_SQUARES
        if not (actual_square < most and expected_square < most) or 0 < expected_square < least:
            return False
        return math.sqrt(expected_square) <= self.grid.largest or peak(np.abs(expected)) <= self.grid.largest

    def _differing(self, actual: Array, expected: Array) -> Array | None:
        """The positions that differ, if they are few. Once they are many, they tend to stay so."""
        bits = f"i{actual.itemsize}"  # so that zeros of different signs are kept
        differs = actual.view(bits) != expected.view(bits)
        if np.count_nonzero(differs) > len(differs) // 4:
            self.may_thin = False
            return None
        differs[0] = True  # a chunk is never empty
        return differs.nonzero()[0]

    def _extreme_chunk(self, pieces: Sequence[torch.Tensor], benchmark: Array | None) -> Chunk:
        """In fp64, with integers subtracted exactly, and zeros in place of NaN and infinity on both sides."""
        actual, expected = self._read(pieces, self.widest)
        if self.grid.is_float:
            too_large = np.abs(expected) > self.grid.largest
            if too_large.any():
                expected = np.where(too_large, round_to(expected, self.grid.dtype), expected)
        if self.grid.is_float and not self.integer_golden:
            difference = actual - expected
        else:
            difference = self._exact_difference(actual, expected, pieces)

        finite = np.isfinite(actual) & np.isfinite(expected)
        if not finite.all():
            self._match_nonfinite(actual, expected, finite)
            self.totals.count -= len(finite) - int(np.count_nonzero(finite))
            actual, expected, difference = (np.where(finite, array, 0) for array in (actual, expected, difference))
            benchmark = None if benchmark is None else np.where(finite, benchmark, 0)
        chunk = Chunk(Values(actual, expected, difference, self.start, self.parts, benchmark=benchmark), self.grid)
        self._add_vectors(actual, expected, (dot(actual, actual), dot(expected, expected)), chunk)
        return chunk

    def _exact_difference(self, actual: Array, expected: Array, pieces: Sequence[torch.Tensor]) -> Array:
        """Subtract without first rounding the integers that fp64 cannot hold."""
        actual_high, actual_low = _high_and_low(pieces[0], actual, self.parts)
        expected_high, expected_low = _high_and_low(pieces[1], expected, self.parts)
        difference = (actual_high - expected_high) + (actual_low - expected_low)
        if self.integers_only and difference.any():
            error = np.abs(difference)
            largest = error == peak(error)
            ours, theirs = (to_array(piece, piece.dtype)[largest].astype(object) for piece in pieces[:2])
            self.max_integer_error = max(self.max_integer_error, np.abs(ours - theirs).max())
        return difference

    def _match_nonfinite(self, actual: Array, expected: Array, finite: Array) -> None:
        missed = ~(finite | (actual == expected) | (np.isnan(actual) & np.isnan(expected)))
        if missed.any():
            missed = missed.reshape(-1, self.parts).any(axis=1)
            if not self.nonfinite_misses:
                self.first_nonfinite_miss = self.start + int(missed.argmax())
            self.nonfinite_misses += int(np.count_nonzero(missed))

    def _element(self, position: int, error: float, limit: float | None) -> WorstElement:
        index: tuple[int, ...] = ()
        for extent in reversed(self.pair.actual.shape):
            position, coordinate = divmod(position, extent)
            index = (coordinate, *index)
        actual, expected = self.pair.actual[index].item(), self.pair.expected[index].item()
        return WorstElement(index, actual, expected, abs(actual - expected) if self.integers_only else error, limit)

    def comparison(self, standard: str) -> Comparison:
        totals, size = self.totals, self.pair.actual.numel()
        verdict = self.rule.verdict(totals, math.ceil(totals.count / self.parts))
        gauge = verdict.gauge
        reasons, findings, limit_used = list(verdict.reasons), verdict.findings, verdict.limit_used
        worst = None
        if self.nonfinite_misses:
            worst = self._element(self.first_nonfinite_miss, math.inf, None)
            message = f"NaN or infinity does not match the golden in {self.nonfinite_misses} of {size} elements"
            reasons.insert(0, message)
            findings = (Finding("nonfinite_mismatch", f"{message}, first at {list(worst.index)}"), *findings)
            limit_used = math.inf
        elif size:
            worst = self._element(gauge.position, gauge.error, gauge.limit)
        return Comparison(
            name=self.pair.name,
            passed=not reasons,
            standard=standard,
            reason="; ".join(reasons),
            dtype=dtypes.from_torch(self.pair.actual.dtype).name,
            shape=tuple(self.pair.actual.shape),
            max_abs_error=self.max_integer_error if self.integers_only else totals.max_error,
            mean_abs_error=totals.mean_error,
            max_rel_error=totals.max_relative,
            mean_rel_error=totals.mean_relative,
            rmse=totals.rmse,
            error_balance=totals.balance,
            cosine=totals.cosine,
            max_ulp=totals.max_ulp,
            mismatches=min(size, gauge.misses + self.nonfinite_misses),
            limit_used=limit_used,
            worst=worst,
            findings=findings,
        )
