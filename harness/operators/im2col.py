"""aclnnIm2col: every window of an image as one column."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import torch
from torch.nn import functional

from harness.registry.executors import device, golden, torch_executor

if TYPE_CHECKING:
    from harness.backends.aclnn.call import Call
    from harness.backends.aclnn.descriptors import DeviceTensor

Sizes = int | Sequence[int]

# What an empty list stands for, in the operator's order of arrays. The kernel size has no default.
_DEFAULTS = ((), (1, 1), (0, 0), (1, 1))


def _in_full(sizes: Sizes, default: Sequence[int]) -> tuple[int, ...]:
    """Expand torch_npu's short forms: one number serves both axes, and none means the default."""
    listed = (sizes,) if isinstance(sizes, int) else tuple(sizes or default)
    return listed * 2 if len(listed) == 1 else listed


@torch_executor("torch_im2col", op="aclnnIm2col")
def unfold(
    self: torch.Tensor, kernelSize: Sizes, dilation: Sizes = 1, padding: Sizes = 0, stride: Sizes = 1
) -> torch.Tensor:
    arrays = map(_in_full, (kernelSize, dilation, padding, stride), _DEFAULTS)
    return functional.unfold(self, *arrays)


@golden("golden_im2col", dtype_of="self", pure=True)
def im2col_golden(
    self: torch.Tensor, kernelSize: Sizes, dilation: Sizes = 1, padding: Sizes = 0, stride: Sizes = 1
) -> torch.Tensor:
    if self.dtype in (torch.float16, torch.bfloat16, torch.float32, torch.float64):
        return unfold(self, kernelSize, dilation, padding, stride)
    # torch unfolds no integers, and a float cannot hold every one of them. It can hold each of their bytes.
    planes = self.flatten().contiguous().view(torch.uint8).view(*self.shape, self.element_size()).unbind(-1)
    moved = [unfold(plane.float(), kernelSize, dilation, padding, stride).to(torch.uint8) for plane in planes]
    return torch.stack(moved, dim=-1).view(self.dtype).squeeze(-1)


@device("aclnn_im2col")
def im2col_device(
    call: Call,
    self: torch.Tensor | None,
    kernelSize: Sizes | None,
    dilation: Sizes | None = 1,
    padding: Sizes | None = 0,
    stride: Sizes | None = 1,
) -> DeviceTensor | None:
    arrays = []
    for sizes, default in zip((kernelSize, dilation, padding, stride), _DEFAULTS, strict=True):
        # aclnn itself refuses the short lists, and a case that expects a refusal may be about just that.
        if sizes is not None and (isinstance(sizes, int) or not call.job.case.expect):
            sizes = _in_full(sizes, default)
        arrays.append(call.value(sizes, "ints"))
    out = call.output("out")
    call.run(call.tensor(self, "self"), *arrays, out)
    return out
