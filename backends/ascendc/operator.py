"""The two phases of an operator built from source, as its generated aclnn function would go through them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from harness.backends.aclnn.host_runtime import HostRuntime
from harness.backends.aclnn.runtime import Operator, Plan
from harness.backends.ascendc import explain
from harness.backends.ascendc.arguments import Arguments, NoColumn, Operand, bind
from harness.backends.ascendc.coverage import Meter
from harness.backends.ascendc.host.functions import Function
from harness.backends.ascendc.host.program import HostTensor, Planned, Tiling
from harness.backends.ascendc.kernel.build import NoKernelForKey, Variant
from harness.backends.ascendc.kernel.glue import ENTRY
from harness.backends.ascendc.launch import ChipFigures, Launch, Options, Outcome, Role
from harness.backends.ascendc.memory import LaunchMemory
from harness.backends.ascendc.project import Project
from harness.backends.ascendc.source.text import quoting
from harness.core import statuses
from harness.core.case import Shape, contiguous_strides
from harness.core.errors import CaseError, DeviceFailure, Refusal, Unverified
from harness.core.results import Finding
from harness.core.waivers import waived
from harness.registry.backend import Job
from harness.tensors.raw import bytes_of

_STATUSES = {"shape inference": 561001, "tiling": 561002}
_NO_KERNEL = 561003
_MOST_BLOCKS = 65535
_MOST_WORKSPACE = 2**36  # more than any of these chips has memory
_TILING_TAIL = 4096  # a kernel may copy a larger struct than tiling filled


# An output's name in the case, an element's index, and whether the element is NaN.
Watched = tuple[str, Shape, bool]


@dataclass(frozen=True)
class Prepared:
    """What phase one leaves for phase two."""

    arguments: Arguments
    tiling: Tiling
    variant: Variant


class SourceOperator(Operator):
    def __init__(
        self,
        runtime: HostRuntime,
        project: Project,
        function: Function,
        job: Job,
        meter: Meter,
        watched: Watched | None,
    ) -> None:
        self.name = function.name
        self.file = str(project.source.folder)
        self.signature = function.signature
        self.findings: list[Finding] = []
        self._runtime = runtime
        self._project = project
        self._definition = project.definition
        self._function = function
        self._settings = job.settings
        self._golden_shapes = [slot.shape for slot in job.slots]
        self._meter = meter
        self._watched = watched
        self._planned: Planned | None = None
        self._variant: Variant | None = None
        self._outcome: Outcome | None = None

    def plan(self, arguments: Sequence[Any]) -> Plan:
        self._meter.called(self._project)
        try:
            prepared = self._prepare(arguments)
        except Refusal as refusal:
            if (file := self._project.hand_written.get(self.name)) and (refusal.malformed or type(refusal) is NoColumn):
                raise Unverified(
                    f"{self.name} is hand-written in {file}, which is not run; without it, {refusal}"
                ) from None
            text = f"{self.name} refused the call with {statuses.status_text(refusal.status or 0)}: {refusal}"
            raise Refusal(refusal.status, text, malformed=refusal.malformed, misshapen=refusal.misshapen) from None
        return Plan(prepared.tiling.workspace_bytes if prepared else 0, self._runtime.create("executor", prepared))

    def launch(self, plan: Plan, workspace: int | None) -> None:
        prepared = self._runtime.content("executor", plan.executor)
        self.discard(plan)
        if prepared:
            self._runtime.enqueue(lambda: self._run(prepared, workspace))

    def discard(self, plan: Plan) -> None:
        self._runtime.destroy("executor", plan.executor)

    def explain(self) -> dict[str, list[str]]:
        return explain.sections(self._project.workshop.chip, self._planned, self._variant, self._outcome)

    def _prepare(self, passed: Sequence[Any]) -> Prepared | None:
        """None where every output is empty, and CANN launches nothing."""
        definition, project = self._definition, self._project
        arguments = bind(self._runtime, definition, self._function, passed)
        self._check_strides(arguments)
        outputs = [one for members in arguments.outputs for one in members]
        launches = definition.launches_when_empty or not outputs or any(one.elements.numel() for one in outputs)
        host = project.host
        planned = host.plan(
            definition.type, self._described(arguments), arguments.attributes, launches, self._seconds()
        )
        self._planned = planned
        if planned.refused_by:
            raise Refusal(_STATUSES[planned.refused_by], f"{planned.refused_by} failed{planned.last_words}")
        self._check_shapes(arguments, planned.shapes)
        if not launches:
            return None
        if (tiling := planned.tiling) is None:
            raise CaseError(f"no tiling function is registered for {definition.type} in {project.source.host_folder}")
        if not 0 < tiling.block_dim <= _MOST_BLOCKS:
            raise DeviceFailure(f"tiling set the block dim to {tiling.block_dim}, outside 1 to {_MOST_BLOCKS}")
        if tiling.workspace_bytes > _MOST_WORKSPACE:
            raise DeviceFailure(f"tiling asked for a workspace of {tiling.workspace_bytes:,} bytes")
        try:
            self._variant = project.variant(arguments.kinds, tiling.key)
        except NoKernelForKey as missing:
            cause = planned.last_words if planned.errors else f": {missing}"
            raise Refusal(_NO_KERNEL, f"no kernel is built for the tiling key {tiling.key}{cause}") from None
        return Prepared(arguments, tiling, self._variant)

    def _described(self, arguments: Arguments) -> tuple[list[list[HostTensor]], list[list[HostTensor]]]:
        def describe(one: Operand, with_data: bool = False) -> HostTensor:
            data = bytes_of(one.elements).tobytes() if with_data else None
            return HostTensor(one.dtype, one.format, one.shape, one.storage_shape, data)

        definition = self._definition
        is_read = [port.value_needed or index in definition.inputs_read for index, port in enumerate(definition.inputs)]
        return (
            [[describe(one, read) for one in members] for members, read in zip(arguments.inputs, is_read, strict=True)],
            [[describe(one) for one in members] for members in arguments.outputs],
        )

    def _check_strides(self, arguments: Arguments) -> None:
        ports = self._definition.ports
        is_copied = any(port.strides == "copied" for port in ports) or self.name in self._project.hand_written
        for port, members in zip(ports, (*arguments.inputs, *arguments.outputs), strict=True):
            for one in (one for one in members if not (one.is_blocked or one.elements.is_contiguous())):
                if port.strides == "kept":
                    raise Unverified(f"passing {one.name} with its strides (IgnoreContiguous) is not modelled")
                if not is_copied:
                    self._warn(
                        "not_contiguous", f"{one.name} was copied here, but CANN copies it only with AutoContiguous()"
                    )

    def _check_shapes(self, arguments: Arguments, inferred: Sequence[Sequence[int] | None]) -> None:
        """An output that differs from the inferred shape is refused, unless the golden shows the inference is wrong."""
        definition = self._definition
        outputs = [
            (port, one) for port, members in zip(definition.outputs, arguments.outputs, strict=True) for one in members
        ]
        for position, (port, one) in enumerate(outputs):
            shape = inferred[position] if inferred else None
            if not inferred and port.shape_follows:
                shape = next(
                    (each.shape for each in arguments.inputs[definition.input_named(port.shape_follows)]), None
                )
            if (
                shape is None
                or port.shape_is_computed
                or min(shape, default=0) < 0
                or (tuple(shape) or (1,)) == (one.shape or (1,))
            ):
                continue
            if one.shape not in self._golden_shapes:
                text = f"{one.name} has the shape {list(one.shape)}, and shape inference gives {list(shape)}"
                raise Refusal(statuses.PARAM_INVALID, text, misshapen=one.name)
            text = f"shape inference gives {one.name} the shape {list(shape)}, and the golden {list(one.shape)}"
            self._warn("shape_inference", f"{text}; graph mode relies on it")

    def _warn(self, kind: str, message: str) -> None:
        self.findings.append(Finding(kind, message, warning=True))

    def _seconds(self) -> float:
        """A little under what is left, so that an endless loop is stopped here, where its line is known."""
        left = self._project.workshop.clock.seconds_left()
        return self._settings.timeout if left is None else max(0.01, left - min(2.0, 0.3 * left))

    def _run(self, prepared: Prepared, workspace: int | None) -> None:
        arguments, tiling, variant = prepared.arguments, prepared.tiling, prepared.variant
        workshop = self._project.workshop
        chip, family = workshop.chip, workshop.chip.family
        memory = LaunchMemory(self._definition, arguments, tiling.needs_atomic)
        addresses = memory.tensor_addresses()
        if workspace:
            memory.add("the workspace", workspace, tiling.workspace_bytes, Role.WORKSPACE)
        if variant.takes_workspace:  # CANN's wrapper steps over the system's part
            addresses.append((workspace or 0) + family.system_workspace_bytes)
        addresses.append(memory.block("the tiling data", tiling.data, zeros_after=_TILING_TAIL).data_ptr())
        options = Options(
            checks=self._settings.memory_checks,
            auto_sync=self._settings.auto_sync and "--cce-auto-sync=off" not in self._project.options,
            padded=not self._settings.fail_overruns,
            time_limit=0 if workshop.clock.seconds_left() is None else self._seconds(),
            watched=self._watched_address(arguments, memory),
            watch_nan=bool(self._watched and self._watched[2]),
        )
        figures = ChipFigures(family.architecture, chip.cores, family.buffers["ub_size"], family.system_workspace_bytes)
        launch = Launch(figures, tiling.block_dim, addresses, memory.regions, tiling.key, workspace, options)
        self._meter.launched(self._project, arguments.kinds, tiling.key, variant)
        self._judge(workshop.model.launch(variant.library.path, ENTRY, launch))
        memory.copy_back()
        for handle, shape in memory.computed_shapes():
            self._runtime.reshape(handle, shape, contiguous_strides(shape))

    def _watched_address(self, arguments: Arguments, memory: LaunchMemory) -> int | None:
        if self._watched is None:
            return None
        name, bracket, member = self._watched[0].partition("[")
        pairs = zip(self._function.signature.parameters, self._function.declared, strict=True)
        declared = next((each.name for p, each in pairs if name in (p.name, *p.aliases)), name) + bracket + member
        for one in (one for members in arguments.outputs for one in members if one.name == declared):
            with suppress(IndexError):  # a computed shape is not yet the tensor's
                return memory.dense(one)[self._watched[1]].data_ptr()
        return None

    def _judge(self, outcome: Outcome) -> None:
        self._outcome = outcome
        if outcome.unmodelled:
            raise Unverified(outcome.unmodelled)
        self.findings += [waived(quoting(finding), self._settings.waivers) for finding in outcome.findings]
        if outcome.refused:
            raise DeviceFailure(outcome.refused, findings=tuple(f for f in self.findings if f.warning))
        if not outcome.finished:
            raise DeviceFailure("the kernel did not run to its end", findings=tuple(dict.fromkeys(self.findings)))
