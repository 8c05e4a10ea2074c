"""The scalar unit: 16-bit floats, bit counts, single elements, atomics and printing."""

import operator

import numpy as np

from .elements import (
    BF16,
    COMMON,
    FLOAT,
    HALF,
    I8,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    as_type,
    assert_same,
    drawn,
    limits,
    unwritten,
)
from .rig import Array, Call, Global, Local, Scalar, scenes

OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def each(count, statement):
    return f"for (int i = 0; i < {count}; ++i) {statement}"


@scenes(kind=(HALF, BF16), symbol=OPERATORS)
def test_short_floats_round_each_result(rng, kind, symbol):
    a, b = as_type(kind, rng.uniform(-1, 1, (2, 500)) * 2.0 ** rng.integers(-14, 14, (2, 500)))
    code = each(500, f"{{ wide[i] = a[i] {symbol} b[i]; mixed[i] = a[i] {symbol} float(b[i]); a[i] {symbol}= b[i]; }}")
    results = {name: Array(FLOAT, np.zeros(500)) for name in ("wide", "mixed")}
    after = yield Call(code, a=Array(kind, a), b=Array(kind, b), **results)
    exact = OPERATORS[symbol](a.astype(float), b.astype(float))
    assert_same(after.wide, as_type(kind, exact))
    assert_same(after.a, as_type(kind, exact))
    assert_same(after.mixed, as_type(FLOAT, exact))


@scenes(kind=(HALF, BF16))
def test_every_short_float_widens_and_comes_back(rng, kind):
    bits = np.arange(2**16).astype(np.uint16)
    code = each(2**16, f"{{ {kind} x; x.bits = bits[i]; wide[i] = x; bits[i] = {kind}(wide[i]).bits; }}")
    after = yield Call(code, bits=Array(U16, bits), wide=Array(FLOAT, bits * 0))
    expected = bits.view(np.float16) if kind == HALF else (bits.astype(np.uint32) << 16).view(np.float32)
    assert_same(after.wide, expected)
    assert_same(after.bits[~np.isnan(expected)], bits[~np.isnan(expected)])


def run_of_sign(text):
    return -1 if len(set(text)) == 1 else len(text) - len(text.lstrip(text[0])) - 1


# Of a number's 64 binary digits, the highest first.
BIT_COUNTS = {
    **{
        f"{name}<{bit}>": lambda text, bit=bit: text.count(bit)
        for name in ("GetBitCount", "ScalarGetCountOfValue")
        for bit in "01"
    },
    **{
        f"{name}<{bit}>": lambda text, bit=bit: text[::-1].find(bit)
        for name in ("GetSFFValue", "ScalarGetSFFValue")
        for bit in "01"
    },
    **dict.fromkeys(("CountLeadingZero", "ScalarCountLeadingZero"), lambda text: 64 - len(text.lstrip("0"))),
    "CountBitsCntSameAsSignBit": run_of_sign,
}


@scenes(name=BIT_COUNTS)
def test_bit_counts(rng, name):
    x = drawn(rng, I64, 64) >> rng.integers(64, size=64) << rng.integers(20, size=64)
    x[:3] = 0, -1, 0x0100000000000020
    after = yield Call(each(64, f"x[i] = {name}(x[i])"), x=Array(I64, x))
    assert_same(after.x, [BIT_COUNTS[name](f"{one % 2**64:064b}") for one in x.tolist()])


@scenes(name=("CeilDivision", "DivCeil", "Ceil", "CeilDiv", "AlignUp", "CeilAlign"))
def test_rounding_up(rng, name):
    after = yield Call(each(70, f"x[i] = {name}(x[i], 32U)"), x=list(range(70)))
    assert_same(after.x, np.ceil(np.arange(70) / 32) * (32 if "Align" in name else 1))


@scenes(kind=(HALF, BF16, FLOAT, I32))
def test_numeric_limits(rng, kind):
    names = ("Max", "Lowest", "Min", "DeNormMin", "Infinity", "NegativeInfinity", "QuietNaN")[: 2 if kind == I32 else 7]
    code = "".join(f"x[{i}] = NumericLimits<{kind}>::{name}();" for i, name in enumerate(names))
    code += f"NumericLimits<{kind}>::Lowest(filled, 16)"
    after = yield Call(code, x=Array(kind, np.zeros(len(names))), filled=Local(kind, unwritten(16)))
    top, normal, tiny = {
        HALF: (65504, 2.0**-14, 2.0**-24),
        BF16: (255 * 2.0**120, 2.0**-126, 2.0**-133),
    }.get(kind, ((2**24 - 1) * 2.0**104, 2.0**-126, 2.0**-149))
    expected = limits(I32)[::-1] if kind == I32 else (top, -top, normal, tiny, np.inf, -np.inf, np.nan)
    assert_same(after.x, expected)
    assert_same(after.filled, [expected[1]] * 16)


@scenes(kind=COMMON)
def test_single_elements(rng, kind):
    near, far = drawn(rng, kind, (2, 64))
    code = "near[32].SetValue(1, far.GetValue(7)); far[3].SetValue(2, near.GetValue(9)); near(0) = far(1);"
    code += "far(2) = near(3)"
    after = yield Call(code, near=Local(kind, near), far=Global(kind, far))
    near[[33, 0]], far[[5, 2]] = far[[7, 1]], near[[9, 3]]
    assert_same(after.near, near)
    assert_same(after.far, far)


@scenes()
def test_the_cache_calls_change_no_value(rng):
    x = drawn(rng, U64, 8)
    code = """DataCachePreload(x, 0); ICachePreLoad(2); PRELOAD(2);
        WriteGmByPassDCache(x.GetPhyAddr(1), ReadGmByPassDCache(x.GetPhyAddr(5)));
        DataCacheCleanAndInvalid<uint64_t, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(x)"""
    after = yield Call(code, x=Global(U64, x))
    assert_same(after.x, x[[0, 5, 2, 3, 4, 5, 6, 7]])


@scenes(
    {"call": "AtomicAdd(at, 5)", "left": 12},
    {"call": "AtomicMax(at, 9)", "left": 9},
    {"call": "AtomicMin(at, 9)", "left": 7},
    {"call": "AtomicExch(at, 2)", "left": 2},
    {"call": "AtomicCas(at, 7, 3)", "left": 3},
    {"call": "AtomicCas(at, 6, 3)", "left": 7},
)
def test_scalar_atomics_give_the_old_value(rng, call, left):
    after = yield Call(f"auto* at = x.GetPhyAddr(1); old = {call}", x=Global(U32, [7, 7, 7]), old=0)
    assert (after.old, list(after.x)) == (7, [7, left, 7])


@scenes(
    {"arguments": '"%d %i %d|", -3, int64_t(1) << 40, true', "text": "-3 1099511627776 1|"},
    {"arguments": '"%f %f %f", half(1.5), bfloat16_t(-2), 0.25F', "text": "1.500000 -2.000000 0.250000"},
    {"arguments": '"%x %x %u", 255, -1, UINT64_MAX', "text": f"ff {'f' * 16} {2**64 - 1}"},
    {"arguments": '"%s: 100%%\\n", "done"', "text": "done: 100%\n"},
    name=("printf", "AscendC::PRINTF"),
)
def test_printf(rng, name, arguments, text):
    after = yield Call(f"{name}({arguments})")
    assert after.outcome.printed == text


SQUARE = "uint32_t sizes[] = {2, 2}; DumpTensor(x, 5, %d, ShapeInfo(2, sizes))"


@scenes(
    {"code": "DumpTensor(x, 5, 3)", "kind": HALF, "text": "[0.000000, 1.000000, 2.000000]"},
    {"code": "DumpAccChkPoint(x, 5, 32, 2)", "kind": I8, "text": "[32, 33]"},
    {"code": SQUARE % 3, "kind": U8, "text": "[0, 1],\n[2, -]"},
    {"code": SQUARE % 9, "kind": U8, "text": "[0, 1],\n[2, 3]"},
    place=("Local", "Global"),
)
def test_dump(rng, code, kind, text, place):
    after = yield Call(code, x={"Local": Local, "Global": Global}[place](kind, np.arange(64)))
    heading, values = after.outcome.printed.split("\n", 1)
    assert heading.startswith("DumpTensor: desc=5, ")
    assert f"position={'UB' if place == 'Local' else 'GM'}" in heading
    assert values == text + "\n"


@scenes()
def test_dump_shows_every_digit_of_a_long_integer(rng):
    after = yield Call("DumpTensor(x, 5, 2)", x=Local(I64, [2**62 + 1, -(2**62) - 1, 0, 0]))
    assert after.outcome.printed.endswith(f"[{2**62 + 1}, {-(2**62) - 1}]\n")


@scenes({"code": "Trap()", "text": "Trap"}, {"code": 'ascendc_assert(x > 3, "x is %d", x)', "text": "x > 3: x is 2"})
def test_a_failed_assertion_ends_the_launch(rng, code, text):
    after = yield Call(code, ends=True, x=Scalar(I32, 2))
    assert text in after.outcome.refused
