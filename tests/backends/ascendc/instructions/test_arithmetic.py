"""Vector arithmetic, in each form and on each type that the documents give or refuse."""

import numpy as np

from .elements import (
    BF16,
    FLOAT,
    FLOATS,
    HALF,
    I8,
    I16,
    I32,
    I64,
    SHORTS_AND_WORDS,
    U8,
    U16,
    U32,
    as_type,
    assert_close,
    assert_same,
    bits_of,
    drawn,
    limits,
    unwritten,
    with_junk,
)
from .lanes import BITS, COUNT, FORMS, LANES, Walk, each_form
from .rig import A2, CHIPS, Call, Local, Scalar, scenes

NUMBERS = (I16, HALF, I32, FLOAT)
SHORTS = (I16, U16)
INTEGERS = (I16, U16, I32, U32)
TRIED = (I8, *SHORTS_AND_WORDS, I64)


def relu(x):
    return np.maximum(x, 0)


def wide(x):
    return x.astype(float if x.dtype.kind == "f" else np.int64)


UNARY = {
    "Exp": (np.exp, FLOATS),
    "Ln": (np.log, FLOATS),
    "Abs": (np.abs, FLOATS),
    "Reciprocal": (lambda x: 1 / x, FLOATS),
    "Sqrt": (np.sqrt, FLOATS),
    "Rsqrt": (lambda x: x**-0.5, FLOATS),
    "Relu": (relu, (HALF, I32, FLOAT)),
    "Not": (np.invert, SHORTS),
}
# Of two sources and what the destination held.
BINARY = {
    "Add": (lambda a, b, _: a + b, NUMBERS),
    "Sub": (lambda a, b, _: a - b, NUMBERS),
    "Mul": (lambda a, b, _: a * b, NUMBERS),
    "Div": (lambda a, b, _: a / b, FLOATS),
    "Max": (lambda a, b, _: np.maximum(a, b), NUMBERS),
    "Min": (lambda a, b, _: np.minimum(a, b), NUMBERS),
    "And": (lambda a, b, _: a & b, SHORTS),
    "Or": (lambda a, b, _: a | b, SHORTS),
    "AddRelu": (lambda a, b, _: relu(a + b), (I16, *FLOATS)),
    "SubRelu": (lambda a, b, _: relu(a - b), (I16, *FLOATS)),
    "FusedMulAdd": (lambda a, b, old: a * old + b, FLOATS),
    "MulAddRelu": (lambda a, b, old: relu(a * old + b), FLOATS),
    "FusedMulAddRelu": (lambda a, b, old: relu(a * old + b), FLOATS),
}
WITH_SCALAR = {
    "Adds": (np.add, NUMBERS),
    "Muls": (np.multiply, NUMBERS),
    "Maxs": (np.maximum, NUMBERS),
    "Mins": (np.minimum, NUMBERS),
    "LeakyRelu": (lambda x, slope: np.where(x >= 0, x, slope * x), FLOATS),
}
# The types of the result and of the sources.
ACCUMULATING = ((HALF, HALF), (FLOAT, FLOAT), (FLOAT, HALF))
NARROWING = ((I8, HALF), (I8, I16), (HALF, FLOAT))
MIXED = {
    "MulAddDst": (lambda a, b, old: a * b + old, ACCUMULATING),
    "MulCast": (lambda a, b, _: a * b, ((I8, HALF), (U8, HALF))),
    "AddReluCast": (lambda a, b, _: relu(a + b), NARROWING),
    "SubReluCast": (lambda a, b, _: relu(a - b), NARROWING),
    "AddDeqRelu": (lambda a, b, _: relu((a + b) * 0.375), ((HALF, I32),)),
}
PAIRS = (*ACCUMULATING, *NARROWING, (U8, HALF), (HALF, I32), (BF16, BF16), (I32, I32))


def rows(table, kinds=TRIED):
    return [
        {"name": name} | row
        for name, (_, taken) in table.items()
        for row in each_form(lambda kind, _, taken=taken: kind in taken, kinds, CHIPS)
    ]


@scenes(*rows(UNARY))
def test_unary(rng, name, chip, kind, form):
    formula, taken = UNARY[name]
    walk = Walk(rng, form, kind, kind)
    dst, x = walk.tensor(0), walk.tensor(1, *((0.01, 9) if name in ("Ln", "Sqrt", "Rsqrt") else ()))
    code = walk.code(name, "dst, x")
    after = yield Call(code, chip=chip, takes=kind in taken, dst=Local(kind, dst), x=Local(kind, x), **walk.operands)
    expected = walk.written(dst, as_type(kind, formula(wide(x[walk.places[1]]))))
    if name in ("Exp", "Ln", "Rsqrt"):
        assert_close(after.dst, expected, kind)
    else:
        assert_same(after.dst, expected)


@scenes(*(row for row in rows(BINARY) if not (row["name"] in ("And", "Or") and row["kind"] in (I32, U32))))
def test_binary(rng, name, chip, kind, form):
    formula, taken = BINARY[name]
    walk = Walk(rng, form, kind, kind, kind)
    dst, a, b = (walk.tensor(i) for i in range(3))
    if name in ("AddRelu", "SubRelu") and kind == I16:  # what an overflow gives is not documented
        a, b = a // 2, b // 2
    tensors = {"dst": Local(kind, dst), "a": Local(kind, a), "b": Local(kind, b)}
    after = yield Call(walk.code(name, "dst, a, b"), chip=chip, takes=kind in taken, **tensors, **walk.operands)
    old, first, second = (wide(tensor[places]) for tensor, places in zip((dst, a, b), walk.places, strict=True))
    assert_same(after.dst, walk.written(dst, as_type(kind, formula(first, second, old))))


@scenes(name=("And", "Or"), kind=(I32, U32), chip=CHIPS, form=(COUNT, LANES))
def test_bits_of_words_are_counted_in_shorts_on_a_910b(rng, name, kind, chip, form):
    walk = Walk(rng, form, kind, kind, kind, even=True)
    dst, a, b = (walk.tensor(i) for i in range(3))
    tensors = {"dst": Local(kind, dst), "a": Local(kind, a), "b": Local(kind, b)}
    takes = (chip, form) == (A2, COUNT)
    after = yield Call(walk.code(name, "dst, a, b"), chip=chip, takes=takes, **tensors, **walk.operands)
    half = walk.count // 2
    assert_same(after.dst, np.append(BINARY[name][0](a, b, None)[:half], dst[half:]))


@scenes(
    *({"symbol": symbol, "name": name, "kind": FLOAT} for symbol, name in zip("+-*/", BINARY, strict=False)),
    *({"symbol": symbol, "name": name, "kind": U16} for symbol, name in (("&", "And"), ("|", "Or"))),
    {"symbol": "&", "name": "And", "kind": I32},
)
def test_operators_work_on_the_whole_destination(rng, symbol, name, kind):
    a, b = drawn(rng, kind, (2, 208))
    after = yield Call(f"dst = a {symbol} b", dst=Local(kind, unwritten(160)), a=Local(kind, a), b=Local(kind, b))
    assert_same(after.dst, BINARY[name][0](a, b, None)[:160])


@scenes(*rows(WITH_SCALAR))
def test_with_a_scalar(rng, name, chip, kind, form):
    formula, taken = WITH_SCALAR[name]
    walk = Walk(rng, form, kind, kind)
    dst, x, scalar = walk.tensor(0), walk.tensor(1), drawn(rng, kind, ())
    operands = {"dst": Local(kind, dst), "x": Local(kind, x), "scalar": Scalar(kind, scalar)} | walk.operands
    after = yield Call(walk.code(name, "dst, x, scalar"), chip=chip, takes=kind in taken, **operands)
    assert_same(after.dst, walk.written(dst, as_type(kind, formula(wide(x[walk.places[1]]), wide(scalar)))))


def shifted(name, kind, x, by):
    if name == "ShiftRight":
        return x >> by
    if kind in (U16, U32):
        return x << by
    sign = 1 << bits_of(kind) - 1  # it stays, and the bit below it is lost
    return x & sign | x << by & sign - 1


@scenes(
    *each_form(lambda kind, chip: kind in INTEGERS and chip == A2, (I8, *INTEGERS, I64), CHIPS),
    name=("ShiftLeft", "ShiftRight"),
    by=(0, 3, "all"),
)
def test_shifts(rng, name, chip, kind, form, by):
    by = bits_of(kind) if by == "all" else by
    walk = Walk(rng, form, kind, kind)
    dst, x = walk.tensor(0), walk.tensor(1)
    operands = {"dst": Local(kind, dst), "x": Local(kind, x), "by": Scalar(kind, by)} | walk.operands
    after = yield Call(walk.code(name, "dst, x, by"), chip=chip, takes=kind in INTEGERS and chip == A2, **operands)
    assert_same(after.dst, walk.written(dst, as_type(kind, shifted(name, kind, wide(x[walk.places[1]]), by))))


@scenes(kind=INTEGERS)
def test_a_rounded_shift_adds_the_last_bit_lost_from_a_signed_number(rng, kind):
    walk = Walk(rng, BITS, kind, kind)
    dst, x = walk.tensor(0), walk.tensor(1)
    code = walk.code("ShiftRight", "dst, x, 5", last=", true")
    after = yield Call(code, dst=Local(kind, dst), x=Local(kind, x), **walk.operands)
    assert_same(after.dst, walk.written(dst, (wide(x[walk.places[1]]) + (16 if kind in (I16, I32) else 0)) >> 5))


@scenes(*rows(MIXED, PAIRS))
def test_with_a_result_of_another_type(rng, name, chip, kind, form):
    formula, taken = MIXED[name]
    to, source = kind
    walk = Walk(rng, form, to, source, source)
    dst, a, b = walk.tensor(0), walk.tensor(1), walk.tensor(2)
    if to in (I8, U8):  # quarters, so that only the last step rounds; some results lie past the type's range
        scale = 16 if name == "MulCast" else 400
        a, b = (as_type(source, rng.integers(-scale * 4, scale * 4, x.size) / 4) for x in (a, b))
        b = np.rint(b).astype(b.dtype)
    if source == I32:
        a, b = a >> 20, b >> 20
    code = "SetDeqScale(half(0.375)); " + walk.code(name, "dst, a, b", f"{to}, {source}")
    tensors = {"dst": Local(to, dst), "a": Local(source, a), "b": Local(source, b)}
    after = yield Call(code, chip=chip, takes=kind in taken, **tensors, **walk.operands)
    old, first, second = (wide(tensor[places]) for tensor, places in zip((dst, a, b), walk.places, strict=True))
    results = formula(first, second, old)
    results = np.clip(np.rint(results), *limits(to)) if to in (I8, U8) else results
    assert_same(after.dst, walk.written(dst, as_type(to, results)))


@scenes(*each_form(lambda kind, _: kind in ACCUMULATING, PAIRS, CHIPS))
def test_axpy(rng, chip, kind, form):
    to, source = kind
    walk = Walk(rng, form, to, source)
    dst, x, scalar = walk.tensor(0), walk.tensor(1), drawn(rng, source, ())
    operands = {"dst": Local(to, dst), "x": Local(source, x), "scalar": Scalar(source, scalar)} | walk.operands
    code = walk.code("Axpy", "dst, x, scalar", f"{to}, {source}")
    after = yield Call(code, chip=chip, takes=kind in ACCUMULATING, **operands)
    results = wide(scalar) * wide(x[walk.places[1]]) + dst[walk.places[0]]
    assert_same(after.dst, walk.written(dst, as_type(to, results)))


@scenes(*each_form(lambda kind, _: kind in SHORTS_AND_WORDS, TRIED, CHIPS))
def test_duplicate(rng, chip, kind, form):
    walk = Walk(rng, form, kind)
    dst, scalar = walk.tensor(0), drawn(rng, kind, ())
    operands = {"dst": Local(kind, dst), "scalar": Scalar(kind, scalar)} | walk.operands
    code = walk.code("Duplicate", "dst, scalar", strides=walk.strides)
    after = yield Call(code, chip=chip, takes=kind in SHORTS_AND_WORDS, **operands)
    assert_same(after.dst, walk.written(dst, scalar))


@scenes(name=("Add", "Sub", "Mul", "Div", "Max", "Min"), kind=FLOATS)
def test_special_values(rng, name, kind):
    info = np.finfo(as_type(kind, 0).dtype)
    specials = as_type(kind, [0, 1, -info.max, info.max, info.smallest_subnormal, np.inf, -np.inf, np.nan])
    a, b = np.repeat(specials, 8), np.tile(specials, 8)
    after = yield Call(f"{name}(a, a, b, 64)", a=Local(kind, a), b=Local(kind, b))
    assert_same(after.a, BINARY[name][0](a, b, None))


@scenes(form=FORMS)
def test_junk_goes_lane_by_lane(rng, form):
    walk = Walk(rng, form, HALF, HALF, HALF)
    dst = unwritten(walk.tensor(0).size)
    a, b = (with_junk(x, rng.random(x.size) < 0.2) for x in (walk.tensor(1), walk.tensor(2)))
    tensors = {"dst": Local(HALF, dst), "a": Local(HALF, a), "b": Local(HALF, b)}
    after = yield Call(walk.code("Add", "dst, a, b"), **tensors, **walk.operands)
    assert_same(after.dst, walk.written(dst, a[walk.places[1]] + b[walk.places[2]]))


@scenes(code=("Abs(x, x, 0)", "Abs(x, x, 64, 0, {})", "Abs(x, x, uint64_t(0), 1, {})"))
def test_nothing_to_do_writes_nothing(rng, code):
    x = drawn(rng, FLOAT, 64)
    after = yield Call(code, x=Local(FLOAT, x))
    assert_same(after.x, x)


@scenes(kind=FLOATS)
def test_a_long_count_is_more_than_255_repeats(rng, kind):
    x = drawn(rng, kind, 33008)
    after = yield Call("Adds(x, x, 1, 33001)", x=Local(kind, x))
    assert_same(after.x, np.append(x[:33001] + 1, x[33001:]))


@scenes()
def test_each_repeat_sees_what_the_last_one_wrote(rng):
    total, rows = drawn(rng, I32, 64), drawn(rng, I32, (5, 64))
    code = "Add(total, rows, total, 64, 5, {1, 1, 1, 0, 8, 0})"
    after = yield Call(code, total=Local(I32, total), rows=Local(I32, rows))
    assert_same(after.total, total + rows.sum(0, dtype=np.int32))


@scenes(
    {"setting": "SetVectorMask<half>(70)", "lanes": 70},
    {"setting": "AscendCUtils::SetMask<half>(3, FULL_MASK)", "lanes": 66},
    {"setting": "SetVectorMask<half>(5); ResetMask()", "lanes": 128},
    {"setting": "SetMaskCount(); SetVectorMask<half, MaskMode::COUNTER>(5); InitSocState()", "lanes": 128},
    {"setting": "Abs(x, x, 9, 1, {})", "lanes": 9},
)
def test_the_mask_register_lasts(rng, setting, lanes):
    x = drawn(rng, HALF, 128, 1, 2)
    after = yield Call(f"{setting}; Adds<half, false>(x, x, 1, MASK_PLACEHOLDER, 1, {{}})", x=Local(HALF, x))
    assert_same(after.x, np.append(x[:lanes] + 1, x[lanes:]))
