"""aclnnConstantPadNd, by filling the whole output and copying in the part of self that is kept."""

from __future__ import annotations

import math
from typing import Any

import torch

from harness.backends.emulator.kernel import format_of, kernel, require, require_same_dtype, require_shape
from harness.core import dtypes
from harness.core.errors import Unverified


@kernel("aclnnConstantPadNd")
def constant_pad_nd_kernel(self: torch.Tensor, pad: list[int], value: Any, *, out: torch.Tensor) -> torch.Tensor:
    require_same_dtype(self=self, out=out)
    formats = format_of(self), format_of(out)
    require(formats[0] in ("ND", formats[1]), f"formats differ: self is {formats[0]}, out is {formats[1]}")
    rank, pairs = self.dim(), len(pad) // 2
    require(out.dim() == rank, f"ranks differ: self has {rank}, out has {out.dim()}")
    require(len(pad) % 2 == 0, f"pad has the odd length {len(pad)}")
    require(pairs <= rank, f"pad holds {pairs} pairs, but self has only {rank} axes")

    amounts = [(0, 0)] * (rank - pairs) + list(zip(pad[::2], pad[1::2], strict=True))[::-1]
    shape, kept, placed = [], [], []
    for axis, (size, (before, after)) in enumerate(zip(self.shape, amounts, strict=True)):
        length = size + min(before, 0) + min(after, 0)
        require(length >= 0, f"the amounts {before} and {after} crop more than the {size} elements of axis {axis}")
        shape.append(size + before + after)
        kept.append(slice(max(-before, 0), max(-before, 0) + length))
        placed.append(slice(max(before, 0), max(before, 0) + length))
    require_shape(out, "out", shape)
    if max(pad, default=0) > 0:
        require(0 not in shape[rank - pairs :], f"pad has a positive amount, yet leaves an empty axis in {shape}")
    if dtypes.from_torch(self.dtype) in dtypes.parse_set("fp8"):
        require(min(pad, default=0) >= 0, "an fp8 tensor cannot be cropped")

    result = torch.empty(shape, dtype=self.dtype).copy_(_fill(value, self.dtype))
    result[tuple(placed)] = self[tuple(kept)]
    return result


def _fill(value: Any, dtype: torch.dtype) -> torch.Tensor:
    """The value in a type that a copy then rounds to `dtype`. Integers are cut and wrapped, as by a C cast."""
    target = dtypes.from_torch(dtype)
    if target.kind == "bool":
        return torch.tensor(value != 0)
    if target.kind == "complex":
        return torch.tensor(value, dtype=torch.complex128)
    if target.kind == "float":
        return torch.tensor(value.real, dtype=torch.float64)
    if not math.isfinite(value.real):
        raise Unverified(f"what a device makes of {value} as {target} is undefined")
    low, high = target.integer_limits
    return torch.tensor((math.trunc(value.real) - low) % (high - low + 1) + low, dtype=dtype)
