import html
import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest
import torch

from harness.core.results import Change, Comparison, Finding, Result
from harness.reports import html as html_report
from harness.reports.html import data, pictures
from harness.reports.report import Report, load_report, summarise

HOSTILE = "</script><!--<script><img src=x onerror=alert(1)> &amp; $data 算子"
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
# The report's own policy admits no further script, so a page around it does the clicking.
DRIVER = """<meta charset="utf-8"><iframe src="report.html" width="1200" height="800"></iframe><output></output>
<script>
onload = () => {
  const page = frames[0].document;
  const all = (selector) => [...page.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((element) => element.textContent);
  const click = (selector, text = "") => all(selector).find((each) => each.textContent.includes(text)).click();
  const enter = (id, value) => Object.assign(page.getElementById(id), { value }).dispatchEvent(new Event("input"));
  const seen = {};
  try { %s } catch (error) { seen.error = String(error); }
  document.querySelector("output").textContent = JSON.stringify(seen);
};
</script>"""
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --allow-file-access-from-files --enable-logging=stderr --dump-dom"""


@pytest.fixture
def browse(tmp_path):
    """browse(folder, steps) runs JavaScript beside the folder's report, and gives what that put into `seen`."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("chromium is not on PATH")

    def browse(folder, steps):
        driver = folder / "driver.html"
        driver.write_text(DRIVER % steps, encoding="utf-8")
        words = [*FLAGS.split(), f"--user-data-dir={tmp_path / 'profile'}", *["--no-sandbox"] * (os.geteuid() == 0)]
        done = subprocess.run([chromium, *words, driver.as_uri()], capture_output=True, encoding="utf-8", timeout=240)
        assert "CONSOLE" not in done.stderr  # where script errors and breaches of the policy go
        seen = json.loads(html.unescape(re.search("<output>(.*)</output>", done.stdout, re.DOTALL)[1]))
        assert "error" not in seen
        return seen

    return browse


@pytest.fixture
def failed_run(run_yaml, tmp_path):
    run_yaml("cases: [{name: tail, op: aclnnTwice, inputs: {x: {shape: [3, 17]}}}]", TAIL_FAULT)
    return tmp_path / "out"


def written(folder, cases, **facts):
    summary = summarise(Counter(case.status for case in cases))
    report = Report(**{"backend": "emu", "emulated": True, **facts}, cases=cases, summary=summary)
    html_report.write(report, folder / "report.html")
    return (folder / "report.html").read_text(encoding="utf-8")


def embedded(page):
    return json.loads(re.search('type="application/json">(.*?)</script>', page, re.DOTALL)[1])


def test_a_failure_shows_its_pictures_and_rerun_command(failed_run, browse):
    seen = browse(
        failed_run,
        """const canvas = all("canvas")[0];
        const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, 1).data;
        Object.assign(seen, { left: pixels.slice(0, 3).join(), right: pixels.slice(-4, -1).join() });
        Object.assign(seen, { bars: texts(".pictures .bar") });
        Object.assign(seen, { command: texts("pre"), backend: texts("#backend"), matrix: texts("#matrix .badge") });""",
    )
    assert (seen["left"], seen["right"]) == ("223,229,236", "179,21,42")
    assert (seen["bars"][0], seen["bars"][-2]) == ("48exact", "31e0")
    assert seen["command"] == [load_report(failed_run).cases[0].rerun]
    assert seen["backend"][0].startswith("Emulated backend: emu")
    assert seen["matrix"] == ["0 / 1", "0 / 1"]


def test_90000_cases_can_be_paged_sorted_and_filtered_and_text_stays_text(tmp_path, browse):
    passed = [
        Result(f"a.yaml::{n}", "a.yaml", f"op{n % 3}", "passed", dtype="fp16", outputs=outputs)
        for n in range(89_999)
        for outputs in [(Comparison("out", True, "strict", limit_used=0.9),) * (n == 500)]
    ]
    output = Comparison(HOSTILE, False, HOSTILE, limit_used=float("inf"), max_abs_error=float("nan"))
    texts = dict.fromkeys(("op", "reason", "standard", "dtype", "detail", "rerun"), HOSTILE)
    findings = (Finding(HOSTILE, HOSTILE),)
    odd = Result(f"{HOSTILE}\0\x1b\u202e", "", status="failed", outputs=(output,), findings=findings, **texts)
    changes = [Change("a.yaml::77777", "error_grew", HOSTILE)]
    page = written(tmp_path, [*passed, odd], backend=HOSTILE, changes=changes)
    assert len(page) < 80 * 90_000
    seen = browse(
        tmp_path,
        """const view = () => [texts("#position")[0], ...texts(".case .code").slice(0, 2)];
        Object.assign(seen, { start: view(), rows: all(".case").length, markup: all("img, script").length });
        Object.assign(seen, { blocks: texts("pre"), baseline: texts("#baseline :is(.badge, .reason)") });
        click("#next"); seen.second = view();
        click("#table th button", "limit used"); seen.nearest = view()[2];
        click("#matrix .badge", "29,999"); seen.operator = view();
        click("#baseline button"); seen.changed = view();
        enter("q", "::8999"); seen.searched = view()[0];
        click(".case"); seen.opened = all(".details:not([hidden])").length;
        enter("status", "failed"); seen.none = view();""",
    )
    assert seen == {
        "start": ["1–100 of 90,000", HOSTILE + r"\x00\x1b\u202e", "a.yaml::0"],
        "rows": 100,
        "markup": 2,
        "blocks": [HOSTILE, HOSTILE],
        "baseline": ["error grew: 1", HOSTILE],
        "second": ["101–200 of 90,000", "a.yaml::99", "a.yaml::100"],
        "nearest": "a.yaml::500",
        "operator": ["1–100 of 29,999", "a.yaml::500", "a.yaml::2"],
        "changed": ["1–1 of 1", "a.yaml::77777"],
        "searched": "1–10 of 10",
        "opened": 1,
        "none": ["No case matches"],
    }


def test_the_page_is_whole_and_offline(tmp_path):
    page = written(tmp_path, [Result(f"{HOSTILE}\udc80", "", "op", "passed")], backend="cann", emulated=False)
    assert embedded(page)["rows"][0][0] == f"{HOSTILE}\udc80"
    assert (page.count("</script>"), page.count("<!--")) == (2, 0)
    assert "default-src 'none'" in page
    assert not re.search(r"https?:|url\(|href=|mulat", page)
    assert "backend: cann" in page


def test_pictures_are_bounded_and_tensors_may_be_gone(failed_run, tmp_path, monkeypatch):
    (failure,) = load_report(failed_run).cases
    monkeypatch.setattr(data, "PICTURES", 3)
    moved = [replace(failure, saved=str(tmp_path / "gone")), replace(failure, saved=str(tmp_path))]
    page = written(tmp_path, [*moved, replace(failure, id="other"), failure, failure])
    gone, broken, stale, drawn, beyond = (row[-1]["picture"] for row in embedded(page)["rows"])
    assert "not saved" in gone
    assert "cannot read" in broken
    assert "another failure" in stale
    assert drawn["cells"] == ["0" * 16 + "8"] * 3
    assert "first 3 failures" in beyond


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
