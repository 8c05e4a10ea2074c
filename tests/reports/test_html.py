"""What goes into report.html. test_page.py opens it in browsers."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from pages import HOSTILE, written

from harness.core.results import Change, Finding, RelatedPlace, Result
from harness.reports.html import data, gallery, pictures
from harness.reports.report import load_report

TAIL_FAULT = """
import harness
@harness.golden("twice", op="aclnnTwice")
def golden(x):
    return 2 * x
@harness.kernel("aclnnTwice", "tensor x, out tensor out")
def kernel(x):
    out = 2 * x
    out[:, -1] += 3
    return out
"""


@pytest.fixture
def failed_run(run_yaml, tmp_path):
    run_yaml("cases: [{name: tail, op: aclnnTwice, inputs: {x: {shape: [3, 17]}}}]", TAIL_FAULT)
    return tmp_path / "out"


def embedded(page):
    return json.loads(re.search('type="application/json">(.*?)</script>', page, re.DOTALL)[1])


def test_the_page_is_whole_and_offline(tmp_path):
    page = written(tmp_path, [Result(f"{HOSTILE}\udc80", "", "op", "passed")], backend="cann", emulated=False)
    assert embedded(page)["rows"][0][0] == f"{HOSTILE}\udc80"
    assert (page.count("</script>"), page.count("<!--")) == (2, 0)
    assert "default-src 'none'" in page
    assert not re.search(r"https?:|url\(|href=|mulat", page)
    assert "backend: cann" in page


def test_tensors_may_be_gone_or_another_failure_s(failed_run, tmp_path):
    (failure,) = load_report(failed_run).cases
    moved = [replace(failure, id=name, saved=str(tmp_path / name)) for name in ("gone", "suite")]
    page = written(tmp_path, [*moved, replace(failure, id="other"), failure])
    gone, broken, stale, drawn = (row[-1]["picture"] for row in embedded(page)["rows"])
    assert "not saved" in gone
    assert "cannot read" in broken
    assert "another failure" in stale
    assert drawn["cells"] == ["0" * 16 + "8"] * 3


def test_known_failures_leave_a_new_one_its_details_and_its_picture(failed_run, tmp_path, monkeypatch):
    (failure,) = load_report(failed_run).cases
    monkeypatch.setattr(gallery, "PICTURES", 1)
    monkeypatch.setattr(data, "DETAILED", 2)
    known = [replace(failure, id=f"known{number}") for number in range(3)]
    changes = [*(Change(each.id, "known_failure", "") for each in known), Change(failure.id, "new_failure", "")]
    first, _, third, new = embedded(written(tmp_path, [*known, failure], changes=changes))["rows"]
    assert "at most 1 failures" in first[-1]["picture"]
    assert third[-1] == failure.rerun
    assert new[-1]["picture"]["counts"][0] == 48


@pytest.mark.parametrize(("text", "lines"), [("a\n  b\nc\n", ["a", "  b", "c"]), ("a\nedited\nc\n", ["b"])])
def test_source_is_quoted_only_while_the_file_still_holds_the_line(write, tmp_path, text, lines):
    place = f"{write('kernel.cpp', text)}:2"
    finding = Finding("misaligned", "", location=place, source="b", related=(RelatedPlace("other", "gone.h:9", "x"),))
    (row,) = embedded(written(tmp_path, [Result("a", "", "op", "failed", findings=(finding,))]))["rows"]
    (shown,) = row[-1]["findings"]
    assert (shown["place"]["lines"], shown["related"][0][1]["lines"]) == (lines, ["x"])


def test_torch_is_not_imported_with_nothing_to_draw(failed_run):
    shutil.rmtree(failed_run / "failures")
    code = """import sys, pathlib
from harness.reports import html, report
html.write(report.load_report("."), pathlib.Path("again.html"))
sys.exit("torch" in sys.modules or "numpy" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", code], cwd=failed_run).returncode == 0


def test_one_wrong_element_among_many_stays_visible():
    expected = torch.ones(300_001)
    actual = expected.clone()
    actual[0], actual[-1] = torch.nan, 1.5
    picture = pictures.draw("out", actual, expected)
    assert (picture.top, picture.folded) == (-1, True)
    assert picture.counts == [299_999, 0, 0, 0, 0, 0, 0, 0, 1, 1]
    assert picture.cells[0][0] == "9"
    assert "8" in picture.cells[-1]
    assert [(each.flat, each.actual, each.expected) for each in picture.worst] == [
        (0, "nan", "1"),
        (300_000, "1.5", "1"),
    ]


def test_the_worst_elements_are_the_largest_errors_in_any_chunk_and_layout():
    expected = torch.zeros(400, 500, dtype=torch.int64)
    actual = torch.ones(500, 400, dtype=torch.int64).T
    actual[399, 1], actual[200, 0], actual[0, 7] = 2**60 + 1, -9, 5
    worst = pictures.draw("out", actual, expected).worst
    assert [each.flat for each in worst] == [199_501, 100_000, 7, 0, 1]
    assert worst[0].actual == str(2**60 + 1)


@pytest.mark.parametrize(
    ("actual", "expected", "cells"),
    [
        (torch.tensor([2**60, 5]), torch.tensor([2**60 + 1, 5]), "80"),
        (torch.tensor(True), torch.tensor(False), "8"),
        (torch.tensor([1j, 2]), torch.tensor([1j, 2 + 1j]), "08"),
        (torch.tensor([0.1, torch.nan, torch.inf]).bfloat16(), torch.tensor([0.1, torch.nan, torch.inf]), "000"),
    ],
)
def test_every_kind_of_value_is_drawn(actual, expected, cells):
    assert pictures.draw("out", actual, expected).cells == [cells]
