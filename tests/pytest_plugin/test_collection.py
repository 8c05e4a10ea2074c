import subprocess
import sys
from xml.etree import ElementTree

import pytest
from suites import PLUGIN, suite

from harness.reports.text import failure_lines

EXTRA = {"good": "tags: [quick-one]", "later": "skip: later", "known": "xfail: known"}
EXTRA["alone"] = "op: aclnnNowhere, golden: golden_double"
MODES = {"good": "right", "bad": "wrong", "crash": "segfault", "broken": "golden_raise"}
MODES |= {"later": "right", "known": "wrong", "alone": "right"}


@pytest.fixture
def run_pytest(write, tmp_path):
    write("suite/executor_double.py", PLUGIN)
    write("suite/cases.yaml", suite(EXTRA, **MODES))
    write("pytest.ini", "[pytest]\nharness = true\naddopts = --strict-markers --junitxml=pytest.xml\n")

    def run_pytest(*words):
        done = subprocess.run([sys.executable, "-m", "pytest", *words], cwd=tmp_path, capture_output=True, text=True)
        tests = ElementTree.parse(tmp_path / "pytest.xml").iter("testcase")
        return done, {test.get("name"): [part for part in test if part.tag != "properties"] for test in tests}

    return run_pytest


def test_cases_get_the_verdicts_and_failure_text_of_the_command_under_xdist(run_pytest, run, tmp_path, monkeypatch):
    done, tests = run_pytest("suite", "-n", "2")
    assert done.returncode == 1
    assert "suite/cases.yaml::bad" in done.stdout
    assert {name: [part.tag for part in parts] for name, parts in tests.items()} == {
        "good": [],
        "bad": ["failure"],
        "crash": ["failure"],
        "broken": ["error"],
        "later": ["skipped"],
        "known": ["skipped"],
        "alone": ["skipped"],
    }
    monkeypatch.chdir(tmp_path)
    assert tests["bad"][0].text == "\n".join(failure_lines(run("suite", save_failures_mb=0, out="harness-out")["bad"]))


def test_tags_are_markers(run_pytest):
    done, tests = run_pytest("suite", "-m", "quick_one")
    assert (done.returncode, list(tests)) == (0, ["good"])


def test_a_run_that_verifies_nothing_is_not_green(run_pytest):
    done, tests = run_pytest("suite", "-k", "alone or later")
    assert (done.returncode, len(tests)) == (5, 2)


def test_an_invalid_file_is_a_collection_error(run_pytest, write):
    write("suite/cases.yaml", suite(a="right").replace("params", "parms"))
    done, _ = run_pytest("suite")
    assert (done.returncode, "did you mean 'params'?" in done.stdout) == (2, True)


def test_it_costs_other_runs_nothing(run_pytest, write):
    write(
        "suite/test_plain.py",
        """
        import sys

        def test_imports():
            ours = {name for name in sys.modules if name.partition(".")[0] in ("harness", "torch")}
            assert ours == {"harness", "harness.pytest_plugin"}
        """,
    )
    done, tests = run_pytest("suite", "-o", "harness=false")
    assert (done.returncode, list(tests)) == (0, ["test_imports"])
