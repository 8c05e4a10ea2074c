"""Failures grouped by operator and cause, as the terminal, summary.md and report.html all show them."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePath

from harness.core.results import PASSED_XFAIL, Finding, Result
from harness.reports.text import is_nonfinite, shortened

_SHAPES_LISTED = 4
_TITLE_LENGTH = 120
# What differs between cases of one cause: shapes, dtypes and numbers, apart from line numbers and aclnn's statuses.
_VARYING = re.compile(
    r"\[[-\d, ]*\]|\([-\d, ]*\)|\b(?:fp|bf|u?int|b?float|complex)\d+\b|\b0x[0-9a-f]+"
    r"|(?<![\w:.])(?![135]61\d{3}\b|507\d{3}\b)-?\d[\d,]*(?:\.\d+)?(?:e[-+]?\d+)?"
)
# Findings whose kind alone says too little.
_TOLD_BY_MESSAGE = ("crash", "timeout")


@dataclass(frozen=True)
class Cause:
    """What a failure shows without a diagnosis. Equal causes are alike in all but sizes and values."""

    kind: str  # a finding's, or else `wrong_values`, `wrong_shape`, `wrong_dtype`, `passed_xfail` or `other`
    where: str  # a source line, an output, or a message without its numbers
    title: str = field(compare=False)


def cause_of(result: Result) -> Cause:
    faults = [finding for finding in result.findings if not finding.warning]
    if finding := next((each for each in faults if each.location), faults[0] if faults else None):
        return _cause_in(finding)
    if output := next((each for each in result.outputs if not each.passed), None):
        name = output.name.partition("[")[0]
        what = next((word for word in ("shape", "dtype") if output.reason.startswith(f"{word} is ")), "values")
        return Cause(f"wrong_{what}", name, f"wrong {what} in {name}")
    if result.reason.startswith(PASSED_XFAIL):
        return Cause("passed_xfail", "", PASSED_XFAIL)
    return Cause("other", _VARYING.sub("#", result.reason), shortened(result.reason, _TITLE_LENGTH))


def _cause_in(finding: Finding) -> Cause:
    if finding.location:
        return Cause(finding.kind, finding.location, f"{finding.kind} at {PurePath(finding.location).name}")
    if finding.kind in _TOLD_BY_MESSAGE:
        title = shortened(f"{finding.kind}: {finding.message}", _TITLE_LENGTH)
        return Cause(finding.kind, _VARYING.sub("#", finding.message), title)
    return Cause(finding.kind, "", finding.kind)


class Spread:
    """The dtypes and shapes of some cases, each taken from a case's first tensor."""

    def __init__(self) -> None:
        self.count = 0
        self._dtypes: Counter[str] = Counter()
        self._shapes: set[tuple[int, ...]] = set()

    def add(self, result: Result) -> None:
        self.count += 1
        self._dtypes[result.dtype or "no tensor"] += 1
        if result.shape is not None:
            self._shapes.add(result.shape)

    def __str__(self) -> str:
        dtypes = ", ".join(f"{dtype} ({count:,})" for dtype, count in self._dtypes.most_common())
        shapes = [str(list(shape)) for shape in sorted(self._shapes, key=lambda shape: (math.prod(shape), shape))]
        if len(shapes) > _SHAPES_LISTED + 1:
            listed = (
                f"{', '.join(shapes[:_SHAPES_LISTED])} and {len(shapes) - _SHAPES_LISTED:,} more, up to {shapes[-1]}"
            )
        else:
            listed = ", ".join(shapes)
        return f"{dtypes} at {listed}" if shapes else dtypes or "none"


@dataclass
class Group:
    """The cases of one operator that have one status for one cause."""

    smallest: Result  # by input elements; the first of equals
    is_known: bool  # to the baseline, so that it does not turn the run red
    passing: Spread  # the operator's cases whose outputs were compared, and agreed
    failing: Spread = field(default_factory=Spread)
    positions: list[int] = field(default_factory=list)  # among the run's cases
    has_nonfinite: bool = False

    def add(self, result: Result, position: int) -> None:
        self.positions.append(position)
        self.failing.add(result)
        self.has_nonfinite |= is_nonfinite(result)
        if result.elements < self.smallest.elements:
            self.smallest = result

    @property
    def op(self) -> str:
        return self.smallest.op

    @property
    def status(self) -> str:
        return self.smallest.status

    @property
    def count(self) -> int:
        return len(self.positions)

    @property
    def title(self) -> str:
        diagnosis = self.smallest.diagnosis
        kinds = ", ".join(finding.kind for finding in diagnosis.findings) if diagnosis else ""
        return cause_of(self.smallest).title + f" ({kinds})" * bool(kinds)


class Grouping:
    """Takes a run's results one by one, and keeps one result for each group."""

    def __init__(self) -> None:
        self._groups: dict[tuple[str, str, bool, Cause], Group] = {}
        self._passing: dict[str, Spread] = {}

    def add_pass(self, result: Result) -> None:
        if result.outputs:
            self._passing_of(result.op).add(result)

    def add_failure(self, result: Result, position: int, is_known: bool = False) -> None:
        key = (result.op, result.status, is_known, cause_of(result))
        if key not in self._groups:
            self._groups[key] = Group(result, is_known, self._passing_of(result.op))
        self._groups[key].add(result, position)

    def __iter__(self) -> Iterator[Group]:
        """What turns the run red comes first; within that, non-finite outputs, and then the largest groups."""
        groups = self._groups.values()
        return iter(sorted(groups, key=lambda g: (g.is_known, g.status == "unverified", not g.has_nonfinite, -g.count)))

    def _passing_of(self, op: str) -> Spread:
        if op not in self._passing:
            self._passing[op] = Spread()
        return self._passing[op]
