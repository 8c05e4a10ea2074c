"""`harness fuzz` in the parent process: search, shrink, and leave the files."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch

from harness.cases import selection, yaml_writer
from harness.cases.loader import FOUND, load_cases
from harness.core import codec
from harness.core.case import Case
from harness.core.coverage import merged
from harness.core.errors import HarnessError
from harness.core.results import Result
from harness.core.settings import Settings
from harness.fuzz.attempt import VARIANT_MARK
from harness.fuzz.causes import Failure, shrunk_causes
from harness.fuzz.search import Budget, Outcome, Search
from harness.registry.backend import Backend, backend_for, label_of
from harness.reports import folder
from harness.reports.files import write_reports
from harness.reports.report import FAILED, GOOD, INTERRUPTED, NOTHING_VERIFIED, Report, summarise
from harness.reports.text import failure_lines
from harness.runner.idle import because, idle_warnings
from harness.runner.planning import Planner
from harness.runner.pool import prepare

_IDLE = because(
    "fuzz runs cases of its own making on this machine",
    ("baseline", "resume", "last_failed", "ray", "perf", "save_failures_mb", "golden_cache", "diagnose_seconds"),
)
_REASONS_LISTED = 5


@dataclass(frozen=True)
class Request:
    """What `fuzz` takes beyond the settings of a run."""

    budget: Budget
    shrink_seconds: float
    save: Path | None = None


def fuzz(paths: Sequence[Path], given: Settings, request: Request, say: Callable[[str], None]) -> int:
    """Returns the exit status."""
    started = time.monotonic()
    torch.set_num_threads(1)  # this process forks, which torch's threads do not survive
    cases = selection.shard(selection.select(load_cases(paths, given), given), given)
    plain_backend = backend_for(given)
    if plain_backend is None:
        raise HarnessError("fuzz needs a device side, which --golden-only leaves out")
    if request.save and not plain_backend.builds_source:
        raise HarnessError("--save keeps the cases that reach new lines of Ascend C source: give --source")
    if request.save and request.save.exists():
        raise HarnessError(f"{request.save} exists, and is not overwritten; choose another --save")
    # The seed goes into each case, so that the files that are written need no --seed.
    plain = replace(given, seed=0, perf=False, save_failures_mb=0, golden_cache=None, baseline=None)
    cases = [replace(case, seed=f"{given.seed}/{case.seed or case.name}") if given.seed else case for case in cases]
    guided = replace(plain, coverage=plain_backend.builds_source)
    backend = backend_for(guided)
    assert backend is not None
    say(str(label_of(backend)))
    for line in idle_warnings(given, backend, _IDLE):
        say(line)
    say(f"cases: {len(cases):,}, seed: {given.seed}")
    with folder.claim(given.out):
        (given.out / FOUND).unlink(missing_ok=True)
        prepare(cases, backend, say)
        outcome = Search(guided, backend, given.seed, request.budget, say).run(cases)
        for line in _summary(outcome):
            say(line)
        if request.save and outcome.kept:
            _write(
                request.save, [case for case, _ in outcome.kept], "Cases that reach lines or keys that the suite missed"
            )
            say(f"wrote {request.save}")
        seconds = 0 if outcome.interrupted else request.shrink_seconds
        causes = shrunk_causes(outcome.failures, guided, backend, seconds)
        causes = [_named(cause, number) for number, cause in enumerate(causes, 1)]
        if causes:
            _tell_found(causes, plain, backend, say)
        report = _report(outcome, causes, given, backend, time.monotonic() - started)
        write_reports(report, given.out)
    errors = [result for _, result in outcome.own if result.status == "error"]
    for result in errors[:_REASONS_LISTED]:
        say(f"error in the suite's own {result.id}: {result.reason}")
    say(f"reports: {given.out}")
    say(f"{len(causes)} cause{'s' * (len(causes) != 1)} of failure in {report.seconds:.1f} s, on {backend.name}")
    if causes or errors or report.exit_status == FAILED:
        return FAILED
    return INTERRUPTED if outcome.interrupted else GOOD if outcome.counts["passed"] else NOTHING_VERIFIED


def _summary(outcome: Outcome) -> Iterator[str]:
    own = Counter(result.status for _, result in outcome.own)
    yield f"the suite's own cases: {', '.join(f'{count:,} {status}' for status, count in own.items()) or 'none'}"
    counts = ", ".join(f"{count:,} {word}" for word, count in outcome.counts.most_common())
    yield f"variants: {counts or 'none, since no case that can be varied had its outputs compared'}"
    for reason, count in outcome.reasons.most_common(_REASONS_LISTED):
        yield f"  {count:,} {reason[:200]}"
    before = merged(record for _, result in outcome.own for record in result.coverage)
    after = merged(record for _, result in (*outcome.own, *outcome.kept) for record in result.coverage)
    lines_before = {each.op: each.lines[0] for each in before}
    for each in after:
        reached, total = each.lines
        lines = f"{lines_before.get(each.op, 0):,} -> {reached:,} of {total:,}"
        yield f"{each.op}: lines {lines}, tiling keys {each.tiling_keys}"
    if after:
        yield f"{len(outcome.kept)} variants reached something new"


def _named(cause: Failure, number: int) -> Failure:
    """Under another name, with the same data."""
    case = cause.case
    name = f"found{number}_{case.name.partition(VARIANT_MARK)[0]}"
    case = replace(case, name=name, id=f"{FOUND}::{name}", seed=case.seed or case.name)
    return replace(cause, case=case, result=replace(cause.result, id=case.id))


def _tell_found(causes: Sequence[Failure], settings: Settings, backend: Backend, say: Callable[[str], None]) -> None:
    for cause in causes:
        shapes = ", ".join(f"{name} {spec.dtype} {list(spec.shape)}" for name, spec in cause.case.named_tensors())
        say(f"\n{cause.case.name}: {cause.count:,} like it; {shapes}")
        for line in filter(None, failure_lines(cause.result)):
            say(f"  {line}")
    path, cases = settings.out / FOUND, [cause.case for cause in causes]
    plugins = tuple(dict.fromkeys(plugin for case in cases for plugin in case.plugins))
    planner = Planner(replace(settings, plugins=plugins), backend.name)
    command = planner.file_command("run", path)
    _write(path, cases, f"One failing case for each cause. To run them: {command}")
    say(f"\nwrote {path}\n{command}")


def _write(path: Path, cases: Sequence[Case], comment: str) -> None:
    with folder.writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    with folder.replacing(path) as stream:
        stream.write(f"# {' '.join(comment.splitlines())}\n{yaml_writer.dump(cases, path.parent)}")


def _report(
    outcome: Outcome, causes: Sequence[Failure], settings: Settings, backend: Backend, seconds: float
) -> Report:
    """Of the suite's own cases, the variants that were kept, and one failure for each cause."""
    results: list[Result] = [result for _, result in (*outcome.own, *outcome.kept)] + [each.result for each in causes]
    if not settings.measures_coverage:
        results = [replace(result, coverage=()) for result in results]
    return Report(
        backend=backend.name,
        emulated=backend.emulated,
        caveat=backend.caveat,
        cases=results,
        summary=summarise(Counter(result.status for result in results)),
        goldens_ran=sum(result.golden_ran for result in results),
        complete=not outcome.interrupted,
        seconds=seconds,
        settings=codec.plain(asdict(settings)),
    )
