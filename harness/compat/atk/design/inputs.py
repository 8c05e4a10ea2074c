"""The design of one input."""

from __future__ import annotations

import copy
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from harness.cases import yaml_values as read
from harness.compat.atk.design.choices import DEFAULT_NORMAL, RandomConfig, read_block, read_range_block, weight
from harness.compat.atk.design.registries import DATATYPE_REGISTRY, PARAMETER_REGISTRY
from harness.compat.atk.entries import ATTR_TYPES, KINDS, MAX_RANK, element_type
from harness.compat.atk.notes import Notes
from harness.core.errors import suggest
from harness.core.yaml_nodes import Invalid, Node, Reported

MAX_LIST_LENGTH = 4096
# Sizes around the block lengths at which kernels change their tiling.
DEFAULT_SIZES = [1, 7, 8, 9, 15, 16, 17, 19, 20, 21, 255, 256, 257, 131073, [1, 1024]]

_KEYS = (
    *("name", "type", "required", "backward", "dtypes", "ranges", "shapes", "tuple_numbers", "boundary"),
    *("align_32B", "outlier_values", "aclnn_name", "expected_error_msg"),
)
_DEFAULT_VALID: dict[str, list[Any]] = {
    "tensor": [[-5, 5], DEFAULT_NORMAL],
    "scalar": [[-5, 5], DEFAULT_NORMAL],
    "attr": [[-1, 1], [-7, 7], ["-inf", "inf"]],
}
_DEFAULT_INVALID = {
    "tensor": [["-inf"], ["inf"], ["nan"], ["null"]],
    "scalar": [["-inf"], ["inf"], ["nan"]],
    "attr": [["-inf"], ["inf"]],
}
_WITHOUT_INFINITY = ("bool", "string", "dtype", "layout", "memory_format", "hidden")


@dataclass
class RangesConfig:
    valid: RandomConfig
    invalid: RandomConfig
    valid_weights: float = 0.95


@dataclass
class ShapesConfig:
    dim_numbers: RandomConfig = field(default_factory=lambda: RandomConfig(list(range(1, 9))))
    # A list has a block for each axis, and its last serves any further axes.
    dim_values: RandomConfig | list[RandomConfig] = field(
        default_factory=lambda: RandomConfig(copy.deepcopy(DEFAULT_SIZES))
    )
    max_length: int = 2**32
    has_default_sizes: bool = True


@dataclass
class BoundaryConfig:
    has_scalar: bool = True
    has_lower_border: bool = True
    has_upper_border: bool = True
    has_empty: bool = True
    has_infnan: bool = True


@dataclass
class InputDesignConfig:
    node: Node
    type: str
    dtypes: RandomConfig
    ranges: RangesConfig
    name: str | None = None
    required: bool = True
    backward: bool = True
    shapes: ShapesConfig = field(default_factory=ShapesConfig)
    tuple_numbers: RandomConfig = field(default_factory=lambda: RandomConfig([[1, 4]]))
    boundary: BoundaryConfig = field(default_factory=BoundaryConfig)
    align_32B: bool | None = None
    outlier_values: list[float] | None = None

    @property
    def kind(self) -> str | None:
        """`tensor`, `scalar` or `attr`; None for a plugin's own type."""
        return KINDS.get(self.type)

    @property
    def is_list(self) -> bool:
        return self.kind not in (None, self.type)


def read_input(node: Node, notes: Notes) -> InputDesignConfig:
    before = notes.count
    fields = notes.fields(node, _KEYS, "{name: x, type: tensor, dtypes: {values: [fp32]}}")
    for key, example in (("type", "tensor"), ("dtypes", "{values: [fp32]}")):
        if key not in fields:
            if notes.count > before:  # it is there, but misspelt
                raise Reported
            raise Invalid(node.missing(key), "is missing", f"add it, as in {key}: {example}")
    type_name = _type(fields["type"])
    kind = KINDS.get(type_name)
    values = notes.each(
        fields,
        {
            "name": _name,
            **dict.fromkeys(("required", "backward", "align_32B"), read.flag),
            "dtypes": lambda block: read_block(block, partial(_dtype, kind), notes),
            "shapes": partial(_shapes, notes),
            "tuple_numbers": lambda block: read_block(block, partial(_sizes, 1, MAX_LIST_LENGTH), notes),
            "boundary": partial(_boundary, notes),
            "outlier_values": _outliers,
        },
    )
    dtypes = values["dtypes"].values if "dtypes" in values else []
    ranges = notes.attempt(_ranges, fields.get("ranges"), kind or "attr", dtypes, notes)
    if ranges is None or not dtypes:
        raise Reported
    design = InputDesignConfig(node, type_name, ranges=ranges, **values)
    _check_placement(design, fields, notes)
    return design


def _check_placement(design: InputDesignConfig, fields: dict[str, Node], notes: Notes) -> None:
    if design.kind and not design.is_list and "tuple_numbers" in fields:
        notes.warn(
            fields["tuple_numbers"], f"has no effect on the type {design.type}", f"a list has type: {design.type}s"
        )
    if design.kind in ("scalar", "attr"):
        for key in ("shapes", "align_32B", "boundary"):
            if key in fields:
                notes.warn(fields[key], f"has no effect on the type {design.type}")
    for key in ("aclnn_name", "expected_error_msg"):
        if key in fields:
            notes.warn(fields[key], "has no effect on an input", "give it at the top of the file")
    if "outlier_values" in fields and not (design.kind == "tensor" and any(design.ranges.valid.outlier_shares)):
        notes.warn(fields["outlier_values"], "has no effect without a tensor's outlier share in custom_dist_ratio")


def _name(node: Node) -> str | None:
    return None if node.value == "" else read.text(node)


def _type(node: Node) -> str:
    if read.text(node) in PARAMETER_REGISTRY:
        return node.value
    return read.choice(node, "type", [*KINDS, *PARAMETER_REGISTRY])


def _dtype(kind: str | None, node: Node) -> str:
    if read.text(node) in DATATYPE_REGISTRY or kind is None:
        return node.value
    name = node.value.strip().lower()
    if kind == "attr" and name not in ATTR_TYPES:
        raise Invalid(node, f"unknown attribute dtype {read.describe(node)}", suggest(name, ATTR_TYPES))
    if kind != "attr" and name != "non_param":
        try:
            element_type(name)
        except ValueError as error:
            raise Invalid(node, str(error)) from None
    return name


def _sizes(least: int, most: int, node: Node) -> int | list[int]:
    """A whole number, or a closed interval of them."""
    ends = [read.count(item) for item in (node.value if node.is_list else [node])]
    if len(ends) not in (1, 2):
        raise Invalid(node, f"expected a number or an interval such as [1, 8], found a list of {len(ends)}")
    if min(ends) < least or max(ends) > most:
        raise Invalid(node, f"must be from {least} to the limit of {most:,}")
    return sorted(ends) if len(ends) == 2 else ends[0]


def _shapes(notes: Notes, node: Node) -> ShapesConfig:
    readers: dict[str, Any] = {
        "dim_numbers": lambda block: read_block(block, partial(_sizes, 0, MAX_RANK), notes),
        "dim_values": partial(_dim_values, notes),
        "max_length": _max_length,
    }
    fields = notes.fields(node, readers, "{dim_numbers: {values: [1, 2]}}")
    values = notes.each(fields, readers)
    if isinstance(values.get("dim_values"), list):
        values.setdefault("dim_numbers", RandomConfig([len(values["dim_values"])]))
    return ShapesConfig(**values, has_default_sizes="dim_values" not in fields)


def _dim_values(notes: Notes, node: Node) -> RandomConfig | list[RandomConfig]:
    size = partial(_sizes, 0, 2**62)
    if not (node.is_list and any(item.is_mapping for item in node.value)):
        return read_block(node, size, notes)
    if len(node.value) > MAX_RANK:
        raise Invalid(node, f"{len(node.value):,} axes are more than the limit of {MAX_RANK}")
    return [read_block(axis, size, notes) if axis.is_mapping else RandomConfig([size(axis)]) for axis in node.value]


def _max_length(node: Node) -> int:
    if not read.count(node):
        raise Invalid(node, "must be at least 1")
    return read.count(node)


def _boundary(notes: Notes, node: Node) -> BoundaryConfig:
    readers: dict[str, Any] = dict.fromkeys(vars(BoundaryConfig()), read.flag)
    return BoundaryConfig(**notes.each(notes.fields(node, readers, "{has_empty: false}"), readers))


def _outliers(node: Node) -> list[float]:
    values = [read.number(item) for item in read.sequence(node, "[0.001, 1000]")]
    if len(values) != 2:
        raise Invalid(node, f"expected two numbers, found {len(values)}")
    return values


def _ranges(node: Node | None, kind: str, dtypes: list[str], notes: Notes) -> RangesConfig:
    has_infinity = kind != "attr" or not any(ATTR_TYPES.get(dtype, "hidden") in _WITHOUT_INFINITY for dtype in dtypes)
    valid = RandomConfig(copy.deepcopy(_DEFAULT_VALID[kind]))
    invalid = RandomConfig(copy.deepcopy(_DEFAULT_INVALID[kind]) if has_infinity else [])
    readers: dict[str, Any] = {
        "valid": lambda block: read_range_block(block, valid, notes),
        "invalid": lambda block: read_range_block(block, invalid, notes),
        "valid_weights": _share,
    }
    fields = notes.fields(node, readers, "{valid: {values: [[-1, 1]]}}") if node else {}
    ranges = replace(RangesConfig(valid, invalid), **notes.each(fields, readers))
    if not ranges.valid.weighted():
        raise Invalid(fields["valid"], "there is nothing to choose from", "list values")
    return ranges


def _share(node: Node) -> float:
    if weight(node) > 1:
        raise Invalid(node, f"expected a share from 0 to 1, found {read.describe(node)}")
    return weight(node)
