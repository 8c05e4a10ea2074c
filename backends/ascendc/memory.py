"""The global memory of one launch: what each kernel argument points at, and the regions that the kernel may touch."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from harness.backends.aclnn.buffers import FILLS
from harness.backends.ascendc.arguments import Operand
from harness.backends.ascendc.launch import Region, Role

_SPARE = 128  # bytes after a block of ours, which cover the allocator's padding


class LaunchMemory:
    def __init__(self) -> None:
        self._regions: dict[int, Region] = {}
        self._blocks: list[torch.Tensor] = []
        self._dense: dict[Operand | int, torch.Tensor] = {}
        self._copied_back: list[tuple[torch.Tensor, torch.Tensor]] = []

    @property
    def regions(self) -> list[Region]:
        return list(self._regions.values())

    def add(self, name: str, address: int, size: int, role: Role) -> int:
        """Memory that is passed twice, as an input and as an output, is one region."""
        if earlier := self._regions.get(address):
            role = role if role == earlier.role else Role.IN_OUT
            self._regions[address] = replace(earlier, size=max(size, earlier.size), role=role)
        else:
            self._regions[address] = Region(name, address, size, role)
        return address

    def block(self, name: str, content: bytes, role: Role = Role.INPUT, zeros_after: int = 0) -> torch.Tensor:
        block = self._allocate(len(content) + zeros_after)
        block.numpy()[: len(content) + zeros_after] = np.frombuffer(content + bytes(zeros_after), np.uint8)
        self.add(name, block.data_ptr(), len(content), role)
        return block

    def tensor(self, operand: Operand, role: Role) -> int:
        """The address of its elements in row-major order, which are a copy where they do not lie so."""
        elements = self.dense(operand)
        if role != Role.INPUT and elements is not operand.elements:
            self._copied_back.append((operand.elements, elements))
        size = math.prod(operand.storage_shape) * elements.element_size()
        # torch gives an empty tensor no address.
        address = elements.untyped_storage().data_ptr() + int(elements.storage_offset()) * elements.element_size()
        return self.add(operand.name, address, size, role)

    def tensor_list(self, name: str, members: Sequence[Operand], role: Role) -> int:
        """A descriptor in 64-bit words: where the addresses begin; each rank with its shape; the addresses."""
        shapes = [
            word
            for index, one in enumerate(members)
            for word in (len(one.shape) | (index or len(members)) << 32, *(one.shape or (0xFFFFFFFF,)))
        ]
        words = [8 * (1 + len(shapes)), *shapes, *(self.tensor(one, role) for one in members)]
        return self.block(f"the list {name}", np.array(words, np.uint64).tobytes()).data_ptr()

    def dense(self, operand: Operand) -> torch.Tensor:
        elements = operand.elements
        if operand.handle is not None and (operand.is_blocked or elements.is_contiguous()):
            return elements
        key = operand.handle or operand
        if key not in self._dense:
            size = elements.numel() * elements.element_size()
            self._dense[key] = self._allocate(size)[:size].view(elements.dtype).view(elements.shape).copy_(elements)
        return self._dense[key]

    def copy_back(self) -> None:
        for strided, dense in self._copied_back:
            strided.copy_(dense)

    def _allocate(self, size: int) -> torch.Tensor:
        self._blocks.append(torch.full((size + -size % 16 + _SPARE,), FILLS[0], dtype=torch.uint8))
        return self._blocks[-1]
