"""What got worse, and what got better, since a saved report."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from harness.core.errors import HarnessError
from harness.core.results import RED, Change, Comparison, Result
from harness.core.settings import Settings
from harness.reports.report import Report

# An error within one step of the output's dtype is rounding, whatever it was before.
_ROUNDING_ULP = 1.0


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
    baseline: Report, results: Iterable[Result], growth: float, left_out: Collection[str] = ()
) -> tuple[Change, ...]:
    """`left_out` names cases that still exist, but that a filter or another shard took."""
    before = {result.id: result for result in baseline.cases}
    found = [change for result in results for change in _change(before.pop(result.id, None), result, growth)]
    found += [
        Change(result.id, "gone", "it passed, and is no longer among the cases")
        for result in before.values()
        if result.status == "passed" and result.id not in left_out
    ]
    return tuple(found)


def diff(before: Report, after: Report, *, error_growth: float = Settings.error_growth) -> tuple[Change, ...]:
    """The changes from one report to another."""
    require_comparable(before, after.backend, after.seed)
    return changes(before, after.cases, error_growth)


def _change(before: Result | None, now: Result, growth: float) -> Iterator[Change]:
    was = before.status if before else "absent"
    if now.status in RED:
        # A case that no longer even runs hides whatever its kernel does.
        known = was == now.status or (was == "error" and now.status == "failed")
        yield Change(now.id, "known_failure" if known else "new_failure", f"{was} -> {now.status}: {now.reason}")
    elif before is None:
        return
    elif now.status != "passed":
        if was == "passed":
            yield Change(now.id, "no_longer_verified", f"passed -> {now.status}: {now.reason}")
    elif was in (*RED, "xfailed"):
        yield Change(now.id, "fixed", f"{was} -> passed")
    elif was == "passed":
        grown = (_growth(old, new, growth) for old, new in zip(before.outputs, now.outputs, strict=False))
        if message := next(filter(None, grown), None):
            yield Change(now.id, "error_grew", message)


def _growth(before: Comparison, now: Comparison, factor: float) -> str | None:
    if now.max_ulp is not None and now.max_ulp <= _ROUNDING_ULP:
        return None
    for metric in ("max_abs_error", "rmse"):
        old, new = getattr(before, metric), getattr(now, metric)
        if old is not None and new is not None and new > factor * old:
            return f"{now.name}: {metric} grew from {old:.3g} to {new:.3g}, more than {factor:g} times"
    return None
