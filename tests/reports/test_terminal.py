"""What `harness run` prints."""

import os
import pty
import re
import shlex
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from pages import report_of
from rich.cells import cell_len
from suites import start, wait_until

import harness
from harness.core import activity
from harness.core.results import Comparison, Finding, Result
from harness.core.settings import Settings
from harness.reports.observer import Observer
from harness.reports.terminal import Terminal, progress
from harness.runner.session import run_cases

RIGHT = Comparison("y", True, "strict", max_abs_error=0.5, max_rel_error=1.23e-5, max_ulp=0.5, limit_used=0.3)
WRONG = replace(RIGHT, passed=False, reason="3 of 9 elements are past the limit", limit_used=40.0)


@pytest.fixture
def shown(capsys, monkeypatch):
    def shown(cases, verbosity=0, width=""):
        monkeypatch.setenv("COLUMNS", str(width))
        Terminal(verbosity).show(report_of(cases), Path("out"))
        return capsys.readouterr().out.splitlines()

    return shown


def test_a_green_run_fits_a_screen_and_v_lists_every_case(shown):
    cases = [Result(f"a.yaml::{n}", "", f"op{n % 600}", "passed", outputs=(RIGHT,)) for n in range(2000)]
    cases += [
        Result(f"b.yaml::{n}", "", "op0", status, f"why {n}") for n in range(50) for status in ("skipped", "unverified")
    ]
    cases[599] = replace(cases[599], outputs=(replace(RIGHT, limit_used=0.9),))
    lines = shown(cases)
    assert len(lines) < 30
    assert lines[2].startswith("op599 ")
    assert "and 590 more operators, none with failures; -v lists every operator and case" in lines
    assert sum(".yaml::" in line for line in shown(cases, verbosity=1)) == 2100


def test_forty_failures_of_one_cause_are_told_once_and_alike_in_each_report(project, cli, tmp_path):
    sizes = {f"case{n}": f"dtype: fp16, inputs: {{x: {{shape: [{90 - n}]}}}}" for n in range(40)}
    project(sizes, **dict.fromkeys(sizes, "wrong"), good="right")
    lines = cli("run", "suite", "--diagnose-seconds", 0).out.splitlines()
    assert len(lines) < 30
    assert {"FAILED aclnnDouble, 40 cases: wrong values in y", "  smallest: cases.yaml::case39"} <= set(lines)
    fail, good = "fp16 (40) at [51], [52], [53], [54] and 36 more, up to [90]", "fp32 (1) at [3, 17]"
    for text in (
        "\n".join(lines),
        *((tmp_path / "harness-out" / n).read_text() for n in ("summary.md", "report.html")),
    ):
        assert (text.count(fail), text.count(good), text.count("wrong values in y")) == (1, 1, 1)


def test_many_groups_are_all_counted(shown):
    lines = shown([Result(f"a::{n}", "", f"op{n}", "failed", "refused") for n in range(100)])
    assert sum(line.startswith("FAILED op") for line in lines) == 30
    assert "  and 70 more like these; -v lists them" in lines


@pytest.mark.parametrize("width", [60, 80, 100])
def test_every_line_fits_and_a_wrapped_command_is_the_same_command(shown, width):
    name = "很长的用例名称" * 3 + "[fp16,4x6x126]"
    words = ["harness", "run", "my suite/cases.yaml", "-k", "it's $(a) case", *["--plugin", "executor_mine.py"] * 9]
    cases = [
        Result(f"deep/{'folder/' * 12}a.yaml::{name}", "", "aclnnOp", "passed", outputs=(RIGHT,), device_time_us=1140)
    ]
    cases += [Result("a.yaml::b", "", "aclnnOp", "failed", "so 长 " * 90, outputs=(WRONG,), rerun=shlex.join(words))]
    lines = shown(cases, verbosity=1, width=width)
    assert max(map(cell_len, lines)) <= width
    assert any(re.search(r"^\.\.\..*\[fp16,4x6x126\] +passed .*1\.14 ms$", line) for line in lines)
    command = re.search(r"rerun: (.*?[^\\])\n", "\n".join(lines), re.DOTALL)[1]
    echoed = subprocess.run(["sh", "-c", f"printf '%s\\n' {command}"], capture_output=True, text=True, check=True)
    assert echoed.stdout.splitlines() == words


@pytest.mark.parametrize("kind", ["nonfinite_mismatch", "unwritten_output"])
def test_a_non_finite_output_reads_so_and_comes_first(shown, kind):
    nan = Result(
        "a::nan", "", "b", "failed", outputs=(replace(WRONG, max_abs_error=0.0),), findings=(Finding(kind, ""),)
    )
    others = [
        Result(f"a::{op}{n}", "", op, "failed", outputs=(WRONG,)) for op in "ab" for n in range(5 if op == "a" else 2)
    ]
    rows = [line.split() for line in shown([*others, nan], verbosity=1)]
    of_b = next(number for number, row in enumerate(rows) if row[:2] == ["b", "status"])
    operators = next(number for number, row in enumerate(rows) if row[:1] == ["operator"])
    assert rows[of_b + 1][:3] == ["a::nan", "failed", "non-finite"]
    assert rows[operators + 1][:4] == ["b", "0", "3", "non-finite"]
    assert next(row for row in rows if row[:1] == ["FAILED"])[-1] == kind


def test_a_good_golden_only_run_reads_as_a_success(project, cli):
    project(a="right", b="wrong")
    outcome = cli("run", "suite", "--golden-only", "-v")
    assert (outcome.status, "unverified" in outcome.out) == (0, False)
    assert outcome.out.splitlines()[-1].startswith("GOLDENS OK: 2 goldens ran in ")


def test_a_resumed_run_counts_what_it_kept(project, cli, monkeypatch):
    project(a="slow", b="slow", c="right")
    kept = sum(case["seconds"] for case in cli("run", "suite", "--first", 2).report()["cases"])
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    outcome = cli("run", "suite", "--resume")
    assert "[3/3] 3 passed" in outcome.err
    assert re.match(
        rf"PASSED: 3 passed in .*, plus {kept:.1f} s earlier for 2 of them, on emu", outcome.out.splitlines()[-1]
    )


@pytest.mark.parametrize(
    ("extra", "options"),
    [
        ("xfail: known", ["--strict-xfail"]),
        ("op: aclnnNowhere, golden: golden_double", ["--fail-unverified", "--memory-mb", "4096"]),
    ],
)
def test_the_rerun_command_fails_again(project, cli, extra, options):
    project({"odd": extra}, good="right", odd="right")
    outcome = cli("run", "suite", *options)
    (words,) = (shlex.split(line)[2:] for line in outcome.out.splitlines() if line.startswith("  rerun:"))
    assert (outcome.status, cli(*words).status, set(options) <= set(words)) == (1, 1, True)


def test_a_build_in_this_process_is_named_while_it_lasts(capsys, monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    with Terminal().following(), activity.building("kernel.cpp"):
        wait_until(lambda: "building kernel.cpp (" in capsys.readouterr().err)


def test_a_build_in_a_worker_is_named_while_it_lasts(project, tmp_path):
    seen = tmp_path / "seen"

    def build(case, workbench):
        with workbench.paused():
            wait_until(seen.exists)
        return Result(case.id, "", case.op, "skipped")

    class Watcher(Observer):
        def waiting(self, building):
            if building:
                seen.write_text(" ".join(building))

    run_cases(harness.load(project(a="right")), Settings(backend="emu", out=tmp_path / "out"), Watcher(), build)
    assert seen.read_text() == "aclnnDouble"


def test_a_terminal_gets_one_line_that_is_redrawn(project, tmp_path):
    project(**{f"case{number}": "slow" for number in range(20)})
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "70"}
    with start("run", "suite", "-j", 1, cwd=tmp_path, stdout=theirs, env=environment) as process:
        os.close(theirs)
        printed = b""
        with pytest.raises(OSError, match="Input/output"):  # how a terminal ends
            while True:
                printed += os.read(ours, 4096)
    os.close(ours)
    assert (process.returncode, printed.count(b"\n") < 16) == (0, True)
    assert re.search(rb"\x1b\[2K[^\n]*\[\d+/20\] \d+ passed", printed)
    assert b"PASSED: 20 passed" in printed
