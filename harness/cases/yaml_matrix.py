"""A case's `matrix`: its axes, and the label that each entry adds to the case's name."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from harness.cases import yaml_values as read
from harness.cases.yaml_arguments import LIST_KEYS, TENSOR_KEYS
from harness.cases.yaml_case import CASE_KEYS
from harness.cases.yaml_dims import mentioned
from harness.cases.yaml_layers import SECTIONS, Fields, assign
from harness.cases.yaml_outputs import OUTPUT_KEYS
from harness.core.errors import suggest
from harness.core.yaml_nodes import MAX_DEPTH, Invalid, Node, Problems

_FIELDS = tuple(key for key in CASE_KEYS if key not in ("name", "matrix"))
_MAX_LABEL = 40


@dataclass(frozen=True)
class Entry:
    label: str | None
    changes: tuple[tuple[list[str], Node], ...]  # each a path and its value


Axes = dict[str, list[Entry]]


def read_axes(matrix: Node, fields: Fields, problems: Problems) -> Axes:
    """An axis that cannot be read is left out, so that the rest of the case is still checked."""
    axes = {}
    for key, node in read.mapping(matrix, "{dtype: [fp16, fp32]}").items():
        if entries := problems.attempt(_axis, key, node, fields):
            axes[key] = entries
    return axes


def dim_axes(fields: Fields, own: Fields, axes: Axes, problems: Problems) -> Axes:
    """Each list under `dims`. Left out are one that the matrix sets, and a shared one that the case never mentions."""
    dims = fields["dims"].value if "dims" in fields and fields["dims"].is_mapping else {}
    if not any(node.is_list for node in dims.values()):
        return {}
    changed = [value for axis in axes.values() for entry in axis for _, value in entry.changes]
    used = mentioned(dims, [*(node for key, node in fields.items() if key not in ("dims", "name")), *changed])
    used |= set(own["dims"].value) if "dims" in own and own["dims"].is_mapping else set()
    used |= set(dims) if "prepare" in fields else set()
    found = {}
    for name, node in dims.items():
        if not node.is_list or any(all(_sets_dim(entry, name) for entry in axis) for axis in axes.values()):
            continue
        if entries := problems.attempt(_axis, f"dims.{name}", node, fields):
            found[f"dims.{name}"] = entries if name in used else [replace(entries[0], label=None)]
    return found


def _sets_dim(entry: Entry, name: str) -> bool:
    return any(
        path == ["dims", name] or (path == ["dims"] and value.is_mapping and name in value.value)
        for path, value in entry.changes
    )


def expand(fields: Fields, axes: Axes) -> Iterator[tuple[str, Fields]]:
    """Every combination with its suffix, such as `[fp16,axis=1]`. The last axis varies fastest."""
    for entries in itertools.product(*axes.values()):
        varied = fields
        for entry in entries:
            for path, value in entry.changes:
                varied = assign(varied, path, value)
        labels = [entry.label for entry in entries if entry.label is not None]
        yield f"[{','.join(labels)}]" if labels else "", varied


def _axis(key: str, node: Node, fields: Fields) -> list[Entry]:
    items = list(node.value.values()) if node.is_mapping else read.sequence(node, "[fp16, fp32]")
    if not items:
        raise Invalid(node, "an axis with no entries would leave no case", "give it a value or remove it")
    is_linked = "." not in key and key not in _FIELDS and all(item.is_mapping for item in items)
    if is_linked:
        changes = [tuple((_path(name, value, fields), value) for name, value in item.value.items()) for item in items]
        labels = [f"{key}{index}" for index in range(len(items))]
    else:
        path = _path(key, node, fields)
        changes = [((path, item),) for item in items]
        labels = [_label(path, item, index) for index, item in enumerate(items)]
    if node.is_mapping:
        labels = list(node.value)
    seen = set()
    for label, item in zip(labels, items, strict=True):
        if label in seen:
            raise Invalid(item, f"the axis has '{label}' twice", "remove one, or name the entries: {first: ..., ...}")
        seen.add(label)
    return [Entry(*entry) for entry in zip(labels, changes, strict=True)]


def _path(key: str, node: Node, fields: Fields) -> list[str]:
    path = key.split(".", MAX_DEPTH)
    if path[0] in _FIELDS and all(path):
        known = OUTPUT_KEYS if path[0] == "outputs" else (*TENSOR_KEYS, *LIST_KEYS)
        if path[0] in SECTIONS and len(path) > 2 and path[2] not in known:
            raise Invalid(node, f"unknown key '{path[2]}'", suggest(path[2], known))
        return path
    sections = [section for section in SECTIONS if section in fields and fields[section].is_mapping]
    named = [f"{section}.{name}" for section in sections for name in fields[section].value]
    named += [f"dims.{name}" for name in fields["dims"].value] if "dims" in fields and fields["dims"].is_mapping else []
    meant = next((f"{name.partition('.')[0]}.{key}" for name in named if name.partition(".")[2] == path[0]), None)
    hint = f"did you mean '{meant}'?" if meant else suggest(key, [*_FIELDS, *named])
    raise Invalid(node, f"unknown field '{key}'", hint or "write a path such as 'params.axis' or 'inputs.x.shape'")


def _label(path: list[str], node: Node, index: int) -> str:
    """Other spellings of a value give the same label, because a case's name seeds its data."""
    subject = path[1] if path[0] in SECTIONS and len(path) > 1 else path[-1]
    if path[-1] == "dtype" and node.is_text and not node.is_null and path != ["params", "dtype"]:
        value: str | None = read.dtype(node).name
    elif path[-1] == "shape" and node.is_list and not node.value:
        value = "0d"
    else:
        value = _value_label(node, "x" if path[-1].endswith("shape") else "_")
    if value is None or len(value) > _MAX_LABEL or not value.isprintable():
        return f"{subject}{index}"
    return value if path in (["dtype"], ["shape"], ["op"]) else f"{subject}={value}"


def _value_label(node: Node, separator: str) -> str | None:
    if node.is_null:
        return "null"
    if node.is_text:
        try:
            value = node.value if node.quoted else read.parse_literal(node.value)
        except ValueError:
            return node.value
        return str(value).lower() if isinstance(value, bool) else str(value)
    if node.is_mapping or not all(item.is_text for item in node.value):
        return None
    return separator.join(str(_value_label(item, separator)) for item in node.value) or "empty"
