"""`strict` through the whole product: runs, plugins, profiles, the cache, the audit, saved failures and `debug`."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

PLUGIN = """
import numpy as np
import torch
import harness

def in_order(x):
    return torch.from_numpy(np.add.accumulate(x.float().numpy(), axis=-1)[..., -1].copy())

def pair(name, golden, kernel, signature="tensor x, out y"):
    harness.golden(f"golden_{name}", op=f"aclnn{name}")(golden)
    harness.kernel(f"aclnn{name}", signature)(kernel)

pair("Centred", lambda x: (x - x.mean(-1, keepdim=True)).sum(-1), lambda x: in_order(x - x.mean(-1, keepdim=True)))
pair("OwnFloor", lambda x: x.floor(), lambda x: x.ceil())
pair("OwnExp", lambda x: x.exp(), lambda x: torch.where(x < -11, -x.exp(), x.exp()))
pair("OwnLog1p", lambda x: x.log1p(), lambda x: (1 + x).log())
pair("Shaky", lambda x: x.softmax(-1).sum(-1).floor(), lambda x: torch.ones(len(x)))
pair("Rounded", lambda x: x.softmax(-1) @ x.T, lambda x: x.float().softmax(-1).bfloat16().float() @ x.float().T)
pair("Bytes", lambda x: x > 0, lambda x: ((x > 0).to(torch.uint8) * 255).view(torch.bool))

def one_step_up(x):
    return (2 * x).nextafter(torch.tensor(torch.inf))

def last_of_ties(x, k):
    values, indices = x.flip(-1).sort(descending=True, stable=True)
    return values[..., :k], x.shape[-1] - 1 - indices[..., :k]

def first_of_ties(x, k):
    values, indices = x.sort(descending=True, stable=True)
    return values[..., :k].contiguous(), indices[..., :k].contiguous()

def quantised(x):
    return torch.tensor([round(value / 3) for value in x.tolist()], dtype=torch.int32)

for suffix in ("", "Declared"):
    pair(f"Twice{suffix}", lambda x: 2 * x, one_step_up)
    pair(f"Best{suffix}", first_of_ties, last_of_ties, "tensor x, int64 k, out values, out indices")
    pair(f"Thirds{suffix}", quantised, lambda x: (x / 3 + 0.5).floor().int())
harness.operator("aclnnTwiceDeclared", exact=True)
harness.operator("aclnnBestDeclared", ties={"indices": "indices", "of": "x"})
harness.operator("aclnnThirdsDeclared", quantised=True)
"""

CASES = {
    "centred": ("op: Centred, inputs: {x: {shape: [8, 4096]}}", "passed"),
    "floor": ("op: OwnFloor, inputs: {x: {shape: [99], range: [5e4, 1e5]}}", "failed"),
    "exp": ("op: OwnExp, inputs: {x: {shape: [999], range: [-20, 20]}}", "failed"),
    "log1p": ("op: OwnLog1p, inputs: {x: {values: [1e-8, 0.5, 1]}}", "passed"),
    "shaky": ("op: Shaky, inputs: {x: {shape: [32, 32]}}", "passed"),
    "shaky_equal": ("op: Shaky, standard: equal, inputs: {x: {shape: [32, 32]}}", "failed"),
    "undeclared": ("op: Rounded, dtype: bf16, inputs: {x: {shape: [64, 128], range: [-1, 1]}}", "failed"),
    "rounded": (
        "op: Rounded, dtype: bf16, intermediate: bf16, inputs: {x: {shape: [64, 128], range: [-1, 1]}}",
        "passed",
    ),
    "bytes": ("op: Bytes, standard: binary_equal, inputs: {x: {shape: [99]}}", "failed"),
    "twice": ("op: Twice, inputs: {x: {shape: [9]}}", "passed"),
    "twice_exact": ("op: TwiceDeclared, inputs: {x: {shape: [9]}}", "failed"),
    "best": ("op: Best, inputs: {x: {values: [1, 1]}}, params: {k: 1}", "failed"),
    "best_ties": ("op: BestDeclared, inputs: {x: {values: [1, 1]}}, params: {k: 1}", "passed"),
    "best_equal": ("op: BestDeclared, standard: equal, inputs: {x: {values: [1, 1]}}, params: {k: 1}", "failed"),
    "thirds": ("op: Thirds, inputs: {x: {values: [7.5, 1, 5]}}", "failed"),
    "thirds_quantised": ("op: ThirdsDeclared, inputs: {x: {values: [7.5, 1, 5]}}", "passed"),
    "greater": ("op: GtScalar, dtype: bf16, inputs: {self: {values: [0, 0.1, 1]}}, params: {other: 0.1}", "passed"),
}


@pytest.fixture
def suite(write):
    write("suite/executor_own.py", PLUGIN)
    rows = [f"  - {{name: {name}, {text}}}" for name, (text, _) in CASES.items()]
    return write("suite/cases.yaml", "\n".join(["defaults: {dtype: fp32}", "cases:", *rows]))


def kinds(case):
    return [finding["kind"] for finding in case["findings"]]


def by_name(report):
    return {case["id"].partition("::")[2]: case for case in report["cases"]}


def test_a_run_the_cache_and_the_saved_failures_agree(suite, cli, tmp_path):
    first = by_name(cli("run", suite, "--jobs", 1, "--golden-cache", "cache").report())
    assert {name: case["status"] for name, case in first.items()} == {name: row[1] for name, row in CASES.items()}
    assert [kinds(first[name]) for name in ("centred", "log1p", "shaky")] == [[], ["small_errors"], ["unstable_golden"]]
    assert "invalid_bool" in kinds(first["bytes"])
    assert first["undeclared"]["reason"].endswith("`intermediate: bf16`")
    again = by_name(cli("run", suite, "--jobs", 1, "--golden-cache", "cache").report())
    assert [(case["golden_cached"], case["outputs"]) for case in again.values()] == [
        (True, case["outputs"]) for case in first.values()
    ]
    for name in ("floor", "twice_exact", "bytes"):  # with no plugin at hand
        outcome = cli("debug", first[name]["saved"], "--out", "offline")
        assert (outcome.status, outcome.report("offline")["cases"][0]["reason"]) == (1, first[name]["reason"])
    plugin = ["-p", tmp_path / "suite/executor_own.py"]
    for name, option, status in (("undeclared", "intermediate=bf16", 0), ("exp", "ulps=2", 1)):
        assert cli("debug", first[name]["saved"], "--option", option, "--standard", "strict", *plugin).status == status


def test_a_saved_failure_whose_output_was_replaced_is_judged_anew(suite, cli):
    (case,) = cli("run", suite, "-k", "twice_exact").report()["cases"]
    folder = Path(case["saved"])
    (output,) = json.loads((folder / "manifest.json").read_text())["outputs"]
    np.save(folder / output["actual"]["file"], np.load(folder / output["expected"]["file"]).astype(np.float32))
    assert cli("debug", folder, "--out", "offline").status == 0


def test_a_torch_executor_is_held_to_the_bytes_of_true(run_yaml):
    plugin = """
        import harness, torch

        @harness.torch_executor("loud", op="aclnnGtScalar")
        def loud(self, other):
            return ((self > other).byte() * 2).view(torch.bool)
    """
    cases = "cases: [{name: a, op: GtScalar, inputs: {self: {shape: [99], dtype: fp32}}, params: {other: 0}}]"
    assert [each.kind for each in run_yaml(cases, plugin, backend="torch:cpu")["a"].findings] == ["invalid_bool"]


def test_a_profile_can_fail_small_errors(suite, cli, write):
    outcome = cli("run", suite, "-k", "log1p", "--config", write("p.yaml", "fail_small_errors: true"))
    (case,) = outcome.report()["cases"]
    assert (outcome.status, case["outputs"][0]["mismatches"]) == (1, 1)
    assert cli("debug", case["saved"], "--out", "offline").status == 1


@pytest.mark.parametrize(("name", "status"), [("shaky", 0), ("shaky_equal", 1)])
def test_debug_blames_an_unstable_golden_and_not_the_kernels_rounding(suite, cli, name, status):
    outcome = cli("debug", suite, "-k", f"cases.yaml::{name}")
    assert (outcome.status, kinds(outcome.report()["cases"][0])) == (status, ["unstable_golden"])
    assert "the golden is unstable" in outcome.out


def test_debug_shows_and_shrinks_wrong_small_values(suite, cli, tmp_path):
    outcome = cli("debug", suite, "-k", "exp", "--shrink")
    assert (outcome.status, "-1." in outcome.out.partition("Worst elements")[2][:400]) == (1, True)
    minimal = cli(
        "run", tmp_path / "harness-out/minimal.yaml", "-p", tmp_path / "suite/executor_own.py", "--out", "again"
    )
    assert minimal.report("again")["summary"]["failed"] == 1


def test_debug_names_the_rounding_of_a_users_floor(suite, cli):
    assert kinds(cli("debug", suite, "-k", "floor").report()["cases"][0]) == ["rounding_mode"]


def test_the_audit_knows_what_reruns_and_ties_let_through(suite, cli, tmp_path):
    cli("audit", suite)
    survivors = {
        name: case["survivors"]
        for name, case in by_name(json.loads((tmp_path / "harness-out/audit.json").read_text())).items()
    }
    assert (survivors["floor"], survivors["exp"], survivors["rounded"]) == ([], [], ["scaled"])
    assert "zeros" in survivors["centred"]


@pytest.mark.parametrize(
    ("ties", "words"),
    [
        ({"indices": "out"}, "need 'indices' and 'of'"),
        ({"indices": "out", "of": "x", "axis": 0}, "unknown key 'axis'"),
        ({"indices": "out", "of": "x", "along": "dims"}, "did you mean 'dim'"),
    ],
)
def test_a_mistake_in_ties_is_named(run_yaml, ties, words):
    plugin = f"import harness\nharness.operator('aclnnOwn', 'tensor x, int64 dim, out out', ties={ties})"
    case = "name: a, op: aclnnOwn, golden: torch.argsort, inputs: {x: {shape: [2], dtype: fp32}}, params: {dim: 0}"
    result = run_yaml(f"cases: [{{{case}}}]", plugin)["a"]
    assert (result.status, words in result.reason) == ("error", True), result.reason


def test_the_benchmark_meets_its_targets_on_one_seed():
    benchmark = Path(__file__).parents[2] / "benchmarks/bench_verdicts.py"
    done = subprocess.run([sys.executable, benchmark, "--seeds", "1"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
