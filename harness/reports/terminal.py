"""A run in the terminal: colour and a progress bar on a screen, plain text in a pipe."""

from __future__ import annotations

import errno
import os
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.console import Console

from harness.core.results import STATUSES, Change, Result
from harness.reports import coverage
from harness.reports.observer import Observer
from harness.reports.report import FAILED, GOOD, INTERRUPTED, NOTHING_VERIFIED, Report, summarise
from harness.reports.text import CHANGE_TITLES, counts_text, failure_lines, figure, largest, printable, share

if TYPE_CHECKING:
    from rich.progress import Progress

_STYLES = {"passed": "green", "failed": "red", "error": "red", "unverified": "yellow", "xfailed": "yellow"}
_CASES_LISTED = 5000
_LINES_LISTED = 20
_CHANGES_LISTED = 200
_SECONDS_BETWEEN_LINES = 10


@contextmanager
def _even_if_hung_up() -> Iterator[None]:
    """A terminal that has gone away must not cost the run its reports or its exit status."""
    try:
        yield
    except OSError as error:
        if error.errno != errno.EIO:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


class Terminal(Observer):
    """`verbosity` 0 lists each case of a run that is not huge; -1 none; 1 all."""

    def __init__(self, verbosity: int = 0) -> None:
        self._console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
        self._verbosity = verbosity
        self._counts: Counter[str] = Counter()
        self._total = 0
        self._shown = time.monotonic()
        self._bar: Progress | None = None

    @_even_if_hung_up()
    def say(self, text: str = "", style: str | None = None) -> None:
        if self._console.is_terminal:
            self._console.out(printable(text), style=style, highlight=False)
        else:
            print(printable(text))

    @_even_if_hung_up()
    def note(self, text: str) -> None:
        self.say(text)
        self._console.file.flush()

    @_even_if_hung_up()
    def started(self, total: int) -> None:
        self._total = total
        if self._console.is_terminal:
            from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

            columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), TextColumn("{task.description}"))
            # No refresh thread: this process forks.
            self._bar = Progress(*columns, console=self._console, auto_refresh=False, transient=True)
            self._bar.add_task("", total=total)
            self._bar.start()

    def result(self, result: Result) -> None:
        self._counts[result.status] += 1
        if time.monotonic() - self._shown < (0.1 if self._bar else _SECONDS_BETWEEN_LINES):
            return
        self._shown = time.monotonic()
        done, counts = self._counts.total(), counts_text(summarise(self._counts))
        if self._bar:
            with _even_if_hung_up():
                self._bar.update(self._bar.task_ids[0], completed=done, description=counts, refresh=True)
        else:
            self.note(f"[{done:,}/{self._total:,}] {counts}")

    @_even_if_hung_up()
    def stopped(self) -> None:
        if self._bar:
            self._bar.stop()

    def show(self, report: Report, folder: Path) -> None:
        if self._verbosity > 0 or (self._verbosity == 0 and len(report.cases) <= _CASES_LISTED):
            self._cases(report.cases)
        self._operators(report)
        overview = report.overview
        for result in overview.failures:
            self.say(f"\n{result.status.upper()} {result.id}", "bold red")
            self.say("\n".join(f"  {line}" for line in failure_lines(result)))
        if overview.red > len(overview.failures):
            self.say(f"\n{overview.red - len(overview.failures):,} more failures are in the reports.")
        self.say()
        self._some([f"{file} supplied {', '.join(sorted(names))}" for file, names in overview.suppliers.items()])
        self._some([f"{count:,} unverified: {reason}" for reason, count in overview.unverified.most_common()], "yellow")
        self._some([f"{count:,} with the warning {kind}" for kind, count in overview.warnings.items()], "yellow")
        for line in coverage.summary(report.coverage or ()):
            self.say(line)
        if report.coverage_shortfall:
            self.say(report.coverage_shortfall, "bold red")
        self._some([f"warning: {warning.message}" for warning in report.warnings], "yellow")
        if report.changes is not None:
            self.changes(report.changes)
        self.say(f"reports: {folder}")
        self._last_line(report)

    def changes(self, changes: Sequence[Change]) -> None:
        for kind, title in CHANGE_TITLES.items():
            if of_kind := [change for change in changes if change.kind == kind]:
                self.say(f"{title} ({len(of_kind):,}):", "bold red" if of_kind[0].is_regression else "bold")
                self._some([f"  {change.id}: {change.message}" for change in of_kind], limit=_CHANGES_LISTED)
        if not any(change.is_regression for change in changes):
            self.say("nothing got worse than the baseline")

    def _cases(self, results: Sequence[Result]) -> None:
        grouped = defaultdict(list)
        for result in results:
            grouped[result.op].append(result)
        for op, cases in grouped.items():
            timed = any(case.device_time_us is not None for case in cases)
            header = [op, "status", "standard", "max abs", "max rel", "max ulp", "limit used", *["device us"] * timed]
            rows = []
            for case in cases:
                errors = [figure(largest(case, metric)) for metric in ("max_abs_error", "max_rel_error", "max_ulp")]
                rule = "refusal" if case.status == "passed" and not case.outputs else case.standard
                row = [case.id, case.status, rule, *errors, share(largest(case, "limit_used"))]
                rows.append(row + [figure(case.device_time_us)] * timed)
            self._table(header, rows, [_STYLES.get(case.status) for case in cases], text_columns=3)

    def _operators(self, report: Report) -> None:
        shown = [status for status in STATUSES if report.summary[status] or status in ("passed", "failed")]
        rows, styles = [], []
        for op, tally in report.overview.operators.items():
            counts = [f"{tally.counts[status]:,}" for status in shown]
            rows.append([op, *counts, figure(tally.max_abs_error), share(tally.limit_used)])
            styles.append("red" if tally.counts["failed"] or tally.counts["error"] else None)
        if rows:
            self._table(["operator", *shown, "max abs", "limit used"], rows, styles, text_columns=1)

    def _table(self, header: list[str], rows: list[list[str]], styles: list[str | None], text_columns: int) -> None:
        # Not rich's Table: that cuts ids to fit the screen, and takes seconds for thousands of rows.
        table = [[printable(cell) for cell in row] for row in (header, *rows)]
        widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
        self.say()
        for row, style in zip(table, ["bold", *styles], strict=True):
            gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
            cells = [c + g if i < text_columns else g + c for i, (c, g) in enumerate(zip(row, gaps, strict=True))]
            self.say("  ".join(cells), style)

    def _some(self, lines: list[str], style: str | None = None, limit: int = _LINES_LISTED) -> None:
        for line in lines[:limit]:
            self.say(line, style)
        if len(lines) > limit:
            self.say(f"and {len(lines) - limit:,} more like these", style)

    def _last_line(self, report: Report) -> None:
        where = "goldens only" if report.settings.get("golden_only") else f"on {report.backend}"
        verdict = {
            GOOD: "",
            FAILED: "FAILED: ",
            NOTHING_VERIFIED: "NOTHING VERIFIED: ",
            INTERRUPTED: "INTERRUPTED (go on with --resume): ",
        }[report.exit_status]
        line = f"{verdict}{counts_text(report.summary)} in {report.seconds:.1f} s, {where}"
        self.say(line, "bold red" if verdict else "bold green")
