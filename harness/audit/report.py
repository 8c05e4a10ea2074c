"""An audit's outcome: the exit status, audit.json, and the lines for a person."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

from harness.audit.model import Accepted, CaseAudit, Status, Suite
from harness.core import codec
from harness.reports.folder import replacing
from harness.reports.report import FAILED, GOOD, NOTHING_VERIFIED

NAME = "audit.json"
SCHEMA = 1
_CASES_LISTED = 20


@dataclass(frozen=True)
class AuditReport:
    suites: Sequence[Suite]
    seed: int
    min_score: float | None

    @cached_property
    def summary(self) -> dict[str, int]:
        counts = Counter(case.status for suite in self.suites for case in suite.cases.values())
        return {status: counts[status] for status in get_args(Status)}

    @property
    def exit_status(self) -> int:
        if self.summary["error"] or any(suite.is_below(self.min_score) for suite in self.suites):
            return FAILED
        return GOOD if sum(self.summary.values()) > self.summary["skipped"] else NOTHING_VERIFIED

    def write(self, path: Path) -> None:
        head = {"schema": SCHEMA, "seed": self.seed, "min_score": self.min_score, "exit_status": self.exit_status}
        tables: dict[str, Iterable[dict[str, Any]]] = {
            "suites": (
                {"file": s.file, "score": s.score, "mutants": s.counted, "caught": s.caught, "gaps": s.counted_gaps}
                for s in self.suites
            ),
            "gaps": ({"file": suite.file, **codec.plain(gap)} for suite in self.suites for gap in suite.gaps),
            "cases": (_record(suite, *case) for suite in self.suites for case in suite.cases.items()),
        }
        with replacing(path) as stream:
            stream.write(codec.dumps({**head, "summary": self.summary}).removesuffix("}"))
            for key, rows in tables.items():
                stream.write(f',\n"{key}": [')
                stream.writelines(f"{',' * bool(number)}\n  {codec.dumps(row)}" for number, row in enumerate(rows))
                stream.write("\n]")
            stream.write("}\n")

    def lines(self, verbose: bool) -> Iterator[str]:
        for suite in self.suites:
            remarks = [f"  {name}: {text}" for name, case in suite.cases.items() for text in _remarks(case)]
            shown = remarks if verbose else remarks[:_CASES_LISTED]
            if remarks or suite.gaps:
                yield from ("", suite.file, *shown)
            if len(shown) < len(remarks):
                yield f"  and {len(remarks) - len(shown):,} more; -v lists them all"
            yield from (f"  {'gap' if gap.counted else 'edge not reached'}: {gap.message}" for gap in suite.gaps)
        yield from ("", f"{'score':>6}  {'mutants caught':>16}  gaps  suite")
        for suite in self.suites:
            score = "-" if suite.score is None else f"{suite.score:g}%"
            caught = f"{suite.caught:,} of {suite.counted:,}"
            below = "  (below --min-score)" * suite.is_below(self.min_score)
            yield f"{score:>6}  {caught:>16}  {suite.counted_gaps:>4}  {suite.file}{below}"
        yield ""
        skipped = Counter(c.reason for suite in self.suites for c in suite.cases.values() if c.status == "skipped")
        yield from (f"{count:,} skipped: {reason}" for reason, count in skipped.most_common(3))

    @property
    def last_line(self) -> str:
        counts = ", ".join(f"{count:,} {status.replace('_', ' ')}" for status, count in self.summary.items() if count)
        verdict = {GOOD: "", FAILED: "FAILED: ", NOTHING_VERIFIED: "NOTHING AUDITED: "}[self.exit_status]
        below = sum(suite.is_below(self.min_score) for suite in self.suites)
        gate = f"; {below} of {len(self.suites)} suites score below {self.min_score:g}%" if below else ""
        return f"{verdict}{counts or 'no cases'}{gate}"


def _record(suite: Suite, case_id: str, case: CaseAudit) -> dict[str, Any]:
    record = {"id": case_id, "file": suite.file, "status": case.status, "survivors": case.survivors}
    where_present = {
        "degenerate": case.degenerate,
        "excused": case.excused,
        "offered": case.offered,
        "message": case.reason or "; ".join(_remarks(case)),
    }
    return record | {key: value for key, value in where_present.items() if value}


def _remarks(case: CaseAudit) -> Iterator[str]:
    if case.status in ("error", "unpassable"):
        yield f"{case.status}: {' '.join(case.reason.split())}"
    if case.excused:
        yield f"not counted, as {case.reason}, but it accepts {', '.join(case.excused)}"
    if case.status != "audited":
        return
    groups: dict[tuple[str, str, bool], list[Accepted]] = {}
    for accepted in case.accepted:
        groups.setdefault((accepted.output, accepted.standard, accepted.equals_golden), []).append(accepted)
    for (output, standard, equals_golden), group in groups.items():
        names = ", ".join(accepted.mutant for accepted in group)
        if equals_golden:
            yield f"degenerate data: the golden's {output} is the same as {names}"
        else:
            yield f"{standard} accepts as {output}: {names}"
