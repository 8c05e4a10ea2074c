"""Device times are scripted here, so that nothing depends on the clock."""

from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

import harness
from harness.cases.profile import make_settings
from harness.core.results import Result
from harness.reports.report import Report, summarise
from harness.runner.pool import Pool
from harness.trial.steps import run_case


def timed(microseconds, status="passed"):
    case = Result("a", "", "", status, device_time_us=microseconds)
    return Report(backend="emu", emulated=True, cases=[case], summary=summarise({status: 1}))


@pytest.mark.parametrize(
    ("before", "now", "factor", "is_slower"),
    [
        (1000, 100_000, None, True),
        (1000, 2000, None, False),
        (1000, 2001, None, True),
        (1000, 2001, 3, False),
        (1000, 1300, 1.2, True),
        (2, 22, None, False),
        (2, 23, None, True),
        (None, 1000, None, False),
        (1000, None, None, False),
    ],
)
def test_what_counts_as_slower(before, now, factor, is_slower):
    found = harness.diff(timed(before), timed(now), slowdown=factor)
    assert [change.kind for change in found] == ["slower"] * is_slower


def test_a_fix_may_take_longer():
    assert [change.kind for change in harness.diff(timed(1, "failed"), timed(1000))] == ["fixed"]


def test_slowdown_implies_perf_unless_a_flag_says_otherwise(write):
    assert make_settings(write("a.yaml", "perf: false"), slowdown=3).perf
    assert make_settings(write("b.yaml", "slowdown: 3")).perf
    assert not make_settings(write("b.yaml", "slowdown: 3"), perf=False).perf
    for options in ({"slowdown": 3, "perf": False}, {"slowdown": 1}):
        with pytest.raises(harness.HarnessError, match="slowdown"):
            make_settings(**options)


@pytest.fixture
def clock(project, cli, monkeypatch, tmp_path):
    """clock(1, 2) makes the next runs of a case take these times, and a time of 0 fails it. It returns those left."""
    file, make_pool = tmp_path / "times", Pool.__init__

    def scripted(case, workbench):
        first, *rest = file.read_text().split()
        file.write_text(" ".join(rest))
        result = replace(run_case(case, workbench), device_time_us=float(first))
        return result if float(first) else replace(result, status="failed")

    def clock(*times):
        left = file.read_text().split() if file.exists() else []
        file.write_text(" ".join(map(str, times)))
        return left

    def scripted_pool(pool, settings, backend, task=None):
        make_pool(pool, settings, backend, task or scripted)

    monkeypatch.setattr(Pool, "__init__", scripted_pool)
    project(a="right")
    clock(1000)
    cli("run", "suite", "--perf", "--out", "base")
    return clock


@pytest.mark.parametrize(
    ("times", "kept", "kinds"),
    [
        ([1500], 1500, []),
        ([9000, 8000, 1100], 1100, []),
        ([9000, 7000, 9500, 8000], 7000, ["slower"]),
        ([9000, 0], 0, ["new_failure"]),
    ],
)
@pytest.mark.parametrize("command", ["run", "debug"])
def test_a_suspect_is_timed_again_and_its_lowest_time_kept(clock, cli, command, times, kept, kinds):
    clock(*times)
    outcome = cli(command, "suite", "--perf", "--baseline", "base")
    report = outcome.report()
    assert (outcome.status, [change["kind"] for change in report["changes"]]) == (len(kinds), kinds)
    assert (report["cases"][0]["device_time_us"], clock()) == (kept, [])


def test_times_are_in_junit_the_summary_and_diff(clock, cli):
    clock(*[100_000] * 4)
    assert cli("run", "suite", "--slowdown", 50, "--baseline", "base").status == 1
    case = ElementTree.parse("harness-out/junit.xml").find("testsuite/testcase")
    assert float(case.find("properties/property[@name='device_time_us']").get("value")) == 100_000
    assert "from 1.00 ms to 100.00 ms" in case.find("failure").get("message")
    assert "| 100.00 ms |" in Path("harness-out/summary.md").read_text()
    assert [cli("diff", "base", "harness-out", *words).status for words in ([], ["--slowdown", 101])] == [1, 0]


def test_a_baseline_without_times_cannot_pass_quietly(project, cli):
    project(a="right")
    cli("run", "suite", "--out", "base")
    outcome = cli("run", "suite", "--perf", "--baseline", "base")
    assert (outcome.status, "warning: the baseline holds no device times" in outcome.out) == (0, True)
    assert cli("run", "suite", "--slowdown", 2, "--baseline", "base").status == 2
    assert cli("diff", "base", "base", "--slowdown", 2).status == 2
