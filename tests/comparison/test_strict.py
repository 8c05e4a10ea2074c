"""What `strict` must accept, and the wrong outputs that other tools' defaults let through."""

import numpy as np
import pytest
import torch

from harness.comparison.api import assert_precision, compare

HALVES = [torch.float16, torch.bfloat16]
FLOATS = [*HALVES, torch.float32]
FP8 = [torch.float8_e4m3fn, torch.float8_e5m2]
AT_EVERY_SCALE = [
    *((torch.float16, scale) for scale in (1e-6, 1e-3, 1, 100)),
    *((dtype, scale) for dtype in (torch.bfloat16, torch.float32) for scale in (1e-30, 1e-9, 1, 1e9, 1e30)),
    *((dtype, scale) for dtype in FP8 for scale in (1e-2, 1)),
]


def normal(*shape, seed=0):
    return torch.from_numpy(np.random.default_rng(seed).normal(size=shape))


def uniform(*shape, low=-2.0, high=2.0):
    return torch.from_numpy(np.random.default_rng(0).uniform(low, high, shape))


def steps_outward(tensor, steps):
    bits = {1: torch.int8, 2: torch.int16, 4: torch.int32, 8: torch.int64}[tensor.element_size()]
    return (tensor.view(bits) + steps).view(tensor.dtype)


def sum_in_order(terms, dtype):
    return torch.from_numpy(np.add.accumulate(terms.to(dtype).numpy(), axis=-1)[..., -1].copy())


@pytest.mark.parametrize(("dtype", "scale"), [*AT_EVERY_SCALE, (torch.float64, 1e-300), (torch.float64, 1e300)])
def test_correct_rounding_and_one_ulp_pass(dtype, scale):
    expected = normal(5000) * scale
    assert compare(expected.to(dtype), expected).passed
    assert compare(steps_outward(expected.to(dtype), 1), expected).passed


@pytest.mark.parametrize("dtype", HALVES + FP8)
def test_two_ulp_fail_unless_allowed(dtype):
    expected = uniform(100, low=1, high=1.5).to(dtype)
    assert compare(steps_outward(expected, 2), expected).mismatches == 100
    assert compare(steps_outward(expected, 2), expected, ulps=2).passed


def test_one_ulp_passes_where_the_golden_rounds_up_to_a_power_of_two():
    expected = torch.tensor([2 - 2**-12])
    assert compare(steps_outward(expected.half(), 1), expected).passed


def test_one_ulp_passes_where_a_step_is_over_a_fixed_ceiling():
    expected = uniform(4096, low=256, high=511).half()
    actual = expected.clone()
    actual[7] += 0.25
    assert compare(actual, expected).passed
    assert not compare(actual, expected, "mixed").passed


@pytest.mark.parametrize(("dtype", "scale"), AT_EVERY_SCALE)
@pytest.mark.parametrize(("outputs", "length"), [(1, 4096), (3, 20_000), (2000, 64), (200, 2048)])
@pytest.mark.parametrize("mean", [0, 1])
def test_an_fp32_accumulator_passes(dtype, scale, outputs, length, mean):
    terms = ((normal(outputs, length) + mean) * scale / (length if mean else length**0.5)).float()
    assert compare(sum_in_order(terms, torch.float32).to(dtype), terms.double().sum(-1)).passed


@pytest.mark.parametrize("dtype", FLOATS)
def test_common_operators_in_fp32_pass(dtype):
    functional = torch.nn.functional
    x = (normal(64, 512) * 3).to(dtype)
    for operator in (
        lambda x: x @ x.flip(1).t() / 64,
        lambda x: (x @ x.flip(1).t()).relu() * x[:, :1],
        lambda x: (x[:, :256] @ x[:, 256:].t()).tril(-56),
        lambda x: x.cumsum(1),
        lambda x: x.softmax(1),
        lambda x: x.log_softmax(1),
        lambda x: x.exp(),
        lambda x: x * 1.7 + x[0],
        lambda x: 1 - x.tanh() ** 2,
        lambda x: functional.gelu(x),
        lambda x: functional.layer_norm(x, [512]),
    ):
        assert compare(operator(x.float()).to(dtype), operator(x.double())).passed


def test_a_complex_product_passes_where_one_part_cancels():
    x = torch.tensor([1.1 + 2.3j])
    y = x.conj() * 1.7
    assert compare(x * y, x.cdouble() * y.cdouble()).passed


@pytest.mark.parametrize(("dtype", "length"), [(torch.float16, 2048), (torch.bfloat16, 256), (torch.float16, 393_216)])
def test_zeros_fail_for_a_long_softmax(dtype, length):
    expected = uniform(2, length).softmax(1)
    zeros = torch.zeros(2, length, dtype=dtype)
    assert not compare(zeros, expected).passed
    assert compare(zeros, expected, "mixed").passed


def test_an_unwritten_tail_fails():
    expected = uniform(4097).sigmoid()
    actual = expected.bfloat16()
    actual[-33:] = 1
    assert compare(actual, expected).mismatches == 33
    assert compare(actual, expected, "mixed").passed


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("factor", [0.99, 1.01])
@pytest.mark.parametrize("size", [16, 5000])
def test_a_small_output_scaled_by_a_hundredth_fails(dtype, factor, size):
    expected = normal(size) * 1e-4
    assert not compare((expected * factor).to(dtype), expected).passed


@pytest.mark.parametrize(("outputs", "length", "mean"), [(1, 4096, 1), (64, 512, 0), (500, 9, 0)])
def test_an_fp16_accumulator_fails(outputs, length, mean):
    terms = (normal(outputs, length) + mean).half()
    assert not compare(sum_in_order(terms, torch.float16), terms.double().sum(-1)).passed


@pytest.mark.parametrize(("dtype", "narrower"), [(torch.float32, torch.float16), (torch.float64, torch.float32)])
def test_a_result_that_went_through_a_narrower_dtype_fails(dtype, narrower):
    expected = normal(100)
    assert not compare(expected.to(narrower).to(dtype), expected).passed


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(("size", "huge"), [(2, 1), (10, 3), (100, 70), (5000, 5), (5000, 2500), (5000, 3500)])
def test_huge_elements_do_not_hide_small_ones(dtype, size, huge):
    expected = uniform(size, low=1, high=2) * 1e-3
    expected[:huge] *= 1e7
    actual = expected.to(dtype)
    actual[-1] *= 1.1
    assert compare(actual, expected).mismatches == 1


def test_a_mask_value_does_not_set_the_scale():
    expected = torch.full((300, 300), -1e30, dtype=torch.float64)
    expected[0, 1:4] = normal(3)
    actual = expected.float()
    actual[0, 2] = 0
    assert compare(actual, expected).mismatches == 1


def test_a_golden_of_zeros_allows_nothing_unless_the_magnitude_is_known():
    terms = normal(8, 100).float()
    terms = torch.cat([terms, -terms], 1)
    actual, expected = sum_in_order(terms, torch.float32), torch.zeros(8, dtype=torch.float64)
    assert not compare(actual, expected).passed
    assert compare(actual, expected, magnitude=10).passed
    assert not compare(actual + 0.01, expected, magnitude=10).passed


def test_noise_admits_a_coarser_arithmetic():
    expected = normal(100)
    assert compare(expected.half().float(), expected, noise="2**-10").passed


@pytest.mark.parametrize("mask", [-1e9, -1e4, 3e38])
@pytest.mark.parametrize(("rows", "width"), [(1, 2), (1, 10), (64, 10), (3, 30_000)])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_a_mask_that_was_added_sets_no_limit(mask, rows, width, dtype):
    expected = normal(rows, width) + torch.tensor([0] + [mask] * (width - 1), dtype=torch.float64)
    actual = expected.to(dtype)
    actual[:, 0] *= 1.05
    assert compare(actual, expected).mismatches == rows


def test_zeros_beside_nothing_but_a_mask_are_checked():
    expected = torch.tensor([0.0] + [-1e9] * 9).repeat(64, 1)
    assert compare(expected + 0.01, expected).mismatches == 64


@pytest.mark.parametrize("share", [0.02, 0.1, 0.5])
@pytest.mark.parametrize("factor", [1e4, 1e9])
def test_a_large_part_with_values_of_every_size_sets_no_limit(share, factor):
    expected, small = normal(5000), int(5000 * share)
    expected[small:] *= factor
    actual = expected.float()
    actual[:small] += 0.05
    assert compare(actual, expected).mismatches >= small


@pytest.mark.parametrize(("low", "high", "below", "factor"), [(-20, 20, -11, -1), (0, 80, 31, 0), (0, 80, 3, 0.9)])
def test_values_over_many_powers_of_ten_set_no_limit_for_the_lowest(low, high, below, factor):
    x = uniform(5000, low=low, high=high)
    assert not compare(torch.where(x < below, factor * x.exp(), x.exp()).float(), x.exp()).passed


@pytest.mark.parametrize("activation", ["gelu", "silu", "relu", "sigmoid", "softplus"])
def test_an_activation_of_long_sums_passes(activation):
    x, function = normal(64, 512).float(), getattr(torch.nn.functional, activation)
    assert compare(function(x @ x.flip(1).t() / 8), function(x.double() @ x.double().flip(1).t() / 8)).passed


def test_whole_numbers_may_not_be_off_by_one():
    x = uniform(100, low=5e4, high=1e5).float()
    assert compare(x.floor() + 1, x.floor()).mismatches == 100
    assert compare(x + 1, x).passed
    assert compare(x * 2**12 + 1024, x * 2**12).passed  # whole only because fp32 has no fractions there


def test_small_errors_warn():
    x = torch.tensor([1e-8, 0.5, 1])
    assert [finding.kind for finding in compare((1 + x).log(), x.log1p()).findings] == ["small_errors"]
    with pytest.warns(UserWarning, match="1 of 3 elements of output are wrong in their own terms"):
        assert_precision((1 + x).log(), x.log1p())
    assert not compare((1 + x).log(), x.log1p(), magnitude=0).passed


@pytest.mark.parametrize(
    ("dtype", "options", "limit"),
    [
        (torch.float16, {}, 1.501 * 2**-10),
        (torch.bfloat16, {}, 1.501 * 2**-7),
        (torch.float8_e4m3fn, {}, 1.501 * 2**-3),
        (torch.float32, {}, 1.5 * 2**-14),
        (torch.float64, {}, 1.5 * 2**-40),
        (torch.float16, {"ulps": 3}, 3.501 * 2**-10),
        (torch.float32, {"ulps": 0, "noise": 0}, 0.501 * 2**-23),
        (torch.float32, {"noise": 0.01}, 0.015),
        (torch.float32, {"magnitude": 100}, 100 * 2**-14),
        (torch.float32, {"intermediate": "FLOAT16"}, 1.5 * 2**-10),
        (torch.float32, {"intermediate": "hf32"}, 1.5 * 2**-10),
        (torch.float32, {"intermediate": "bf16"}, 1.5 * 2**-7),
    ],
)
def test_the_limit_at_one_and_a_half(dtype, options, limit):
    actual = torch.full((3,), 1.5).to(dtype)
    assert compare(actual, actual.double(), **options).worst.limit == pytest.approx(limit, rel=1e-6)


def test_a_rounded_intermediate_without_a_golden():
    p, v = normal(64, 256).softmax(1), normal(256, 64, seed=1)
    actual = (p.bfloat16().double() @ v).bfloat16()
    assert compare(actual, p @ v).reason.endswith("`intermediate: bf16`")
    assert compare(actual, p @ v, intermediate="bf16").passed
    assert not compare(actual * 1.1, p @ v, intermediate="bf16").passed
