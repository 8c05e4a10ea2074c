"""The C libraries that `acl_wrapper` exposes, for plugins that make descriptors or copy memory themselves.

Everything goes through the running case's call path, so it is checked and released like the rest.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import torch

from harness.backends.emulator.runtime import EmulatedRuntime
from harness.compat.atk.acl_types import INT4, AclrtMemcpyKind, AclTensorStruct, number_of, running_backend
from harness.compat.atk.memory import Mirror
from harness.compat.atk.pyaclnn import format_name
from harness.core import dtypes
from harness.core.case import Layout, contiguous_strides, span
from harness.core.dtypes import DType
from harness.core.errors import CaseError, Unverified
from harness.registry.backend import Slot
from harness.tensors.raw import bytes_of

_INT4 = DType("int4", "int8", INT4, 1, "int")
_PHASE_ONE = "GetWorkspaceSize"


class Nnopbase:
    def create_acl_tensor(self, tensor: torch.Tensor, fmt: Any = None, storage_shape: Any = None) -> AclTensorStruct:
        return running_backend().torch_tensor_to_acl(tensor, fmt, storage_shape)

    def create_int4_acl_tensor(
        self, tensor: torch.Tensor, fmt: Any = None, storage_shape: Any = None
    ) -> AclTensorStruct:
        """The tensor's values, two to a byte with the first in the low half, described as int4."""
        backend = running_backend()
        if isinstance(backend.call.runtime, EmulatedRuntime):
            raise Unverified("the emulator has no int4 tensors, so nothing was compared")
        nibbles = torch.nn.functional.pad(tensor.cpu().flatten().to(torch.uint8) & 0xF, (0, tensor.numel() % 2))
        packed = nibbles[0::2] | nibbles[1::2] << 4
        layout = Layout(None if fmt is None else format_name(fmt), storage_shape=tuple(packed.shape))
        device = backend.call.place(packed, "int4 tensor", layout)
        shape = tuple(tensor.shape)
        stored = shape if storage_shape is None else tuple(storage_shape)
        device.descriptor = replace(
            device.descriptor, shape=shape, dtype=_INT4, strides=contiguous_strides(shape), storage_shape=stored
        )
        backend.call.descriptors.describe_afresh(device)
        return backend.memory.add(device, packed)

    def create_acl_scalar(self, value: Any, dtype: Any) -> Any:
        return running_backend().call.descriptors.scalar(value, _dtype(dtype))

    def create_x_list(self, items: Sequence[Any]) -> Any:
        return running_backend().pack(items)

    def aclCreateTensor(
        self,
        sizes: Any,
        rank: Any,
        data_type: Any,
        strides: Any,
        offset: Any,
        fmt: Any,
        storage_sizes: Any,
        storage_rank: Any,
        address: Any,
    ) -> Any:
        backend = running_backend()
        shape, dtype = _numbers(sizes, rank), _dtype(data_type)
        layout = Layout(
            format_name(fmt),
            _numbers(strides, rank) if strides else contiguous_strides(shape),
            number_of(offset),
            _numbers(storage_sizes, storage_rank) or None,
        )
        assert layout.strides is not None
        name = f"tensor{len(backend.memory.mirrors)}"
        storage = _storage_at(number_of(address))
        if storage is None:
            return backend.memory.add(backend.call.allocate(name, Slot(shape, dtype), layout), at=address).tensor
        if span(shape, layout.strides, layout.offset) * dtype.size > storage.numel():
            raise CaseError(f"aclCreateTensor: {list(shape)} with these strides reaches past the tensor's memory")
        elements = storage[: storage.numel() // dtype.size * dtype.size].view(dtype.to_torch())
        host = elements.as_strided(shape, layout.strides, elements.storage_offset() + layout.offset)
        return backend.memory.add(backend.call.place(host, name, layout), host, at=address).tensor


class Ascendcl:
    def aclrtMalloc(self, pointer: Any, size: Any, policy: Any = None) -> int:
        backend = running_backend()
        room = backend.call.allocate("aclrtMalloc", Slot((number_of(size),), dtypes.parse("uint8")), Layout())
        _store(pointer, backend.memory.add(room).addr.value)
        return 0

    def aclrtMemcpy(self, destination: Any, room: Any, source: Any, size: Any, kind: Any) -> int:
        count = number_of(size)
        if count > number_of(room):
            raise CaseError(f"aclrtMemcpy: {count} bytes do not fit into {number_of(room)}")
        if not count:
            return 0
        kind = AclrtMemcpyKind(number_of(kind)).name.removeprefix("ACL_MEMCPY_")
        data = _device_bytes(source, count) if kind.startswith("DEVICE") else ctypes.string_at(source, count)
        if kind.endswith("HOST"):
            ctypes.memmove(destination, data, count)
            return 0
        target = _storage_of(running_backend().memory.tensor(_mirror_at(number_of(destination))))
        target[:count] = torch.frombuffer(bytearray(data), dtype=torch.uint8)
        return 0

    def aclrtCreateStream(self, pointer: Any) -> int:
        """The call path has its own stream, and every launch is synchronised."""
        return 0

    def aclrtSynchronizeStream(self, stream: Any) -> int:
        return 0

    def aclrtFree(self, address: Any) -> int:
        """Memory is released when the case ends."""
        return 0


class Aclnn:
    """Operators by their C names. The two phases work as in C, except that a refusal raises."""

    def bind_function(self, name: str, argtypes: Any = None, restype: Any = None) -> Callable[..., int]:
        return getattr(self, name)

    def __getattr__(self, name: str) -> Callable[..., int]:
        if not name.startswith("acl"):
            raise AttributeError(name)
        return partial(_phase_one, name.removesuffix(_PHASE_ONE)) if name.endswith(_PHASE_ONE) else _phase_two


class Acl:
    def data_type_size(self, data_type: Any) -> int:
        return 1 if number_of(data_type) == INT4 else _dtype(data_type).size


def _phase_one(op: str, *arguments: Any) -> int:
    """The workspace is the call path's business, so the plugin is told that it needs none."""
    *operands, workspace_size, _executor = arguments
    running_backend().plan(operands, op)
    _store(workspace_size, 0)
    return 0


def _phase_two(*arguments: Any) -> int:
    running_backend().aclnn_x()
    return 0


def _store(pointer: Any, value: int) -> None:
    ctypes.cast(pointer, ctypes.POINTER(ctypes.c_uint64))[0] = value


def _numbers(array: Any, count: Any) -> tuple[int, ...]:
    return tuple(int(array[index]) for index in range(number_of(count)))


def _dtype(data_type: Any) -> DType:
    if number_of(data_type) not in dtypes.BY_ACL:
        raise CaseError(f"{data_type!r} is not a supported aclDataType")
    return dtypes.BY_ACL[number_of(data_type)]


def _mirror_at(address: int) -> Mirror:
    """The newest descriptor of that memory, preferring one that the operator was given."""
    memory = running_backend().memory
    found = [mirror for mirror in reversed(memory.mirrors.values()) if mirror.address == address]
    if not found:
        raise CaseError(f"{address:#x} is not the address of one of this case's tensors")
    return max(found, key=memory.was_launched_with)


def _storage_at(address: int) -> torch.Tensor | None:
    """The bytes from this address on, of an input or a descriptor; None for memory that nothing has written."""
    backend = running_backend()
    for value in backend.input_data.values():
        if isinstance(value, torch.Tensor) and value.data_ptr() == address:
            return _storage_of(value.cpu())
    host = _mirror_at(address).host
    return None if host is None else _storage_of(host.cpu())


def _storage_of(tensor: torch.Tensor) -> torch.Tensor:
    count = tensor.untyped_storage().nbytes() // tensor.element_size() - int(tensor.storage_offset())
    return tensor.detach().as_strided((count,), (1,)).view(torch.uint8)


def _device_bytes(address: Any, count: int) -> bytes:
    memory = running_backend().memory
    mirror = _mirror_at(number_of(address))
    view = mirror.device.buffer.view
    if count > view.size:
        raise CaseError(f"aclrtMemcpy: {count} bytes are more than {mirror.device.name} holds")
    tensor = memory.tensor(mirror)
    storage = torch.zeros(view.size // view.dtype.size, dtype=tensor.dtype)
    storage.as_strided(view.shape, view.strides, view.offset).copy_(tensor)
    return bytes_of(storage)[:count].tobytes()
