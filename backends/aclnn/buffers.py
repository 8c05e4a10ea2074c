"""Device memory with guard bands, and what changed in it during a call."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from harness.backends.aclnn.runtime import Bytes, Runtime
from harness.core.case import Shape, contiguous_strides, span
from harness.core.dtypes import DType
from harness.core.results import Finding
from harness.tensors import coded

GUARD = 2048  # bytes on each side; a multiple of 64, so that the data stays aligned

# Around an input lies NaN, so that a stray read spoils the result. Around anything written lies another
# byte, or a kernel that overruns both would copy one guard onto the other unseen.
AROUND_INPUT = 0xFF
AROUND_OUTPUT = 0xA5
# The first fill is NaN or hugely negative in every float type, so a right result rarely needs the second.
FILLS = (0xFE, 0x5B)

_WORDS = {1: np.uint8, 2: np.uint16, 4: np.uint32, 8: np.uint64, 16: np.uint64}
_NOWHERE = np.empty(0, np.intp)


@dataclass(slots=True)
class View:
    """Where a tensor's elements lie in its storage."""

    shape: Shape
    dtype: DType
    strides: Shape
    offset: int = 0
    storage_elements: int = 0  # at least; the view may need more
    size: int = field(init=False)  # of the storage, in bytes
    is_dense: bool = field(init=False)  # whether the storage holds the elements in row-major order and nothing else

    def __post_init__(self) -> None:
        self.size = max(span(self.shape, self.strides, self.offset), self.storage_elements) * self.dtype.size
        fills_storage = self.size == math.prod(self.shape) * self.dtype.size
        self.is_dense = fills_storage and self.strides == contiguous_strides(self.shape)

    def elements(self, storage: Bytes) -> NDArray[np.unsignedinteger]:
        """The elements' bits, writable in place, with a last axis for the one or two words of each."""
        size = self.dtype.size
        words = max(size // 8, 1)
        if 0 in self.shape:
            return np.empty((*self.shape, words), _WORDS[size])
        strides = (*(stride * size for stride in self.strides), size // words)
        return np.ndarray((*self.shape, words), _WORDS[size], storage, self.offset * size, strides)


class Buffer:
    """One allocation: a guard, the storage, the allocator's slack, and another guard."""

    def __init__(self, runtime: Runtime, name: str, view: View, content: Bytes | None, written: bool) -> None:
        """`content` is an input's elements in row-major order; a pure output has none."""
        self.name = name
        self.view = view
        self.content = content  # what `reset` puts back
        self.is_input = content is not None
        self._runtime = runtime
        self._around = AROUND_OUTPUT if written else AROUND_INPUT
        # Elements of under a byte are packed in device memory, and take a byte each on the host.
        self._is_packed = view.dtype.bits < 8
        self._size = view.dtype.bytes_for(view.size) if self._is_packed else view.size
        self._dense = view.is_dense and not self._is_packed
        # aclrtMalloc rounds up to 32 bytes and adds 32, on most chips, and kernels may rely on that.
        self._slack = -self._size % 32 + 32
        self._total = GUARD + self._size + self._slack + GUARD
        self._base = runtime.malloc(self._total)
        self.address = self._base + GUARD

    def free(self) -> None:
        self._runtime.free(self._base)

    def guard_as_output(self, fill: int) -> None:
        """For an input that turns out to be written in place."""
        if self._around != AROUND_OUTPUT:
            self._around = AROUND_OUTPUT
            self.reset(fill)

    def reset(self, fill: int) -> None:
        """Lay out the guards and the content, or `fill` where there is no content."""
        runtime = self._runtime
        if self._size <= GUARD:
            runtime.memset(self._base, self._around, self._total)
        else:
            runtime.memset(self._base, self._around, GUARD)
            runtime.memset(self.address + self._size, self._around, self._slack + GUARD)
        if not self._size:
            return
        if not self._dense:
            storage = np.full(self.view.size, self._around, np.uint8)
            elements = self.view.elements(storage)
            if self.content is None:
                elements[...] = _repeated(fill, elements)
            else:
                elements[...] = self.content.view(elements.dtype).reshape(elements.shape)
            runtime.upload(self.address, coded.pack(storage, self.view.dtype) if self._is_packed else storage)
        elif self.content is None:
            runtime.memset(self.address, fill, self._size)
        else:
            runtime.upload(self.address, self.content)

    def fetch(self) -> Bytes:
        """The whole allocation, guards included."""
        return self._runtime.download(self._base, self._total)

    def elements(self, image: Bytes) -> Bytes:
        """The elements in a fetched image, in row-major order."""
        storage = self._storage(image)
        if self._dense:
            return storage
        return np.ascontiguousarray(self.view.elements(storage)).reshape(-1).view(np.uint8)

    def _storage(self, image: Bytes) -> Bytes:
        storage = image[GUARD : GUARD + self._size]
        return coded.unpack(storage, self.view.dtype, self.view.size) if self._is_packed else storage

    def stray_writes(self, may_use_slack: bool, image: Bytes | None = None) -> list[Finding]:
        """What changed around the elements in a fetched image. Without one, only the guards are fetched."""
        end = GUARD + self._size
        if image is None:
            front = self._runtime.download(self._base, GUARD)
            return self._in_guards(front, self._runtime.download(self._base + end, self._total - end), may_use_slack)
        found = self._in_guards(image[:GUARD], image[end:], may_use_slack)
        if not self._dense:
            gaps, around = self._storage(image).copy(), self._around & self.view.dtype.mask
            elements = self.view.elements(gaps)
            elements[...] = _repeated(around, elements)
            if count := np.count_nonzero(gaps != around):
                found.append(self._stray(f"in the gaps between its elements ({count} bytes)"))
        return found

    def _in_guards(self, front: Bytes, rear: Bytes, may_use_slack: bool) -> list[Finding]:
        around = bytes([self._around])
        before, after = front.tobytes(), rear.tobytes()
        found = []
        if before != around * len(before):
            found.append(self._stray(f"up to {len(before.lstrip(around))} bytes before its start"))
        if after != around * len(after):
            reach = len(after.rstrip(around))
            in_slack = may_use_slack and reach <= self._slack
            slack = f", inside the allocator's {self._slack} bytes of slack" if in_slack else ""
            found.append(self._stray(f"up to {reach} bytes past its end{slack}", warning=in_slack))
        return found

    def _stray(self, where: str, warning: bool = False) -> Finding:
        return Finding("out_of_bounds_write", f"{self.name} was written {where}", warning)


def _repeated(byte: int, like: NDArray[np.unsignedinteger]) -> int:
    return int.from_bytes(bytes([byte]) * like.itemsize, "little")


def as_words(data: Bytes, dtype: DType) -> NDArray[np.unsignedinteger]:
    """One row of words per element."""
    return data.view(_WORDS[dtype.size]).reshape(-1, max(dtype.size // 8, 1))


def still_filled(data: Bytes, dtype: DType, fill: int) -> NDArray[np.intp]:
    """The flat indexes of the elements whose every byte is `fill`."""
    fill &= dtype.mask
    if data.size <= GUARD and bytes([fill]) * dtype.size not in data.tobytes():
        return _NOWHERE
    words = as_words(data, dtype)
    if data.size > GUARD and words.max() < _repeated(fill, words):  # usual for floats, and it takes half as long
        return _NOWHERE
    equal = words == _repeated(fill, words)
    return np.flatnonzero(equal if words.shape[1] == 1 else equal.all(axis=1))


def differing(first: Bytes, second: Bytes, dtype: DType) -> NDArray[np.intp]:
    """The flat indexes of the elements whose bits differ."""
    return np.flatnonzero((as_words(first, dtype) != as_words(second, dtype)).any(axis=1))
