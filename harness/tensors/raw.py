"""Tensors as bytes, and back."""

from __future__ import annotations

import ctypes

import numpy as np
import torch
from numpy.typing import NDArray

from harness.core.case import Shape
from harness.core.dtypes import DType

Bytes = NDArray[np.uint8]

_SHORT = 1 << 16
_memcmp = ctypes.CDLL(None).memcmp  # numpy would build an array of all the differences first
_memcmp.argtypes, _memcmp.restype = (ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t), ctypes.c_int
_KNOWN_TO_NUMPY = frozenset((torch.float16, torch.float32, torch.float64, torch.int32, torch.int64))


def bytes_of(tensor: torch.Tensor) -> Bytes:
    """A tensor's elements in row-major order; not a copy where they already lie so."""
    if not (count := tensor.numel()):
        return np.empty(0, np.uint8)
    if tensor.requires_grad or not tensor.is_contiguous() or tensor.is_conj() or tensor.is_neg():
        tensor = tensor.detach().resolve_conj().resolve_neg().contiguous()
    if tensor.dtype in _KNOWN_TO_NUMPY:
        return tensor.numpy().ravel().view(np.uint8)
    return tensor.as_strided((count,), (1,)).view(torch.uint8).numpy()


def tensor_of(data: Bytes, shape: Shape, dtype: DType) -> torch.Tensor:
    if not data.size:
        return torch.empty(shape, dtype=dtype.to_torch())
    return torch.from_numpy(data).view(dtype.to_torch()).view(shape)


def same_bytes(first: Bytes, second: Bytes) -> bool:
    first, second = np.ascontiguousarray(first), np.ascontiguousarray(second)
    if first.size <= _SHORT:
        return first.tobytes() == second.tobytes()
    return first.size == second.size and _memcmp(first.ctypes.data, second.ctypes.data, first.size) == 0


def on_host(tensor: torch.Tensor) -> torch.Tensor:
    """The tensor as plain CPU values: dense, outside autograd, with no conjugation or negation pending."""
    if tensor.requires_grad:
        tensor = tensor.detach()
    if tensor.is_conj() or tensor.is_neg():
        tensor = tensor.resolve_conj().resolve_neg()
    return tensor.cpu() if tensor.layout == torch.strided else tensor.cpu().to_dense()
