"""TTK's golden plugins, from kernel rows, aclnn rows and YAML."""

from pathlib import Path

import pytest
from compat.atk.suites import attr, case, tensor, write_suite

from harness.registry import ttk_plugins

KERNELS = """
    import harness, torch

    def scale_shift(x, shift, factor):
        return (x.float() * factor + (0 if shift is None else shift.float())).to(x.dtype), x.argmax(-1).int()

    signature = "tensor x, tensor? shiftOptional, double scaleFactor, out y, out where"
    harness.kernel("aclnnScaleShift", signature)(lambda *inputs: scale_shift(*inputs))
    harness.kernel("aclnnPick", "tensor x, tensor index, out y")(lambda x, index: x[index.long()])
"""
GOLDEN = """
    import numpy as np
    from ttk.utilities.dtypes import numpy_bfloat16

    __golden__ = {"kernel": {"scale_shift": "scale_shift_golden"}, "e2e": {"torch.x": "absent"}}

    def scale_shift_golden(data, shift=None, *, scale_factor=2.0, **kwargs):
        assert isinstance(data, np.ndarray) and kwargs["input_dtypes"][0] == data.dtype.name
        assert (data.dtype == numpy_bfloat16()) == (kwargs["output_dtypes"][0] == "bfloat16")
        y = data.astype("float32") * np.float32(scale_factor) + (0 if shift is None else float(shift))
        return [y.ravel() + 9 * ("wrong" in kwargs["testcase_name"]), data.astype("float32").argmax(-1)]
"""
HEADER = "testcase_name,op_name,input_shapes,input_dtypes,output_shapes,output_dtypes,attributes,input_data_ranges\n"


def row(name, shift="(1,)", dtype="float16", attributes="{'scale_factor': 0.5}"):
    cells = f"((3, 5), {shift})", f"('{dtype}',)", "((3, 5), (3,))", f"('{dtype}', 'int32')", attributes, "((-1, 1))"
    return ",".join([name, "scale_shift", *(f'"{cell}"' for cell in cells)]) + "\n"


@pytest.fixture
def operator(write, tmp_path):
    write("op/tests/assets/golden.py", GOLDEN)
    write("op/tests/assets/ttk/notes.txt", "a folder that is no package")
    write("op/tests/assets/unrelated.py", "__golden__ = {'kernel': {'other': 'f'}}\nimport not_installed")
    write("op/tests/st/executor_kernels.py", KERNELS)
    return tmp_path / "op"


def test_kernel_rows_run_with_the_golden_in_their_operators_assets(operator, write, run):
    rows = {
        "plain": row("plain"),
        "bf16": row("bf16", dtype="bfloat16"),
        "defaults": row("defaults", shift="None", attributes="{}"),
        "constant": row("constant", attributes="{'shift': [3]}"),
        "wrong": row("wrong"),
        "unfit": row("unfit", attributes="{'mode': 1}"),
    }
    write("op/tests/st/ttk_kernel.csv", HEADER + "".join(rows.values()))
    write("op/tests/st/no_golden.csv", HEADER + row("lost").replace("scale_shift", "unheard_of"))
    results = run(operator)
    expected = dict.fromkeys(rows, "passed") | {"wrong": "failed", "unfit": "unverified"}
    assert {name: result.status for name, result in results.items()} == expected
    assert results["unfit"].golden_ran and results["plain"].golden.file.endswith("golden.py")


def test_a_golden_that_may_ask_another_machine_does_not_load_by_itself(operator, write):
    write("op/tests/assets/golden.py", GOLDEN + "\n    import socket\n")
    file = write("op/tests/st/ttk_kernel.csv", HEADER + row("plain"))
    assert (ttk_plugins.serving(file), ttk_plugins.find(operator, "ScaleShift")) == ((), None)


def test_debug_shrinks_a_kernel_row(operator, write, cli):
    file = write("op/tests/st/ttk_kernel.csv", HEADER + row("wrong"))
    outcome = cli("debug", file, "--backend", "emu", "--shrink-seconds", 2)
    assert outcome.status == 1 and "offset: " in outcome.out and "fails in the same way" in outcome.out


@pytest.mark.parametrize("golden", ["", "golden: scale_shift", "golden: scale_shift_golden"])
def test_it_serves_a_yaml_case_under_strict(operator, write, cli, golden):
    cases = f"""
        op: ScaleShift
        {golden}
        cases:
          - name: a
            inputs: {{shiftOptional: {{shape: [1], dtype: fp16}}, x: {{shape: [3, 5], dtype: fp16}}}}
            params: {{scaleFactor: 0.5}}
            outputs: {{y: {{dtype: fp16, shape: [3, 5]}}, where: {{dtype: int32}}}}
    """
    files, name = ttk_plugins.find(operator, "aclnnScaleShift")
    assert (files, name) == ((operator / "tests/assets/golden.py",), "scale_shift")
    words = write("op/tests/st/cases.yaml", cases), "-p", files[0]
    assert cli("check", *words).status == cli("run", *words, "--backend", "emu", "-j", 1).status == 0


SPEC = """
    import torch

    __spec__ = {"aclnnPick": "Pick"}

    class Pick:
        tolerance = {"float32": {"standard": "binary_equal"}}

        def customize_inputs(x, index, y, **kwargs):
            index.remainder_(len(x))

        def golden(x, index, y, **kwargs):
            assert y.eq(1).all() and kwargs["tensor_dtypes"] == ("float32", "int32", "float32")
            return [x[index.long()]]

        def pre_compare(*outputs, **kwargs):
            return outputs
"""
PICK = """
    testcase_name,api_name,tensor_view_shapes,tensor_dtypes,input_data_ranges
    a,aclnnPick,"((4,),(9,),(9,))","('fp32','int32','fp32')","((-1,1),(50,99))"
"""


def test_a_spec_makes_the_inputs_and_names_the_standard(operator, write, run):
    write("op/tests/assets/spec.py", SPEC)
    result = run(write("op/tests/st/ttk_aclnn.csv", PICK))["a"]
    assert (result.status, result.outputs[0].standard) == ("passed", "md5")
    assert ["pre_compare" in finding.message for finding in result.findings] == [True]


def test_the_signature_may_come_from_the_operators_own_page(write, run):
    write("op/tests/assets/spec.py", SPEC)
    parameters = "const aclTensor *x, const aclTensor *index, aclTensor *yOut, uint64_t *size, aclOpExecutor **executor"
    write("op/docs/aclnnPick.md", f"```cpp\naclnnStatus aclnnPickGetWorkspaceSize({parameters})\n```")
    result = run(write("op/tests/st/ttk_aclnn.csv", PICK))["a"]
    assert (result.status, result.golden_ran) == ("unverified", True)


def test_a_built_in_function_keeps_its_golden_unless_the_plugin_is_given(write, run):
    plugin = write("op/tests/assets/golden.py", "__golden__ = {'aclnn': {'aclnnAbs': 'f'}}\ndef f(x, out): return -x")
    file = write("op/tests/st/a.csv", 'api_name,tensor_view_shapes,tensor_dtypes\naclnnAbs,"((9,),(9,))","(\'fp32\',)"')
    assert [run(file, plugins=plugins)["aclnnAbs_1"].status for plugins in ([], [plugin])] == ["passed", "failed"]


def test_kernel_rows_and_atk_tasks_run_on_source(write, run, cli):
    project = Path(__file__).resolve().parents[2] / "backends/ascendc/project"
    write("golden.py", "__golden__ = {'kernel': {'probe': 'f'}}\ndef f(x, *, how='', **kwargs): return x + x")
    file = write("k.csv", HEADER + 'a,probe,"((16,),)","(\'float32\',)","((16,),)","(\'float32\',)",{},\n')
    assert run(file, backend="ascendc", sources=[project])["a"].status == "passed"
    suite = write_suite(
        file.parent / "atk", [case(tensor("x", [16]), attr("how", "string", ""), aclnn_name="Probe")], ""
    )
    outcome = cli("atk", "aclnn", suite, "--source", project, "--mssanitizer", "-sp")
    assert "backend: ascendc" in outcome.out and "acc_pass_result:Pass" in outcome.out


def test_with_no_signature_an_aclnn_goldens_own_names_give_the_order(run_yaml):
    plugin = """
        __golden__ = {"aclnn": {"aclnnUnknown": "golden"}}
        __input__ = {"aclnn": {"aclnnUnknown": "build"}}

        def build(selfT, *rest, **kwargs):
            assert selfT is not None

        def golden(selfT, biasOptional, alpha, yOut, **kwargs):
            assert (selfT.shape, biasOptional, alpha, yOut.shape) == ((3,), None, 2, (3,))
            return selfT
    """
    cases = """
        op: aclnnUnknown
        cases:
          - {name: right, inputs: {self: {shape: [3]}}, params: {alpha: 2}}
          - {name: refused, inputs: {self: null}, params: {alpha: 2}, expect: {status: 161001}}
    """
    results = run_yaml(cases, plugin, golden_only=True)
    assert [(each.status, each.golden_ran) for each in results.values()] == [("unverified", True), ("skipped", False)]
