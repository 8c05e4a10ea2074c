"""Which of a file's cases a task runs."""

from __future__ import annotations

import json
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from harness.cases.loader import load_cases
from harness.compat.atk.command.syntax import Subcommand, listed, one_of, positive, whole
from harness.core.case import Case
from harness.core.errors import HarnessError
from harness.core.settings import Settings

MAX_RUNS = 1_000_000

_NARROWING = ("start", "end", "random_nums", "boundary_filter", "keyword_filter")


class Chosen(NamedTuple):
    case: Case
    record: Any  # the case as its file has it

    @property
    def number(self) -> int:
        return int(self.case.name.partition("#")[0])


def choose(file: Path, flags: Subcommand, settings: Settings) -> list[Chosen]:
    cases = load_cases([file], settings)
    records = json.loads(file.read_text(encoding="utf-8-sig"))
    chosen = list(map(Chosen, cases, records))
    narrowed = _narrow(chosen, flags)
    white = flags.last("white_list", _id_ranges)
    chosen = [item for item in chosen if _is_in(item, white)] if white else narrowed
    loops = flags.last("loop_nums", positive) or 1
    if loops * max(len(chosen), 1) > MAX_RUNS:
        raise HarnessError(f"--loop_nums {loops}: that is more than the limit of {MAX_RUNS:,} runs")
    return chosen + [
        item._replace(case=replace(item.case, id=f"{item.case.id}@{loop}"))
        for loop in range(2, loops + 1)
        for item in chosen
    ]


def overruled(flags: Subcommand) -> list[str]:
    """A white list decides alone, so it leaves these flags without effect."""
    return [key for key in _NARROWING if key in flags] if flags.last("white_list", _id_ranges) else []


def _narrow(chosen: list[Chosen], flags: Subcommand) -> list[Chosen]:
    chosen = chosen[flags.last("start", whole) : flags.last("end", whole)]
    if black := flags.last("black_list", _id_ranges):
        chosen = [item for item in chosen if not _is_in(item, black)]
    kind = flags.last("boundary_filter", one_of(("boundary", "no_boundary", "default")))
    if kind in ("boundary", "no_boundary"):
        chosen = [item for item in chosen if ("boundary" in item.case.tags) == (kind == "boundary")]
    if keywords := {word.lower() for words in flags.all("keyword_filter", listed) for word in words}:
        chosen = [item for item in chosen if keywords.isdisjoint(_words(item.record))]
    sample = flags.last("random_nums", positive)
    if sample and sample < len(chosen):
        chosen = [chosen[position] for position in sorted(random.Random(0).sample(range(len(chosen)), sample))]
    return chosen


def _is_in(item: Chosen, ranges: list[range]) -> bool:
    return any(item.number in ids for ids in ranges)


def _id_ranges(text: str) -> list[range]:
    expected = 'expected ids and pairs of ids, such as "[1,2,[4,6]]"'
    try:
        items = json.loads(text if text.lstrip().startswith("[") else f"[{text}]")
    except (ValueError, RecursionError):
        raise ValueError(expected) from None
    ranges = []
    for item in items:
        ends = [item, item + 1] if type(item) is int else item
        if not isinstance(ends, list) or [type(end) for end in ends] != [int, int]:
            raise ValueError(expected)
        ranges.append(range(*ends))
    return ranges


def _words(value: Any) -> Iterator[str]:
    """Whole values, so that `int8` does not drop `uint8`."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _words(item)
    else:
        yield str(value).lower()
