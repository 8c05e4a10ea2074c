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
        formula(f"{_name}Pad{_axes}d", on_bits(_pad))
        formula(f"{_name}Pad{_axes}dBackward", integers_exact(backward_of(_pad)))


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


formula("Cat", torch.cat)
formula("Stack", torch.stack)
formula("SplitWithSize", lambda x, sizes, dim: list(x.split(sizes, dim)))
formula("SplitTensor", lambda x, size, dim: list(x.split(size, dim)))
formula("Slice", torch.ops.aten.slice)
formula("SliceV2", _window)
formula("StridedSliceAssignV2", _assign_slice)
formula("Permute", torch.permute)
formula("Flatten", lambda x, axis: x.flatten(axis).unsqueeze(0).flatten(0, -2))
formula("ChannelShuffle", lambda x, groups: x.unflatten(1, (groups, -1)).transpose(1, 2).flatten(1, 2))
formula("Flip", torch.flip)
formula("DiagFlat", torch.diagflat)
formula("Tril", on_bits(torch.tril), in_place=True)
formula("Triu", on_bits(torch.triu), in_place=True)
formula("InplaceCopy", lambda x, source: x.clone().copy_(source))
formula("InplaceFillScalar", _filled)
formula("InplaceFillTensor", _filled)
formula("InplaceFillDiagonal", lambda x, value, wrap: x.clone().fill_diagonal_(value, wrap))
formula("InplaceMaskedFillScalar", torch.masked_fill)
formula("InplaceMaskedFillTensor", lambda x, mask, value: x.masked_fill(mask, value.item()))
real("UnfoldGrad", torch.ops.aten.unfold_backward)
