"""Goldens of vector products and distances, and of functions of whole matrices."""

from __future__ import annotations

import torch
from torch import Tensor

from harness.operators.formula import formula, in_double


def _cross(a: Tensor, b: Tensor, dim: int) -> Tensor:
    a, b = torch.broadcast_tensors(a, b)
    wide = torch.float64 if a.is_floating_point() else a.dtype
    return torch.linalg.cross(a.to(wide), b.to(wide), dim=dim).to(a.dtype)


def _trace(x: Tensor) -> Tensor:
    if x.is_floating_point():
        return in_double(torch.trace)(x)
    return torch.trace(x if x.is_complex() else x.long())


def _pdist(x: Tensor, p: float) -> Tensor:
    first, second = torch.triu_indices(len(x), len(x), 1)
    return torch.linalg.vector_norm(x[first] - x[second], p, dim=1)


def _stft(
    x: Tensor, window: Tensor | None, points: int, hop: int, width: int, normalized: bool, half: bool, as_complex: bool
) -> Tensor:
    window = torch.ones(width, dtype=x.dtype) if window is None else window
    spectrum = torch.stft(
        x, points, hop, width, window, False, normalized=normalized, onesided=half, return_complex=True
    )
    return spectrum if as_complex else torch.view_as_real(spectrum)


formula("Dot", lambda a, b: in_double(torch.dot)(a, b) if a.is_floating_point() else torch.dot(a, b))
formula("Ger", torch.outer)
formula("LinalgCross", _cross)
formula("Trace", _trace)
formula("Slogdet", lambda x: [part.to(x.dtype) for part in torch.linalg.slogdet(x)])
formula("Pdist", in_double(_pdist))
formula("PdistForward", in_double(_pdist))
formula("aclStft", _stft)
