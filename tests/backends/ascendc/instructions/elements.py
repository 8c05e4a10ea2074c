"""The chip's element types, by their C++ names, as NumPy values. A masked value stands for unwritten memory."""

import numpy as np

HALF, BF16, FLOAT, INT4 = "half", "bfloat16_t", "float", "int4b_t"
I8, U8, I16, U16 = "int8_t", "uint8_t", "int16_t", "uint16_t"
I32, U32, I64, U64 = "int32_t", "uint32_t", "int64_t", "uint64_t"
FLOATS = (HALF, FLOAT)
SHORTS_AND_WORDS = (I16, U16, HALF, BF16, I32, U32, FLOAT)
COMMON = (I8, U8, *SHORTS_AND_WORDS, I64)

_HELD_AS = {HALF: "float16", BF16: "float32", FLOAT: "float32", INT4: "int8", "bool": "bool", "double": "float64"}
FRACTION_BITS = {HALF: 10, BF16: 7, FLOAT: 23}


def held_as(kind):
    return np.dtype(_HELD_AS.get(kind) or kind.removesuffix("_t"))


def bits_of(kind):
    return {BF16: 16, INT4: 4}.get(kind) or 8 * held_as(kind).itemsize


def per_block(kind):
    return 256 // bits_of(kind)


def padded(count, kind):
    return -(-count // per_block(kind)) * per_block(kind)


def limits(kind):
    return (-8, 7) if kind == INT4 else (np.iinfo(held_as(kind)).min, np.iinfo(held_as(kind)).max)


def as_type(kind, values):
    """Floats round to the nearest, ties to even, and integers keep their low bits."""
    if np.ma.isMA(values):
        return np.ma.array(as_type(kind, values.data), mask=values.mask)
    values = np.asarray(values)
    with np.errstate(all="ignore"):
        if kind == BF16:
            step = 2.0 ** (np.maximum(np.frexp(values.astype(float))[1], -125) - 8)
            values = np.rint(values / step) * step
        return np.asarray(values).astype(held_as(kind))


def saturated(kind, values):
    """In saturation mode, which is a 310P's only one, a half is never infinite or NaN."""
    return np.nan_to_num(as_type(kind, values)) if kind == HALF else values


def encoded(kind, values):
    values = as_type(kind, np.ma.getdata(values)).ravel()
    if kind == BF16:
        values = (values.view(np.uint32) >> 16).astype(np.uint16)
    if kind == INT4:
        values = values[::2] & 15 | values[1::2] << 4
    return values.view(np.uint8)


def decoded(kind, data):
    if kind == BF16:
        return (data.view(np.uint16).astype(np.uint32) << 16).view(np.float32)
    if kind == INT4:
        return np.stack([(data << 4).view(np.int8) >> 4, data.view(np.int8) >> 4], axis=1).ravel()
    return data.view(held_as(kind))


def drawn(rng, kind, shape, low=-4, high=4):
    """Floats between the bounds, and integers from their whole range."""
    if kind in FRACTION_BITS or kind == "double":
        return as_type(kind, rng.uniform(low, high, shape))
    return rng.integers(*limits(kind), shape, dtype=held_as(kind), endpoint=True)


def unwritten(shape):
    return np.ma.array(np.zeros(shape), mask=True)


def with_junk(values, *places):
    values = np.ma.array(values, mask=False, copy=True)
    for place in places:
        values[place] = np.ma.masked
    return values


def assert_same(actual, expected):
    """Equal values, NaNs too, and unwritten in the same places."""
    _compare(actual, expected, np.testing.assert_array_equal)


def assert_close(actual, expected, kind, ulps=1, floor=0):
    """`floor` is the size of the terms, where they may cancel."""
    epsilon = ulps * 2.0 ** -FRACTION_BITS[kind]
    tiny = {HALF: 2.0**-24, BF16: 2.0**-133, FLOAT: 2.0**-149}[kind]

    def close(a, b):
        np.testing.assert_allclose(a.astype(float), b.astype(float), rtol=epsilon, atol=tiny + floor * epsilon)

    _compare(actual, as_type(kind, expected), close)


def _compare(actual, expected, check):
    actual, expected = np.ma.ravel(actual), np.ma.ravel(expected)
    junk = np.ma.getmaskarray(expected)
    np.testing.assert_array_equal(np.ma.getmaskarray(actual), junk, "where it is unwritten")
    check(actual.data[~junk], expected.data[~junk])
