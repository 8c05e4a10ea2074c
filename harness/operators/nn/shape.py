"""Goldens of the operators that pad, rearrange, join, split, copy or fill tensors."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from harness.operators.formula import formula
from harness.operators.nn.helpers import backward_of, integers_exact, on_bits, real

for _name, _mode, _all_axes in (
    ("Reflection", "reflect", (1, 2, 3)),
    ("Replication", "replicate", (1, 2, 3)),
    ("Circular", "circular", (2, 3)),
):
    _pad = partial(functional.pad, mode=_mode)
    for _axes in _all_axes:
        formula(f"{_name}Pad{_axes}d", "self padding", on_bits(_pad))
        formula(f"{_name}Pad{_axes}dBackward", "gradOutput self padding", integers_exact(backward_of(_pad)))


def _window(x: Tensor, starts: Sequence[int], ends: Sequence[int], dims: Sequence[int], steps: Sequence[int]) -> Tensor:
    for dim, start, end, step in zip(dims, starts, ends, steps, strict=True):
        x = torch.ops.aten.slice(x, dim, start, end, step)
    return x


def _assign_slice(
    x: Tensor, value: Tensor, starts: list[int], ends: list[int], steps: list[int], dims: list[int] | None
) -> Tensor:
    result = x.clone()
    _window(result, starts, ends, dims or range(len(starts)), steps).copy_(value)
    return result


def _filled(x: Tensor, value: Any) -> Tensor:
    return x.clone().fill_(value.item() if isinstance(value, Tensor) else value)


formula("Cat", "tensors dim", torch.cat)
formula("Stack", "tensors dim", torch.stack)
formula("SplitWithSize", "self splitSize dim", lambda x, sizes, dim: list(x.split(sizes, dim)))
formula("SplitTensor", "self splitSections dim", lambda x, size, dim: list(x.split(size, dim)))
formula("Slice", "self dim start end step", torch.ops.aten.slice)
formula("SliceV2", "self starts ends axes steps", _window)
formula("StridedSliceAssignV2", "varRef inputValue begin end strides axesOptional?", _assign_slice)
formula("Permute", "self dims", torch.permute)
formula("Flatten", "self axis", lambda x, axis: x.flatten(axis).unsqueeze(0).flatten(0, -2))
formula("ChannelShuffle", "self groups", lambda x, groups: x.unflatten(1, (groups, -1)).transpose(1, 2).flatten(1, 2))
formula("Flip", "self dims", torch.flip)
formula("DiagFlat", "self diagonal", torch.diagflat)
formula("Tril", "self diagonal", on_bits(torch.tril), in_place="selfRef")
formula("Triu", "self diagonal", on_bits(torch.triu), in_place="selfRef")
formula("InplaceCopy", "selfRef src", lambda x, source: x.clone().copy_(source))
formula("InplaceFillScalar", "selfRef value", _filled)
formula("InplaceFillTensor", "selfRef value", _filled)
formula("InplaceFillDiagonal", "selfRef fillValue wrap", lambda x, value, wrap: x.clone().fill_diagonal_(value, wrap))
formula("InplaceMaskedFillScalar", "selfRef mask value", torch.masked_fill)
formula("InplaceMaskedFillTensor", "selfRef mask value", lambda x, mask, value: x.masked_fill(mask, value.item()))
real("UnfoldGrad", "gradOut inputSizes dim size step", torch.ops.aten.unfold_backward)
