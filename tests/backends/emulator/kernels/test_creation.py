"""Generated tensors, and products of vectors, against numpy."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from math_kernels import check, few, floats


@given(st.integers(-20, 20), st.integers(0, 20), st.sampled_from([-3, -1, 2, 5]))
@few
def test_progressions(start, distance, step):
    end = start + distance * np.sign(step).item()
    check("Arange", start, end, step, expected=np.arange(start, end, step))
    check("Range", start, end, step, expected=np.arange(start, end + np.sign(step), step))
    check("Linspace", start, end, distance, expected=np.linspace(start, end, distance, dtype=np.float32))


def test_an_index_that_is_no_class_is_all_off():
    on, off = np.int32([7, 8]), np.int32([-1])
    check("OneHot", np.int64([1, 2, -1]), 2, on, off, 0, expected=np.int32([[-1, -1, -1], [7, -1, -1]]))


def test_the_identity_grid_lists_pixel_centres():
    identity = np.float32([[[1, 0, 0], [0, 1, 0]]])
    check("AffineGrid", identity, [1, 1, 1, 2], True, expected=np.float32([[[[-1, 0], [1, 0]]]]))
    check("AffineGrid", identity, [1, 1, 2, 1], False, expected=np.float32([[[[0, -0.5]], [[0, 0.5]]]]))


@given(floats((4, 3)), floats(3))
@few
def test_products(matrix, vector):
    check("LinalgCross", matrix, vector, -1, expected=np.cross(matrix, vector))
    check("Ger", matrix[:, 0], vector, expected=np.outer(matrix[:, 0], vector))
    check("Trace", matrix, expected=np.trace(matrix))
    check("Repeat", matrix, [2, 1, 3], expected=np.tile(matrix, (2, 1, 3)))
    distances = [np.abs(matrix[i] - matrix[j]).sum() for i in range(4) for j in range(i + 1, 4)]
    check("Pdist", matrix, 1.0, expected=distances)


@given(floats(10, -1, 1))
@few
def test_the_spectrum_of_each_frame(signal):
    frames = np.stack([signal[start : start + 4] for start in (0, 3, 6)])
    check("aclStft", signal, None, 4, 3, 4, False, True, True, expected=np.fft.rfft(frames).T)
