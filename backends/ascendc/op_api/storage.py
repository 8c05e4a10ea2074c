"""The memory behind the tensors of one call: the caller's, intermediate results, and values from the host."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from harness.backends.aclnn.buffers import FILLS
from harness.backends.aclnn.host_runtime import HostRuntime
from harness.backends.ascendc.arguments import Operand, is_dense
from harness.backends.ascendc.kernel.constants import dtype_bits, dtype_names
from harness.backends.ascendc.kernel_call import MOST_BYTES
from harness.backends.ascendc.memory import junk
from harness.backends.ascendc.op_api.protocol import Request, Tensor
from harness.core import dtypes
from harness.core.case import span
from harness.core.errors import DeviceFailure, Unverified


@dataclass
class _Block:
    name: str
    bytes: torch.Tensor  # a view, with room for the allocator's padding after it
    is_written: bool
    on_host: bool = False


class Storages:
    def __init__(self, runtime: HostRuntime, request: Request, described: Sequence[Mapping[str, Any]]) -> None:
        self._described = described
        self._blocks: dict[int, _Block] = {}
        for passed in request.tensors:
            one = passed.descriptor
            size = one.dtype.bytes_for(max(span(one.shape, one.strides, one.offset), math.prod(one.storage_shape)))
            number = request.addresses.index(one.address)
            if number not in self._blocks or size > len(self._blocks[number].bytes):
                self._blocks[number] = _Block(passed.name, runtime.memory(one.address, size), is_written=True)
        self._callers = len(self._blocks)

    def find_unwritten(self, outputs: Sequence[str]) -> None:
        """A header has no roles: one of these is a pure output where it holds nothing but the prefill."""
        for block in (self._blocks[number] for number in range(self._callers)):
            if block.name.partition("[")[0] in outputs:
                block.is_written = not any((block.bytes.numpy() == fill).all() for fill in FILLS)

    def note_written(self, tensor: Tensor) -> bool:
        """Returns whether it had content before."""
        block, _ = self._locate(tensor)
        before, block.is_written = block.is_written, True
        return before

    def is_callers(self, tensor: Tensor) -> bool:
        return self._root(tensor.storage)[0] < self._callers

    def operand(self, tensor: Tensor, name: str) -> Operand:
        """As a kernel gets it: its storage shape from its first element on, whatever its strides."""
        block, start = self._locate(tensor)
        size = _size(math.prod(tensor.storage_shape), tensor.dtype)
        strides = None if is_dense(tensor.shape, tensor.strides) else tensor.strides
        return Operand(
            block.name or name,
            block.bytes[start : start + size],
            tensor.dtype,
            tensor.format,
            tensor.original_shape,
            tensor.storage_shape,
            on_host=block.on_host,
            strides=strides,
        )

    def view(self, tensor: Tensor) -> torch.Tensor:
        """Its elements, where they lie."""
        if tensor.dtype not in dtypes.BY_ACL:
            raise Unverified(f"a stand-in for DT_{dtype_names()[tensor.dtype]} is not modelled")
        dtype = dtypes.BY_ACL[tensor.dtype]
        block, start = self._locate(tensor)
        size = span(tensor.shape, tensor.strides, 0) * dtype.size if math.prod(tensor.shape) else 0
        if min((start, *tensor.shape, *tensor.strides)) < 0 or (size and start + size > len(block.bytes)):
            text = f"a view of shape {list(tensor.shape)} reaches past the {len(block.bytes):,} bytes"
            raise DeviceFailure(f"{text} of {block.name or 'an intermediate tensor'}")
        if not size:
            return torch.empty(tensor.shape, dtype=dtype.to_torch())
        return block.bytes[start : start + size].view(dtype.to_torch()).as_strided(tensor.shape, tensor.strides)

    def _locate(self, tensor: Tensor) -> tuple[_Block, int]:
        """Its block, and the byte at which its first element lies."""
        number, start = self._root(tensor.storage)
        if number not in self._blocks:
            self._blocks[number] = _allocate(self._described[number])
        offset = self._described[tensor.storage]["offset"] + tensor.offset
        return self._blocks[number], start + _size(offset, tensor.dtype)

    def _root(self, number: int) -> tuple[int, int]:
        """ViewCopy moves a storage into an output, and a function may give one the address of another."""
        start = 0
        for _ in self._described:
            storage = self._described[number]
            if "data" in storage or storage.get("lies_in") == number:
                return number, start
            if "lies_in" not in storage:
                break
            number, start = storage["lies_in"], start + storage["start"]
        raise Unverified("a tensor at an address that the executor did not allocate is not modelled")


def _allocate(storage: Mapping[str, Any]) -> _Block:
    data = bytes.fromhex(storage.get("data", ""))
    size = max(storage["bytes"], len(data))
    if size > MOST_BYTES:
        raise DeviceFailure(f"the aclnn function allocated a tensor of {size:,} bytes")
    block = junk(size)[:size]
    block.numpy()[: len(data)] = np.frombuffer(data, np.uint8)
    return _Block("", block, is_written=bool(data), on_host=bool(data))


def _size(count: int, dtype: int) -> int:
    return (count * dtype_bits().get(dtype, 0) + 7) // 8
