"""`standard.perf`: the tested node's speed as a ratio to another node's, which must lie above the case's limits."""

from __future__ import annotations

import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from harness.compat.atk.command.selection import Chosen
from harness.core.errors import HarnessError
from harness.core.results import RED, Finding
from harness.reports.report import Report, summarise

Limits = tuple[float, float]  # of the mean ratio, and of each case's

ASSUMED: Limits = (0.95, 0.95)  # for a standard that is only named


@dataclass(frozen=True)
class Speed:
    ratios: list[float | None]  # for each case; None where a node has no time for it
    problems: list[str]
    too_slow: dict[int, str]  # the positions of the cases behind those problems, each with its reason

    @property
    def verdict(self) -> str:
        return "Failed" if self.problems else "Unverified" if None in self.ratios or not self.ratios else "Pass"


def limits_of(item: Chosen) -> Limits:
    standard = item.record.get("standard") if isinstance(item.record, dict) else None
    given: Any = standard.get("perf") if isinstance(standard, dict) else None
    if isinstance(given, dict) and len(given) == 1:
        [(name, numbers)] = given.items()
        given = numbers or name
    if given in (None, "key", "not_key"):
        return ASSUMED
    if not (isinstance(given, list) and len(given) == 2 and all(type(limit) in (int, float) for limit in given)):
        raise HarnessError(f"{item.case.id}: standard.perf must be key, not_key or two ratios, not {given!r:.60}")
    return given[0], given[1]


def judge(limits: Sequence[Limits], tested: Report, rival: Report) -> Speed:
    ratios: list[float | None] = []
    too_slow = {}
    by_limit: dict[float, dict[int, float]] = {}
    problems = []
    for position, ((mean, each), own, other) in enumerate(zip(limits, tested.cases, rival.cases, strict=True)):
        if not (own.device_time_us and other.device_time_us):
            ratios.append(None)
            continue
        ratios.append(ratio := other.device_time_us / own.device_time_us)
        by_limit.setdefault(mean, {})[position] = ratio
        if ratio <= each:
            too_slow[position] = f"has the performance ratio {ratio:.3g}, and needs more than {each:g}"
            problems.append(f"{own.id} {too_slow[position]}")
    for least, found in by_limit.items():
        if (mean := statistics.fmean(found.values())) <= least:
            problems.append(f"the mean performance ratio is {mean:.3g}, and must be more than {least:g}")
            blamed_up_to = max(least, min(found.values()))
            for position, ratio in found.items():
                if ratio <= blamed_up_to:
                    too_slow.setdefault(position, f"has the performance ratio {ratio:.3g}; {problems[-1]}")
    return Speed(ratios, problems, too_slow)


def with_slow_cases_failed(report: Report, speeds: Mapping[str, Speed]) -> Report:
    """So that no report file is green where the command is red. `speeds` are by the other node's label."""
    cases = list(report.cases)
    for label, speed in speeds.items():
        for position, reason in speed.too_slow.items():
            case, finding = cases[position], Finding("too_slow", f"against {label}, it {reason}")
            verdict: Any = {} if case.status in RED else {"status": "failed", "reason": finding.message}
            cases[position] = replace(case, findings=(*case.findings, finding), **verdict)
    return replace(report, cases=cases, summary=summarise(Counter(case.status for case in cases)))
