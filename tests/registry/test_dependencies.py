"""What a result depends on, as --resume sees it."""

import pytest

PLUGIN = """
import os, sys
from pathlib import Path
import harness

sys.path.insert(0, str(Path(__file__).parents[1] / "shared"))
from lib import k
import elsewhere

@harness.golden("golden_times", op="aclnnTimes")
def golden(x):
    return x * 2

@harness.kernel("aclnnTimes", "tensor x, out y")
def kernel(x):
    import late
    from_file = float((Path(__file__).parent / "data/factor.txt").read_text())
    return (x + x) * k.FACTOR * elsewhere.FACTOR * late.FACTOR * from_file * float(os.environ.get("TIMES_FACTOR", 1))
"""
CASES = "op: Times\ncases: [{name: a, inputs: {x: {shape: [5]}}}]"


@pytest.fixture
def resume(cli, write):
    """Runs two suites that share modules, and then gives a function that resumes that run."""
    for suite in ("one", "two"):
        write(f"{suite}/executor_times.py", PLUGIN)
        write(f"{suite}/cases.yaml", CASES)
        write(f"{suite}/data/factor.txt", "1")
        write(f"{suite}/lib/k.py", "from lib.deeper import FACTOR")
        write(f"{suite}/lib/deeper.py", "FACTOR = 1")
    write("shared/late.py", "FACTOR = 1")
    write("shared/elsewhere.py", "FACTOR = float(open(__file__ + '.txt').read())")
    write("shared/elsewhere.py.txt", "1")
    words = ("run", "one", "two", "--jobs", 1)
    assert cli(*words).status == 0
    return lambda: cli(*words, "--resume")


def statuses(outcome):
    return [case["status"] for case in outcome.report()["cases"]]


def test_what_no_plugin_read_costs_nothing(resume, write, monkeypatch):
    write("one/notes.txt", "new")
    write("one/lib/unused.py", "")
    monkeypatch.setenv("UNRELATED", "1")
    assert "2 results still hold" in resume().out


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        ("one/lib/k.py", "FACTOR = 3", ["failed", "passed"]),
        ("two/lib/deeper.py", "FACTOR = 3", ["passed", "failed"]),
        ("one/lib/k.py", "def (", ["error", "passed"]),
        ("one/data/factor.txt", "3", ["failed", "passed"]),
        ("shared/elsewhere.py", "FACTOR = 3", ["failed", "failed"]),
        ("shared/elsewhere.py.txt", "3", ["failed", "failed"]),
        ("shared/late.py", "FACTOR = 333", ["failed", "failed"]),
    ],
)
def test_an_edit_of_anything_that_a_plugin_read_is_noticed(resume, write, file, text, expected):
    write(file, text)
    outcome = resume()
    assert (outcome.status, statuses(outcome)) == (1, expected)


def test_a_variable_is_noticed_and_its_value_stays_out_of_the_report(resume, monkeypatch):
    monkeypatch.setenv("TIMES_FACTOR", "3.0625")
    outcome = resume()
    assert statuses(outcome) == ["failed", "failed"]
    assert "$TIMES_FACTOR" in outcome.report()["cases"][0]["depends_on"]
    assert "3.0625" not in str([(case["depends_on"], case["fingerprint"]) for case in outcome.report()["cases"]])


@pytest.mark.parametrize("folder", [".", "one"])
def test_a_golden_cache_around_the_plugin_still_notices_an_edit(resume, cli, write, folder):
    words = ("run", "one", "--golden-cache", folder)
    assert [cli(*words).report()["cases"][0]["golden_cached"] for _ in range(2)] == [False, True]
    write("one/executor_times.py", PLUGIN.replace("x * 2", "x * 3"))
    assert cli(*words).status == 1
