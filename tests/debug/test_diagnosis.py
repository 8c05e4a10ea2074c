"""Faults in emulator kernels, for operators that the diagnosis knows nothing about."""

import pytest

AXPY = {"x": [5, 21], "y": [5, 21], "params": {"alpha": 2.5}}
AFFINE = {"x": [5, 21], "scale": [21], "bias": [21]}
ONE_FACTOR = {"x": [5, 21], "scale": {"values": [2]}, "bias": {"values": [0]}}
ONE_BIAS = {"x": [5, 21], "scale": [21], "bias": {"values": [-2]}}
MATMUL = {"x": [6, 37], "y": [37, 9]}
TRANSPOSED_VIEW = {"shape": [12, 12], "strides": [1, 12]}
LARGE_INTEGERS = {"dtype": "int32", "range": (-(2**26), 2**26)}
PATTERNLESS = "Zeros Constant Garbage Noisy Speckled OneWrong Clamped Squared Reversed ClampedIn"

DIAGNOSED = [
    ("CopyTailZero", {"x": [4103]}, "tail", "all 7 wrong elements are the last 7 of 4103"),
    ("CopyTailZero", {"x": [5]}, "tail", "too small for a full block"),
    ("AxpyTailGarbage", AXPY | {"dtype": "fp32"}, "tail", "8-element block"),
    ("AffineTailStale", AFFINE | {"x": [10, 21]}, "tail", "128-element tile"),
    ("CopyRowTile", {"x": [3, 129]}, "tail", "along axis 1"),
    ("SumInputTail", {"x": [4, 37]}, "tail", "without the last 5 of 37 elements of x"),
    ("MatmulInputTail", MATMUL, "tail", "without the last 5 of 37"),
    ("TotalInputTail", {"x": [13, 238], "dtype": "bf16", "range": (0, 2)}, "tail", "without the last 14 of 238"),
    ("MatmulTailZero", {"x": [20, 37], "y": [37, 9]}, "tail", "the last 4 of 180"),
    ("MatmulStaleRows", {"x": [20, 37], "y": [37, 16]}, "stale_padding", "and 48 passes"),
    ("MatmulStaleRows", {"x": [20, 20], "y": [20, 20]}, "stale_padding", "axis -1 of x and axis -2 of y"),
    ("MatmulStaleRows", {"x": [70, 37], "y": [37, 9]}, "stale_padding", "and 48 passes"),
    ("MatmulStaleTile", {"x": [6, 70], "y": [70, 9]}, "stale_padding", "from 70 to 128"),
    ("SumStaleTile", {"x": [6, 200]}, "stale_padding", "64-element tile before"),
    ("CopyRowEnds", {"x": [3, 129]}, "row_alignment", "in the last 1 of their row"),
    ("CopyRowEnds", {"x": [4, 5]}, "row_alignment", "too small for a full block"),
    ("SumPitch", {"x": [20, 27]}, "row_alignment", "a row of x takes 54 bytes"),
    ("AxpyRowGarbage", AXPY, "row_alignment", "widths 21 and 37 of x fail, and 32 and 64 pass"),
    ("CopyFirstDense", {"x": TRANSPOSED_VIEW}, "strides_ignored", "x read as if contiguous"),
    ("MatmulSecondDense", {"x": [5, 12], "y": TRANSPOSED_VIEW}, "strides_ignored", "y read as if contiguous"),
    ("SumFirstDense", {"x": {"shape": [6, 10], "strides": [13, 1]}}, "strides_ignored", "contiguous tensors come"),
    ("CopyTransposedIn", {"x": TRANSPOSED_VIEW}, "transposed", "axes 0 and 1 swapped"),
    ("AffineTransposedOut", AFFINE | {"x": [2, 5, 21]}, "transposed", "axes 1 and 2 swapped"),
    ("MatmulTransposedIn", MATMUL, "transposed", "for x with axes 0 and 1 swapped"),
    ("SumHalfSums", {"x": [6, 1000]}, "low_precision_accumulation", "partial sums need no rounding"),
    ("MatmulHalfSums", {"x": [4, 512], "y": [512, 4], "dtype": "fp32"}, "low_precision_accumulation", "exact fp16"),
    ("TotalHalfSums", {"x": [5000], "range": (0.5, 1)}, "low_precision_accumulation", "16-bit"),
    ("SoftmaxHalfSums", {"x": [4, 4096], "dtype": "fp32"}, "low_precision_accumulation", "grows"),
    ("CopyThroughFloat", {"x": [40]} | LARGE_INTEGERS, "integer_through_float", "up to 2^24"),
    ("SumFloatInputs", {"x": [9, 7]} | LARGE_INTEGERS, "integer_through_float", "inputs are rounded to fp32"),
    ("ToHalfTruncates", {"x": [50], "dtype": "fp32", "standard": "equal"}, "rounding_mode", "towards zero"),
    ("QuantiseTruncates", {"x": [50]}, "rounding_mode", "towards zero"),
    ("QuantiseFloors", {"x": [50]}, "rounding_mode", "rounded down"),
    ("QuantiseCeils", {"x": [50]}, "rounding_mode", "rounded up"),
    ("QuantiseHalfAway", {"x": [500], "dtype": "bf16"}, "rounding_mode", "ties away from zero"),
    ("AffineHalved", ONE_FACTOR, "scaled", "times 0.5"),
    ("SoftmaxFivePercent", {"x": [4, 33], "dtype": "fp32"}, "scaled", "times 1.05"),
    ("TotalNegated", {"x": [33]}, "scaled", "times -1"),
    ("CopyHalved", {"x": [33], "dtype": "int8", "range": (-100, 100)}, "scaled", "times 0.5"),
    ("AffinePlusTwo", ONE_BIAS | {"dtype": "fp32"}, "offset", "plus 2"),
    ("TotalPlusTwo", {"x": [33], "dtype": "fp32"}, "offset", "plus 2"),
    ("AxpyShifted", AXPY, "offset", "3 places earlier"),
    ("MatmulInputShifted", MATMUL, "offset", "x is read 1 place further on"),
    ("AffineNoSecond", ONE_FACTOR, "operand_ignored", "with scale = 1"),
    ("AffineNoLast", ONE_BIAS, "operand_ignored", "with bias = 0"),
    ("AxpyNoLast", AXPY | {"dtype": "int32", "range": (1, 2), "params": {"alpha": 1}}, "operand_ignored", "y = 0"),
    ("AxpyLastIsOne", AXPY, "operand_ignored", "with alpha = 1"),
]


@pytest.mark.parametrize(("op", "case", "kind", "words"), DIAGNOSED, ids=[row[0] for row in DIAGNOSED])
def test_a_fault_gets_its_own_diagnosis_and_no_other(case_file, diagnose, op, case, kind, words):
    status, findings = diagnose(case_file(f"aclnnZoo{op}", **case))
    assert status == "failed"
    assert [finding.kind for finding in findings] == [kind]
    assert words in findings[0].message


@pytest.mark.parametrize("fault", PATTERNLESS.split())
@pytest.mark.parametrize(("op", "case"), [("Affine", AFFINE), ("Matmul", MATMUL | {"dtype": "fp32"})])
def test_a_fault_without_a_pattern_gets_none(case_file, diagnose, op, case, fault):
    assert diagnose(case_file(f"aclnnZoo{op}{fault}", **case)) == ("failed", ())


@pytest.mark.parametrize("fault", ["Zeros", "Constant", "OneWrong"])
def test_one_wrong_number_is_not_taken_for_a_pattern(case_file, diagnose, fault):
    assert diagnose(case_file(f"aclnnZooTotal{fault}", x=[19, 37], dtype="fp32")) == ("failed", ())


def test_a_right_kernel_gets_none(case_file, diagnose):
    assert diagnose(case_file("aclnnZooMatmul", **MATMUL)) == ("passed", ())
