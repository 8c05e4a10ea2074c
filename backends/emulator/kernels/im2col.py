"""aclnnIm2col, by working out for each output element the pixel that it comes from."""

from __future__ import annotations

import torch

from harness.backends.emulator.kernel import kernel, require, require_shape

# Older torch versions index no unsigned or half-complex types, so elements move as integers of their size.
_WORDS = {1: torch.int8, 2: torch.int16, 4: torch.int32, 8: torch.int64}


@kernel("aclnnIm2col")
def im2col_kernel(
    self: torch.Tensor,
    kernel_size: list[int],
    dilation: list[int],
    padding: list[int],
    stride: list[int],
    *,
    out: torch.Tensor,
) -> torch.Tensor:
    require(self.dim() in (3, 4), f"self has rank {self.dim()} and must have rank 3 or 4")
    *batch, channels, height, width = self.shape
    require(channels and height and width, f"self has the shape {list(self.shape)}, but only a batch may be empty")
    positive = {"kernelSize": kernel_size, "dilation": dilation, "stride": stride}
    for name, array in {**positive, "padding": padding}.items():
        require(len(array) == 2, f"{name} must hold 2 values, not {len(array)}")
    for name, array in positive.items():
        require(min(array) >= 1, f"{name} is {array} and must be at least 1")
    require(min(padding) >= 0, f"padding is {padding} and must not be negative")
    windows = [
        (size + 2 * padding[axis] - dilation[axis] * (kernel_size[axis] - 1) - 1) // stride[axis] + 1
        for axis, size in enumerate((height, width))
    ]
    require(min(windows) >= 1, f"no window fits the padded input: there would be {windows} of them")
    require_shape(out, "out", [*batch, channels * kernel_size[0] * kernel_size[1], windows[0] * windows[1]])

    def coordinates(axis: int) -> torch.Tensor:
        """Along one axis, the pixel under each tap (down) of each window (across)."""
        taps = torch.arange(kernel_size[axis]) * dilation[axis]
        return taps[:, None] + torch.arange(windows[axis]) * stride[axis] - padding[axis]

    rows, columns = coordinates(0)[:, None, :, None], coordinates(1)[None, :, None, :]
    inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
    # Whatever lies outside the image reads a zero that is kept after its last pixel.
    sources = torch.where(inside, rows * width + columns, height * width).flatten()
    words = self.view(_WORDS[self.element_size()]).reshape(-1, height * width)
    pixels = torch.cat([words, words.new_zeros(len(words), 1)], dim=1)
    return pixels.gather(1, sources.expand(len(pixels), -1)).view(self.dtype).view(out.shape)
