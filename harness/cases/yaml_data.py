"""The keys that say what a tensor or a value holds, and whether that fits its dtype."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.cases import yaml_values as read
from harness.core import dtypes
from harness.core.case import Constant, Data, FullRange, Normal, NpyFile, Number, Shape, Uniform, Values
from harness.core.dtypes import DType
from harness.core.errors import suggest
from harness.core.yaml_nodes import Invalid, Node

DATA_KEYS = ("range", "normal", "value", "values", "file")
DEFAULT_DATA = Uniform(-5, 5)
LIMIT_WORDS = ("max", "min", "tiny", "-tiny")

# The largest and the smallest normal number, by the dtype of one real part.
_FLOAT_LIMITS = {
    "fp8_e4m3": (448.0, 2.0**-6),
    "fp8_e5m2": (57344.0, 2.0**-14),
    "fp16": (65504.0, 2.0**-14),
    "bf16": ((2 - 2**-7) * 2.0**127, 2.0**-126),
    "fp32": ((2 - 2**-23) * 2.0**127, 2.0**-126),
    "fp64": (sys.float_info.max, sys.float_info.min),
}
_REAL_PARTS = {"complex32": "fp16", "complex64": "fp32", "complex128": "fp64"}


def limits(dtype: DType) -> tuple[Number, Number, Number]:
    """The least value, the greatest, and the smallest normal one."""
    if dtype.kind in ("float", "complex"):
        largest, tiny = _FLOAT_LIMITS[_REAL_PARTS.get(dtype.name, dtype.name)]
        return -largest, largest, tiny
    return *dtype.integer_limits, 1


def fits(value: Any, dtype: DType) -> bool:
    """Whether the dtype holds the value, give or take a float's rounding."""
    if isinstance(value, complex):
        return dtype.kind == "complex" and fits(value.real, dtype) and fits(value.imag, dtype)
    least, greatest, _ = limits(dtype)
    if isinstance(greatest, int):
        return least <= value <= greatest and value == int(value)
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


def npy_file(node: Node, folder: Path) -> tuple[NpyFile, DType, Shape]:
    """A `.npy` file with the dtype and shape in its header. Mapping it reads no data and refuses pickles."""
    import numpy.lib.format

    try:
        path = (folder / read.text(node)).resolve()
        if not path.is_file():
            raise Invalid(node, f"there is no file {path}", "the path starts at the case file's folder")
        array = numpy.lib.format.open_memmap(path, mode="r")
        return NpyFile(path), dtypes.parse(array.dtype.name), array.shape
    except Invalid:
        raise
    except Exception as error:  # numpy's header parser lets many kinds through
        raise Invalid(node, f"not a .npy file of numbers ({error})", "write it with numpy.save") from None
