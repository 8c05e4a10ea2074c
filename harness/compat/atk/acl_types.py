"""The enums and records of ATK's `acl_wrapper`."""

from __future__ import annotations

from collections.abc import Iterator
from contextvars import ContextVar
from enum import IntEnum
from typing import TYPE_CHECKING, Any

import torch

from harness.core import dtypes
from harness.core.errors import CaseError

if TYPE_CHECKING:
    from harness.compat.atk.pyaclnn import PyAclnnBackend

INT4 = 29
_ACL_NAMES = {
    "fp32": "FLOAT",
    "fp16": "FLOAT16",
    "fp64": "DOUBLE",
    "fp8_e4m3": "FLOAT8_E4M3FN",
    "fp8_e5m2": "FLOAT8_E5M2",
}

_FORMATS = {"ACL_FORMAT_UNDEFINED": -1} | {f"ACL_FORMAT_{name}": number for name, number in dtypes.FORMATS.items()}
_DATA_TYPES = {"ACL_DT_UNDEFINED": -1, "ACL_STRING": 13, "ACL_INT4": INT4, "ACL_UINT1": 30, "ACL_HIFLOAT8": 34} | {
    f"ACL_{_ACL_NAMES.get(dtype.name, dtype.name.upper())}": dtype.acl for dtype in dtypes.ALL
}
AclFormat = IntEnum("AclFormat", _FORMATS)  # type: ignore[misc]
AclDataType = IntEnum("AclDataType", _DATA_TYPES)  # type: ignore[misc]


class AclrtMemcpyKind(IntEnum):
    ACL_MEMCPY_HOST_TO_HOST = 0
    ACL_MEMCPY_HOST_TO_DEVICE = 1
    ACL_MEMCPY_DEVICE_TO_HOST = 2
    ACL_MEMCPY_DEVICE_TO_DEVICE = 3


class AclrtMemMallocPolicy(IntEnum):
    ACL_MEM_MALLOC_HUGE_FIRST = 0
    ACL_MEM_MALLOC_HUGE_ONLY = 1
    ACL_MEM_MALLOC_NORMAL_ONLY = 2


# Plugins reach the device through module-level objects, so the case that is running has to be findable.
running: ContextVar[PyAclnnBackend] = ContextVar("running")


def running_backend() -> PyAclnnBackend:
    if backend := running.get(None):
        return backend
    raise CaseError("the device can be used only while a device executor runs a case")


def number_of(value: Any) -> int:
    """An int, an enum member or a ctypes value as an int; NULL is 0."""
    return int(getattr(value, "value", value) or 0)


class AclTensorStruct:
    """An `aclTensor*` and what it describes."""

    def __init__(
        self, tensor: Any, addr: Any, shape: Any, dtype: Any, pytensor: Any = None, data_size: int | None = None
    ) -> None:
        self.tensor = tensor
        self.addr = addr
        self.shape = shape
        self.dtype = dtype
        self.data_size = data_size

    @property
    def pytensor(self) -> torch.Tensor:
        return running_backend().acl_tensor_to_torch(self)

    def __repr__(self) -> str:
        return f"AclTensorStruct(shape={list(self.shape)}, dtype={self.dtype!r})"


class AclTensorlistStruct:
    """An `aclTensorList*` and its members."""

    def __init__(self, tensorlist: Any, members: list[AclTensorStruct]) -> None:
        self.tensorlist = tensorlist
        self.members = members

    def __iter__(self) -> Iterator[AclTensorStruct]:
        return iter(self.members)

    def __len__(self) -> int:
        return len(self.members)

    def __getitem__(self, index: int) -> AclTensorStruct:
        return self.members[index]
