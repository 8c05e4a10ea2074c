"""Asking an operator's shape inference and tiling about a case, with no golden and no kernel."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import torch

from harness.backends.ascendc.coverage import columns_of
from harness.backends.ascendc.host.definition import Attribute, Port
from harness.backends.ascendc.host.functions import Function, function_named
from harness.backends.ascendc.host.program import HostTensor, Planned
from harness.backends.ascendc.kernel.build import Kinds
from harness.backends.ascendc.project import Project
from harness.backends.ascendc.shelf import Shelf
from harness.core import dtypes
from harness.core.case import Case, ListSpec, Shape, TensorSpec
from harness.core.opspec import OpSpec, with_roles
from harness.core.signature import Parameter, Signature, plain
from harness.registry.backend import Slot
from harness.tensors import data
from harness.tensors.raw import bytes_of

BY_NUMBER = dtypes.BY_ACL | dtypes.CODED_BY_ACL
_SECONDS = 2.0

# What each parameter of a function stands for in the definition.
Meanings = Mapping[str, Port | Attribute]


def meanings_of(own: Signature, generated: Function) -> Meanings:
    """Matched by name, or else by order. Empty where the two take other tensors."""
    declared = generated.declared
    matched: dict[str, Port | Attribute] = {}
    for kind in ("read", "written", "other"):
        mine, theirs = (
            [
                (each.name, position)
                for position, each in enumerate(signature.parameters)
                if kind == ("other" if "tensor" not in each.type else "written" if each.is_pure_output else "read")
            ]
            for signature in (own, generated.signature)
        )
        by_name = {plain(declared[position].name): declared[position] for _, position in theirs}
        if all(plain(name) in by_name for name, _ in mine) and (kind == "other" or len(mine) == len(theirs)):
            matched |= {name: by_name[plain(name)] for name, _ in mine}
        elif len(mine) == len(theirs):
            matched |= {name: declared[position] for (name, _), (_, position) in zip(mine, theirs, strict=True)}
        elif kind != "other":
            return {}
        else:
            matched |= {name: by_name[plain(name)] for name, _ in mine if plain(name) in by_name}
    return {each.name: matched[each.name] for each in own.parameters if _fits(each, matched.get(each.name))}


def _fits(parameter: Parameter, declared: Port | Attribute | None) -> bool:
    """A hand-written function may take a number, say, and pass on a word for it."""
    if not isinstance(declared, Attribute):
        return declared is not None
    mine, theirs = ((kind == "string", kind.endswith("s")) for kind in (parameter.type, declared.type))
    return mine == theirs


def inferred_outputs(shelf: Shelf, case: Case, declared: OpSpec) -> tuple[Slot | list[Slot], ...]:
    """As a golden would return them. Empty where the source cannot tell."""
    project = shelf.project(case.op, case.file)
    if not (project and (function := function_named(project.definition, case.op))):
        return ()
    hand_written = shelf.hand_written(case.op, case.file)
    signature = with_roles(hand_written.source.spec, declared) if hand_written else function.signature
    signature = signature.spelt_as([each.name for each in case.arguments] + [each.name for each in case.outputs])
    if not (meanings := meanings_of(signature, function)):
        return ()
    inquiry, definition = Inquiry(project, meanings), project.definition
    kinds = inquiry.column_for(case)
    _, shapes = inquiry.ask(case, kinds, None)
    slots: dict[str, list[Slot]] = {
        port.name: [Slot(shape, BY_NUMBER[dtype]) for shape in own]
        for port, own, (dtype, _) in zip(definition.outputs, shapes, kinds[len(definition.inputs) :], strict=True)
        if dtype in BY_NUMBER
    }
    written = [(each, slots.get(meanings[each.name].name)) for each in signature.parameters if each.is_written]
    return tuple(own if each.type == "tensors" else own[0] for each, own in written if own)


class Inquiry:
    def __init__(self, project: Project, meanings: Meanings) -> None:
        self._project = project
        self._names = {declared.name: name for name, declared in meanings.items()}
        self._known: dict[str, tuple[Planned, list[list[Shape]]]] = {}

    def column_for(self, case: Case) -> Kinds:
        """The one with most of the case's dtypes, since a hand-written function may convert some."""
        given = {name.partition("[")[0]: spec.dtype for name, spec in case.named_tensors()}
        given |= {output.name: output.dtype for output in case.outputs if output.dtype}
        wanted = [given.get(self._names.get(port.name, "")) for port in self._project.definition.ports]
        return max(
            columns_of(self._project),
            key=lambda kinds: sum(
                bool(own and own.acl == dtype) for own, (dtype, _) in zip(wanted, kinds, strict=True)
            ),
        )

    def ask(self, case: Case, kinds: Kinds, shapes: Sequence[Shape] | None) -> tuple[Planned, list[list[Shape]]]:
        """With the shapes of each output's tensors, inferred unless given. Raises DeviceFailure and Unverified."""
        definition = self._project.definition
        inputs = [self._given(case, index, kinds[index]) for index in range(len(definition.inputs))]
        attributes = [(each, self._value(case, each.name, each.default)) for each in definition.attributes]
        key = repr((inputs, attributes, shapes, kinds))
        if key not in self._known:
            self._known[key] = self._asked(inputs, attributes, kinds[len(inputs) :], shapes)
        return self._known[key]

    def _asked(
        self,
        inputs: list[list[HostTensor]],
        attributes: list[tuple[Attribute, Any]],
        kinds: Kinds,
        shapes: Sequence[Shape] | None,
    ) -> tuple[Planned, list[list[Shape]]]:
        definition = self._project.definition
        first = max((members for members in inputs if members), key=lambda each: len(each[0].shape), default=[])
        counts = [len(first) if port.presence == "list" else 1 for port in definition.outputs]
        if shapes and "list" in (port.presence for port in definition.outputs):
            counts = [len(shapes) - len(counts) + 1 if port.presence == "list" else 1 for port in definition.outputs]
        is_known = shapes is not None and len(shapes) == sum(counts)
        room = list(shapes) if shapes and is_known else [first[0].shape if first else (1,)] * sum(counts)
        for _ in range(2):  # tiling must see the shapes that inference gives
            by_port = [room[sum(counts[:position]) :][:count] for position, count in enumerate(counts)]
            outputs = [
                [HostTensor(*kind, shape, shape) for shape in own] for kind, own in zip(kinds, by_port, strict=True)
            ]
            # CANN launches nothing where every output is empty.
            launches = definition.launches_when_empty or not room or any(map(math.prod, room))
            planned = self._project.host.plan(
                definition.type, (inputs, outputs), attributes, (True, launches), _SECONDS
            )
            inferred = [tuple(shape) for shape in planned.shapes if shape is not None and min(shape, default=0) >= 0]
            if is_known or len(inferred) != len(room) or inferred == room:
                break
            room = inferred
        return planned, by_port

    def _given(self, case: Case, index: int, kind: tuple[int, int]) -> list[HostTensor]:
        definition = self._project.definition
        port = definition.inputs[index]
        spec = case.spec(self._names.get(port.name, ""))
        items = spec.items if isinstance(spec, ListSpec) else (spec,)
        if all(isinstance(item, TensorSpec) for item in items) and not (
            port.value_needed or index in definition.inputs_read
        ):
            return [HostTensor(*kind, item.shape, item.shape) for item in items if isinstance(item, TensorSpec)]
        if (value := self._value(case, port.name, None)) is None:
            return []
        tensor = torch.as_tensor(value).to(BY_NUMBER[kind[0]].to_torch())
        return [HostTensor(*kind, tuple(tensor.shape), tuple(tensor.shape), bytes_of(tensor).tobytes())]

    def _value(self, case: Case, declared: str, default: Any) -> Any:
        name = self._names.get(declared)
        own = tuple(argument for argument in case.arguments if argument.name == name and argument.spec is not None)
        value = next(iter(data.generate(replace(case, arguments=own), 0).values()), default)
        return dtypes.from_torch(value).acl if isinstance(value, torch.dtype) else value
