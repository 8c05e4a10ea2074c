"""A case's `dims` and `where`, and the formulas in its other fields."""

from __future__ import annotations

import keyword
import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from harness.cases import arithmetic
from harness.cases import yaml_values as read
from harness.cases.yaml_data import LIMIT_WORDS, PARTS_KEYS
from harness.cases.yaml_layers import SECTIONS, Fields
from harness.core.yaml_nodes import Invalid, Node

T = TypeVar("T")

MAX_DIMS = 64

_NUMERIC_KEYS = frozenset(
    (
        *("shape", "shapes", "strides", "offset", "storage_shape", "count", "defined", "compute_times"),
        *("range", "normal", "mean", "std", "value", "values", "specials", "each", *PARTS_KEYS),
    )
)
_WORDS = (*LIMIT_WORDS, "full", "golden")
_HAS_COMMA = re.compile(r"\b(min|max)\(.*,")  # such a formula needs quotes inside brackets, and stays a formula
_LOOKS_COMPUTED = re.compile(r"[*/%+(]|^-?\d+ *-")


def read_dims(fields: Fields) -> dict[str, int]:
    """Each dim after those that its formula mentions."""
    if "dims" not in fields or fields["dims"].is_null:
        return {}
    nodes = {
        name: node for name, node in read.mapping(fields["dims"], "{B: 2, H: [64, 65]}").items() if not node.is_null
    }
    if len(nodes) > MAX_DIMS:
        raise Invalid(fields["dims"], f"more than the limit of {MAX_DIMS} dims")
    dims: dict[str, int] = {}

    def resolve(name: str, waiting: tuple[str, ...]) -> None:
        node = nodes[name]
        if name in waiting:
            raise Invalid(node, f"{name} depends on itself: {' -> '.join((*waiting, name))}", "give one a number")
        _check_name(name, node)
        if not node.is_text:
            raise Invalid(node, f"expected a whole number or a formula, found {read.describe(node)}")
        for other in [other for other in nodes if other in arithmetic.words_in(node.value)]:
            if other not in dims:
                resolve(other, (*waiting, name))
        dims[name] = _at(node, arithmetic.evaluate, node.value, dims)

    for name in nodes:
        if name not in dims:
            resolve(name, ())
    return dims


def conditions(fields: Fields) -> tuple[str, ...]:
    return read.texts(fields["where"]) if "where" in fields and not fields["where"].is_null else ()


def meets_conditions(fields: Fields) -> bool:
    if not (written := conditions(fields)):
        return True
    dims = read_dims(fields)
    return all([_at(fields["where"], arithmetic.holds, condition, dims) for condition in written])  # noqa: C419  (all are checked)


def mentioned(dims: Fields, nodes: Iterable[Node]) -> set[str]:
    """The words in these nodes, and in the formulas of the dims among them."""
    found = {word for node in nodes for word in arithmetic.words_in(node.source)}
    for _ in dims:
        found |= {word for name in found & dims.keys() for word in arithmetic.words_in(dims[name].source)}
    return found


def with_numbers(fields: Fields, dims: dict[str, int]) -> Fields:
    """The fields with each formula worked out."""

    def described(node: Node, is_parameter: bool) -> Node:
        if node.is_list:
            return node.holding([described(item, is_parameter) for item in node.value])
        if node.is_mapping:
            is_tensor = "type" in node.value and node.value["type"].value == "tensor"
            return node.holding(keys(node.value, is_parameter and not is_tensor))
        return number(node, True) if is_parameter else node

    def keys(own: Fields, is_parameter: bool) -> Fields:
        worked = {key: number(own[key], is_parameter and key.startswith("value")) for key in own.keys() & _NUMERIC_KEYS}
        return own | worked | ({"items": described(own["items"], is_parameter)} if "items" in own else {})

    def number(node: Node, may_be_text: bool) -> Node:
        if node.is_list:
            return node.holding([number(item, may_be_text) for item in node.value])
        if node.is_mapping:
            return node.holding(keys(node.value, False))
        if node.value in _WORDS or not read.is_plain_text(node.value):
            return node
        is_computed = arithmetic.words_in(node.value) & dims.keys() or _LOOKS_COMPUTED.search(node.value)
        is_text = node.quoted and not _HAS_COMMA.search(node.value)
        if may_be_text and (is_text or not is_computed):
            return node
        value = _at(node, arithmetic.evaluate, node.value, dims)
        return node.worked_out(value)

    worked = keys(fields, False)
    for section in SECTIONS:
        if section in fields and fields[section].is_mapping:
            entries = {name: described(node, section == "params") for name, node in fields[section].value.items()}
            worked[section] = fields[section].holding(entries)
    return worked


def _check_name(name: str, node: Node) -> None:
    is_taken = keyword.iskeyword(name) or name in (*_WORDS, *arithmetic.FUNCTIONS) or not read.is_plain_text(name)
    if is_taken or not (name.isascii() and name.isidentifier()):
        raise Invalid(node, f"'{name}' cannot be the name of a dim", "choose a word such as B or rows")


def _at(node: Node, work: Callable[[str, dict[str, int]], T], text: str, dims: dict[str, int]) -> T:
    try:
        return work(text, dims)
    except arithmetic.BadArithmetic as error:
        raise Invalid(node, str(error), error.suggestion) from None
