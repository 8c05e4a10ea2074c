"""The chunked pass against a plain one in fp64, and the values at the edges of each dtype."""

import math
import tracemalloc

import numpy as np
import pytest
import torch

from harness.comparison import chunks, names, scan
from harness.comparison.api import compare
from harness.comparison.judge import judge
from harness.comparison.standard import Pair
from harness.core import dtypes
from harness.core.case import StandardSpec
from harness.core.errors import CaseError

pytestmark = pytest.mark.filterwarnings("ignore:ComplexHalf")

NAN, INF = math.nan, math.inf
MAGNITUDE = 1e-3  # given to strict, whose limit then takes one pass
ELEMENTWISE = ["strict", "equal", "md5", "allclose", "single_bm", "mixed_tolerance_bm", "mere_mare"]


def judged(actual, expected, standard="strict"):
    return judge(names.resolve(StandardSpec(standard)), Pair("y", actual, expected))


def plain_limit(standard, expected, dtype):
    info, size = torch.finfo(dtype), expected.double().abs().numpy().ravel()
    if standard == "single_bm":
        return {torch.float16: 2**-11, torch.bfloat16: 2**-8, torch.float32: 2**-14}[dtype] * np.maximum(size, 1)
    if standard == "allclose":
        return 1e-5 + {torch.float16: 1e-3, torch.bfloat16: 1.6e-2, torch.float32: 1.3e-6}[dtype] * size
    rounded = expected.to(dtype).double().abs().numpy().ravel()
    ulp = 2 ** np.floor(np.log2(np.maximum(rounded, info.tiny))) * info.eps
    return np.maximum(1.501 * ulp, 2**-14 * np.maximum(size, MAGNITUDE))


def random_pair(rng):
    dtype = [torch.float16, torch.bfloat16, torch.float32][rng.integers(3)]
    golden_dtype = [dtype, torch.float32, torch.float64][rng.integers(3)]
    shape = tuple(rng.integers(1, 24, rng.integers(1, 4)))
    scale = 10.0 ** (rng.uniform(-5, 3) if dtype == torch.float16 else rng.uniform(-30, 30))
    expected = torch.from_numpy(rng.normal(size=shape) * scale * (rng.random(shape) > 0.05)).to(golden_dtype)
    noise = rng.normal(size=shape) * scale * 10 ** rng.uniform(-8, -1) * (rng.random(shape) < rng.choice([0.05, 1]))
    actual = (expected.double() + torch.from_numpy(noise)).to(dtype)
    for special in rng.choice([NAN, INF, -INF], rng.integers(3) if actual.numel() > 2 else 0):
        at = rng.integers(actual.numel())
        actual.view(-1)[at] = expected.view(-1)[at] = special
    if rng.random() < 0.5:
        actual = actual.transpose(0, -1).contiguous().transpose(0, -1)
    return actual, expected


def assert_same_as_plain(actual, expected, standard):
    result = compare(actual, expected, standard, **{"magnitude": MAGNITUDE} if standard == "strict" else {})
    info = torch.finfo(actual.dtype)
    finite = expected.isfinite().numpy().ravel()
    a, g = (tensor.double().numpy().ravel()[finite] for tensor in (actual, expected))
    error, floored = np.abs(a - g), np.maximum(np.abs(g), info.tiny)
    used = error / plain_limit(standard, expected, actual.dtype)[finite]
    balance = (a - g) / np.maximum(np.abs(g), 1)
    plain = {
        "max_abs_error": error.max(),
        "mean_abs_error": error.mean(),
        "max_rel_error": (error / floored).max(),
        "mean_rel_error": (error / floored).mean(),
        "rmse": np.sqrt((error**2).mean()),
        "max_ulp": (error / 2 ** np.floor(np.log2(floored))).max() / info.eps,
    }
    assert {key: getattr(result, key) for key in plain} == pytest.approx(plain, rel=1e-4, abs=0)
    assert result.error_balance == pytest.approx(balance.mean(), abs=1e-4 * np.abs(balance).mean())
    if a.any() and g.any():
        assert result.cosine == pytest.approx(a @ g / np.linalg.norm(a) / np.linalg.norm(g), abs=1e-5)
    assert (used > 1 + 1e-6).sum() <= result.mismatches <= (used > 1 - 1e-6).sum()
    assert result.worst.error / result.worst.limit == pytest.approx(used.max(), rel=1e-5)
    if used.max():
        assert result.worst.actual == actual[result.worst.index].item()
        assert abs(result.worst.actual - result.worst.expected) == pytest.approx(result.worst.error, rel=1e-6, abs=0)
    if standard != "single_bm":
        assert result.passed == (result.mismatches == 0) == (result.limit_used <= 1)


@pytest.mark.parametrize("standard", ["strict", "single_bm", "allclose"])
def test_small_chunks_give_what_one_plain_pass_gives(standard, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_SIZE", 128)
    monkeypatch.setattr(scan, "_LONG", 32)
    rng = np.random.default_rng(0)
    for _ in range(150):
        assert_same_as_plain(*random_pair(rng), standard)


@pytest.mark.parametrize("golden_dtype", [torch.float16, torch.float32, torch.float64])
@pytest.mark.parametrize("standard", ["strict", "single_bm"])
def test_full_size_chunks_give_what_one_plain_pass_gives(standard, golden_dtype):
    expected = torch.from_numpy(np.random.default_rng(1).normal(size=(3, 70_001))).to(golden_dtype)
    actual = expected.to(torch.float16, copy=True)
    actual[2, -1] += 0.5
    assert_same_as_plain(actual, expected, standard)
    assert compare(actual, expected, standard).worst.index == (2, 70_000)


def test_strided_input_is_never_copied_whole():
    expected = torch.rand(2048, 1024).t()
    assert max(piece.numel() for (piece,) in chunks.split([expected[None, None]])) <= chunks.CHUNK_SIZE
    actual = expected.half()
    tracemalloc.start()
    passed = compare(actual, expected).passed
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert passed
    assert most < 4 * 2**20


@pytest.mark.parametrize("dtype", dtypes.ALL, ids=str)
def test_every_standard_takes_every_dtype_and_shape(dtype):
    for shape in [(), (0, 3), (3, 400)]:
        expected = (torch.arange(math.prod(shape)).reshape(shape) % 5 + 2).to(dtype.to_torch())
        zeros = torch.zeros(shape).to(expected.dtype)
        for standard in names.known():
            result = compare(expected.clone(), expected, standard)
            assert (result.passed, result.max_abs_error, result.cosine, result.limit_used) == (True, 0, 1, 0), standard
            assert (result.dtype, result.shape, result.mismatches) == (dtype.name, shape, 0)
            if len(shape) == 2 and shape[0]:
                wrong = compare(zeros, expected, standard)
                assert not wrong.passed, standard
                assert wrong.limit_used > 1 and wrong.max_abs_error and wrong.worst and wrong.reason


def test_shape_is_checked_before_dtype_and_values():
    standard = names.resolve(StandardSpec("strict"))
    result = judge(standard, Pair("y", torch.ones(2, 3), torch.ones(3, 2)), dtypes.FP16)
    assert (result.passed, result.reason, result.rmse) == (False, "shape is [2, 3], expected [3, 2]", None)
    result = judge(standard, Pair("y", torch.ones(2), torch.ones(2)), dtypes.FP16)
    assert (result.passed, result.reason) == (False, "dtype is fp32, expected fp16")
    assert not compare(torch.ones(()), torch.ones(1)).passed
    assert not compare(torch.ones(0, 2), torch.ones(0, 3)).passed
    with pytest.raises(CaseError, match="benchmark"):
        judge(standard, Pair("y", torch.ones(2), torch.ones(2), torch.ones(3)))


@pytest.mark.parametrize("standard", names.known())
def test_nan_and_infinity_are_matched_by_position(standard):
    expected = torch.tensor([1, NAN, INF, -INF, 1e5, 65510])
    assert compare(expected.half(), expected, standard).passed
    for at, value in [(0, NAN), (0, INF), (1, 0), (1, INF), (2, -INF), (2, NAN), (3, 0), (4, 65504), (5, INF)]:
        actual = expected.half()
        actual[at] = value
        result = compare(actual, expected, standard)
        assert not result.passed
        assert "nonfinite_mismatch" in [finding.kind for finding in result.findings]
        assert result.worst.index == (at,)


@pytest.mark.parametrize("standard", ELEMENTWISE)
def test_finite_positions_count_beside_nan(standard):
    result = compare(torch.tensor([NAN, 1.0, 5.0]), torch.tensor([NAN, 1.0, 2.0]), standard)
    assert (result.passed, result.findings, result.worst.index, result.mean_abs_error) == (False, (), (2,), 1.5)


@pytest.mark.parametrize("standard", ELEMENTWISE)
@pytest.mark.parametrize(
    ("actual", "expected", "dtype"),
    [
        (2**24, 2**24 + 1, torch.int32),
        (2**53, 2**53 + 1, torch.int64),
        (2**63 - 1, 2**63 - 2, torch.int64),
        (2**63 - 1, -(2**63), torch.int64),
        (-(2**63), 1 - 2**63, torch.int64),
        (2**64 - 1, 2**64 - 2, torch.uint64),
        (0, 2**64 - 1, torch.uint64),
        (2**32 - 1, 2**32 - 2, torch.uint32),
        (127, -128, torch.int8),
        (0, 255, torch.uint8),
    ],
)
def test_integers_are_exact(actual, expected, dtype, standard):
    result = compare(torch.tensor([7, actual], dtype=dtype), torch.tensor([7, expected], dtype=dtype), standard)
    assert not result.passed
    assert result.max_abs_error == result.worst.error == abs(actual - expected)
    assert (result.worst.actual, result.worst.expected, result.mismatches) == (actual, expected, 1)


def test_one_wrong_integer_among_many_large_ones():
    expected = torch.arange(20_000) + 2**60
    actual = expected.clone()
    actual[12_345] += 1
    assert compare(actual, expected).worst.index == (12_345,)


@pytest.mark.parametrize("standard", ["strict", "equal", "default"])
def test_a_golden_of_another_kind(standard):
    def passes(actual, actual_dtype, expected, expected_dtype):
        pair = torch.tensor([actual], dtype=actual_dtype), torch.tensor([expected], dtype=expected_dtype)
        return judged(*pair, standard).passed

    assert passes(2, torch.int32, 2, torch.float32)
    assert passes(2**60, torch.int64, 2**60, torch.float64)
    assert passes(2, torch.float16, 2, torch.int64)
    assert passes(True, torch.bool, 1, torch.int64)
    assert passes(2, torch.complex64, 2, torch.float64)
    assert not passes(2, torch.int32, 2.5, torch.float32)
    assert not passes(0, torch.int32, NAN, torch.float32)
    assert not passes(2**60 + 1, torch.int64, 2**60, torch.float64)
    assert not passes(2**63 - 1, torch.int64, 2**63, torch.float64)
    assert not passes(-1, torch.int64, 2**64 - 1, torch.uint64)
    assert not passes(44, torch.int8, 300, torch.int32)
    assert not passes(True, torch.bool, 2, torch.int64)
    assert not passes(2, torch.float16, 3, torch.int64)
    assert not passes(2, torch.float32, 2 + 1j, torch.complex64)
    assert not passes(2, torch.int64, 2 + 1j, torch.complex64)


def test_an_integer_golden_is_not_rounded_for_a_float_output():
    assert not judged(torch.tensor([2.0**60], dtype=torch.float64), torch.tensor([2**60 + 1]), "equal").passed


@pytest.mark.parametrize("standard", [*ELEMENTWISE, "cosine", "double_benchmark"])
@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32, torch.float64])
def test_the_largest_values_do_not_overflow_into_a_pass(dtype, standard):
    expected = torch.full((5,), torch.finfo(dtype).max, dtype=dtype)
    assert compare(expected.clone(), expected, standard).passed
    assert not compare(-expected, expected, standard).passed
    assert not compare(expected, torch.zeros_like(expected), standard).passed
    half = compare(expected / 2, expected, standard)
    assert (half.max_rel_error, half.cosine) == pytest.approx((0.5, 1))
    assert half.rmse == pytest.approx(torch.finfo(dtype).max / 2)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32, torch.float64])
def test_subnormals_do_not_underflow_into_a_pass(dtype):
    step = torch.finfo(dtype).tiny * torch.finfo(dtype).eps
    expected = torch.full((5,), 8 * step, dtype=dtype)
    result = compare(-expected, expected)
    assert (result.passed, result.max_ulp, result.rmse, result.cosine) == (False, 16, 16 * step, pytest.approx(-1))


def test_complex_parts_make_one_element():
    expected = torch.tensor([[1 + 2j, 3 + 4j], [5 + 6j, complex(NAN, 1)]])
    actual = expected.clone()
    actual[1, 0] = 6 + 8j
    result = compare(actual, expected)
    assert (result.mismatches, result.worst.index, result.worst.actual, result.max_abs_error) == (1, (1, 0), 6 + 8j, 2)
    assert not compare(expected.conj(), expected).passed
    assert compare(expected.conj(), expected.conj().resolve_conj()).passed


def test_inputs_are_left_unchanged():
    expected = torch.tensor([3.0, -1.0, NAN, 0.0], dtype=torch.float64)
    actual = torch.tensor([2.0, -1.0, 0.0, INF], dtype=torch.float64)
    before = actual.numpy().tobytes(), expected.numpy().tobytes()
    for standard in names.known():
        compare(actual, expected, standard)
        compare(actual[:2], expected[:2], standard)
    assert (actual.numpy().tobytes(), expected.numpy().tobytes()) == before
