"""The forms of an input entry's `range_values`. Malformed ones raise ValueError."""

from __future__ import annotations

import math
import re
import sys
from typing import Any, NamedTuple

from harness.core import dtypes
from harness.core.case import Constant, Data, FullRange, Normal, Number, TensorSpec, Uniform
from harness.core.dtypes import DType


class FloatLimits(NamedTuple):
    largest: float
    tiny: float  # the smallest normal number
    epsilon: float


_FP16 = FloatLimits(65504.0, 2.0**-14, 2.0**-10)
_FP32 = FloatLimits((2 - 2.0**-23) * 2.0**127, 2.0**-126, 2.0**-23)
_FP64 = FloatLimits(sys.float_info.max, sys.float_info.min, sys.float_info.epsilon)
_FLOAT_LIMITS = {
    "fp8_e4m3": FloatLimits(448.0, 2.0**-6, 2.0**-3),
    "fp8_e5m2": FloatLimits(57344.0, 2.0**-14, 2.0**-2),
    "bf16": FloatLimits((2 - 2.0**-7) * 2.0**127, 2.0**-126, 2.0**-7),
    "fp16": _FP16,
    "fp32": _FP32,
    "fp64": _FP64,
    "complex32": _FP16,
    "complex64": _FP32,
    "complex128": _FP64,
}
_INTERVAL = re.compile(r"\s*([(\[])([^,]+),([^,]+)([)\]])\s*")
MAX_OUTLIERS = 1024
_INT32_MAX = 2**31 - 1
_DEFAULT_MEAN = [-100, 100]
_DEFAULT_STD = [1, 25]


def keyword_of(values: Any) -> str | None:
    """`null` (an empty tensor) or `default` (an absent value), bare or as a one-item list."""
    word = values[0] if isinstance(values, list) and len(values) == 1 else values
    if isinstance(word, str) and word.strip().lower() in ("null", "default"):
        return word.strip().lower()
    return None


def read_range(values: Any, dtype: DType) -> Data:
    if isinstance(values, dict):
        return _normal(values, dtype)
    if isinstance(values, list) and len(values) == 2:
        return _between(_number(values[0], dtype), _number(values[1], dtype), dtype)
    value = first_of(values)
    if isinstance(value, list | dict):
        return read_range(value, dtype)
    if isinstance(value, str) and (interval := _INTERVAL.fullmatch(value)):
        opening, low, high, closing = interval.groups()
        return _between(
            _step(_number(low, dtype), dtype, 1 if opening == "(" else 0),
            _step(_number(high, dtype), dtype, -1 if closing == ")" else 0),
            dtype,
        )
    return Constant(_as_element(_number(value, dtype), dtype))


def read_attr_range(values: Any, dtype: DType) -> Data:
    return _truncated(read_range(values, dtype), values) if dtype.is_integer else read_range(values, dtype)


def read_tensor_range(values: Any, dtype: DType) -> Data:
    """Suites give indexes into n elements the range [0, n]. Elsewhere the ends stay, since they test more."""
    data = read_range(values, dtype)
    if dtype.name not in ("int32", "int64") or not isinstance(data, Uniform):
        return data
    could_be_indexes = max(-data.low, data.high) < _INT32_MAX and data != Uniform(-1, 1)
    return _truncated(data, values) if could_be_indexes else data


def read_outliers(values: Any, spec: TensorSpec) -> tuple[Number, ...]:
    """`[share, factor]`: that share of the elements, and at least one, are so many times a usual value."""
    if not (isinstance(values, list) and len(values) == 2 and 0 <= _number(values[0], dtypes.FP64) <= 1):
        raise ValueError(f"outlier_values: must be a share from 0 to 1 and a factor, not {values!r:.60}")
    share, factor = (_number(value, dtypes.FP64) for value in values)
    if isinstance(spec.data, Normal):
        mean, deviation = sum(spec.data.mean) / 2, sum(spec.data.std) / 2
        low, high = mean - 2 * deviation, mean + 2 * deviation
    elif isinstance(spec.data, Uniform) and spec.dtype.kind != "bool":
        low, high = spec.data.low, spec.data.high
    else:
        return ()
    largest = _number("max_value", spec.dtype)
    low, high = max(low, -largest), min(high, largest)
    # Steps of the golden ratio spread any number of them evenly over the range.
    places = (1 - step * 0.618034 % 1 for step in range(min(math.ceil(share * spec.elements), MAX_OUTLIERS)))
    outliers = ((low * (1 - place) + high * place) * factor for place in places)
    return tuple(_as_element(min(max(value, -largest), largest), spec.dtype) for value in outliers)


def _truncated(data: Data, values: Any) -> Data:
    """ATK draws a real number and truncates it, so an end that points away from 0 never comes up."""
    if not (isinstance(data, Uniform) and isinstance(values, list) and len(values) == 2):
        return data
    first, last = sorted(float(_number(value, dtypes.FP64)) for value in values)
    low = data.low + 1 if data.low < 0 and first == data.low else data.low
    high = data.high - 1 if data.high > 0 and last == data.high else data.high
    return Constant(low) if low >= high else Uniform(low, high)


def first_of(values: Any) -> Any:
    if values is None or values == []:
        raise ValueError("holds no value")
    return values[0] if isinstance(values, list) else values


def _between(first: Number, second: Number, dtype: DType) -> Data:
    if _is_nan(first) or _is_nan(second):
        return Constant(_as_element(math.nan, dtype))
    low, high = sorted((first, second))
    if (low, high) == (-math.inf, math.inf):
        return FullRange()
    if dtype.kind == "bool" and low != high:
        return Uniform(0, 1)
    low, high = _as_element(low, dtype), _as_element(high, dtype)
    return Constant(low) if low == high else Uniform(low, high)


def _normal(values: dict[str, Any], dtype: DType) -> Normal:
    if str(values.get("name", "nd")).lower() != "nd":
        raise ValueError(f"unknown distribution {values['name']!r}; the only one is 'nd'")
    mean = _interval(values.get("mean", _DEFAULT_MEAN), dtype)
    std = _interval(values.get("std", _DEFAULT_STD), dtype)
    if std[0] < 0:
        raise ValueError(f"std is negative: {values['std']}")
    return Normal(mean, std)


def _interval(values: Any, dtype: DType) -> tuple[Number, Number]:
    ends = [_number(value, dtype) for value in (values if isinstance(values, list) else [values])]
    if len(ends) not in (1, 2) or not all(abs(end) <= _FP64.largest for end in ends):
        raise ValueError(f"mean and std take one or two finite numbers, not {values!r}")
    return min(ends), max(ends)


def _number(value: Any, dtype: DType) -> Number:
    if isinstance(value, int | float):
        return value
    word = value.strip().lower() if isinstance(value, str) else ""
    if floats := _FLOAT_LIMITS.get(dtype.name):
        least, greatest, tiny = -floats.largest, floats.largest, floats.tiny
    else:
        (least, greatest), tiny = dtype.integer_limits, 1
    named = {"min_value": least, "max_value": greatest, "positive_tiny": tiny, "negative_tiny": -tiny}
    named |= {"true": True, "false": False}
    if word in named:
        return named[word]
    try:
        return int(word) if word.lstrip("+-").isdecimal() else float(word)
    except ValueError:
        raise ValueError(f"{value!r} is not a number") from None


def _step(end: Number, dtype: DType, direction: int) -> Number:
    """An open end moves inwards by enough that no value rounds back onto it."""
    if not direction or abs(end) > _FP64.largest:
        return end
    floats = _FLOAT_LIMITS.get(dtype.name)
    return end + direction * (max(abs(end) * floats.epsilon, floats.tiny) if floats else 1)


def _as_element(value: Number, dtype: DType) -> Number:
    if dtype.kind == "bool":
        return bool(value)
    if not dtype.is_integer:
        # JSON allows whole numbers that no float can hold.
        return (math.inf if value > 0 else -math.inf) if abs(value) > _FP64.largest else float(value)
    least, greatest = dtype.integer_limits
    return 0 if _is_nan(value) else int(min(max(value, least), greatest))


def _is_nan(value: Number) -> bool:
    return isinstance(value, float) and math.isnan(value)
