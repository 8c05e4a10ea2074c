"""What an audit finds, and the score that follows from it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

MUTANTS = ("zeros", "constant", "passthrough", "scaled", "shifted", "tail_dropped", "nan_lost")
POINTS_PER_GAP = 1

# `unpassable`: the standard rejects the right answer too. `not_counted`: no mutant can apply.
Status = Literal["audited", "unpassable", "error", "not_counted", "skipped"]


@dataclass(frozen=True, slots=True)
class Accepted:
    """A mutant that one output's standard let through."""

    mutant: str
    output: str
    standard: str
    equals_golden: bool


@dataclass(frozen=True, slots=True)
class CaseAudit:
    status: Status
    reason: str = ""
    offered: tuple[str, ...] = ()
    accepted: tuple[Accepted, ...] = ()

    @property
    def survivors(self) -> list[str]:
        return self._names(self.accepted) if self.status == "audited" else []

    @property
    def degenerate(self) -> list[str]:
        """The survivors that equal the golden, for which the data is to blame and not the standard."""
        equal = {accepted.mutant for accepted in self.accepted if accepted.equals_golden}
        return [name for name in self.survivors if name in equal]

    @property
    def excused(self) -> list[str]:
        """Wrong outputs that pass a case which is tagged as degenerate."""
        wrong = [accepted for accepted in self.accepted if not accepted.equals_golden]
        return self._names(wrong) if self.status == "not_counted" else []

    @property
    def counted(self) -> int:
        """A case that cannot pass catches nothing, so it loses every mutant."""
        if self.status in ("error", "unpassable"):
            return len(MUTANTS)
        return len(self.offered) if self.status == "audited" else 0

    @property
    def caught(self) -> int:
        return len(self.offered) - len(self.survivors) if self.status == "audited" else 0

    @staticmethod
    def _names(accepted: Sequence[Accepted]) -> list[str]:
        return [name for name in MUTANTS if any(each.mutant == name for each in accepted)]


@dataclass(frozen=True, slots=True)
class Gap:
    kind: Literal[
        "constant_parameter",
        "optional_input",
        "dtype",
        "alignment",
        "repeated_cases",
        "strides",
        "length",
        "large_integers",
        "small_shapes",
        "special_values",
        "refusal",
        "tiling_key",
    ]
    op: str  # empty where the gap is the whole file's
    parameter: str
    message: str
    counted: bool = True  # in the score


@dataclass(frozen=True)
class Suite:
    """The audit of one file."""

    file: str
    cases: dict[str, CaseAudit]  # by id
    gaps: Sequence[Gap]

    @cached_property
    def counted(self) -> int:
        return sum(case.counted for case in self.cases.values())

    @cached_property
    def caught(self) -> int:
        return sum(case.caught for case in self.cases.values())

    @property
    def counted_gaps(self) -> int:
        return sum(gap.counted for gap in self.gaps)

    @property
    def score(self) -> float | None:
        """A percentage, rounded down so that only a clean suite shows 100. None where no mutant counts."""
        if not self.counted:
            return None
        tenths = math.floor(1000 * self.caught / self.counted) - 10 * POINTS_PER_GAP * self.counted_gaps
        return max(tenths, 0) / 10

    def is_below(self, min_score: float | None) -> bool:
        return min_score is not None and self.score is not None and self.score < min_score
