"""aclnnConvDepthwise2d, by shifting the image under each filter tap and accumulating in fp32."""

from __future__ import annotations

import itertools

import torch

from harness.backends.emulator.kernel import format_of, kernel, require, require_same_dtype, require_shape

# The operator's page lists 0 to 3. The check that it shares with matmul lets 4 through as well.
CUBE_MATH_TYPES = range(5)


@kernel("aclnnConvDepthwise2d")
def conv_depthwise_2d_kernel(
    self: torch.Tensor,
    weight: torch.Tensor,
    kernel_size: list[int],
    bias: torch.Tensor | None,
    stride: list[int],
    padding: list[int],
    dilation: list[int],
    cube_math_type: int,
    *,
    out: torch.Tensor,
) -> torch.Tensor | None:
    require_same_dtype(self=self, weight=weight, bias=bias, out=out)
    images = {"self": self, "weight": weight, "out": out}
    for name, tensor in images.items():
        require(tensor.dim() == 4, f"{name} has rank {tensor.dim()} and must have rank 4")
    if bias is not None:
        require(bias.dim() == 1, f"bias has rank {bias.dim()} and must have rank 1")
    for name, array in {"stride": stride, "dilation": dilation, "padding": padding}.items():
        require(len(array) == 2, f"{name} must hold 2 values, not {len(array)}")
    for name, tensor in images.items():
        require(format_of(tensor) == "NCHW", f"{name} has the format {format_of(tensor)} and must have NCHW")

    batch, channels, *image = self.shape
    filters, depth, *taps = weight.shape
    out_size = _output_size(image, taps, stride, padding, dilation)
    require(depth <= 1, f"weight.shape[1] is {depth} and must be 1")
    is_multiple = filters % channels == 0 if channels else filters == 0
    require(is_multiple, f"weight has {filters} filters, which is no multiple of the {channels} channels of self")
    if bias is not None:
        require_shape(bias, "bias", [filters])
    require_shape(out, "out", [batch, filters, *out_size])
    require(not out.numel() or (self.numel() and weight.numel()), "self or weight is empty, but out is not")
    require(cube_math_type in CUBE_MATH_TYPES, f"cubeMathType is {cube_math_type} and must be 0 to 4")
    require(kernel_size == taps, f"kernelSize is {kernel_size}, but the weight's filters are {taps}")
    if not out.numel():
        return None

    result = _shift_and_accumulate(self, weight, out_size, stride, padding, dilation)
    return result if bias is None else result.add_(bias.float()[:, None, None])


def _output_size(
    image: list[int], taps: list[int], stride: list[int], padding: list[int], dilation: list[int]
) -> list[int]:
    for name, array in {"the filter size": taps, "stride": stride, "dilation": dilation}.items():
        require(min(array) >= 1, f"{name} is {array} and must be at least 1")
    require(min(padding) >= 0, f"padding is {padding} and must not be negative")
    padded = [image[axis] + 2 * padding[axis] for axis in (0, 1)]
    reach = [dilation[axis] * (taps[axis] - 1) + 1 for axis in (0, 1)]
    fits = reach[0] <= padded[0] and reach[1] <= padded[1]
    require(fits, f"the dilated filter, {reach}, is larger than the padded input, {padded}")
    return [(padded[axis] - reach[axis]) // stride[axis] + 1 for axis in (0, 1)]


def _shift_and_accumulate(
    self: torch.Tensor,
    weight: torch.Tensor,
    out_size: list[int],
    stride: list[int],
    padding: list[int],
    dilation: list[int],
) -> torch.Tensor:
    batch, channels, height, width = self.shape
    top, left = padding
    # Axis 2 runs over the filters that share one input channel.
    padded = torch.zeros(batch, channels, 1, height + 2 * top, width + 2 * left, dtype=torch.float32)
    padded[:, :, 0, top : top + height, left : left + width] = self
    filters = weight.float().reshape(channels, -1, *weight.shape[2:])
    total = torch.zeros(batch, channels, filters.shape[1], *out_size, dtype=torch.float32)
    for i, j in itertools.product(range(weight.shape[2]), range(weight.shape[3])):
        shifted = padded[..., i * dilation[0] :: stride[0], j * dilation[1] :: stride[1]]
        total.addcmul_(shifted[..., : out_size[0], : out_size[1]], filters[:, :, i, j, None, None])
    return total.flatten(1, 2)
