"""One suite for every aclnn runtime: the emulator, the C stand-in, and a real NPU where CANN is installed."""

import pytest
import standin

from harness.backends.cann import installation

HAS_CANN = installation.find() is not None

# Real operators, with arguments that CANN's documentation allows.
SUITE = """
cases:
  - name: scale
    op: aclnnScale
    matrix: {dtype: [fp16, fp32], inputs.bias: {none: null, given: {shape: [3]}}}
    inputs: {x: {shape: [2, 3, 17]}, scale: {shape: [3]}}
    params: {axis: 1, numAxes: 1, scaleFromBlob: true}
  - name: add
    op: aclnnAdd
    matrix: {dtype: [fp16, fp32, int8, int64], shape: [[], [0], [3, 0], [1], [5, 33]]}
    inputs: {other: {}, self: {}}
    params: {alpha: 2}
    order: [self, other]
  - name: views
    op: aclnnAdd
    inputs:
      self: {shape: [4, 5], strides: [1, 4], offset: 3}
      other: {shape: [4, 5], strides: [0, 2]}
    params: {alpha: {value: 0.5, dtype: fp32}}
    outputs: {out: {strides: [12, 2], offset: 1}}
  - name: equal_to_the_fills
    op: aclnnAdd
    dtype: uint8
    inputs: {self: {values: [254, 91, 165, 255]}, other: {shape: [4], value: 0}}
    params: {alpha: 1}
  - name: in_place
    op: aclnnInplaceAdd
    inputs: {selfRef: {shape: [3, 9]}, other: {shape: [3, 9]}}
    params: {alpha: 1}
  - name: dtype_argument
    op: aclnnCast
    inputs: {self: {shape: [40], dtype: int32}}
    params: {dtype: {value: fp16, type: dtype}}
  - name: tensor_list
    op: aclnnCat
    inputs: {tensors: {shapes: [[2, 3], [2, 0], [2, 5]]}}
    params: {dim: 1}
  - name: array_and_scalar
    op: aclnnConstantPadNd
    inputs: {self: {shape: [3, 5]}}
    params: {pad: [2, -1, 0, 3], value: 1.5}
  - name: two_outputs
    op: aclnnMaxDim
    inputs: {self: {shape: [4, 19]}}
    params: {dim: 1, keepdim: false}
  - name: data_dependent
    op: aclnnMaskedSelect
    matrix: {inputs.mask.values: {some: [1, 0, 0, 1, 1, 0], none: [0, 0, 0, 0, 0, 0]}}
    inputs: {self: {shape: [6]}, mask: {dtype: bool}}
    outputs: {out: {shape: [6], dynamic: true}}
  - name: blocked_format
    op: Transdata
    device: aclnn_transdata_format_cast
    inputs: {x: {shape: [2, 23, 40], dtype: fp16}}
    params: {transdataType: 2}
    standard: equal
  - name: refused
    op: aclnnScale
    inputs: {x: {shape: [4]}, scale: {shape: [4]}, bias: null}
    params: {axis: 3, numAxes: 1, scaleFromBlob: true}
    expect: {status: 161002}
  - name: null_refused
    op: aclnnScale
    inputs: {x: {shape: [4]}, scale: null, bias: null}
    params: {axis: 0, numAxes: 1, scaleFromBlob: true}
    expect: {status: 161001}
"""

# What no operator of CANN takes.
EVERY_TYPE = """
cases:
  - name: plain_types
    op: aclnnEcho
    standard: equal
    params:
      scalar: {value: -2.5, dtype: bf16}
      ints: [4294967301, -1]
      floats: [0.25, -1.5]
      bools: [true, false, true]
      i8: -128
      i32: -2147483648
      i64: 4294967301
      u64: 18446744073709549568
      f32: 1.5
      f64: 0.1
      flag: true
      text: "é mode"
      dtype: {value: bf16, type: dtype}
      last: -7
  - name: lists
    op: aclnnScaleEach
    inputs: {x: {shapes: [[2, 3], [], [0], [17]]}}
    params: {factors: {values: [2, -1, 3, 0.5], dtype: fp32}}
"""

NEEDS_NPU = pytest.mark.skipif(not HAS_CANN, reason="CANN is not installed")


@pytest.fixture(params=["emu", "standin", pytest.param("npu", marks=NEEDS_NPU)])
def run_there(request, run_yaml, monkeypatch):
    if request.param == "standin":
        standin.use(monkeypatch)

    def run_there(cases, **options):
        backend = "emu" if request.param == "emu" else "cann"
        return run_yaml(cases, backend=backend, plugins=[standin.PLUGIN], **options)

    run_there.name = request.param
    return run_there


def complaints(results):
    """An NPU's kernels may write into the allocator's slack, so warnings are none."""
    return {name: result.reason for name, result in results.items() if result.status != "passed"}


@pytest.mark.parametrize("options", [{}, {"strided": True, "repeat": 2}], ids=["plain", "strided_and_repeated"])
def test_right_operators_pass(run_there, options):
    results = run_there(SUITE, **options)
    assert len(results) == 36
    assert complaints(results) == {}
    assert [output.name for output in results["two_outputs"].outputs] == ["out", "indices"]
    assert [results[f"data_dependent[{mask}]"].outputs[0].shape for mask in ("some", "none")] == [(3,), (0,)]


def test_every_argument_type_arrives(run_there):
    if run_there.name == "npu":
        pytest.skip("these operators are not CANN's")
    results = run_there(EVERY_TYPE)
    assert len(results) == 2
    assert complaints(results) == {}


def test_a_wrong_golden_fails(run_there):
    case = "{name: a, shape: [9], inputs: {self: {}, other: {}}, params: {alpha: 2}}"
    assert run_there(f"op: aclnnAdd\ngolden: torch.sub\ncases: [{case}]")["a"].status == "failed"


def test_an_unexpected_refusal_fails_with_the_status_name(run_there):
    case = "{name: a, inputs: {x: {shape: [4]}, scale: {shape: [4]}}, params: {axis: 0, numAxes: -2}}"
    result = run_there(f"op: aclnnScale\ncases: [{case}]")["a"]
    assert result.status == "failed"
    assert "161002 (ACLNN_ERR_PARAM_INVALID): " in result.reason
    assert (result.device.name, result.kernel.name) == ("aclnn_scale", "aclnnScale")


def test_an_unknown_operator_is_unverified(run_there):
    result = run_there("op: aclnnNoSuchThing\ngolden: torch.neg\ncases: [{name: a, inputs: {x: {shape: [4]}}}]")["a"]
    assert result.status == "unverified"
    assert ("libopapi" in result.reason) == (run_there.name != "emu")


def test_only_a_device_has_a_device_time(run_there):
    case = "{name: a, shape: [9], inputs: {self: {}, other: {}}, params: {alpha: 2}}"
    result = run_there(f"op: aclnnAdd\ncases: [{case}]", perf=True)["a"]
    assert result.status == "passed"
    assert (result.device_time_us is None) == (run_there.name == "emu")
