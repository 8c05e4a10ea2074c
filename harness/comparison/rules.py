"""Rules that hold each element to a limit. A rule sees one output, chunk by chunk, and then gives its verdict."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from harness.comparison.chunks import Array
from harness.comparison.metrics import Chunk, Measures, Totals, at_least, total
from harness.core.results import Finding


def share_of(value: float, limit: float) -> float:
    """How much of a limit a value takes. A value that could not be computed is past every limit."""
    if value == 0:
        return 0.0
    share = value / limit if limit else math.inf
    return math.inf if math.isnan(share) else share


class Gauge:
    """Counts the elements that are past their limit, and keeps the one that took most of it."""

    def __init__(self) -> None:
        self.misses = 0
        self.used = 0.0
        self.position = 0
        self.error = -1.0  # so that the first element seen is kept
        self.limit: float | None = None

    def may_change(self, most_used: float) -> bool:
        """Whether a chunk could hold a miss or a new worst element. Most chunks of a large output cannot."""
        return most_used > min(self.used * (1 + 1e-6), 0.999)  # with margins for the bound's own rounding

    def add(self, chunk: Chunk, limit: Array | float) -> None:
        if isinstance(limit, np.ndarray):
            at = self._furthest(chunk.error, limit) if chunk.max_error else 0
            limit_there = float(limit[at])
        else:
            at, limit_there = int(chunk.error.argmax()), limit
        error = float(chunk.error[at])
        used = share_of(error, limit_there)
        if used > 1:
            self.count(chunk, ~(chunk.error / limit <= 1) & (chunk.error > 0))
        self.keep(chunk, at, used, limit_there)

    @staticmethod
    def _furthest(error: Array, limit: Array) -> int:
        used = error / limit
        at = int(used.argmax())
        if used[at] < math.inf:
            return at
        # A limit of zero, or an overflow. Among elements infinitely far past theirs, take the largest error.
        used[error == 0] = 0
        beyond = ~(used < math.inf)
        return int((np.where(beyond, error, 0) if beyond.any() else used).argmax())

    def count(self, chunk: Chunk, missed: Array) -> None:
        if chunk.values.parts == 2:
            missed = missed[::2] | missed[1::2]
        self.misses += int(np.count_nonzero(missed))

    def keep(self, chunk: Chunk, at: int, used: float, limit: float | None) -> None:
        self.note(chunk.position(at), float(chunk.error[at]), used, limit)

    def note(self, position: int, error: float, used: float, limit: float | None) -> None:
        if (used, error) > (self.used, self.error):
            self.position, self.used, self.error, self.limit = position, used, error, limit

    def add_without_limit(self, chunk: Chunk) -> None:
        """For rules on the output as a whole: keep the largest error, and count the elements that differ."""
        self.count(chunk, chunk.error > 0)
        self.keep(chunk, int(chunk.error.argmax()), 0.0, None)


@dataclass
class Verdict:
    gauge: Gauge
    limit_used: float = 0.0
    reasons: tuple[str, ...] = ()  # none for a pass
    findings: tuple[Finding, ...] = ()

    def require(self, what: str, value: float, limit: float, *, below: bool = False) -> None:
        """Hold a figure of the whole output to a limit, which it may reach unless it must stay `below`."""
        used = share_of(abs(value), limit)
        self.limit_used = max(self.limit_used, used)
        if used > 1 or (below and used == 1):
            self.reasons += (f"{what} is {value:.3g}, limit {limit:.3g}",)


class Rule(ABC):
    rounds_golden = False  # to the output's dtype, before anything is measured
    uses_benchmark = False  # without one, a chunk may hold only the elements that differ

    def __init__(self) -> None:
        self.gauge = Gauge()

    @abstractmethod
    def add(self, chunk: Chunk) -> None: ...

    @abstractmethod
    def verdict(self, totals: Totals, size: int) -> Verdict:
        """`size` counts the elements that were finite on both sides."""


class Tolerance(Rule):
    """`|a-g| <= atol + rtol*|g|` for all elements, or all but a share of them."""

    fault = "are past the limit"
    cap, cap_ulps = math.inf, 0.0  # no element may be past both

    def __init__(self, *, rtol: float = 0.0, atol: float = 0.0, may_miss: float = 0.0) -> None:
        super().__init__()
        self.rtol, self.atol, self.may_miss = rtol, atol, may_miss

    def limit(self, chunk: Chunk) -> Array | float:
        if not self.rtol:
            return self.atol
        limit = chunk.magnitude() * self.rtol
        limit += self.atol
        return limit

    def ignores(self, chunk: Measures) -> bool:
        """Whether these figures show that its elements would change nothing here. No limit is below `max_share`'s."""
        return not self.gauge.may_change(min(self.most_used(chunk), chunk.max_share))

    def most_used(self, chunk: Measures) -> float:
        """A bound, from the metrics alone, on the share of its limit that any element of the chunk takes."""
        if not chunk.max_relative:
            return share_of(chunk.max_error, self.atol)
        # No error exceeds the largest, nor the largest relative one times its golden. The two meet here.
        magnitude = chunk.max_error / chunk.max_relative
        among_subnormals = min(chunk.max_error, chunk.max_relative * chunk.grid.smallest_normal)
        return max(share_of(chunk.max_error, self.atol + self.rtol * magnitude), share_of(among_subnormals, self.atol))

    def add(self, chunk: Chunk) -> None:
        if chunk.values.start == 0 or self.gauge.may_change(self.most_used(chunk)):
            self.gauge.add(chunk, self.limit(chunk))

    def verdict(self, totals: Totals, size: int) -> Verdict:
        misses = self.gauge.misses
        allowed = math.floor(self.may_miss * size + 1e-9)  # 1 - 0.9 is a little under 0.1
        verdict = Verdict(self.gauge, misses / allowed if misses and allowed else self.gauge.used)
        if misses > allowed:
            allowance = f", where {allowed} may be" if allowed else ""
            verdict.reasons = (f"{misses} of {size} elements {self.fault}{allowance}",)
        return verdict


class Equal(Tolerance):
    """The golden's own values, once it is rounded to the output's dtype."""

    rounds_golden = True
    fault = "differ"


class SameBits(Equal):
    """Equal, and zeros have the same sign."""

    def ignores(self, chunk: Measures) -> bool:
        return False

    def add(self, chunk: Chunk) -> None:
        super().add(chunk)
        if chunk.grid.is_float:
            other_zero = (np.signbit(chunk.values.actual) != np.signbit(chunk.values.expected)) & (chunk.error == 0)
            if other_zero.any():
                self.gauge.count(chunk, other_zero)
                self.gauge.keep(chunk, int(other_zero.argmax()), math.inf, 0.0)


class ErrorAndBalance(Tolerance):
    """`|a-g| <= error * max(1, |g|)`, and errors that do not lean to one side."""

    def __init__(self, error: float, balance: float) -> None:
        super().__init__(rtol=error)
        self.balance = balance

    def limit(self, chunk: Chunk) -> Array:
        return at_least(chunk.magnitude(), 1) * self.rtol

    def most_used(self, chunk: Measures) -> float:
        return share_of(min(chunk.max_error, chunk.max_relative), self.rtol)

    def verdict(self, totals: Totals, size: int) -> Verdict:
        verdict = super().verdict(totals, size)
        verdict.require("the error balance", totals.balance, self.balance)
        return verdict


class CappedTolerance(Tolerance):
    """Most elements within rtol and atol, and every one within a fixed cap or a number of ULP."""

    def __init__(self, *, rtol: float, atol: float, may_miss: float, cap: float, cap_ulps: float) -> None:
        super().__init__(rtol=rtol, atol=atol, may_miss=may_miss)
        self.cap, self.cap_ulps = cap, cap_ulps
        self.cap_gauge = Gauge()

    def _may_reach_cap(self, chunk: Measures) -> bool:
        bound = min(share_of(chunk.max_error, self.cap), share_of(chunk.max_ulp, self.cap_ulps), chunk.max_cap_share)
        return self.cap_gauge.may_change(bound)

    def ignores(self, chunk: Measures) -> bool:
        return super().ignores(chunk) and not self._may_reach_cap(chunk)

    def add(self, chunk: Chunk) -> None:
        super().add(chunk)
        if self._may_reach_cap(chunk):
            self.cap_gauge.add(chunk, at_least(chunk.ulps(self.cap_ulps), self.cap))

    def verdict(self, totals: Totals, size: int) -> Verdict:
        verdict = super().verdict(totals, size)
        verdict.limit_used = max(verdict.limit_used, self.cap_gauge.used)
        if misses := self.cap_gauge.misses:
            in_ulps = f" and {self.cap_ulps:g} ULP" if self.cap_ulps else ""
            verdict.reasons += (f"{misses} of {size} elements are past the cap of {self.cap:g}{in_ulps}",)
            verdict.gauge = self.cap_gauge
            verdict.gauge.misses = max(misses, self.gauge.misses)
        return verdict


class MeanAndMaxRelative(Rule):
    """With `r = |a-g| / (|g| + 1e-7)`: the mean of r (MERE) and its maximum (MARE) stay below their limits."""

    def __init__(self, mean_limit: float, max_limit: float) -> None:
        super().__init__()
        self.mean_limit, self.max_limit = mean_limit, max_limit
        self.sum = 0.0

    def add(self, chunk: Chunk) -> None:
        divisor = chunk.magnitude() + 1e-7
        self.sum += total(chunk.error / divisor)
        divisor *= self.max_limit
        self.gauge.add(chunk, divisor)

    def verdict(self, totals: Totals, size: int) -> Verdict:
        verdict = Verdict(self.gauge)
        largest = self.gauge.used * self.max_limit if self.max_limit else self.gauge.used
        verdict.require("the mean relative error (MERE)", totals.mean(self.sum), self.mean_limit, below=True)
        verdict.require("the largest relative error (MARE)", largest, self.max_limit, below=True)
        return verdict
