import hashlib
import math
from pathlib import Path

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from harness.core import dtypes
from harness.core.case import Argument, Case, Constant, FullRange, Layout, Normal, TensorSpec, Uniform, Values
from harness.tensors import data
from harness.tensors.raw import bytes_of

FLOATS = [dtype for dtype in dtypes.ALL if dtype.kind == "float"]
INTEGERS = [dtype for dtype in dtypes.ALL if dtype.is_integer]


def draw(dtype, source, shape=(2000,), seed=0, **more):
    spec = TensorSpec(dtypes.parse(str(dtype)), shape, source, **more)
    return data.generate(Case("case", Path("x"), "op", (Argument("x", spec),)), seed)["x"]


def test_a_seed_s_data_never_changes():
    digest = hashlib.sha256()
    for dtype in dtypes.ALL:
        for source in (Uniform(-5, 5), Normal((1, 2), (3, 4)), FullRange()):
            digest.update(bytes_of(draw(dtype, source, shape=(70_001,), seed=3, specials=(0, 1))))
    assert digest.hexdigest()[:16] == "8f5abb02dd697b4a"


@given(st.sampled_from(FLOATS), st.floats(-400, 400), st.floats(0.3, 3), st.integers(-12, 0))
def test_floats_stay_inside_their_bounds_after_rounding(dtype, low, width, exponent):
    scale = 2.0**exponent if dtype.size > 1 else 1
    low, high = low * scale, (low + width * max(abs(low), 1)) * scale
    values = draw(dtype, Uniform(low, high), shape=(300,)).double()
    assert low <= values.min() <= values.max() <= high


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_bounds_beyond_the_dtype_become_its_limits(dtype):
    values = draw(dtype, Uniform(-math.inf, 1e308)).double()
    largest = torch.finfo(dtype.to_torch()).max
    assert values.isfinite().all() and values.min() < -0.8 * largest and values.max() > 0.4 * largest


@pytest.mark.parametrize("dtype", INTEGERS, ids=str)
def test_integers_are_exact_at_the_limits_and_include_both_bounds(dtype):
    low, high = dtype.integer_limits
    assert set(draw(dtype, Uniform(high - 2, high)).tolist()) == {high - 2, high - 1, high}
    assert set(draw(dtype, Uniform(-math.inf, low + 1)).tolist()) == {low, low + 1}
    assert draw(dtype, Values((low, high - 1)), shape=(2,)).tolist() == [low, high - 1]
    assert draw(dtype, Constant(math.inf), shape=()).item() == high


@pytest.mark.parametrize("dtype", ["fp16", "bf16", "fp32", "fp64"])
def test_the_full_range_has_every_exponent_a_few_infinities_and_no_nan(dtype):
    values = draw(dtype, FullRange(), shape=(50_000,)).double()
    info = torch.finfo(dtypes.parse(dtype).to_torch())
    finite = values[values.isfinite()]
    assert (values.isnan().sum(), values.isinf().sum()) == (0, 4)
    assert finite.max() > info.max / 4 and finite.min() < -info.max / 4 and finite.abs().min() < info.smallest_normal


def test_distributions():
    uniform, normal = draw("fp32", Uniform(2, 6), (200_000,)), draw("bf16", Normal((3, 3), (2, 2)), (200_000,)).float()
    assert (uniform.mean(), uniform.std()) == pytest.approx((4, 4 / 12**0.5), rel=0.01)
    assert (normal.mean(), normal.std()) == pytest.approx((3, 2), rel=0.01)
    assert set(draw("bool", Uniform(-5, 5)).tolist()) == {False, True}
    assert draw("complex64", Uniform(1, 2)).imag.min() >= 1


def test_specials_appear():
    values = draw("fp16", Uniform(1, 2), specials=(math.nan, -math.inf))
    assert (values.isnan().sum(), (values == -math.inf).sum()) == (1, 1)


def test_elements_that_share_memory_share_a_value():
    values = draw("fp32", Uniform(0, 1), shape=(3, 4), layout=Layout(strides=(0, 1)))
    assert (values == values[0]).all() and len(values.unique()) == 4
