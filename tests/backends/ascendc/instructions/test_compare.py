"""Compare and select. A mask tensor has a bit for each element, the lowest first."""

import operator

import numpy as np

from .elements import (
    BF16,
    FLOAT,
    FLOATS,
    HALF,
    I16,
    I32,
    U8,
    U16,
    U32,
    U64,
    as_type,
    assert_same,
    drawn,
    unwritten,
    with_junk,
)
from .lanes import BITS, COUNT, LANES, PRESET, REPEATED, Walk
from .rig import A2, CHIPS, Call, Local, Scalar, scenes

MODES = {"LT": "<", "GT": ">", "EQ": "==", "LE": "<=", "GE": ">=", "NE": "!="}
TRIED = (I16, HALF, BF16, I32, FLOAT)


def packed(truths):
    return np.packbits(truths, bitorder="little")


def holds(mode, a, b):
    return getattr(operator, mode.lower())(a, b)


def few_values(rng, kind, size):
    return as_type(kind, rng.choice([-1, 0, -0.0, 1, 2, *([np.nan, np.inf] if kind in FLOATS else [])], size))


def compares(kind, mode, chip):
    return kind in FLOATS or (kind, mode, chip) == (I32, "EQ", A2)


@scenes(name=("Compare", "Compares", "CompareScalar"), kind=TRIED, mode=MODES, chip=CHIPS)
def test_compare_by_count(rng, name, kind, mode, chip):
    a, b = few_values(rng, kind, (2, 384))
    second = Local(kind, b) if name == "Compare" else Scalar(kind, 1)
    code = f"{name}(dst, a, b, CMPMODE::{mode}, 384)"
    tensors = {"dst": Local(U8, unwritten(64)), "a": Local(kind, a), "b": second}
    after = yield Call(code, chip=chip, takes=compares(kind, mode, chip), **tensors)
    assert_same(after.dst, np.ma.append(packed(holds(mode, a, second.values)), unwritten(16)))


@scenes(name=("Compare", "Compares"))
def test_a_count_that_is_no_whole_repeat_leaves_the_rest_out(rng, name):
    a = few_values(rng, FLOAT, 128)
    code = f"{name}(dst, a, {'a' if name == 'Compare' else 0}, CMPMODE::EQ, 100)"
    after = yield Call(code, finds=["misaligned"], dst=Local(U8, unwritten(32)), a=Local(FLOAT, a))
    assert_same(after.dst[:8], packed(a == (a if name == "Compare" else 0))[:8])


@scenes(name=("Compare", "Compares"), kind=FLOATS, form=REPEATED)
def test_compare_by_repeats_ignores_the_mask(rng, name, kind, form):
    walk = Walk(rng, form, *[kind] * (3 if name == "Compare" else 2))
    a, b = (few_values(rng, kind, walk.tensor(i).size) for i in (1, -1))
    second = Local(kind, b) if name == "Compare" else Scalar(kind, 1)
    code = walk.code(name, "dst, a, b, CMPMODE::LT")
    after = yield Call(code, dst=Local(U8, unwritten(96)), a=Local(kind, a), b=second, **walk.operands)
    expected = packed((a[walk.grids[1]] < (b[walk.grids[2]] if name == "Compare" else 1)).ravel())
    assert_same(after.dst, np.ma.append(expected, unwritten(96 - expected.size)))


@scenes(mode=MODES)
def test_comparison_operators(rng, mode):
    a, b = few_values(rng, HALF, (2, 256))
    after = yield Call(f"dst = a {MODES[mode]} b", dst=Local(U8, unwritten(32)), a=Local(HALF, a), b=Local(HALF, b))
    assert_same(after.dst, packed(holds(mode, a, b)))


@scenes(kind=FLOATS)
def test_compare_into_the_register(rng, kind):
    a, b = few_values(rng, kind, (2, 128))
    lanes = 256 // a.itemsize
    code = "Compare(a, b, CMPMODE::GE, lanes, {}); GetCmpMask(dst)"
    after = yield Call(code, lanes=lanes, dst=Local(U8, unwritten(32)), a=Local(kind, a), b=Local(kind, b))
    assert_same(after.dst[: lanes // 8], packed(a >= b)[: lanes // 8])


SELECT_MODES = ("CMPMASK_SPR", "TENSOR_SCALAR_MODE", "TENSOR_TENSOR_MODE")


def chosen(walk, mode, choices, a, b):
    """The first mode uses the same bits for every repeat, and the others go on through the mask tensor."""
    bits = np.unpackbits(choices.view(np.uint8), bitorder="little")[: walk.on.size].reshape(walk.on.shape)
    bits = np.broadcast_to(bits[0], bits.shape) if mode == "CMPMASK_SPR" else bits
    return np.ma.where(bits[walk.on], a[walk.places[1]], b[walk.places[2]] if b.ndim else b)


@scenes(
    *({"kind": kind, "form": COUNT, "chip": chip, "word": U8} for kind in TRIED for chip in CHIPS),
    *({"kind": kind, "form": LANES, "chip": A2, "word": word} for kind in FLOATS for word in (U16, U64)),
    *({"kind": kind, "form": BITS, "chip": A2, "word": U32} for kind in FLOATS),
    mode=SELECT_MODES,
)
def test_select(rng, kind, form, chip, word, mode):
    walk = Walk(rng, form, kind, kind, kind)
    dst, a, choices = walk.tensor(0), walk.tensor(1), drawn(rng, word, 64)
    b = Scalar(kind, drawn(rng, kind, ())) if mode == "TENSOR_SCALAR_MODE" else Local(kind, walk.tensor(2))
    code = walk.code("Select", f"dst, choices, a, b, SELMODE::VSEL_{mode}")
    tensors = {"dst": Local(kind, dst), "choices": Local(word, choices), "a": Local(kind, a), "b": b}
    after = yield Call(code, chip=chip, takes=kind in FLOATS, **tensors, **walk.operands)
    assert_same(after.dst, walk.written(dst, chosen(walk, mode, choices, a, np.asarray(b.values))))


@scenes(kind=FLOATS, mode=SELECT_MODES)
def test_select_by_way_of_the_register(rng, kind, mode):
    """It holds the bits themselves, the scalar, or the address of the bits."""
    walk = Walk(rng, PRESET, kind, kind, kind)
    dst, a, b, choices = walk.tensor(0), walk.tensor(1), walk.tensor(2), drawn(rng, U8, 64)
    rest = f"repeats, BinaryRepeatParams({walk.strides}))"
    between_tensors = f"Select<{kind}, SELMODE::VSEL_{mode}>(dst, a, b, {rest}"
    code = {
        "CMPMASK_SPR": f"SetCmpMask(choices); {between_tensors}",
        "TENSOR_SCALAR_MODE": f"SetCmpMask(b); Select(dst, choices, a, {rest}",
        "TENSOR_TENSOR_MODE": f"at.SetValue(0, choices.GetPhyAddr()); SetCmpMask(at); {between_tensors}",
    }[mode]
    tensors = {"dst": Local(kind, dst), "choices": Local(U8, choices), "a": Local(kind, a), "b": Local(kind, b)}
    after = yield Call(walk.setting + code, at=Local(U64, np.zeros(4)), **tensors, **walk.operands)
    second = b[0] if mode == "TENSOR_SCALAR_MODE" else b
    assert_same(after.dst, walk.written(dst, chosen(walk, mode, choices, a, second)))


@scenes()
def test_select_drops_the_junk_that_it_does_not_pick(rng):
    a = drawn(rng, FLOAT, 64)
    b, c = with_junk(a + 1, slice(32)), with_junk(a, 63)
    code = "Compares(bits, c, 0, CMPMODE::GT, 64); Select(a, bits, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64)"
    after = yield Call(code, bits=Local(U8, unwritten(32)), a=Local(FLOAT, a), b=Local(FLOAT, b), c=Local(FLOAT, c))
    assert_same(after.a, np.ma.where(c > 0, a, b))
