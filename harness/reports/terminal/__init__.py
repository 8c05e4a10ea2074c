"""A run in the terminal: progress while it lasts, and then its summary."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from harness.core import activity
from harness.core.results import Change, Result
from harness.reports.observer import Observer
from harness.reports.report import Report, summarise
from harness.reports.terminal.progress import Progress
from harness.reports.terminal.screen import Screen
from harness.reports.terminal.summary import Summary
from harness.reports.text import counted, counts_text


class Terminal(Observer):
    """`verbosity` 1 lists every case and operator, and -1 leaves out the operators and, in a pipe, the progress."""

    def __init__(self, verbosity: int = 0) -> None:
        self._screen = Screen()
        self._progress = Progress(self._screen, in_a_pipe_too=verbosity >= 0)
        self._verbosity = verbosity
        self._counts: Counter[str] = Counter()
        self._total = 0
        self._building: Sequence[str] = ()
        self._retrying: set[str] = set()
        self._retried: Counter[str] = Counter()

    def say(self, text: str = "", style: str | None = None) -> None:
        self._screen.say(text, style)

    def note(self, text: str) -> None:
        self._screen.paragraph(text)
        self._screen.flush()

    @contextmanager
    def following(self) -> Iterator[None]:
        """Around a whole run, since reading its cases can already take builds."""
        self._progress.start_ticking(lambda: _building_text(activity.being_built()) or "loading")
        try:
            yield
        finally:
            self._progress.clear()

    def started(self, total: int, kept: Mapping[str, int], retrying: Collection[str]) -> None:
        self._total, self._counts, self._retrying = total, Counter(kept), set(retrying)
        self._progress.stop_ticking()

    def waiting(self, building: Sequence[str]) -> None:
        self._building = building
        self._show_progress()

    def result(self, result: Result) -> None:
        self._counts[result.status] += 1
        if result.id in self._retrying:
            self._retrying.remove(result.id)
            self._retried[result.status] += 1
            if not self._retrying:
                self.note(f"{counted(self._retried.total(), 'last failure')}: {counts_text(summarise(self._retried))}")
        self._show_progress()

    def diagnosing(self, result: Result) -> None:
        self._progress.hint(f"diagnosing {result.id}")

    def show(self, report: Report, folder: Path) -> None:
        Summary(self._screen, self._verbosity).show(report, folder)

    def changes(self, changes: Sequence[Change]) -> None:
        """All of them."""
        Summary(self._screen, verbosity=1).changes(changes)
        if not any(change.is_regression for change in changes):
            self.say("nothing got worse than the baseline")

    def _show_progress(self) -> None:
        if self._progress.is_due:
            done = self._counts.total()
            counts = counts_text(summarise(self._counts)) if done else ""
            text = "; ".join(filter(None, (counts, _building_text(self._building)))) or "running"
            self._progress.show(f"[{done:,}/{self._total:,}] {text}", done / (self._total or 1))


def _building_text(names: Sequence[str]) -> str:
    return f"building {', '.join(names)}" if names else ""
