import numpy as np
import pytest
import torch

from harness.comparison.api import assert_precision, compare


def test_a_failure_names_the_rule_and_the_worst_element():
    with pytest.raises(AssertionError, match=r"strict: 1 of 4 .*\nworst at \[1, 0\]: actual 3.5, expected 3,"):
        assert_precision(torch.tensor([[1, 2], [3.5, 4]]), torch.tensor([[1.0, 2], [3, 4]]))


def test_options_come_as_keywords_or_with_the_name():
    actual, expected = torch.tensor([1.1]), torch.tensor([1.0])
    assert_precision(actual, expected, "allclose", atol=0.2)
    assert_precision(actual, expected, {"allclose": {"atol": "2**-2"}})
    assert not compare(actual, expected, {"allclose": None}).passed
    with pytest.raises(ValueError, match="one name"):
        compare(actual, expected, {"strict": {}, "equal": {}})
    with pytest.raises(ValueError, match="no use for a benchmark"):
        compare(actual, expected, benchmark=actual)


def test_only_a_wider_golden_may_differ_in_dtype():
    ones = torch.ones(2)
    assert compare(ones.half(), ones.double()).passed
    assert compare(ones, ones.half()).reason == "dtype is fp32, expected fp16"
    assert compare(ones.half(), ones.bfloat16()).reason == "dtype is fp16, expected bf16"
    assert compare(ones.int(), ones.long()).reason == "dtype is int32, expected int64"


def test_numpy_arrays_of_any_layout():
    values = np.arange(6.0).reshape(2, 3)
    assert_precision(values.astype(np.float16), torch.from_numpy(values))
    assert_precision(values[:, ::-1], values[:, ::-1].copy())
    assert_precision(values.astype(">f4"), values)
    assert_precision(np.broadcast_to(values, (2, 2, 3)), np.stack([values, values]))
    assert_precision(np.float32(0.1), 0.1)
    assert not compare(values.T, values.reshape(3, 2)).passed


def test_tensors_that_autograd_or_a_sparse_layout_holds():
    assert_precision(torch.eye(3, requires_grad=True) * 1, torch.eye(3).to_sparse())
