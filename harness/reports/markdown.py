"""summary.md, for a job page or a merge request."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness.core.results import STATUSES, Result
from harness.reports.folder import replacing
from harness.reports.overview import Tally
from harness.reports.report import FAILED, GOOD, INTERRUPTED, NOTHING_VERIFIED, Report
from harness.reports.text import CHANGE_TITLES, counts_text, duration, figure, printable, share

NAME = "summary.md"
_HEADLINES = {GOOD: "passed", FAILED: "FAILED", NOTHING_VERIFIED: "NOTHING VERIFIED", INTERRUPTED: "INTERRUPTED"}
# Comments on GitHub hold 65,536 characters.
_ROWS = 20
_CELL = 200


def write(report: Report, path: Path) -> None:
    with replacing(path) as stream:
        stream.write("\n".join(_lines(report)) + "\n")


def placeholder(reason: str) -> str:
    return f"## Precision: NO VERDICT\n\n{_text(reason, limit=4 * _CELL)}\n"


def _lines(report: Report) -> Iterator[str]:
    yield f"## Precision: {_HEADLINES[report.exit_status]}\n"
    yield f"{counts_text(report.summary)}; seed {report.seed}; {report.backend_line}"
    overview = report.overview
    warnings = [(_text(warning.message, limit=4 * _CELL),) for warning in report.warnings]
    yield from _table("Warnings", ("Warning",), warnings, len(warnings))
    if report.changes is None:
        yield from _table("Failures", ("Case", "Why", "Rerun"), [_failure(r) for r in overview.failures], overview.red)
    for kind, title in CHANGE_TITLES.items():
        rows = [(_text(change.id), _text(change.message)) for change in report.changes or () if change.kind == kind]
        yield from _table(f"Against the baseline: {title}", ("Case", "Change"), rows, len(rows))
    # The operators that need a look come first, since the table may be cut.
    tallies = sorted(overview.operators.items(), key=lambda item: -(item[1].counts["failed"] + item[1].counts["error"]))
    header = ("Operator", *STATUSES, "max abs error", "limit used")
    yield from _table("Operators", header, [_operator(*item) for item in tallies], len(tallies))
    times = [(_text(case_id), duration(microseconds)) for microseconds, case_id in overview.slowest]
    yield from _table("Device time, slowest first", ("Case", "Median"), times, overview.timed)


def _failure(result: Result) -> tuple[str, ...]:
    return _text(result.id), f"{result.status}: {_text(result.reason)}", _text(result.rerun, limit=4 * _CELL)


def _operator(op: str, tally: Tally) -> tuple[str, ...]:
    counts = (str(tally.counts[status] or "") for status in STATUSES)
    return _text(op), *counts, figure(tally.max_abs_error), share(tally.limit_used)


def _table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]], total: int) -> Iterator[str]:
    if not rows:
        return
    yield f"\n### {title} ({total:,})\n"
    for row in (header, ["---"] * len(header), *rows[:_ROWS]):
        yield f"| {' | '.join(row)} |"
    if total > _ROWS:
        yield f"\n{total - _ROWS:,} more are in report.json."


def _text(text: str, limit: int = _CELL) -> str:
    """As a code span, in which no markup, link or mention is live."""
    text = " ".join(printable(text).split())
    text = text if len(text) <= limit else f"{text[:limit]}..."
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    # A table splits at every bar that no backslash escapes, even inside a code span.
    text = re.sub(r"\\*\|", r"\\|", text)
    return f"{fence} {text} {fence}" if text else ""
