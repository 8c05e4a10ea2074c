"""Whole runs on repository/: siblings, common code, tiling templates, tensor lists and hand-written functions."""

import json
import shutil
from pathlib import Path

import pytest

import harness
from harness.backends.ascendc.backend import AscendCBackend
from harness.core.settings import Settings

REPOSITORY = Path(__file__).resolve().with_name("repository")
TWICE = REPOSITORY / "math/twice"
FUNCTION = "math/twice/op_api/aclnn_twice.cpp"

GOLDENS = """
import harness

harness.golden("twice")(lambda self, how="": self + self)
harness.golden("each")(lambda x: [member + member for member in x])
"""


def twice(how="", shape=(3, 5), tensor=None, **more):
    inputs = {"self": {"dtype": "fp32", "shape": shape, "range": [1, 2], **(tensor or {})}}
    return {"op": "aclnnTwice", "golden": "twice", "inputs": inputs, "params": {"how": how}, **more}


WAYS = "stand_in other_operator broken unheard in_place ai_cpu null generated no_copy no_size no_release"
STRIDED = {"strides": [1, 3]}
CASES = {
    **{how: twice(how) for how in WAYS.split()},
    "first_template": twice(shape=[8]),
    "second_template": twice(shape=[40]),
    "no_template": twice(shape=[41]),
    "ignore_failure": twice("ignore_failure", shape=[41]),
    "strided": twice(tensor=STRIDED, outputs={"out": {"strides": [10, 2]}}),
    "no_contiguous": twice("no_contiguous", tensor=STRIDED),
    "empty": twice(shape=[0]),
    "fp16": twice(tensor={"dtype": "fp16"}),
    "int32": twice(tensor={"dtype": "int32", "range": [0, 0]}),  # zero is the same in both
    "bool": twice(tensor={"dtype": "bool", "range": [0, 1]}, expect={"status": 161002}),
    "stand_in_accepts": twice("stand_in", expect={"status": 161002}),
    "by_sibling": {**twice(), "op": "aclnnTwiceBySibling", "params": {}},
    "too_wide": {**twice(shape=(1, 127)), "op": "aclnnTwiceBySibling", "params": {}},
}


def place(file, words):
    lines = (REPOSITORY / file).read_text().split("\n")
    return f"{REPOSITORY / file}:{next(n for n, line in enumerate(lines, 1) if line.endswith(f'// {words}'))}"


def suite(folder, cases):
    (folder / "function_goldens.py").write_text(GOLDENS)
    (folder / "cases.yaml").write_text(json.dumps({"cases": [{"name": name, **case} for name, case in cases.items()]}))
    return folder / "cases.yaml"


def results_of(folder, cases, source=TWICE):
    report = harness.run(suite(folder, cases), sources=[source], jobs=1, timeout=20, out=folder / "out")
    return {result.id.partition("::")[2]: result for result in report.cases}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return results_of(tmp_path_factory.mktemp("repository"), CASES)


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        *((name, "passed", "") for name in ("first_template", "second_template", "strided", "generated", "int32")),
        ("bool", "passed", f"no bool, thanks ({place(FUNCTION, 'refuses')})"),
        ("too_wide", "failed", "161002"),
        ("no_template", "failed", "tiling failed: no template serves this call"),
        ("ignore_failure", "failed", "ignored the failure of a launch: tiling failed"),
        ("fp16", "failed", "Twice does not take self fp16"),
        ("no_contiguous", "failed", "out: "),
        ("in_place", "failed", "the input self was modified"),
        ("no_copy", "failed", "never written"),
        ("no_size", "failed", "did not set workspaceSize"),
        ("no_release", "failed", "561102"),
        ("null", "failed", place(FUNCTION, "crashes")),
        ("stand_in_accepts", "failed", "accepted the call"),
        ("stand_in", "unverified", "launched only stand-ins (Add), so no kernel ran from source"),
        ("empty", "unverified", "launched nothing"),
        ("ai_cpu", "unverified", "Twice runs on the AI CPU"),
        ("unheard", "unverified", "needs l0op::Unheard("),
        ("broken", "error", f"does not compile: {place('math/broken/op_api/broken.cpp', 'does not compile')}"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_the_verdict_and_its_reason(results, name, status, words):
    assert results[name].status == status, results[name].reason
    assert words in results[name].reason


@pytest.mark.parametrize(
    ("name", "launched"),
    [
        ("strided", {"Contiguous": "stand-in", "Twice": "twice.cpp", "ViewCopy": "stand-in"}),
        ("by_sibling", {"Twice": "twice.cpp"}),
        ("other_operator", {"TwiceEach": "twice_each.cpp"}),
    ],
)
def test_a_result_lists_what_ran_from_source(results, name, launched):
    assert (results[name].status, results[name].findings) == ("passed", ()), results[name].reason
    assert {kernel.name: Path(kernel.file).name for kernel in results[name].launched} == launched


@pytest.mark.parametrize(("name", "key"), [("first_template", 1), ("second_template", 2)])
def test_debug_shows_the_steps_and_the_template_that_came_first(tmp_path, cli, name, key):
    shown = cli("debug", suite(tmp_path, {name: CASES[name]}), "--source", TWICE).out
    assert f"tiling key: {key}" in shown
    assert f"Twice: AI Core {REPOSITORY / FUNCTION}:" in shown


def test_tensor_lists_go_in_and_out_from_a_tree_with_a_broken_operator(tmp_path):
    members = [{"shape": [2, 3], "strides": [1, 2]}, {"shape": []}, {"shape": [17]}]
    case = {"op": "aclnnTwiceEach", "golden": "each", "inputs": {"x": [{"dtype": "fp32", **m} for m in members]}}
    result = results_of(tmp_path, {"case": case}, REPOSITORY)["case"]
    assert (result.status, len(result.outputs)) == ("passed", 3), result.reason


def test_a_copy_of_the_files_that_ray_sends_is_enough(tmp_path):
    cases = {"case": CASES["by_sibling"]}
    for file in AscendCBackend("ascendc", Settings(sources=(TWICE,))).needs(harness.load(suite(tmp_path, cases))):
        (copy := tmp_path / file.relative_to("/")).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
    result = results_of(tmp_path, cases, tmp_path / TWICE.relative_to("/"))["case"]
    assert result.status == "passed", result.reason
