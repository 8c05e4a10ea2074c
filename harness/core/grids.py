"""The values that a dtype can hold, numbered in ascending order."""

from __future__ import annotations

import bisect
import math
import sys
from functools import cache

from harness.core.case import Number
from harness.core.dtypes import DType

# The largest and the smallest normal number, and the bits after the point.
_FLOATS = {
    "fp8_e4m3": (448.0, 2.0**-6, 3),
    "fp8_e5m2": (57344.0, 2.0**-14, 2),
    "fp16": (65504.0, 2.0**-14, 10),
    "bf16": ((2 - 2**-7) * 2.0**127, 2.0**-126, 7),
    "fp32": ((2 - 2**-23) * 2.0**127, 2.0**-126, 23),
    "fp64": (sys.float_info.max, sys.float_info.min, 52),
}
_REAL_PARTS = {"complex32": "fp16", "complex64": "fp32", "complex128": "fp64"}
_IN_ML_DTYPES = {
    "fp4_e2m1": "float4_e2m1fn",
    "fp6_e2m3": "float6_e2m3fn",
    "fp6_e3m2": "float6_e3m2fn",
    "fp8_e8m0": "float8_e8m0fnu",
}


def limits(dtype: DType) -> tuple[Number, Number, Number]:
    """The least value, the greatest, and the smallest normal one; for a coded float, the smallest above 0."""
    if dtype.kind not in ("float", "complex"):
        return *dtype.integer_limits, 1
    if dtype.is_coded:
        values = finite_values(dtype)
        return values[0], values[-1], values[bisect.bisect_right(values, 0)]
    largest, tiny, _ = _FLOATS[_REAL_PARTS.get(dtype.name, dtype.name)]
    return -largest, largest, tiny


def ordinals(dtype: DType, low: Number, high: Number, at_most: int) -> range:
    """The numbers of the finite values between the bounds; of those in the middle, where there are too many."""
    least, greatest, _ = limits(dtype)
    low, high = max(low, least), min(high, greatest)
    if low > high:
        return range(0)
    if dtype.kind != "float":
        first, last = math.ceil(low), math.floor(high)
    elif dtype.is_coded:
        first, last = bisect.bisect_left(finite_values(dtype), low), bisect.bisect_right(finite_values(dtype), high) - 1
    else:
        first, last = -_ordinal_below(dtype, -low), _ordinal_below(dtype, high)
    first += max(last + 1 - first - at_most, 0) // 2
    return range(first, min(last + 1, first + at_most))


def value_at(dtype: DType, ordinal: int) -> Number:
    if dtype.kind != "float":
        return ordinal
    if dtype.is_coded:
        return finite_values(dtype)[ordinal]
    _, tiny, bits = _FLOATS[dtype.name]
    binade, step = divmod(abs(ordinal), 2**bits)
    size = math.ldexp(tiny * (1 + step / 2**bits), binade - 1) if binade else tiny * (step / 2**bits)
    return -size if ordinal < 0 else size


def _ordinal_below(dtype: DType, value: Number) -> int:
    """Of the greatest value that is not above this one."""
    _, tiny, bits = _FLOATS[dtype.name]
    binade = max(math.frexp(value)[1] - math.frexp(tiny)[1], 0) if value else 0
    steps = math.floor(value / math.ldexp(tiny, binade) * 2**bits)
    return steps + binade * 2**bits * (-1 if value < 0 else 1)


@cache
def finite_values(dtype: DType) -> tuple[float, ...]:
    """Of a coded float, ascending."""
    return tuple(sorted({value for value in values_by_code(dtype) if math.isfinite(value)}))


@cache
def values_by_code(dtype: DType) -> tuple[float, ...]:
    """What each bit pattern of a coded float means."""
    if dtype.name == "hifloat8":
        return tuple(map(_hifloat8, range(256)))
    if dtype.name == "fp4_e1m2":
        return tuple(sign * step / 4 for sign in (1.0, -1.0) for step in range(8))
    import ml_dtypes
    import numpy as np

    codes = np.arange(2**dtype.bits, dtype=np.uint8)
    return tuple(codes.view(getattr(ml_dtypes, _IN_ML_DTYPES[dtype.name])).astype(np.float64).tolist())


def _hifloat8(code: int) -> float:
    """After the sign, a prefix says how many of the bits are the exponent's (arXiv 2409.16626)."""
    sign, bits = -1.0 if code & 0x80 else 1.0, f"{code & 0x7F:07b}"
    if bits.startswith("0000"):
        return sign * 2.0 ** (int(bits, 2) - 23) if "1" in bits else math.nan if sign < 0 else 0.0
    prefixes = {"0001": 0, "001": 1, "01": 2, "10": 3, "11": 4}
    prefix = next(prefix for prefix in prefixes if bits.startswith(prefix))
    exponent, fraction = bits[len(prefix) :][: prefixes[prefix]], bits[len(prefix) + prefixes[prefix] :]
    power = int("1" + exponent[1:], 2) * (-1 if exponent[0] == "1" else 1) if exponent else 0
    size = (1 + int(fraction, 2) / 2 ** len(fraction)) * 2.0**power
    return sign * (math.inf if size == 1.5 * 2**15 else size)
