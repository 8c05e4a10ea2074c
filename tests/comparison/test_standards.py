"""How each named standard behaves. Their numbers are pinned in test_thresholds.py."""

import math

import numpy as np
import pytest
import torch

from harness.comparison import chunks
from harness.comparison.api import compare
from harness.comparison.judge import judge
from harness.comparison.names import resolve
from harness.comparison.standard import Pair
from harness.core.case import StandardSpec
from harness.core.errors import CaseError

FP16, FP32 = torch.float16, torch.float32


def off_by(error, dtype, value=1.0, wrong=1, size=1000):
    """An output, and a golden whose first `wrong` elements lie `error` below it."""
    actual = torch.full((size,), value, dtype=dtype)
    expected = actual.double()
    expected[:wrong] -= error
    return actual, expected


def judged(standard, options, tensors, **fields):
    return judge(resolve(StandardSpec(standard, tuple(options.items()))), Pair("y", *tensors, **fields))


@pytest.mark.parametrize("sign", [1, -1])
def test_single_bm_fails_errors_that_lean_one_way(sign):
    tensors = off_by(sign * 2**-9, FP16, 0.5, wrong=1000)
    result = compare(*tensors, "single_bm", type="high_performance")
    assert (result.passed, result.mismatches, result.limit_used) == (False, 0, 2)
    assert "error balance" in result.reason
    assert compare(*tensors, "single_bm", type="high_performance", fp16_eb="2**-8").passed


def test_mixed_tolerance_lets_one_in_a_hundred_miss():
    assert compare(*off_by(0.05, FP16, wrong=10), "default").passed
    assert not compare(*off_by(0.05, FP16, wrong=11), "default").passed
    assert not compare(*off_by(0.05, FP16, size=99), "default").passed
    assert compare(*off_by(0.05, FP16, wrong=100), "default", fp16_required_matched_ratio=0.9).passed


def test_mixed_tolerance_caps_every_element_at_a_limit_or_32_ulp():
    result = compare(*off_by(0.11, FP16), "default")
    assert (result.passed, result.worst.limit, result.mismatches) == (False, pytest.approx(0.1), 1)
    assert compare(*off_by(31, FP16, 1500), "default").passed
    assert not compare(*off_by(33, FP16, 1500), "default").passed
    assert not compare(*off_by(0.02, FP32, 1500), "default").passed  # inside rtol, yet past the cap


def test_mixed_tolerance_takes_another_row_for_one_output():
    tensors, options = off_by(3e-3, FP32, wrong=1000), {"output_dtype_overrides": {"1": "fp16"}}
    assert [judged("default", options, tensors, position=position).passed for position in (0, 1)] == [False, True]


def test_ttk_mixed_passes_a_correctly_rounded_value_where_half_a_step_is_past_its_cap():
    expected = torch.tensor([261.88])
    assert compare(expected.half(), expected, "mixed").passed


def test_equal_and_md5_differ_only_in_the_sign_of_zero():
    expected = torch.tensor([0.1, math.nan, 0.0])
    for standard in ("equal", "md5"):
        assert compare(expected.half(), expected, standard).passed
        assert not compare(expected * (1 + 2**-23), expected, standard).passed
    actual = torch.tensor([0.1, -math.nan, -0.0])
    assert compare(actual, expected, "equal").passed
    result = compare(actual, expected, "md5")
    assert (result.passed, result.mismatches, result.worst.index) == (False, 1, (2,))


def test_md5_sees_the_sign_of_one_zero_among_many():
    actual = torch.zeros(100_000)
    actual[99_000] = -0.0
    result = compare(actual, torch.zeros(100_000), "md5")
    assert (result.passed, result.mismatches, result.worst.index) == (False, 1, (99_000,))


def test_allclose():
    assert compare(*off_by(0.1, FP32, 10), "allclose", rtol=0.005, atol=0.06).passed
    assert not compare(*off_by(0.1, FP32, 10), "allclose", rtol=0.005, atol=0.04).passed
    assert not compare(*off_by(1e-7, FP32, 0), "allclose", rtol=0.1).passed
    assert compare(*off_by(9, FP32, wrong=2), "close", ptol=0.002).passed
    assert not compare(*off_by(9, FP32, wrong=3), "close", ptol=0.002).passed
    assert not compare(torch.tensor([1001]), torch.tensor([1000]), "allclose", rtol=0.1).passed
    assert compare(torch.tensor([1001]), torch.tensor([1000]), "allclose", atol=1).passed


def test_allclose_takes_a_tolerance_for_each_output():
    tensors, options = off_by(0.1, FP32), {"atol": [0.01, 0.2]}
    assert [judged("allclose", options, tensors, position=position).passed for position in (0, 1)] == [False, True]
    with pytest.raises(CaseError, match="2 outputs"):
        judged("allclose", options, tensors, position=2)


def test_double_benchmark_counts_misses_among_small_values():
    assert compare(*off_by(1e-6, FP32, 0, wrong=2), "double_benchmark").passed
    actual, expected = off_by(1e-6, FP32, 0, wrong=3)
    assert "small values" in compare(actual, expected, "double_benchmark").reason
    assert compare(actual, expected, "double_benchmark", benchmark=actual).passed


def test_a_benchmark_that_overflowed_excuses_nothing():
    actual, expected = off_by(0.5, FP16)
    assert not compare(actual, expected, "double_benchmark", benchmark=torch.full_like(actual, math.inf)).passed


@pytest.mark.parametrize("size", [1000, 100_000])
def test_random_bm_compares_distributions(size):
    rng = np.random.default_rng(0)
    expected = rng.normal(size=size)
    assert compare(rng.normal(size=size), expected, "random_bm").passed
    assert not compare(rng.normal(0.3, size=size), expected, "random_bm").passed
    coins = rng.random(size) < 0.5
    assert compare(rng.random(size) < 0.5, coins, "random_bm").passed
    assert not compare(rng.random(size) < 0.65, coins, "random_bm").passed


@pytest.mark.parametrize("standard", ["strict", "equal", "binary_equal", "single_bm", "default", "random_bm"])
@pytest.mark.parametrize("byte", [2, 0xFF])
def test_true_must_be_stored_as_1(standard, byte):
    expected = torch.arange(100_000) % 2 == 1
    stored = expected.to(torch.uint8)
    stored[[1, 99_999]] = byte
    result = compare(stored.view(torch.bool), expected, standard)
    assert (result.passed, result.mismatches, result.limit_used) == (False, 2, math.inf)
    assert result.reason == f"2 of 100000 bools are stored as a byte other than 0 or 1, such as 0x{byte:02X}"
    assert [(each.kind, each.message) for each in result.findings] == [("invalid_bool", result.reason)]
    assert compare(expected, expected, standard).passed


@pytest.mark.parametrize("standard", ["mere_mare", "double_benchmark", "random_bm", "cosine", "default", "single_bm"])
@pytest.mark.parametrize("scale", [1, 1e-5])
def test_figures_of_the_whole_output_add_up_over_chunks(standard, scale, monkeypatch):
    rng = np.random.default_rng(0)
    expected = torch.from_numpy(rng.normal(size=1000) * scale)
    errors = torch.from_numpy(rng.normal(size=1000) * np.linspace(0.5, 0, 1000) * scale)
    tensors = (expected + errors.abs()).float(), expected
    fields = {"benchmark": (expected + errors.flip(0) * (torch.arange(1000) % 3 == 0) / 8).float()}
    whole = judged(standard, {}, tensors, **fields)
    monkeypatch.setattr(chunks, "CHUNK_SIZE", 64)
    in_parts = judged(standard, {}, tensors, **fields)
    assert (in_parts.reason, in_parts.mismatches) == (whole.reason, whole.mismatches)
    assert (in_parts.limit_used, in_parts.worst.index) == (pytest.approx(whole.limit_used, rel=1e-4), whole.worst.index)


@pytest.mark.parametrize(
    ("standard", "option", "dtype"),
    [
        ("allclose", "rtol", FP32),
        ("allclose", "ptol", FP32),
        ("allclose", "atol", torch.int32),
        ("cosine", "rtol", FP32),
        ("quant", "ptol", torch.int32),
    ],
)
def test_an_option_for_each_output(standard, option, dtype):
    tensors = torch.tensor([4, 2]).to(dtype), torch.tensor([2, 2]).to(dtype)
    options = {option: [0, 2 if option == "atol" else 1]}
    assert [judged(standard, options, tensors, position=position).passed for position in (0, 1)] == [False, True]


def test_the_worst_element_under_a_limit_of_zero():
    expected = torch.tensor([0.0, 0, 0, 10, 10])
    beyond = compare(expected + torch.tensor([0, 0.01, 0.02, 0, 5]), expected, "allclose", rtol=0.1)
    assert (beyond.mismatches, beyond.worst.index, beyond.limit_used) == (3, (2,), math.inf)
    within = compare(expected + torch.tensor([0, 0, 0, 0.5, 0.25]), expected, "allclose", rtol=0.1)
    assert (within.passed, within.worst.index, within.limit_used) == (True, (3,), 0.5)


def test_an_element_at_its_limit_is_no_miss():
    result = compare(torch.tensor([1.0, 2]), torch.zeros(2), "allclose", atol=1)
    assert (result.mismatches, result.reason) == (1, "1 of 2 elements are past the limit")


def test_a_rule_on_the_whole_output_counts_the_elements_that_differ():
    result = compare(torch.tensor([1, 1.001, 1.002]), torch.ones(3), "cosine")
    assert (result.passed, result.mismatches, result.worst.index, result.worst.limit) == (True, 2, (2,), None)


@pytest.mark.parametrize("actual", [torch.ones(2), torch.ones(3), torch.ones(2, dtype=torch.int8)])
def test_every_verdict_says_what_it_is_about(actual):
    result = judged("allclose", {}, (actual, torch.ones(2)))
    assert (result.name, result.standard, result.shape) == ("y", "allclose", tuple(actual.shape))
    assert result.dtype == ("fp32" if actual.is_floating_point() else "int8")
