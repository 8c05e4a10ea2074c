"""The dtypes that torch lacks, against the libraries that define them and on their way through a call."""

import ml_dtypes
import numpy as np
import pytest
import torch

from harness.core import dtypes
from harness.tensors import coded

IN_LIBRARIES = {
    "int4": "int4",
    "fp4_e2m1": "float4_e2m1fn",
    "fp6_e2m3": "float6_e2m3fn",
    "fp6_e3m2": "float6_e3m2fn",
    "fp8_e8m0": "float8_e8m0fnu",
    "fp4_e1m2": "float4_e1m2",
    "hifloat8": "hifloat8",
}
PLUGIN = """
import harness

@harness.golden("g", op="aclnnCopy")
def golden(x, fault):
    return x

@harness.kernel("aclnnCopy", "tensor x, int64 fault, out y")
def kernel(x, fault, *, y):
    assert x.descriptor.dtype.acl == y.descriptor.dtype.acl > 28
    y[:-1] = x[:-1]
    if fault != 1:
        y[-1] = x[-1] * (2 if fault == 2 else 1)
"""


@pytest.mark.parametrize("dtype", dtypes.CODED, ids=str)
def test_values_and_rounding_are_the_libraries(dtype):
    name = IN_LIBRARIES[dtype.name]
    theirs = getattr(ml_dtypes, name, None) or getattr(pytest.importorskip("en_dtypes"), name)
    codes = np.arange(2**dtype.bits, dtype=np.uint8)
    values = coded.decode(codes, dtype).numpy()
    np.testing.assert_array_equal(values, codes.view(theirs).astype(values.dtype))
    np.testing.assert_array_equal(coded.encode(torch.from_numpy(values), dtype), codes)
    if dtype.kind == "float":
        grid = np.unique(values[np.isfinite(values)]).astype(float)
        grid = grid[1:] if dtype.name == "fp8_e8m0" else grid  # fp32 is subnormal down there
        between = np.concatenate([grid[:-1] + share * np.diff(grid) for share in (0.25, 0.5, 0.75)]).astype(np.float32)
        np.testing.assert_array_equal(
            coded.rounded(torch.from_numpy(between), dtype), between.astype(theirs).astype("f4")
        )


def test_the_first_element_lies_in_the_lowest_bits():
    int4, fp6 = dtypes.parse("ACL_INT4"), dtypes.parse("float6_e2m3")
    assert coded.pack(coded.encode(torch.tensor([1, -2, 3]), int4), int4).tobytes() == b"\xe1\x03"
    assert coded.pack(np.array([63, 0, 1, 2], np.uint8), fp6).tobytes() == b"\x3f\x10\x08"
    assert coded.unpack(np.frombuffer(b"\x3f\x10\x08", np.uint8), fp6, 4).tolist() == [63, 0, 1, 2]


@pytest.mark.parametrize("strided", [False, True])
def test_a_call_with_coded_tensors(run_yaml, strided):
    names = ", ".join(dtype.name for dtype in dtypes.CODED)
    results = run_yaml(
        f"""
        op: aclnnCopy
        matrix: {{dtype: [{names}]}}
        outputs: {{y: {{like: x}}}}
        cases:
          - {{name: right, inputs: {{x: {{shape: [3, 7], range: full}}}}, params: {{fault: 0}}}}
          - {{name: transposed, inputs: {{x: {{shape: [3, 7], strides: [1, 3], offset: 1}}}}, params: {{fault: 0}}}}
          - {{name: unwritten, inputs: {{x: {{shape: [5]}}}}, params: {{fault: 1}}}}
          - {{name: wrong, inputs: {{x: {{shape: [5], value: 1}}}}, params: {{fault: 2}}}}
        """,
        PLUGIN,
        strided=strided,
    )
    for name, result in results.items():
        assert result.status == ("passed" if name.startswith(("right", "transposed")) else "failed"), result
        assert result.outputs[0].dtype in name
        assert ("unwritten_output" in [finding.kind for finding in result.findings]) == name.startswith("unwritten")
