"""aclnnConvDepthwise2d: a 2-D convolution in which every input channel has filters of its own."""

from __future__ import annotations

from collections.abc import Sequence
from types import EllipsisType
from typing import TYPE_CHECKING

import torch
from torch.nn import functional

from harness.registry.executors import device, golden, torch_executor

if TYPE_CHECKING:
    from harness.backends.aclnn.call import Call
    from harness.backends.aclnn.descriptors import DeviceTensor


@golden("golden_conv_depthwise_2d", dtype_of="self", pure=True)
def conv_depthwise_2d_golden(
    self: torch.Tensor,
    weight: torch.Tensor,
    kernelSize: Sequence[int] | None = None,
    bias: torch.Tensor | None = None,
    stride: Sequence[int] = (1, 1),
    padding: Sequence[int] = (0, 0),
    dilation: Sequence[int] = (1, 1),
    cubeMathType: int = 0,
) -> torch.Tensor:
    """kernelSize repeats the weight's shape, and cubeMathType only permits the device a lower precision."""
    if len(padding) != 2:
        raise ValueError(f"padding is {list(padding)} and must hold two values, for H and W")
    wide = torch.promote_types(self.dtype, torch.float32)
    rows, columns = padding
    # Real zeros, because torch's CPU kernels disagree on whether an infinite weight times the padding is NaN.
    padded = functional.pad(self.to(wide), (columns, columns, rows, rows))
    bias = None if bias is None else bias.to(wide)
    return functional.conv2d(padded, weight.to(wide), bias, stride, 0, dilation, self.shape[1]).to(self.dtype)


@device("aclnn_conv_depthwise_2d")
def conv_depthwise_2d_device(
    call: Call,
    self: torch.Tensor | None,
    weight: torch.Tensor | None,
    kernelSize: Sequence[int] | EllipsisType | None = ...,  # left out, it follows the weight; None is NULL
    bias: torch.Tensor | None = None,
    stride: Sequence[int] | None = (1, 1),
    padding: Sequence[int] | None = (0, 0),
    dilation: Sequence[int] | None = (1, 1),
    cubeMathType: int = 0,
) -> DeviceTensor | None:
    if kernelSize is ...:
        kernelSize = (1, 1) if weight is None else tuple(weight.shape[-2:])
    out = call.output("out", format="NCHW")
    call.run(
        call.tensor(self, "self", format="NCHW"),
        call.tensor(weight, "weight", format="NCHW"),
        call.value(kernelSize, "ints"),
        call.tensor(bias, "bias"),
        call.value(stride, "ints"),
        call.value(padding, "ints"),
        call.value(dilation, "ints"),
        out,
        call.value(cubeMathType, "int8"),
    )
    return out


@torch_executor("torch_conv_depthwise_2d", op="aclnnConvDepthwise2d")
def conv_depthwise_2d_torch(
    self: torch.Tensor,
    weight: torch.Tensor,
    bias: torch.Tensor | None = None,
    stride: Sequence[int] = (1, 1),
    padding: Sequence[int] = (0, 0),
    dilation: Sequence[int] = (1, 1),
    **aclnn_only: object,
) -> torch.Tensor:
    """Unlike the golden, it leaves the dtype and the padding to the device's own kernel."""
    return functional.conv2d(self, weight, bias, stride, padding, dilation, self.shape[1])
