"""Outputs that are ignored, recorded, partly defined or shared with an input; `prepare`; `soc`."""

from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch
import yaml

EXAMPLE = Path(__file__).parents[2] / "examples" / "add_norm_quant"
PLUGIN = """
import torch
import harness

harness.operator("aclnnTwo", "tensor x, string fault, out spare, out y")

@harness.golden("only_y", op="aclnnTwo")
def only_y(x, fault):
    return 2 * x

@harness.golden("both")
def both(x, fault):
    return x[:1], 2 * x

@harness.golden("with_none")
def with_none(x, fault):
    return None, 2 * x

@harness.golden("masked")
def masked(x, fault):
    return 2 * x, x > 0

@harness.kernel("aclnnTwo")
def kernel(x, fault, *, spare, y):
    if fault == "overrun":
        spare.as_strided((99,), (1,)).fill_(1)
    if fault == "strides":
        y = y.as_strided(y.shape, (1,))
    if fault == "clobber":
        y.zero_()
    keep = {"first_two": torch.arange(len(x)) < 2, "positive": x > 0}.get(fault, torch.tensor(True))
    y.copy_(torch.where(keep, x + x + (fault == "wrong"), y))

@harness.prepare("rising")
def rising(x, rng, dims):
    return {"x": rng.random(dims["N"]).cumsum()}

@harness.prepare("short")
def short(x):
    return {"x": x[1:]}

@harness.golden("needs_rising")
def needs_rising(x, fault):
    assert (x.diff() > 0).all()
    return 2 * x
"""
HEAD = """
op: aclnnTwo
inputs: {x: {values: [1, -2, 3, -4]}}
params: {fault: none}
outputs: {spare: {shape: [1], dtype: fp32, ignore: true}}
cases:
"""


@pytest.fixture
def outcomes(run_yaml):
    def outcomes(*cases, **options):
        text = HEAD + "".join(f"  - {{name: c{index}, {case}}}\n" for index, case in enumerate(cases))
        return list(run_yaml(text, PLUGIN, **options).values())

    return outcomes


def statuses(results):
    return [result.status for result in results]


def test_the_worked_example_is_short_passes_and_is_in_the_manual(run):
    text = (EXAMPLE / "add_norm_quant.yaml").read_text()
    assert len(text.splitlines()) < 30 and text in (EXAMPLE.parents[1] / "docs" / "relations.md").read_text()
    assert statuses(run(EXAMPLE).values()) == ["passed"] * 80


def test_an_ignored_output_is_passed_and_not_judged(outcomes):
    right = outcomes("golden: only_y", "golden: both", "golden: with_none", repeat=2)
    assert statuses(right) == ["passed"] * 3 and {tuple(o.name for o in each.outputs) for each in right} == {("y",)}
    wrong, overrun, nothing = outcomes(
        "params: {fault: wrong}", "params: {fault: overrun}", "outputs: {y: {ignore: true}}"
    )
    assert (wrong.status, overrun.findings[0].kind, nothing.status) == ("failed", "out_of_bounds_write", "error")


def test_the_golden_may_give_an_ignored_output_its_shape(run_yaml):
    text = HEAD.replace("shape: [1], dtype: fp32, ", "") + "  - {name: a, golden: both}\n  - {name: b}"
    given, missing = run_yaml(text, PLUGIN).values()
    assert given.status == "passed" and missing.status == "error" and "give its `shape`" in missing.reason


def test_only_the_defined_part_is_judged(outcomes):
    part, mask = "outputs: {y: {defined: [%d]}}, params: {fault: %s}", "golden: masked, outputs: {y: {defined: golden}}"
    results = outcomes(
        *(part % pair for pair in ((2, "first_two"), (3, "first_two"), (2, "wrong"), (5, "none"))),
        *(f"{mask}, params: {{fault: {fault}}}" for fault in ("positive", "first_two", "wrong")),
    )
    assert statuses(results) == ["passed", "failed", "failed", "error", "passed", "failed", "failed"]
    assert "never written in 1 of 4 elements, the first at [2]" in results[1].reason


def test_torch_leaves_out_the_same(outcomes):
    cases = ("golden: both, dtype: fp16", "golden: masked, dtype: fp16, outputs: {y: {defined: golden}}")
    assert [(r.status, r.outputs[0].shape) for r in outcomes(*cases, backend="torch:cpu")] == [
        ("passed", (4,)),
        ("passed", (2,)),
    ]


def test_an_output_in_an_input_s_memory(outcomes):
    shared = "outputs: {y: {same_as: x}}"
    results = outcomes(shared, f"{shared}, params: {{fault: clobber}}", "params: {fault: clobber}")
    assert statuses(results) == ["passed", "failed", "passed"] and results[0].outputs[0].name == "y"


def test_strided_spreads_outputs_out(outcomes):
    both = outcomes("params: {fault: strides}", "params: {fault: strides}, strided: true")
    assert statuses(both) == ["passed", "failed"]
    assert statuses(outcomes("params: {fault: strides}", "params: {fault: none}", strided=True)) == ["failed", "passed"]


def test_inputs_and_expected_outputs_from_every_kind_of_file(outcomes, tmp_path):
    folder = tmp_path / "suite"
    folder.mkdir()
    x = torch.tensor([[1.5, -2, 3], [4, 5, 2**100]], dtype=torch.bfloat16)
    safetensors.torch.save_file({"x": x, "y": 2 * x, "other": x + 1}, folder / "all.safetensors")
    torch.save({"x": x, "y": 2 * x}, folder / "all.pt")
    for name, tensor in (("x", x), ("y", 2 * x)):
        tensor.view(torch.int16).numpy().tofile(folder / f"{name}.bin")
        np.save(folder / f"{name}.npy", tensor.view(torch.int16).numpy().view("V2"))
    case = "inputs: {x: {file: %s}}, outputs: {y: {file: %s}}"
    raw = ", dtype: bf16, shape: [2, 3]"
    pairs = [("all.pt",) * 2, ("all.safetensors",) * 2, (f"x.bin{raw}", f"y.bin{raw}"), (f"x.npy{raw}", f"y.npy{raw}")]
    results = outcomes(*(case % pair for pair in pairs), case % ("all.pt", "all.safetensors, key: other"))
    assert statuses(results) == ["passed"] * 4 + ["failed"]
    assert {(result.outputs[0].dtype, result.golden.name) for result in results} == {("bf16", "recorded outputs")}


class Payload:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("file: code.pt", "not plain tensors"),
        ("file: x.bin", "add 'dtype'"),
        ("file: x.bin, dtype: fp32, shape: [3]", "holds 8 bytes"),
        ("file: x.safetensors", "not a .safetensors file"),
        ("file: two.pt", "pick one with 'key': a, b"),
    ],
)
def test_a_file_that_will_not_do(cli, write, tmp_path, entry, message):
    torch.save(Payload(tmp_path / "ran"), tmp_path / "code.pt")
    torch.save({"a": torch.ones(1), "b": torch.ones(1)}, tmp_path / "two.pt")
    for name in ("x.bin", "x.safetensors"):
        write(name, "12345678")
    outcome = cli("check", write("a.yaml", f"op: Abs\ncases:\n  - {{name: a, inputs: {{self: {{{entry}}}}}}}"))
    assert outcome.status == 2 and "a.yaml:3" in outcome.err and message in outcome.err
    assert not (tmp_path / "ran").exists()


def test_prepare_makes_inputs_and_a_saved_failure_replays_them(outcomes, run, tmp_path):
    case = "dims: {N: 9}, golden: needs_rising, inputs: {x: {shape: [N], range: [0, 1]}}"
    results = outcomes(*(f"{case}, {more}" for more in ("prepare: rising", "seed: a", "prepare: short")))
    assert statuses(results) == ["passed", "error", "error"] and "the case declares [9]" in results[2].reason
    (failed,) = outcomes(f"{case}, prepare: rising, params: {{fault: wrong}}")
    plugins = [tmp_path / "suite/executor_test.py"]
    (again,) = run(Path(failed.saved, "case.yaml"), plugins=plugins, out=tmp_path / "again").values()
    assert again.outputs == failed.outputs


def test_soc_and_several_statuses(outcomes, run_yaml):
    cases = ("soc: Ascend910B", "soc: [ascend310p, 950]")
    assert statuses(outcomes(*cases)) == ["passed", "skipped"]
    assert statuses(outcomes(*cases, soc="Ascend310P3")) == ["skipped", "passed"]
    refused = "op: Abs\ninputs: {self: null}\ncases: [{name: a, expect: {status: [161002, %d]}}]"
    assert [run_yaml(refused % status)["a"].status for status in (161001, 561002)] == ["passed", "failed"]


def test_shrinking_keeps_the_relations(cli, write):
    plugin = """
    import harness, torch

    @harness.prepare("total")
    def total(x):
        return {"sums": x.sum(1)}

    @harness.golden("g", op="aclnnPick")
    def golden(x, twin, sums, rows, half):
        return x[rows, half:] + twin[rows, :half]

    @harness.kernel("aclnnPick", "tensor x, tensor twin, tensor sums, tensor rows, int64 half, out y")
    def kernel(x, twin, sums, rows, half):
        y = x[rows, half:] + twin[rows, :half]
        return y + (len(rows) > 2 and half > 4) + 9 * (not torch.equal(sums, x.sum(1)))
    """
    write("function_pick.py", plugin)
    text = """
    op: aclnnPick
    prepare: total
    dims: {B: 7, S: 20, H: 33}
    inputs:
      x: {shape: [S, 2*H]}
      twin: {like: x}
      sums: {shape: [S]}
      rows: {shape: [B], dtype: int64, range: [0, S-1], unique: true, sorted: true}
    cases: [{name: a, params: {half: H}}]
    """
    outcome = cli("debug", write("a.yaml", text), "--shrink", "--backend", "emu")
    assert "which fails in the same way" in outcome.out, outcome.out
    (case,) = yaml.safe_load(Path("harness-out/minimal.yaml").read_text())["cases"]
    assert case["dims"] == {"B": 3, "S": 3, "H": 5} and case["params"] == {"half": "H"}
    assert case["inputs"]["twin"]["like"] == "x" and case["inputs"]["rows"]["range"] == [0, "S-1"]


def test_compare_takes_two_folders(cli, tmp_path):
    for side in ("got", "want"):
        (tmp_path / side / "layer").mkdir(parents=True)
        torch.save({"a": torch.ones(2), "b": torch.zeros(2)}, tmp_path / side / "layer/pair.pt")
    np.save(tmp_path / "want/y.npy", np.ones(3, np.float16))
    np.ones(3, np.float16).tofile(tmp_path / "got/y.bin")
    outcome = cli("compare", "got", "want")
    assert outcome.status == 0 and "layer/pair:b" in outcome.out and "3 passed, 0 failed" in outcome.out
    np.zeros(3, np.float16).tofile(tmp_path / "got/y.bin")
    np.save(tmp_path / "want/lost.npy", np.ones(1))
    outcome = cli("compare", "got", "want")
    assert outcome.status == 1 and "FAILED  lost" in outcome.out and "2 passed, 2 failed" in outcome.out
    assert cli("compare", "got", "want/y.npy").status == 2


def test_a_case_with_no_defined_element_is_no_pass(run_yaml):
    plugin = """
        import harness

        harness.kernel("aclnnWrong", "tensor x, out y")(lambda x: x + 1)
        harness.golden("same")(lambda x: x)
        harness.golden("masked")(lambda x: (x, x > 100))
    """
    cases = """
        op: aclnnWrong
        defaults: {inputs: {x: {shape: [8]}}}
        cases:
          - {name: none, golden: same, outputs: {y: {defined: [0]}}}
          - {name: mask, golden: masked, outputs: {y: {defined: golden}}}
          - {name: empty, golden: masked, inputs: {x: {shape: [0]}}, outputs: {y: {defined: golden}}}
    """
    assert [result.status for result in run_yaml(cases, plugin).values()] == ["unverified", "unverified", "passed"]
