"""What the short reports need from a run's results, gathered in one pass."""

from __future__ import annotations

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from harness.core.results import GOLDEN_ONLY, RED, Result, RunWarning
from harness.reports.groups import Grouping
from harness.reports.text import largest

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

    @property
    def red(self) -> int:
        return sum(self.counts[status] for status in RED)

    def add(self, result: Result) -> None:
        self.counts[result.status] += 1
        self.refusals += result.status == "passed" and not result.outputs
        self.has_accepted |= result.accepted or bool(result.outputs)
        for metric in ("max_abs_error", "limit_used"):
            value, so_far = largest(result, metric), getattr(self, metric)
            if value is not None and (so_far is None or value > so_far):
                setattr(self, metric, value)


class Overview:
    def __init__(self, results: Iterable[Result], known_failures: Collection[str], fails_unverified: bool) -> None:
        self.operators: defaultdict[str, Tally] = defaultdict(Tally)
        self.reasons: defaultdict[str, Counter[str]] = defaultdict(Counter)  # of the skipped and the unverified
        self.warnings: Counter[str] = Counter()  # by kind
        self.suppliers: defaultdict[str, set[str]] = defaultdict(set)  # the names that each plugin or library gave
        times: list[tuple[float, str]] = []
        grouping = Grouping()
        for position, result in enumerate(results):
            self.operators[result.op].add(result)
            if result.status == "passed":
                grouping.add_pass(result)
            elif result.status in RED or (result.status == "unverified" and fails_unverified):
                grouping.add_failure(result, position, result.id in known_failures)
            elif result.status != "xfailed" and result.reason != GOLDEN_ONLY:
                self.reasons[result.status][result.reason] += 1
            if result.device_time_us is not None:
                times.append((result.device_time_us, result.id))
            if result.findings:
                self.warnings.update({finding.kind for finding in result.findings if finding.warning})
            for source in (result.golden, result.device, result.kernel, *result.launched):
                if source and source.is_supplied:
                    self.suppliers[source.file].add(source.name)
        self.groups = list(grouping)
        self.timed = len(times)
        self.slowest = heapq.nlargest(SLOWEST_KEPT, times)

    @property
    def operators_by_urgency(self) -> list[tuple[str, Tally]]:
        """Non-finite outputs first, then by failures, and then those that came nearest to their limit."""

        def urgency(item: tuple[str, Tally]) -> tuple[bool, int, float, str]:
            op, tally = item
            return not (tally.red and tally.max_abs_error == math.inf), -tally.red, -(tally.limit_used or 0), op

        return sorted(self.operators.items(), key=urgency)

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
