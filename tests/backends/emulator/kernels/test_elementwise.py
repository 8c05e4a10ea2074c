"""The elementwise kernels against Python's and numpy's arithmetic."""

import math
import operator

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from math_kernels import call, check, few, floats

from harness.backends.emulator.kernels.promotion import common_dtype

INT64 = st.integers(-(2**63), 2**63 - 1)
broadcastable = arrays.mutually_broadcastable_shapes(num_shapes=2, max_dims=3, max_side=3).flatmap(
    lambda shapes: st.tuples(floats(shapes.input_shapes[0]), floats(shapes.input_shapes[1], 1, 4))
)


@pytest.mark.parametrize(
    "name",
    ["Acos", "Asin", "Asinh", "Atan", "Atanh", "Cos", "Cosh", "Erf", "Erfc", "Exp", "Expm1", "Lgamma", "Log", "Log10",
     "Log1p", "Log2", "Sin", "Sinh", "Sqrt", "Tan", "Tanh"],
)  # fmt: skip
def test_a_function_agrees_with_math(name):
    x = np.random.default_rng(1).uniform(0.01, 0.99, 37).astype(np.float32)
    check(name, x, expected=np.float32([getattr(math, name.lower())(value) for value in x]))


@few
@given(broadcastable)
def test_operands_broadcast(pair):
    a, b = pair
    check("Add", a, b, 0.5, expected=a + b / 2)
    check("Sub", a, b, 2, expected=a - 2 * b)
    check("Rsub", a, b, 2, expected=b - 2 * a)
    check("Div", a, b, expected=a / b)
    check("FloorDivide", a, b, expected=a // b)
    check("RemainderTensorTensor", a, b, expected=a % b)
    check("FmodTensor", a, b, expected=np.fmod(a, b))
    check("Atan2", a, b, expected=np.arctan2(a, b))
    check("LogAddExp", a, b, expected=np.logaddexp(a, b))
    check("XLogYTensor", a, b, expected=a * np.log(b))
    check("Addcdiv", b, a, b, 3, expected=b + 3 * a / b)
    check("ClampTensor", a, None, b, expected=np.minimum(a, b))


@given(INT64, INT64 | st.integers(-2, 2))
def test_integers_never_pass_through_floats(a, b):
    def wrapped(value):
        return np.int64([(value + 2**63) % 2**64 - 2**63])

    check("Adds", wrapped(a), b, 3, expected=wrapped(a + 3 * b))
    check("Muls", wrapped(a), b, expected=wrapped(a * b))
    check("RemainderTensorScalar", wrapped(a), b, expected=wrapped(a % b if b else a))
    if b:
        check("FloorDivides", wrapped(a), b, expected=wrapped(a // b))


def test_the_least_integer_over_minus_one_wraps():
    least = np.int64([-(2**63)])
    check("DivMods", least, -1, 1, expected=least)
    check("FmodScalar", least, -1, expected=np.int64([0]))


@few
@given(arrays.arrays(np.uint64, (2, 5)), st.integers(0, 63))
def test_uint64_keeps_its_top_bit(pair, bits):
    a, b = pair
    for name in ("Eq", "Ne", "Gt", "Ge", "Lt", "Le"):
        relation = getattr(operator, name.lower())
        check(f"{name}Tensor", a, b, expected=relation(a, b))
        check(f"{name}Scalar", a, int(b[0]), expected=relation(a, b[0]))
    check("BitwiseXorTensor", a, b, expected=a ^ b)
    check("RightShift", a, np.uint64([bits]), expected=a >> np.uint64(bits))


def test_narrow_floats_are_rounded_once():
    # In fp16 steps the product would overflow.
    check("Addcmul", np.float16([1]), np.float16([512]), np.float16([512]), 2**-10, expected=np.float16([257]))
    # The scalar is beyond fp16, and the result is not.
    check("Muls", np.float16([2**-10]), 2.0**20, expected=np.float16([1024]))


def test_a_compared_scalar_takes_the_tensors_dtype():
    check("EqScalar", np.float16([0.1, 0.2]), 0.1, expected=[True, False])
    check("GtScalar", np.int32([1, 2]), 1.5, expected=[False, True])


@pytest.mark.parametrize(
    ("first", "second", "common"),
    [
        (torch.float16, torch.bfloat16, torch.float32),
        (torch.int8, torch.uint8, torch.int16),
        (torch.int64, torch.float16, torch.float16),
        (torch.float16, 1.5, torch.float16),
        (torch.int8, 1.5, torch.float32),
        (torch.int8, 1000, torch.int8),
        (torch.bool, True, torch.bool),
        (torch.bool, 1, torch.int64),
        (torch.float64, 1j, torch.complex128),
    ],
)
def test_the_common_dtype(first, second, common):
    second = torch.zeros((), dtype=second) if isinstance(second, torch.dtype) else second
    assert common_dtype([torch.zeros(2, dtype=first), second]) == common


def test_cast_truncates_and_turns_nan_into_zero():
    check("Cast", np.float32([1.9, -1.9, np.nan]), torch.int32, expected=np.int32([1, -1, 0]))


def test_bools_subtract_as_exclusive_or():
    a, b = np.array([[False, False, True, True], [False, True, False, True]])
    check("Sub", a, b, True, expected=a ^ b)
    check("Add", a, b, True, expected=a | b)


@given(arrays.arrays(np.float32, (2, 6), elements=st.sampled_from([0, 1, 1.25, 4, np.inf, -np.inf, np.nan])))
@few
def test_closeness(pair):
    for equal_nan in (False, True):
        check("IsClose", *pair, 0.2, 0.01, equal_nan, expected=np.isclose(*pair, 0.2, 0.01, equal_nan))


def test_sign_bits_fill_a_byte_from_its_lowest_bit():
    x = np.float32([1, -1, 0, -1, -1, -1, -1, -1, -1, 1])
    assert call("SignBitsPack", x, 2, out=np.zeros((2, 1), np.uint8)).tolist() == [[0b101], [0b10]]
