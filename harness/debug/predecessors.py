"""A case that passes alone may fail after others, which leave something behind in the operator or on the card."""

from __future__ import annotations

import time
from bisect import bisect_left
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness.cases.loader import load_cases
from harness.core.case import Case
from harness.core.errors import HarnessError
from harness.core.results import RED, Finding, Result
from harness.core.settings import Settings
from harness.debug.examination import Explanation
from harness.debug.lab import EXPERIMENT_SECONDS
from harness.registry.backend import Backend
from harness.reports.history import History
from harness.runner.planning import Planner
from harness.runner.pool import Order, Pool, prepare

# With no record of a failure, the replay is a guess that must stay cheap.
_MOST_GUESSED = 100
_MOST_GUESSED_ELEMENTS = 2**22
_NAMED = 4


def after_predecessors(
    case: Case, loaded: Sequence[Case], settings: Settings, backend: Backend
) -> tuple[Result | None, Explanation]:
    """For a case that has just passed alone: its failure after other cases, if there is one."""
    history = History(settings.out)
    earlier = history.result_of(case)
    has_failed = earlier is not None and earlier.status in (*RED, "xfailed")
    before = _recorded(history.before(case), loaded, settings) if has_failed else _guessed(case, loaded)
    replay = _Replay(case, settings, backend, before)
    if replay.cases and replay.fails_after(replay.cases):
        return replay.narrowed()
    if not has_failed:
        return None, Explanation()
    replayed = f", and after the {len(replay.cases):,} cases that ran before it" if replay.cases else ""
    note = f"it failed in the last run, but now passes alone{replayed}: it was fixed, or the fault comes and goes"
    return None, Explanation(notes=[note])


def _recorded(results: Sequence[Result], loaded: Sequence[Case], settings: Settings) -> list[Case]:
    known = {History.key(case): case for case in loaded}
    for file in {result.file for result in results if History.key(result) not in known}:
        with suppress(HarnessError):  # it has moved or changed since
            known |= {History.key(case): case for case in load_cases([Path(file)], settings)}
    return [known[key] for key in map(History.key, results) if key in known]


def _guessed(case: Case, loaded: Sequence[Case]) -> list[Case]:
    before = loaded[: [each.id for each in loaded].index(case.id)]
    return [each for each in before if each.op == case.op and each.elements <= _MOST_GUESSED_ELEMENTS][-_MOST_GUESSED:]


class _Replay:
    def __init__(self, case: Case, settings: Settings, backend: Backend, before: Sequence[Case]) -> None:
        self._case, self._backend = case, backend
        self._settings = replace(settings, jobs=1, save_failures_mb=0, perf=False)
        planner = Planner(settings, backend.name)
        self.cases = [each for each in before if isinstance(planner.order(each), Order)]
        prepare(self.cases, backend, lambda _: None)
        self._shortest: tuple[Sequence[Case], Result] | None = None

    def fails_after(self, cases: Sequence[Case]) -> bool:
        """In a fresh worker."""
        with Pool(self._settings, self._backend) as pool:
            *_, (_, result) = pool.run(map(Order, (*cases, self._case)))
        if result.status in RED and (self._shortest is None or len(cases) < len(self._shortest[0])):
            self._shortest = (cases, result)
        return result.status in RED

    def narrowed(self) -> tuple[Result, Explanation]:
        deadline = time.monotonic() + EXPERIMENT_SECONDS

        def fails(cases: Sequence[Case]) -> bool:
            return time.monotonic() < deadline and self.fails_after(cases)

        def fewest(cases: Sequence[Case], part: Callable[[int], Sequence[Case]]) -> Sequence[Case]:
            return part(bisect_left(range(len(cases)), True, lo=1, key=lambda count: fails(part(count))))

        # The first of the shortest ending matters, and so does the last of its shortest beginning.
        ending = fewest(self.cases, lambda count: self.cases[-count:])
        if ending[1:] and not fails(ending[:1]) and (span := fewest(ending, lambda count: ending[:count]))[2:]:
            fails((span[0], span[-1]))
        assert self._shortest
        cases, result = self._shortest
        if self.fails_after(()) or not self.fails_after(cases):
            return result, Explanation(notes=["the same replay does not always fail, so the fault comes and goes"])
        names = ", ".join(each.id for each in cases[:_NAMED])
        names += f" and {len(cases) - _NAMED:,} more" if cases[_NAMED:] else ""
        cause = "something outlives a call, such as a tiling cache whose key leaves out what differs between them"
        finding = Finding("order_dependent", f"it passes alone, and fails after {names}: {cause}")
        return result, Explanation(findings=(finding,))
