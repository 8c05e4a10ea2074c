"""The operators in a folder of Ascend C source, each with its real tiling function to ask."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from harness.authoring.subject import Column, Plan, Subject, Tiling
from harness.backends.ascendc.coverage import columns_of, keys_of
from harness.backends.ascendc.host.definition import ND, Attribute
from harness.backends.ascendc.host.functions import functions
from harness.backends.ascendc.inquiry import BY_NUMBER, Inquiry, Meanings, meanings_of
from harness.backends.ascendc.kernel.build import Kinds
from harness.backends.ascendc.kernel_call import STATUSES
from harness.backends.ascendc.project import Project
from harness.backends.ascendc.shelf import Shelf
from harness.backends.ascendc.source.catalog import OperatorSource
from harness.backends.ascendc.source.text import code_of, read
from harness.core import dtypes
from harness.core.case import Case, Shape
from harness.core.errors import CaseError, DeviceFailure, HarnessError, Unverified
from harness.core.opspec import with_roles
from harness.core.signature import INTEGER_TYPES, Signature, plain
from harness.registry.names import Registry

_MOST_COLUMNS = 128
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
    stands_for: Meanings = dict(zip(signature.names, function.declared, strict=True))
    hand_written = shelf.hand_written(name, source.definition_file)
    if hand_written:
        own = with_roles(hand_written.source.spec, registry.spec(name))
        if matched := meanings_of(own, function):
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
        tiling = _SourceTiling(project, stands_for, [kinds for _, kinds in columns.values()])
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
    return dtype in BY_NUMBER and dtypes.FORMAT_NAMES.get(layout) in dtypes.PLAIN_FORMATS


def _column(signature: Signature, stands_for: Meanings, kinds: Mapping[str, tuple[int, int]]) -> Column:
    own = {each.name: kinds[stands_for[each.name].name] for each in signature.parameters if "tensor" in each.type}
    formats = {name: dtypes.FORMAT_NAMES[layout] for name, (_, layout) in own.items() if layout != ND}
    result = BY_NUMBER[own[signature.outputs[0]][0]] if signature.outputs else None
    params = {
        each.name: {"value": result.name, "type": "dtype"} if each.type == "dtype" else result.acl
        for each in signature.inputs
        if result and each.type in ("dtype", *INTEGER_TYPES) and _NAMES_A_DTYPE.fullmatch(plain(each.name))
    }
    return Column({name: BY_NUMBER[dtype] for name, (dtype, _) in own.items()}, formats, params)


class _SourceTiling(Tiling):
    def __init__(self, project: Project, stands_for: Meanings, columns: list[Kinds]) -> None:
        self.cores = project.workshop.chip.cores
        self._project, self._stands_for, self._columns = project, stands_for, columns
        self._inquiry = Inquiry(project, stands_for)

    def renamed(self, names: Mapping[str, str]) -> Tiling:
        stands_for = {names[name]: declared for name, declared in self._stands_for.items()}
        return _SourceTiling(self._project, stands_for, self._columns)

    def keys(self, column: int) -> set[int]:
        try:
            return set(keys_of(self._project, self._columns[column]))
        except (CaseError, Unverified):  # the run will tell what is wrong with the kernel
            return set()

    def plan(self, case: Case, column: int, shapes: Sequence[Shape] | None) -> Plan:
        try:
            planned, by_port = self._inquiry.ask(case, self._columns[column], shapes)
        except (DeviceFailure, Unverified) as error:
            return Plan(str(error), broke=True)
        if planned.refused_by:
            words = planned.errors[0][0].strip() if planned.errors else f"{planned.refused_by} failed"
            return Plan(words, STATUSES[planned.refused_by])
        plan, tiling = Plan(shapes=tuple(shape for own in by_port for shape in own)), planned.tiling
        return replace(plan, key=tiling.key, cores=tiling.block_dim, data=tiling.data) if tiling else plan
