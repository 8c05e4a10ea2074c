"""`harness fuzz` on the emulator, against kernels with planted faults."""

from pathlib import Path

import pytest
import yaml

from harness.cases.yaml_format import read_cases
from harness.core.case import result_for
from harness.fuzz.variants import Parent, Variants

PLUGIN = """
import ctypes
import harness, torch

@harness.golden("g", op="aclnnPick")
def golden(x, y, rows, scale):
    return (x + y)[rows] * scale

@harness.kernel("aclnnPick", "tensor x, tensor y, tensor rows, double scale, out z")
def kernel(x, y, rows, scale):
    if x.shape[-1] > 3000:
        harness.refuse("too wide")
    if x.shape != y.shape or rows.tolist() != sorted(set(rows.tolist())) or x.shape[-1] %% 2:
        ctypes.string_at(0)
    %s
    return (x[rows] + y[rows]) * scale
"""
SUITE = """
op: aclnnPick
dims: {B: 2, S: 4, H: 8}
inputs:
  x: {shape: [S, 2*H]}
  y: {like: x}
  rows: {shape: [B], dtype: int64, range: [0, S-1], unique: true, sorted: true}
cases: [{name: a, params: {scale: 2.0}}]
"""


@pytest.fixture
def fuzz(cli, write):
    def fuzz(fault, *words):
        write("suite/function_pick.py", PLUGIN % fault)
        return cli(
            "fuzz", write("suite/a.yaml", SUITE), "--backend", "emu", "-j", "1", "--shrink-seconds", "99", *words
        )

    return fuzz


def found():
    return yaml.safe_load(Path("harness-out/found.yaml").read_text())["cases"]


def test_a_right_kernel_passes_and_relations_hold(fuzz, write):
    write("harness-out/found.yaml", "from an earlier run")
    outcome = fuzz("pass", "--cases", "150")
    assert outcome.status == 0 and "refused: aclnnPick refused" in outcome.out and "failed" not in outcome.out
    assert not Path("harness-out/found.yaml").exists()


def test_two_faults_are_two_causes_that_the_file_reproduces(fuzz, cli):
    faults = """
    if not y.is_contiguous():
        y = y.as_strided(y.shape, x.contiguous().stride())
    if x.shape[-1] % 14 == 0 and x.numel():
        raise RuntimeError("planted")"""
    outcome = fuzz(faults, "--cases", "200", "--seed", "3")
    assert outcome.status == 1
    by_size = {case["dims"]["H"] == 7: case for case in found()}
    assert len(found()) == 2 and "strides" in by_size[False]["inputs"]["y"], outcome.out
    assert by_size[True]["dims"] == {"B": 1, "S": 1, "H": 7}
    again = cli(*Path("harness-out/found.yaml").read_text().splitlines()[0].partition(": harness ")[2].split())
    assert again.status == 1 and again.report("harness-out/rerun")["summary"]["failed"] == 2


def test_the_seed_decides_and_the_workers_do_not(fuzz):
    def finds(*words):
        fuzz("if x.shape[-1] > 100: return x[rows]", "--cases", "40", "--shrink-seconds", "0", *words)
        return found()

    assert finds() == finds("-j", "2") != finds("--seed", "1")


@pytest.mark.parametrize("shapes", ["dims: {R: 5, N: 37}, shape: [R, N]", "shape: [5, 37]"])
def test_the_number_of_elements_is_swept_whatever_the_rows(shapes):
    (case,) = read_cases(
        f"op: Mul\ncases: [{{name: a, {shapes}, inputs: {{self: {{}}, other: {{}}}}}}]", Path("a.yaml")
    )
    variants, totals = Variants(0, None), set()
    variants.add(Parent(case, result_for(case, "passed"), ()))
    for _ in range(1300):
        variant = variants.next()
        first, second = variant.case.tensors()
        variants.note(variant, first.shape == second.shape)
        totals |= {first.elements} if first.shape == second.shape else set()
    assert len(totals & set(range(1, 513))) > 490


def test_nothing_compared_and_bad_usage(cli, write):
    suite = write("a.yaml", "op: aclnnNone\ngolden: torch.abs\ncases: [{name: a, inputs: {x: {shape: [3]}}}]")
    assert cli("fuzz", suite, "--backend", "emu").status == 5
    for words in (["--cases", "0"], ["--seconds", "nan"], ["--golden-only"], ["--save", "more.yaml"]):
        assert cli("fuzz", suite, *words).status == 2
