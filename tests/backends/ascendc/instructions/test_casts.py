"""Casts in every rounding mode, stated in exact fractions."""

import math
from fractions import Fraction

import numpy as np

from .elements import (
    BF16,
    FLOAT,
    FRACTION_BITS,
    HALF,
    I8,
    I16,
    I32,
    I64,
    INT4,
    U8,
    U16,
    U32,
    as_type,
    assert_same,
    drawn,
    held_as,
    limits,
    saturated,
    unwritten,
)
from .lanes import FORMS, Walk
from .rig import A2, CHIPS, Call, Local, Scalar, scenes

FIVE = ("RINT", "FLOOR", "CEIL", "ROUND", "TRUNC")
NONE = ("NONE",)
MODES = (*NONE, *FIVE, "ODD")
# The modes on a 910B, and on a 310P.
CONVERSIONS = {
    (INT4, HALF): (NONE, ()),
    (I8, HALF): (NONE, NONE),
    (U8, HALF): (NONE, NONE),
    (I16, HALF): (NONE + FIVE, NONE),
    (I16, FLOAT): (NONE, ()),
    (HALF, INT4): (NONE + FIVE, NONE),
    (HALF, I8): (NONE + FIVE, NONE + FIVE[1:]),
    (HALF, U8): (NONE + FIVE, NONE + FIVE[1:]),
    (HALF, I16): (FIVE, ("RINT",)),
    (HALF, I32): (FIVE, FIVE),
    (HALF, FLOAT): (NONE, NONE),
    (BF16, I32): (FIVE, ()),
    (BF16, FLOAT): (NONE, ()),
    (I32, I16): (NONE, NONE),
    (I32, FLOAT): (NONE + FIVE, NONE),
    (I32, I64): (NONE, ()),
    (FLOAT, I16): (FIVE, ()),
    (FLOAT, HALF): (MODES, ("NONE", "ODD")),
    (FLOAT, BF16): (FIVE, ()),
    (FLOAT, I32): (FIVE, FIVE),  # the 310P's table lacks it, and kernels for that chip use it
    (FLOAT, FLOAT): (FIVE, ()),
    (FLOAT, I64): (FIVE, FIVE),
    (I64, I32): (NONE, ()),
    (I64, FLOAT): (FIVE, ()),
}
LACKING = ((HALF, BF16), (BF16, HALF), (HALF, HALF), (I8, FLOAT), (FLOAT, I8), (U16, HALF), (FLOAT, U32), (I16, I32))
TOP_EXPONENT = {HALF: 15, BF16: 127, FLOAT: 127}


def whole(number, mode):
    """The magnitude loses its fraction, and the mode says when it gains one for that."""
    kept, lost = divmod(abs(number), 1)
    half = Fraction(1, 2)
    carries = {
        "RINT": lost > half or (lost == half and kept % 2 == 1),
        "FLOOR": lost > 0 and number < 0,
        "CEIL": lost > 0 and number > 0,
        "ROUND": lost >= half,
        "TRUNC": False,
        "ODD": lost > 0 and kept % 2 == 0,
    }["RINT" if mode == "NONE" else mode]
    return (kept + carries) * (-1 if number < 0 else 1)


def converted(value, source, to, mode):
    if to not in FRACTION_BITS:
        lowest, highest = limits(to)
        if not math.isfinite(value):
            return 0 if math.isnan(value) else highest if value > 0 else lowest
        return min(max(whole(Fraction(value), mode), lowest), highest)
    if not math.isfinite(value) or value == 0:
        return value
    exponent = int(abs(value)).bit_length() - 1 if abs(value) >= 1 else math.frexp(value)[1] - 1
    step = Fraction(2) ** (0 if source == to else max(exponent, 1 - TOP_EXPONENT[to]) - FRACTION_BITS[to])
    return float(whole(Fraction(value) / step, mode) * step)


def hard_values(rng, source, to):
    """Ties and their neighbours, at each size up to past an integer's range, or to the end of a float's."""
    if source not in FRACTION_BITS:
        anywhere = drawn(rng, source, 190)
        few_bits = rng.integers(-8, 8, 64) * 2 ** rng.integers(0, 13, 64) + 2 ** rng.integers(0, 40, 64) * 4096
        values = np.concatenate([anywhere >> rng.integers(0, anywhere.itemsize * 8, 190), few_bits, limits(source)])
        return as_type(source, np.clip(values, *limits(source)))
    if to in FRACTION_BITS and to != source:
        lowest, highest = (-26, 14) if HALF in (source, to) else (-135, 126)
        steps = 2 ** min(FRACTION_BITS[to], 10)
        fractions = (rng.integers(steps, size=250) + rng.choice([0, 0.25, 0.5, 0.5, 0.51, 0.75], 250)) / steps
        values = (1 + fractions) * 2.0 ** rng.integers(lowest, highest, 250, endpoint=True)
    else:
        values = rng.integers(8, size=250) + rng.choice([0, 0.25, 0.5, 0.5, 0.75], 250)
        values[150:] *= 2.0 ** rng.integers(0, 13 if source == HALF else 66, 100)
        values[:4] = 127.5, 255.5, 32767.5, 2**31
    return as_type(source, [*values * rng.choice([-1, 1], 250), 0, -0.0, np.inf, -np.inf, np.nan, 0.49999997])


def cast_by_mode():
    names = ", ".join(f"RoundMode::CAST_{mode}" for mode in MODES)
    return f"const RoundMode modes[] = {{{names}}}; Cast(dst, x, modes[mode], 256)"


@scenes(*({"source": source, "to": to} for source, to in CONVERSIONS), mode=MODES, chip=CHIPS)
def test_rounding_and_saturation(rng, source, to, mode, chip):
    x = hard_values(rng, source, to)
    takes = mode in CONVERSIONS[source, to][CHIPS.index(chip)]
    tensors = {"dst": Local(to, np.zeros(256)), "x": Local(source, x)}
    after = yield Call(cast_by_mode(), chip=chip, takes=takes, mode=MODES.index(mode), **tensors)
    expected = np.array([converted(one, source, to, mode) for one in x.tolist()], held_as(to))
    assert_same(after.dst, expected if chip == A2 else saturated(to, expected))


@scenes(*({"source": source, "to": to} for source, to in LACKING), mode=("NONE", "RINT"))
def test_pairs_that_no_chip_converts(rng, source, to, mode):
    tensors = {"dst": Local(to, np.zeros(256)), "x": Local(source, np.zeros(256))}
    yield Call(cast_by_mode(), takes=False, mode=MODES.index(mode), **tensors)


@scenes(pair=((HALF, FLOAT), (FLOAT, HALF), (I8, HALF), (HALF, INT4), (INT4, HALF), (I32, I64), (I64, I32)), form=FORMS)
def test_the_wider_type_sets_the_lanes(rng, pair, form):
    source, to = pair
    walk = Walk(rng, form, to, source, even=INT4 in pair)
    dst, x = walk.tensor(0), walk.tensor(1)
    code = walk.code("Cast", "dst, x, RoundMode::CAST_NONE", f"{to}, {source}")
    after = yield Call(code, dst=Local(to, dst), x=Local(source, x), **walk.operands)
    results = [converted(one, source, to, "NONE") for one in x[walk.places[1]].tolist()]
    assert_same(after.dst, walk.written(dst, results))


@scenes(chip=CHIPS, mode=("NONE", "CEIL"))
def test_int32_to_half_takes_the_scale_and_ignores_the_mode(rng, chip, mode):
    x = drawn(rng, I32, 256) >> 12
    tensors = {"dst": Local(HALF, unwritten(256)), "x": Local(I32, x)}
    after = yield Call(f"SetDeqScale(half(0.0625)); {cast_by_mode()}", chip=chip, mode=MODES.index(mode), **tensors)
    assert_same(after.dst, as_type(HALF, x / 16))


@scenes(
    {"switch": "", "saturates": False},
    {"switch": "SetSaturationFlag<SaturationMode::FLOAT>(true)", "saturates": True},
    {"switch": "SetCtrlSpr<48, 48>(0)", "saturates": True},
    {"switch": "SetCtrlSpr<48, 48>(0); SetSaturationFlag<SaturationMode::FLOAT>(false)", "saturates": False},
)
def test_a_half_overflows_to_infinity_unless_saturation_is_on(rng, switch, saturates):
    x = np.resize([7e4, -7e4, np.inf, np.nan, 65519, 1, 4e4, -4e4], 16)
    code = f"""{switch}; Cast(narrow, x, RoundMode::CAST_RINT, 16); Add(twice, twice, twice, 16);
        flag = GetSaturationFlag<SaturationMode::FLOAT>(); bit = GetCtrlSpr<48, 48>()"""
    tensors = {"x": Local(FLOAT, x), "narrow": Local(HALF, unwritten(16)), "twice": Local(HALF, x)}
    after = yield Call(code, flag=9, bit=9, **tensors)
    limit = np.nan_to_num if saturates else np.asarray
    assert_same(after.narrow, limit(as_type(HALF, x)))
    assert_same(after.twice, limit(as_type(HALF, x) * 2))
    assert (after.flag, after.bit) == (saturates, not saturates)


@scenes({"to": HALF, "mode": "ODD"}, *({"to": I32, "mode": mode} for mode in FIVE[:4]), name=("Cast", "ScalarCast"))
def test_a_scalar_cast(rng, to, mode, name):
    x = hard_values(rng, FLOAT, to)
    code = f"for (int i = 0; i < 256; ++i) dst.SetValue(i, {name}<float, {to}, RoundMode::CAST_{mode}>(x.GetValue(i)))"
    after = yield Call(code, dst=Local(to, unwritten(256)), x=Local(FLOAT, x))
    assert_same(after.dst, np.array([converted(one, FLOAT, to, mode) for one in x.tolist()], held_as(to)))


@scenes({"narrow": "Cast", "widen": "Cast"}, {"narrow": "ToBfloat16", "widen": "ToFloat"})
def test_scalars_to_and_from_bfloat16(rng, narrow, widen):
    x = hard_values(rng, FLOAT, BF16)
    code = f"for (int i = 0; i < 256; ++i) x.SetValue(i, {widen}({narrow}(x.GetValue(i))))"
    after = yield Call(code, x=Local(FLOAT, x))
    assert_same(after.x, [converted(one, FLOAT, BF16, "RINT") for one in x.tolist()])


@scenes(kind=(HALF, BF16))
def test_a_short_float_rounds_a_double_once(rng, kind):
    tie = 1 + 2.0 ** -(FRACTION_BITS[kind] + 1)
    above = tie + 2.0**-40  # which a float cannot tell from the tie
    code = f"constexpr {kind} constant = {above!r}; a = tie; b = above; c = constant"
    operands = {name: Scalar(kind, 0) for name in "abc"}
    after = yield Call(code, tie=Scalar("double", tie), above=Scalar("double", above), **operands)
    assert (after.a, after.b, after.c) == (1, 2 * tie - 1, 2 * tie - 1)
