"""A whole audit: choose the cases, examine them in workers, and gather each file's findings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from harness.audit.gaps import find_gaps
from harness.audit.model import CaseAudit, Suite
from harness.cases import selection
from harness.core.case import Case
from harness.core.opspec import OpSpec
from harness.core.results import Result
from harness.core.settings import Settings
from harness.runner import worker
from harness.runner.planning import Planner
from harness.runner.pool import Order, Pool


def audit_cases(loaded: list[Case], settings: Settings, progress: Callable[[int, int], None]) -> list[Suite]:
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
    return [
        Suite(str(file), {case.id: audits[case.id] for case in cases}, find_gaps(whole_files[file], specs[file]))
        for file, cases in _by_file(chosen).items()
    ]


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
