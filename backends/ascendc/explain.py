"""What `harness debug` shows of a launch: the tiling, field by field, and what the kernel used and printed."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from harness.backends.ascendc.chips import Chip
from harness.backends.ascendc.host.program import Planned
from harness.backends.ascendc.kernel.build import Variant
from harness.backends.ascendc.launch import Outcome
from harness.backends.ascendc.source.text import quoting
from harness.core.results import TRACE_SECTION

_MOST_ITEMS = 32
_MOST_LINES = 200
_KINDS = {2: "b", 4: "f", 5: "i", 6: "i"}  # by DW_ATE number; all others are unsigned


def sections(
    chip: Chip, planned: Planned | None, variant: Variant | None, outcome: Outcome | None
) -> dict[str, list[str]]:
    if planned is None:
        return {}
    found = {}
    if tiling := planned.tiling:
        arguments = (
            ", ".join(f"{name} = {value}" for name, value in variant.template_arguments.items()) if variant else ""
        )
        lines = [
            f"tiling key: {tiling.key}" + f" ({arguments})" * bool(arguments),
            f"cores: {_cores(tiling.block_dim, variant)} of the {chip.cores} of an {chip.name}",
            f"workspace: {tiling.workspace_bytes:,} bytes",
        ]
        if outcome:
            lines.append(f"UB in use: {outcome.ub_bytes_used:,} of {chip.family.buffers['ub_size']:,} bytes")
        fields = list(tiling_fields(variant.library.path, tiling.data)) if variant else []
        words = np.frombuffer(tiling.data + bytes(-len(tiling.data) % 4), np.uint32)
        found["Tiling"] = lines + (fields or [f"data, as 32-bit words: {_listed(words)}"])
    if outcome and outcome.trace:
        places = map(quoting, outcome.trace)
        found[TRACE_SECTION] = [
            line for one in places for line in (f"{one.headline}, on core {one.core}", f"    {one.source}")
        ]
    logged = [f"{file}:{line}: {text}" for text, file, line in planned.errors]
    for title, text in (
        ("host code", logged + planned.printed.splitlines()),
        ("kernel", outcome.printed.splitlines() if outcome else []),
    ):
        if text:
            more = [f"and {len(text) - _MOST_LINES:,} more lines"] if text[_MOST_LINES:] else []
            found[f"Printed by the {title}"] = text[:_MOST_LINES] + more
    return found


def _cores(blocks: int, variant: Variant | None) -> str:
    if variant and variant.cube_library:
        return f"{blocks} cube cores, and {blocks * variant.cores.vectors} vector cores"
    return str(blocks)


def tiling_fields(library: Path, data: bytes) -> Iterator[str]:
    """As the kernel reads them: the struct is the one in its debug information that is nearest in size."""
    from elftools.elf.elffile import ELFFile

    with library.open("rb") as stream:
        structs = [
            _underlying(child)
            for unit in ELFFile(stream).get_dwarf_info().iter_CUs()
            for namespace in unit.get_top_DIE().iter_children()
            if namespace.tag == "DW_TAG_namespace" and _attribute(namespace, "name") == b"npu_glue"
            for function in namespace.iter_children()
            if _attribute(function, "name", b"").startswith(b"tiling_at<")
            for child in function.iter_children()
            if child.tag == "DW_TAG_template_type_param"
        ]
        if structs:
            struct = min(structs, key=lambda each: abs(_size(each) - len(data)))
            yield f"struct {_attribute(struct, 'name', b'').decode()}:"
            yield from (f"  {line}" for line in _fields(struct, "", data.ljust(_size(struct), b"\0")))


def _fields(kind: Any, name: str, data: bytes) -> Iterator[str]:
    if kind.tag == "DW_TAG_array_type":
        element = _underlying(kind)
        step = _size(element)
        if element.tag == "DW_TAG_base_type":
            yield f"{name} = {_listed(_numbers(element, data[: _size(kind)]))}"
        else:
            for index in range(min(_size(kind) // step, _MOST_ITEMS)):
                yield from _fields(element, f"{name}[{index}]", data[index * step :])
    elif kind.tag in ("DW_TAG_structure_type", "DW_TAG_class_type", "DW_TAG_union_type"):
        for member in kind.iter_children():
            if isinstance(offset := _attribute(member, "data_member_location"), int):
                path = ".".join(filter(None, (name, _attribute(member, "name", b"").decode())))
                yield from _fields(_underlying(member), path, data[offset:])
    else:
        yield f"{name} = {_numbers(kind, data[: _size(kind)])[0]!s}"


def _numbers(kind: Any, data: bytes) -> Any:
    return np.frombuffer(data, f"{_KINDS.get(_attribute(kind, 'encoding'), 'u')}{_size(kind)}")


def _listed(values: Any) -> str:
    more = f", ... ({len(values)} in all)" if len(values) > _MOST_ITEMS else ""
    return f"[{', '.join(map(str, values[:_MOST_ITEMS]))}{more}]"


def _underlying(entry: Any) -> Any:
    """Its type, past aliases and qualifiers."""
    kind = entry.get_DIE_from_attribute("DW_AT_type")
    return _underlying(kind) if kind.tag in ("DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_volatile_type") else kind


def _size(kind: Any) -> int:
    if kind.tag != "DW_TAG_array_type":
        return int(_attribute(kind, "byte_size", 8))
    lengths = [_attribute(axis, "count") or _attribute(axis, "upper_bound", -1) + 1 for axis in kind.iter_children()]
    return int(np.prod(lengths)) * _size(_underlying(kind))


def _attribute(entry: Any, name: str, default: Any = None) -> Any:
    found = entry.attributes.get(f"DW_AT_{name}")
    return default if found is None else found.value
