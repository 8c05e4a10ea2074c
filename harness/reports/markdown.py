"""summary.md, for a job page or a merge request."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness.core.results import STATUSES
from harness.reports.folder import replacing
from harness.reports.groups import Group
from harness.reports.headline import headline_of
from harness.reports.overview import Tally
from harness.reports.report import GOOD, Report
from harness.reports.text import (
    CHANGE_TITLES,
    counted,
    diagnosis_text,
    duration,
    error_figure,
    printable,
    share,
    shortened,
)

NAME = "summary.md"
# Comments on GitHub hold 65,536 characters.
_ROWS = 20
_GROUPS_IN_FULL = 10
_CELL = 200


def write(report: Report, path: Path) -> None:
    with replacing(path) as stream:
        stream.write("\n".join(_lines(report)) + "\n")


def placeholder(reason: str) -> str:
    return f"## Precision: NO VERDICT\n\n{_text(reason, limit=4 * _CELL)}\n"


def _lines(report: Report) -> Iterator[str]:
    headline = headline_of(report)
    yield f"## Precision: {headline.verdict.lower() if report.exit_status == GOOD else headline.verdict.upper()}\n"
    yield f"{headline.counts}; seed {report.seed}; {report.backend_line}"
    if headline.why:
        yield f"\n{_text(headline.why, limit=4 * _CELL)}"
    overview = report.overview
    warnings = [(_text(warning.message, limit=4 * _CELL),) for warning in report.warnings]
    yield from _table("Warnings", ("Warning",), warnings, len(warnings))
    in_full = [group for group in overview.groups if not group.is_known][:_GROUPS_IN_FULL]
    for group in in_full:
        yield from _group(group)
    rest = [_group_row(group) for group in overview.groups[len(in_full) :]]
    header: tuple[str, ...] = ("Status", "Operator", "Cases", "Cause", "Smallest")
    yield from _table(f"{'More groups' if in_full else 'Groups'} of failures", header, rest, len(rest))
    for kind, title in CHANGE_TITLES.items():
        rows = [(_text(change.id), _text(change.message)) for change in report.changes or () if change.kind == kind]
        yield from _table(f"Against the baseline: {title}", ("Case", "Change"), rows, len(rows))
    tallies = overview.operators_by_urgency
    header = ("Operator", *STATUSES, "max abs error", "limit used")
    yield from _table("Operators", header, [_operator(*item) for item in tallies], len(tallies))
    times = [(_text(case_id), duration(microseconds)) for microseconds, case_id in overview.slowest]
    yield from _table("Device time, slowest first", ("Case", "Median"), times, overview.timed)


def _group(group: Group) -> Iterator[str]:
    result = group.smallest
    yield f"\n### {_text(group.op)}, {counted(group.count, 'case')} ({group.status}): {_text(group.title)}\n"
    facts = [
        ("Fail", str(group.failing)),
        ("Pass", str(group.passing)),
        ("Smallest", result.id),
        ("Why", result.reason),
    ]
    facts += [("Source", finding.source) for finding in result.findings if finding.source and not finding.warning][:1]
    facts += [("Diagnosis", diagnosis_text(result.diagnosis))] if result.diagnosis else []
    yield from (f"- {name}: {_text(text, limit=2 * _CELL)}" for name, text in facts)
    if result.rerun:
        yield f"- Rerun: {_text(result.rerun, limit=4 * _CELL)}"


def _group_row(group: Group) -> tuple[str, ...]:
    status = "known" if group.is_known else group.status
    return status, _text(group.op), f"{group.count:,}", _text(group.title), _text(group.smallest.id)


def _operator(op: str, tally: Tally) -> tuple[str, ...]:
    counts = (str(tally.counts[status] or "") for status in STATUSES)
    return _text(op), *counts, error_figure(tally.max_abs_error), share(tally.limit_used)


def _table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]], total: int) -> Iterator[str]:
    if not rows:
        return
    yield f"\n### {title} ({total:,})\n"
    for row in (header, ["---"] * len(header), *rows[:_ROWS]):
        # A table splits at every bar that no backslash escapes, even inside a code span.
        cells = (re.sub(r"\\*\|", r"\\|", cell) for cell in row)
        yield f"| {' | '.join(cells)} |"
    if total > _ROWS:
        yield f"\n{total - _ROWS:,} more are in report.json."


def _text(text: str, limit: int = _CELL) -> str:
    """As a code span, in which no markup, link or mention is live."""
    text = shortened(" ".join(printable(text).split()), limit)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if text else ""
