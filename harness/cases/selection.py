"""Which of the loaded cases a run takes."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from harness.core import dtypes
from harness.core.case import Case
from harness.core.errors import HarnessError
from harness.core.opspec import short_name
from harness.core.settings import Settings

# What a case costs before its first element, in elements.
_FIXED_COST = 50_000


def select(cases: list[Case], settings: Settings, only: Collection[str] | None = None) -> list[Case]:
    """The cases that pass the filters, before sharding. `only` limits them to these ids."""
    if settings.keyword is not None:
        cases = by_keyword(cases, settings.keyword)
    if only is not None:
        cases = [case for case in cases if case.id in only]
    if settings.tags:
        cases = [case for case in cases if _has_any(case, settings.tags)]
    if settings.exclude_tags:
        cases = [case for case in cases if not _has_any(case, settings.exclude_tags)]
    if settings.ops:
        ops = {short_name(op) for op in settings.ops}
        cases = [case for case in cases if short_name(case.op) in ops]
    if settings.dtypes:
        try:
            wanted = {dtypes.parse(name) for name in settings.dtypes}
        except ValueError as error:
            raise HarnessError(str(error)) from None
        cases = [case for case in cases if case.dtype in wanted]
    if settings.first is not None:
        cases = _first_of_each_file([case for case in cases if not is_too_large(case, settings)], settings.first)
    return cases


def by_keyword(cases: list[Case], text: str) -> list[Case]:
    exact = [case for case in cases if case.id == text]
    if not exact and "::" in text:
        # An id from a run over a folder holds more of the path than one from a run over the file.
        exact = [
            case
            for case in cases
            if text.endswith(f"::{case.name}")
            and f"{case.file.absolute().as_posix()}::{case.name}".endswith(f"/{text}")
        ]
    return exact or [case for case in cases if text in case.id]


def is_too_large(case: Case, settings: Settings) -> bool:
    return settings.max_elements is not None and case.elements > settings.max_elements


def shard(cases: list[Case], settings: Settings) -> list[Case]:
    """Part I of N. The dearest case goes to the lightest part first, so every machine works out the same split."""
    if settings.shard is None:
        return cases
    index, count = settings.shard

    def cost(case: Case) -> int:
        return 1 if case.skip or is_too_large(case, settings) else _FIXED_COST + case.elements

    loads = [(0, part) for part in range(1, count + 1)]
    mine = set()
    for case in sorted(cases, key=lambda case: (-cost(case), case.id)):
        load, part = loads[0]
        heapq.heapreplace(loads, (load + cost(case), part))
        if part == index:
            mine.add(case.id)
    return [case for case in cases if case.id in mine]


def _first_of_each_file(cases: list[Case], limit: int) -> list[Case]:
    taken: Counter[Path] = Counter()
    kept = []
    for case in cases:
        taken[case.file] += 1
        if taken[case.file] <= limit:
            kept.append(case)
    return kept


def _has_any(case: Case, tags: tuple[str, ...]) -> bool:
    return any(mine.casefold() == tag.casefold() for mine in case.tags for tag in tags)
