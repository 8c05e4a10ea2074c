"""Rules on figures of the whole output, with no limit per element."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
import torch

from harness.comparison.chunks import Array, round_to, sample, to_array
from harness.comparison.metrics import Chunk, Totals, at_least, dot, grid_of, peak, total
from harness.comparison.rules import Rule, Verdict
from harness.comparison.standard import Pair
from harness.core.results import Finding


class Cosine(Rule):
    def __init__(self, limit: float) -> None:
        super().__init__()
        self.limit = limit

    def add(self, chunk: Chunk) -> None:
        self.gauge.add_without_limit(chunk)

    def verdict(self, totals: Totals, size: int) -> Verdict:
        verdict = Verdict(self.gauge)
        verdict.require("1 - cosine", 1 - totals.cosine, self.limit)
        return verdict


@dataclass
class _Errors:
    """One implementation's errors against the golden."""

    max_relative: float = 0.0
    relative: float = 0.0
    square: float = 0.0
    small_misses: int = 0


class ErrorRatios(Rule):
    """The device's errors against those of a second implementation at the same precision."""

    uses_benchmark = True

    def __init__(self, limits: tuple[float, ...], small_value: float, small_error: float, balance: float) -> None:
        super().__init__()
        self.limits = limits  # largest relative error, mean relative error, RMSE, misses among small values
        self.small_value, self.small_error, self.balance = small_value, small_error, balance
        self.device, self.benchmark = _Errors(), _Errors()
        self.large_values = 0

    def add(self, chunk: Chunk) -> None:
        self.gauge.add_without_limit(chunk)
        expected, benchmark = chunk.values.expected, chunk.values.benchmark
        if benchmark is None:  # the best that any implementation could do
            benchmark = round_to(expected, chunk.grid.dtype)
        benchmark_error = np.abs(benchmark - expected)
        benchmark_error[~np.isfinite(benchmark_error)] = 0  # a benchmark that overflowed excuses nothing
        magnitude = chunk.magnitude()
        large = magnitude > self.small_value
        self.large_values += int(np.count_nonzero(large))
        divisor = at_least(magnitude.astype(np.float64), self.small_value)
        for errors, error in ((self.device, chunk.error), (self.benchmark, benchmark_error)):
            errors.small_misses += int(np.count_nonzero((error > self.small_error) & ~large))
            of_large = np.where(large, error, 0)
            relative = of_large / divisor
            errors.max_relative = max(errors.max_relative, peak(relative))
            errors.relative += total(relative)
            errors.square += dot(of_large, of_large)

    def _figures(self, errors: _Errors) -> tuple[float, float, float]:
        count = max(self.large_values, 1)
        return errors.max_relative, float(errors.relative / count), float((errors.square / count) ** 0.5)

    def verdict(self, totals: Totals, size: int) -> Verdict:
        verdict = Verdict(self.gauge)
        figures = zip(self._figures(self.device), self._figures(self.benchmark), strict=True)
        ratios = [device / max(benchmark, self.small_value) for device, benchmark in figures]
        ratios.append(self.device.small_misses / max(self.benchmark.small_misses, 1))
        names = ("largest relative error", "mean relative error", "RMSE", "count of wrong small values")
        for name, ratio, limit in zip(names, ratios, self.limits, strict=True):
            verdict.require(f"the {name} over the benchmark's", ratio, limit)
        if abs(totals.balance) > self.balance:
            message = f"the error balance is {totals.balance:.3g}, past {self.balance:.3g}"
            verdict.findings = (Finding("error_balance", message, warning=True),)
        return verdict


class SameDistribution(Rule):
    """A two-sample Kolmogorov-Smirnov test, with the distributions read at a sample of the golden's values."""

    rounds_golden = True

    def __init__(self, pair: Pair, significance: float) -> None:
        super().__init__()
        self.significance = significance
        sampled = sample(pair.expected)
        points = to_array(sampled, torch.complex128 if sampled.is_complex() else torch.float64)
        grid = grid_of(pair.actual.dtype)
        self.points = np.unique(round_to(points, grid.dtype) if grid.is_float else points)
        self.surplus = np.zeros(2 * len(self.points), np.int64)

    def _counts(self, values: Array) -> Array:
        """How many values lie below each point, and how many at or below it."""
        ordered = np.sort(values)
        return np.concatenate((ordered.searchsorted(self.points, "left"), ordered.searchsorted(self.points, "right")))

    def add(self, chunk: Chunk) -> None:
        self.gauge.add_without_limit(chunk)
        self.surplus += self._counts(chunk.values.actual) - self._counts(chunk.values.expected)

    def verdict(self, totals: Totals, size: int) -> Verdict:
        verdict = Verdict(self.gauge)
        if not totals.count:
            return verdict
        distance = int(np.abs(self.surplus).max()) / totals.count
        critical = math.sqrt(math.log(2 / self.significance) / totals.count)
        verdict.require(f"the Kolmogorov-Smirnov distance (p <= {self.significance:g})", distance, critical)
        if critical >= 1:
            message = f"{size} elements are too few for a test of their distribution to fail"
            verdict.findings = (Finding("too_few_samples", message, warning=True),)
        return verdict
