"""`harness debug` in the parent process: pick the case, have it run and examined, and tell the outcome."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

from harness.cases import formats, selection
from harness.cases.loader import load_cases
from harness.comparison import names as standards
from harness.core import codec
from harness.core.case import Case, StandardSpec
from harness.core.errors import CaseError, HarnessError, Skipped, Unverified
from harness.core.results import BackendLabel, Result
from harness.core.settings import Settings
from harness.debug import offline
from harness.debug.examination import DeviceUse, Explanation, examine
from harness.debug.lab import EXPERIMENT_SECONDS
from harness.debug.minimal import write_minimal
from harness.debug.predecessors import after_predecessors
from harness.debug.stepping import SteppingWorkbench
from harness.registry.backend import Backend, backend_for, label_of
from harness.registry.workbench import Workbench
from harness.reports import folder
from harness.reports.baseline import Baseline
from harness.reports.files import write_reports
from harness.reports.last_failed import LastFailed
from harness.reports.report import Report, summarise
from harness.reports.text import failure_lines, figure, from_here, share
from harness.runner.idle import DEVICE_SIDE, because, idle_warnings
from harness.runner.planning import Planner
from harness.runner.pool import Order, Pool, prepare
from harness.runner.retiming import retimed
from harness.trial import saved
from harness.trial.steps import run_case

_CANDIDATES_LISTED = 20
_SLACK_SECONDS = 60
_IDLE = because("debug runs one case on this machine", ("jobs", "resume", "ray", "diagnose_seconds"))
_IDLE_WHEN_SAVED = because(
    "a saved failure is only judged again, and -k picks it",
    (
        *DEVICE_SIDE,
        *("tags", "exclude_tags", "ops", "dtypes", "first", "max_elements", "shard", "last_failed"),
        *("seed", "timeout", "memory_mb", "save_failures_mb", "golden_cache", "require_backend", "strict_xfail"),
    ),
)


@dataclass(frozen=True)
class Request:
    """What `debug` takes beyond the settings of a run."""

    standard: StandardSpec | None = None
    shrink_seconds: float | None = None  # None does not shrink
    pdb: bool = False
    under_gdb: bool = False


class Debugger:
    def __init__(self, settings: Settings, request: Request, say: Callable[..., None]) -> None:
        self._settings = settings
        self._request = request
        self._say = say
        self._started = time.monotonic()
        self._baseline: Baseline | None = None

    def debug(self, paths: Sequence[Path]) -> Report:
        if len(paths) == 1 and (found := saved.find(paths[0])):
            return self._debug_saved(found)
        settings = self._settings
        loaded = load_cases(paths, settings)
        case = offline.with_standard(self._the_case(loaded), self._request.standard)
        if self._request.standard and not case.plugins:
            _require_known(self._request.standard, settings)
        backend = backend_for(settings)
        label = label_of(backend)
        if backend is None and (self._request.pdb or self._request.shrink_seconds):
            raise HarnessError("--pdb and --shrink need a device side, which --golden-only leaves out")
        self._begin(label, case.id, settings.seed)
        idle = _IDLE | because("--pdb runs the case in this process, with no limit", ["timeout"] * self._request.pdb)
        for line in idle_warnings(settings, backend, idle):
            self._say(line)
        planner = Planner(settings, label.name)
        with folder.claim(settings.out):
            order = planner.order(case)
            case = self._bound(case, backend) if isinstance(order, Order) and case.extra else case
            result, explanation, use = (
                (order, Explanation(), None) if isinstance(order, Result) else self._run(case, backend)
            )
            if backend and result.status == "passed" and not self._request.pdb:
                failure, replayed = after_predecessors(case, loaded, settings, backend)
                result = failure or result
                explanation = replace(explanation, findings=replayed.findings, notes=explanation.notes + replayed.notes)
            # The prefill that such an output was built on would pass for an offset.
            if uncleared := tuple(finding for finding in result.findings if finding.kind == "uncleared_output"):
                explanation.findings = uncleared
            result = replace(result, findings=(*result.findings, *explanation.findings))
            finished = planner.finish(case, result)
            finished = replace(finished, rerun="") if self._request.standard else finished
            # Under another standard a pass says nothing of the case as it is written.
            LastFailed(settings.out).record([] if self._request.standard else [finished])
            report = self._conclude(finished, explanation, label)
            if backend and self._request.shrink_seconds:
                lines: Iterable[str] = [f"nothing to shrink: {_unshrinkable(case, result)}"]
                if use and not _unshrinkable(case, result):
                    lines = write_minimal(case, result, use, settings, backend, self._request.shrink_seconds)
                self._section("Smallest case", lines)
        return report

    def _debug_saved(self, found: dict[str, Path]) -> Report:
        if self._request.pdb or self._request.shrink_seconds:
            raise HarnessError(
                f"--pdb and --shrink run the case: give them the saved {saved.CASE_FILE}, not its folder"
            )
        text = self._settings.keyword
        ids = [id_ for id_ in found if text in (id_, id_.partition("::")[2])] or [i for i in found if (text or "") in i]
        _require_one(ids, list(found), text)
        failure = saved.load(found[ids[0]])
        self._begin(failure.backend, failure.id, failure.seed)
        self._say(f"saved in {failure.folder}; no device runs now")
        for line in idle_warnings(self._settings, None, _IDLE | _IDLE_WHEN_SAVED):
            self._say(line)
        result, explanation = offline.judge_saved(failure, self._settings, self._request.standard)
        self._settings = replace(self._settings, seed=failure.seed)
        with folder.claim(self._settings.out):
            LastFailed(self._settings.out).record(
                ()
            )  # no device ran, but the report that it may start from is replaced
            return self._conclude(result, explanation, failure.backend)

    def _the_case(self, loaded: list[Case]) -> Case:
        settings, text = self._settings, self._settings.keyword
        failed = LastFailed(settings.out).among(loaded, settings) if settings.last_failed else None
        named = [case for case in loaded if case.name == text]
        cases = selection.shard(selection.select(named or loaded, settings, failed), settings)
        _require_one([case.id for case in cases], [case.id for case in loaded], text)
        return cases[0]

    def _bound(self, case: Case, backend: Backend | None) -> Case:
        """Experiments edit the case, so a worker completes it first. If that fails, the run will say why."""
        prepare([case], backend, self._say)
        with Pool(replace(self._settings, jobs=1), backend, _bound_if_possible) as pool:
            answer = pool.run_one(case)
        return answer if isinstance(answer, Case) else case

    def _run(self, case: Case, backend: Backend | None) -> tuple[Result, Explanation, DeviceUse | None]:
        """The verdict and the examination run apart, so that no experiment can cost the verdict."""
        settings = replace(self._settings, jobs=1)
        prepare([case], backend, self._say)
        if backend and self._request.pdb:
            return *self._step_through(case, backend), None
        if backend and self._request.under_gdb:  # in this process, and once
            backend.open(settings.devices[0])
            return run_case(case, Workbench(replace(settings, repeat=1), backend)), Explanation(), None

        def run_alone(cases: list[Case]) -> list[tuple[Case, Result]]:
            with Pool(settings, backend) as pool:
                return list(pool.run(map(Order, cases)))

        is_slower = self._baseline.is_slower if self._baseline else lambda _: False
        ((_, result),) = retimed(run_alone([case]), is_slower, run_alone)
        if not case.arguments or (result.died and result.status == "error"):
            return result, Explanation(), "none"
        uses: tuple[DeviceUse, ...] = ("none",) if result.died else ("experiments", "replay")
        if any(finding.kind == "crash" and finding.location for finding in result.findings):
            uses = ("replay", "none")  # a model of the chip caught it, and outlives it
        replay_seconds = min(2 * settings.timeout, _SLACK_SECONDS + 20 * result.seconds)
        patient = replace(settings, timeout=replay_seconds + EXPERIMENT_SECONDS)
        notes: list[str] = []
        for use in uses:
            with Pool(patient, backend, partial(examine, use=use)) as pool:
                answer = pool.run_one(case)
            if isinstance(answer, Explanation):
                # A fault that comes and goes must not be pinned on a run that passed.
                findings = answer.findings if result.status == "failed" else ()
                return result, replace(answer, findings=findings, notes=notes + answer.notes), use
            notes.append(f"a further run broke off ({answer.reason}), so the diagnosis goes without such runs")
        return result, Explanation(notes=notes[-1:]), "none"

    def _step_through(self, case: Case, backend: Backend) -> tuple[Result, Explanation]:
        workbench = SteppingWorkbench(self._settings, backend, case)
        backend.open(self._settings.devices[0])
        result = run_case(case, workbench)
        if workbench.has_quit:
            raise KeyboardInterrupt
        explanation = Explanation() if workbench.retiring else examine(case, workbench, "experiments")
        if not workbench.retiring:
            backend.close()
        return result, explanation

    def _begin(self, label: BackendLabel, case_id: str, seed: int) -> None:
        self._baseline = Baseline.of(replace(self._settings, seed=seed), label.name)
        self._say(str(label))
        self._say(f"case: {case_id}, seed: {seed}")

    def _conclude(self, result: Result, explanation: Explanation, label: BackendLabel) -> Report:
        settings = self._settings
        seen = tuple(finding for finding in result.findings if finding not in explanation.findings)
        result = replace(result, findings=seen + explanation.findings)
        report = Report(
            backend=label.name,
            emulated=label.emulated,
            caveat=label.caveat,
            cases=[result],
            summary=summarise({result.status: 1}),
            goldens_ran=result.golden_ran,
            seconds=time.monotonic() - self._started,
            settings=codec.plain(asdict(settings)),
        )
        if self._baseline:
            # The baseline's run made no diagnosis, so a diagnosis is no new finding.
            changes = self._baseline.changes([replace(result, findings=seen)])
            report = replace(report, changes=changes, setup_warnings=self._baseline.warnings)
        write_reports(report, settings.out)

        for title, lines in explanation.sections.items():
            self._section(title, lines)
        self._section(
            f"Verdict: {result.status}", [*_verdict_lines(replace(result, findings=seen)), f"reports: {settings.out}"]
        )
        if explanation.findings or any(not output.passed for output in result.outputs):
            causes = [f"{finding.kind}: {finding.message}" for finding in explanation.findings]
            self._section("Diagnosis", [*(causes or ["no known pattern"]), *(f"note: {n}" for n in explanation.notes)])
        elif explanation.notes:
            self._section("Notes", explanation.notes)
        if worse := [f"{change.kind}: {change.message}" for change in report.changes or () if change.is_regression]:
            self._section("Against the baseline", worse)
        return report

    def _section(self, title: str, lines: Iterable[str]) -> None:
        self._say(f"\n{title}", "bold")
        for line in lines:
            self._say(f"  {from_here(line)}")


def _bound_if_possible(case: Case, workbench: Workbench) -> Case:
    try:
        return formats.bound(case, workbench)
    except (CaseError, Skipped, Unverified):
        return case


def _verdict_lines(result: Result) -> list[str]:
    passed = [
        f"{output.name}: passes {output.standard}, largest error {figure(output.max_abs_error)}, "
        f"limit used {share(output.limit_used)}"
        for output in result.outputs
        if output.passed
    ]
    return passed + [line for line in failure_lines(result) if line]


def _unshrinkable(case: Case, result: Result) -> str:
    if result.status != "failed":
        return f"the case's status is {result.status}, and only a failure of the device side is shrunk"
    if any(output.file for output in case.outputs):
        return "its expected outputs come from files, which fit these inputs only"
    if result.ran_after:
        return "the case passes alone"
    return "" if case.arguments else "the case has no inputs of its own"


def _require_known(standard: StandardSpec, settings: Settings) -> None:
    try:
        standards.resolve(standard, settings.standards)
    except ValueError as error:
        raise HarnessError(str(error)) from None


def _require_one(matching: list[str], everything: list[str], text: str | None) -> None:
    if len(matching) == 1:
        return
    shown = matching or everything
    listing = "".join(f"\n  {case_id}" for case_id in shown[:_CANDIDATES_LISTED])
    listing += f"\n  and {len(shown) - _CANDIDATES_LISTED:,} more" if shown[_CANDIDATES_LISTED:] else ""
    if matching:
        raise HarnessError(f"debug needs exactly one case, and {len(matching):,} match; pick one with -k:{listing}")
    raise HarnessError(f"no case matches{'' if text is None else f' -k {text}'}; there are:{listing}")
