"""A run's verdict in a word, and why it is that."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from harness.reports.report import FAILED, GOOD, INTERRUPTED, Report
from harness.reports.text import counted, counts_text

_OPERATORS_NAMED = 3
# For one case, and for several.
_REGRESSIONS = {
    "new_failure": ("new failure", "new failures"),
    "got_worse": ("known failure got worse", "known failures got worse"),
    "no_longer_verified": ("case is no longer verified", "cases are no longer verified"),
    "gone": ("case is gone", "cases are gone"),
    "error_grew": ("case's error grew", "cases' errors grew"),
    "slower": ("case is slower", "cases are slower"),
}


@dataclass(frozen=True)
class Headline:
    verdict: str
    counts: str
    why: str  # empty where the counts say it all


def headline_of(report: Report) -> Headline:
    status, summary = report.exit_status, dict(report.summary)
    if report.is_golden_only:  # such a run is meant to leave its cases unverified
        ran = min(summary["unverified"], report.goldens_ran)
        summary = {
            "golden ran" if ran == 1 else "goldens ran": ran,
            **summary,
            "unverified": summary["unverified"] - ran,
        }
    if status == GOOD:
        verdict, why = "Goldens OK" if report.is_golden_only else "Passed", "; ".join(_why_good(report))
    elif status == FAILED:
        verdict, why = "Failed", "; ".join(_why_failed(report))
    elif status == INTERRUPTED:
        verdict, why = "Interrupted", "some cases did not run; go on with --resume"
    else:
        verdict = "Nothing verified"
        why = "no golden ran" if report.is_golden_only else "no case passed" if report.cases else "no case was selected"
    return Headline(verdict, counts_text(summary), why)


def baseline_name(report: Report) -> str:
    return f"the baseline {report.settings.get('baseline') or ''}".rstrip()


def _why_good(report: Report) -> Iterator[str]:
    if report.is_golden_only:
        yield "--golden-only checks that the goldens run, and compares nothing"
    if report.changes is not None:
        known = sum(change.kind == "known_failure" for change in report.changes)
        yield (
            f"nothing got worse than {baseline_name(report)}"
            + f", which has the same {counted(known, 'failure')}" * (known > 0)
        )


def _why_failed(report: Report) -> Iterator[str]:
    kinds = Counter[str](change.kind for change in report.changes or ())
    if worse := [counted(kinds[kind], *words) for kind, words in _REGRESSIONS.items() if kinds[kind]]:
        yield f"against {baseline_name(report)}: {', '.join(worse)}"
    if groups := [group for group in report.overview.groups if not group.is_known and group.status != "unverified"]:
        ops = list(dict.fromkeys(group.op or "an unnamed operator" for group in groups))
        others = f" and {counted(len(ops) - _OPERATORS_NAMED, 'more operator')}" if ops[_OPERATORS_NAMED:] else ""
        yield f"{counted(len(groups), 'group')} of failures, in {', '.join(ops[:_OPERATORS_NAMED])}{others}"
    if report.fails_unverified and report.summary["unverified"]:
        yield "an unverified case fails under --fail-unverified"
    if report.coverage_shortfall:
        yield report.coverage_shortfall
