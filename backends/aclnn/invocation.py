"""The two-phase call, with the memory checks and reruns around it."""

from __future__ import annotations

import math
import statistics
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from harness.backends.aclnn import abi
from harness.backends.aclnn.buffers import FILLS, Buffer, View, differing
from harness.backends.aclnn.descriptors import Descriptors, DeviceTensor
from harness.backends.aclnn.prefill import Stale, find_hidden, find_stale, where
from harness.backends.aclnn.runtime import Bytes, Operator, Plan, Runtime
from harness.core import dtypes
from harness.core.case import Shape
from harness.core.errors import CaseError, DeviceFailure, Refusal, briefly
from harness.core.results import Finding
from harness.core.settings import Settings
from harness.tensors.raw import same_bytes

_BYTE = dtypes.parse("uint8")
_ND = dtypes.FORMATS["ND"]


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
        self.stale: dict[DeviceTensor, Stale] = {}
        self._runtime = runtime
        self._descriptors = descriptors
        self._settings = settings
        self._plan: Plan | None = None
        self._workspace: Buffer | None = None
        self._tensors = list(dict.fromkeys(t for a in arguments for t in descriptors.tensors_behind(a)))
        self._writable: set[DeviceTensor] = set()
        self._contents: dict[DeviceTensor, Bytes | None] = {}  # before the launch
        self._elements: dict[DeviceTensor, Bytes] = {}
        self._is_detached = False
        self._described = {tensor: tensor.described_now for tensor in self._tensors}
        self._passed = self.arguments  # the descriptors that phase one got last
        self._unstable: dict[DeviceTensor, Finding] = {}
        self._strays: list[Finding] = []
        self._warnings: list[Finding] = []
        for position, argument in enumerate(arguments):
            if abi.type_of(argument) is None:
                raise CaseError(f"argument {position} of {operator.name} is {briefly(argument)}, not a ctypes value")
        parameters = operator.signature.parameters if operator.signature else ()
        for parameter, argument in zip(parameters, arguments, strict=False):
            for tensor in descriptors.tensors_behind(argument) if parameter.is_written else ():
                self._writable.add(tensor)
                if tensor.last_launch is None:
                    tensor.buffer.guard_as_output(descriptors.fill)
                tensor.dynamic |= parameter.role == "dynamic"

    def allow_spare_outputs(self, is_the_cases: Callable[[str], object]) -> None:
        """An executor passes a tensor of its own for an output that it does not compare. Only the header says so."""
        parameters = self.operator.signature.parameters if self.operator.signature else ()
        for parameter, argument in zip(parameters, self.arguments, strict=False):
            if parameter.name in self.operator.likely_outputs and not is_the_cases(parameter.name):
                tensors = self._descriptors.tensors_behind(argument)
                self._writable.update(tensor for tensor in tensors if not is_the_cases(tensor.name))

    def plan(self) -> None:
        """Phase one. Formats that nobody stated go by rank, and as ND to an operator that refuses those."""
        try:
            self._plan_afresh()
        except Refusal as refusal:
            guessed = [tensor for tensor in self._tensors if tensor.formatted_by_rank]
            if refusal.malformed or refusal.fatal or not guessed:
                raise
            self._plan_as_nd(guessed, refusal)

    def _plan_as_nd(self, tensors: list[DeviceTensor], first: Refusal) -> None:
        self._described |= {tensor: replace(self._described[tensor], format=_ND) for tensor in tensors}
        try:
            self._plan_afresh()
        except Refusal as second:
            # Whichever of the two is about the format hides the other's cause.
            text = str(first) if str(second) == str(first) else f"{first}; and with ND, {second}"
            about_format = "format" in str(first).lower() and "format" not in str(second).lower()
            cause = second if about_format else first
            raise Refusal(cause.status, text, misshapen=cause.misshapen) from None
        for tensor in tensors:
            tensor.descriptor = replace(tensor.descriptor, format=_ND)
        message = f"ND was sent, because with the formats that torch_npu sends {first}"
        self._warnings.append(Finding("format_refused", message, warning=True))

    def _plan_afresh(self) -> None:
        """Phase one may change its descriptors, so it never gets the same ones twice."""
        self.discard()
        descriptors = self._descriptors
        if descriptors.spend(self.arguments):
            if self._passed is not self.arguments:
                descriptors.destroy(self._passed)
            self._passed = descriptors.copies(self.arguments, self._described)
        self._plan = self.operator.plan(self._passed)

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
                tensor.shape = tensor.reported = self._shape_now(tensor)
        self._elements = self._fetch()
        outputs = {tensor: tensor.dtype for tensor in self._tensors if tensor.buffer.content is None}
        if settings.memory_checks:
            self.stale = find_stale(self._elements, outputs, self._run_on)
        timed = settings.perf and self.device_time_us is not None
        for run in range(2, settings.repeat + 1):
            self._repeat(run)
        if settings.repeat > 1 and settings.memory_checks and outputs and not (self.stale or self._unstable):
            self.stale = find_hidden(self._elements, outputs, self._run_on)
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
                if tensor in self.stale:
                    found.append(self.stale[tensor].finding(tensor.name, tensor.shape))
                if tensor in self._unstable:
                    found.append(self._unstable[tensor])
            elif self._settings.memory_checks and tensor.buffer.is_input and tensor not in self._writable:
                before, after = self._contents.get(tensor), self._elements.get(tensor)
                if before is not None and after is not None and not same_bytes(before, after):
                    place = where(differing(before, after, tensor.dtype), tensor.shape)
                    found.append(Finding("input_modified", f"the input {tensor.name} was modified in {place}"))
        return found + self._warnings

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
        if not self._is_detached:
            self._elements = {tensor: data.copy() for tensor, data in self._elements.items()}
            self._is_detached = True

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
        pairs = zip(self.arguments, self._passed, strict=True)
        alone = (now for made, now in pairs if abi.handle_of(tensor.pointer) == self._descriptors.handle(made))
        shape = self._runtime.view_shape(abi.handle_of(next(alone, tensor.pointer)) or 0)
        room = tensor.descriptor.shape
        if min(shape, default=0) < 0 or math.prod(shape) > math.prod(room):
            text = f"gave {tensor.name} the shape {list(shape)}, which does not fit its room of {list(room)}"
            raise DeviceFailure(f"{self.operator.name} {text}")
        return shape

    def _rerun(self, output_fill: int, workspace_fill: int) -> float | None:
        self._detach()
        for tensor in self._tensors:
            tensor.buffer.reset(output_fill)
        self._plan_afresh()
        return self._launch(workspace_fill)

    def _fetch(self) -> dict[DeviceTensor, Bytes]:
        checking = self._settings.memory_checks
        may_use_slack = self._runtime.pads_allocations and not self._settings.fail_overruns
        elements = {}
        for tensor in self._tensors:
            image = tensor.buffer.fetch()
            data = tensor.buffer.elements(image)
            elements[tensor] = data[: math.prod(tensor.shape) * tensor.dtype.size]  # a dynamic one may have shrunk
            if tensor.defined is not True:
                elements[tensor] = _defined_only(elements[tensor], tensor)
            if checking:
                self._strays += tensor.buffer.stray_writes(may_use_slack, image)
        if checking and self._workspace:
            self._strays += self._workspace.stray_writes(may_use_slack)
        return elements

    def _run_on(self, fill: int) -> dict[DeviceTensor, Bytes]:
        self._rerun(fill, FILLS[1])
        # Copies, since the next run may write to the memory that these come from.
        return {tensor: data.copy() for tensor, data in self._fetch().items() if tensor.buffer.content is None}

    def _repeat(self, run: int) -> None:
        # The workspace's junk alternates, so a kernel that reads it before writing it shows.
        self._rerun(FILLS[0], FILLS[(run - 1) % 2])
        for tensor, data in self._fetch().items():
            shape = self._shape_now(tensor) if tensor.dynamic else tensor.shape
            if shape != tensor.shape:
                place = f"its shape, {list(tensor.shape)} and then {list(shape)}"
            elif not same_bytes(data, self._elements[tensor]):
                place = where(differing(data, self._elements[tensor], tensor.dtype), tensor.shape)
            else:
                continue
            message = f"{tensor.name} differs between run 1 and run {run} in {place}"
            self._unstable.setdefault(tensor, Finding("nondeterministic", message))


def _defined_only(data: Bytes, tensor: DeviceTensor) -> Bytes:
    """With zeros where the operator may leave anything, so that no check looks there."""
    rows = data.reshape(-1, tensor.dtype.size)
    return (rows * np.resize(tensor.defined, len(rows))[:, None]).reshape(-1)
