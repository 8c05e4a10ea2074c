"""Joining the reports of a run's shards."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from harness.core.errors import HarnessError
from harness.core.results import Result
from harness.core.settings import DECISIVE
from harness.reports.report import Report, summarise


def merge(reports: Sequence[Report]) -> Report:
    """The report of the whole run. A set that is not exactly its shards is refused."""
    shards = [report.shard for report in reports if report.shard]
    if not reports or len(shards) != len(reports):
        raise HarnessError("only reports of runs with --shard can be merged")
    first, count = reports[0], shards[0].count
    _require_same("shard count", [shard.count for shard in shards])
    _require_same("backend", [report.backend for report in reports])
    for name in (*DECISIVE, "fail_unverified", "error_growth", "slowdown"):
        _require_same(name, [report.settings.get(name) for report in reports])
    _require_same("use of a baseline", [report.changes is not None for report in reports])
    if len({shard.selection for shard in shards}) > 1:
        raise HarnessError("the shards split different cases: their files, plugins or filters differ")
    present = Counter(shard.index for shard in shards)
    if repeated := [index for index, times in present.items() if times > 1]:
        raise HarnessError(f"shard {repeated[0]}/{count} was given more than once")
    if missing := [f"{index}/{count}" for index in range(1, count + 1) if index not in present]:
        raise HarnessError(f"missing shard {', '.join(missing)}")
    placed: dict[int, Result] = {}
    for report, shard in zip(reports, shards, strict=True):
        if not report.complete or len(report.cases) != len(shard.positions):
            raise HarnessError(f"shard {shard.index}/{count} is not complete; finish it with --resume")
        placed.update(zip(shard.positions, report.cases, strict=True))
    cases = [placed[position] for position in sorted(placed)]
    # Every shard notices a case that is gone.
    changes = tuple(dict.fromkeys(change for report in reports for change in report.changes or ()))
    return Report(
        backend=first.backend,
        emulated=first.emulated,
        caveat=first.caveat,
        cases=cases,
        summary=summarise(Counter(case.status for case in cases)),
        goldens_ran=sum(report.goldens_ran for report in reports),
        seconds=sum(report.seconds for report in reports),
        resumed=sum(report.resumed for report in reports),
        resumed_seconds=sum(report.resumed_seconds for report in reports),
        settings={**first.settings, "shard": None},
        versions=first.versions,
        changes=None if first.changes is None else changes,
        setup_warnings=tuple(dict.fromkeys(warning for report in reports for warning in report.setup_warnings)),
    )


def _require_same(what: str, values: Sequence[object]) -> None:
    if other := [value for value in values if value != values[0]]:
        raise HarnessError(f"the shards differ in {what}: {values[0]} and {other[0]}")
