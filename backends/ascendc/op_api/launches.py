"""From the steps that a hand-written function asks for to the work that is done for each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

from harness.backends.ascendc.arguments import Arguments, NoColumn, Operand, assemble
from harness.backends.ascendc.host.definition import Allowed, Attribute, Definition, Port
from harness.backends.ascendc.kernel.constants import dtype_bits
from harness.backends.ascendc.kernel_call import NO_KERNEL, STATUSES, Bench, KernelCall
from harness.backends.ascendc.op_api import stand_ins
from harness.backends.ascendc.op_api.function import HandWritten
from harness.backends.ascendc.op_api.protocol import Argument, Step, Tensor
from harness.backends.ascendc.op_api.storage import Storages
from harness.backends.ascendc.project import Project
from harness.backends.ascendc.source.selection import has_kernel, matched_by_size
from harness.core import statuses
from harness.core.case import Shape
from harness.core.errors import Refusal, Unverified
from harness.core.results import STAND_IN, Source


@dataclass(frozen=True)
class Launch:
    step: Step
    kernel: KernelCall | None  # None for a stand-in
    written: Sequence[tuple[Tensor, Operand]] = ()


class Launches:
    """Those of one call. Each method raises Refusal where CANN would give the function a status."""

    def __init__(self, bench: Bench, function: HandWritten, storages: Storages) -> None:
        self.kernels: list[KernelCall] = []
        self._bench = bench
        self._function = function
        self._storages = storages

    def inferred_shapes(self, step: Step) -> list[list[int]]:
        project = self._function.project(step.type)
        if project is None:
            raise Unverified(f"the shape inference of {step.type} is in no source that was found ({step.place})")
        definition = project.definition
        inputs, outputs = (
            [[one.described() for one in members] for members in self._operands(step, ports, given)]
            for ports, given in ((definition.inputs, step.inputs), (definition.outputs, step.outputs))
        )
        planned = project.inference.plan(
            definition.type, (inputs, outputs), _attributes(step, definition), (True, False), self._bench.seconds()
        )
        if planned.refused_by:
            raise Refusal(
                STATUSES[planned.refused_by], f"the shape inference of {step.type} failed{planned.last_words}"
            )
        if not planned.shapes:
            raise Unverified(f"the shape inference of {step.type} is in no source that was found ({step.place})")
        return [shape or [] for shape in planned.shapes]

    def prepare(self, step: Step) -> Launch:
        if step.unit == "generated function":
            return self._generated(step)
        project = self._function.project(step.type) if step.unit == "AI Core" else None
        if project and has_kernel(project.source, self._bench.workshop.chip.family):
            return self._kernel(step, project)
        if step.unit == "host" or step.type in stand_ins.STAND_INS:
            return Launch(step, None)
        if step.unit != "AI Core":
            raise Unverified(f"{step.type} runs on the {step.unit}, which is not modelled ({step.place})")
        chip = self._bench.workshop.chip.family.name
        raise Unverified(f"no Ascend C source of {step.type} for the {chip} was found, nor a stand-in ({step.place})")

    def run(self, launch: Launch, workspace: int | None, watched: Callable[[], int | None]) -> list[tuple[int, Shape]]:
        """Returns the shapes that a kernel computed, each with its tensor's address."""
        step, storages = launch.step, self._storages
        if kernel := launch.kernel:
            kernel.has_content = {
                operand.address for tensor, operand in launch.written if storages.note_written(tensor)
            }
            return [(output.address, shape) for output, shape in kernel.run(workspace, lambda _: watched())]
        inputs = [storages.view(one.tensors[0]) if one.tensors else None for one in step.inputs]
        outputs = [tensor for one in step.outputs for tensor in one.tensors]
        self._bench.launched.append(Source(step.type, STAND_IN))
        stand_ins.run(step.type, [*inputs, *(one.value for one in step.attributes)], list(map(storages.view, outputs)))
        for tensor in outputs:
            storages.note_written(tensor)
        return []

    def _kernel(self, step: Step, project: Project) -> Launch:
        project.require_chip()
        if any(one.tensors for one in step.workspaces):
            raise Unverified(f"OP_WORKSPACE is not modelled ({step.place})")
        definition = project.definition
        inputs = self._operands(step, definition.inputs, step.inputs)
        outputs = self._operands(step, definition.outputs, step.outputs)
        arguments = _assembled(project, [*inputs, *outputs], _attributes(step, definition))
        tensors = [tensor for one in step.outputs for tensor in one.tensors]
        written = list(zip(tensors, (one for members in outputs for one in members), strict=True))
        return Launch(step, self._planned(project, arguments, is_generated=False), written)

    def _generated(self, step: Step) -> Launch:
        project, function = self._function.generated(step.type)
        project.require_chip()
        definition, storages = project.definition, self._storages
        tensors: dict[str, list[Operand]] = {}
        from_host, written = {}, []
        values = {attribute.name: attribute.default for attribute in definition.attributes}
        for parameter, declared, given in zip(
            function.signature.parameters, function.declared, step.inputs, strict=True
        ):
            if not given.tensors and given.value is None:
                if not parameter.optional:
                    raise Refusal(statuses.PARAM_NULLPTR, f"{parameter.name} is NULL")
            elif given.tensors:
                tensors[declared.name] = [self._to_be_copied(tensor, declared.name) for tensor in given.tensors]
                written += [(one, storages.operand(one, "")) for one in given.tensors if parameter.is_written]
            elif isinstance(declared, Port):
                from_host[declared.name] = (parameter.type, given.value)
            else:
                values[declared.name] = given.value
        members = [tensors.get(port.name, []) for port in definition.ports]
        arguments = assemble(definition, members, from_host, [(a, values[a.name]) for a in definition.attributes])
        return Launch(step, self._planned(project, arguments, is_generated=True), written)

    def _to_be_copied(self, tensor: Tensor, name: str) -> Operand:
        """A generated function goes by the view, and makes it contiguous itself."""
        operand = self._storages.operand(tensor, name)
        if operand.is_blocked:
            return operand
        view = self._storages.view(tensor)
        return replace(operand, elements=view, shape=tensor.shape, storage_shape=tensor.shape, strides=None)

    def _planned(self, project: Project, arguments: Arguments, is_generated: bool) -> KernelCall:
        self._bench.meter.called(project)
        self.kernels.append(call := KernelCall(self._bench, project, arguments))
        call.build(call.plan(is_generated))
        return call

    def _operands(self, step: Step, ports: Sequence[Port], given: Sequence[Argument]) -> list[list[Operand]]:
        if any(one.tensors for one in given[len(ports) :]):
            text = f"{step.type} is given {len(given)} tensors where its definition has {len(ports)} ({step.place})"
            raise Refusal(NO_KERNEL, text)
        found = []
        for port, one in zip_longest(ports, given[: len(ports)]):
            tensors = one.tensors if one else []
            names = (
                [f"{port.name}[{index}]" for index in range(len(tensors))] if port.presence == "list" else [port.name]
            )
            found.append(list(map(self._storages.operand, tensors, names)))
        return found


def _assembled(project: Project, members: list[list[Operand]], attributes: list[tuple[Attribute, Any]]) -> Arguments:
    definition = project.definition
    try:
        return assemble(definition, members, {}, attributes)
    except NoColumn as refusal:
        by_size = matched_by_size(project.source, project.workshop.chip.family)
        listed = [
            [_as_listed(one, columns) if port.name in by_size else one for one in given]
            for port, given, *columns in zip(definition.ports, members, *definition.columns(), strict=True)
        ]
        try:
            kinds = assemble(definition, listed, {}, attributes).kinds
        except NoColumn:
            raise Refusal(NO_KERNEL, str(refusal)) from None
        count = len(definition.inputs)
        return Arguments(members[:count], members[count:], attributes, kinds)


def _as_listed(operand: Operand, columns: Sequence[Allowed]) -> Operand:
    """With the first dtype of its size that its port has."""
    bits = dtype_bits()
    alike = (dtype for allowed in columns for dtype in allowed.dtypes if bits[dtype] == bits[operand.dtype])
    return replace(operand, dtype=next(alike, operand.dtype))


def _attributes(step: Step, definition: Definition) -> list[tuple[Attribute, Any]]:
    """In the types in which they were given, as tiling will read them under CANN. The rest have their defaults."""
    given = [
        (Attribute("", type="ints" if one.type == "tensor" else one.type), one.value) for one in step.attributes
    ]  # a bare nullptr reads as an empty list
    return [*given, *((attribute, attribute.default) for attribute in definition.attributes[len(given) :])]
