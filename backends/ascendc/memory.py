"""The global memory of one launch: what each kernel argument points at, and the regions that the kernel may touch."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch

from harness.backends.aclnn.buffers import FILLS
from harness.backends.ascendc.arguments import Arguments, Operand, address_of
from harness.backends.ascendc.host.definition import Definition, Port
from harness.backends.ascendc.launch import Region, Role
from harness.core.case import Shape
from harness.core.errors import DeviceFailure
from harness.tensors.raw import bytes_of

_SHAPE_WORDS = 9  # for a computed shape: its rank, and eight sizes
_SPARE = 128  # bytes after a block of ours, which cover the allocator's padding


class LaunchMemory:
    def __init__(
        self, definition: Definition, arguments: Arguments, needs_atomic: bool, has_content: Collection[int]
    ) -> None:
        """`has_content` holds the addresses of outputs that are defined before the launch."""
        self._has_content = has_content
        self._inputs = list(zip(definition.inputs, arguments.inputs, strict=True))
        self._outputs = list(zip(definition.outputs, arguments.outputs, strict=True))
        self._needs_atomic = needs_atomic
        self._computed = [members for port, members in self._outputs if port.shape_is_computed]
        self._regions: dict[int, Region] = {}
        self._blocks: list[torch.Tensor] = []
        self._dense: dict[Operand | int, torch.Tensor] = {}
        self._copied_back: list[tuple[torch.Tensor, torch.Tensor]] = []

    @property
    def regions(self) -> list[Region]:
        return list(self._regions.values())

    def tensor_addresses(self) -> list[int | None]:
        """The kernel's arguments, up to the workspace. Outputs get their initial values."""
        addresses = [self._address(port, members, Role.INPUT) for port, members in self._inputs]
        for port, members in self._outputs:
            is_filled = bool(port.initial_values) and self._needs_atomic
            for one in members if is_filled else ():
                _fill(self.dense(one), port, one.dtype)
            addresses.append(self._address(port, members, Role.IN_OUT if is_filled else Role.OUTPUT))
        if self._computed:
            self._shapes = self.block(
                "the computed shapes", b"\xff" * 8 * _SHAPE_WORDS * len(self._computed), Role.OUTPUT
            )
            addresses.append(self._shapes.data_ptr())
        return addresses

    def computed_shapes(self) -> Iterator[tuple[Operand, Shape]]:
        """Those that the kernel wrote."""
        for position, members in enumerate(self._computed):
            head, *sizes = map(int, self._shapes.numpy().view(np.uint64)[position * _SHAPE_WORDS :][:_SHAPE_WORDS])
            rank, mask = head & 0x7FFFFFFF, 2**64 - 1 if head & 0x80000000 else 2**32 - 1
            for one in members[:1]:
                if rank >= _SHAPE_WORDS:
                    raise DeviceFailure(f"the kernel wrote no shape for {one.name}, whose shape it computes")
                yield one, tuple(size & mask for size in sizes[:rank])

    def _address(self, port: Port, members: Sequence[Operand], role: Role) -> int | None:
        if port.presence == "list" and not port.passed_as:
            return self._tensor_list(port.name, members, role)
        return self._tensor(members[0], role) if members else None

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

    def _tensor(self, operand: Operand, role: Role) -> int:
        """The address of its elements in row-major order, which are a copy where they do not lie so."""
        elements = self.dense(operand)
        if role != Role.INPUT and elements is not operand.elements:
            self._copied_back.append((operand.elements, elements))
        role = Role.IN_OUT if role == Role.OUTPUT and operand.address in self._has_content else role
        return self.add(operand.name, address_of(elements), operand.size, role)

    def _tensor_list(self, name: str, members: Sequence[Operand], role: Role) -> int:
        """A descriptor in 64-bit words: where the addresses begin; each rank with its shape; the addresses."""
        shapes = [
            word
            for index, one in enumerate(members)
            for word in (len(one.shape) | (index or len(members)) << 32, *(one.shape or (0xFFFFFFFF,)))
        ]
        words = [8 * (1 + len(shapes)), *shapes, *(self._tensor(one, role) for one in members)]
        return self.block(f"the list {name}", np.array(words, np.uint64).tobytes()).data_ptr()

    def dense(self, operand: Operand) -> torch.Tensor:
        elements = operand.elements
        if not operand.needs_copy:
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
        self._blocks.append(junk(size))
        return self._blocks[-1]


def junk(size: int) -> torch.Tensor:
    """Undefined memory of at least this many bytes."""
    return torch.full((size + -size % 16 + _SPARE,), FILLS[0], dtype=torch.uint8)


def _fill(elements: torch.Tensor, port: Port, dtype: int) -> None:
    """InitValue: the bits of one value, in the type that it names, over the whole output."""
    listed = port.dtypes or port.any_dtypes
    type_name, value = port.initial_values[
        min(listed.index(dtype) if dtype in listed else 0, len(port.initial_values) - 1)
    ]
    target = bytes_of(elements)
    target[:] = np.resize(np.array([value]).astype(type_name).view(np.uint8), target.size)
