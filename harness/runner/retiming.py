"""Timing a case again before it is called slower. Noise only ever adds time, so the lowest time is the truest."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from harness.core.case import Case
from harness.core.results import RED, Result

ROUNDS = 3

Answers = Iterable[tuple[Case, Result]]


def retimed(
    answers: Answers, is_slower: Callable[[Result], bool], run_alone: Callable[[list[Case]], Answers]
) -> Iterator[tuple[Case, Result]]:
    """The same answers. Those that seem slower come last, when nothing else runs beside them."""
    suspects: dict[str, tuple[Case, Result]] = {}
    for round_number in range(ROUNDS + 1):
        for case, result in answers:
            if case.id in suspects:
                result = _lowest(suspects.pop(case.id)[1], result)
            if round_number < ROUNDS and is_slower(result):
                suspects[case.id] = (case, result)
            else:
                yield case, result
        if not suspects:
            return
        answers = run_alone([case for case, _ in suspects.values()])


def _lowest(first: Result, again: Result) -> Result:
    if again.status in RED:  # a failure that was seen is never dropped
        return again
    times = (time for time in (first.device_time_us, again.device_time_us) if time is not None)
    return replace(first, device_time_us=min(times))
