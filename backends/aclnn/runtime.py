"""What lies beneath the call path: device memory, descriptors and operators, as the ACL C API has them.

Addresses and handles are plain integers. A call that fails raises DeviceFailure or CaseError.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.backends.aclnn import abi
from harness.core.case import Shape
from harness.core.dtypes import DType
from harness.core.opspec import OpSpec
from harness.core.results import Finding, Source
from harness.core.signature import Signature
from harness.registry.names import Registry

Bytes = NDArray[np.uint8]


@dataclass(frozen=True, slots=True)
class TensorDescriptor:
    """The arguments of aclCreateTensor."""

    shape: Shape
    dtype: DType
    strides: Shape
    offset: int
    format: int
    storage_shape: Shape
    address: int


@dataclass(frozen=True, slots=True)
class Plan:
    """What phase one returns."""

    workspace_size: int
    executor: int


class Operator(ABC):
    name: str
    file: str  # the library or plugin that supplied it
    signature: Signature | None  # None where no header is installed
    # A header has no roles, so these tensors count as outputs only where a case does not give them.
    likely_outputs: frozenset[str] = frozenset()
    # What its spec calls the parameters, so that cases bind where a header has renamed one.
    other_names: tuple[str, ...] = ()
    # What a model of the chip saw in its calls so far.
    findings: Sequence[Finding] = ()
    launched: Sequence[Source] = ()

    def follow(self, prototype: OpSpec, declared: Signature | None) -> None:
        """Take the signature from a header, and the roles from the operator's spec where the two line up."""
        self.signature = prototype.signature
        self.likely_outputs = prototype.likely_outputs
        if declared and (merged := _with_roles(prototype.signature, declared)):
            self.signature = merged
            self.likely_outputs = frozenset()
            self.other_names = declared.names

    def explain(self) -> dict[str, list[str]]:
        """Sections on its last call, for `harness debug`."""
        return {}

    @abstractmethod
    def plan(self, arguments: Sequence[Any]) -> Plan:
        """Phase one, with ctypes arguments. Raises Refusal for a status other than 0."""

    @abstractmethod
    def launch(self, plan: Plan, workspace: int | None) -> None:
        """Phase two. It frees the executor, on failure too, and need not finish before `synchronize`."""

    @abstractmethod
    def discard(self, plan: Plan) -> None:
        """Free an executor that was never launched."""


@cache
def _with_roles(installed: Signature, declared: Signature) -> Signature | None:
    """None unless the parameters line up. Their names may differ between releases, but they may not be shuffled."""
    if len(installed.parameters) != len(declared.parameters):
        return None
    names = {parameter.name for parameter in installed.parameters}
    merged = []
    for own, other in zip(installed.parameters, declared.parameters, strict=True):
        if not abi.same_kind(own.type, other.type) or (other.name != own.name and other.name in names):
            return None
        merged.append(replace(own, role=other.role, optional=own.optional or other.optional))
    return Signature(tuple(merged))


class Runtime(ABC):
    pads_allocations = True  # with 32 spare bytes, into which a kernel may run over

    @property
    def broken(self) -> bool:
        """After a fatal failure nothing more may be asked of the device, not even to free memory."""
        return False

    @property
    def chip(self) -> str | None:
        """The real chip's name, where there is one."""
        return None

    def searched(self) -> Sequence[str]:
        """The places in which `operator` looks."""
        return ()

    def loaded(self, name: str) -> Sequence[str]:
        """The files, folders and `$VARIABLES` on which this operator's results depend."""
        return ()

    @abstractmethod
    def operator(self, name: str, registry: Registry) -> Operator | None: ...

    @abstractmethod
    def malloc(self, size: int) -> int:
        """A 64-byte-aligned block with undefined content. The size is above 0."""

    @abstractmethod
    def free(self, address: int) -> None: ...

    @abstractmethod
    def memset(self, address: int, value: int, size: int) -> None: ...

    @abstractmethod
    def upload(self, address: int, data: Bytes) -> None: ...

    @abstractmethod
    def download(self, address: int, size: int) -> Bytes:
        """The bytes on the host. They may change with the next write to that memory, but survive `free`."""

    @abstractmethod
    def create_tensor(self, descriptor: TensorDescriptor) -> int: ...

    @abstractmethod
    def create_scalar(self, value: bytes, dtype: DType) -> int: ...

    @abstractmethod
    def create_array(self, kind: str, values: Sequence[Any]) -> int:
        """`kind` is `ints`, `floats` or `bools`."""

    @abstractmethod
    def create_list(self, kind: str, members: Sequence[int]) -> int:
        """`kind` is `tensors` or `scalars`. From here on the list owns its members."""

    @abstractmethod
    def destroy(self, kind: str, handle: int) -> None: ...

    @abstractmethod
    def view_shape(self, handle: int) -> Shape:
        """A tensor's shape now, which an operator with a data-dependent output has rewritten."""

    @abstractmethod
    def synchronize(self) -> None: ...

    def time_us(self, launch: Callable[[], None]) -> float | None:
        """Launch and synchronise. Returns the device's own time for it, where there is a device."""
        launch()
        self.synchronize()
        return None
