"""What cases reached of an operator's source. Each result carries its own share, so any results can be merged."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any


@dataclass(frozen=True)
class Reach:
    """Of a set of things, those that were reached."""

    known: frozenset[Any] = frozenset()
    reached: frozenset[Any] = frozenset()

    def __or__(self, other: Reach) -> Reach:
        return Reach(self.known | other.known, self.reached | other.reached)

    @property
    def missed(self) -> list[Any]:
        return sorted(self.known - self.reached)

    @property
    def total(self) -> int:
        return len(self.known | self.reached)

    def __str__(self) -> str:
        return f"{len(self.reached):,} of {self.total:,}"


@dataclass
class Coverage:
    op: str
    tiling_keys: Reach = Reach()
    columns: Reach = Reach()  # of dtypes, each as text
    files: dict[str, Reach] = field(default_factory=dict)  # line numbers, by path

    def add(self, other: Coverage) -> None:
        self.tiling_keys |= other.tiling_keys
        self.columns |= other.columns
        for path, lines in other.files.items():
            self.files[path] = self.files.get(path, Reach()) | lines

    @property
    def lines(self) -> tuple[int, int]:
        """How many were reached, and how many there are."""
        return sum(len(each.reached) for each in self.files.values()), sum(each.total for each in self.files.values())

    def record(self) -> dict[str, Any]:
        """As a result stores it."""
        return {
            "op": self.op,
            "tiling_keys": [as_ranges(self.tiling_keys.known), as_ranges(self.tiling_keys.reached)],
            "columns": [sorted(self.columns.known), sorted(self.columns.reached)],
            "files": {path: [as_ranges(each.known), as_ranges(each.reached)] for path, each in self.files.items()},
        }

    @staticmethod
    def from_record(record: Mapping[str, Any]) -> Coverage:
        files = {path: Reach(*map(_from_ranges, pair)) for path, pair in record["files"].items()}
        keys, columns = Reach(*map(_from_ranges, record["tiling_keys"])), Reach(*map(frozenset, record["columns"]))
        return Coverage(record["op"], keys, columns, files)


def merged(records: Iterable[Mapping[str, Any]]) -> list[Coverage]:
    by_operator: dict[str, Coverage] = {}
    for one in map(Coverage.from_record, records):
        by_operator.setdefault(one.op, Coverage(one.op)).add(one)
    return [by_operator[op] for op in sorted(by_operator)]


def percent_of_lines(operators: Iterable[Coverage]) -> float:
    counts = [each.lines for each in operators]
    return 100 * sum(reached for reached, _ in counts) / (sum(total for _, total in counts) or 1)


def as_ranges(numbers: Iterable[int]) -> str:
    """`1-3 7` for 1, 2, 3 and 7."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(sorted(numbers)), lambda p: p[1] - p[0]))
    return " ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _from_ranges(text: str) -> frozenset[int]:
    ends = (word.split("-") for word in text.split())
    return frozenset(number for pair in ends for number in range(int(pair[0]), int(pair[-1]) + 1))
