"""The two phases of the aclnn function that CANN generates from an operator's definition."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from harness.backends.aclnn.host_runtime import HostRuntime
from harness.backends.aclnn.runtime import Operator, Plan
from harness.backends.ascendc.arguments import Arguments, bind
from harness.backends.ascendc.host.functions import Function
from harness.backends.ascendc.kernel_call import Bench, KernelCall
from harness.backends.ascendc.memory import LaunchMemory
from harness.backends.ascendc.project import Project
from harness.core import statuses
from harness.core.case import Shape, contiguous_strides
from harness.core.errors import Refusal


class SourceOperator(Operator):
    """What generated and hand-written functions share. An executor holds the work of phase two."""

    def __init__(self, runtime: HostRuntime, bench: Bench) -> None:
        self.findings = bench.findings
        self.launched = bench.launched
        self._runtime = runtime
        self._bench = bench

    def launch(self, plan: Plan, workspace: int | None) -> None:
        work = self._runtime.content("executor", plan.executor)
        self.discard(plan)
        self._runtime.enqueue(partial(work, workspace))

    def discard(self, plan: Plan) -> None:
        self._runtime.destroy("executor", plan.executor)

    def _in_its_name(self, refusal: Refusal) -> Refusal:
        text = f"{self.name} refused the call with {statuses.status_text(refusal.status or 0)}: {refusal}"
        return Refusal(refusal.status, text, malformed=refusal.malformed, misshapen=refusal.misshapen)


class GeneratedOperator(SourceOperator):
    def __init__(
        self, runtime: HostRuntime, bench: Bench, project: Project, function: Function, golden_shapes: Sequence[Shape]
    ) -> None:
        super().__init__(runtime, bench)
        self.name = function.name
        self.file = str(project.source.folder)
        self.signature = function.signature
        self._project = project
        self._definition = project.definition
        self._function = function
        self._golden_shapes = golden_shapes
        self._call: KernelCall | None = None

    def plan(self, arguments: Sequence[Any]) -> Plan:
        self._bench.meter.called(self._project)
        try:
            bound = bind(self._runtime, self._definition, self._function, arguments)
            self._check_strides(bound)
            self._call = call = KernelCall(self._bench, self._project, bound)
            planned = call.plan(is_generated=True)
            self._check_shapes(bound, planned.shapes)
            call.build(planned)
        except Refusal as refusal:
            raise self._in_its_name(refusal) from None
        return Plan(call.workspace_bytes, self._runtime.create("executor", partial(self._run, call)))

    def explain(self) -> dict[str, list[str]]:
        return self._call.explain() if self._call else {}

    def _check_strides(self, arguments: Arguments) -> None:
        if any(port.strides == "copied" for port in self._definition.ports):
            return
        for one in (one for members in (*arguments.inputs, *arguments.outputs) for one in members):
            if one.needs_copy and not one.on_host:
                text = f"{one.name} was copied here, but CANN copies it only with AutoContiguous()"
                self._bench.warn("not_contiguous", text)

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
            self._bench.warn("shape_inference", f"{text}; graph mode relies on it")

    def _run(self, call: KernelCall, workspace: int | None) -> None:
        for output, shape in call.run(workspace, partial(self._watched_address, call.arguments)):
            self._runtime.reshape(output.handle or 0, shape, contiguous_strides(shape))

    def _watched_address(self, arguments: Arguments, memory: LaunchMemory) -> int | None:
        output, index, _ = self._bench.watched or ("", (), False)
        name, bracket, member = output.partition("[")
        pairs = zip(self._function.signature.parameters, self._function.declared, strict=True)
        declared = next((each.name for p, each in pairs if name in (p.name, *p.aliases)), name) + bracket + member
        for one in (one for members in arguments.outputs for one in members if one.name == declared):
            with suppress(IndexError):  # a computed shape is not yet the tensor's
                return memory.dense(one)[index].data_ptr()
        return None
