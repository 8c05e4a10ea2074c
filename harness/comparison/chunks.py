"""Reading tensors of any dtype and strides as small flat arrays, in row-major order."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

Array = NDArray[Any]

# Small enough that a chunk and its temporaries stay in the cache.
CHUNK_SIZE = 2**16

# glibc hands freed blocks of a chunk's size back to the kernel, and faulting them in again for every chunk
# takes longer than the arithmetic. It stops once it has seen a larger block freed. This one is never touched.
np.empty(2**24, np.uint8)

# Multiples of the golden ratio cover [0, 1) evenly, and fall in step with no row length.
_SAMPLE_POINTS = np.sort(np.arange(1024) * (math.sqrt(5) - 1) / 2 % 1)

# torch cannot index every dtype, fp8 and the wide unsigned ones among them.
_BITS = {1: torch.int8, 2: torch.int16, 4: torch.int32, 8: torch.int64}


def split(tensors: Sequence[torch.Tensor], chunks: int = 1) -> Iterator[Sequence[torch.Tensor]]:
    """Cut tensors of one shape at the same places, into views of at most so many times CHUNK_SIZE elements."""
    size, most = tensors[0].numel(), chunks * CHUNK_SIZE
    if size <= most:
        if size:
            yield tensors
        return
    if all(tensor.is_contiguous() for tensor in tensors):
        tensors = [tensor.view(-1) for tensor in tensors]
    rows_per_chunk = most // (size // len(tensors[0]))
    if rows_per_chunk:
        yield from zip(*(tensor.split(rows_per_chunk) for tensor in tensors), strict=True)
    else:
        for rows in zip(*tensors, strict=True):
            yield from split(rows, chunks)


def to_array(piece: torch.Tensor, dtype: torch.dtype) -> Array:
    """A flat array that may share the tensor's memory. A complex element becomes two values."""
    if piece.dtype != dtype:
        piece = piece.to(dtype, memory_format=torch.contiguous_format)
    array = piece.numpy().ravel()
    return array.view(array.real.dtype) if dtype.is_complex else array


def sample(tensor: torch.Tensor) -> torch.Tensor:
    """All of a small tensor; of a large one, elements from all over it, the same on every call."""
    if tensor.numel() <= len(_SAMPLE_POINTS):
        return tensor
    return take(tensor, (_SAMPLE_POINTS * tensor.numel()).astype(np.int64))


def take(tensor: torch.Tensor, positions: Array) -> torch.Tensor:
    """The elements at these flat positions, without a copy of the whole."""
    if tensor.is_contiguous():
        tensor = tensor.view(-1)
    index = tuple(map(torch.from_numpy, np.unravel_index(positions, tensor.shape) if tensor.dim() > 1 else [positions]))
    return tensor.view(_BITS.get(tensor.element_size(), tensor.dtype))[index].view(tensor.dtype)


def round_to(values: Array, dtype: torch.dtype) -> Array:
    """Round to a float dtype, keeping the array's own."""
    tensor = torch.from_numpy(values)
    return tensor.to(dtype).to(tensor.dtype).numpy()
