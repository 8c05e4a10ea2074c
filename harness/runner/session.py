"""A whole run: choose the cases, run them, and leave the reports."""

from __future__ import annotations

import hashlib
import platform
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict, replace
from importlib.metadata import version

from harness import __version__
from harness.cases import selection
from harness.core import codec
from harness.core.case import Case, result_for
from harness.core.results import RED, Diagnosis, Result
from harness.core.settings import Settings
from harness.registry.backend import Backend, backend_for, label_of
from harness.reports import folder, stale
from harness.reports.baseline import Baseline
from harness.reports.files import write_reports
from harness.reports.history import History
from harness.reports.journal import Journal
from harness.reports.last_failed import LastFailed
from harness.reports.observer import Observer
from harness.reports.report import Report, Shard, summarise
from harness.runner.cluster.driver import Cluster
from harness.runner.idle import idle_warnings
from harness.runner.planning import Planner, in_running_order
from harness.runner.pool import Order, Pool, prepare
from harness.runner.retiming import retimed
from harness.runner.worker import Task

# Takes a closer look at some failures. It comes from a layer above this one.
Diagnoser = Callable[[Iterable[tuple[Case, Result]], Settings, Backend], Iterator[tuple[Result, Diagnosis]]]


def run_cases(
    loaded: list[Case],
    settings: Settings,
    observer: Observer | None = None,
    task: Task | None = None,
    diagnose: Diagnoser | None = None,
) -> Report:
    """Ctrl-C ends the run early, with a report that is not `complete`. `task` replaces `run_case` in local workers."""
    if settings.ray is None:
        return _Session(loaded, settings, observer, None, task).run(diagnose)
    with closing(Cluster(settings)) as cluster:
        return _Session(loaded, settings, observer, cluster, None).run(None)


class _Session:
    def __init__(
        self,
        loaded: list[Case],
        settings: Settings,
        observer: Observer | None,
        cluster: Cluster | None,
        task: Task | None,
    ) -> None:
        """Everything that can refuse the run does so here, before the output folder is made."""
        self._started = time.monotonic()
        self._settings = settings
        self._observer = observer or Observer()
        self._cluster = cluster
        self._task = task
        self._backend = cluster.backend if cluster else backend_for(settings)
        self._label = label_of(self._backend)
        self._baseline = Baseline.of(settings, self._label.name)
        self._planner = Planner(settings, self._label.name, cluster.largest_memory if cluster else None)
        failed = LastFailed(settings.out).among(loaded, settings) if settings.last_failed else None
        self._selected = selection.select(loaded, settings, failed)
        self._cases = selection.shard(self._selected, settings)
        self._left_out = {c.id for c in loaded} - {c.id for c in self._cases} if self._baseline else set()
        self._counts: Counter[str] = Counter()
        self._goldens_ran = 0
        self._resumed, self._resumed_seconds = 0, 0.0
        self._retrying: set[str] = set()  # the ids of an earlier run's failures that no longer hold

    def run(self, diagnose: Diagnoser | None) -> Report:
        settings = self._settings
        self._observer.note(str(self._label))
        for line in idle_warnings(settings, self._backend):
            self._observer.note(line)
        files = len({case.file for case in self._cases})
        self._observer.note(f"cases: {len(self._cases):,}, files: {files:,}, seed: {settings.seed}")
        with folder.claim(settings.out):
            last_failed = LastFailed(settings.out)
            stale.withdraw_reports(settings.out)
            alone = self._failed_after_others()
            last_failed.record(())
            journal = Journal(settings.out)
            try:
                with suppress(KeyboardInterrupt):
                    self._fill(journal, last_failed)
                report = self._report(journal)
                if diagnose and report.complete:
                    report = self._diagnosed(report, journal, diagnose)
            except BaseException:
                journal.abandon()
                raise
            if alone and report.cases[0].status == "passed":
                command = self._planner.command("debug", self._cases[0])
                self._observer.note(f"it passes alone, but failed after {alone} with the same files; try: {command}")
            write_reports(report, settings.out)
            journal.abandon()
        return report

    def _failed_after_others(self) -> str | None:
        """Where the run is of one case: the case after which it last failed, if nothing has changed since."""
        earlier = History(self._settings.out).result_of(self._cases[0]) if len(self._cases) == 1 else None
        is_unchanged = earlier and earlier.status in RED and self._planner.is_unchanged(self._cases[0], earlier)
        return earlier.ran_after if earlier and is_unchanged else None

    def _fill(self, journal: Journal, last_failed: LastFailed) -> None:
        if self._settings.resume:
            self._resume(journal, last_failed)
        elif (self._settings.out / "failures").is_dir():
            from harness.trial import saved  # imports torch

            saved.clear(self._settings.out)
        remaining = [case for case in self._cases if case.id not in journal]
        with closing(self._results(remaining)) as results:
            for case, result in results:
                result = self._planner.finish(case, result)
                last_failed.record([result])
                journal.add(result)
                journal.publish()
                self._count(result)
                self._observer.result(result)
        journal.publish()

    def _resume(self, journal: Journal, last_failed: LastFailed) -> None:
        by_id = {case.id: case for case in self._cases}
        for result in journal.earlier():
            if result.id not in by_id:
                journal.add(result)  # for a later run under a wider filter
            elif self._planner.still_holds(by_id[result.id], result) and not self._is_slower(result):
                last_failed.record([result] if result.status in RED else [])
                journal.add(result)
                self._count(result)
                self._resumed_seconds += result.seconds
            elif result.status in RED:
                self._retrying.add(result.id)
        journal.publish()
        self._resumed = self._counts.total()
        self._observer.note(f"resuming: {self._resumed:,} results still hold")

    def _results(self, cases: list[Case]) -> Generator[tuple[Case, Result], None, None]:
        orders: list[Order] = []
        decided: list[tuple[Case, Result]] = []
        for case in cases:
            order = self._planner.order(case)
            if isinstance(order, Order):
                orders.append(order)
            else:
                decided.append((case, order))
        if self._cluster is None:
            prepare([order.case for order in orders], self._backend, self._observer.note)
        self._observer.started(len(self._cases), self._counts, self._retrying)
        yield from decided
        by_id = {order.case.id: order for order in orders}

        def time_again(suspects: list[Case]) -> Iterator[tuple[Case, Result]]:
            self._observer.note(f"timing again: {len(suspects):,} that seem slower than in the baseline")
            return answers.enter_context(closing(self._answers([by_id[case.id] for case in suspects], jobs=1)))

        with ExitStack() as answers:
            ordered = in_running_order(orders, self._retrying)
            first = answers.enter_context(closing(self._answers(ordered, self._settings.jobs)))
            yield from retimed(first, self._is_slower, time_again)

    def _answers(self, orders: list[Order], jobs: int | None) -> Generator[tuple[Case, Result], None, None]:
        if self._cluster:
            yield from self._cluster.run(orders)
        elif orders:
            with Pool(replace(self._settings, jobs=jobs), self._backend, self._task) as pool:
                yield from pool.run(orders, self._planner.budget, self._observer.waiting)

    def _diagnosed(self, report: Report, journal: Journal, diagnose: Diagnoser) -> Report:
        """With a diagnosis of the smallest case in each group. The journal keeps the results as they came."""
        smallest = [group.smallest for group in report.overview.groups if group.status == "failed"]
        if not (smallest and self._backend and self._settings.diagnose_seconds):
            return report
        by_id = {case.id: case for case in self._cases}

        def failures() -> Iterator[tuple[Case, Result]]:
            for result in smallest:
                self._observer.diagnosing(result)
                yield by_id[result.id], result

        diagnosed = {}
        with suppress(KeyboardInterrupt):  # every verdict is in, so the run is whole without the rest
            for result, diagnosis in diagnose(failures(), self._settings, self._backend):
                diagnosed[result.id] = replace(result, diagnosis=diagnosis)
        if not diagnosed:
            return report
        return replace(report, cases=journal.results(by_id, diagnosed), seconds=time.monotonic() - self._started)

    def _is_slower(self, result: Result) -> bool:
        return self._baseline is not None and self._baseline.is_slower(result)

    def _count(self, result: Result) -> None:
        self._counts[result.status] += 1
        self._goldens_ran += result.golden_ran

    def _report(self, journal: Journal) -> Report:
        settings = self._settings
        reason = "not run: the run was interrupted"
        unrun = {case.id: result_for(case, "skipped", reason) for case in self._cases if case.id not in journal}
        results = journal.results((case.id for case in self._cases), unrun)
        report = Report(
            backend=self._label.name,
            emulated=self._label.emulated,
            caveat=self._label.caveat,
            cases=results,
            # An interruption can fall between writing a result and counting it.
            summary=summarise(Counter(result.status for result in results) if unrun else self._counts),
            goldens_ran=self._goldens_ran,
            complete=not unrun,
            seconds=time.monotonic() - self._started,
            resumed=self._resumed,
            resumed_seconds=self._resumed_seconds,
            settings=codec.plain(asdict(settings)),
            versions={"harness": __version__, "python": platform.python_version()}
            | {package: version(package) for package in ("torch", "numpy")},
            shard=self._shard(),
        )
        if self._baseline is None or unrun:
            return report
        changes = self._baseline.changes(results, self._left_out)
        return replace(report, changes=changes, setup_warnings=self._baseline.warnings)

    def _shard(self) -> Shard | None:
        if self._settings.shard is None:
            return None
        mine = {case.id for case in self._cases}
        positions = [position for position, case in enumerate(self._selected) if case.id in mine]
        digest = hashlib.sha256()
        for case in self._selected:
            digest.update(ascii((case.id, self._planner.identity(case))).encode())
        return Shard(*self._settings.shard, digest.hexdigest()[:16], positions)
