"""One pass over an output and its golden: NaN and infinity, the metrics, and a standard's rule."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import torch

from harness import dtypes
from harness.comparison.chunks import Array, round_to, split, to_array
from harness.comparison.metrics import Chunk, Totals, grid_of
from harness.comparison.rules import Rule
from harness.comparison.standard import Pair
from harness.results import Comparison, Finding, WorstElement

# fp64 holds every integer up to here.
_EXACT_INTEGERS = 2**53

# Chunks whose values lie outside this range are measured in fp64, where no limit overflows or underflows.
_FP32_RANGE = (1e-20, 1e20)


def scan(pair: Pair, rule: Rule, standard: str) -> Comparison:
    """Judge a pair of one shape by a rule, under the name `standard`."""
    state = _Scan(pair, rule)
    tensors = [pair.actual, pair.expected]
    if rule.uses_benchmark and pair.benchmark is not None:
        tensors.append(pair.benchmark)
    with np.errstate(all="ignore"):
        for pieces in split(tensors):
            state.add(pieces)
        return state.comparison(standard)


def _is_integer(tensor: torch.Tensor) -> bool:
    return not grid_of(tensor.dtype).is_float


def _working_dtype(actual: torch.Tensor, expected: torch.Tensor) -> torch.dtype:
    """The narrowest type that holds the values of both. For 64-bit integers, see `_high_and_low`."""
    if actual.is_complex() or expected.is_complex():
        return torch.complex128
    fits = all(tensor.element_size() <= (2 if _is_integer(tensor) else 4) for tensor in (actual, expected))
    return torch.float32 if fits else torch.float64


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
        self.integer_golden = _is_integer(pair.expected)
        self.integers_only = self.integer_golden and not self.grid.is_float
        self.totals = Totals()
        self.start = 0
        self.max_integer_error = 0
        self.nonfinite_misses = 0
        self.first_nonfinite_miss = 0

    def add(self, pieces: Sequence[torch.Tensor]) -> None:
        actual, expected = to_array(pieces[0], self.dtype), to_array(pieces[1], self.dtype)
        if self.rule.rounds_golden and self.grid.is_float and not self.integer_golden:
            expected = round_to(expected, self.grid.dtype)
        chunk = Chunk(actual, expected, self.grid)
        if self.integer_golden or not self.grid.is_float:
            chunk = self._with_exact_difference(chunk, pieces)

        finite = None
        if not (chunk.max_error < math.inf and chunk.max_magnitude <= self.grid.largest):
            chunk, finite = self._without_nonfinite(chunk)
        largest = max(chunk.max_magnitude, chunk.max_error)
        if actual.itemsize == 4 and largest and not _FP32_RANGE[0] < largest < _FP32_RANGE[1]:
            chunk = Chunk(chunk.actual.astype(np.float64), chunk.expected.astype(np.float64), self.grid)

        chunk.start, chunk.parts = self.start, self.parts
        if len(pieces) > 2:
            benchmark = to_array(pieces[2], torch.complex128 if self.parts == 2 else torch.float64)
            chunk.benchmark = benchmark if finite is None else np.where(finite, benchmark, 0)
        chunk.measure()
        self.totals.count += len(actual) if finite is None else int(np.count_nonzero(finite))
        self.totals.add(chunk)
        self.rule.add(chunk)
        self.start += len(actual) // self.parts

    def _with_exact_difference(self, chunk: Chunk, pieces: Sequence[torch.Tensor]) -> Chunk:
        """Subtract integers that fp64 cannot hold without rounding them first."""
        if chunk.max_magnitude + chunk.max_error < _EXACT_INTEGERS or chunk.actual.itemsize == 4:
            if self.integers_only:
                self.max_integer_error = max(self.max_integer_error, int(chunk.max_error))
            return chunk
        actual_high, actual_low = _high_and_low(pieces[0], chunk.actual, self.parts)
        expected_high, expected_low = _high_and_low(pieces[1], chunk.expected, self.parts)
        difference = (actual_high - expected_high) + (actual_low - expected_low)
        chunk = Chunk(chunk.actual, chunk.expected, self.grid, difference)
        if self.integers_only and chunk.max_error:
            largest = chunk.error == chunk.max_error
            actual, expected = (to_array(piece, piece.dtype)[largest].astype(object) for piece in pieces[:2])
            self.max_integer_error = max(self.max_integer_error, np.abs(actual - expected).max())
        return chunk

    def _without_nonfinite(self, chunk: Chunk) -> tuple[Chunk, Array]:
        """Match NaN and infinity by position, and put zeros in their place on both sides."""
        actual, expected, difference = chunk.actual, chunk.expected, chunk.difference
        if self.grid.is_float:
            too_large = chunk.magnitude > self.grid.largest
            if too_large.any():
                expected = np.where(too_large, round_to(expected, self.grid.dtype), expected)
                difference = np.where(too_large, actual - expected, difference)
        finite = np.isfinite(actual) & np.isfinite(expected)
        missed = ~(finite | (actual == expected) | (np.isnan(actual) & np.isnan(expected)))
        if missed.any():
            missed = missed.reshape(-1, self.parts).any(axis=1)
            if not self.nonfinite_misses:
                self.first_nonfinite_miss = self.start + int(missed.argmax())
            self.nonfinite_misses += int(np.count_nonzero(missed))
        actual, expected, difference = (np.where(finite, array, 0) for array in (actual, expected, difference))
        return Chunk(actual, expected, self.grid, difference), finite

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
