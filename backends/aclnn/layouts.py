"""The strides and format of a tensor where the case leaves them open."""

from __future__ import annotations

from dataclasses import replace

import torch

from harness.core.case import Case, Layout, Shape, contiguous_strides

FORMATS_BY_RANK = {3: "NCL", 4: "NCHW", 5: "NCDHW"}  # as torch_npu sends them; any other rank is ND


def layout_of(tensor: torch.Tensor, layout: Layout, strided: bool) -> Layout:
    """Where an input goes: as the case lays it out, else as the host tensor lies, else spread out if asked."""
    if layout.strides is not None and len(layout.strides) == tensor.dim():
        return layout
    if not tensor.is_contiguous():
        return replace(layout, strides=tuple(tensor.stride()))
    layout = replace(layout, strides=None) if layout.strides else layout
    return spread_out(tuple(tensor.shape), layout) if strided else layout


def spread_out(shape: Shape, layout: Layout) -> Layout:
    """With a gap after each element."""
    if not layout.may_be_strided:
        return layout
    return replace(layout, strides=tuple(2 * stride for stride in contiguous_strides(shape)))


def takes_formats_by_rank(case: Case) -> bool:
    """Not beside a format that torch_npu would never choose, nor where a refusal may be about the mix of formats."""
    stated = {each.layout.format for each in case.tensors()} | {each.layout.format for each in case.outputs}
    is_refused = case.expect and case.expect.required
    return stated <= {None, *(() if is_refused else FORMATS_BY_RANK.values())}
