"""What got worse, and what got better, since a saved report."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from harness.core.errors import HarnessError
from harness.core.results import RED, Change, Comparison, Earlier, Result, RunWarning
from harness.core.settings import SLOWDOWN, Settings
from harness.reports.report import Report, load_report
from harness.reports.text import duration, largest

# An error within one step of the output's dtype is rounding, whatever it was before.
_ROUNDING_ULP = 1.0
# Launch overhead alone varies by about this much.
_TIMING_NOISE_US = 20.0
_FAILING = (*RED, "xfailed")
_ACLNN_STATUS = re.compile(r"\b[135]61\d{3}\b")


class Baseline:
    """The report that a run is held against, with that run's limits."""

    def __init__(self, report: Report, settings: Settings) -> None:
        self._report = report
        self._settings = settings
        self._before = {result.id: result for result in report.cases}
        self._slowdown = settings.slowdown or SLOWDOWN
        self.warnings: tuple[RunWarning, ...] = ()
        if settings.perf and not _is_timed(report):
            problem = "the baseline holds no device times, so no case can be found slower; make it with --perf"
            if settings.slowdown:
                raise HarnessError(problem)
            self.warnings = (RunWarning("untimed_baseline", problem),)

    @staticmethod
    def of(settings: Settings, backend: str) -> Baseline | None:
        if settings.baseline is None:
            return None
        report = load_report(settings.baseline)
        require_comparable(report, backend, settings.seed)
        return Baseline(report, settings)

    def is_slower(self, result: Result) -> bool:
        return _slowing(self._before.get(result.id), result, self._slowdown) is not None

    def changes(self, results: Iterable[Result], left_out: Collection[str] | None = None) -> tuple[Change, ...]:
        """Without `left_out`, no case is gone."""
        left_out = self._before if left_out is None else left_out
        return changes(self._report, results, self._settings.error_growth, left_out, self._slowdown)


def require_comparable(baseline: Report, backend: str, seed: int | None) -> None:
    if baseline.backend != backend:
        raise HarnessError(
            f"the baseline is from the backend {baseline.backend} and this run is on {backend}, "
            "so their verdicts cannot be compared"
        )
    if None not in (baseline.seed, seed) and baseline.seed != seed:
        raise HarnessError(
            f"the baseline has the seed {baseline.seed} and this run has {seed}, so their cases hold different data"
        )
    if not baseline.complete:
        raise HarnessError("the baseline is from an interrupted run, so it lacks verdicts; finish it with --resume")


def changes(
    baseline: Report,
    results: Iterable[Result],
    growth: float,
    left_out: Collection[str] = (),
    slowdown: float = SLOWDOWN,
) -> tuple[Change, ...]:
    """`left_out` names cases that still exist, but that a filter or another shard took."""
    before = {result.id: result for result in baseline.cases}
    found: list[Change] = []
    for result in results:
        earlier = before.pop(result.id, None)
        found += (replace(change, before=_as_earlier(earlier)) for change in _change(earlier, result, growth))
        if message := _slowing(earlier, result, slowdown):
            found.append(Change(result.id, "slower", message, _as_earlier(earlier)))
    found += [
        Change(result.id, "gone", "it passed, and is no longer among the cases", _as_earlier(result))
        for result in before.values()
        if result.status == "passed" and result.id not in left_out
    ]
    return tuple(found)


def diff(
    before: Report, after: Report, *, error_growth: float = Settings.error_growth, slowdown: float | None = None
) -> tuple[Change, ...]:
    """The changes from one report to another."""
    require_comparable(before, after.backend, after.seed)
    if slowdown and not (_is_timed(before) and _is_timed(after)):
        raise HarnessError("--slowdown needs device times in both reports; make them with --perf")
    return changes(before, after.cases, error_growth, slowdown=slowdown or SLOWDOWN)


def _as_earlier(result: Result | None) -> Earlier | None:
    if result is None:
        return None
    errors = largest(result, "max_abs_error"), largest(result, "limit_used")
    return Earlier(result.status, result.op, result.dtype, *errors)


def _is_timed(report: Report) -> bool:
    return any(result.device_time_us is not None for result in report.cases)


def _change(before: Result | None, now: Result, growth: float) -> Iterator[Change]:
    was = before.status if before else "absent"
    move = f"{was} -> {now.status}"
    # A case that no longer even runs hides whatever its kernel does.
    if now.status in RED and was not in (now.status, "error"):
        yield Change(now.id, "new_failure", f"{move}: {now.reason}")
    elif before is None:
        return
    elif was in _FAILING and now.status in _FAILING:
        if how := next(_worsenings(before, now, growth), None):
            yield Change(now.id, "got_worse", f"{move}: {how}")
        elif now.status in RED:
            yield Change(now.id, "known_failure", f"{move}: {now.reason}")
    elif now.status != "passed":
        if was == "passed":
            yield Change(now.id, "no_longer_verified", f"{move}: {now.reason}")
    elif was in _FAILING:
        yield Change(now.id, "fixed", move)
    elif was == "passed":
        grown = (_growth(old, new, growth) for old, new in zip(before.outputs, now.outputs, strict=False))
        if message := next(filter(None, grown), None):
            yield Change(now.id, "error_grew", message)


def _worsenings(before: Result, now: Result, factor: float) -> Iterator[str]:
    """The ways in which a case fails worse than it did."""
    # Counted, since an edit moves lines and changes the numbers in a message.
    known, found = (Counter(f.kind for f in result.findings if not f.warning) for result in (before, now))
    messages = {finding.message for finding in before.findings}
    for finding in sorted(now.findings, key=lambda finding: finding.message in messages):
        if not finding.warning and found[finding.kind] > known[finding.kind]:
            yield f"a new finding, {finding.kind}: {finding.message}"
    was, is_now = (set(_ACLNN_STATUS.findall(result.reason)) for result in (before, now))
    if was and was != is_now and not (before.outputs or now.outputs):
        yield f"it is no longer refused as it was: {now.reason}"
    if len(now.outputs) < len(before.outputs):
        yield f"{before.outputs[len(now.outputs)].name} is no longer compared: {now.reason}"
    for old, new in zip(before.outputs, now.outputs, strict=False):
        if old.passed and not new.passed:
            yield f"{new.name} passed, and now fails: {new.reason}"
        if old.max_abs_error is not None and new.max_abs_error is None:
            yield f"{new.name} is no longer compared: {new.reason}"
        if message := _growth(old, new, factor):
            yield message
        if old.mismatches is not None and (new.mismatches or 0) > factor * max(old.mismatches, 1):
            yield f"{new.name}: mismatches grew from {old.mismatches:,} to {new.mismatches:,}"


def _growth(before: Comparison, now: Comparison, factor: float) -> str | None:
    if now.max_ulp is not None and now.max_ulp <= _ROUNDING_ULP:
        return None
    for metric in ("max_abs_error", "rmse"):
        old, new = getattr(before, metric), getattr(now, metric)
        if old is not None and new is not None and new > factor * old:
            return f"{now.name}: {metric} grew from {old:.3g} to {new:.3g}, more than {factor:g} times"
    return None


def _slowing(before: Result | None, now: Result, factor: float) -> str | None:
    """Only a right answer's time counts, since a wrong one may have skipped the work."""
    if before is None or {before.status, now.status} != {"passed"}:
        return None
    old, new = before.device_time_us, now.device_time_us
    if old is None or new is None or new <= factor * old or new - old <= _TIMING_NOISE_US:
        return None
    return f"device time grew from {duration(old)} to {duration(new)}, more than {factor:g} times"
