import pytest
import torch

from harness.audit import mutants
from harness.core import dtypes


def made_from(values, dtype=torch.float32):
    right = torch.tensor(values).to(dtype)
    return {name: wrong.tolist() for name, wrong in mutants.from_golden(right, right)}


def test_each_mutant_is_what_its_name_says():
    assert made_from([100, -200, 300], torch.int32) == {
        "zeros": [0, 0, 0],
        "scaled": [99, -198, 297],
        "constant": [100, 100, 100],
        "shifted": [300, 100, -200],
        "tail_dropped": [100, -200, 0],
    }


def test_nan_is_lost_and_is_not_the_constant():
    made = made_from([torch.nan, 2.0, torch.nan, torch.inf])
    assert made["nan_lost"] == [0, 2, 0, torch.inf]
    assert made["constant"] == [2] * 4


@pytest.mark.parametrize(("size", "dropped"), [(2, 1), (16, 1), (17, 1), (23, 7), (32, 16)])
def test_the_tail_is_the_last_block(size, dropped):
    assert made_from([3] * size, torch.float16)["tail_dropped"] == [3] * (size - dropped) + [0] * dropped


def test_a_tail_of_zeros_is_left_as_ones():
    assert made_from([3, 0])["tail_dropped"] == [3, 1]


def test_one_element_cannot_be_shifted():
    assert made_from(2.0).keys() == {"zeros", "scaled"}


def test_a_scale_is_offered_as_far_as_the_dtype_shows_it():
    assert "scaled" not in made_from([1, 99], torch.int8)
    assert "scaled" not in made_from([1, 0], torch.bool)
    assert made_from([250], torch.bfloat16)["scaled"] == [248]
    assert made_from([128], torch.bfloat16)["scaled"] == [125.5]


@pytest.mark.parametrize("dtype", dtypes.ALL, ids=str)
@pytest.mark.filterwarnings("ignore:ComplexHalf")
def test_every_dtype_gets_wrong_outputs_of_its_own_shape(dtype):
    right = (torch.arange(2 * 37) % 3 * 60).view(2, 37).float().to(dtype.to_torch())
    made = dict(mutants.from_golden(right, right))
    assert made.keys() >= {"zeros", "constant", "shifted", "tail_dropped"}
    assert mutants.same_values(right, right.clone())
    for wrong in made.values():
        assert (wrong.shape, wrong.dtype) == (right.shape, right.dtype)
        assert not mutants.same_values(wrong, right)


def test_large_integers_are_told_apart():
    assert not mutants.same_values(torch.tensor([2**60]), torch.tensor([2**60 + 1]))
