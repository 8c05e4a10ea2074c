"""Tensors as numpy arrays that lose nothing, and the arithmetic of dtypes."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from harness.tensors.raw import on_host

Array = NDArray[Any]
Mask = NDArray[np.bool_]

BLOCK_BYTES = 32  # the unit in which an AI core moves data
_SAMPLE = 4093


def values_of(tensor: torch.Tensor) -> Array:
    """Only a long double holds every 64-bit integer."""
    tensor = on_host(tensor)
    if tensor.is_complex():
        return tensor.to(torch.complex128).numpy(force=True)
    if tensor.is_floating_point():
        return tensor.double().numpy(force=True)
    return tensor.numpy().astype(np.longdouble if tensor.element_size() == 8 else np.float64)


def tensor_like(values: Array, like: torch.Tensor) -> torch.Tensor:
    """The values in another tensor's dtype. Integers saturate."""
    if not is_whole(like.dtype):
        return torch.from_numpy(np.array(values, np.complex128 if like.is_complex() else np.float64)).to(like.dtype)
    kind = torch.empty(0, dtype=like.dtype).numpy().dtype
    return torch.from_numpy(np.array(np.clip(values, *limits_of(like.dtype))).astype(kind))


def is_whole(dtype: torch.dtype) -> bool:
    return not (dtype.is_floating_point or dtype.is_complex)


def limits_of(dtype: torch.dtype) -> tuple[np.longdouble, np.longdouble]:
    """Of an integer or bool dtype."""
    low, high = (0, 1) if dtype == torch.bool else (torch.iinfo(dtype).min, torch.iinfo(dtype).max)
    return np.longdouble(low), np.longdouble(high)


def rounded(values: Array, dtype: torch.dtype) -> Array:
    """To the nearest value of a float dtype. Other dtypes leave the values as they are."""
    if not dtype.is_floating_point or np.iscomplexobj(values):
        return values
    return torch.from_numpy(np.array(values, np.float64)).to(dtype).double().numpy().astype(values.dtype)


def step_at(values: Array, dtype: torch.dtype) -> Array:
    """The distance between the dtype's neighbouring values around each of these."""
    if is_whole(dtype):
        return np.ones(values.shape)
    info = torch.finfo(dtype)
    magnitude = np.maximum(finite_magnitude(values), info.tiny)
    return np.ldexp(info.eps, np.frexp(magnitude)[1] - 1)


def finite_magnitude(values: Array) -> Array:
    return np.where(np.isfinite(values), np.abs(values), 0).astype(np.float64)


def sample(values: Array) -> Array:
    """A few thousand elements from all over, at a step that rarely falls in with the rows."""
    return values.ravel()[:: values.size // _SAMPLE | 1]


def typical(values: Array) -> float:
    """The median magnitude, leaving out zeros."""
    magnitude = finite_magnitude(sample(values))
    return float(np.median(magnitude[magnitude > 0])) if magnitude.any() else 0.0


def same(first: Array, second: Array) -> Mask:
    return (first == second) | (np.isnan(first) & np.isnan(second))


def is_constant(values: Array) -> bool:
    return bool(same(values, values.flat[0]).all())


def block_of(dtype: torch.dtype) -> int:
    """How many elements fill 32 bytes."""
    return BLOCK_BYTES // dtype.itemsize


def round_up(size: int, multiple: int) -> int:
    return -(-size // multiple) * multiple
