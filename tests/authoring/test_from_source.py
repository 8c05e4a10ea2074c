"""`harness new` and `harness fuzz` on the Ascend C examples."""

import json
from pathlib import Path

import yaml

EXAMPLES = Path(__file__).parents[2] / "examples"
NORM = EXAMPLES / "ascendc/repository/norm/add_row_norm"
NORM_GOLDEN = NORM / "function_add_row_norm.py"


def test_new_asks_the_tiling_function(cli, run):
    outcome = cli("new", NORM / "op_host/add_row_norm_def.cpp", "-o", "suite", "-p", NORM_GOLDEN)
    assert outcome.status == 0 and "No call was found" not in outcome.out, outcome
    text = Path("suite/add_row_norm.yaml").read_text()
    cases = {case["name"]: case for case in yaml.safe_load(text)["cases"]}
    assert {39, 40} <= set(cases["tiling_R"]["dims"]["R"]) and "Another tiling key from" in text
    assert "residual must have the shape of x" in text
    results = run("suite", backend="ascendc", sources=[NORM], plugins=[NORM_GOLDEN], keyword="refuses")
    assert len(results) > 3 and {result.status for result in results.values()} == {"passed"}


def test_a_stub_stays_an_error_and_its_cases_count_for_coverage(cli):
    assert "is filled in" in cli("new", NORM, "-o", "suite").out
    outcome = cli("run", "suite", "--source", NORM, "--coverage", "-k", "typical", "-j", "1")
    assert outcome.status == 1 and {case["status"] for case in outcome.report()["cases"]} == {"error"}, outcome
    (operator,) = json.loads(Path("harness-out/coverage.json").read_text())["operators"]
    assert len(operator["tiling_keys"]["reached"]) == 3
    kernel = [each for each in operator["files"] if "op_kernel" in each["path"]]
    assert sum(each["lines"] - len(each["missed_lines"]) for each in kernel) > 20
    assert not any(each["path"].endswith("_tiling.h") for each in kernel)  # it only declares
    assert cli("run", "suite", "--source", NORM, "-k", "refuses", "-j", "1").status == 0


def test_fuzz_keeps_what_reaches_new_lines(cli, write):
    text = (
        "op: AddRowNorm\ncases: [{name: a, inputs: {x: {shape: [1, 12000]}, residual: null}, params: {epsilon: 0.5}}]"
    )
    outcome = cli(
        "fuzz",
        write("a.yaml", text),
        "--source",
        NORM,
        "-p",
        NORM_GOLDEN,
        "--cases",
        "32",
        "-j",
        "1",
        "--save",
        "more.yaml",
    )
    assert outcome.status == 0 and "tiling keys 2 of 6" in outcome.out, outcome
    kept = yaml.safe_load(Path("more.yaml").read_text())["cases"]
    assert len(kept) < 5 and any(case["inputs"]["x"]["shape"][-1] > 12_288 for case in kept)
