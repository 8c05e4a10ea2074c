"""The Foreach kernels: which scalar meets which tensor, and the rounding modes."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from math_kernels import few, floats, shapes

from harness.registry.names import shared_registry


def foreach(name, *inputs, like):
    out = [torch.zeros_like(member) for member in like]
    return shared_registry().get("kernel", f"aclnnForeach{name}").value.function(*inputs, out=out)


@given(st.lists(floats(shapes), min_size=1, max_size=4))
@few
def test_each_tensor_meets_its_own_scalar(members):
    x = [torch.from_numpy(member) for member in members]
    factors = [index + 2.0 for index in range(len(x))]
    differences = foreach("SubScalarList", x, factors, like=x)
    products = foreach("AddcmulScalarList", x, x, x, torch.tensor(factors), like=x)
    for member, factor, difference, product in zip(members, factors, differences, products, strict=True):
        np.testing.assert_array_equal(difference, member - factor)
        np.testing.assert_array_equal(product, member + factor * member**2)


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        (0, [-2.5, -0.25, 0.5, 1.5, 2, 2.75]),
        (1, [-2, 0, 0, 2, 2, 3]),
        (2, [-3, -1, 0, 1, 2, 2]),
        (3, [-2, 0, 1, 2, 2, 3]),
        (4, [-3, 0, 1, 2, 2, 3]),
        (5, [-2, 0, 0, 1, 2, 2]),
        (6, [-3, -1, 1, 1, 2, 3]),
        (7, [-0.5, -0.25, 0.5, 0.5, 0, 0.75]),
    ],
)
def test_rounding_modes(mode, expected):
    x = [torch.tensor([-2.5, -0.25, 0.5, 1.5, 2, 2.75])]
    assert foreach("RoundOffNumberV2", x, mode, like=x)[0].tolist() == expected


def test_a_larger_output_keeps_its_tail():
    assert foreach("Abs", [torch.tensor([-1.0, -2.0])], like=[torch.ones(3)])[0].tolist() == [1, 2, 0]
