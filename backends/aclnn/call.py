"""What a device executor works with: it makes descriptors, calls the operator and reads results back."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import torch

from harness.backends.aclnn import abi
from harness.backends.aclnn.departures import departures
from harness.backends.aclnn.descriptors import Descriptors, DeviceTensor, DeviceTensorList
from harness.backends.aclnn.invocation import Invocation
from harness.backends.aclnn.layouts import layout_of, spread_out, takes_formats_by_rank
from harness.backends.aclnn.runtime import Operator, Runtime
from harness.core import dtypes
from harness.core.case import Layout, Output, ScalarSpec, Spec, TensorSpec
from harness.core.errors import CaseError, DeviceFailure, Unverified, briefly
from harness.core.results import Source
from harness.core.signature import C_NAMES, PLAIN_TYPES
from harness.registry.backend import DeviceRun, Job, Slot
from harness.tensors import coded
from harness.tensors.raw import bytes_of, tensor_of


class Call:
    """The device side of one case.

    Public: `tensor`, `output`, `tensor_list`, `scalar`, `value` and `run`. The rest serves the harness.
    """

    def __init__(self, runtime: Runtime, job: Job, backend: str) -> None:
        self.runtime = runtime
        self.job = job
        self.descriptors = Descriptors(runtime, job.prefill)
        self.descriptors.formats_by_rank = takes_formats_by_rank(job.case)
        self.invocations: list[Invocation] = []
        self.backend = backend
        self._slots_taken = 0
        self._results: dict[DeviceTensor, None] = {}
        self._shared = {output.same_as: output.name for output in job.case.outputs if output.same_as}
        self._placed: dict[str, DeviceTensor] = {}  # the inputs whose memory is an output's too

    def tensor(self, host: torch.Tensor | None, name: str, format: str | None = None) -> DeviceTensor | None:
        """Copy an input to the device; None stays None, a NULL pointer.

        The case's layout for `name` applies, and its format wins over the one given here.
        """
        if host is None:
            return None
        spec = self.spec(name)
        layout = spec.layout if isinstance(spec, TensorSpec) else Layout()
        return self.place(host, name, _with_format(layout, format))

    def output(self, name: str, format: str | None = None) -> DeviceTensor | None:
        """Room for the golden's next result, as far as the case does not describe `name` itself."""
        declared = self.job.case.output(name) or Output(name)
        if declared.absent:
            return None
        slot = self._room_for_ignored(declared) if declared.ignore else self.take_slot(name)
        if declared.same_as:
            return self.tensor(self.job.inputs[declared.same_as], declared.same_as, format)
        shape = slot.shape if declared.shape is None else declared.shape
        slot, layout = Slot(shape, declared.dtype or slot.dtype), _with_format(declared.layout, format)
        tensor = self.allocate(name, slot, self.output_layout(name, slot, layout))
        tensor.dynamic = declared.dynamic
        return tensor

    def output_layout(self, name: str, slot: Slot, layout: Layout) -> Layout:
        """Under `--strided`, spread out. An operator that reports an output's shape writes it densely."""
        if not (self.job.settings.strided or self.job.case.strided) or slot.dtype.bits < 8:
            return layout
        declared, operator = self.job.case.output(name), self.runtime.operator(self.job.case.op, self.job.registry)
        parameters = operator.signature.parameters if operator and operator.signature else ()
        is_dynamic = (declared and declared.dynamic) or any(parameter.role == "dynamic" for parameter in parameters)
        return layout if is_dynamic else spread_out(slot.shape, layout)

    def _room_for_ignored(self, declared: Output) -> Slot:
        """The golden has no result for it."""
        return Slot((1,) if declared.shape is None else declared.shape, self.job.case.dtype or dtypes.FP32)

    def tensor_list(self, members: Sequence[DeviceTensor]) -> DeviceTensorList:
        return self.descriptors.tensor_list(members)

    def scalar(self, value: Any, name: str = "") -> Any:
        """An `aclScalar*`, of the dtype that the case gives `name`, or else the widest of its kind."""
        if value is None:
            return None
        spec = self.spec(name)
        return self.descriptors.scalar(value, spec.dtype if isinstance(spec, ScalarSpec) else None)

    def value(self, value: Any, type: str) -> Any:
        """A plain value or an array as the signature type `type`, such as `int8`, `double` or `ints`."""
        if value is None:
            return None
        if type == "dtype" and isinstance(value, str | torch.dtype):
            try:
                value = dtypes.parse(str(value)).acl
            except ValueError as error:
                raise CaseError(str(error)) from None
        if type in PLAIN_TYPES:
            return abi.plain(value, type)
        if type not in ("ints", "floats", "bools") or not isinstance(value, list | tuple):
            raise CaseError(f"{briefly(value)} cannot be passed as {C_NAMES.get(type, type)}")
        return self.descriptors.array(type, value)

    def run(self, *arguments: Any, op: str | None = None) -> None:
        """Call the case's operator, or `op`, with this C argument list, less the workspace size and executor."""
        self.plan(arguments, op).launch()

    def operator(self, name: str | None = None) -> Operator:
        name = name or self.job.case.op
        if operator := self.runtime.operator(name, self.job.registry):
            return operator
        places = f"; searched {', '.join(searched)}" if (searched := self.runtime.searched()) else ""
        raise Unverified(f"{self.backend} has no kernel for {name}, so nothing was compared{places}")

    def plan(self, arguments: Sequence[Any], op: str | None = None) -> Invocation:
        """Phase one alone."""
        c_arguments = [self.descriptors.typed(_as_c(argument)) for argument in arguments]
        invocation = Invocation(self.runtime, self.descriptors, self.operator(op), c_arguments, self.job.settings)
        if invocation.operator.likely_outputs:
            invocation.allow_spare_outputs(self.spec)
        self.invocations.append(invocation)
        invocation.plan()
        return invocation

    def spec(self, name: str) -> Spec:
        """What the case says of an argument, or of a list's item such as `x[2]`."""
        return self.job.case.item_spec(name)

    def place(self, host: torch.Tensor, name: str, layout: Layout) -> DeviceTensor:
        """Copy a tensor to the device in this layout."""
        if not isinstance(host, torch.Tensor):
            raise CaseError(f"{name} must be a tensor, not {briefly(host)}")
        if name in self._placed:
            return self._placed[name]
        spec, dtype = self.spec(name), dtypes.from_torch(host.dtype)
        if isinstance(spec, TensorSpec) and spec.dtype.is_coded and host.dtype == spec.dtype.to_torch():
            dtype = spec.dtype
        content = coded.encode(host, dtype).reshape(-1) if dtype.is_coded else bytes_of(host)
        layout = layout_of(host, layout, self.job.settings.strided and dtype.bits >= 8)
        in_place = self._declared(name) is not None
        tensor = self._marked(self.descriptors.tensor(name, tuple(host.shape), dtype, layout, content, in_place))
        if self._result_name(name) != name:
            self._placed[name] = tensor
        return tensor

    def allocate(self, name: str, slot: Slot, layout: Layout) -> DeviceTensor:
        """A prefilled output."""
        if layout.strides is None and slot.strides is not None:
            layout = replace(layout, strides=slot.strides)
        return self._marked(self.descriptors.tensor(name, slot.shape, slot.dtype, layout, None, written=True))

    def _result_name(self, name: str) -> str:
        """An input that shares its memory with an output is read back under that one's name."""
        if not self._shared:
            return name
        base, bracket, index = name.partition("[")
        return self._shared.get(base, base) + bracket + index

    def _declared(self, name: str) -> Output | None:
        case = self.job.case
        return case.output(self._result_name(name).partition("[")[0]) if case.outputs else None

    def _marked(self, tensor: DeviceTensor) -> DeviceTensor:
        if declared := self._declared(tensor.name):
            mask = self.job.defined.get(declared.name)
            tensor.defined = not declared.ignore if mask is None else mask.reshape(-1).numpy()
        return tensor

    @property
    def slots_left(self) -> int:
        return len(self.job.slots) - self._slots_taken

    def take_slot(self, name: str) -> Slot:
        slots = self.job.slots
        self._slots_taken += 1
        if self._slots_taken <= len(slots):
            return slots[self._slots_taken - 1]
        if self.job.case.expect and slots:
            return slots[-1]  # no golden accepts these arguments, so any room will do
        raise CaseError(f"the golden returned {len(slots)} tensors, which leaves none for the output {name}")

    def read(self, tensor: DeviceTensor) -> torch.Tensor:
        """A result on the host. Reading it marks it as one, so an input that is read was written in place."""
        self._results[tensor] = None
        for invocation in reversed(self.invocations):
            if (data := invocation.elements(tensor)) is not None:
                if tensor.buffer.view.dtype.is_coded:
                    return coded.decode(data, tensor.dtype).view(tensor.shape)
                return tensor_of(data, tensor.shape, tensor.dtype)
        raise CaseError(f"{tensor.name} is read as a result, but no operator was called with it")

    def collect(self, results: Any) -> DeviceRun:
        """Read back the device tensors that an executor returned."""
        tensors = list(_device_tensors(results))
        values = [self.read(tensor) for tensor in tensors]
        kept = [position for position, tensor in enumerate(tensors) if tensor.defined is not False]
        return self.report([values[i] for i in kept], [self._result_name(tensors[i].name) for i in kept])

    @property
    def kernel(self) -> Source | None:
        """The operator that was called last, and the file that supplied it."""
        if not self.invocations:
            return None
        operator = self.invocations[-1].operator
        return Source(operator.name, operator.file)

    @property
    def launched(self) -> tuple[Source, ...]:
        return tuple(dict.fromkeys(kernel for call in self.invocations for kernel in call.operator.launched))

    def report(self, outputs: Sequence[torch.Tensor], names: Sequence[str] = ()) -> DeviceRun:
        """The outputs, with all that the checks saw."""
        if not self._results:
            raise CaseError("the device executor read nothing back from an operator, so there is nothing to compare")
        if self.runtime.broken:
            raise DeviceFailure("the device failed during the case, and its executor went on", fatal=True)
        findings = dict.fromkeys(finding for call in self.invocations for finding in call.findings(self._results))
        times = [call.device_time_us for call in self.invocations if call.device_time_us is not None]
        return DeviceRun(
            outputs=tuple(outputs),
            names=tuple(names),
            findings=(*findings, *departures(self.job.case, self.invocations, self.descriptors)),
            dropped=self._dropped(),
            kernel=self.kernel,
            launched=self.launched,
            device_time_us=sum(times) if times else None,
        )

    def _dropped(self) -> tuple[str, ...]:
        if len(self.invocations) != 1 or not (signature := self.invocations[0].operator.signature):
            return ()
        passed = zip(signature.parameters, self.invocations[0].arguments, strict=False)
        absent = {p.name.removesuffix("Optional") for p, argument in passed if p.type == "tensor" and not argument}
        return tuple(
            name
            for name, value in (self.job.inputs.items() if absent else ())
            if name.removesuffix("Optional") in absent and isinstance(value, torch.Tensor) and value.numel()
        )

    def release(self) -> None:
        try:
            for invocation in self.invocations:
                invocation.discard()
        finally:
            self.descriptors.release()


def _with_format(layout: Layout, format: str | None) -> Layout:
    return replace(layout, format=dtypes.parse_format(format)) if format and not layout.format else layout


def _as_c(argument: Any) -> Any:
    if argument is None:
        return ctypes.c_void_p()
    return argument.pointer if isinstance(argument, DeviceTensor | DeviceTensorList) else argument


def _device_tensors(results: Any) -> Iterator[DeviceTensor]:
    if isinstance(results, DeviceTensor):
        yield results
    elif isinstance(results, DeviceTensorList):
        yield from results.members
    elif isinstance(results, list | tuple):
        for item in results:
            yield from _device_tensors(item)
    elif results is not None:
        # A host tensor could have been computed by anything, the golden included.
        raise CaseError(f"a device executor must return tensors from call.output(), not a {type(results).__name__}")
