"""Device tensors as ATK plugins expect them: a torch tensor that is itself the device's memory.

Here the two are apart, so edits made before the call are uploaded again, and after it results take the tensors' place.
"""

from __future__ import annotations

import ctypes
from dataclasses import dataclass
from typing import Any

import torch

from harness.backends.aclnn import abi
from harness.backends.aclnn.buffers import FILLS
from harness.backends.aclnn.call import Call
from harness.backends.aclnn.descriptors import DeviceTensor
from harness.compat.atk.acl_types import AclDataType, AclTensorStruct, number_of
from harness.compat.atk.provenance import Provenance
from harness.core.errors import CaseError
from harness.tensors.raw import bytes_of, same_bytes


@dataclass(eq=False)
class Mirror:
    device: DeviceTensor
    address: int  # as the plugin knows it
    host: torch.Tensor | None  # an output has none until a plugin asks for it
    version: int  # of `host` when it was uploaded; torch counts every edit in place
    result: torch.Tensor | None = None


class Memory:
    def __init__(self, call: Call, for_plugin: bool) -> None:
        self.provenance = Provenance()
        self.mirrors: dict[int | None, Mirror] = {}  # by handle
        self._call = call
        self._for_plugin = for_plugin

    def add(self, device: DeviceTensor, host: torch.Tensor | None = None, at: Any = None) -> AclTensorStruct:
        address = device.buffer.address if at is None else number_of(at)
        self.mirrors[abi.handle_of(device.pointer)] = Mirror(
            device, address, host, 0 if host is None else host._version
        )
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
                mirror.device.buffer.reset(FILLS[0])
                mirror.version = mirror.host._version

    def was_launched_with(self, mirror: Mirror) -> bool:
        return any(invocation.elements(mirror.device) is not None for invocation in self._call.invocations)

    def tensor(self, mirror: Mirror) -> torch.Tensor:
        """What the device holds: after a launch the result, and before it what was put there."""
        if self.was_launched_with(mirror):
            if mirror.result is None:
                result = self._call.read(mirror.device)
                mirror.result = result.clone() if self._for_plugin else result  # plugins mask results in place
                self.provenance.add(mirror.result, not self._is_only_an_input(mirror.device))
            return mirror.result
        if mirror.host is None:
            device = mirror.device
            fill = torch.full((device.dtype.size,), FILLS[0], dtype=torch.uint8).view(device.dtype.to_torch())
            mirror.host = fill.reshape(()).expand(device.shape).clone()
        return mirror.host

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

    def forget_results(self) -> None:
        for mirror in self.mirrors.values():
            mirror.result = None

    def current(self, tensor: torch.Tensor) -> torch.Tensor:
        """A tensor that the plugin kept from before the call, as it is now."""
        return next((self.tensor(mirror) for mirror in self.mirrors.values() if mirror.host is tensor), tensor)
