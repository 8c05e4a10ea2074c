"""`standard.perf`: the tested node's speed as a ratio to another node's, which must lie above the case's limits."""

from __future__ import annotations

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from harness.compat.atk.command.selection import Chosen
from harness.core.errors import HarnessError
from harness.reports.report import Report

Limits = tuple[float, float]  # of the mean ratio, and of each case's

ASSUMED: Limits = (0.95, 0.95)  # for a standard that is only named


@dataclass(frozen=True)
class Speed:
    ratios: list[float | None]  # for each case; None where a node has no time for it
    problems: list[str]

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
    problems = []
    by_limit: dict[float, list[float]] = {}
    for (mean, each), own, other in zip(limits, tested.cases, rival.cases, strict=True):
        if not (own.device_time_us and other.device_time_us):
            ratios.append(None)
            continue
        ratios.append(ratio := other.device_time_us / own.device_time_us)
        by_limit.setdefault(mean, []).append(ratio)
        if ratio <= each:
            problems.append(f"{own.id} has the performance ratio {ratio:.3g}, and needs more than {each:g}")
    for least, found in by_limit.items():
        if (mean := statistics.fmean(found)) <= least:
            problems.append(f"the mean performance ratio is {mean:.3g}, and must be more than {least:g}")
    return Speed(ratios, problems)
