"""The two-phase call, with the memory checks and reruns around it."""

from __future__ import annotations

import math
import statistics
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.backends.aclnn import abi
from harness.backends.aclnn.buffers import FILLS, Buffer, View, differing, still_filled
from harness.backends.aclnn.descriptors import Descriptors, DeviceTensor
from harness.backends.aclnn.runtime import Bytes, Operator, Plan, Runtime
from harness.core import dtypes
from harness.core.case import Shape
from harness.core.errors import CaseError, DeviceFailure
from harness.core.results import Finding
from harness.core.settings import Settings
from harness.tensors.raw import same_bytes

_BYTE = dtypes.parse("uint8")


class Invocation:
    """One operator called with one C argument list."""

    def __init__(
        self,
        runtime: Runtime,
        descriptors: Descriptors,
        operator: Operator,
        arguments: Sequence[Any],
        settings: Settings,
    ) -> None:
        self.operator = operator
        self.arguments = list(arguments)
        self.device_time_us: float | None = None
        self._runtime = runtime
        self._descriptors = descriptors
        self._settings = settings
        self._plan: Plan | None = None
        self._workspace: Buffer | None = None
        self._tensors = list(dict.fromkeys(t for a in arguments for t in descriptors.tensors_behind(a)))
        self._writable: set[DeviceTensor] = set()
        self._contents: dict[DeviceTensor, Bytes | None] = {}  # before the launch
        self._elements: dict[DeviceTensor, Bytes] = {}
        self._unwritten: dict[DeviceTensor, NDArray[np.intp]] = {}
        self._unstable: dict[DeviceTensor, Finding] = {}
        self._strays: list[Finding] = []
        for position, argument in enumerate(arguments):
            if abi.type_of(argument) is None:
                raise CaseError(f"argument {position} of {operator.name} is {argument!r}, not a ctypes value")
        parameters = operator.signature.parameters if operator.signature else ()
        for parameter, argument in zip(parameters, arguments, strict=False):
            for tensor in descriptors.tensors_behind(argument) if parameter.is_written else ():
                self._writable.add(tensor)
                if tensor.last_launch is None:
                    tensor.buffer.guard_as_output()
                tensor.dynamic |= parameter.role == "dynamic"

    def plan(self) -> None:
        """Phase one."""
        self.discard()
        self._plan = self.operator.plan(self.arguments)

    def discard(self) -> None:
        plan, self._plan = self._plan, None
        if plan and not self._runtime.broken:
            self.operator.discard(plan)

    def launch(self) -> None:
        """Phase two, and then whatever further runs the checks and the settings call for."""
        settings = self._settings
        self._prepare()
        self.device_time_us = self._launch(FILLS[0])
        for tensor in self._tensors:
            if tensor.dynamic:
                tensor.shape = self._shape_now(tensor)
        self._elements = self._fetch()
        if settings.memory_checks:
            self._unwritten = self._filled(self._elements, FILLS[0])
        timed = settings.perf and self.device_time_us is not None
        if not (self._unwritten or settings.repeat > 1 or timed):
            return
        self._detach()
        if self._unwritten:
            self._confirm_unwritten()
        for run in range(2, settings.repeat + 1):
            self._repeat(run)
        if timed:
            times = [self._rerun(FILLS[0], FILLS[0]) for _ in range(settings.perf_warmup + settings.perf_repeats)]
            measured = [time for time in times[settings.perf_warmup :] if time is not None]
            self.device_time_us = statistics.median(measured) if measured else None

    def elements(self, tensor: DeviceTensor) -> Bytes | None:
        """What the first run left in a tensor, if the operator was given it."""
        return self._elements.get(tensor)

    def findings(self, results: Collection[DeviceTensor]) -> list[Finding]:
        """The faults seen, given which tensors the executor read back as results."""
        found = list(dict.fromkeys((*self.operator.findings, *self._strays)))
        for tensor in self._tensors:
            if tensor in results:
                if tensor in self._unwritten:
                    where = _where(self._unwritten[tensor], tensor)
                    found.append(Finding("unwritten_output", f"{tensor.name} was never written in {where}"))
                if tensor in self._unstable:
                    found.append(self._unstable[tensor])
            elif self._settings.memory_checks and tensor.buffer.is_input and tensor not in self._writable:
                before, after = self._contents.get(tensor), self._elements.get(tensor)
                if before is not None and after is not None and not same_bytes(before, after):
                    where = _where(differing(before, after, tensor.dtype), tensor)
                    found.append(Finding("input_modified", f"the input {tensor.name} was modified in {where}"))
        return found

    def _prepare(self) -> None:
        """Note the state that reruns go back to. An executor may have run another operator on these tensors."""
        for tensor in self._tensors:
            buffer = tensor.buffer
            if earlier := tensor.last_launch:
                earlier._detach()
                if buffer.content is earlier._contents[tensor]:  # or the executor has put something else there
                    buffer.content = earlier._elements.get(tensor, buffer.content)
                tensor.dynamic = False
            tensor.last_launch = self
            self._contents[tensor] = buffer.content

    def _detach(self) -> None:
        """Keep the first run's results safe from later writes to the device memory they came from."""
        self._elements = {tensor: data.copy() for tensor, data in self._elements.items()}

    def _launch(self, workspace_fill: int) -> float | None:
        plan = self._plan
        if plan is None:
            raise CaseError(f"{self.operator.name} was launched without a GetWorkspaceSize call before it")
        size = plan.workspace_size
        if self._workspace and self._workspace.view.size == size:
            self._workspace.reset(workspace_fill)
        elif size:
            view = View((size,), _BYTE, (1,))
            self._workspace = self._descriptors.buffer("the workspace", view, None, written=True, fill=workspace_fill)
        return self._runtime.time_us(partial(self._enqueue, plan))

    def _enqueue(self, plan: Plan) -> None:
        self._plan = None  # phase two frees the executor, even where it fails
        self.operator.launch(plan, self._workspace.address if plan.workspace_size and self._workspace else None)

    def _shape_now(self, tensor: DeviceTensor) -> Shape:
        shape = self._runtime.view_shape(abi.handle_of(tensor.pointer) or 0)
        room = tensor.descriptor.shape
        if min(shape, default=0) < 0 or math.prod(shape) > math.prod(room):
            text = f"gave {tensor.name} the shape {list(shape)}, which does not fit its room of {list(room)}"
            raise DeviceFailure(f"{self.operator.name} {text}")
        return shape

    def _rerun(self, output_fill: int, workspace_fill: int) -> float | None:
        for position, argument in enumerate(self.arguments):
            for tensor in self._descriptors.tensors_behind(argument):
                if tensor.dynamic and abi.type_of(argument) != "tensors":
                    self._descriptors.describe_afresh(tensor)
                    self.arguments[position] = tensor.pointer
        for tensor in self._tensors:
            tensor.buffer.reset(output_fill)
        self.plan()
        return self._launch(workspace_fill)

    def _fetch(self) -> dict[DeviceTensor, Bytes]:
        checking = self._settings.memory_checks
        elements = {}
        for tensor in self._tensors:
            image = tensor.buffer.fetch()
            data = tensor.buffer.elements(image)
            elements[tensor] = data[: math.prod(tensor.shape) * tensor.dtype.size]  # a dynamic one may have shrunk
            if checking:
                self._strays += tensor.buffer.stray_writes(image)
        if checking and self._workspace:
            self._strays += self._workspace.stray_writes()
        return elements

    @staticmethod
    def _filled(elements: dict[DeviceTensor, Bytes], fill: int) -> dict[DeviceTensor, NDArray[np.intp]]:
        outputs = ((tensor, data) for tensor, data in elements.items() if tensor.buffer.content is None)
        found = {tensor: still_filled(data, tensor.dtype, fill) for tensor, data in outputs}
        return {tensor: indexes for tensor, indexes in found.items() if indexes.size}

    def _confirm_unwritten(self) -> None:
        """A right value may equal the fill, but it cannot equal two different ones."""
        self._rerun(FILLS[1], FILLS[1])
        again = self._filled(self._fetch(), FILLS[1])
        both = {t: np.intersect1d(first, again[t]) for t, first in self._unwritten.items() if t in again}
        self._unwritten = {tensor: indexes for tensor, indexes in both.items() if indexes.size}

    def _repeat(self, run: int) -> None:
        # The workspace's junk alternates, so a kernel that reads it before writing it shows.
        self._rerun(FILLS[0], FILLS[(run - 1) % 2])
        for tensor, data in self._fetch().items():
            shape = self._shape_now(tensor) if tensor.dynamic else tensor.shape
            if shape != tensor.shape:
                where = f"its shape, {list(tensor.shape)} and then {list(shape)}"
            elif not same_bytes(data, self._elements[tensor]):
                where = _where(differing(data, self._elements[tensor], tensor.dtype), tensor)
            else:
                continue
            message = f"{tensor.name} differs between run 1 and run {run} in {where}"
            self._unstable.setdefault(tensor, Finding("nondeterministic", message))


def _where(indexes: NDArray[np.intp], tensor: DeviceTensor) -> str:
    first = [int(index) for index in np.unravel_index(indexes[0], tensor.shape)]
    return f"{indexes.size} of {math.prod(tensor.shape)} elements, the first at {first}"
