"""The keys that say what a tensor or a value holds, and whether that fits its dtype."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.cases import yaml_values as read
from harness.core.case import (
    Constant,
    Data,
    DataFile,
    FullRange,
    Normal,
    Number,
    Parts,
    Permutation,
    Shape,
    Uniform,
    Values,
)
from harness.core.dtypes import DType
from harness.core.errors import HarnessError, suggest
from harness.core.grids import limits, values_by_code
from harness.core.yaml_nodes import Invalid, Node
from harness.tensors import file_headers
from harness.tensors.file_headers import Stored

PARTS_KEYS = ("lengths", "ends", "offsets")
RELATED_KEYS = ("permutation", *PARTS_KEYS)
DATA_KEYS = ("range", "normal", "value", "values", "file", *RELATED_KEYS)
DEFAULT_DATA = Uniform(-5, 5)
LIMIT_WORDS = ("max", "min", "tiny", "-tiny")


def fits(value: Any, dtype: DType) -> bool:
    """Whether the dtype holds the value, give or take a float's rounding."""
    if isinstance(value, complex):
        return dtype.kind == "complex" and fits(value.real, dtype) and fits(value.imag, dtype)
    least, greatest, _ = limits(dtype)
    if isinstance(greatest, int):
        return least <= value <= greatest and value == int(value)
    if dtype.is_coded:
        return least <= value <= greatest or str(value) in map(str, values_by_code(dtype))
    # Printed limits, such as 3.4028235e38, lie a little above the real ones.
    return value != value or abs(value) == math.inf or abs(value) <= min(greatest * (1 + 2**-13), sys.float_info.max)


def range_fits(low: Number, high: Number, dtype: DType) -> bool:
    """Whether the dtype has a value between the bounds."""
    least, greatest, _ = limits(dtype)
    low, high = max(low, least), min(high, greatest)
    return low <= high and (isinstance(greatest, float) or math.ceil(low) <= high)


def data_key(fields: dict[str, Node]) -> str | None:
    given = [key for key in fields if key in DATA_KEYS]
    if len(given) > 1:
        raise Invalid(fields[given[1]], f"'{given[1]}' and '{given[0]}' both say what the data is", "keep one")
    return given[0] if given else None


@dataclass(frozen=True)
class DataReader:
    dtype: DType
    cast: bool = False  # values that do not fit are converted instead of refused

    def drawn(self, key: str, node: Node) -> Data:
        """Data that has no shape of its own."""
        if key == "value":
            return Constant(self.element(node))
        return self._range(node) if key == "range" else self._normal(node)

    def element(self, node: Node) -> Number | complex | bool:
        value = self._unchecked(node)
        if not self.cast and not fits(value, self.dtype):
            raise Invalid(node, f"{node.value[:60]} does not fit {self.dtype}", self._holds())
        return int(value) if isinstance(value, float) and self.dtype.is_integer and not self.cast else value

    def real(self, node: Node) -> Number:
        value = self.element(node)
        return read.number(node) if isinstance(value, complex) else value

    def values(self, node: Node) -> tuple[Values, Shape]:
        """Nested lists, and the shape that their nesting gives."""
        level, shape = [node], []
        while level and level[0].is_list:
            shape.append(len(level[0].value))
            for row in level:
                if not row.is_list or len(row.value) != shape[-1]:
                    raise Invalid(row, f"expected a list of {shape[-1]}, like the first row")
            level = [item for row in level for item in row.value]
        return Values(tuple(map(self.element, level))), tuple(shape)

    def _unchecked(self, node: Node) -> Number | complex | bool:
        if node.value in LIMIT_WORDS:
            least, greatest, tiny = limits(self.dtype)
            return {"max": greatest, "min": least, "tiny": tiny, "-tiny": -tiny}[node.value]
        return read.element(node)

    def _holds(self) -> str:
        least, greatest, _ = limits(self.dtype)
        kind = "whole numbers" if isinstance(greatest, int) else "numbers"
        return f"it holds {kind} from {least} to {greatest}"

    def _range(self, node: Node) -> Uniform | FullRange:
        if node.value == "full":
            return FullRange()
        low, high = self._bounds(node)
        if not self.cast and not range_fits(low, high, self.dtype):
            raise Invalid(node, f"{self.dtype} has no value from {low} to {high}", self._holds())
        return Uniform(low, high)

    def _bounds(self, node: Node) -> tuple[Number, Number]:
        if not node.is_list or len(node.value) != 2:
            raise Invalid(node, "expected two bounds", "write it like [-1, 1]")
        low, high = (self._unchecked(bound) for bound in node.value)
        if isinstance(low, complex) or isinstance(high, complex) or low != low or high != high:
            raise Invalid(node, "a bound must be a real number", "put NaN under 'specials' or 'value'")
        if low > high and not self.cast:
            raise Invalid(node, f"the bounds are reversed: {low} is above {high}", f"write [{high}, {low}]")
        return low, high

    def _normal(self, node: Node) -> Normal:
        intervals: dict[str, tuple[Number, Number]] = {"mean": (0, 0), "std": (1, 1)}
        for key, item in read.mapping(node, "{mean: 0, std: 1}").items():
            if key not in intervals:
                raise Invalid(item, f"unknown key '{key}'", suggest(key, intervals))
            low, high = intervals[key] = self._bounds(item if item.is_list else item.holding([item, item]))
            if not self.cast and max(abs(low), abs(high)) > sys.float_info.max:
                raise Invalid(item, f"{key} must be finite")
            if not self.cast and key == "std" and low < 0:
                raise Invalid(item, "std must not be negative")
        return Normal(intervals["mean"], intervals["std"])


def related_data(key: str, fields: dict[str, Node], dtype: DType) -> Parts | Permutation:
    node = fields[key]
    if not dtype.is_integer:
        raise Invalid(node, f"'{key}' makes whole numbers, and the dtype is {dtype}", "add 'dtype: int32' or the like")
    if key == "permutation":
        if not read.flag(node):
            raise Invalid(node, "'permutation: false' has no effect", "remove it")
        return Permutation()
    if "each" not in fields:
        return Parts(key, read.count(node))
    bounds = read.sequence(fields["each"], "[1, 16]")
    if len(bounds) != 2:
        raise Invalid(fields["each"], "expected two bounds", "write it like [1, 16] or [1, max]")
    return Parts(
        key, read.count(node), read.count(bounds[0]), None if bounds[1].value == "max" else read.count(bounds[1])
    )


def arrangement(fields: dict[str, Node], data: Data, dtype: DType) -> dict[str, Any]:
    """A tensor's `unique` and `sorted`."""
    found = {}
    for key, words in (("unique", ("all", "rows")), ("sorted", ("ascending", "descending"))):
        node = fields.get(key)
        if node is None or (node.is_text and node.value.lower() in ("false", "no", "off")):
            continue
        word = read.choice(node, f"value of '{key}'", ("true", "yes", "on", *words))
        found[key] = word if word in words else words[0]
        if dtype.kind == "complex":
            raise Invalid(node, f"{dtype} data cannot be {key}", "remove it")
        if not isinstance(data, Uniform | FullRange if key == "unique" else Uniform | FullRange | Normal):
            raise Invalid(node, f"'{key}' has no effect on this data", "draw it from a 'range'")
    if "unique" in found and "specials" in fields:
        raise Invalid(fields["specials"], "special values could repeat one that is to be unique", "keep one of the two")
    return found


def data_file(fields: dict[str, Node], name: str, folder: Path) -> tuple[DataFile, Stored]:
    """The file under `file`, and what its header says. Of several tensors, `name` is taken unless `key` is given."""
    node = fields["file"]
    try:
        path = (folder / read.text(node)).resolve()
        if not path.is_file():
            raise Invalid(node, f"there is no file {path}", "the path starts at the case file's folder")
        tensors = file_headers.contents(path)
    except (OSError, ValueError, RuntimeError) as error:
        raise Invalid(node, f"cannot read {read.describe(node)}: {error}") from None
    except HarnessError as error:
        message, _, suggestion = str(error).partition("; ")
        raise Invalid(node, message, suggestion) from None
    if len(tensors) == 1 and ("key" not in fields or fields["key"].value in tensors):
        return DataFile(path), next(iter(tensors.values()))
    key = read.text(fields["key"]) if "key" in fields else name
    if key not in tensors:
        hint = f"pick one with 'key': {', '.join([*tensors][:20])}" if len(tensors) > 1 else "remove 'key'"
        raise Invalid(fields.get("key", node), f"{path.name} holds no tensor called '{key}'", hint)
    return DataFile(path, key), tensors[key]


def stored_shape(stored: Stored, dtype: DType | None, shape: Shape | None, node: Node) -> Shape:
    """A file's own shape. A raw one has the given shape, if that fits its size."""
    if dtype is None:
        raise Invalid(node, "the file does not say what its elements are", "add 'dtype'")
    if stored.shape is not None:
        return stored.shape
    shape = (stored.size * 8 // dtype.bits,) if shape is None else shape
    if (needed := dtype.bytes_for(math.prod(shape))) != stored.size:
        raise Invalid(node, f"the file holds {stored.size:,} bytes, and {dtype} {list(shape)} takes {needed:,}")
    return shape
