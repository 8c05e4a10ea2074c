"""Failures grouped by cause, with one small case for each."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from harness.core.case import Case
from harness.core.results import Result
from harness.core.settings import Settings
from harness.debug.edits import plainer_layouts
from harness.debug.examination import Explanation, examine
from harness.debug.shrinking import Shrinker, Symptom
from harness.fuzz.attempt import Attempt, attempt
from harness.registry.backend import Backend
from harness.reports.groups import cause_of
from harness.runner.planning import Planner
from harness.runner.pool import Pool

MOST_SHRUNK = 20
_SHORTEST_TIMEOUT = 2.0


@dataclass(frozen=True)
class Failure:
    case: Case
    result: Result
    count: int = 1  # of the failures that seem to have it
    diagnosis: tuple[str, ...] = ()

    @property
    def key(self) -> Hashable:
        """Its cause as a report sees it. Without a line of source, views and the diagnosis tell causes apart too."""
        layouts = (*(tensor.layout for tensor in self.case.tensors()), *(out.layout for out in self.case.outputs))
        has_views = bool(self.result.outputs) and any(layout.strides or layout.offset for layout in layouts)
        more = None if self.has_line else (has_views, self.diagnosis)
        return self.case.file, self.case.op, cause_of(self.result), more

    @property
    def has_line(self) -> bool:
        return any(finding.location for finding in self.result.findings if not finding.warning)


def grouped(failures: Iterable[Failure], apart: Callable[[Failure], Hashable] = lambda _: None) -> list[Failure]:
    """The smallest of each cause."""
    causes: dict[Hashable, Failure] = {}
    for failure in failures:
        key = (failure.key, apart(failure))
        if earlier := causes.get(key):
            smaller = min(earlier, failure, key=lambda each: each.case.elements)
            failure = replace(smaller, count=earlier.count + failure.count)
        causes[key] = failure
    return list(causes.values())


def shrunk_causes(failures: Iterable[Failure], settings: Settings, backend: Backend, seconds: float) -> list[Failure]:
    """Shrinking drops what a failure does not need, after which more of them turn out to be one."""
    first = grouped(failures, _kind_of_data)
    shrunk = [_shrunk(cause, settings, backend, seconds) for cause in first[:MOST_SHRUNK]] if seconds else []
    return grouped([*shrunk, *first[len(shrunk) :]])


def _kind_of_data(failure: Failure) -> Hashable:
    if not failure.result.outputs or failure.has_line:
        return None
    return failure.case.dtype and failure.case.dtype.is_integer, any(each.specials for each in failure.case.tensors())


def _shrunk(cause: Failure, settings: Settings, backend: Backend, seconds: float) -> Failure:
    case = cause.case
    if not case.arguments or any(output.file for output in case.outputs):
        return cause
    timeout = min(settings.timeout, max(_SHORTEST_TIMEOUT, 20 * cause.result.seconds))
    settings = replace(settings, jobs=1, timeout=timeout)
    results = {repr(case): cause.result}
    planner, symptom = Planner(settings, backend.name), Symptom.of(cause.result)

    def judge(pool: Pool, candidate: Case) -> Result:
        order = planner.order(candidate)
        answer = order if isinstance(order, Result) else pool.run_one(candidate)
        results[repr(candidate)] = answer.result if isinstance(answer, Attempt) else answer
        return results[repr(candidate)]

    with Pool(settings, backend, attempt) as pool:
        # Views first, however little time there is: whether they are needed tells causes apart.
        while plainer := next(
            (each for each in plainer_layouts(case) if Symptom.of(judge(pool, each)) == symptom), None
        ):
            case = plainer
        smallest = Shrinker(case, cause.result, partial(judge, pool), settings.seed, seconds).shrink()
    cause = replace(cause, case=smallest, result=results.get(repr(smallest), cause.result))
    if all(output.passed for output in cause.result.outputs):
        return cause
    with Pool(replace(settings, timeout=timeout + seconds), backend, partial(examine, use="experiments")) as pool:
        answer = pool.run_one(smallest)
    findings = answer.findings if isinstance(answer, Explanation) else ()
    result = replace(cause.result, findings=(*cause.result.findings, *findings))
    if any(not finding.warning for finding in cause.result.findings):  # a check has named the cause already
        return cause
    return replace(cause, result=result, diagnosis=tuple(sorted({finding.kind for finding in findings})))
