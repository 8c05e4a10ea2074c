"""One card, through the ACL runtime."""

from __future__ import annotations

import ctypes
import os
import re
from collections.abc import Callable, Sequence
from ctypes import byref, c_int64, c_uint32, c_uint64, c_void_p
from functools import cached_property
from typing import Any

import numpy as np

from harness.backends.aclnn.runtime import Bytes, Operator, Runtime, TensorDescriptor
from harness.backends.cann.acl import Acl
from harness.backends.cann.installation import KERNEL_PATH, Installation
from harness.backends.cann.library import ITEM_TYPES, KINDS, array_deleter
from harness.backends.cann.operators import CannOperator, OperatorSearch
from harness.core.case import Shape
from harness.core.dtypes import DType
from harness.core.errors import CaseError, DeviceFailure, HarnessError, OutOfMemory, Unverified
from harness.registry.names import Registry

_REPEAT_INITIALIZE = 100002
_HUGE_FIRST = 0
_HOST_TO_DEVICE, _DEVICE_TO_HOST = 1, 2
_OPT_DETERMINISTIC = 0
_EVENT_TIME_LINE = 8
_NO_TIMEOUT = -1
_UNPADDED_CHIPS = re.compile(r"Ascend(950|910_95)", re.IGNORECASE)
# A card that cannot give this much is full, whatever the case's size.
_LARGE_REQUEST = 256 * 2**20


class CannRuntime(Runtime):
    def __init__(self, installation: Installation, card: int, deterministic: bool = False) -> None:
        """Initialises ACL, after which this process must not fork. Raises HarnessError."""
        _show_kernels(installation)
        self.acl = Acl(installation)
        self.stream = c_void_p()
        self.card = card
        self._search = OperatorSearch(installation)
        self._events: list[c_void_p] = []
        try:
            self._owns_acl = self._initialise()
            self._take_card()
            self.acl.call("aclrtCreateStream", byref(self.stream))
            self._create_events()
            for setter in ("aclrtSetSysParamOpt", "aclrtCtxSetSysParamOpt") if deterministic else ():
                self.acl.attempt(setter, _OPT_DETERMINISTIC, 1)
        except (CaseError, DeviceFailure) as error:
            raise HarnessError(f"cannot open card {card}: {error}") from None

    @property
    def broken(self) -> bool:
        return self.acl.broken

    @property
    def card_count(self) -> int | None:
        count = c_uint32()
        return count.value if self.acl.attempt("aclrtGetDeviceCount", byref(count)) else None

    @property
    def chip(self) -> str | None:
        name = self.acl["aclrtGetSocName"]() if self.acl.has("aclrtGetSocName") else None
        return name.decode(errors="replace") if name else None

    @cached_property
    def pads_allocations(self) -> bool:  # type: ignore[override]
        return not _UNPADDED_CHIPS.match(self.chip or "")

    def close(self) -> None:
        if self.broken:
            return  # teardown waits for the stream, which may never drain
        while self._events:
            self.acl.attempt("aclrtDestroyEvent", self._events.pop())
        self.acl.attempt("aclrtDestroyStream", self.stream)
        self.acl.attempt("aclrtResetDevice", self.card)
        if self._owns_acl:
            self.acl.attempt("aclFinalize")

    def operator(self, name: str, registry: Registry) -> Operator | None:
        symbols = self._search.find(name)
        declared = registry.spec(name).signature
        return CannOperator(symbols, declared, self.acl, self.stream, self.synchronize) if symbols else None

    def loaded(self, name: str) -> Sequence[str]:
        return self._search.loaded(name)

    def searched(self) -> Sequence[str]:
        return [str(library.path) for library in self._search.libraries if library.trusted]

    def malloc(self, size: int) -> int:
        if size >= 2**63:  # ctypes would wrap it into a small request
            raise OutOfMemory(size, on_card=True)
        address = c_void_p()
        try:
            self.acl.call("aclrtMalloc", byref(address), size, _HUGE_FIRST)
        except CaseError:
            if size < _LARGE_REQUEST:
                raise
            raise OutOfMemory(size, on_card=True) from None
        if not address.value:
            raise CaseError(f"out of device memory: aclrtMalloc gave NULL for {size} bytes")
        return address.value

    def free(self, address: int) -> None:
        self.acl.call("aclrtFree", address)

    def memset(self, address: int, value: int, size: int) -> None:
        if self.acl.has("aclrtMemset"):
            self.acl.call("aclrtMemset", address, size, value, size)
        else:
            self.upload(address, np.full(size, value, np.uint8))

    def upload(self, address: int, data: Bytes) -> None:
        self.acl.call("aclrtMemcpy", address, data.size, data.ctypes.data, data.size, _HOST_TO_DEVICE)

    def download(self, address: int, size: int) -> Bytes:
        data = np.empty(size, np.uint8)
        self.acl.call("aclrtMemcpy", data.ctypes.data, size, address, size, _DEVICE_TO_HOST)
        return data

    def create_tensor(self, descriptor: TensorDescriptor) -> int:
        return self.acl.create(
            "aclCreateTensor",
            _c_array(c_int64, descriptor.shape),
            len(descriptor.shape),
            descriptor.dtype.acl,
            _c_array(c_int64, descriptor.strides),
            descriptor.offset,
            descriptor.format,
            _c_array(c_int64, descriptor.storage_shape),
            len(descriptor.storage_shape),
            descriptor.address,
        )

    def create_scalar(self, value: bytes, dtype: DType) -> int:
        return self.acl.create("aclCreateScalar", ctypes.create_string_buffer(value), dtype.acl)

    def create_array(self, kind: str, values: Sequence[Any]) -> int:
        return self.acl.create(f"aclCreate{KINDS[kind]}", _c_array(ITEM_TYPES[kind], values), len(values))

    def create_list(self, kind: str, members: Sequence[int]) -> int:
        return self.create_array(kind, members)

    def destroy(self, kind: str, handle: int) -> None:
        self.acl.call(f"aclDestroy{KINDS[kind]}", handle)

    def view_shape(self, handle: int) -> Shape:
        if not self.acl.has("aclGetViewShape"):
            raise Unverified("this CANN has no aclGetViewShape, so a data-dependent output cannot be read")
        dims, rank = ctypes.POINTER(c_int64)(), c_uint64()
        self.acl.call("aclGetViewShape", handle, byref(dims), byref(rank))
        shape = tuple(dims[axis] for axis in range(rank.value))
        self._delete_array(dims)
        return shape

    def synchronize(self) -> None:
        # The runner limits a case's time by ending the worker, which a hung driver call cannot prevent.
        if self.acl.has("aclrtSynchronizeStream"):
            status = self.acl["aclrtSynchronizeStream"](self.stream)
        else:
            status = self.acl["aclrtSynchronizeStreamWithTimeout"](self.stream, _NO_TIMEOUT)
        if status:  # whatever the number, work may be left on the stream
            raise self.acl.fatal(self.acl.explain("the kernel failed on the device", status))

    def time_us(self, launch: Callable[[], None]) -> float | None:
        if len(self._events) < 2:
            return super().time_us(launch)
        start, end = self._events
        started = self.acl.attempt("aclrtRecordEvent", start, self.stream)
        launch()
        recorded = started and self.acl.attempt("aclrtRecordEvent", end, self.stream)
        self.synchronize()
        elapsed = ctypes.c_float()
        if recorded and self.acl.attempt("aclrtEventElapsedTime", byref(elapsed), start, end):
            return round(elapsed.value * 1000, 3)
        return None

    @cached_property
    def _delete_array(self) -> Any:
        return array_deleter()

    def _initialise(self) -> bool:
        """Whether ACL is ours to finalise. A plugin that imported torch_npu may have initialised it."""
        status = self.acl["aclInit"](None)
        if status not in (0, _REPEAT_INITIALIZE):
            raise CaseError(self.acl.explain("aclInit failed", status))
        return not status

    def _take_card(self) -> None:
        count = self.card_count
        if count is not None and not 0 <= self.card < count:
            raise CaseError(f"this machine has {count} NPU card{'s' * (count != 1)}, numbered from 0")
        self.acl.call("aclrtSetDevice", self.card)

    def _create_events(self) -> None:
        for event in (c_void_p(), c_void_p()):
            timed = self.acl.attempt("aclrtCreateEventWithFlag", byref(event), _EVENT_TIME_LINE)
            if timed or self.acl.attempt("aclrtCreateEvent", byref(event)):
                self._events.append(event)


def _show_kernels(installation: Installation) -> None:
    """Only C code sees the change, so that results still depend on the variable as the user set it."""
    packages = [str(package) for package in installation.kernel_path()]
    if unlistable := [package for package in packages if ":" in package]:
        raise HarnessError(f"{KERNEL_PATH} cannot list {unlistable[0]}, so CANN would miss its kernels: rename it")
    if packages:
        os.putenv(KERNEL_PATH, ":".join(packages))


def _c_array(item_type: Any, values: Sequence[Any]) -> Any:
    return (item_type * len(values))(*values)
