"""Convolutions and their gradients, as one grouped matrix product for each tap of the filter."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from harness.backends.emulator.kernel import require, require_rank, require_shape
from harness.backends.emulator.kernels.nn.declare import masked, operator, require_cube_math_type

_FORMATS = "NCL NCHW NCDHW"


@dataclass(frozen=True)
class _Filter:
    """A convolution between a wide side, which is padded, and a narrow side with one element for each window.

    The input is the wide side, unless the convolution is transposed.
    """

    weight: Tensor  # [narrow channels, wide channels / groups, *taps]
    stride: Sequence[int]
    padding: Sequence[tuple[int, int]]
    dilation: Sequence[int]
    groups: int

    def _axes(self, sizes: Sequence[int]) -> Iterator[tuple[int, int, int, int]]:
        """For each spatial axis: the size, the stride, the total padding and a window's reach."""
        for axis, size in enumerate(sizes):
            reach = self.dilation[axis] * (self.weight.shape[2 + axis] - 1) + 1
            yield size, self.stride[axis], sum(self.padding[axis]), reach

    def narrow_shape(self, wide: Sequence[int]) -> tuple[int, ...]:
        channels = self.weight.shape[1] * self.groups
        require(wide[1] == channels, f"input has {wide[1]} channels, and weight and groups need {channels}")
        sizes = [(size + pad - reach) // stride + 1 for size, stride, pad, reach in self._axes(wide[2:])]
        require(min(sizes) > 0, "the filter is larger than the padded input")
        return (wide[0], len(self.weight), *sizes)

    def wide_shape(self, narrow: Sequence[int], extra: Sequence[int]) -> tuple[int, ...]:
        require(narrow[1] == len(self.weight), f"input has {narrow[1]} channels and weight needs {len(self.weight)}")
        require(len(extra) == len(self.stride), f"outputPadding must hold {len(self.stride)} numbers")
        for more, stride, dilation in zip(extra, self.stride, self.dilation, strict=True):
            require(0 <= more < max(stride, dilation), f"outputPadding {more} must be below the stride or dilation")
        sizes = [(size - 1) * stride - pad + reach for size, stride, pad, reach in self._axes(narrow[2:])]
        sizes = [size + more for size, more in zip(sizes, extra, strict=True)]
        require(min(sizes) > 0, "the padding leaves no output")
        return (narrow[0], self.weight.shape[1] * self.groups, *sizes)

    def _grouped(self, tensor: Tensor, axis: int) -> Tensor:
        return tensor.unflatten(axis, (self.groups, tensor.shape[axis] // self.groups))

    def _pad(self, wide: Tensor, sign: int = 1) -> Tensor:
        return torch.constant_pad_nd(wide, [sign * side for pair in reversed(self.padding) for side in pair])

    def _taps(self, weight: Tensor, padded: Tensor, narrow: Sequence[int]) -> Iterator[tuple[Tensor, Tensor]]:
        """For each tap, views of its weights and of the elements of the wide side that it meets."""
        weight, padded = self._grouped(weight, 0), self._grouped(padded, 1)
        for tap in itertools.product(*map(range, self.weight.shape[2:])):
            axes = zip(tap, self.dilation, self.stride, narrow[2:], strict=True)
            window = [slice(at * gap, at * gap + count * step, step) for at, gap, step, count in axes]
            of_weight: tuple[Any, ...] = (..., *tap)
            of_input: tuple[Any, ...] = (..., *window)
            yield weight[of_weight], padded[of_input]

    def to_narrow(self, wide: Tensor) -> Tensor:
        narrow = wide.new_zeros(self.narrow_shape(wide.shape))
        for weights, met in self._taps(self.weight, self._pad(wide), narrow.shape):
            narrow += torch.einsum("goc,ngc...->ngo...", weights, met).flatten(1, 2)
        return narrow

    def to_wide(self, narrow: Tensor, shape: Sequence[int]) -> Tensor:
        padded = self._pad(narrow.new_zeros(tuple(shape)))
        for weights, met in self._taps(self.weight, padded, narrow.shape):
            met += torch.einsum("goc,ngo...->ngc...", weights, self._grouped(narrow, 1))
        return self._pad(padded, -1)

    def weight_gradient(self, wide: Tensor, narrow: Tensor) -> Tensor:
        gradient = narrow.new_zeros(self.weight.shape)
        rows = self._grouped(narrow, 1).flatten(3)
        for weights, met in self._taps(gradient, self._pad(wide), narrow.shape):
            weights += torch.einsum("ngos,ngcs->goc", rows, met.flatten(3))
        return gradient


def _filter(
    x: Tensor, weight: Tensor, stride: list[int], padding: list[int], dilation: list[int], groups: int
) -> _Filter:
    axes = x.dim() - 2
    require_rank(weight, "weight", x.dim())
    require(groups > 0 and len(weight) % groups == 0, f"groups is {groups} for {len(weight)} filters")
    for name, values in (("stride", stride), ("dilation", dilation)):
        require(len(values) == axes and min(values) > 0, f"{name} is {values} and must hold {axes} numbers above 0")
    both_sides = axes < 3 and len(padding) == 2 * axes
    require((both_sides or len(padding) == axes) and min(padding) >= 0, f"padding is {padding} for {axes} axes")
    pairs = zip(padding[::2], padding[1::2], strict=True) if both_sides else zip(padding, padding, strict=True)
    return _Filter(weight, stride, list(pairs), dilation, groups)


@operator("aclnnConvolution", ranks=(3, 5), formats=_FORMATS, typed={"*": "floats"})
def convolution(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: list[int],
    padding: list[int],
    dilation: list[int],
    transposed: bool,
    output_padding: list[int],
    groups: int,
    mode: int,
) -> Tensor:
    require_cube_math_type(mode)
    taps = _filter(x, weight, stride, padding, dilation, groups)
    result = taps.to_wide(x, taps.wide_shape(x.shape, output_padding)) if transposed else taps.to_narrow(x)
    if bias is None:
        return result
    require(bias.numel() == result.shape[1], f"bias holds {bias.numel()} elements for {result.shape[1]} channels")
    return result + bias.reshape(-1, *[1] * (x.dim() - 2))


@operator("aclnnConvolutionBackward", ranks=(3, 5), formats=_FORMATS, typed={"*": "floats"})
def convolution_backward(
    grad: Tensor,
    x: Tensor,
    weight: Tensor,
    bias_sizes: list[int] | None,
    stride: list[int],
    padding: list[int],
    dilation: list[int],
    transposed: bool,
    output_padding: list[int],
    groups: int,
    mask: list[bool],
    mode: int,
) -> list[Tensor | None]:
    require_cube_math_type(mode)
    require_rank(x, "input", grad.dim())
    taps = _filter(x, weight, stride, padding, dilation, groups)
    if transposed:
        require_shape(grad, "gradOutput", taps.wide_shape(x.shape, output_padding))
        # An outputPadding of a stride or more would make room for windows that the input does not have.
        of_input = taps.to_narrow(grad)[tuple(map(slice, x.shape))]
        of_weight = taps.weight_gradient(grad, x)
    else:
        require_shape(grad, "gradOutput", taps.narrow_shape(x.shape))
        of_input, of_weight = taps.to_wide(grad, x.shape), taps.weight_gradient(x, grad)
    return masked((of_input, of_weight, grad.flatten(2).sum((0, 2))), mask)


def _time_filter(x: Tensor, weight: Tensor, bias: Tensor, pad: int, mode: int) -> _Filter:
    """Here x is [time, batch, channels], and weight is [taps, channels, filters]."""
    require_cube_math_type(mode)
    require_rank(x, "the input", 3)
    require_rank(weight, "weight", 3)
    require_shape(bias, "bias", weight.shape[2:])
    return _filter(x, weight.permute(2, 1, 0), [1], [pad], [1], 1)


@operator("aclnnConvTbc", formats="ND NCL", same_dtype="self weight output", typed={"bias": "floats"})
def conv_tbc(x: Tensor, weight: Tensor, bias: Tensor, pad: int, mode: int) -> Tensor:
    return _time_filter(x, weight, bias, pad, mode).to_narrow(x.permute(1, 2, 0)).permute(2, 0, 1) + bias


@operator("aclnnConvTbcBackward", ranks=(3, 3), formats="ND NCL", same_dtype="self input weight bias")
def conv_tbc_backward(grad: Tensor, x: Tensor, weight: Tensor, bias: Tensor, pad: int, mode: int) -> list[Tensor]:
    taps = _time_filter(x, weight, bias, pad, mode)
    wide, narrow = x.permute(1, 2, 0), grad.permute(1, 2, 0)
    batch, filters, time = taps.narrow_shape(wide.shape)
    require_shape(grad, "self", (time, batch, filters))
    of_input, of_weight = taps.to_wide(narrow, wide.shape), taps.weight_gradient(wide, narrow)
    return [of_input.permute(2, 0, 1), of_weight.permute(2, 1, 0), grad.sum((0, 1))]
