"""Pooling windows, one spatial axis at a time: sums and maxima over a box both separate by axis."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from harness.backends.emulator.kernel import require
from harness.backends.emulator.kernels.nn.declare import per_axis


@dataclass(frozen=True)
class Windows:
    """The windows along one axis, as [windows, width] tables."""

    positions: Tensor  # where a tap lies in the padding, its window's first real position
    inside: Tensor
    divisors: Tensor  # [windows]

    @staticmethod
    def of(positions: Tensor, inside: Tensor, counted: Tensor) -> Windows:
        require(inside.any(1).all(), "a window lies wholly in the padding")
        first = positions.gather(1, inside.byte().argmax(1, keepdim=True))
        return Windows(torch.where(inside, positions, first), inside, counted.sum(1))

    def __len__(self) -> int:
        return len(self.positions)


def _require_pixels(x: Tensor, axes: int) -> None:
    require(all(x.shape[-axes:]), f"self has the shape {list(x.shape)}, with an empty spatial axis")


def sliding_axis(
    size: int, width: int, step: int, pads: tuple[int, int], gap: int, ceil: bool, count_pad: bool
) -> Windows:
    before, after = pads
    room = before + size + after - gap * (width - 1) - 1
    count = (room + (step - 1 if ceil else 0)) // step + 1
    if ceil and (count - 1) * step >= before + size:  # the last window may not start in the padding
        count -= 1
    require(count > 0 and size > 0, f"a window of {width} does not fit the size {size}")
    positions = torch.arange(count)[:, None] * step - before + torch.arange(width) * gap
    inside = (positions >= 0) & (positions < size)
    return Windows.of(positions, inside, positions < size + after if count_pad else inside)


def sliding(
    x: Tensor,
    axes: int,
    kernel: Sequence[int],
    stride: Sequence[int],
    padding: Sequence[int],
    dilation: Sequence[int],
    ceil: bool,
    count_pad: bool = False,
) -> list[Windows]:
    widths = per_axis(kernel, "kernelSize", axes)
    steps = per_axis(stride or kernel, "stride", axes)
    pads = per_axis(padding, "padding", axes, least=0)
    gaps = per_axis(dilation, "dilation", axes)
    require(all(2 * pad <= width for pad, width in zip(pads, widths, strict=True)), "padding exceeds half the kernel")
    return [
        sliding_axis(size, width, step, (pad, pad), gap, ceil, count_pad)
        for size, width, step, pad, gap in zip(x.shape[-axes:], widths, steps, pads, gaps, strict=True)
    ]


def adaptive(x: Tensor, axes: int, counts: Sequence[int]) -> list[Windows]:
    require(len(counts) == axes and min(counts) > 0, f"the output size {list(counts)} must be {axes} numbers above 0")
    _require_pixels(x, axes)
    result = []
    for size, count in zip(x.shape[-axes:], counts, strict=True):
        window = torch.arange(count)[:, None]
        starts, ends = window * size // count, ((window + 1) * size + count - 1) // count
        positions = starts + torch.arange(int((ends - starts).max()))
        result.append(Windows.of(positions, positions < ends, positions < ends))
    return result


def _divisors(box: Sequence[Windows], override: int) -> Tensor | int:
    divisors = torch.tensor(1)
    for windows in box:
        divisors = divisors[..., None] * windows.divisors
    return override or divisors


# Each step below works on the last axis, then turns it to the front of the spatial axes.


def average(x: Tensor, box: Sequence[Windows], divisor: int = 0) -> Tensor:
    for windows in reversed(box):
        x = torch.where(windows.inside, x[..., windows.positions], 0).sum(-1).movedim(-1, -len(box))
    return x / _divisors(box, divisor)


def spread(grad: Tensor, shape: Sequence[int], box: Sequence[Windows], divisor: int = 0) -> Tensor:
    """The gradient of `average`."""
    grad = grad / _divisors(box, divisor)
    for windows, size in zip(reversed(box), reversed(shape), strict=False):
        shares = grad[..., windows.inside.nonzero()[:, 0]]
        summed = grad.new_zeros(*grad.shape[:-1], size).index_add_(-1, windows.positions[windows.inside], shares)
        grad = summed.movedim(-1, -len(box))
    return grad


def maximum(x: Tensor, box: Sequence[Windows]) -> tuple[Tensor, Tensor]:
    """Each window's maximum and its flat spatial position: the first of equal values, or the last NaN."""
    pixels = x.shape[-len(box) :]
    places = torch.arange(pixels.numel()).view(pixels).expand(x.shape)
    for windows in reversed(box):
        values, candidates = x[..., windows.positions], places[..., windows.positions]
        x = values.amax(-1)
        first_peak = torch.where(values == x[..., None], candidates, pixels.numel()).amin(-1)
        last_nan = torch.where(values.isnan(), candidates, -1).amax(-1)
        x, places = x.movedim(-1, -len(box)), torch.where(last_nan < 0, first_peak, last_nan).movedim(-1, -len(box))
    return x, places
