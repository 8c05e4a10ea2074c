"""Whole runs on the operators in project/, which misbehave on request."""

import json
import shutil
from pathlib import Path

import pytest

import harness

PROJECT = Path(__file__).resolve().with_name("project")
EXAMPLES = Path(__file__).resolve().parents[3] / "examples/ascendc"

GOLDENS = """
import harness, torch

@harness.golden("twice", op="aclnnProbe")
def twice(x, how=""):
    return x + x

@harness.golden("echo", op="aclnnEcho")
def echo(counter, sizes, weight, stepSize, flag=True, axes=(4, 5), **tensors):
    members, bias = tensors.get("xList") or tensors["x_list"], tensors.get("bias")
    step = torch.tensor(stepSize, dtype=torch.float32)
    seen = [*(t.flatten()[1] for t in members), *([] if bias is None else [bias[0]]), *sizes, sizes[1], flag, axes[-1]]
    seen += [weight, step.half(), step.bfloat16()]
    return counter + 1, torch.tensor([float(number) for number in seen]), torch.full((3,), 1.5)
"""
X = {"x": {"dtype": "fp32", "shape": [16], "range": [-2, -1]}}
ECHOED = {"counter": {"dtype": "int32", "values": [6]}}
ECHO = {"op": "Echo", "outputs": {"counter": {}, "seen": {"shape": [32], "dynamic": True}, "filled": {}}}
MEMBERS = [{"dtype": "fp32", "shape": [2, 3]}, {"dtype": "fp32", "shape": [5]}]


def probe(how="", **more):
    return {"op": "aclnnProbe", "inputs": X, "params": {"how": how}, **more}


def echo(inputs, **params):
    return {**ECHO, "inputs": inputs | ECHOED, "params": {"sizes": [3, -9], "weight": 2, "stepSize": 0.1, **params}}


CASES = {
    **{
        how: probe(how)
        for how in ["refuse", "print", "null", "throw", "exit", "no_cores", "odd_key", "misinfer", "no_shape"]
    },
    **{how: probe(how) for how in ("overrun", "trap", "dirt", "ub")},
    **{
        op: {"op": op, "golden": "twice", "inputs": X}
        for op in ["Future", "Unsound", "Networked", "Mistyped", "Unfinished"]
    },
    "right": probe(),
    "expected": probe("refuse", expect={"status": 561002, "message": "will not do 7"}),
    "crash_is_no_refusal": probe("null", expect={"status": 561002}),
    "null_input": probe(inputs={"x": None}, outputs={"y": {"shape": [1], "dtype": "fp32"}}, expect={"status": 161001}),
    "fp16": probe(inputs={"x": {"dtype": "fp16", "shape": [16]}}),
    "bf16": probe(inputs={"x": {"dtype": "bf16", "shape": [16]}}),
    "empty": probe("refuse", inputs={"x": {"dtype": "fp32", "shape": [0]}}),
    "strided": probe(inputs={"x": {"dtype": "fp32", "shape": [16], "strides": [3]}}, outputs={"out": {"strides": [2]}}),
    "other_shape": probe(outputs={"y": {"shape": [8]}}),
    "built_in": {"op": "aclnnAbs", "golden": "torch.abs", "inputs": X},
    "built_in_elsewhere": {"op": "aclnnNeg", "inputs": {"self": X["x"]}},
    "echo_defaults": echo({"xList": MEMBERS}),
    "echo_all": echo({"x_list": MEMBERS[:1], "bias": MEMBERS[1]}, stepSize=-6e-6, flag=False, axes=[7]),
    "echo_strided": echo({"xList": [{"dtype": "fp32", "shape": [2, 3], "strides": [1, 2]}]}, stepSize=65519.0),
}


def place(file, words):
    lines = (PROJECT / file).read_text().split("\n")
    return f"{PROJECT / file}:{next(n for n, line in enumerate(lines, 1) if line.endswith(f'// {words}'))}"


def suite(folder, cases):
    (folder / "function_goldens.py").write_text(GOLDENS)
    (folder / "cases.yaml").write_text(json.dumps({"cases": [{"name": name, **case} for name, case in cases.items()]}))
    return folder / "cases.yaml"


def results_of(folder, cases, **options):
    report = harness.run(suite(folder, cases), **{"sources": [PROJECT], "jobs": 1, "out": folder / "out", **options})
    return {result.id.partition("::")[2]: result for result in report.cases}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return results_of(tmp_path_factory.mktemp("probes"), CASES)


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        *((name, "passed", "") for name in ("right", "empty", "echo_defaults", "echo_all", "echo_strided")),
        ("expected", "passed", "as expected"),
        ("null_input", "passed", "x is NULL"),
        ("refuse", "failed", f"tiling failed: will not do 7 ({place('op_host/probe.cpp', 'refuses')})"),
        ("ub", "failed", "UB has 196352 bytes"),
        ("print", "failed", 'tiling failed: no "good"'),
        ("no_shape", "failed", "561001 (ACLNN_ERR_INNER_INFERSHAPE_ERROR): shape inference failed"),
        ("other_shape", "failed", "y has the shape [8], and shape inference gives [16]"),
        ("fp16", "failed", "does not take x fp16, y fp16; its definition lists (fp32, fp32), (bf16, bf16)"),
        ("bf16", "failed", place("op_kernel/probe.cpp", "adds")),
        ("no_cores", "failed", "block dim to 0"),
        ("odd_key", "failed", "no kernel is built for the tiling key 9: probe.cpp has TILING_KEY_IS only for 1, 2"),
        ("exit", "failed", "ended its process with status 0"),
        ("throw", "failed", "out of ideas"),
        ("crash_is_no_refusal", "failed", "tiling crashed"),
        ("Unsound", "failed", place("op_host/probe.cpp", "aborts")),
        ("built_in", "failed", "16 of 16"),
        ("built_in_elsewhere", "unverified", "defines aclnnNeg"),
        ("Future", "unverified", f"only for ascend950 ({place('op_host/probe.cpp', 'names the chip')})"),
        (
            "Networked",
            "unverified",
            f"Hccl is not modelled ({place('op_kernel/networked.cpp', 'talks to other chips')})",
        ),
        ("Mistyped", "error", f"does not compile: {place('op_kernel/mistyped.cpp', 'is misspelt')}: "),
        ("Unfinished", "error", f"does not compile: {place('op_host/unfinished.cpp', 'is undeclared')}: "),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_the_verdict_and_its_reason(results, name, status, words):
    assert results[name].status == status, results[name].reason
    assert words in results[name].reason


@pytest.mark.parametrize(
    ("name", "kind", "file", "words"),
    [
        ("null", "crash", "op_host/probe.cpp", "dereferences null"),
        ("throw", "crash", "op_host/probe.cpp", "throws"),
        ("trap", "crash", "op_kernel/probe.cpp", "traps"),
        ("overrun", "out_of_bounds_write", "op_kernel/probe.cpp", "overruns"),
    ],
)
def test_a_fault_names_and_quotes_its_line(results, name, kind, file, words):
    finding = next(each for each in results[name].findings if each.kind == kind)
    assert (results[name].status, finding.location) == ("failed", place(file, words))
    assert finding.source.endswith(words)


@pytest.mark.parametrize(("name", "kind"), [("misinfer", "shape_inference"), ("strided", "not_contiguous")])
def test_what_spoils_no_aclnn_result_here_is_a_warning(results, name, kind):
    assert results[name].status == "passed"
    assert {(finding.kind, finding.warning) for finding in results[name].findings} == {(kind, True)}


def test_the_workspace_is_dirty(results):
    assert results["dirt"].status == "failed"
    assert "uninitialised_read" in {finding.kind for finding in results["dirt"].findings}


def test_a_compile_error_comes_with_the_compilers_output(results):
    assert "lenght" in results["Mistyped"].reason
    assert "pipe.Reset(lenght)" in results["Mistyped"].detail


def test_an_endless_loop_costs_its_case_and_names_its_line(tmp_path):
    results = results_of(tmp_path, {"spin": probe("spin"), "hang": probe("hang"), "after": probe()}, timeout=1.5)
    places = [(finding.kind, finding.location) for name in ("spin", "hang") for finding in results[name].findings]
    expected = (place("op_host/probe.cpp", "spins on the host"), place("op_kernel/probe.cpp", "hangs"))
    assert places == [("timeout", each) for each in expected]
    assert results["after"].status == "passed"


@pytest.mark.parametrize(("soc", "cores"), [("ascend910b", 40), ("Ascend910B1", 48), ("310p", 8)])
def test_tiling_gets_the_figures_of_the_chip(tmp_path, soc, cores):
    case = probe("count_cores", inputs={"x": {"dtype": "fp32", "shape": [8], "value": cores / 2}})
    assert results_of(tmp_path, {"case": case}, soc=soc)["case"].status == "passed"


def test_a_waiver_turns_only_its_own_finding_into_a_warning(tmp_path):
    line = place("op_kernel/probe.cpp", "overruns").rpartition(":")[2]
    for at, status in ((f"op_kernel/probe.cpp:{line}", "passed"), ("op_kernel/probe.cpp:1", "failed")):
        profile = tmp_path / "profile.yaml"
        profile.write_text(f"waivers:\n  - {{kind: out_of_bounds_write, at: '{at}', reason: on purpose}}\n")
        result = results_of(tmp_path, {"case": probe("overrun")}, config=profile)["case"]
        assert (result.status, "on purpose" in result.findings[0].message) == (status, status == "passed")


def test_reports_show_the_source_line(tmp_path, cli):
    done = cli("run", suite(tmp_path, {"case": probe("overrun")}), "--source", PROJECT)
    assert (done.status, done.report()["backend"], done.report()["emulated"]) == (1, "ascendc", True)
    assert "not the chip's own approximations, nor its speed" in done.out
    assert f"--source {PROJECT}" in done.report()["cases"][0]["rerun"]
    for text in (done.out, *((tmp_path / "harness-out" / name).read_text() for name in ("junit.xml", "report.html"))):
        assert "DataCopy(target[4096], tile, data.length);" in text


def test_debug_shows_the_tiling_by_field(tmp_path, cli):
    shown = cli("debug", suite(tmp_path, {"case": CASES["echo_defaults"]}), "--source", PROJECT).out
    for line in (
        "tiling key: 0",
        "cores: 1 of the 40",
        "UB in use: 0 of 196,608",
        "inner.sizes = [3, -9]",
        "lastAxis = 5",
    ):
        assert line in shown


def test_debug_names_the_line_that_stored_a_wrong_element(tmp_path, cli):
    shown = cli("debug", suite(tmp_path, {"case": probe("count_cores")}), "--source", PROJECT).out
    assert place("op_kernel/probe.cpp", "stores") in shown


def test_check_holds_cases_against_the_definition(tmp_path, cli):
    done = cli("check", suite(tmp_path, {"case": probe(params={"hwo": ""})}), "--source", PROJECT)
    assert done.status == 2
    assert "has no parameter 'hwo'; expected one of: x, howOptional, out" in done.err


def test_coverage_is_merged_over_shards_and_can_fail_the_run(tmp_path, cli):
    cases = suite(tmp_path, {"right": probe(), "refused": CASES["expected"]})
    for index in (1, 2):
        options = ("--min-coverage", 100, "--shard", f"{index}/2", "--out", index)
        assert cli("run", cases, "--source", PROJECT, *options).status == 0
    merged = cli("merge", 1, 2, "--out", "all")
    assert (merged.status, "below --min-coverage 100" in merged.out) == (1, True)
    (operator,) = json.loads((tmp_path / "all/coverage.json").read_text())["operators"]
    assert (operator["op"], operator["tiling_keys"]) == ("aclnnProbe", {"reached": [1], "missed": [2]})
    assert operator["dtype_columns"] == {"reached": ["x=fp32 y=fp32"], "missed": ["x=bf16 y=bf16"]}
    missed = {f"{file['path']}:{line}" for file in operator["files"] for line in file["missed_lines"]}
    assert {place("op_kernel/probe.cpp", "is for another key"), place("op_host/probe.cpp", "aborts")} <= missed
    assert not {place("op_kernel/probe.cpp", "stores"), place("op_host/probe.cpp", "refuses")} & missed
    assert (
        f"DA:{place('op_kernel/probe.cpp', 'stores').rpartition(':')[2]},1"
        in (tmp_path / "all/coverage.lcov").read_text()
    )
    assert "is for another key" in (tmp_path / "all/report.html").read_text()
    assert "tiling keys of aclnnProbe that no case reaches: 2" in cli("audit", cases, "--source", PROJECT).out


def test_the_examples_pass_with_no_finding(run):
    results = run(EXAMPLES, backend="ascendc")
    assert {(result.status, result.findings) for result in results.values()} == {("passed", ())}


def test_the_starter_passes_and_an_edit_reaches_a_resumed_run(tmp_path, cli):
    assert "next: harness run op --source op" in cli("init", "--ascendc", "op").out
    # The first run also builds, which would take several times this limit.
    command = ("run", "op", "--source", "op", "-k", "default_alpha", "--timeout", 1, "--resume")
    assert cli(*command).status == 0
    assert "1 results still hold" in cli(*command).out
    kernel = tmp_path / "op/op_kernel/scaled_add.cpp"
    kernel.write_bytes(b"\xef\xbb\xbf" + kernel.read_bytes().replace(b"Add(z,", b"Sub(z,").replace(b"\n", b"\r\n"))
    assert cli(*command).status == 1


def test_a_copy_of_the_files_that_ray_sends_is_enough(tmp_path, run):
    from harness.backends.ascendc.backend import AscendCBackend
    from harness.core.settings import Settings

    folder = EXAMPLES / "repository/math/center"
    cases = harness.load(folder, first=1)
    for file in AscendCBackend("ascendc", Settings(sources=(folder,))).needs(cases):
        (copy := tmp_path / file.relative_to("/")).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
    (result,) = run(cases, backend="ascendc", sources=[tmp_path / folder.relative_to("/")]).values()
    assert result.status == "passed"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--source", "nowhere"), "no such folder"),
        (("--source", "."), "no operator is defined there"),
        (("--backend", "ascendc"), "needs --source"),
        (("--source", PROJECT, "--soc", "ascend950"), "is not modelled"),
        (("--source", PROJECT, "--soc", "ascend910c"), "unknown chip"),
        (("--backend", "emu", "--coverage"), "--coverage measures Ascend C source"),
    ],
)
def test_bad_usage_is_refused(tmp_path, cli, words, message):
    done = cli("run", suite(tmp_path, {"case": probe()}), *words)
    assert (done.status, message in done.err) == (2, True)


def test_without_a_compiler_the_run_stops_and_says_how_to_get_one(tmp_path, cli, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CXX", raising=False)
    done = cli("run", suite(tmp_path, {"case": probe()}), "--source", PROJECT)
    assert (done.status, "apt install g++" in done.err) == (2, True)
    assert "apt install g++" in cli("doctor", "--backend", "ascendc").out
