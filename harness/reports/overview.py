"""What the short reports need from a run's results, gathered in one pass."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from harness.core.results import RED, Result, RunWarning
from harness.reports.text import largest

FAILURES_KEPT = 100
SLOWEST_KEPT = 20
ACCEPTED_NO_CALL = "accepted_no_call"


@dataclass
class Tally:
    """The results of one operator."""

    counts: Counter[str] = field(default_factory=Counter)
    max_abs_error: float | None = None
    limit_used: float | None = None
    refusals: int = 0  # that were expected, and so passed
    has_accepted: bool = False

    def add(self, result: Result) -> None:
        self.counts[result.status] += 1
        self.refusals += result.status == "passed" and not result.outputs
        self.has_accepted |= result.accepted or bool(result.outputs)
        for metric in ("max_abs_error", "limit_used"):
            value, so_far = largest(result, metric), getattr(self, metric)
            if value is not None and (so_far is None or value > so_far):
                setattr(self, metric, value)


class Overview:
    def __init__(self, results: Iterable[Result], known_failures: Collection[str]) -> None:
        self.operators: defaultdict[str, Tally] = defaultdict(Tally)
        self.failures: list[Result] = []  # the first few, less those that the baseline knows
        self.red = 0  # how many there are in all
        self.unverified: Counter[str] = Counter()  # by reason
        self.warnings: Counter[str] = Counter()  # by kind
        self.suppliers: defaultdict[str, set[str]] = defaultdict(set)  # the names that each plugin or library gave
        times: list[tuple[float, str]] = []
        for result in results:
            self.operators[result.op].add(result)
            if result.status in RED and result.id not in known_failures:
                self.red += 1
                self.failures += [result] * (self.red <= FAILURES_KEPT)
            elif result.status == "unverified":
                self.unverified[result.reason] += 1
            if result.device_time_us is not None:
                times.append((result.device_time_us, result.id))
            if result.findings:
                self.warnings.update({finding.kind for finding in result.findings if finding.warning})
            for source in (result.golden, result.device, result.kernel, *result.launched):
                if source and source.is_supplied:
                    self.suppliers[source.file].add(source.name)
        self.timed = len(times)
        self.slowest = heapq.nlargest(SLOWEST_KEPT, times)

    @property
    def run_warnings(self) -> list[RunWarning]:
        return [
            RunWarning(
                ACCEPTED_NO_CALL,
                f"{op} accepted no call in this run, so the {tally.refusals:,} that passed by an expected refusal "
                "would also pass on an operator that refuses everything",
            )
            for op, tally in self.operators.items()
            if tally.refusals and not tally.has_accepted
        ]
