"""An operator's spec, from built-in data, a plugin or a header."""

import os
import subprocess
import sys

import pytest

from harness.core import opspec
from harness.registry.names import shared_registry

INC = """
import harness

@harness.golden("golden_inc", op="aclnnInc")
def golden(x, step):
    return x + step
"""
DECLARED = INC + 'harness.operator("aclnnInc", "tensor x, int64 step, out y", dtypes="fp32")\n'
FROM_HEADER = INC + 'harness.operator("aclnnInc", header="aclnn_inc.h")\n'
KERNEL = DECLARED + 'harness.kernel("aclnnInc")(lambda x, step: x - -step)\n'
HEADER = "int aclnnIncGetWorkspaceSize(const aclTensor *x, int64_t step, aclTensor *y, uint64_t *n, void **executor);"


def inc(op="aclnnInc", params="step: 1", more=""):
    return f"op: {op}\ncases: [{{name: a, inputs: {{x: {{shape: [4]}}}}, params: {{{params}}}{more}}}]"


def test_every_built_in_spec_names_executors_that_exist_and_has_a_kernel():
    registry = shared_registry()
    for op, spec in opspec.built_in().items():
        assert registry.get("kernel", op).value.signature == spec.signature
        for kind in ("golden", "device", "torch"):
            assert getattr(spec, kind) is None or registry.find(kind, getattr(spec, kind)), (op, kind)


def test_specs_and_check_need_no_torch(write):
    file = write("abs.yaml", "op: Abs\ngolden: golden_abs\ncases: [{name: a, inputs: {self: {shape: [4]}}}]")
    script = "import sys, harness; assert harness.load(sys.argv[1]) and 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", script, file], check=True)


def test_dtype_combinations_are_by_chip():
    fp16, fp32 = opspec.dtypes.FP16, opspec.dtypes.FP32
    columns = {"big": ({"self": (fp16,)}, {"self": (fp32,)}), "small": ({"self": (fp16,)},)}
    spec = opspec.OpSpec("aclnnX", opspec.built_in_signature("aclnnAbs"), dtypes=columns)
    assert [spec.leading_dtypes(chip) for chip in ("big", "small", "other", "")] == [
        (fp16, fp32),
        (fp16,),
        (),
        (fp16, fp32),
    ]


@pytest.mark.parametrize("plugin", [DECLARED, FROM_HEADER, KERNEL], ids=["declared", "header", "kernel"])
def test_check_validates_a_plugins_operator_with_or_without_a_kernel(cli, write, plugin):
    write("executor_inc.py", plugin)
    write("aclnn_inc.h", HEADER)
    assert cli("check", write("inc.yaml", inc())).status == 0
    misspelt, missing = (cli("check", write("inc.yaml", inc(params=params))) for params in ("stpe: 1", ""))
    assert (misspelt.status, "did you mean 'step'?" in misspelt.err) == (2, True)
    assert (missing.status, "aclnnInc needs step" in missing.err) == (2, True)


@pytest.mark.parametrize(("plugin", "status"), [(DECLARED, "unverified"), (KERNEL, "passed")])
@pytest.mark.parametrize("op", ["Inc", "inc", "aclnnIncGetWorkspaceSize"])
def test_a_plugins_operator_answers_to_its_short_name(run_yaml, plugin, op, status):
    result = run_yaml(inc(op), plugin)["a"]
    assert (result.op, result.status) == ("aclnnInc", status)


def test_a_declared_standard_serves_cases_that_name_none(run_yaml):
    plugin = KERNEL + 'harness.operator("aclnnInc", standard="equal")\n'
    assert [run_yaml(inc(more=more), plugin)["a"].standard for more in ("", ", standard: strict")] == [
        "equal",
        "strict",
    ]


def test_a_built_in_kernel_does_not_stand_in_for_a_redeclared_operator(run_yaml):
    plugin = 'import harness\nharness.operator("aclnnAbs", "tensor x, out y")'
    cases = "op: Abs\ngolden: torch.abs\ncases: [{name: a, inputs: {x: {shape: [4]}}}]"
    assert run_yaml(cases, plugin)["a"].status == "unverified"


@pytest.mark.parametrize("text", ['# about "aclnnAbs"', 'NAME = "aclnnAbs"'])
def test_a_plugins_text_excuses_no_misspelt_parameter(cli, write, text):
    write("executor_notes.py", text)
    outcome = cli("check", write("abs.yaml", "op: aclnnAbs\ncases: [{name: a, inputs: {slef: {shape: [4]}}}]"))
    assert (outcome.status, "did you mean 'self'?" in outcome.err) == (2, True)


def test_a_computed_name_is_known(cli, write):
    write("executor_names.py", 'import harness\nharness.golden("golden_" + "abs2")(lambda self: self.abs())')
    file = write("abs.yaml", "op: Abs\ngolden: golden_abs2\ncases: [{name: a, inputs: {self: {shape: [4]}}}]")
    assert cli("run", file).status == 0


@pytest.mark.parametrize(
    "source",
    [
        'from harness import kernel as k\nOP = "aclnnAbs"\nk(OP, "tensor x, out y")(lambda x: x.abs())',
        'import harness\nfor op in ["aclnnAbs"]:\n    harness.kernel(op, "tensor x, out y")(lambda x: x.abs())',
        'import harness\nharness.kernel("aclnnAbs", "tensor x" + ", out y")(lambda x: x.abs())',
        "import helpers",
    ],
    ids=["constant", "loop", "expression", "module"],
)
def test_an_operator_that_a_plugin_redeclares_in_any_way_is_not_held_to_the_built_in_names(cli, write, source):
    write("executor_abs.py", source)
    write("helpers.py", 'import harness\nharness.kernel("aclnnAbs", "tensor x, out y")(lambda x: x.abs())')
    file = write("abs.yaml", "op: Abs\ngolden: torch.abs\ncases: [{name: a, inputs: {x: {shape: [4]}}}]")
    assert [cli(command, file).status for command in ("check", "run")] == [0, 0]


def test_a_computed_operator_gets_its_full_name_and_standard_in_the_worker(run_yaml):
    plugin = KERNEL.replace('"aclnnInc"', '"aclnn" + "Inc"') + 'harness.operator("aclnn" + "Inc", standard="equal")'
    result = run_yaml(inc("Inc"), plugin)["a"]
    assert (result.op, result.status, result.standard) == ("aclnnInc", "passed", "equal")


def test_ops_imports_a_plugin_in_a_child(cli, write):
    plugin = write("executor_inc.py", DECLARED + f"import os\nassert os.getpid() != {os.getpid()}")
    assert "aclnnInc(tensor x, int64 step, out tensor y)" in cli("ops", "Inc", "-p", plugin).out
    outcome = cli("ops", "-p", write("executor_dies.py", "import os; os._exit(0)"))
    assert (outcome.status, "died" in outcome.err) == (2, True)


@pytest.mark.parametrize("function", ["torch.cosh", "torch.Tensor.cosh", "torch.ops.aten.cosh"])
def test_a_torch_operator_can_be_registered_as_it_is(run_yaml, function):
    plugin = f'import harness, torch\nharness.golden("g")({function})'
    cases = "op: Cosh\ngolden: g\ncases: [{name: a, inputs: {self: {shape: [4]}}}]"
    assert run_yaml(cases, plugin)["a"].status == "passed"
