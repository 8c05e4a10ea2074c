"""Reading prototypes, and binding a case by them or without them."""

from pathlib import Path

import pytest
import standin

from harness.core.headers import find_prototype, parse_prototype

HEADER = """\ufeff#ifndef X_H\r
#define OLD aclnnStatus aclnnMixGetWorkspaceSize(int wrong, \\\r
    uint64_t* workspaceSize, aclOpExecutor** executor);\r
/** @brief aclnnMixGetWorkspaceSize(第一段, 接口) */\r
// aclnnStatus aclnnMixGetWorkspaceSize(int wrong, uint64_t* workspaceSize, aclOpExecutor** executor);\r
ACLNN_API aclnnStatus aclnnPremixGetWorkspaceSize(int wrong, uint64_t* workspaceSize, aclOpExecutor** executor);\r
__attribute__((visibility("default")))\r
aclnnStatus aclnnMixGetWorkspaceSize (\r
    const aclTensor *x, aclTensor const* biasOptional /* may, be NULL */, const aclTensorList * const list,\r
    aclTensor* stateRef, const int64_t axis, int count, unsigned int, char *mode, const aclDataType dtype,\r
    const aclTensor* out,  // const, yet written\r
    aclTensor* indices, std::int8_t cubeMathType, uint64_t *workspaceSize, aclOpExecutor **executor);\r
"""


def parse(parameters, op="aclnnX"):
    return parse_prototype(op, Path("x.h"), f"int {op}GetWorkspaceSize({parameters}, uint64_t* n, void** executor);")


def test_a_header_as_people_write_it(tmp_path):
    header = tmp_path / "aclnnop" / "level2" / "aclnn_other_name.h"
    header.parent.mkdir(parents=True)
    header.write_bytes(HEADER.encode() + b"// not UTF-8: \xb5\xda\n")
    (tmp_path / "dangling.h").symlink_to("nowhere")
    prototype = find_prototype("aclnnMix", (tmp_path / "absent", tmp_path))
    assert str(prototype.signature) == (
        "tensor x, tensor? biasOptional, tensors list, inout tensor stateRef, int64 axis, int32 count, uint32 arg6, "
        "string mode, dtype dtype, tensor out, tensor indices, int8 cubeMathType"
    )
    assert (prototype.file, prototype.likely_outputs) == (str(header), {"out", "indices"})
    assert find_prototype("aclnnAbsent", (tmp_path,)) is None


def test_what_is_written_where_everything_is_const():
    assert parse("const aclTensor* a, const aclTensor* b, bool flag").likely_outputs == {"b"}
    in_place = parse("const aclTensor* self, const aclTensor* b", op="aclnnInplaceX")
    assert (str(in_place.signature), in_place.likely_outputs) == ("inout tensor self, tensor b", set())


@pytest.mark.parametrize("parameters", ["MyOptions* options", "int64_t* values", "aclTensor** x", "int a[2]", ""])
def test_an_unknown_type_gives_no_prototype(parameters):
    assert parse(parameters) is None


def test_the_header_decides_order_and_types(run_cann):
    cases = """
        op: aclnnMaxDim
        cases: [{name: a, params: {keepdim: 1, dim: {value: 1, type: int8}}, inputs: {self: {shape: [2, 9]}},
                 order: [keepdim, dim], golden: as_flag}]
    """
    plugin = "import harness\nharness.golden('as_flag')(lambda self, dim, keepdim: tuple(self.max(dim, bool(keepdim))))"
    assert run_cann(cases, plugin=plugin)["a"].status == "passed"


def test_without_a_header_the_case_decides_them(run_cann, tmp_path):
    cases = """
        defaults: {shape: [2, 9]}
        cases:
          - {name: two_outputs, op: aclnnMaxDim, inputs: {self: {}}, params: {dim: 1, keepdim: true}}
          - {name: lists, op: aclnnScaleEach, inputs: {x: [{}, {}]}, params: {factors: {values: [1, 2], dtype: fp32}}}
          - name: in_place
            op: aclnnInplaceAdd
            inputs: {selfRef: {}, other: {}}
            params: {alpha: {value: 2, dtype: fp32}}
          - {name: swapped, op: aclnnPlusOperandIgnored, golden: takes_y, inputs: {y: {}, x: {}}}
    """
    plugin = "import harness\nharness.golden('takes_y')(lambda x, y: y)"
    results = run_cann(cases, standin.install(tmp_path / "cann", headers=False), plugin=plugin)
    assert [(result.status, result.reason) for result in results.values()] == [("passed", "")] * 4


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("x, y", "takes 3 arguments"),
        ("x, y, out, out", "takes 3 arguments"),
        ("x, call.value(1, 'int64'), out", "argument 1 (y) must be aclTensor* and got int64_t 1"),
        ("x, ctypes.cast(call.scalar(1), ctypes.c_void_p), out", "must be aclTensor* and got aclScalar*"),
    ],
)
def test_a_wrong_call_is_stopped_before_it_is_made(run_cann, log, arguments, complaint):
    plugin = f"""
        import ctypes
        import harness

        @harness.device("wrong")
        def wrong(call, x, y):
            x, y, out = call.tensor(x, "x"), call.tensor(y, "y"), call.output("out")
            call.run({arguments})
            return out
    """
    cases = "op: aclnnPlus\ndevice: wrong\ncases: [{name: a, shape: [2], inputs: {x: {}, y: {}}, expect: {message: .}}]"
    result = run_cann(cases, plugin=plugin)["a"]
    assert result.status == "error"
    assert complaint in result.reason
    assert "aclnn_faulty.h" in result.reason
    assert standin.events(log, "misuse") == []


def test_a_case_that_does_not_fit_the_header_is_an_error(run_cann):
    cases = """
        op: aclnnPlus
        golden: anything
        defaults: {shape: [2]}
        cases:
          - {name: missing, inputs: {x: {}}}
          - {name: misspelt, inputs: {x: {}, yy: {}}}
          - {name: not_a_tensor, inputs: {x: {}}, params: {y: 3}}
    """
    results = run_cann(cases, plugin="import harness\nharness.golden('anything')(lambda x, **rest: x)")
    assert {result.status for result in results.values()} == {"error"}
    assert "needs 'tensor y'" in results["missing"].reason
    assert "no parameter 'yy'; did you mean 'y'?" in results["misspelt"].reason
    assert "y must be a tensor" in results["not_a_tensor"].reason


def test_the_emulators_names_bind_where_a_header_has_others(run_cann):
    plugin = """
        import harness

        harness.golden("renamed")(lambda first, second: first + second)
        harness.kernel("aclnnPlus", "tensor first, tensor second, out sum")(lambda first, second: first + second)
    """
    cases = "op: aclnnPlus\ngolden: renamed\ncases: [{name: a, shape: [2], inputs: {second: {}, first: {}}}]"
    result = run_cann(cases, plugin=plugin)["a"]
    assert (result.status, result.outputs[0].name) == ("passed", "sum")
