"""Device tensors as ATK plugins expect them: a torch tensor that is itself the device's memory.

Here the two are apart, so edits made before the call are uploaded again, and after it results take the tensors' place.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch

from harness.backends.aclnn import abi
from harness.backends.aclnn.buffers import FILLS
from harness.backends.aclnn.call import Call
from harness.backends.aclnn.descriptors import DeviceTensor
from harness.backends.aclnn.invocation import Invocation
from harness.backends.aclnn.prefill import Indexes
from harness.compat.atk.acl_types import AclDataType, AclTensorStruct, number_of
from harness.core.errors import CaseError
from harness.tensors.raw import bytes_of, same_bytes


@dataclass(eq=False)
class Mirror:
    device: DeviceTensor
    address: int  # as the plugin knows it
    host: torch.Tensor | None  # an output has none until a plugin asks for it
    version: int  # of `host` when it was uploaded; torch counts every edit in place
    number: int  # in the order in which the executor made them
    result: torch.Tensor | None = None


@dataclass(frozen=True)
class Reading:
    """What the executor was given when it read a tensor after a launch."""

    device: DeviceTensor
    values: torch.Tensor
    is_result: bool  # not an input in which the operator had no say
    stale: Indexes | None  # the elements that still held the prefill


class Memory:
    def __init__(self, call: Call, for_plugin: bool) -> None:
        self.mirrors: dict[int | None, Mirror] = {}  # by handle
        self.readings: dict[tuple[int, int], Reading] = {}  # by the launches so far and the mirror's number
        self.first_launches: dict[int, int] = {}  # by the mirror's number
        self._launches = 0
        self._call = call
        self._for_plugin = for_plugin

    def add(self, device: DeviceTensor, host: torch.Tensor | None = None, at: Any = None) -> AclTensorStruct:
        address = device.buffer.address if at is None else number_of(at)
        version = 0 if host is None else host._version
        self.mirrors[abi.handle_of(device.pointer)] = Mirror(device, address, host, version, len(self.mirrors))
        shape, dtype = torch.Size(device.descriptor.shape), AclDataType(device.dtype.acl)
        return AclTensorStruct(
            device.pointer, ctypes.c_void_p(address), shape, dtype, data_size=device.buffer.view.size
        )

    def mirror_of(self, struct: Any) -> Mirror:
        pointer = struct.tensor if isinstance(struct, AclTensorStruct) else struct
        is_pointer = abi.type_of(pointer) in ("tensor", "pointer")
        if is_pointer and (mirror := self.mirrors.get(abi.handle_of(pointer))):
            return mirror
        shown = "a NULL pointer" if is_pointer and not pointer else repr(struct)
        raise CaseError(f"the device executor takes {shown} for a tensor")

    def upload_edits(self) -> None:
        for mirror in self.mirrors.values():
            if mirror.host is not None and mirror.host._version != mirror.version:
                mirror.device.buffer.content = bytes_of(mirror.host.cpu())
                mirror.device.buffer.reset(self._call.descriptors.fill)
                mirror.version = mirror.host._version

    def note_launch(self, invocation: Invocation | None) -> None:
        self._launches += 1
        for mirror in self.mirrors.values():
            mirror.result = None
            if invocation and invocation.elements(mirror.device) is not None:
                self.first_launches.setdefault(mirror.number, self._launches)

    def was_launched_with(self, mirror: Mirror) -> bool:
        return self.first_launches.get(mirror.number, self._launches + 1) <= self._launches

    def tensor(self, mirror: Mirror) -> torch.Tensor:
        """What the device holds: after a launch the result, and before it what was put there."""
        if self.was_launched_with(mirror):
            if mirror.result is None:
                mirror.result = self._read(mirror)
            return mirror.result
        if mirror.host is None:
            device = mirror.device
            fill = torch.full((device.dtype.size,), FILLS[0], dtype=torch.uint8).view(device.dtype.to_torch())
            mirror.host = fill.reshape(()).expand(device.shape).clone()
        return mirror.host

    def is_as_read(self, tensor: torch.Tensor) -> bool:
        """Whether this is an operator's result, just as the device gave it."""
        mirror = next((mirror for mirror in self.mirrors.values() if mirror.result is tensor), None)
        if mirror is None or not (reading := self.readings[self._launches, mirror.number]).is_result:
            return False
        # torch counts its own edits, and only the bytes tell of one through NumPy.
        return tensor is reading.values or (
            not tensor._version and same_bytes(bytes_of(tensor), bytes_of(reading.values))
        )

    def _read(self, mirror: Mirror) -> torch.Tensor:
        device = mirror.device
        values, stale = self._call.read(device), device.last_launch.stale.get(device)
        if self._for_plugin:
            values = values.clone()  # a later launch may write to the same memory
        is_result = not self._is_only_an_input(device)
        self.readings[self._launches, mirror.number] = Reading(device, values, is_result, stale and stale.indexes)
        return values.clone() if self._for_plugin else values  # plugins mask results in place

    def _is_only_an_input(self, tensor: DeviceTensor) -> bool:
        """Whether the operator surely had no say in what the tensor holds."""
        content = tensor.buffer.content
        for invocation in self._call.invocations:
            operator, after = invocation.operator, invocation.elements(tensor)
            if after is None:
                continue
            if content is None or not same_bytes(content, after):
                return False
            if operator.signature is None or operator.likely_outputs:  # the roles are a guess
                return False
            for parameter, argument in zip(operator.signature.parameters, invocation.arguments, strict=True):
                if parameter.is_written and tensor in self._call.descriptors.tensors_behind(argument):
                    return False
        return True

    def current(self, tensor: torch.Tensor) -> torch.Tensor:
        """A tensor that the plugin kept from before the call, as it is now."""
        return next((self.tensor(mirror) for mirror in self.mirrors.values() if mirror.host is tensor), tensor)


class ReplayedMemory(Memory):
    """For a second run of the executor, in which nothing is launched and it reads what `alter` makes of the first."""

    def __init__(self, call: Call, first: Memory, alter: Callable[[Reading], torch.Tensor]) -> None:
        super().__init__(call, for_plugin=True)
        self.first_launches = first.first_launches
        self.readings = first.readings
        self._alter = alter

    def _read(self, mirror: Mirror) -> torch.Tensor:
        reading = self.readings[self._launches, mirror.number]
        return self._alter(reading) if reading.is_result else reading.values.clone()
