"""What turns a run red, on results and reports that are built here."""

from collections import Counter
from dataclasses import replace

import pytest

from harness.core.errors import HarnessError
from harness.core.results import STATUSES, Change, Comparison, Finding, Result
from harness.core.settings import SLOWDOWN, Settings
from harness.reports.baseline import Baseline, changes, diff
from harness.reports.merge import merge
from harness.reports.report import Report, Shard, summarise


def result(status, name="a", *outputs):
    return Result(name, "suite.yaml", "aclnnAdd", status, "why", outputs=outputs, golden_ran=True)


def output(name="y", largest=1.0, rmse=1.0, ulps=10.0):
    return Comparison(name, True, "strict", max_abs_error=largest, rmse=rmse, max_ulp=ulps)


def report(*cases, **fields):
    cases = [result(case, f"case{n}") if isinstance(case, str) else case for n, case in enumerate(cases)]
    summary = summarise(Counter(case.status for case in cases))
    return Report(**{"backend": "emu", "emulated": True, "cases": cases, "summary": summary, **fields})


def kinds(found):
    return [change.kind for change in found]


NEW, KNOWN, LOST = "new_failure", "known_failure", "no_longer_verified"
# From the status of the row to that of the column.
NOW = ("passed", "failed", "error", "skipped", "unverified", "xfailed")
MOVES = {
    "passed": (None, NEW, NEW, LOST, LOST, LOST),
    "failed": ("fixed", KNOWN, NEW, None, None, None),
    "error": ("fixed", KNOWN, KNOWN, None, None, None),
    "skipped": (None, NEW, NEW, None, None, None),
    "unverified": (None, NEW, NEW, None, None, None),
    "xfailed": ("fixed", NEW, NEW, None, None, None),
    "absent": (None, NEW, NEW, None, None, None),
}


@pytest.mark.parametrize("was", MOVES)
def test_every_change_of_status(was):
    assert set(NOW) == set(STATUSES)
    before = report() if was == "absent" else report(result(was))
    for now, kind in zip(NOW, MOVES[was], strict=True):
        found = diff(before, report(result(now)))
        assert [(change.id, change.kind) for change in found] == ([("a", kind)] if kind else []), now
        assert all(change.message.startswith(f"{was} -> {now}") for change in found)


@pytest.mark.parametrize("was", STATUSES)
def test_only_a_pass_is_missed_when_its_case_is_gone(was):
    before = report(result(was), result("passed", "b"))
    found = changes(before, [result("passed", "b")], 4)
    assert [(change.id, change.kind) for change in found] == ([("a", "gone")] if was == "passed" else [])
    assert changes(before, [result("passed", "b")], 4, left_out={"a"}) == ()


def test_cases_are_matched_by_id_and_every_one_is_looked_at():
    before = report(result("passed", "a"), result("failed", "b"), result("passed", "c"), result("passed", "d"))
    after = report(result("failed", "c"), result("passed", "b"), result("passed", "a"))
    assert [(change.id, change.kind) for change in diff(before, after)] == [("c", NEW), ("b", "fixed"), ("d", "gone")]


@pytest.mark.parametrize(
    ("before", "now", "metric"),
    [
        ({}, {"largest": 4.0, "rmse": 4.0}, None),
        ({}, {"largest": 4.01}, "max_abs_error"),
        ({}, {"rmse": 4.01}, "rmse"),
        ({"largest": 0.5}, {"largest": 2.01}, "max_abs_error"),
        ({"largest": 0.0}, {"largest": 1e-9}, "max_abs_error"),
        ({"largest": 0.0}, {"largest": 0.0}, None),
        ({}, {"largest": 9.0, "ulps": 1.0}, None),
        ({}, {"largest": 9.0, "ulps": 1.01}, "max_abs_error"),
        ({}, {"largest": 9.0, "ulps": None}, "max_abs_error"),
        ({"ulps": 0.5}, {"largest": 9.0}, "max_abs_error"),
        ({"largest": None}, {"largest": 9.0}, None),
        ({"largest": None}, {"rmse": 9.0}, "rmse"),
        ({}, {"largest": None}, None),
    ],
)
@pytest.mark.parametrize("position", [0, 1])
def test_growth_of_the_error_in_any_output(before, now, metric, position):
    def passed(fields):
        outputs = [output("other")]
        outputs.insert(position, output("y", **fields))
        return report(result("passed", "a", *outputs))

    found = diff(passed(before), passed(now))
    assert [(c.id, c.kind, c.message.partition(" grew")[0]) for c in found] == (
        [("a", "error_grew", f"y: {metric}")] if metric else []
    )


def test_the_growth_that_is_allowed_can_be_set():
    before, after = (report(result("passed", "a", output(largest=error))) for error in (1, 9))
    assert [kinds(diff(before, after, error_growth=factor)) for factor in (8.9, 9)] == [["error_grew"], []]


MISS = replace(output(), passed=False, mismatches=2)
CRASH, OVERRUN = Finding("crash", ""), Finding("out_of_bounds_write", "")


@pytest.mark.parametrize(
    ("now", "how"),
    [
        ({}, None),
        ({"findings": ()}, None),
        ({"findings": (OVERRUN, replace(CRASH, warning=True))}, None),
        ({"findings": (CRASH,)}, "a new finding, crash"),
        ({"findings": (replace(OVERRUN, message="moved"),)}, None),
        ({"findings": (OVERRUN, replace(OVERRUN, message="z too"))}, "a new finding, out_of_bounds_write: z too"),
        ({"outputs": ()}, "y is no longer compared"),
        ({"outputs": (MISS,)}, "z is no longer compared"),
        ({"outputs": (Comparison("y", False, "strict"), output("z"))}, "y is no longer compared"),
        ({"outputs": (output(), replace(MISS, name="z"))}, "z passed, and now fails"),
        ({"outputs": (replace(MISS, max_abs_error=4, rmse=4, mismatches=8), output("z"))}, None),
        ({"outputs": (replace(MISS, max_abs_error=4.1), output("z"))}, "max_abs_error grew"),
        ({"outputs": (replace(MISS, rmse=4.1), output("z"))}, "rmse grew"),
        ({"outputs": (replace(MISS, mismatches=9, max_ulp=1), output("z"))}, "mismatches grew from 2 to 9"),
    ],
)
@pytest.mark.parametrize("move", ["failed failed", "xfailed xfailed", "failed xfailed", "error error", "error failed"])
def test_how_a_failure_can_get_worse(now, how, move):
    was, status = move.split()
    before = replace(result(was, "a", MISS, output("z")), findings=(OVERRUN, replace(CRASH, warning=True)))
    found = diff(report(before), report(replace(before, status=status, **now)))
    assert kinds(found) == (["got_worse"] if how else [KNOWN] * (status != "xfailed"))
    assert how is None or how in found[0].message


def test_a_case_may_gain_an_output():
    assert diff(report(result("passed", "a", output())), report(result("passed", "a", output(), output("z")))) == ()


@pytest.mark.parametrize(
    ("before", "after", "refusal"),
    [
        ({"complete": False}, {}, "interrupted"),
        ({"backend": "cann"}, {}, "backend cann"),
        ({"settings": {"seed": 1}}, {"settings": {"seed": 2}}, "seed 1"),
        ({"settings": {"seed": 0}}, {"settings": {"seed": 2}}, "seed 0"),
        ({"settings": {"seed": 1}}, {"settings": {"seed": 1}}, None),
        ({}, {"settings": {"seed": 2}}, None),
        ({"settings": {"seed": 1}}, {}, None),
    ],
)
def test_which_baselines_can_be_compared(before, after, refusal):
    pair = report("passed", **before), report("failed", **after)
    if refusal is None:
        assert kinds(diff(*pair)) == [NEW]
    else:
        with pytest.raises(HarnessError, match=refusal):
            diff(*pair)


def against_a_baseline(*change_kinds):
    return {"changes": [Change("a", kind, "") for kind in change_kinds]}


CAREFUL, GOLDENS = {"fail_unverified": True}, {"golden_only": True}


@pytest.mark.parametrize(
    ("statuses", "fields", "status"),
    [
        (["passed"], {}, 0),
        (["passed", "skipped", "unverified", "xfailed"], {}, 0),
        (["passed", "failed"], {}, 1),
        (["passed", "error"], {}, 1),
        (["failed"], {}, 1),
        ([], {}, 5),
        (["skipped", "unverified", "xfailed"], {"goldens_ran": 2}, 5),
        (["passed"], {"complete": False}, 130),
        (["failed"], {"complete": False}, 130),
        (["passed", "unverified"], {"settings": CAREFUL}, 1),
        (["passed", "skipped"], {"settings": CAREFUL}, 0),
        (["unverified"], {"settings": GOLDENS, "goldens_ran": 1}, 0),
        (["unverified"], {"settings": GOLDENS | CAREFUL, "goldens_ran": 1}, 0),
        (["unverified", "error"], {"settings": GOLDENS, "goldens_ran": 1}, 1),
        (["skipped"], {"settings": GOLDENS}, 5),
        (["passed", "failed", "error"], against_a_baseline(KNOWN, "fixed"), 0),
        (["passed"], against_a_baseline(), 0),
        (["failed"], against_a_baseline(KNOWN), 5),
        *(
            (["passed"], against_a_baseline(KNOWN, kind), 1)
            for kind in (NEW, LOST, "gone", "error_grew", "got_worse", "slower")
        ),
        (["passed", "unverified"], {"settings": CAREFUL, **against_a_baseline()}, 1),
    ],
)
def test_exit_status(statuses, fields, status):
    assert report(*statuses, **fields).exit_status == status


def shards(statuses=("passed",) * 6, **fields):
    """Three, which take the cases in turn."""
    cases = [result(status, f"case{n}") for n, status in enumerate(statuses)]
    common = {"seconds": 1.5, "goldens_ran": 2, "versions": {"torch": "2"}, **fields}
    return [
        report(
            *cases[n::3],
            shard=Shard(n + 1, 3, "digest", range(n, len(cases), 3)),
            settings={"seed": 7, "shard": [n + 1, 3]},
            **common,
        )
        for n in range(3)
    ]


def test_shards_in_any_order_give_the_whole_run():
    statuses = ("passed", "skipped", "passed", "passed", "error", "failed")
    first, second, third = shards(statuses)
    fields = {"seconds": 4.5, "goldens_ran": 6, "versions": {"torch": "2"}, "settings": {"seed": 7, "shard": None}}
    assert merge([third, first, second]) == report(*statuses, **fields)


@pytest.mark.parametrize("red", range(3))
def test_a_failure_or_a_regression_in_any_shard_is_kept(red):
    assert merge(shards(["failed" if n == red else "passed" for n in range(6)])).exit_status == 1
    parts, worse = shards(changes=()), Change("a", "error_grew", "")
    assert (merge(parts).changes, merge(parts).exit_status) == ((), 0)
    parts[red] = replace(parts[red], changes=(worse,))
    assert (merge(parts).changes, merge(parts).exit_status) == ((worse,), 1)


def test_a_case_that_is_gone_is_listed_once():
    gone = Change("a", "gone", "")
    assert merge(shards(changes=(gone,))).changes == (gone,)


def with_shard(**fields):
    return lambda part: replace(part, shard=replace(part.shard, **fields))


def with_setting(name, value):
    return lambda part: replace(part, settings={**part.settings, name: value})


MUST_AGREE = (
    "seed",
    "max_elements",
    "golden_only",
    "strided",
    "repeat",
    "memory_checks",
    "standards",
    "strict_xfail",
    "fail_small_errors",
)


@pytest.mark.parametrize(
    ("spoil", "refusal"),
    [
        (lambda part: replace(part, complete=False), "shard {}/3 is not complete"),
        (lambda part: replace(part, cases=part.cases[:1]), "shard {}/3 is not complete"),
        (lambda part: replace(part, shard=None), "only reports of runs with --shard"),
        (lambda part: replace(part, backend="cann"), "differ in backend"),
        (lambda part: replace(part, changes=()), "differ in use of a baseline"),
        (with_shard(count=4), "differ in shard count"),
        (with_shard(selection="other"), "different cases"),
        *((with_setting(name, 9), f"differ in {name}") for name in (*MUST_AGREE, "fail_unverified")),
    ],
)
@pytest.mark.parametrize("which", range(3))
def test_one_odd_shard_spoils_the_set(spoil, refusal, which):
    parts = shards()
    parts[which] = spoil(parts[which])
    with pytest.raises(HarnessError, match=refusal.format(which + 1)):
        merge(parts)


@pytest.mark.parametrize(
    ("given", "refusal"),
    [
        ([], "only reports of runs with --shard"),
        ([2, 3], "missing shard 1/3$"),
        ([1, 2], "missing shard 3/3$"),
        ([2], "missing shard 1/3, 3/3$"),
        ([1, 2, 2, 3], "shard 2/3 was given more than once"),
    ],
)
def test_a_set_must_be_exactly_its_shards(given, refusal):
    with pytest.raises(HarnessError, match=refusal):
        merge([shards()[index - 1] for index in given])


def timed(microseconds, status="passed", name="a"):
    return replace(result(status, name), device_time_us=microseconds)


@pytest.mark.parametrize(
    ("before", "now", "factor", "is_slower"),
    [
        (timed(100), timed(301), 3, True),
        (timed(100), timed(300), 3, False),
        (timed(100), timed(100 * SLOWDOWN + 1), None, True),
        (timed(100), timed(100 * SLOWDOWN), None, False),
        (timed(1), timed(22), 3, True),
        (timed(100), timed(None), None, False),
        (timed(1), timed(21), 3, False),
        (timed(100, "failed"), timed(900), 3, False),
    ],
)
def test_each_way_to_a_slowdown_agrees(before, now, factor, is_slower):
    baseline = Baseline(report(before), Settings(perf=True, slowdown=factor))
    assert (baseline.is_slower(now), baseline.warnings) == (is_slower, ())
    for found in (baseline.changes([now]), diff(report(before), report(now), slowdown=factor)):
        slower = [(change.id, "device time grew" in change.message) for change in found if change.kind == "slower"]
        assert slower == [("a", True)] * is_slower


def test_a_slowdown_needs_times_on_both_sides():
    with_times, without = report(timed(5)), report(timed(None))
    for pair in ((with_times, without), (without, with_times)):
        with pytest.raises(HarnessError, match="both reports"):
            diff(*pair, slowdown=2)
    with pytest.raises(HarnessError, match="no device times"):
        Baseline(without, Settings(perf=True, slowdown=2))
    assert [warning.kind for warning in Baseline(without, Settings(perf=True)).warnings] == ["untimed_baseline"]
    assert Baseline(without, Settings()).warnings == ()


def test_a_baseline_applies_the_runs_own_limit_and_filter():
    baseline = Baseline(report(result("passed", "a", output()), result("passed", "b")), Settings(error_growth=5))
    now = [result("passed", "a", output(largest=6.0))]
    assert [kinds(baseline.changes(now, *left_out)) for left_out in ([], [{"b"}], [()])] == [
        ["error_grew"],
        ["error_grew"],
        ["error_grew", "gone"],
    ]
    assert baseline.changes([result("passed", "a", output(largest=5.0))]) == ()


@pytest.mark.parametrize(
    ("old", "new", "kind"), [(0, 4, KNOWN), (0, 5, "got_worse"), (1, 5, "got_worse"), (2, 8, KNOWN)]
)
def test_how_many_more_mismatches_are_worse(old, new, kind):
    before, now = (result("failed", "a", replace(output(), passed=False, mismatches=count)) for count in (old, new))
    now = replace(now, outputs=(*now.outputs, output("gained")))
    assert [(change.id, change.kind) for change in changes(report(before), [now], 4)] == [("a", kind)]


@pytest.mark.parametrize(
    ("reason", "kind"),
    [
        ("aclnnX refused the call with 161002 (ACLNN_ERR_PARAM_INVALID): other words", "known_failure"),
        ("aclnnX refused the call with 561002: tiling failed", "got_worse"),
        ("the emulator's aclnnX kernel raised IndexError", "got_worse"),
    ],
)
def test_a_known_refusal_does_not_cover_another_ending(reason, kind):
    before = Result("a", "f", "aclnnX", "failed", "aclnnX refused the call with 161002: no")
    assert kinds(diff(report(before), report(replace(before, reason=reason)))) == [kind]
