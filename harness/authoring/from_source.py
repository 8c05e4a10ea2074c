"""The operators in a folder of Ascend C source, each with its real tiling function to ask."""

from __future__ import annotations

import copy
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import torch

from harness.authoring.from_header import with_roles
from harness.authoring.subject import Column, Plan, Subject, Tiling, plain
from harness.backends.ascendc.coverage import columns_of, keys_of
from harness.backends.ascendc.host.definition import ND, Attribute, Port
from harness.backends.ascendc.host.functions import functions
from harness.backends.ascendc.host.program import HostTensor
from harness.backends.ascendc.kernel.build import Kinds
from harness.backends.ascendc.kernel_call import STATUSES
from harness.backends.ascendc.project import Project
from harness.backends.ascendc.shelf import Shelf
from harness.backends.ascendc.source.catalog import OperatorSource
from harness.backends.ascendc.source.text import code_of, read
from harness.core import dtypes
from harness.core.case import Case, ListSpec, Shape, TensorSpec
from harness.core.errors import CaseError, DeviceFailure, HarnessError, Unverified
from harness.core.signature import INTEGER_TYPES, Signature
from harness.registry.names import Registry
from harness.tensors import data
from harness.tensors.raw import bytes_of

_BY_NUMBER = dtypes.BY_ACL | dtypes.CODED_BY_ACL
_MOST_COLUMNS = 128
_SECONDS = 2.0
_NAMES_A_DTYPE = re.compile(r"(dst|out|output|y)d?type|dtype")
_COMPARED_TEXT = re.compile(r'(?:cmp\s*\([^;"]*|[=!]=\s*|\{\s*|compare\s*\(\s*)"([A-Za-z][\w]{0,23})"\s*[,)&|?;]')


def subject_of(source: OperatorSource, shelf: Shelf, registry: Registry) -> Subject:
    try:
        return _subject(shelf.workshop.project(source), shelf, registry)
    except (CaseError, DeviceFailure, Unverified) as error:
        raise HarnessError(f"cannot read the definition of {source.name}: {error}") from None


def _subject(project: Project, shelf: Shelf, registry: Registry) -> Subject:
    definition, source = project.definition, project.source
    function = [
        each
        for each in functions(definition)
        if not each.name.endswith("Tensor") or each.name == f"aclnn{definition.type}"
    ][-1]
    name, signature, notes = function.name, function.signature, []
    stands_for = dict(zip(signature.names, function.declared, strict=True))
    hand_written = shelf.hand_written(name, source.definition_file)
    if hand_written:
        own = with_roles(hand_written.source.spec, registry.spec(name))
        if matched := _matched(own, function.signature, function.declared):
            signature, stands_for = own, matched
        else:
            notes.append(f"The hand-written {name} takes other tensors than the definition, so this calls the kernel.")
            name, hand_written = name.replace("aclnn", "aclnnInner", 1), None
    usable = [kinds for kinds in columns_of(project) if all(_is_plain(*kind) for kind in kinds)]
    if left_out := len(columns_of(project)) - len(usable[:_MOST_COLUMNS]):
        notes.append(f"{left_out} dtype columns are left out: of a blocked format, or past the first {_MOST_COLUMNS}.")
    if not usable:
        raise HarnessError(
            f"{definition.type} takes only blocked formats or unknown dtypes, whose shapes cannot be guessed"
        )
    columns: dict[str, tuple[Column, Kinds]] = {}
    for kinds in usable[:_MOST_COLUMNS]:
        column = _column(signature, stands_for, dict(zip((port.name for port in definition.ports), kinds, strict=True)))
        columns.setdefault(repr(column), (column, kinds))
    tiling = None
    try:
        project.require_chip()
        _ = project.host
        tiling = _SourceTiling(project, stands_for, [*columns.values()])
    except (CaseError, Unverified) as error:
        notes.append(f"Its tiling function was not asked: {error}")
    attributes = {own: each for own, each in stands_for.items() if isinstance(each, Attribute)}
    text = "\n".join(
        read(file) for file in project.host_files if file != source.definition_file or "SetTiling" in code_of(file)
    )
    return Subject(
        name,
        source.definition_file,
        signature,
        tuple(column for column, _ in columns.values()),
        lists_dtypes=not hand_written,
        defaults={own: _as_written(each.default) for own, each in attributes.items() if each.presence == "optional"},
        words=tuple(dict.fromkeys(_COMPARED_TEXT.findall(text))),
        notes=tuple(notes),
        tiling=tiling,
        folder=source.folder,
        is_generated=not hand_written,
    )


def _as_written(default: Any) -> Any:
    """1e-05 for the float nearest to it."""
    if isinstance(default, list):
        return list(map(_as_written, default))
    return float(f"{default:.7g}") if isinstance(default, float) else default


def _is_plain(dtype: int, layout: int) -> bool:
    return dtype in _BY_NUMBER and dtypes.FORMAT_NAMES.get(layout) in dtypes.PLAIN_FORMATS


def _matched(own: Signature, generated: Signature, declared: Sequence[Port | Attribute]) -> dict[str, Port | Attribute]:
    """What a hand-written function's parameters stand for: tensors by their order, and the rest by name or order."""
    matched: dict[str, Port | Attribute] = {}
    for kind in ("read", "written", "other"):
        mine, theirs = (
            [
                (each.name, position)
                for position, each in enumerate(signature.parameters)
                if kind == ("other" if "tensor" not in each.type else "written" if each.is_pure_output else "read")
            ]
            for signature in (own, generated)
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
    return matched


def _column(
    signature: Signature, stands_for: Mapping[str, Port | Attribute], kinds: Mapping[str, tuple[int, int]]
) -> Column:
    own = {each.name: kinds[stands_for[each.name].name] for each in signature.parameters if "tensor" in each.type}
    formats = {name: dtypes.FORMAT_NAMES[layout] for name, (_, layout) in own.items() if layout != ND}
    result = _BY_NUMBER[own[signature.outputs[0]][0]] if signature.outputs else None
    params = {
        each.name: {"value": result.name, "type": "dtype"} if each.type == "dtype" else result.acl
        for each in signature.inputs
        if result and each.type in ("dtype", *INTEGER_TYPES) and _NAMES_A_DTYPE.fullmatch(plain(each.name))
    }
    return Column({name: _BY_NUMBER[dtype] for name, (dtype, _) in own.items()}, formats, params)


class _SourceTiling(Tiling):
    def __init__(
        self, project: Project, stands_for: Mapping[str, Port | Attribute], columns: list[tuple[Column, Kinds]]
    ) -> None:
        self.cores = project.workshop.chip.cores
        self._project = project
        self._names = {declared.name: name for name, declared in stands_for.items()}
        self._columns = columns
        self._known: dict[str, Plan] = {}

    def renamed(self, names: Mapping[str, str]) -> Tiling:
        other = copy.copy(self)
        other._names = {declared: names[name] for declared, name in self._names.items()}
        return other

    def keys(self, column: int) -> set[int]:
        try:
            return set(keys_of(self._project, self._columns[column][1]))
        except (CaseError, Unverified):  # the run will tell what is wrong with the kernel
            return set()

    def plan(self, case: Case, column: int, shapes: Sequence[Shape] | None) -> Plan:
        definition, kinds = self._project.definition, self._columns[column][1]
        inputs = [self._given(case, index, kinds[index]) for index in range(len(definition.inputs))]
        attributes = [(each, self._value(case, each.name, each.default)) for each in definition.attributes]
        key = repr((inputs, attributes, shapes, column))
        if key not in self._known:
            self._known[key] = self._asked(inputs, attributes, kinds[len(inputs) :], shapes)
        return self._known[key]

    def _asked(
        self,
        inputs: list[list[HostTensor]],
        attributes: list[tuple[Attribute, Any]],
        kinds: Kinds,
        shapes: Sequence[Shape] | None,
    ) -> Plan:
        definition = self._project.definition
        first = max((members for members in inputs if members), key=lambda each: len(each[0].shape), default=[])
        counts = [len(first) if port.presence == "list" else 1 for port in definition.outputs]
        if shapes and "list" in (port.presence for port in definition.outputs):
            counts = [len(shapes) - len(counts) + 1 if port.presence == "list" else 1 for port in definition.outputs]
        is_known = shapes is not None and len(shapes) == sum(counts)
        room = list(shapes) if shapes and is_known else [first[0].shape if first else (1,)] * sum(counts)
        try:
            for _ in range(2):  # tiling must see the shapes that inference gives
                starts = [sum(counts[:position]) for position in range(len(counts))]
                outputs = [
                    [HostTensor(*kind, shape, shape) for shape in room[start : start + count]]
                    for kind, start, count in zip(kinds, starts, counts, strict=True)
                ]
                # CANN launches nothing where every output is empty.
                launches = definition.launches_when_empty or not room or any(map(math.prod, room))
                planned = self._project.host.plan(
                    definition.type, (inputs, outputs), attributes, (True, launches), _SECONDS
                )
                inferred = [
                    tuple(shape) for shape in planned.shapes if shape is not None and min(shape, default=0) >= 0
                ]
                if is_known or len(inferred) != len(room) or inferred == room:
                    break
                room = inferred
        except (DeviceFailure, Unverified) as error:
            return Plan(str(error), broke=True)
        if planned.refused_by:
            words = planned.errors[0][0].strip() if planned.errors else f"{planned.refused_by} failed"
            return Plan(words, STATUSES[planned.refused_by])
        if planned.tiling is None:
            return Plan(shapes=tuple(room))
        return Plan(
            key=planned.tiling.key, cores=planned.tiling.block_dim, data=planned.tiling.data, shapes=tuple(room)
        )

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
        tensor = torch.as_tensor(value).to(_BY_NUMBER[kind[0]].to_torch())
        return [HostTensor(*kind, tuple(tensor.shape), tuple(tensor.shape), bytes_of(tensor).tobytes())]

    def _value(self, case: Case, declared: str, default: Any) -> Any:
        name = self._names.get(declared)
        own = tuple(argument for argument in case.arguments if argument.name == name and argument.spec is not None)
        value = next(iter(data.generate(replace(case, arguments=own), 0).values()), default)
        return dtypes.from_torch(value).acl if isinstance(value, torch.dtype) else value
