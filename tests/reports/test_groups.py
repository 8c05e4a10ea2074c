"""Failures by operator and cause, and the diagnosis that a run makes of each group."""

import json
import math
from dataclasses import replace

import pytest
from pages import report_of

import harness
from harness.core.results import Change, Comparison, Finding, Result
from harness.reports.groups import cause_of

WRONG = Comparison("y", False, "strict", "3 of 9 elements are past the limit", max_abs_error=1.0)
RIGHT = Comparison("y", True, "strict", max_abs_error=0.0)


def failure(reason="", *findings, outputs=(), **fields):
    return Result("a", "", fields.pop("op", "op"), "failed", reason, outputs=outputs, findings=findings, **fields)


def sized(name, shape, dtype="fp16", output=WRONG, op="op"):
    status = "passed" if output.passed else "failed"
    return Result(name, "", op, status, outputs=(output,), dtype=dtype, shape=shape, elements=math.prod(shape))


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        (failure("fp16 [2, 3] needs 1.5e+03 bytes"), failure("bf16 [7] needs 131072 bytes"), True),
        (failure("refused with 161001"), failure("refused with 161002"), False),
        (failure("tiling.cpp:10: bad"), failure("tiling.cpp:20: bad"), False),
        (failure("x1 is NULL"), failure("x2 is NULL"), False),
        (failure("passed, although marked xfail: a"), failure("passed, although marked xfail: b"), True),
        (
            failure("", Finding("misaligned", "by 2", location="k:1")),
            failure("", Finding("misaligned", "", location="k:1")),
            True,
        ),
        (
            failure("", Finding("misaligned", "", location="k:1")),
            failure("", Finding("misaligned", "", location="k:2")),
            False,
        ),
        (failure("", Finding("crash", "a segfault")), failure("", Finding("crash", "an abort")), False),
        (failure(outputs=(WRONG,)), failure("", Finding("small_errors", "", True), outputs=(WRONG,)), True),
        (failure(outputs=(WRONG,)), failure("", Finding("unwritten_output", ""), outputs=(WRONG,)), False),
        (failure(outputs=(WRONG,)), failure(outputs=(RIGHT, replace(WRONG, name="y[3]"))), True),
        (failure(outputs=(WRONG,)), failure(outputs=(replace(WRONG, name="rstd"),)), False),
        (failure(outputs=(WRONG,)), failure(outputs=(replace(WRONG, reason="shape is [1], expected [2]"),)), False),
    ],
)
def test_what_counts_as_one_cause(first, second, alike):
    assert (cause_of(first) == cause_of(second)) == alike


def test_a_group_knows_its_smallest_case_and_what_fails_and_passes():
    cases = [sized(f"case{size}", (size, 3)) for size in range(9, 1, -1)]
    cases += [
        sized("twin", (3, 2), "bf16"),
        sized("good", (16,), "fp32", RIGHT),
        sized("other", (1,), output=RIGHT, op="b"),
    ]
    (group,) = report_of([*cases, Result("refusal", "", "op", "passed", dtype="int8")]).overview.groups
    assert (group.smallest.id, group.count, group.title) == ("case2", 9, "wrong values in y")
    assert str(group.failing) == "fp16 (8), bf16 (1) at [2, 3], [3, 2], [3, 3], [4, 3] and 5 more, up to [9, 3]"
    assert str(group.passing) == "fp32 (1) at [16]"


def test_new_failures_come_first_and_non_finite_ones_first_of_those():
    nan = replace(sized("nan", (1,), op="c"), findings=(Finding("nonfinite_mismatch", ""),))
    cases = [*(sized(f"known{n}", (1,)) for n in range(5)), sized("new", (9,)), *[sized("two", (1,), op="b")] * 2, nan]
    report = report_of(cases, changes=[Change(f"known{n}", "known_failure", "") for n in range(5)])
    assert [group.smallest.id for group in report.overview.groups] == ["nan", "two", "new", "known0"]


def test_the_smallest_case_is_diagnosed_apart_from_its_verdict(project, cli, tmp_path):
    project({"small": "inputs: {x: {shape: [40]}}"}, large="wrong", small="wrong", crash="segfault")
    large, small, crash = cli("run", "suite", "--diagnose-seconds", 100, "--out", "new").report("new")["cases"]
    assert (large["diagnosis"], crash["diagnosis"], small["findings"]) == (None, None, [])
    assert [finding["kind"] for finding in small["diagnosis"]["findings"]] == ["scaled"]
    assert "scaled: " in (tmp_path / "new/summary.md").read_text()
    assert len([json.loads(line) for line in (tmp_path / "new/results.jsonl").read_text().splitlines()]) == 3
    cli("run", "suite", "--diagnose-seconds", 0)
    plain, diagnosed = harness.load_report("harness-out"), harness.load_report("new")
    assert [case.diagnosis for case in plain.cases] == [None] * 3
    assert diagnosed.cases[1].diagnosis.findings[0].kind == "scaled"
    assert {change.kind for change in harness.diff(plain, diagnosed)} == {"known_failure"}


SECOND_TIME = """
import os, pathlib, time, harness
harness.golden("same", op="aclnnSame")(lambda x: x)
RAN = pathlib.Path(__file__).with_name("ran")

@harness.kernel("aclnnSame", "tensor x, out y")
def kernel(x):
    if not RAN.exists():
        RAN.write_text(str(os.getpid()))
    if RAN.read_text() != str(os.getpid()):
        %s
    return x + 1
"""


@pytest.mark.parametrize(
    ("then", "seconds", "note"),
    [("os._exit(3)", 100, None), ("time.sleep(600)", 1, None), ("return x", 100, "right when it ran again alone")],
)
def test_whatever_a_diagnosis_meets_the_verdict_stands(run_yaml, then, seconds, note):
    suite = "cases: [{name: a, op: aclnnSame, inputs: {x: {shape: [40]}}}]"
    result = run_yaml(suite, SECOND_TIME % then, diagnose_seconds=seconds)["a"]
    assert (result.status, result.findings, result.outputs[0].mismatches) == ("failed", (), 40)
    assert note in result.diagnosis.note if note else result.diagnosis is None
