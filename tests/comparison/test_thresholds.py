"""Every number in the tables of docs/standards.md, a thousandth inside its limit and a thousandth outside."""

import math

import pytest
import torch

from harness.comparison import chunks
from harness.comparison.judge import judge
from harness.comparison.names import resolve
from harness.comparison.standard import Pair
from harness.core import dtypes
from harness.core.case import StandardSpec

pytestmark = pytest.mark.filterwarnings("ignore:ComplexHalf")

FP16, BF16, FP32, FP64 = torch.float16, torch.bfloat16, torch.float32, torch.float64
E4M3, E5M2 = torch.float8_e4m3fn, torch.float8_e5m2
INSIDE, OUTSIDE = 0.999, 1.001


def off_by(error, dtype, value=1.0, wrong=1, size=1000):
    """A golden of `value`s that lies `error` nearer to zero in its first `wrong` elements."""
    actual = torch.full((size,), value, dtype=FP64)
    expected = actual.clone()
    expected[:wrong] -= math.copysign(1, value) * error
    return actual.to(dtype), expected


def judged(standard, tensors, options=(), **fields):
    return judge(resolve(StandardSpec(standard, tuple(dict(options).items()))), Pair("y", *tensors, **fields))


def assert_limit(limit, verdict_at):
    inside, outside = verdict_at(limit * INSIDE), verdict_at(limit * OUTSIDE)
    assert (inside.passed, outside.passed) == (True, False), (inside.reason, outside.reason)
    assert inside.limit_used <= 1 < outside.limit_used
    return outside


def relative(share, value):
    """The error that is this share of the golden which `off_by` makes."""
    return share * abs(value) / (1 + share)


FAST, FUSED = {"type": "high_performance"}, {"type": "vector_fused"}
SINGLE_BM = [
    # options, dtype, compute_times, error, balance
    ({}, FP16, None, 2**-11, 2**-10),
    ({}, BF16, 20_000, 2**-8, 2**-7),
    ({}, FP32, 20_000, 2**-14, 2**-14),
    ({}, FP64, None, 2**-14, 2**-14),
    (FAST, FP16, None, 2**-8, 2**-10),
    (FAST, BF16, 2047, 2**-7, 2**-7),
    (FAST, FP32, 2047, 2**-11, 2**-14),
    (FAST, FP16, 2048, 2**-7, 2**-10),
    (FAST, BF16, 2048, 2**-6, 2**-6),
    (FAST, FP32, 2048, 2**-10, 2**-14),
    (FAST, FP32, 16_383, 2**-10, 2**-14),
    (FAST, FP16, 16_384, 2**-7, 2**-10),
    (FAST, BF16, 16_384, 2**-6, 2**-6),
    (FAST, FP32, 16_384, 2**-9, 2**-14),
    (FUSED, FP16, 20_000, 2**-9, 2**-10),
    (FUSED, BF16, None, 2**-7, 2**-7),
    (FUSED, FP32, None, 2**-12, 2**-14),
    *((options, E4M3, 20_000, 2**-3, 2**-3) for options in ({}, FAST, FUSED)),
    *((options, E5M2, 20_000, 2**-2, 2**-2) for options in ({}, FAST, FUSED)),
    ({"fp16_error": "2**-4", "fp16_eb": 0.01}, FP16, None, 2**-4, 0.01),
    ({"bf16_error": 0.02, "bf16_eb": 0.03}, BF16, None, 0.02, 0.03),
    ({"fp32_error": 0.02, "fp32_eb": 0.03}, FP64, None, 0.02, 0.03),
    ({"fp16_error": "2**-4", "bf16_eb": 0.01}, FP32, None, 2**-14, 2**-14),
]


@pytest.mark.parametrize(("options", "dtype", "compute_times", "error", "balance"), SINGLE_BM)
def test_single_bm(options, dtype, compute_times, error, balance):
    def verdict(tensors):
        return judged("single_bm", tensors, options, compute_times=compute_times)

    assert_limit(error, lambda e: verdict(off_by(e, dtype, 0.5)))
    assert_limit(error, lambda e: verdict(off_by(relative(e, 64), dtype, -64)))
    for sign in (1, -1):
        inside, outside = (verdict(off_by(sign * balance * s, dtype, 0.5, wrong=1000)) for s in (INSIDE, OUTSIDE))
        assert ("error balance" in inside.reason, "error balance" in outside.reason) == (False, True)


@pytest.mark.parametrize(("dtype", "error"), [("complex32", 2**-11), ("complex64", 2**-14), ("complex128", 2**-14)])
def test_a_complex_output_takes_the_row_of_its_parts(dtype, error):
    actual = torch.full((100,), 0.5 + 0.5j).to(getattr(torch, dtype))
    one = torch.arange(100) == 7
    assert_limit(error, lambda e: judged("single_bm", (actual, actual.cdouble() - one.cdouble() * e * 1j)))


@pytest.mark.parametrize(
    ("options", "dtype", "threshold", "ratio"),
    [
        ({}, FP16, 2**-10, 10),
        ({}, BF16, 2**-7, 10),
        ({}, FP32, 2**-13, 10),
        ({}, FP64, 2**-13, 10),
        ({}, E4M3, 2**-3, 10),
        ({}, E5M2, 2**-2, 10),
        ({"threshold": 0.01, "mare_ratio": 3}, FP16, 0.01, 3),
        ({"threshold": 0.01, "fp16_thd": 0.02}, FP16, 0.02, 10),
        ({"threshold": 0.01, "fp16_thd": 0.02}, BF16, 0.01, 10),
    ],
)
def test_mere_mare(options, dtype, threshold, ratio):
    def verdict(share, wrong):
        return judged("mere_mare", off_by(relative(share, 2), dtype, 2, wrong), options)

    assert "MERE" in assert_limit(threshold, lambda share: verdict(share, 1000)).reason
    assert "MARE" in assert_limit(threshold * ratio, lambda share: verdict(share, 1)).reason


def test_mere_mare_adds_1e_7_to_its_divisor_and_fails_at_the_limit_itself():
    one = (torch.arange(1000) == 0).float()
    assert_limit(10 * 2**-13 * 1e-7, lambda e: judged("mere_mare", (one * e, torch.zeros(1000, dtype=FP64))))
    large = torch.full((2,), 2.0**40, dtype=FP64)
    assert "MERE" in judged("mere_mare", (large * 1.25, large), {"threshold": 0.25}).reason
    at_the_top = large * torch.tensor([1.5, 1])
    assert "MARE" in judged("mere_mare", (at_the_top, large), {"threshold": 0.5, "mare_ratio": 1}).reason


FIRST, V2 = "mixed_tolerance_bm", "mixed_tolerance_bm_v2"
HF32 = {"output_dtype_overrides": {0: "hf32"}}
MIXED = [
    # standard, options, dtype, rtol, atol, cap
    (FIRST, {}, FP16, 2**-9, 2**-9, 0.1),
    (FIRST, {}, BF16, 2**-6, 2**-6, 1),
    (V2, {}, FP16, 1e-3, 1e-3, 0.1),
    (V2, {}, BF16, 7.8e-3, 7.8e-3, 0.1),
    *(
        (standard, *row)
        for standard in (FIRST, V2)
        for row in [
            ({}, FP32, 2**-10, 2**-16, 0.01),
            ({}, FP64, 2**-10, 2**-16, 0.01),
            (HF32, FP32, 2**-10, 2**-16, 0.01),
            ({}, E4M3, 2**-3, 2**-3, 0.5),
            ({}, E5M2, 2**-2, 2**-2, 1),
        ]
    ),
    (FIRST, {"rtol": 0.01, "atol": 0.02, "max_abs_error_limit": 0.3}, FP16, 0.01, 0.02, 0.3),
    (FIRST, {"rtol": 0.01, "fp16_rtol": 0.03, "bf16_atol": 1, "fp16_max_abs_error_limit": 0.4}, FP16, 0.03, 2**-9, 0.4),
    (FIRST, {**HF32, "hf32_atol": 0.001}, FP32, 2**-10, 0.001, 0.01),
]


@pytest.mark.parametrize(("standard", "options", "dtype", "rtol", "atol", "cap"), MIXED)
def test_mixed_tolerance(standard, options, dtype, rtol, atol, cap):
    for value in (2**-6, 1):
        limit = (atol + rtol * value) / (1 - rtol)  # the golden lies further out, by the error
        inside, outside = (judged(standard, off_by(-limit * s, dtype, value, 11), options) for s in (INSIDE, OUTSIDE))
        assert (inside.reason, outside.reason) == ("", "11 of 1000 elements are past the limit, where 10 may be")
    zeros = torch.zeros(1000, dtype=FP64)

    def one_stray(error):
        actual = torch.zeros(1000).to(dtype)
        return judged(standard, (actual, zeros + error * (torch.arange(1000) == 0)), options | {"max_ulp_multiple": 0})

    assert f"cap of {cap:g}" in assert_limit(cap, one_stray).reason


@pytest.mark.parametrize("standard", [FIRST, V2])
@pytest.mark.parametrize(
    ("options", "steps"), [({}, 32), ({"max_ulp_multiple": 5}, 5), ({"fp16_max_ulp_multiple": 7}, 7)]
)
def test_the_cap_of_large_values_is_in_ulps(standard, options, steps):
    outside = assert_limit(steps, lambda e: judged(standard, off_by(e, FP16, 1500), options))
    assert outside.reason == f"1 of 1000 elements are past the cap of 0.1 and {steps} ULP"


@pytest.mark.parametrize("standard", [FIRST, V2, "mixed", "ttk_default"])
@pytest.mark.parametrize(("options", "allowed"), [({}, 10), ({"required_matched_ratio": 0.9}, 100)])
def test_the_share_that_may_miss(standard, options, allowed):
    verdicts = [judged(standard, off_by(0.05, FP16, wrong=n), options) for n in (allowed, allowed + 1)]
    assert [(v.passed, v.mismatches, v.limit_used) for v in verdicts] == [
        (True, allowed, 1),
        (False, allowed + 1, pytest.approx(1 + 1 / allowed)),
    ]


@pytest.mark.parametrize("standard", ["mixed", "ttk_default"])
@pytest.mark.parametrize(
    ("dtype", "rtol", "atol", "cap"),
    [
        (FP16, 2**-9, 2**-9, 0.1),
        (BF16, 2**-6, 2**-6, 1),
        (FP32, 2**-10, 2**-16, 0.01),
        (E4M3, 2**-2, 2**-4, 4),
        (E5M2, 2**-1, 2**-3, 8),
    ],
)
def test_ttk_mixed(standard, dtype, rtol, atol, cap):
    """Its golden is rounded first, so errors come in whole steps, and the limits are read from the verdict."""
    for value in (0.0, 2.0):
        same = torch.full((4,), value).to(dtype)
        assert judged(standard, (same, same)).worst.limit == pytest.approx(atol + rtol * value, rel=1e-6)
    actual, expected = off_by(-64, dtype, 64)
    far = judged(standard, (actual, expected))
    assert (far.reason, far.worst.limit) == (f"1 of 1000 elements are past the cap of {cap:g}", pytest.approx(cap))


LEVELS = [
    ("cv_fused_double_benchmark", {}, (10, 2, 2)),
    ("double_benchmark", {"level": "L1"}, (5, 1.5, 1.5)),
    ("double_benchmark", {"level": "L2"}, (2, 1.2, 1.2)),
    ("cross_check", {}, (5, 1.5, 1.5)),
    ("cross_check", {"max_re_ratio": 3, "avg_re_ratio": 4, "root_mean_squared_ratio": 6}, (3, 4, 6)),
    ("cross_check", {"max_re_ration": 3, "avg_re_ration": 4, "root_mean_squared_ration": 6}, (3, 4, 6)),
]


@pytest.mark.parametrize(("standard", "options", "limits"), LEVELS)
def test_each_ratio_of_the_double_benchmark(standard, options, limits):
    expected = torch.full((10,), 4, dtype=FP64)
    for figure, limit in zip(("largest relative", "mean relative", "RMSE"), limits, strict=True):
        inside, outside = (
            judged(standard, (expected + 0.01 * limit * share, expected), options, benchmark=expected - 0.01)
            for share in (INSIDE, OUTSIDE)
        )
        assert (figure in inside.reason, figure in outside.reason) == (False, True)


def test_the_ratios_tell_one_large_error_from_many_small_ones():
    expected = torch.full((100,), 4, dtype=FP64)
    actual = expected + 0.01 * 300 * (torch.arange(100) == 0)
    result = judged("double_benchmark", (actual, expected), benchmark=expected + 0.01)
    assert [part.rpartition("benchmark's ")[2] for part in result.reason.split("; ")] == [
        "is 300, limit 10",
        "is 3, limit 2",
        "is 30, limit 2",
    ]


SMALL = [
    # dtype, the bound of small values, the error that counts among them, the balance that warns
    (FP16, 2**-11, 2**-16, 2**-10),
    (BF16, 2**-8, 2**-16, 2**-7),
    (FP32, 2**-14, 2**-30, 2**-14),
    (FP64, 2**-14, 2**-30, 2**-14),
    (E4M3, 2**-4, 2**-6, 2**-3),
    (E5M2, 2**-3, 2**-5, 2**-2),
]


@pytest.mark.parametrize(("dtype", "bound", "error", "balance"), SMALL)
def test_small_values_of_the_double_benchmark(dtype, bound, error, balance):
    def reason(golden):
        expected = torch.full((3,), golden, dtype=FP64)
        return judged("double_benchmark", (torch.zeros(3).to(dtype), expected), benchmark=expected).reason

    counted = ["small values" in reason(golden) for golden in (error, error * OUTSIDE, bound, bound * OUTSIDE)]
    assert counted == [False, True, True, False]
    assert "mean relative error" in reason(bound * OUTSIDE)

    def against_a_perfect_benchmark(share):
        actual, expected = off_by(relative(share, 1), dtype, wrong=1000)
        return judged("double_benchmark", (actual, expected), benchmark=expected)

    assert "mean relative" in assert_limit(2 * bound, against_a_perfect_benchmark).reason
    warned = [judged("double_benchmark", off_by(balance * s, dtype, 0.5, 1000)).findings for s in (INSIDE, OUTSIDE)]
    assert [[(f.kind, f.warning) for f in findings] for findings in warned] == [[], [("error_balance", True)]]


@pytest.mark.parametrize(
    ("options", "ratio"), [({}, 2), ({"number_count_ratio": 3}, 3), ({"number_count_radio": 4}, 4)]
)
@pytest.mark.parametrize("in_benchmark", [0, 1, 5])
def test_the_count_of_wrong_small_values(options, ratio, in_benchmark):
    def first(count):
        return 1e-6 * (torch.arange(100) < count)

    allowed, expected = ratio * max(in_benchmark, 1), torch.zeros(100, dtype=FP64)
    verdicts = [
        judged("double_benchmark", (first(n), expected), options, benchmark=first(in_benchmark)).passed
        for n in (allowed, allowed + 1)
    ]
    assert verdicts == [True, False]


@pytest.mark.parametrize(
    ("options", "dtype", "rtol", "atol"),
    [
        ({}, FP16, 1e-3, 1e-5),
        ({}, BF16, 1.6e-2, 1e-5),
        ({}, FP32, 1.3e-6, 1e-5),
        ({}, FP64, 1e-7, 1e-7),
        ({}, E4M3, 2**-3, 2**-9),
        ({}, E5M2, 2**-2, 2**-16),
        ({"rtol": 0.1}, FP32, 0.1, 0),
        ({"atol": 0.1}, FP32, 0, 0.1),
    ],
)
def test_allclose(options, dtype, rtol, atol):
    for value in (2**-6, 64):
        limit = (atol + rtol * value) / (1 + rtol)
        assert_limit(limit, lambda e, value=value: judged("allclose", off_by(e, dtype, value), options))


@pytest.mark.parametrize(("options", "limit"), [({}, 0.01), ({"rtol": 0.2}, 0.2)])
def test_cosine(options, limit):
    def at(distance):
        cosine = 1 - distance
        return judged("cosine", (torch.tensor([cosine, math.sqrt(1 - cosine**2)]), torch.tensor([1.0, 0])), options)

    assert_limit(limit, at)


@pytest.mark.parametrize(("options", "moved"), [({}, 72), ({"significance": 0.05}, 60)])
@pytest.mark.parametrize("dtype", [FP32, torch.int32])
def test_random_bm(options, moved, dtype):
    """The critical distance for two samples of n is sqrt(ln(2/p) / n)."""
    expected = torch.arange(1000).to(dtype)
    assert [judged("random_bm", (expected + n, expected), options).passed for n in (moved, moved + 1)] == [True, False]


def test_random_bm_can_fail_from_six_elements_on():
    few, enough = (judged("random_bm", (torch.zeros(n), torch.ones(n))) for n in (5, 6))
    assert (few.passed, [(f.kind, f.warning) for f in few.findings]) == (True, [("too_few_samples", True)])
    assert (enough.passed, enough.findings) == (False, ())


INTEGERS = (torch.int8, torch.uint8, torch.int16, torch.int32, torch.int64)
OFF_BY_ONE = {
    **dict.fromkeys(["strict", "equal", "md5", "allclose", "cosine", "mere_mare"], ()),
    **dict.fromkeys(["mixed", "ttk_default", "cross_check"], ()),
    **dict.fromkeys(["single_bm", FIRST, V2, "double_benchmark"], (torch.int8,)),
    **dict.fromkeys(["stand_quantize", "requant"], INTEGERS),
}


@pytest.mark.parametrize("standard", OFF_BY_ONE)
def test_which_integers_may_be_off_by_one(standard):
    for dtype in INTEGERS:
        expected, allowed = torch.arange(10, dtype=dtype), int(dtype in OFF_BY_ONE[standard])
        assert [judged(standard, (expected + n, expected)).passed for n in (allowed, allowed + 1)] == [True, False]
    assert not judged(standard, (torch.tensor([True]), torch.tensor([False]))).passed


@pytest.mark.parametrize(("atol", "allowed"), [(0.999, 0), (1, 1), (3, 3)])
def test_allclose_gives_integers_a_whole_atol_and_bool_nothing(atol, allowed):
    expected, options = torch.arange(10), {"atol": atol, "rtol": 1}
    verdicts = [judged("allclose", (expected + n, expected), options).passed for n in (allowed, allowed + 1)]
    assert verdicts == [True, False]
    assert not judged("allclose", (torch.tensor([True]), torch.tensor([False])), options).passed


@pytest.mark.parametrize(
    ("standard", "options", "allowed"),
    [("quant", {}, 0), ("requant", {}, 10), ("quant", {"ptol": 0.01}, 100), ("requant", {"ptol": 0}, 0)],
)
def test_the_share_of_quantised_values_that_may_miss(standard, options, allowed):
    expected = torch.zeros(10_000, dtype=torch.int8)
    wrong = [(torch.arange(10_000) < n).to(torch.int8) * 2 for n in (allowed, allowed + 1)]
    assert [judged(standard, (actual, expected), options).passed for actual in wrong] == [True, False]


@pytest.mark.parametrize(
    ("actual", "expected", "exact", "passes"),
    [
        (1.5, 1.4, False, True),
        (1.0, 1.4, False, False),
        (1.0, 1.25 * (1 + 2**-19), False, True),
        (1.5, 1.25 * (1 - 2**-19), False, True),
        (1.0, 1.25 * (1 + 2**-17), False, False),
        (1.5, 1.25 * (1 - 2**-17), False, False),
        (1.0, 1.25 * (1 + 2**-19), True, False),
        (1.5 + 2**-23, 1.5, False, False),
    ],
)
def test_a_coded_float_is_the_nearest_or_either_at_a_tie(actual, expected, exact, passes):
    pair = Pair("y", torch.tensor([actual]), torch.tensor([expected], dtype=torch.float64), exact=exact)
    comparison = judge(resolve(StandardSpec("strict")), pair, dtypes.parse("fp4_e2m1"))
    assert (comparison.passed, comparison.dtype) == (passes, "fp4_e2m1")


@pytest.mark.parametrize("size", [1, 200])
def test_the_mean_error_beside_a_perfect_benchmark_counts_every_chunk(size, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_SIZE", 64)

    def at(error):
        actual, expected = off_by(error, FP32, wrong=size, size=size)
        return judged("double_benchmark", (actual, expected), benchmark=expected)

    assert_limit(2 * 2**-14, at)


@pytest.mark.parametrize("other", [-1.0, 1.0, 1j])
def test_random_bm_sees_values_on_either_side_of_a_constant(other):
    expected = torch.full((100,), other * 0)
    assert [judged("random_bm", (expected + shift, expected)).passed for shift in (0, other)] == [True, False]


def test_random_bm_reads_the_goldens_values_as_the_output_holds_them():
    expected = torch.full((100,), 0.1, dtype=FP64)
    nearest = expected.half()
    below, above = ((nearest.view(torch.int16) + step).view(FP16) for step in (-1, 1))
    assert [judged("random_bm", (each, expected)).passed for each in (below, nearest, above)] == [False, True, False]


def test_both_faults_of_a_mixed_tolerance_are_told():
    reason = judged("mixed_tolerance_bm", off_by(0.5, FP32, wrong=1000)).reason
    assert "past the limit" in reason and "past the cap" in reason


def test_a_complex_element_misses_once_however_many_of_its_parts_do():
    expected = torch.ones(10, dtype=torch.complex64)
    actual = expected + torch.tensor([1 + 1j, 1j] + [0] * 8)
    verdicts = [judged("allclose", (actual, expected), {"rtol": 0.01, "ptol": share}) for share in (0.2, 0.1)]
    assert [(each.passed, each.mismatches) for each in verdicts] == [(True, 2), (False, 2)]
