"""Reductions, scans and sorts against numpy."""

import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st
from math_kernels import call, check, few, floats, shapes


@st.composite
def with_axes(draw):
    """An array, and some of its axes in any order, counted from either end."""
    x = draw(floats(shapes))
    axes = draw(st.lists(st.integers(0, x.ndim - 1), min_size=1, unique=True))
    return x, [axis - x.ndim * draw(st.booleans()) for axis in axes]


@given(with_axes(), st.booleans())
@few
def test_reductions(sample, keep):
    x, axes = sample
    over = {"axis": tuple(axes), "keepdims": keep}
    check("ReduceSum", x, axes, keep, torch.float32, expected=x.sum(**over))
    check("Mean", x, axes, keep, torch.float32, expected=x.mean(**over))
    check("Amax", x, axes, keep, expected=x.max(**over))
    check("Amin", x, axes, keep, expected=x.min(**over))
    check("All", x, axes, keep, expected=x.all(**over))
    check("Any", x, axes, keep, expected=x.any(**over))
    check("Std", x, axes, 0, keep, expected=x.std(**over))
    check("LogSumExp", x, axes, keep, expected=np.log(np.exp(x).sum(**over)))
    check("ArgMax", x, axes[0], keep, expected=x.argmax(axes[0], keepdims=keep))
    check("ProdDim", x, axes[0], keep, torch.float32, expected=x.prod(axes[0], keepdims=keep))


@given(with_axes())
@few
def test_scans_and_sorts(sample):
    x, (axis, *_) = sample
    check("Cumsum", x, axis, torch.float32, expected=x.cumsum(axis))
    check("CumsumV2", x, axis, True, False, expected=x.cumsum(axis) - x)
    check("CumsumV2", x, axis, True, True, expected=x.sum(axis, keepdims=True) - x.cumsum(axis))
    check("Argsort", x, axis, True, expected=np.argsort(-x, axis, kind="stable"))
    values, indices = call("Cummax", x, axis, valuesOut=np.zeros_like(x), indicesOut=np.zeros(x.shape, np.int64))
    np.testing.assert_array_equal(values, np.maximum.accumulate(x, axis))
    np.testing.assert_array_equal(values, np.take_along_axis(x, indices, axis))


def test_no_dims_means_all_unless_the_caller_asks_for_none():
    x = np.float32([[1, 2], [3, 6]])
    check("MeanV2", x, [], False, False, expected=np.float32(3))
    check("MeanV2", x, [], False, True, expected=x)
    check("MaxV2", x, [], True, False, expected=np.float32([[6]]))
    check("MaxV2", x, [], True, True, expected=x)


def test_a_single_result_fits_either_shape():
    check("Max", np.int32([4, 9]), expected=np.int32(9))
    check("Max", np.int32([4, 9]), expected=np.int32([9]))


def test_empty_and_0d_inputs():
    empty = np.zeros((2, 0), np.float32)
    check("ReduceSum", empty, [1], False, torch.float32, expected=np.float32([0, 0]))
    check("Mean", empty, [1], False, torch.float32, expected=np.float32([np.nan, np.nan]))
    check("Amax", empty, [0], False, expected=np.float32([]))
    check("Amax", np.array(2, np.float32), [-1], True, expected=np.float32(2))
    check("CumsumV2", np.array(2, np.float32), 0, True, True, expected=np.float32(0))


def test_fp16_is_summed_in_fp32():
    ones = np.ones(4096, np.float16)  # an fp16 total would stop at 2048
    check("ReduceSum", ones, [0], False, torch.float16, expected=np.float16(4096))
    check("Dot", ones, ones, expected=np.float16(4096))


@given(floats(20), st.sampled_from([1, 2, 8]))
@few
def test_histograms(x, bins):
    check("Histc", x, bins, -4, 4, expected=np.histogram(x, bins, (-4, 4))[0].astype(np.float32))
    whole = np.abs(x).astype(np.int32)
    check("Bincount", whole, x, bins, expected=np.bincount(whole, x, bins))


@given(floats(7), floats(5))
@few
def test_searching(sequence, values):
    for side in ("left", "right"):
        order = np.argsort(sequence)
        expected = np.searchsorted(sequence, values, side, order)
        check("SearchSorted", sequence, values, False, side == "right", order, expected=expected)
