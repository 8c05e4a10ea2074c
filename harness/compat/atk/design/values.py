"""A range of a design as the `range_values` of one entry."""

from __future__ import annotations

import copy
import math
import random
from contextlib import suppress
from typing import Any

from harness.compat.atk.entries import ATTR_TYPES, element_type
from harness.compat.atk.ranges import read_range
from harness.core import dtypes
from harness.core.case import Constant, Normal, Uniform
from harness.core.dtypes import DType

_KEYWORDS = ("max_value", "min_value", "positive_tiny", "negative_tiny")


def number_type(kind: str | None, dtype: str) -> DType | None:
    """None for text, and for a plugin's own dtype."""
    with suppress(ValueError, KeyError):
        return dtypes.parse(ATTR_TYPES[dtype]) if kind == "attr" else element_type(dtype)
    return None


def suits(value: Any, dtype: DType | None) -> bool:
    """Types without a sign have no negative number next to zero."""
    is_unsigned = dtype is not None and dtype.kind in ("uint", "bool")
    return not (is_unsigned and "negative_tiny" in (value if isinstance(value, list) else [value]))


def resolved(value: Any, dtype: DType | None) -> Any:
    """A copy that a plugin may change, with the dtype's limits in place of their keywords."""
    if isinstance(value, list):
        return [resolved(item, dtype) for item in value]
    if dtype and value in _KEYWORDS and isinstance(limit := read_range(value, dtype), Constant):
        return limit.value
    return copy.deepcopy(value) if isinstance(value, dict) else value


def concrete(value: Any, dtype: DType | None, rng: random.Random) -> Any:
    """One number from an interval or a distribution. A float interval without an end stays for the run to draw from."""
    is_interval = isinstance(value, list) and len(value) == 2
    if dtype is None or not (is_interval or isinstance(value, dict)):
        return value
    try:
        data = read_range(value, dtype)
    except ValueError:
        return value  # a plugin may still replace it; if none does, the finished case is refused
    if isinstance(data, Normal):
        data = read_range(rng.gauss(rng.uniform(*data.mean), rng.uniform(*data.std)), dtype)
    if isinstance(data, Constant):
        return data.value
    if not isinstance(data, Uniform):
        return value
    if dtype.kind == "bool":
        return rng.random() < 0.5
    if dtype.is_integer:
        return rng.randint(int(data.low), int(data.high))
    return rng.uniform(data.low, data.high) if math.isfinite(data.high - data.low) else value
