"""aclnnScale, with x seen as three axes: before, under and after those that scale covers."""

from __future__ import annotations

import math

import torch

from harness.backends.emulator.kernel import kernel, require, require_same_dtype, require_shape


@kernel("aclnnScale")
def scale_kernel(
    x: torch.Tensor,
    scale: torch.Tensor,
    bias: torch.Tensor | None,
    axis: int,
    num_axes: int,
    scale_from_blob: bool,
    *,
    y: torch.Tensor,
) -> torch.Tensor:
    require_same_dtype(x=x, scale=scale, bias=bias, y=y)
    require_shape(y, "y", x.shape)
    if bias is not None:
        require_shape(bias, "bias", scale.shape)
    rank = x.dim()
    require(-rank <= axis < rank, f"axis {axis} is outside [{-rank}, {rank})")
    require(num_axes >= -1, f"numAxes is {num_axes} and must be at least -1")
    first = axis % rank
    count = _covered_axes(x, scale, first, num_axes, scale_from_blob)

    before, after = math.prod(x.shape[:first]), math.prod(x.shape[first + count :])
    runs, factors = x.reshape(before, scale.numel(), after), scale.float().reshape(scale.numel(), 1)
    # Two roundings, as on the chip: a fused multiply-add would hide a product that overflows.
    result = runs * factors if x.dtype == torch.float32 else runs.float().mul_(factors)
    if bias is not None:
        result.add_(bias.float().reshape(factors.shape))
    return result.reshape(x.shape)


def _covered_axes(x: torch.Tensor, scale: torch.Tensor, first: int, num_axes: int, scale_from_blob: bool) -> int:
    """How many axes of x the scale covers; 0 where one value serves all of x."""
    if scale_from_blob and num_axes == 0:
        require(scale.numel() == 1, f"numAxes is 0, so scale must hold one element, not {scale.numel()}")
        return 0
    count = scale.dim()
    if scale_from_blob:
        count = x.dim() - first if num_axes == -1 else num_axes
    require(first + count <= x.dim(), f"{count} axes from axis {first} reach past the rank of x, {x.dim()}")
    if not scale_from_blob and scale.shape in ((), (1,)):
        return 0
    require_shape(scale, "scale", x.shape[first : first + count])
    return count
