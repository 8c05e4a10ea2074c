"""The search: a suite's own cases, and then rounds of variants until the budget is spent."""

from __future__ import annotations

import re
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from harness.core.case import Case
from harness.core.coverage import Coverage
from harness.core.results import Result
from harness.core.settings import Settings
from harness.fuzz.attempt import Attempt, attempt
from harness.fuzz.causes import Failure
from harness.fuzz.variants import Parent, Variants, can_vary
from harness.registry.backend import Backend
from harness.runner.planning import Planner
from harness.runner.pool import Order, Pool

_ROUND = 32  # what is learnt takes effect between rounds, so that the number of workers changes nothing
_SECONDS_BETWEEN_LINES = 10


@dataclass(frozen=True)
class Budget:
    cases: int | None
    seconds: float | None


@dataclass
class Outcome:
    own: list[tuple[Case, Result]] = field(default_factory=list)  # the suite's cases
    kept: list[tuple[Case, Result]] = field(default_factory=list)  # passing variants that reached something new
    failures: list[Failure] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)  # of the variants
    reasons: Counter[str] = field(default_factory=Counter)  # why variants were not compared, without their numbers
    interrupted: bool = False


class Search:
    def __init__(
        self, settings: Settings, backend: Backend, seed: int, budget: Budget, say: Callable[[str], None]
    ) -> None:
        self._settings, self._backend, self._budget, self._say = settings, backend, budget, say
        self._planner = Planner(settings, backend.name)
        self._variants = Variants(seed, settings.max_elements)
        self._reached: set[object] = set()
        self._started = self._shown = time.monotonic()
        self._outcome = Outcome()

    def run(self, cases: Sequence[Case]) -> Outcome:
        try:
            with Pool(self._settings, self._backend, attempt) as pool:
                for start in range(0, len(cases), _ROUND):
                    if start == 0 or self._has_time(0.5):
                        self._run_own(pool, cases[start : start + _ROUND])
                while self._variants and self._has_time() and (size := self._next_round()):
                    self._run_variants(pool, size)
        except KeyboardInterrupt:
            self._outcome.interrupted = True
        return self._outcome

    def _has_time(self, share: float = 1) -> bool:
        return self._budget.seconds is None or time.monotonic() - self._started < share * self._budget.seconds

    def _next_round(self) -> int:
        left = self._budget.cases
        return _ROUND if left is None else min(_ROUND, left - self._outcome.counts.total())

    def _run_own(self, pool: Pool, cases: Sequence[Case]) -> None:
        for case, tried in self._attempts(pool, cases):
            result = self._planner.finish(case, tried.result)
            self._outcome.own.append((case, result))
            self._reaches_more(result)
            if result.status == "failed":
                self._outcome.failures.append(Failure(case, result))
            if result.outputs and can_vary(case):
                self._variants.add(Parent(case, result, tried.outputs))

    def _run_variants(self, pool: Pool, size: int) -> None:
        outcome = self._outcome
        variants = [self._variants.next() for _ in range(size)]
        for variant, (case, tried) in zip(
            variants, self._attempts(pool, [each.case for each in variants]), strict=True
        ):
            result = tried.result
            word = "refused" if tried.refused else "invalid" if result.status == "error" else result.status
            outcome.counts[word] += 1
            self._variants.note(variant, word in ("passed", "failed"))
            if word == "failed":
                outcome.failures.append(Failure(case, result))
            elif word != "passed":
                outcome.reasons[f"{word}: {re.sub(r'(?<![A-Za-z0-9_])-?[0-9]{1,5}(?![0-9])', 'N', result.reason)}"] += 1
            elif self._reaches_more(result):
                outcome.kept.append((case, result))
                self._variants.add(Parent(case, result, tried.outputs))
        if time.monotonic() - self._shown > _SECONDS_BETWEEN_LINES:
            self._shown = time.monotonic()
            self._say(f"{outcome.counts.total():,} variants, {outcome.counts['failed']:,} failed")

    def _attempts(self, pool: Pool, cases: Sequence[Case]) -> Iterator[tuple[Case, Attempt]]:
        """In the order of the cases."""
        orders = [self._planner.order(case) for case in cases]
        ran = pool.run([order for order in orders if isinstance(order, Order)], self._planner.budget)
        answers = {id(case): answer for case, answer in ran}
        for case, order in zip(cases, orders, strict=True):
            answer = answers.get(id(case), order)
            yield case, answer if isinstance(answer, Attempt) else Attempt(replace(answer, ran_after=None))

    def _reaches_more(self, result: Result) -> bool:
        before = len(self._reached)
        for each in map(Coverage.from_record, result.coverage):
            self._reached.update((each.op, key) for key in each.tiling_keys.reached)
            self._reached.update((path, line) for path, lines in each.files.items() for line in lines.reached)
        return len(self._reached) > before
