"""How a case overrides the defaults, and a matrix entry the case."""

from __future__ import annotations

from collections.abc import Sequence

from harness.cases.yaml_data import DATA_KEYS, RELATED_KEYS
from harness.core.yaml_nodes import Node

Fields = dict[str, Node]

SECTIONS = ("inputs", "params", "outputs")

# The inherited keys that a key takes the place of.
_DISPLACES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(DATA_KEYS, DATA_KEYS),
    **dict.fromkeys(("value", *RELATED_KEYS), (*DATA_KEYS, "unique", "sorted")),
    **dict.fromkeys(("values", "file"), (*DATA_KEYS, "unique", "sorted", "each", "key", "shape")),
    "like": ("shape", "shapes"),
    "shape": ("shapes",),
    "shapes": ("shape",),
    "standard": ("rtol", "atol", "intermediate"),
    "rtol": ("standard", "intermediate"),
    "atol": ("standard", "intermediate"),
    "intermediate": ("standard", "rtol", "atol"),
}


def overlay(below: Fields, above: Fields) -> Fields:
    """Sections and dims merge entry by entry and tags add up. Anything else is replaced."""
    fields = _replaced(below, above)
    for key in SECTIONS:
        if key in below and key in above and below[key].is_mapping and above[key].is_mapping:
            fields[key] = above[key].holding(_merged_section(below[key].value, above[key].value, key == "params"))
    if "dims" in below and "dims" in above and below["dims"].is_mapping and above["dims"].is_mapping:
        fields["dims"] = above["dims"].holding(below["dims"].value | above["dims"].value)
    if "tags" in below and "tags" in above and not (below["tags"].is_null or above["tags"].is_null):
        fields["tags"] = above["tags"].holding([*_items(below["tags"]), *_items(above["tags"])])
    return fields


def assign(fields: Fields, path: Sequence[str], value: Node) -> Fields:
    """Set the field at a dotted path, such as `inputs.x.shape`."""
    head = path[0]
    if head in SECTIONS:
        return overlay(fields, {head: _nested(path[1:], value)})
    below = fields.get(head)
    if len(path) > 1 and below and not below.is_null:
        if head == "standard" and below.is_text:
            below = below.holding({"name": below})
        return fields | {head: _deep(below, path[1:], value)}
    return overlay(fields, {head: _nested(path[1:], value)})


def _replaced(below: Fields, above: Fields) -> Fields:
    kept = dict(below)
    for key in above:
        for displaced in _DISPLACES.get(key, ()):
            kept.pop(displaced, None)
    return kept | above


def _merged_section(below: Fields, above: Fields, is_params: bool) -> Fields:
    # Whoever names every entry also decides their order.
    entries = dict(above) if below.keys() <= above.keys() else below | above
    for name, node in above.items():
        if name in below and not node.is_null and not below[name].is_null:
            entries[name] = _merged_entry(below[name], node, is_params)
    return entries


def _merged_entry(below: Node, above: Node, is_params: bool) -> Node:
    if below.is_mapping and above.is_mapping:
        return above.holding(_replaced(below.value, above.value))
    # One layer may give a parameter's type, and the other its bare value.
    described, bare = (below, above) if below.is_mapping else (above, below)
    if not is_params or not described.is_mapping or (bare.is_list and not all(item.is_text for item in bare.value)):
        return above
    value = {"value" if bare.is_text else "values": bare}
    return above.holding(_replaced(below.value, value) if bare is above else _replaced(value, above.value))


def _items(node: Node) -> list[Node]:
    return node.value if node.is_list else [node]


def _nested(path: Sequence[str], value: Node) -> Node:
    for key in reversed(path):
        value = value.holding({key: value})
    return value


def _deep(below: Node | None, path: Sequence[str], value: Node) -> Node:
    if not path or below is None or not below.is_mapping:
        return _nested(path, value)
    return below.holding(below.value | {path[0]: _deep(below.value.get(path[0]), path[1:], value)})
