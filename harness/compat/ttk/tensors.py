"""A row's parallel tuples as one spec for each tensor parameter. Odd rows raise ValueError."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from harness.compat.ttk.table import Cells
from harness.core import dtypes
from harness.core.case import Constant, Data, Layout, ListSpec, Number, Shape, TensorSpec, Uniform, span
from harness.core.errors import Skipped

Tensors = TensorSpec | ListSpec | None

DEFAULT_LOW, DEFAULT_HIGH = -2, 2
_WITHOUT_TORCH_DTYPE = ("int4", "uint1", "float4", "float6", "float8_e8m0", "hifloat")


def is_flat(entry: Any) -> bool:
    return isinstance(entry, tuple) and not any(isinstance(item, tuple | dict) for item in entry)


def _is_single(entry: Any) -> bool:
    return not isinstance(entry, tuple)


def _is_sizes(entry: Any) -> bool:
    return isinstance(entry, tuple) and all(type(size) is int and 0 <= size < 2**63 for size in entry)


# For each column: how one tensor's entry is told from a list's entries, and whether a short column is padded.
_COLUMNS: dict[str, tuple[Callable[[Any], bool], bool]] = {
    "tensor_dtypes": (_is_single, False),
    "tensor_formats": (_is_single, True),
    "tensor_view_strides": (_is_sizes, False),
    "tensor_view_offsets": (_is_single, True),
    "tensor_storage_shapes": (_is_sizes, True),
    "input_data_ranges": (is_flat, True),
}


def as_tuple(value: Any) -> tuple[Any, ...]:
    """`('fp16')` is not a tuple, but was meant as one."""
    return value if isinstance(value, tuple) else () if value is None else (value,)


def spread(entries: Any, count: int, column: str, padded: bool) -> tuple[Any, ...]:
    """An entry for each of `count` places. One entry serves all, and None stands for the default."""
    given = as_tuple(entries) or (None,)
    if len(given) == 1:
        return given * count
    if len(given) > count or (len(given) < count and not padded):
        raise ValueError(f"{column}: has {len(given)} entries where {count} are needed")
    return given + (None,) * (count - len(given))


def read_tensors(cells: Cells) -> list[Tensors]:
    shapes = as_tuple(cells.get("tensor_view_shapes"))
    if not shapes:
        raise ValueError("tensor_view_shapes: is blank")
    if is_flat(ranges := cells.get("input_data_ranges")) and ranges and ranges[0] is not None:
        cells = cells | {"input_data_ranges": (ranges,)}  # `((-1, 1))` lacks its comma
    columns = {name: spread(cells.get(name), len(shapes), name, padded) for name, (_, padded) in _COLUMNS.items()}
    return [_parameter(shape, {name: columns[name][at] for name in columns}) for at, shape in enumerate(shapes)]


def _parameter(shape: Any, entries: Cells) -> Tensors:
    if not isinstance(shape, tuple) or not any(item is None or isinstance(item, tuple) for item in shape):
        return _tensor(shape, entries)
    columns = {
        name: spread((entries[name],) if is_one(entries[name]) else entries[name], len(shape), name, padded)
        for name, (is_one, padded) in _COLUMNS.items()
    }
    return ListSpec(
        tuple(_tensor(item, {name: columns[name][at] for name in columns}) for at, item in enumerate(shape))
    )


def _tensor(shape: Any, entries: Cells) -> TensorSpec | None:
    if shape is None:
        return None
    sizes = _sizes(shape, "tensor_view_shapes")
    dtype = read_dtype(entries["tensor_dtypes"], "tensor_dtypes")
    data, specials = read_range(entries["input_data_ranges"], dtype, "input_data_ranges")
    return TensorSpec(dtype, sizes, data, specials, _layout(sizes, entries))


def _sizes(entry: Any, column: str) -> Shape:
    if not _is_sizes(entry):
        raise ValueError(f"{column}: {entry!r:.60} is not a tuple of sizes such as (2, 3) or (8,)")
    return entry


def _layout(shape: Shape, entries: Cells) -> Layout:
    strides, storage = (
        None if entries[column] in (None, ()) else _sizes(entries[column], column)
        for column in ("tensor_view_strides", "tensor_storage_shapes")
    )
    (offset,) = _sizes((entries["tensor_view_offsets"] or 0,), "tensor_view_offsets")
    if strides is not None and len(strides) != len(shape):
        raise ValueError(f"tensor_view_strides: {strides} does not go with the shape {shape}")
    if storage is not None and math.prod(storage) < span(shape, strides, offset):
        raise ValueError(f"tensor_storage_shapes: the view of shape {shape} does not fit inside {storage}")
    try:
        return Layout(dtypes.parse_format(str(entries["tensor_formats"] or "ND")), strides, offset, storage)
    except ValueError as error:
        raise ValueError(f"tensor_formats: {error}") from None


def read_dtype(entry: Any, column: str) -> dtypes.DType:
    if not isinstance(entry, str):
        raise ValueError(f"{column}: expected a dtype's name, found {entry!r:.60}")
    if entry.lower().startswith(_WITHOUT_TORCH_DTYPE) and entry.lower() != "uint16":
        raise Skipped(f"the dtype {entry} is not supported")
    try:
        return dtypes.parse(entry)
    except ValueError as error:
        raise ValueError(f"{column}: {error}") from None


def read_range(entry: Any, dtype: dtypes.DType, column: str) -> tuple[Data, tuple[Number, ...]]:
    """`(low, high, *values that must appear)` as data and special values."""
    entry = (None, None) if entry in (None, ()) else entry
    if isinstance(entry, tuple) and len(entry) == 1 and is_flat(entry[0]):  # written as for a list of one
        entry = entry[0]
    if entry == (True, False) and dtype.kind == "bool":
        entry = (0, 1)
    if not is_flat(entry) or len(entry) < 2 or not all(isinstance(item, int | float | None) for item in entry):
        raise ValueError(f"{column}: {entry!r:.60} is not a range; write them like ((-1, 1), (0, 5))")
    low, high, *rest = entry
    specials = tuple(value for value in rest if value is not None)
    if low is not None and (low == high or (low != low and high != high)):
        return Constant(low), specials
    # No draw gives a bound that is not finite, so it is planted.
    if dtype.kind in ("float", "complex"):
        specials += tuple(bound for bound in (low, high) if isinstance(bound, float) and not math.isfinite(bound))
    low = DEFAULT_LOW if low is None or low != low else low
    high = DEFAULT_HIGH if high is None or high != high else high
    if low > high:
        raise ValueError(f"{column}: the bounds {low} and {high} are reversed")
    return Uniform(low, high), specials
