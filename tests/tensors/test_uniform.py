"""The compiled loop draws the very bits that NumPy does, so a seed's data is the same with and without a compiler."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.core import dtypes
from harness.core.case import TensorSpec, Uniform
from harness.tensors import data, native
from harness.tensors.raw import bytes_of

BOUNDS = st.sampled_from([0, -0.0, 1, -1, 5, -5, 1e-19, 1e-30, 3e38, math.inf, -math.inf]) | st.floats(-1e5, 1e5)


def drawn(spec, key, *, compiled):
    loops, find = [], native.loop
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(data, "_CHUNK", 2048)
        patch.setattr(native, "WORTHWHILE", 0 if compiled else math.inf)
        patch.setattr(native, "loop", lambda *given: loops.append(find(*given)) or loops[-1])
        return bytes_of(data._tensor(spec, key)).tobytes(), any(loops)


@settings(max_examples=400)
@given(
    dtype=st.sampled_from(["fp16", "bf16", "fp32", "fp8_e4m3", "complex64"]),
    bounds=st.tuples(BOUNDS, BOUNDS) | BOUNDS.map(lambda bound: (-bound, bound)),
    count=st.integers(1, 5000),
    key=st.text("abc", max_size=4),
)
def test_both_paths_give_the_same_bits(dtype, bounds, count, key):
    # The special values are placed by the same generator, so they show where it was left.
    spec = TensorSpec(dtypes.parse(dtype), (count,), Uniform(*bounds), specials=(7, 9))
    assert drawn(spec, key, compiled=True)[0] == drawn(spec, key, compiled=False)[0]


def test_the_loop_is_used():
    assert drawn(TensorSpec(dtypes.FP16, (9,), Uniform(-5, 5)), "", compiled=True)[1]
