"""One input entry of a case as a spec. Malformed ones raise ValueError."""

from __future__ import annotations

import json
import marshal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

from harness.compat.atk.evaluated import holds_a_call
from harness.compat.atk.ranges import (
    first_of,
    keyword_of,
    read_attr_range,
    read_outliers,
    read_range,
    read_tensor_range,
)
from harness.core import dtypes
from harness.core.case import AttrSpec, Constant, ScalarSpec, Shape, Spec, TensorSpec
from harness.core.dtypes import DType
from harness.core.errors import unknown
from harness.core.signature import INTEGER_TYPES

MAX_RANK = 32
# Our own key of an entry. Files that have `outlier_values` without it keep the data that their seed has always given.
DRAW_OUTLIERS = "draw_outliers"

KINDS = {f"{kind}{ending}": kind for kind in ("tensor", "scalar", "attr") for ending in ("", "s", "_tuple")}

# An attribute's `dtype` as a type of AttrSpec.
ATTR_TYPES = {
    "int": "int64",
    **{f"{name}_t": name for name in INTEGER_TYPES},
    **{name: name for name in INTEGER_TYPES},
    "double": "double",
    "float": "double",
    "fp64": "double",
    "float64": "double",
    "float32": "float",
    "fp32": "float",
    "bool": "bool",
    "attr_bool": "bool",
    "string": "string",
    "str": "string",
    "torch_dtype": "dtype",
    "torch_layout": "layout",
    "torch_memory_format": "memory_format",
    "non_param": "hidden",
}


class Written(NamedTuple):
    """An entry in the file's own words, which plugins see. The shape is left out, so that few are distinct."""

    type: str
    dtype: str
    range_values: str  # as JSON

    @property
    def is_custom(self) -> bool:
        return _is_custom(self.type, self.dtype)


IsRegistered = Callable[[str], bool]  # whether a plugin may supply a type or dtype of this name


_written: dict[tuple[str, str, bytes], Written] = {}


@cache
def _is_custom(type_name: str, dtype_name: str) -> bool:
    if type_name not in KINDS or KINDS[type_name] == "attr" or dtype_name == "non_param":
        return type_name not in KINDS or dtype_name not in ATTR_TYPES
    with suppress(ValueError):
        element_type(dtype_name)
        return False
    return True


def key_of(value: Any) -> bytes:
    """A cache key for parsed JSON, many times quicker than its text. Version 2 does not depend on what is shared."""
    return marshal.dumps(value, 2)


def read_entry(entry: Any, backward: bool, is_registered: IsRegistered) -> tuple[Spec, Written]:
    if not isinstance(entry, dict):
        raise ValueError(f"must be an object with a type, a dtype and range_values, not {json.dumps(entry)[:60]}")
    type_name, dtype_name, values = entry.get("type"), entry.get("dtype"), entry.get("range_values")
    if not isinstance(type_name, str) or not isinstance(dtype_name, str):
        raise ValueError("needs a type and a dtype, each as text")
    key = (type_name, dtype_name, key_of(values))
    written = _written.get(key)
    if written is None:
        written = _written[key] = _as_written(type_name.strip().lower(), dtype_name.strip().lower(), values)
    if written.is_custom and is_registered(type_name if written.type not in KINDS else dtype_name):
        # The entry stands in for its data until the plugin makes that.
        return AttrSpec(Constant(json.dumps(entry))), written._replace(type=type_name, dtype=dtype_name)
    if KINDS.get(written.type) != "tensor":
        return _spec(written, (), False), written
    shape = () if entry.get("shape") is None and keyword_of(values) else _shape(entry.get("shape"))
    spec = _spec(written, shape, backward and bool(entry.get("backward", True)))
    if entry.get("outlier_values") and entry.get(DRAW_OUTLIERS) and isinstance(spec, TensorSpec):
        spec = replace(spec, specials=read_outliers(entry["outlier_values"], spec))
    return spec, written


def _as_written(type_name: str, dtype_name: str, values: Any) -> Written:
    """Plugins compare dtypes as text, so a spelling that ATK lacks becomes the one that it has."""
    if KINDS.get(type_name) != "attr" and dtype_name not in ("hf32", "float", "double"):
        with suppress(ValueError):
            dtype_name = element_type(dtype_name).name
    return Written(type_name, dtype_name, json.dumps(values))


def element_type(spelling: str) -> DType:
    """The dtype of a tensor or a scalar. HF32 is a way of computing on fp32 data."""
    dtype = dtypes.FP32 if spelling == "hf32" else dtypes.parse(spelling.removesuffix("_t"))
    if dtype.is_coded:  # its executors name tensors as they like, so the call path could not tell which to encode
        raise ValueError(f"{dtype} tensors need a YAML case")
    return dtype


def as_whole(value: Any) -> Any:
    """8.0 and "8" as 8, which is how a spreadsheet or pandas may leave a number. Anything else as it is."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return int(value) if isinstance(value, str) and value.isdecimal() and len(value) <= 20 else value


def _shape(sizes: Any) -> Shape:
    sizes = [as_whole(size) for size in sizes] if isinstance(sizes, list) else sizes
    if not isinstance(sizes, list) or set(map(type, sizes)) - {int} or min(sizes, default=0) < 0:
        raise ValueError(f"shape: must be a list of sizes, not {json.dumps(sizes)[:60]}")
    if len(sizes) > MAX_RANK:
        raise ValueError(f"shape: has {len(sizes)} dimensions, and the limit is {MAX_RANK}")
    return tuple(sizes)


@lru_cache(maxsize=4096)
def _spec(written: Written, shape: Shape, requires_grad: bool) -> Spec:
    spec = _shapeless_spec(written)
    if not isinstance(spec, TensorSpec) or spec.shape == (0,):
        return spec
    return TensorSpec(spec.dtype, shape, spec.data, requires_grad=requires_grad and spec.dtype.kind == "float")


@cache
def _shapeless_spec(written: Written) -> Spec:
    kind = KINDS.get(written.type)
    if kind is None:
        raise ValueError(unknown("type", written.type, KINDS))
    values = json.loads(written.range_values)
    keyword = keyword_of(values)
    if written.dtype == "non_param" and keyword:
        return AttrSpec(Constant(first_of(values)), "hidden")
    if keyword == "default" or (keyword and kind != "tensor"):
        return None
    if kind == "attr" or written.dtype == "non_param":
        return _attr(written.dtype, values)
    dtype = element_type(written.dtype)
    if keyword:
        return TensorSpec(dtype, (0,), Constant(0))
    try:
        data = read_tensor_range(values, dtype) if kind == "tensor" else read_range(values, dtype)
    except ValueError as error:
        raise ValueError(f"range_values: {error}") from None
    return TensorSpec(dtype, (), data) if kind == "tensor" else ScalarSpec(dtype, data)


def _attr(dtype_name: str, values: Any) -> AttrSpec:
    if dtype_name not in ATTR_TYPES:
        raise ValueError(unknown("attribute dtype", dtype_name, ATTR_TYPES))
    type_name = ATTR_TYPES[dtype_name]
    try:
        if type_name in ("float", "double"):
            return AttrSpec(read_attr_range(values, dtypes.FP64), type_name)
        if type_name in (*INTEGER_TYPES, "bool"):
            return AttrSpec(read_attr_range(values, dtypes.parse(type_name)), type_name)
        return AttrSpec(Constant(_text(first_of(values), type_name)), type_name)
    except ValueError as error:
        raise ValueError(f"range_values: {error}") from None


def _text(value: Any, type_name: str) -> str:
    text = value if isinstance(value, str) else json.dumps(value)
    if type_name == "dtype":
        return element_type(text.strip().lower()).name
    if holds_a_call(text):
        raise ValueError(f"{text[:60]!r} would run code in a plugin that evaluates it")
    return text
