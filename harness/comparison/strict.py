"""The `strict` rule: every element is held to its own size, and what misses gets a closer look."""

from __future__ import annotations

import math
from abc import abstractmethod
from contextlib import suppress
from functools import cached_property

import numpy as np
import torch

from harness.comparison import allowances, scale
from harness.comparison.allowances import Misses
from harness.comparison.chunks import Array
from harness.comparison.metrics import ROUNDING, Chunk, Measures, Totals, at_least, grid_of
from harness.comparison.rules import Equal, Tolerance, Verdict, share_of
from harness.comparison.scan import scan
from harness.comparison.standard import FP32_NOISE, FP64_NOISE, INTERMEDIATES, Limits, Pair
from harness.core.results import Comparison, Finding

# What a value near 1 loses in a few operations, as a share of `noise`: 2^-22 in fp32.
_SMALL_ERROR = 2**-8
_A_FEW = 16  # such errors

# Further misses get no closer look, which bounds the memory that a wholly wrong output takes.
MOST_MISSES = 2**23


@np.errstate(all="ignore")
def judge_floats(pair: Pair, limits: Limits, standard: str) -> Comparison:
    has_options = limits != Limits()
    rounds_to_fp8 = pair.actual.element_size() == 1 and (pair.quantised or pair.expected.element_size() == 1)
    if not has_options and (pair.exact or (rounds_to_fp8 and pair.reruns)):
        return scan(pair, Exact(pair, limits), standard)
    comparison = scan(pair, OwnTerms(pair, limits), standard)
    if has_options or not comparison.max_abs_error or pair.actual.is_complex():
        return comparison
    if pair.reruns is None:
        is_stepped = comparison.max_abs_error >= 0.5 and scale.holds_whole_numbers(pair.expected, pair.actual.dtype)
        return scan(pair, Stepped(pair, limits), standard) if is_stepped else comparison
    if not pair.reruns.only_picks_or_rounds(pair, comparison):
        return comparison
    fits = scale.fits(pair.expected, pair.actual.dtype)
    return scan(pair, Exact(pair, limits) if fits else Stepped(pair, limits), standard)


class _TwoLooks(Tolerance):
    """Keeps the elements that miss the first limit, so that the verdict can give each a limit of its own."""

    def __init__(self, pair: Pair, limits: Limits) -> None:
        super().__init__()
        self.pair, self.limits = pair, limits
        self._kept: list[tuple[Array, Array, Array]] = []
        self._room = MOST_MISSES
        self._small = 0

    @abstractmethod
    def look_closer(self, misses: Misses) -> tuple[Finding, ...]:
        """Raise the limits of the misses that good arithmetic can account for."""

    @property
    def small_error(self) -> float:
        """A miss of at most this size only warns."""
        return 0.0

    def advice(self, misses: Misses) -> str:
        return ""

    def add(self, chunk: Chunk) -> None:
        if chunk.values.start and not self.gauge.may_change(self.most_used(chunk)):
            return
        limit = self.limit(chunk)
        if chunk.max_error and len(missed := (chunk.error > limit).nonzero()[0]):
            limit = limit if isinstance(limit, np.ndarray) else np.full(len(chunk.error), limit)
            if self._room > 0:
                self._room -= len(missed)
                self._kept.append((chunk.places(missed), chunk.error[missed], limit[missed]))
            else:
                missed = missed[chunk.error[missed] <= self._warned_up_to]
                self._small += len(missed)
            limit[missed] = math.inf
        self.gauge.add(chunk, limit)

    @property
    def _warned_up_to(self) -> float:
        return 0.0 if self.pair.fail_small_errors else self.small_error

    def verdict(self, totals: Totals, size: int) -> Verdict:
        if not self._kept:
            return super().verdict(totals, size)
        misses = Misses(self.pair, *(np.concatenate(column) for column in zip(*self._kept, strict=True)))
        self._kept.clear()
        findings: tuple[Finding, ...] = ()
        with suppress(MemoryError):  # the misses then stand, where an error would skip the case
            findings = self.look_closer(misses)
        if misses.open.any():
            small = misses.open & (misses.error <= misses.limit + self._warned_up_to)
            self._small += misses.count(small)
            misses.limit[small] += self._warned_up_to
        if self._small:
            count, most = f"{self._small} of {size} elements", f"{self.small_error:.2g}"
            message = f"{count} of {self.pair.name} are wrong in their own terms, but by less than {most}"
            findings += (Finding("small_errors", message, warning=True),)
        self.gauge.misses += misses.count(misses.open)
        at = misses.furthest()
        error, limit = float(misses.error[at]), float(misses.limit[at])
        self.gauge.note(int(misses.places[at]) // misses.parts, error, share_of(error, limit), limit)
        verdict = super().verdict(totals, size)
        verdict.findings = findings
        if verdict.reasons and (advice := self.advice(misses)):
            verdict.reasons += (advice,)
        return verdict


class Exact(_TwoLooks, Equal):
    """The golden's own values, except where its arithmetic ends too near a step to say on which side."""

    def look_closer(self, misses: Misses) -> tuple[Finding, ...]:
        return allowances.at_steps(misses, self.limits, between=False)


class OwnTerms(_TwoLooks):
    """`|a-g| <= max((ulps + 1/2) * ULP(g), noise * |g|)`, and more for an element whose terms cancel."""

    def __init__(self, pair: Pair, limits: Limits) -> None:
        super().__init__(pair, limits)
        self.grid = grid_of(pair.actual.dtype)
        self.usual_noise = FP64_NOISE if self.grid.dtype == torch.float64 else FP32_NOISE
        self.steps = (1 if limits.ulps is None else limits.ulps) + ROUNDING
        self.noise = self.usual_noise if limits.noise is None else limits.noise
        # With a magnitude, or with less noise than usual, the case has said all that may be allowed.
        self.is_given = limits.magnitude is not None or self.noise < self.usual_noise
        if limits.intermediate:
            self.noise = max(self.noise, limits.coarseness or 0)

    def limit(self, chunk: Chunk) -> Array:
        magnitude = chunk.magnitude()
        if chunk.values.parts == 2:  # complex arithmetic mixes the parts, so the larger sets the noise of both
            magnitude = np.maximum(magnitude[::2], magnitude[1::2]).repeat(2)
        limit = at_least(magnitude, self.limits.magnitude) if self.limits.magnitude else magnitude
        limit *= self.noise
        return np.maximum(limit, chunk.ulps(self.steps), out=limit)

    def most_used(self, chunk: Measures) -> float:
        # The relative error understates that of subnormals, which counts where they are all there is.
        of_noise = (
            share_of(chunk.max_relative, self.noise) if chunk.max_error >= self.grid.smallest_normal else math.inf
        )
        return min(of_noise, chunk.max_ulp / self.steps)

    @cached_property
    def sizes(self) -> scale.Sizes:
        return scale.sizes_of(self.pair.expected, self.grid)

    @cached_property
    def small_error(self) -> float:
        # Among results that are all tiny, nothing near 1 has been lost, and such an error would hide everything.
        if self.is_given or not scale.reaches(self.pair.expected, self.usual_noise):
            return 0.0
        small = self.usual_noise * _SMALL_ERROR
        if self.pair.reruns is None and self.sizes.has_both_signs:  # sums may lie behind the small values
            return max(small, self.noise * min(self.sizes.typical, 1))
        return small

    def look_closer(self, misses: Misses) -> tuple[Finding, ...]:
        if self.limits.magnitude is not None:
            return ()
        of_the_output = self.noise * self.sizes.of_terms
        if self.pair.reruns is None or self.limits.noise is not None:
            # The usual noise has a wide margin over one rounding error, and that of an intermediate has none.
            np.maximum(misses.limit, of_the_output * (4 if self.limits.intermediate else 1), out=misses.limit)
        if self.pair.reruns is None or self.is_given:
            return ()
        if self.limits.coarseness is None:
            allowances.at_a_glance(misses, self.noise, of_the_output, self.small_error)
        if (misses.error > misses.limit + self._warned_up_to).any():
            return allowances.in_depth(misses, self.limits, self.usual_noise, self._warned_up_to)
        return ()

    def advice(self, misses: Misses) -> str:
        """For many errors, none of which is beyond what one rounding of the terms would give."""
        if self.limits != Limits() or self.grid.dtype == torch.float64 or np.count_nonzero(misses.open) < 2:
            return ""
        error, expected = misses.error[misses.open], misses.expected[misses.open]
        if error.max() <= self.small_error:
            return ""
        if error.max() <= _A_FEW * self.small_error:
            return "if the kernel's formula adds small values to 1 by design, give strict `magnitude: 1`"
        largest = (error / np.maximum(np.abs(expected), 2 * self.sizes.typical)).max()
        for dtype in ("bf16",) if self.grid.dtype == torch.bfloat16 else ("fp16", "bf16"):
            if largest <= 3 * INTERMEDIATES[dtype]:
                return f"if the kernel rounds an intermediate to {dtype} by design, say `intermediate: {dtype}`"
        return ""


class Stepped(OwnTerms):
    """For a golden that rounds to steps which the output's dtype does not hold exactly, such as tenths."""

    small_error = 0.0

    def __init__(self, pair: Pair, limits: Limits) -> None:
        super().__init__(pair, limits)
        self.noise = 2 * self.grid.eps if self.grid.eps < FP32_NOISE else 0.0

    def look_closer(self, misses: Misses) -> tuple[Finding, ...]:
        return allowances.at_steps(misses, self.limits, between=True)

    def advice(self, misses: Misses) -> str:
        return ""
