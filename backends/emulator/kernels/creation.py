"""Operators that fill a tensor from a rule, or by repeating another."""

from __future__ import annotations

import math
from collections.abc import Callable

import torch
from torch import Tensor

from harness.backends.emulator.kernel import kernel, require, require_dtype, require_same_dtype, require_shape, widen
from harness.backends.emulator.kernels.promotion import is_inexact, signed
from harness.backends.emulator.operator import MAX_RANK


@kernel("aclnnInplaceZero")
def zero(x: Tensor) -> Tensor:
    return torch.zeros(x.shape)


@kernel("aclnnInplaceOne")
def one(x: Tensor) -> Tensor:
    return torch.ones(x.shape)


@kernel("aclnnEye")
def eye(n: int, m: int, *, out: Tensor) -> Tensor:
    require_shape(out, "out", (n, m))
    return torch.arange(n)[:, None] == torch.arange(m)


def _progression(name: str, count_of: Callable[[float], int]) -> None:
    @kernel(f"aclnn{name}")
    def progression(start: float, end: float, step: float, *, out: Tensor) -> Tensor:
        require(all(map(math.isfinite, (start, end, step))), "start, end and step must be finite")
        require(step != 0 and (end - start) * step >= 0, f"steps of {step} do not lead from {start} to {end}")
        count = count_of((end - start) / step)
        require_shape(out, "out", [count])
        if is_inexact(out.dtype):
            return start + step * torch.arange(count, dtype=torch.float64)
        return int(start) + int(step) * torch.arange(count)


_progression("Arange", math.ceil)
_progression("Range", lambda steps: math.floor(steps) + 1)


def _evenly_spaced(start: float, end: float, steps: int, out: Tensor) -> Tensor:
    require(out.numel() == steps, f"steps is {steps} and the output has {out.numel()} elements")
    index = torch.arange(steps, dtype=torch.float64)
    step = (end - start) / max(steps - 1, 1)
    # Each half counts from its own end, so that both ends are exact.
    values = torch.where(index < max(steps // 2, 1), start + step * index, end - step * (steps - 1 - index))
    return values.reshape(out.shape)


@kernel("aclnnLinspace")
def linspace(start: float, end: float, steps: int, *, out: Tensor) -> Tensor:
    return _evenly_spaced(start, end, steps, out)


@kernel("aclnnLogSpace")
def logspace(start: float, end: float, steps: int, base: float, *, result: Tensor) -> Tensor:
    return base ** _evenly_spaced(start, end, steps, result)


@kernel("aclnnExpand")
def expand(x: Tensor, size: list[int], *, out: Tensor) -> Tensor:
    require_same_dtype(self=x, out=out)
    added = len(size) - x.dim()
    fits = added >= 0 and min(size[:added], default=0) >= 0
    fits = fits and all(
        new in (old, -1) or (old == 1 and new >= 0) for old, new in zip(x.shape, size[added:], strict=True)
    )
    require(fits, f"the shape {list(x.shape)} does not expand to {size}")
    return x.expand(size)


@kernel("aclnnRepeat")
def repeat(x: Tensor, repeats: list[int], *, out: Tensor) -> Tensor:
    require_same_dtype(self=x, out=out)
    require(x.dim() <= len(repeats) <= MAX_RANK, f"repeats must have between {x.dim()} and {MAX_RANK} items")
    require(min(repeats, default=0) >= 0, f"repeats {repeats} has a negative item")
    sizes = (1,) * (len(repeats) - x.dim()) + x.shape
    require_shape(out, "out", [size * times for size, times in zip(sizes, repeats, strict=True)])
    return signed(widen(x)).repeat(repeats)


@kernel("aclnnOneHot")
def one_hot(x: Tensor, classes: int, on: Tensor, off: Tensor, axis: int, *, out: Tensor) -> Tensor:
    require_dtype(out, "out", "fp16 fp32 int8 int32 int64 uint8")
    require_same_dtype(onValue=on, offValue=off, out=out)
    require(on.numel() and off.numel(), "onValue and offValue must not be empty")
    require(classes >= (0 if x.numel() else 1), f"numClasses is {classes}")
    require(-1 <= axis <= x.dim(), f"axis {axis} is outside [-1, {x.dim()}]")
    hits = x.long().unsqueeze(-1) == torch.arange(classes)
    return torch.where(hits, on.flatten()[0], off.flatten()[0]).movedim(-1, axis)


@kernel("aclnnAffineGrid")
def affine_grid(theta: Tensor, size: list[int], align_corners: bool, *, out: Tensor) -> Tensor:
    require_same_dtype(theta=theta, out=out)
    require(len(size) in (4, 5), f"size has {len(size)} items and must have 4 or 5")
    batch, _, *extents = size
    require_shape(theta, "theta", (batch, len(extents), len(extents) + 1))
    require_shape(out, "out", (batch, *extents, len(extents)))
    # Pixel centres in [-1, 1]; a lone pixel lies at 0.
    axes = [(2 * torch.arange(n) - (n - 1)) / max(n - align_corners, 1) for n in extents]
    points = torch.stack([*reversed(torch.meshgrid(*axes, indexing="ij")), torch.ones(extents)], dim=-1)
    return torch.einsum("...k,njk->n...j", points, widen(theta))
