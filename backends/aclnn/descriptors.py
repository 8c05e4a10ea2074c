"""Host values as device descriptors, owned by one scope that releases them on every path."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from harness.backends.aclnn import abi
from harness.backends.aclnn.buffers import FILLS, Buffer, View
from harness.backends.aclnn.layouts import FORMATS_BY_RANK
from harness.backends.aclnn.runtime import Bytes, Runtime, TensorDescriptor
from harness.core import dtypes
from harness.core.case import Layout, Shape, contiguous_strides
from harness.core.dtypes import DType
from harness.core.errors import CaseError, briefly
from harness.core.signature import DESCRIPTOR_TYPES
from harness.tensors.raw import bytes_of


@dataclass(eq=False)
class DeviceTensor:
    """A tensor in device memory, and its `aclTensor*`."""

    buffer: Buffer
    descriptor: TensorDescriptor
    pointer: Any
    dynamic: bool = False
    formatted_by_rank: bool = False  # nobody stated its format, and it is not ND
    reported: Shape | None = None  # the shape that an operator gave it
    defined: NDArray[np.bool_] | bool = True  # which elements of an output count, in row-major order
    last_launch: Any = field(default=None, repr=False)  # the Invocation
    shape: Shape = field(init=False)  # after the call; differs from the descriptor's only when dynamic

    def __post_init__(self) -> None:
        self.shape = self.descriptor.shape

    @property
    def name(self) -> str:
        return self.buffer.name

    @property
    def dtype(self) -> DType:
        return self.descriptor.dtype

    @property
    def described_now(self) -> TensorDescriptor:
        if self.reported is None:
            return self.descriptor
        return replace(self.descriptor, shape=self.reported, strides=contiguous_strides(self.reported))


@dataclass(eq=False)
class DeviceTensorList:
    """Device tensors, and their `aclTensorList*`."""

    members: list[DeviceTensor]
    pointer: Any


class Descriptors:
    def __init__(self, runtime: Runtime, fill: int | None = None) -> None:
        self.fill = FILLS[0] if fill is None else fill  # of outputs
        self.formats_by_rank = False  # for a tensor with no format: torch_npu's choice, in place of ND
        self._spent: set[int] = set()
        self._runtime = runtime
        self._buffers: list[Buffer] = []
        self._owned: dict[int, str] = {}
        self._tensors: dict[int, list[DeviceTensor]] = {}
        self._labels: dict[int, Any] = {}

    def release(self) -> None:
        """Free everything, and only then raise the first failure."""
        for tensors in self._tensors.values():
            for tensor in tensors:
                tensor.last_launch = None  # a cycle would keep the host copies alive until the next collection
        failures = []
        while (self._owned or self._buffers) and not self._runtime.broken:
            try:
                if self._owned:
                    handle, kind = self._owned.popitem()
                    self._runtime.destroy(kind, handle)
                else:
                    self._buffers.pop().free()
            except CaseError as error:
                failures.append(error)
        if failures:
            raise failures[0]

    def buffer(self, name: str, view: View, content: Bytes | None, written: bool, fill: int) -> Buffer:
        buffer = Buffer(self._runtime, name, view, content, written)
        self._buffers.append(buffer)
        buffer.reset(fill)
        return buffer

    def tensor(
        self, name: str, shape: Shape, dtype: DType, layout: Layout, content: Bytes | None, written: bool
    ) -> DeviceTensor:
        strides = contiguous_strides(shape) if layout.strides is None else layout.strides
        if len(strides) != len(shape):
            raise CaseError(f"{name} has the shape {list(shape)} but {len(strides)} strides")
        if min(strides, default=0) < 0 or layout.offset < 0:
            raise CaseError(f"{name} has a negative stride or offset, which an aclTensor cannot have")
        stored = math.prod(layout.storage_shape) if layout.storage_shape else 0
        view = View(shape, dtype, strides, layout.offset, stored)
        buffer = self.buffer(name, view, content, written, self.fill)
        storage_shape = layout.storage_shape or (shape if view.is_dense else (view.size // dtype.size,))
        by_rank = FORMATS_BY_RANK.get(len(shape)) if self.formats_by_rank and not layout.format else None
        number = dtypes.FORMATS[layout.format or by_rank or "ND"]
        descriptor = TensorDescriptor(shape, dtype, strides, layout.offset, number, storage_shape, buffer.address)
        tensor = DeviceTensor(buffer, descriptor, None, formatted_by_rank=bool(by_rank))
        self.describe_afresh(tensor)
        return tensor

    def describe_afresh(self, tensor: DeviceTensor) -> None:
        """Give the tensor a new descriptor, with the shape it was made with."""
        handle = self._runtime.create_tensor(tensor.descriptor)
        self._tensors[handle] = [tensor]
        tensor.pointer = self._own("tensor", handle, tensor)

    def tensor_list(self, members: Sequence[DeviceTensor]) -> DeviceTensorList:
        # A list destroys its members, so it gets descriptors of its own: nothing can be freed twice.
        handles = (self._runtime.create_tensor(member.descriptor) for member in members)
        pointer = self._list("tensors", "tensor", handles, list(members))
        self._tensors[abi.handle_of(pointer) or 0] = list(members)
        return DeviceTensorList(list(members), pointer)

    def scalar(self, value: Any, dtype: DType | None = None) -> Any:
        """An `aclScalar*`; without a dtype it is a bool, int64, double or complex128, as torch_npu sends."""
        dtype = dtype or _natural_dtype(value)
        return self._own("scalar", self._runtime.create_scalar(_encode(value, dtype), dtype), (value, dtype))

    def scalar_list(self, members: Sequence[Any]) -> Any:
        """An `aclScalarList*` with copies of these `aclScalar*`."""
        return self._scalar_list([self._labels[abi.handle_of(member) or 0] for member in members])

    def _scalar_list(self, values: list[tuple[Any, DType]]) -> Any:
        handles = (self._runtime.create_scalar(_encode(value, dtype), dtype) for value, dtype in values)
        return self._list("scalars", "scalar", handles, values)

    def array(self, kind: str, values: Sequence[Any]) -> Any:
        """An `aclIntArray*`, `aclFloatArray*` or `aclBoolArray*`, for `ints`, `floats` or `bools`."""
        item_type = {"ints": "int64", "floats": "float", "bools": "bool"}[kind]
        items = [abi.plain(value, item_type).value for value in values]
        return self._own(kind, self._runtime.create_array(kind, items), items)

    def spend(self, arguments: Sequence[Any]) -> bool:
        """Note that phase one gets these, and may change them. Returns whether it has had any before."""
        handles = {handle for argument in arguments if (handle := self.handle(argument))}
        spent = not self._spent.isdisjoint(handles)
        self._spent |= handles
        return spent

    def copies(self, arguments: Sequence[Any], described: Mapping[DeviceTensor, TensorDescriptor]) -> list[Any]:
        """The arguments with new descriptors of the same memory and values. One that is passed twice stays one."""
        handles = [self.handle(argument) for argument in arguments]
        made = {handle: self._copy(handle, described) for handle in dict.fromkeys(handles) if handle}
        return [made[handle] if handle else argument for handle, argument in zip(handles, arguments, strict=True)]

    def destroy(self, arguments: Sequence[Any]) -> None:
        for argument in arguments:
            if handle := self.handle(argument):
                self._runtime.destroy(self._owned.pop(handle), handle)

    def _copy(self, handle: int, described: Mapping[DeviceTensor, TensorDescriptor]) -> Any:
        kind, label = self._owned[handle], self._labels[handle]
        if kind == "tensor":
            return self._own(kind, self._runtime.create_tensor(described[label]), label)
        if kind == "tensors":
            return self._list(kind, "tensor", (self._runtime.create_tensor(described[each]) for each in label), label)
        if kind == "scalar":
            return self.scalar(*label)
        return self._scalar_list(label) if kind == "scalars" else self.array(kind, label)

    def handle(self, argument: Any) -> int | None:
        """Of one of these descriptors."""
        handle = abi.handle_of(argument) if abi.type_of(argument) in DESCRIPTOR_TYPES else None
        return handle if handle in self._owned else None

    def scalar_dtype(self, argument: Any) -> DType | None:
        handle = self.handle(argument) if abi.type_of(argument) == "scalar" else None
        return self._labels[handle][1] if handle and self._owned[handle] == "scalar" else None

    def tensors_behind(self, argument: Any) -> list[DeviceTensor]:
        """The tensors that a C argument points at."""
        if abi.type_of(argument) not in ("tensor", "tensors", "pointer"):
            return []
        return self._tensors.get(abi.handle_of(argument) or 0, [])

    def typed(self, argument: Any) -> Any:
        """A `void*` to one of these descriptors as what it points at, so that a signature can be held against it."""
        if abi.type_of(argument) == "pointer" and argument.value in self._owned:
            return abi.pointer(self._owned[argument.value], argument.value)
        return argument

    def label(self, argument: Any) -> str:
        """A C argument as text for a person."""
        kind = abi.type_of(argument)
        if kind not in (*DESCRIPTOR_TYPES, "pointer"):
            return f"{kind} {argument.value!r}"
        handle = abi.handle_of(argument)
        if handle is None:
            return "NULL"
        if tensors := self.tensors_behind(argument):
            return f"{kind} " + "; ".join(_tensor_label(tensor) for tensor in tensors)
        return f"{kind} {self._labels.get(handle, hex(handle))}"

    def _own(self, kind: str, handle: int, label: Any) -> Any:
        self._owned[handle] = kind
        self._labels[handle] = label
        return abi.pointer(kind, handle)

    def _list(self, kind: str, member_kind: str, created: Iterator[int], label: Any) -> Any:
        members = []
        for member in created:
            self._owned[member] = member_kind  # ours until the list exists
            members.append(member)
        handle = self._runtime.create_list(kind, members)
        for member in members:
            del self._owned[member]
        return self._own(kind, handle, label)


def _tensor_label(tensor: DeviceTensor) -> str:
    descriptor = tensor.descriptor
    text = f"{tensor.name}: {descriptor.dtype} {list(descriptor.shape)} {dtypes.FORMAT_NAMES[descriptor.format]}"
    if not tensor.buffer.view.is_dense:
        text += f" strides {list(descriptor.strides)} offset {descriptor.offset}"
    return text


def _natural_dtype(value: Any) -> DType:
    if isinstance(value, bool):
        return dtypes.BOOL
    if isinstance(value, int):
        return dtypes.INT64 if value < 2**63 else dtypes.parse("uint64")
    return dtypes.COMPLEX128 if isinstance(value, complex) else dtypes.FP64


def _encode(value: Any, dtype: DType) -> bytes:
    if not isinstance(value, int | float | complex) or (isinstance(value, complex) and dtype.kind != "complex"):
        raise CaseError(f"{briefly(value)} cannot be passed as a {dtype} scalar")
    if dtype.is_integer:
        assert not isinstance(value, complex)
        if not abs(value) < math.inf or not abi.fits(int(value), dtype.name):
            raise CaseError(f"{value} does not fit a scalar of type {dtype}")
        return int(value).to_bytes(dtype.size, "little", signed=dtype.kind == "int")
    wide = torch.tensor(value, dtype=torch.complex128 if dtype.kind == "complex" else torch.float64)
    return bytes_of(wide.to(dtype.to_torch())).tobytes()
