"""The strides and format of a tensor where the case leaves them open."""

from __future__ import annotations

from dataclasses import replace

import torch

from harness.core.case import Case, Layout, contiguous_strides

FORMATS_BY_RANK = {3: "NCL", 4: "NCHW", 5: "NCDHW"}  # as torch_npu sends them; any other rank is ND
_PLAIN_FORMATS = (None, "ND", "NC", "NCL", "NCHW", "NHWC", "HWCN", "NCDHW", "NDHWC")


def layout_of(tensor: torch.Tensor, layout: Layout, strided: bool) -> Layout:
    """Where an input goes: as the case lays it out, else as the host tensor lies, else spread out if asked."""
    if layout.strides is not None and len(layout.strides) == tensor.dim():
        return layout
    if not tensor.is_contiguous():
        return replace(layout, strides=tuple(tensor.stride()))
    # A storage shape or a blocked format fixes where the elements are.
    if strided and layout.storage_shape is None and layout.format in _PLAIN_FORMATS:
        return replace(layout, strides=tuple(2 * s for s in contiguous_strides(tuple(tensor.shape))))
    return replace(layout, strides=None) if layout.strides else layout


def takes_formats_by_rank(case: Case) -> bool:
    """Not beside a format that torch_npu would never choose, nor where a refusal may be about the mix of formats."""
    stated = {each.layout.format for each in case.tensors()} | {each.layout.format for each in case.outputs}
    is_refused = case.expect and case.expect.required
    return stated <= {None, *(() if is_refused else FORMATS_BY_RANK.values())}
