"""A whole audit: choose the cases, examine them in workers, and gather each file's findings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from harness.audit.gaps import find_gaps
from harness.audit.model import CaseAudit, Gap, Suite
from harness.cases import selection
from harness.core.case import Case
from harness.core.coverage import merged
from harness.core.opspec import OpSpec
from harness.core.results import Result
from harness.core.settings import Settings
from harness.registry.backend import asked_for, backend_for
from harness.runner import worker
from harness.runner.planning import Planner
from harness.runner.pool import Order, Pool, prepare


def audit_cases(
    loaded: list[Case], settings: Settings, progress: Callable[[int, int], None], counts_edges: bool = False
) -> list[Suite]:
    """Filters choose the cases that are offered mutants. Gaps are always those of a whole file."""
    chosen = selection.shard(selection.select(loaded, settings), settings)
    audits: dict[str, CaseAudit] = {}
    specs: defaultdict[Path, dict[str, OpSpec]] = defaultdict(dict)
    for case, audit, op_spec in _answers(chosen, settings):
        audits[case.id] = audit
        if op_spec:
            specs[case.file][case.op] = op_spec
        progress(len(audits), len(chosen))
    whole_files = _by_file(loaded)
    missed_keys = _missed_tiling_keys(loaded, settings) if asked_for(settings) == "ascendc" else {}
    return [
        Suite(
            str(file),
            {case.id: audits[case.id] for case in cases},
            [*find_gaps(whole_files[file], specs[file], counts_edges), *missed_keys.get(file, ())],
        )
        for file, cases in _by_file(chosen).items()
    ]


def _missed_tiling_keys(cases: Sequence[Case], settings: Settings) -> dict[Path, list[Gap]]:
    """Only running the cases shows these. An operator's gap goes to the first file that calls it."""
    settings = replace(settings, coverage=True, golden_only=False, save_failures_mb=0)
    backend, planner = backend_for(settings), Planner(settings, "ascendc")
    orders = [order for order in map(planner.order, cases) if isinstance(order, Order)]
    prepare([order.case for order in orders], backend, lambda _: None)
    with Pool(settings, backend) as pool:
        records = {case.id: result.coverage for case, result in pool.run(orders, planner.budget)}
    first_file = {record["op"]: case.file for case in reversed(cases) for record in records.get(case.id, ())}
    gaps: defaultdict[Path, list[Gap]] = defaultdict(list)
    for operator in merged(record for each in records.values() for record in each):
        if missed := operator.tiling_keys.missed:
            message = f"tiling keys of {operator.op} that no case reaches: {', '.join(map(str, missed))}"
            gaps[first_file[operator.op]].append(Gap("tiling_key", operator.op, "tiling_key", message))
    return gaps


def _answers(cases: Sequence[Case], settings: Settings) -> Iterator[tuple[Case, CaseAudit, OpSpec | None]]:
    planner = Planner(settings, "none")
    orders = []
    for case in cases:
        order = planner.order(case)
        if not isinstance(order, Order):
            yield case, _from_result(order), None
        elif audit := _without_golden(case):
            yield case, audit, None
        else:
            orders.append(order)
    if not orders:
        return
    worker.import_torch()
    from harness.audit.examine import examine

    with Pool(settings, None, examine) as pool:
        for case, answer in pool.run(orders, planner.budget):
            if isinstance(answer, Result):  # the worker crashed or hung
                yield case, _from_result(answer), None
            else:
                yield case, answer.audit, answer.op_spec


def _without_golden(case: Case) -> CaseAudit | None:
    """The audit of a case whose golden need not run."""
    if case.file.suffix.lower() == ".py":
        return CaseAudit("skipped", "it is a program that judges its own results")
    if case.expect and case.expect.required:
        return CaseAudit("not_counted", "it expects a refusal")
    if case.xfail is not None:
        return CaseAudit("not_counted", "it is known to fail")
    return None


def _from_result(result: Result) -> CaseAudit:
    return CaseAudit("skipped" if result.status == "skipped" else "error", result.reason)


def _by_file(cases: Sequence[Case]) -> dict[Path, list[Case]]:
    files: defaultdict[Path, list[Case]] = defaultdict(list)
    for case in cases:
        files[case.file].append(case)
    return files
