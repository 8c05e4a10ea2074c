"""The ACL runtime in host memory: allocations, descriptor handles and a queue of launches."""

from __future__ import annotations

import bisect
import ctypes
import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch

from harness.backends.aclnn.runtime import Bytes, Runtime, TensorDescriptor
from harness.core.case import Shape, span
from harness.core.dtypes import DType
from harness.core.errors import CaseError, OutOfMemory
from harness.tensors import coded
from harness.tensors.raw import tensor_of


class _Block(NamedTuple):
    tensor: torch.Tensor
    array: Bytes  # the same memory
    size: int


class HostRuntime(Runtime):
    def __init__(self) -> None:
        self.scalar_bytes: dict[int, tuple[DType, bytes]] = {}  # as each was created, by its handle
        self._blocks: dict[int, _Block] = {}
        self._starts: list[int] = []  # the blocks' addresses, sorted
        self._handles: dict[int, tuple[str, Any]] = {}
        self._numbers = itertools.count(0x1000, 0x10)
        self._queue: list[Callable[[], None]] = []

    @property
    def live(self) -> int:
        """How many allocations, descriptors and executors have not been released."""
        return len(self._blocks) + len(self._handles)

    def malloc(self, size: int) -> int:
        if size >= 2**62:  # torch cannot even be asked
            raise OutOfMemory(size)
        # torch aligns to 64 bytes, and with a multiple of 16 the block can be viewed as any dtype.
        tensor = torch.empty(size + -size % 16, dtype=torch.uint8)
        address = tensor.data_ptr()
        self._blocks[address] = _Block(tensor, tensor.numpy(), size)
        bisect.insort(self._starts, address)
        return address

    def free(self, address: int) -> None:
        del self._blocks[address]
        self._starts.remove(address)

    def memset(self, address: int, value: int, size: int) -> None:
        self.download(address, size).fill(value)

    def upload(self, address: int, data: Bytes) -> None:
        self.download(address, data.size)[:] = data

    def download(self, address: int, size: int) -> Bytes:
        block, start = self._locate(address, size)
        return block.array[start : start + size]

    def memory(self, address: int, size: int) -> torch.Tensor:
        """The bytes themselves, as far as their allocation goes."""
        block, start = self._locate(address, 0)
        return block.tensor[start : min(start + size, block.size)]

    def _locate(self, address: int, size: int) -> tuple[_Block, int]:
        if index := bisect.bisect_right(self._starts, address):
            base = self._starts[index - 1]
            block = self._blocks[base]
            if address + size <= base + block.size:
                return block, address - base
        raise CaseError(f"{size} bytes at {address:#x} are not in device memory")

    def create_tensor(self, descriptor: TensorDescriptor) -> int:
        return self.create("tensor", descriptor)

    def create_scalar(self, value: bytes, dtype: DType) -> int:
        handle = self.create("scalar", tensor_of(np.frombuffer(value, np.uint8).copy(), (), dtype).item())
        self.scalar_bytes[handle] = (dtype, value)
        return handle

    def create_array(self, kind: str, values: Sequence[Any]) -> int:
        return self.create(kind, [ctypes.c_float(v).value for v in values] if kind == "floats" else list(values))

    def create_list(self, kind: str, members: Sequence[int]) -> int:
        return self.create(kind, list(members))

    def create(self, kind: str, content: Any) -> int:
        handle = next(self._numbers)
        self._handles[handle] = (kind, content)
        return handle

    def destroy(self, kind: str, handle: int) -> None:
        content = self.content(kind, handle)
        del self._handles[handle]
        self.scalar_bytes.pop(handle, None)
        for member in content if kind in ("tensors", "scalars") else ():
            self.destroy(kind[:-1], member)

    def content(self, kind: str, handle: int) -> Any:
        found, content = self._handles.get(handle, (None, None))
        if found != kind:
            raise CaseError(f"{handle:#x} is not a live {kind} descriptor")
        return content

    def view_shape(self, handle: int) -> Shape:
        return self.content("tensor", handle).shape

    def reshape(self, handle: int, shape: Shape, strides: Shape) -> None:
        self._handles[handle] = (
            "tensor",
            replace(self.content("tensor", handle), shape=shape, strides=strides),
        )

    def view(self, handle: int) -> torch.Tensor:
        """The tensor behind a descriptor. Its storage is the whole allocation, as on a device.

        That of a coded dtype is a decoded copy, which `write_back` stores.
        """
        descriptor: TensorDescriptor = self.content("tensor", handle)
        size = descriptor.dtype.size
        count = span(descriptor.shape, descriptor.strides, descriptor.offset)
        block, start = self._locate(descriptor.address, descriptor.dtype.bytes_for(count))
        if descriptor.dtype.is_coded:
            storage, start = (
                coded.decode(coded.unpack(block.array[start:], descriptor.dtype, count), descriptor.dtype),
                0,
            )
        else:
            storage = block.tensor.view(descriptor.dtype.to_torch())
        tensor = storage.as_strided(descriptor.shape, descriptor.strides, start // size + descriptor.offset)
        tensor.descriptor = descriptor  # type: ignore[attr-defined]
        return tensor

    def write_back(self, tensor: torch.Tensor) -> None:
        """Store what was written to the view of a coded tensor. What lies between its elements is kept."""
        descriptor: TensorDescriptor = tensor.descriptor  # type: ignore[attr-defined]
        dtype, count = descriptor.dtype, span(descriptor.shape, descriptor.strides, descriptor.offset)
        stored = self.download(descriptor.address, dtype.bytes_for(count))
        codes = coded.unpack(stored, dtype, count)
        places = torch.from_numpy(codes).as_strided(descriptor.shape, descriptor.strides, descriptor.offset)
        places.copy_(torch.from_numpy(coded.encode(tensor, dtype)))
        stored[:] = coded.pack(codes, dtype)

    def enqueue(self, work: Callable[[], None]) -> None:
        self._queue.append(work)

    def synchronize(self) -> None:
        queue, self._queue = self._queue, []
        for work in queue:
            work()
