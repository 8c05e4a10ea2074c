"""Products and distances of vectors, and functions of whole matrices."""

from __future__ import annotations

import torch
from torch import Tensor

from harness.backends.emulator.kernel import (
    axis_of,
    broadcast_shape,
    kernel,
    require,
    require_dtype,
    require_rank,
    require_same_dtype,
    require_shape,
    widen,
)
from harness.backends.emulator.kernels.promotion import common_dtype, is_inexact, require_castable
from harness.core import dtypes


@kernel("aclnnDot")
def dot(a: Tensor, b: Tensor, *, out: Tensor) -> Tensor:
    require_same_dtype(self=a, tensor=b, out=out)
    require_rank(a, "self", 1)
    require_shape(b, "tensor", a.shape)
    return (widen(a) * widen(b)).sum()


@kernel("aclnnGer")
def outer(a: Tensor, b: Tensor, *, out: Tensor) -> Tensor:
    require_rank(a, "self", 1)
    require_rank(b, "vec2", 1)
    dtype = common_dtype([a, b])
    require_castable(dtype, out.dtype)
    return widen(a.to(dtype))[:, None] * widen(b.to(dtype))


@kernel("aclnnLinalgCross")
def cross(a: Tensor, b: Tensor, dim: int, *, out: Tensor) -> Tensor:
    require_same_dtype(self=a, other=b, out=out)
    shape = broadcast_shape(a.shape, b.shape)
    axis = axis_of(dim, len(shape))
    require(shape and shape[axis] == 3, f"dim {dim} of the shape {list(shape)} must have the size 3")
    a, b = widen(a).expand(shape), widen(b).expand(shape)
    return a.roll(-1, axis) * b.roll(1, axis) - a.roll(1, axis) * b.roll(-1, axis)


@kernel("aclnnTrace")
def trace(x: Tensor, *, out: Tensor) -> Tensor:
    require_dtype(out, "out", [dtypes.from_torch(x.dtype) if is_inexact(x.dtype) else dtypes.INT64])
    require_rank(x, "self", 2)
    return widen(x).diagonal().sum()


@kernel("aclnnSlogdet")
def signed_log_determinant(x: Tensor, *, signOut: Tensor, logOut: Tensor) -> tuple[Tensor, Tensor]:
    require_castable(x.dtype, signOut.dtype, "signOut")
    require_castable(x.dtype, logOut.dtype, "logOut")
    require(x.dim() >= 2 and x.shape[-1] == x.shape[-2], f"the shape {list(x.shape)} is not of square matrices")
    return torch.linalg.slogdet(x)


@kernel("aclnnPdist")
@kernel("aclnnPdistForward")
def pairwise_distances(x: Tensor, p: float, *, out: Tensor) -> Tensor:
    require_same_dtype(self=x, out=out)
    require_rank(x, "self", 2)
    require(p >= 0, f"p is {p} and must not be negative")
    require_shape(out, "out", [len(x) * (len(x) - 1) // 2])
    return torch.pdist(widen(x).contiguous(), p) if x.numel() else torch.zeros(out.shape)


@kernel("aclStft")
def short_time_fourier(
    x: Tensor, window: Tensor | None, points: int, hop: int, width: int, normalized: bool, half: bool, as_complex: bool
) -> Tensor:
    require_same_dtype(self=x, windowOptional=window)
    require_rank(x, "self", 1, 2)
    require(hop > 0, f"hopLength is {hop} and must be positive")
    require(0 < width <= points <= x.shape[-1], f"0 < winLength {width} <= nFft {points} <= {x.shape[-1]} is false")
    require(not (half and x.is_complex()), "the spectrum of a complex signal cannot be onesided")
    window = x.new_ones(width) if window is None else window
    require_shape(window, "windowOptional", [width])
    margin = (points - width) // 2
    frames = x.unfold(-1, points, hop) * torch.nn.functional.pad(window, (margin, points - width - margin))
    spectrum = torch.fft.fft(frames, norm="ortho" if normalized else "backward").transpose(-1, -2)
    spectrum = spectrum[..., : points // 2 + 1, :] if half else spectrum
    return spectrum if as_complex else torch.view_as_real(spectrum)
