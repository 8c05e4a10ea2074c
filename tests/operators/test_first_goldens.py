"""The five first goldens against values worked out by hand, which a kernel with the same mistake would not show."""

import math

import pytest
import torch

from harness.operators.conv_depthwise_2d import conv_depthwise_2d_golden
from harness.operators.im2col import im2col_golden
from harness.operators.scale import scale_golden
from harness.operators.transdata import transdata_golden


def test_scale_adds_a_zero_d_bias_and_does_without_one():
    x = torch.tensor([[1.0, 2], [3, 4]])
    assert scale_golden(x, torch.tensor(2.0), torch.tensor(10.0), axis=0, numAxes=0).tolist() == [[12, 14], [16, 18]]
    assert scale_golden(x, torch.tensor([10.0, 100]), axis=0).tolist() == [[10, 20], [300, 400]]
    assert scale_golden(x, torch.tensor([10.0, 100]), axis=-1).tolist() == [[10, 200], [30, 400]]


def test_scale_rounds_once():
    x = torch.tensor([300.0], dtype=torch.float16)
    assert scale_golden(x, x, x.new_tensor([-60000.0]), axis=0).tolist() == [30000]


def test_depthwise_padding_is_rows_then_columns_on_both_sides():
    out = conv_depthwise_2d_golden(torch.ones(1, 1, 2, 3), torch.ones(1, 1, 2, 2), padding=[1, 0])
    assert out.tolist() == [[[[2, 2], [4, 4], [2, 2]]]]


def test_depthwise_filters_of_one_channel_are_neighbours():
    image = torch.tensor([1.0, 10]).view(1, 2, 1, 1)
    assert conv_depthwise_2d_golden(image, torch.tensor([1.0, 2, 3, 4]).view(4, 1, 1, 1)).flatten().tolist() == [
        1,
        2,
        30,
        40,
    ]


def test_an_infinite_weight_times_the_padding_is_nan():
    out = conv_depthwise_2d_golden(torch.ones(1, 1, 1, 1), torch.tensor([[[[math.inf, 1]]]]), padding=[0, 1])
    assert out.flatten()[0].isnan()
    assert out.flatten()[1] == math.inf


@pytest.mark.parametrize(("dtype", "base"), [(torch.float32, 0), (torch.int64, 2**63 - 7)])
def test_im2col_puts_taps_down_and_windows_across(dtype, base):
    image = (torch.arange(1, 7) + base).to(dtype).view(1, 2, 3)
    assert (im2col_golden(image, [2], stride=[]) - base).tolist() == [[1, 2], [2, 3], [4, 5], [5, 6]]


@pytest.mark.parametrize(
    ("dtype", "shape", "blocked"),
    [
        (torch.float16, [8, 100, 30], [8, 2, 112, 16]),
        (torch.float64, [23, 257], [1, 17, 32, 16]),
        (torch.int8, [23, 257], [1, 9, 32, 32]),
    ],
)
def test_transdata_places_an_element_and_pads_with_zeros(dtype, shape, blocked):
    x = torch.ones(shape, dtype=dtype)
    x[..., 21, 29] = 7
    nz = transdata_golden(x, 2)
    assert list(nz.shape) == blocked
    assert nz[0, 29 // blocked[3], 21, 29 % blocked[3]] == 7
    assert nz.count_nonzero() == x.numel()
    assert torch.equal(transdata_golden(nz, 1, shape[-2:]), x.view(-1, *shape[-2:]))


def test_the_fill_has_the_declared_dtype_although_the_golden_runs_widened(run_yaml):
    results = run_yaml("""
        op: ConstantPadNd
        defaults: {inputs: {self: {values: [1, 2]}}, params: {pad: [1, 0]}}
        cases:
          - {name: rounded, dtype: bf16, params: {value: 0.1}}
          - {name: overflowing, dtype: fp16, params: {value: 1e6}}
          - {name: wrapped, dtype: int8, params: {value: 300}}
          - {name: left_out, dtype: fp32}
    """)
    assert {(result.status, result.outputs[0].max_abs_error) for result in results.values()} == {("passed", 0)}
