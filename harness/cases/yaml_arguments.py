"""The entries of `inputs` and `params`: tensors, scalars, plain values and lists of them."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from harness.cases import yaml_values as read
from harness.cases.relations import MAX_LIST_ITEMS, Unmet, require_drawable
from harness.cases.yaml_data import (
    DATA_KEYS,
    DEFAULT_DATA,
    PARTS_KEYS,
    RELATED_KEYS,
    DataReader,
    arrangement,
    data_file,
    data_key,
    related_data,
    stored_shape,
)
from harness.core import dtypes
from harness.core.case import (
    AttrSpec,
    Constant,
    Data,
    Derived,
    FullRange,
    Layout,
    ListSpec,
    Normal,
    ScalarSpec,
    Shape,
    Spec,
    TensorSpec,
    Uniform,
    span,
)
from harness.core.signature import INTEGER_TYPES, PLAIN_TYPES
from harness.core.yaml_nodes import Invalid, Node, Problems, Reported

T = TypeVar("T")

MAX_READ_CHARACTERS = 64 * 2**20

# What a case says for all its tensors.
INHERITED_KEYS = ("dtype", "shape", "range", "normal", "value", "specials")
LAYOUT_FIELDS: dict[str, Callable[[Node], Any]] = {
    "format": read.memory_format,
    "strides": read.shape,
    "offset": read.count,
    "storage_shape": read.shape,
}
TEXT_TYPES = ("string", "dtype", "layout", "memory_format")
TYPES = ("tensor", "scalar", *PLAIN_TYPES, "layout", "memory_format", "hidden")
_TOGETHER_KEYS = (*RELATED_KEYS, "each", "unique", "sorted")  # under `params`, these draw a whole array
TENSOR_KEYS = (
    *("type", "dtype", "shape", "shapes", "like", *DATA_KEYS, "key", "each", "unique", "sorted", "specials"),
    *(*LAYOUT_FIELDS, "requires_grad", "cast"),
)
VALUE_KEYS = ("type", "dtype", "value", "values", "range", "normal", "cast")
LIST_KEYS = ("items", "count", "tuple")


def read_fields(
    fields: dict[str, Node], readers: dict[str, Callable[[Node], Any]], problems: Problems
) -> dict[str, Any]:
    """Each field that has a reader. All are tried before giving up, so that all their problems are listed."""
    before = problems.count
    values = {key: problems.attempt(readers[key], node) for key, node in fields.items() if key in readers}
    if problems.count > before:
        raise Reported
    return values


def read_layout(fields: dict[str, Node], shape: Shape | None, problems: Problems) -> Layout:
    layout = Layout(**read_fields(fields, LAYOUT_FIELDS, problems))
    if shape is None:
        return layout
    if layout.strides is not None and len(layout.strides) != len(shape):
        raise Invalid(fields["strides"], f"{len(layout.strides)} strides for the shape {list(shape)}", "give one each")
    needed = span(shape, layout.strides, layout.offset)
    if layout.storage_shape is not None and (room := math.prod(layout.storage_shape)) < needed:
        raise Invalid(fields["storage_shape"], f"the storage holds {room} elements, and the view needs {needed}")
    return layout


class ArgumentReader:
    """Reads the arguments of all cases that say the same for their tensors. Equal entries share one spec."""

    def __init__(self, problems: Problems, spend: Callable[[int], None]) -> None:
        self._inherited: dict[str, Node] = {}
        self._problems = problems
        self._spend = spend
        self._known: dict[tuple[object, ...], tuple[Spec, frozenset[str]]] = {}
        self._taken: set[str] = set()
        self._name = ""
        self._model: Spec = None

    def read(
        self, name: str, node: Node, is_input: bool, inherited: dict[str, Node], model: Spec = None
    ) -> tuple[Spec, frozenset[str]]:
        """The spec, and which of the case's own keys it took. `model` is the input that it is `like`."""
        key = (node.source, is_input, model, "'file'" in node.source and name)
        if key not in self._known:
            self._spend(len(node.source))
            self._inherited, self._taken, self._name, self._model = inherited, set(), name, model
            self._known[key] = (self._spec(node, is_input), frozenset(self._taken))
        return self._known[key]

    def _inherit(self, key: str | None) -> Node | None:
        if key not in self._inherited:
            return None
        self._taken.add(key)
        return self._inherited[key]

    def _spec(self, node: Node, is_input: bool) -> Spec:
        if node.is_null:
            return None
        if node.is_list:
            if is_input and any(item.is_text and not item.is_null for item in node.value):
                hint = "write {shape: [2, 3]} or {values: [2, 3]} for a tensor; an array belongs under 'params'"
                raise Invalid(node, "a list under 'inputs' holds tensors, not numbers", hint)
            return ListSpec(self._each(node.value, lambda item: self._spec(item, is_input)))
        if node.is_mapping:
            return self._described(node, is_input)
        value = read.literal(node)
        if is_input and isinstance(value, str):
            raise Invalid(node, f"expected a tensor, found {read.describe(node)}", "write it like {shape: [2, 3]}")
        return AttrSpec(Constant(value))

    def _each(self, nodes: list[Node], read_item: Callable[[Node], Spec]) -> tuple[Spec, ...]:
        before = self._problems.count
        items = tuple(self._problems.attempt(read_item, node) for node in nodes)
        if self._problems.count > before:
            raise Reported
        return items

    def _described(self, node: Node, is_input: bool) -> Spec:
        fields = node.value
        kind = "tensor" if is_input else "scalar" if "dtype" in fields else None
        if "type" in fields:
            kind = read.choice(fields["type"], "type", TYPES)
        keys_are_known = self._check_keys(fields, kind)
        if "items" in fields:
            spec = self._spec(fields["items"].holding(read.sequence(fields["items"])), is_input)
        elif kind == "tensor":
            spec = self._tensors(node, keys_are_known)
        elif keys_are_known and fields.keys() & _TOGETHER_KEYS:
            return self._array(node, kind)
        elif keys_are_known:
            spec = self._values(node, kind)
        if not keys_are_known:
            raise Reported
        return self._listed(fields, spec)

    def _check_keys(self, fields: dict[str, Node], kind: str | None) -> bool:
        if "items" in fields:
            known, what = ["items", "tuple"], "beside 'items'"
        elif kind == "tensor":
            known, what = [*TENSOR_KEYS, *LIST_KEYS], ""
        else:
            known = [key for key in (*VALUE_KEYS, *LIST_KEYS) if key != "dtype" or kind == "scalar"]
            known += _TOGETHER_KEYS if kind != "scalar" else ()
            what = "on a scalar" if kind == "scalar" else "on a plain value"
        idle = [key for key in fields if key not in known and key in (*TENSOR_KEYS, *LIST_KEYS)]
        for key in idle:
            self._problems.add(fields[key], f"'{key}' has no effect {what}", "remove it; a tensor goes under 'inputs'")
        return self._problems.check_keys(fields, known + idle) and not idle

    def _listed(self, fields: dict[str, Node], spec: Spec) -> Spec:
        if repeat := fields.get("count"):
            if isinstance(spec, ListSpec):
                raise Invalid(repeat, "'count' has no effect on what is already a list", "remove it")
            if read.count(repeat) > MAX_LIST_ITEMS:
                raise Invalid(repeat, f"more than the limit of {MAX_LIST_ITEMS} items")
            self._spend(read.count(repeat))
            count = read.count(repeat)
            spec = ListSpec((spec,) * count, count=count if isinstance(count, Derived) else None)
        if "tuple" not in fields:
            return spec
        if not isinstance(spec, ListSpec):
            raise Invalid(fields["tuple"], "'tuple' has no effect on what is not a list", "remove it")
        return replace(spec, as_tuple=read.flag(fields["tuple"]))

    def _dtype(self, fields: dict[str, Node], fallback: T) -> dtypes.DType | T:
        node = fields.get("dtype") or self._inherit("dtype")
        return read.dtype(node) if node else fallback

    def _tensors(self, node: Node, keys_are_known: bool) -> Spec:
        fields = node.value
        # Each key alone first, so that a bad shape does not hide a bad dtype.
        alone = {"dtype": read.dtype, "shape": read.shape, "requires_grad": read.flag, "cast": read.flag}
        loose = DataReader(dtypes.COMPLEX128)
        drawn = {} if "cast" in fields else {key: partial(loose.drawn, key) for key in ("range", "normal")}
        read_fields(fields, alone | drawn | LAYOUT_FIELDS, self._problems)
        if not keys_are_known:
            raise Reported
        for key, needs in (("key", ("file",)), ("each", PARTS_KEYS)):
            if key in fields and not fields.keys() & needs:
                raise Invalid(fields[key], f"'{key}' has no effect without '{needs[0]}'", "remove it")
        model, self._model = self._model, None
        if "like" in fields and model is None:
            raise Invalid(fields["like"], "'like' has no effect on an item of a list", "put it on the whole list")
        if isinstance(model, ListSpec) and not fields.keys() & {"shape", "shapes"}:
            items = tuple(
                self._tensor(node, None, item) if isinstance(item, TensorSpec) else None for item in model.items
            )
            return ListSpec(items, count=model.count)
        model = next(iter(model.items), None) if isinstance(model, ListSpec) else model
        like = model if isinstance(model, TensorSpec) else None
        if "shapes" not in fields:
            return self._tensor(node, fields.get("shape"), like)
        if "shape" in fields:
            raise Invalid(fields["shape"], "'shape' has no effect beside 'shapes'", "keep one")
        shapes = read.sequence(fields["shapes"], "[[2, 3], [4]]")
        return ListSpec(self._each(shapes, lambda shape: self._tensor(node, shape, like)))

    def _tensor(self, node: Node, shape_node: Node | None, like: TensorSpec | None) -> TensorSpec:
        fields = node.value
        key = data_key(fields)
        cast = "cast" in fields and read.flag(fields["cast"])
        specials = fields.get("specials")
        shape = read.shape(shape_node) if shape_node else like.shape if like else None
        dtype = like.dtype if like and "dtype" not in fields else self._dtype(fields, None)
        reader = DataReader(dtype or dtypes.FP32, cast)
        data: Data
        if key == "file":
            data, stored = data_file(fields, self._name, self._problems.file.parent)
            own_shape = stored_shape(stored, dtype or stored.dtype, shape, fields[key])
            reader = DataReader(dtype or stored.dtype or dtypes.FP32, cast)
            shape = agreed_shape(shape, own_shape, fields[key])
        elif key == "values":
            data, own_shape = reader.values(fields[key])
            shape = agreed_shape(shape, own_shape, fields[key])
        elif key:
            data = related_data(key, fields, reader.dtype) if key in RELATED_KEYS else reader.drawn(key, fields[key])
        elif like and isinstance(like.data, Uniform | Normal | FullRange) and like.dtype.kind == reader.dtype.kind:
            data = like.data
        else:
            data = self._inherited_data(reader)
            specials = specials or (None if "unique" in fields else self._inherit("specials"))
        if shape is None:
            if not (shape_node := self._inherit("shape")):
                raise Invalid(
                    node.missing("shape"), "a tensor needs a shape", "add 'shape', 'like', 'values' or 'file'"
                )
            shape = read.shape(shape_node)
        self._spend(sum(len(part.source) for part in (fields.get("values"), specials) if part))
        spec = TensorSpec(
            reader.dtype,
            shape,
            data,
            tuple(map(reader.real, read.sequence(specials, "[nan, inf, 0]"))) if specials else (),
            read_layout(fields, shape, self._problems),
            "requires_grad" in fields and read.flag(fields["requires_grad"]),
            **arrangement(fields, data, reader.dtype),
        )
        return spec if cast and not fields.keys() & _TOGETHER_KEYS else _drawable(spec, node)

    def _array(self, node: Node, kind: str | None) -> ListSpec:
        """An array whose numbers depend on each other is drawn as one row."""
        fields = node.value
        key = data_key(fields)
        if "count" not in fields or key not in ("range", *RELATED_KEYS):
            hint = "write it like {count: 4, range: [0, 9], unique: true} or {count: 4, offsets: 100}"
            raise Invalid(node, "such an array needs 'count', and data that is drawn", hint)
        dtype = dtype_of_type(kind or "int64")
        data = DataReader(dtype).drawn(key, fields[key]) if key == "range" else related_data(key, fields, dtype)
        row = TensorSpec(dtype, (read.count(fields["count"]),), data, **arrangement(fields, data, dtype))
        listed = self._listed(fields, AttrSpec(FullRange(), kind or "int64"))
        assert isinstance(listed, ListSpec)
        return replace(listed, drawn=_drawable(row, node))

    def _inherited_data(self, reader: DataReader) -> Data:
        key = data_key(self._inherited)
        node = self._inherit(key)
        return reader.drawn(key, node) if key and node else DEFAULT_DATA

    def _values(self, node: Node, kind: str | None) -> Spec:
        fields = node.value
        key = data_key(fields)
        if key is None:
            raise Invalid(node.missing("value"), "a parameter needs a value", "add 'value', 'values' or 'range'")
        if key == "values":
            items = read.sequence(fields[key], "[1, 2]")
            return ListSpec(self._each(items, lambda item: self._value(fields, kind, "value", item)))
        return self._value(fields, kind, key, fields[key])

    def _value(self, fields: dict[str, Node], kind: str | None, key: str, node: Node) -> Spec:
        cast = "cast" in fields and read.flag(fields["cast"])
        if kind == "scalar":
            reader = DataReader(self._dtype(fields, dtypes.FP32), cast)
            if reader.dtype.is_coded:
                raise Invalid(
                    fields.get("dtype", node), f"an aclScalar cannot be {reader.dtype}", "give it another dtype"
                )
            return ScalarSpec(reader.dtype, reader.drawn(key, node))
        if key == "value" and (cast or kind in (None, "hidden")):
            return AttrSpec(Constant(read.literal(node)), kind)
        if kind in TEXT_TYPES and not cast:
            if key != "value":
                raise Invalid(node, f"a {kind} cannot be drawn from a {key}", "write 'value'")
            return AttrSpec(Constant(_text_value(node, kind)), kind)
        return AttrSpec(DataReader(dtype_of_type(kind), cast).drawn(key, node), kind)


def dtype_of_type(kind: str | None) -> dtypes.DType:
    """The dtype that holds the same numbers as a plain value's type."""
    return dtypes.parse(kind) if kind and kind in (*INTEGER_TYPES, "bool", "float") else dtypes.FP64


def _text_value(node: Node, kind: str | None) -> str:
    if kind == "dtype":
        read.dtype(node)
    return node.value if node.quoted else read.text(node)


def _drawable(spec: TensorSpec, node: Node) -> TensorSpec:
    try:
        require_drawable(spec)
    except Unmet as error:
        raise Invalid(
            next((node.value[key] for key in _TOGETHER_KEYS if key in node.value), node), str(error)
        ) from None
    return spec


def agreed_shape(shape: Shape | None, own: Shape, data_node: Node) -> Shape:
    """Flat data may be given any shape of its size."""
    if shape is None:
        return own
    if shape != own and not (len(own) <= 1 and math.prod(own) == math.prod(shape)):
        message = f"the data has the shape {list(own)}, which does not fit {list(shape)}"
        raise Invalid(data_node, message, "correct 'shape' or leave it out")
    return shape
