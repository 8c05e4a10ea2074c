"""What the terminal says when a run is over. A green run fits a screen, and each cause of a red one is told once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.core.results import RED, STAND_IN, STATUSES, Change, Result
from harness.reports import coverage
from harness.reports.groups import Group
from harness.reports.headline import headline_of
from harness.reports.report import GOOD, Report
from harness.reports.terminal.screen import Column, Row, Screen
from harness.reports.text import (
    CHANGE_TITLES,
    counted,
    debug_command,
    duration,
    elapsed,
    error_figure,
    from_here,
    is_nonfinite,
    is_told_by_a_finding,
    largest,
    observed_lines,
    share,
)

_STYLES = {"passed": "green", "failed": "red", "error": "red", "unverified": "yellow", "xfailed": "yellow"}
# Without -v, so many are shown of each.
_GROUPS_IN_FULL = 10
_GROUPS_IN_BRIEF = 20
_OPERATORS = 10
_COVERAGE_LINES = 12
_LINES = 3
_CHANGES = 5


class Summary:
    def __init__(self, screen: Screen, verbosity: int) -> None:
        self._screen = screen
        self._verbosity = verbosity

    def show(self, report: Report, folder: Path) -> None:
        if self._verbosity > 0:
            self._cases(report)
        if self._verbosity >= 0:
            self._operators(report)
        self._groups(report.overview.groups)
        self._screen.say()
        self._remarks(report)
        self.changes(report.changes or ())
        self._screen.say(f"reports: {folder}")
        self._verdict(report)

    def changes(self, changes: Sequence[Change]) -> None:
        for kind, title in CHANGE_TITLES.items():
            if of_kind := [change for change in changes if change.kind == kind]:
                is_listed = self._verbosity > 0 or kind != "known_failure"  # those are among the groups
                style = "bold red" if of_kind[0].is_regression else "bold"
                self._screen.say(f"{title} ({len(of_kind):,}){':' * is_listed}", style)
                self._some([f"  {change.id}: {change.message}" for change in of_kind if is_listed], _CHANGES)

    def _cases(self, report: Report) -> None:
        by_operator = defaultdict(list)
        for result in report.cases:
            by_operator[result.op].append(result)
        for op, cases in by_operator.items():
            is_timed = any(case.device_time_us is not None for case in cases)
            columns = [Column(op, is_figure=False), Column("status", False), Column("standard", False, spare=3)]
            columns += [Column("max abs", spare=1), Column("max rel", spare=5), Column("max ulp", spare=4)]
            columns += [Column("limit used", spare=2), *[Column("device time")] * is_timed]
            cases.sort(key=lambda case: (not is_nonfinite(case), case.status not in RED))
            self._screen.table(columns, [_case_row(case, is_timed, report.is_golden_only) for case in cases])

    def _operators(self, report: Report) -> None:
        tallies = report.overview.operators_by_urgency
        listed = tallies if self._verbosity > 0 else tallies[:_OPERATORS]
        if not listed:
            return
        usual = ("unverified",) if report.is_golden_only else ("passed", "failed")
        statuses = [status for status in STATUSES if report.summary[status] or status in usual]
        titles = {"unverified": "golden ran"} if report.is_golden_only else {}
        columns = [Column(titles.get(s, s), spare=0 if s in (*usual, *RED) else 1) for s in statuses]
        rows = [[op, *(f"{tally.counts[status]:,}" for status in statuses)] for op, tally in listed]
        if not report.is_golden_only:
            columns += [Column("max abs", spare=2), Column("limit used", spare=3)]
            for row, (_, tally) in zip(rows, listed, strict=True):
                row += [error_figure(tally.max_abs_error), share(tally.limit_used)]
        styled = [Row(row, "red" if tally.red else None) for row, (_, tally) in zip(rows, listed, strict=True)]
        self._screen.table([Column("operator", is_figure=False), *columns], styled)
        if rest := tallies[len(listed) :]:
            failing = sum(tally.red > 0 for _, tally in rest)
            more = f"and {counted(len(rest), 'more operator')}, {f'{failing:,}' if failing else 'none'} with failures"
            self._screen.paragraph(f"{more}; -v lists every operator and case")

    def _groups(self, groups: Sequence[Group]) -> None:
        new = sum(not group.is_known for group in groups)
        in_full = new if self._verbosity > 0 else min(new, _GROUPS_IN_FULL)
        for group in groups[:in_full]:
            self._group(group)
        if groups[in_full:]:
            self._screen.say()
            self._some([f"{_heading(g)}; smallest: {g.smallest.id}" for g in groups[in_full:]], _GROUPS_IN_BRIEF)

    def _group(self, group: Group) -> None:
        screen, result = self._screen, group.smallest
        screen.say()
        screen.paragraph(_heading(group), "bold red")
        if group.count > 1 or group.passing.count:
            screen.paragraph(f"  fail: {group.failing}")
            screen.paragraph(f"  pass: {group.passing}")
        screen.paragraph(f"  {'smallest' if group.count > 1 else 'case'}: {result.id}", "bold")
        reason, *lines = observed_lines(result if self._verbosity > 0 else _with_a_short_traceback(result))
        inputs = [f"inputs: {', '.join(result.inputs)}"] if result.inputs else []
        for line in (*inputs, *[reason] * (not is_told_by_a_finding(result)), *lines):
            screen.paragraph(f"    {from_here(line)}", "bold" if line.startswith("diagnosis") else None)
        if result.rerun:
            screen.command("  rerun:", result.rerun)
        if command := debug_command(result):
            screen.command("  debug:", command)

    def _remarks(self, report: Report) -> None:
        overview = report.overview
        # What a stand-in supplied was not tested, which must not be among the lines that are left out.
        suppliers = sorted(overview.suppliers.items(), key=lambda item: item[0] != STAND_IN)
        self._some([f"{from_here(file)} supplied {', '.join(sorted(names))}" for file, names in suppliers])
        for status, style in (("skipped", None), ("unverified", "yellow")):
            reasons = overview.reasons[status].most_common()
            self._some([f"{count:,} {status}: {reason}" for reason, count in reasons], style=style)
        if overview.warnings:
            kinds = ", ".join(f"{count:,} with the warning {kind}" for kind, count in overview.warnings.most_common())
            self._screen.paragraph(kinds, "yellow")
        self._some([from_here(line) for line in coverage.summary(report.coverage or ())], _COVERAGE_LINES)
        self._some([f"warning: {warning.message}" for warning in report.warnings], style="yellow")

    def _verdict(self, report: Report) -> None:
        headline = headline_of(report)
        style = "green" if report.exit_status == GOOD else "red"
        if headline.why:
            self._screen.paragraph(headline.why, style)
        line = f"{headline.verdict.upper()}: {headline.counts} in {elapsed(report.seconds)}"
        if report.resumed:
            line += f", plus {elapsed(report.resumed_seconds)} earlier for {report.resumed:,} of them"
        self._screen.paragraph(line + f", on {report.backend}" * (not report.is_golden_only), f"bold {style}")

    def _some(self, lines: Sequence[str], limit: int = _LINES, style: str | None = None) -> None:
        listed = lines if self._verbosity > 0 or len(lines) == limit + 1 else lines[:limit]
        for line in listed:
            self._screen.paragraph(line, style)
        if len(lines) > len(listed):
            self._screen.paragraph(f"  and {len(lines) - len(listed):,} more like these; -v lists them", style)


def _heading(group: Group) -> str:
    status = "KNOWN" if group.is_known else group.status.upper()
    return f"{status} {group.op}, {counted(group.count, 'case')}: {group.title}"


def _with_a_short_traceback(result: Result) -> Result:
    """Its innermost frame, and the exception."""
    _, frame, rest = result.detail.rpartition('  File "')
    return replace(result, detail=frame + rest) if result.detail.startswith("Traceback") else result


def _case_row(case: Result, is_timed: bool, is_golden_only: bool) -> Row:
    errors = [error_figure(largest(case, metric)) for metric in ("max_abs_error", "max_rel_error", "max_ulp")]
    rule = "refusal" if case.status == "passed" and not case.outputs else case.standard
    time = "-" if case.device_time_us is None else duration(case.device_time_us)
    cells = [rule, *errors, share(largest(case, "limit_used")), *[time] * is_timed]
    if is_golden_only and case.status == "unverified" and case.golden_ran:
        return Row([case.id, "golden ran", *cells], "green")
    return Row([case.id, case.status, *cells], _STYLES.get(case.status), "" if case.status == "passed" else case.reason)
