"""The high-level APIs that work element by element."""

import numpy as np
import torch

from .elements import (
    BF16,
    FLOAT,
    FLOATS,
    HALF,
    I16,
    I32,
    U8,
    U16,
    as_type,
    assert_close,
    assert_same,
    drawn,
    saturated,
    unwritten,
    with_junk,
)
from .rig import A2, CHIPS, Call, Local, Scalar, scenes


def of_torch(function, **options):
    return lambda x: function(torch.from_numpy(x), **options).numpy()


sigmoid = of_torch(torch.sigmoid)
gelu = of_torch(torch.nn.functional.gelu, approximate="tanh")


def faster_gelu_v2(x):
    a, b = -0.2888, -1.769
    return x * (np.sign(x) * (a / 2 * (np.minimum(abs(0.7071 * x), -b) + b) ** 2 + 0.5) + 0.5)


# A formula, and the range in which to try it.
UNARY = {
    "Log": (np.log, 0.001, 900),
    "Log2": (np.log2, 0.001, 900),
    "Log10": (np.log10, 0.001, 900),
    "Sin": (np.sin, -900, 900),
    "Cos": (np.cos, -900, 900),
    "Tan": (np.tan, -9, 9),
    "Asin": (np.arcsin, -1, 1),
    "Acos": (np.arccos, -1, 1),
    "Atan": (np.arctan, -20, 20),
    "Sinh": (np.sinh, -9, 9),
    "Cosh": (np.cosh, -9, 9),
    "Tanh": (np.tanh, -9, 9),
    "Asinh": (np.arcsinh, -900, 900),
    "Acosh": (np.arccosh, 1, 900),
    "Atanh": (np.arctanh, -0.99, 0.99),
    "Erf": (of_torch(torch.erf), -4, 4),
    "Erfc": (of_torch(torch.erfc), -4, 9),
    "Lgamma": (of_torch(torch.lgamma), -9, 30),
    "Digamma": (of_torch(torch.digamma), -9, 30),
    "Floor": (np.floor, -900, 900),
    "Ceil": (np.ceil, -900, 900),
    "Round": (np.rint, -900, 900),
    "Trunc": (np.trunc, -900, 900),
    "Frac": (lambda x: np.modf(x)[0], -90, 90),
    "Sign": (np.sign, -1, 1),
    "Sigmoid": (sigmoid, -20, 20),
    "Gelu": (gelu, -4, 9),
    "FasterGelu": (lambda x: x * np.exp(0.851 * (x - abs(x))) / (1 + np.exp(-1.702 * abs(x))), -9, 9),
    "FasterGeluV2": (faster_gelu_v2, -9, 9),
    "Silu": (of_torch(torch.nn.functional.silu), -9, 9),
}
BINARY = {
    "Power": (np.power, FLOATS),
    "Fmod": (np.fmod, FLOATS),
    "GeGLU": (lambda a, b: a * gelu(b), FLOATS),
    "ReGlu": (lambda a, b: a * np.maximum(b, 0), (*FLOATS, BF16)),
}
# What follows the sources. With no count, the whole source is worked on.
ENDINGS = (", 150", ", scratch, 150", "", ", scratch")


def tensors(kind, size=160, **sources):
    results = {"dst": Local(kind, unwritten(size + 16)), "scratch": Local(U8, unwritten(256))}
    return results | {name: Local(kind, values) for name, values in sources.items()}


def first(results, ending=", 150"):
    count = 150 if ending.endswith("150") else 160
    return np.ma.append(results[:count], unwritten(176 - count))


@scenes(
    *({"kind": kind, "chip": chip} for kind in (*FLOATS, BF16) for chip in CHIPS), {"kind": I32, "chip": A2}, name=UNARY
)
def test_functions_of_one(rng, name, kind, chip):
    formula, *bounds = UNARY[name]
    x = with_junk(drawn(rng, kind, 160, *bounds), 9)
    after = yield Call(f"{name}(dst, x, 150)", chip=chip, takes=kind in FLOATS, **tensors(kind, x=x))
    results = formula(x.data.astype(float))
    assert_close(after.dst, first(with_junk(results if chip == A2 else saturated(kind, results), 9)), kind)
    assert_same(after.x, x)


@scenes(
    *({"name": name, "ending": ending} for name in ("Log2", "Sin", "Trunc", "Sigmoid") for ending in ENDINGS[1:]),
    *({"name": f"{name}<float, true, true>", "ending": ENDINGS[1]} for name in UNARY if "Gelu" in name),
)
def test_overloads(rng, name, ending):
    formula, *bounds = UNARY[name.partition("<")[0]]
    x = drawn(rng, FLOAT, 160, *bounds)
    after = yield Call(f"{name}(dst, x{ending})", **tensors(FLOAT, x=x))
    assert_close(after.dst, first(formula(x.astype(float)), ending), FLOAT)


@scenes(
    {"name": "Round", "x": [0.5, 1.5, 2.5, -2.5, 3.5, -3.4], "y": [0, 2, 2, -2, 4, -3]},
    {"name": "Sign", "x": [0, -0.0, np.inf, -1e-4], "y": [0, 0, 1, -1]},
    {"name": "Sigmoid", "x": [-np.inf, -6e4, 6e4, np.nan], "y": [0, 0, 1, np.nan]},
    {"name": "Log", "x": [0, -1, np.inf, 1], "y": [-np.inf, np.nan, np.inf, 0]},
    {"name": "FasterGeluV2", "x": [-1.251, 1.074, -6.137, 0.0841, 5.633], "y": [-0.1411, 0.916, 0, 0.0486, 5.633]},
)
def test_ties_limits_and_worked_examples(rng, name, x, y):
    after = yield Call(f"{name}(dst, x, count)", count=len(x), **tensors(HALF, x=np.resize(x, 16)))
    assert_close(after.dst[: len(x)], y, HALF, ulps=3 if name == "FasterGeluV2" else 0)


@scenes(
    *({"kind": kind, "chip": chip, "ending": ENDINGS[0]} for kind in (*FLOATS, BF16, I16) for chip in CHIPS),
    *({"kind": FLOAT, "chip": A2, "ending": ending} for ending in ENDINGS[1:]),
    name=BINARY,
)
def test_functions_of_two(rng, name, kind, chip, ending):
    formula, taken = BINARY[name]
    a, b = drawn(rng, kind, (2, 160))
    b[::2] = np.rint(b[::2])  # to which a negative base can be raised
    takes = kind in taken and (kind != BF16 or chip == A2)
    after = yield Call(f"{name}(dst, a, b{ending})", chip=chip, takes=takes, **tensors(kind, a=a, b=b))
    results = formula(a.astype(float), b.astype(float))
    assert_close(after.dst, first(results if chip == A2 else saturated(kind, results), ending), kind)


@scenes(kind=(*FLOATS, I32), sources=("x, 3", "3, x", "x, x"), ending=ENDINGS[1:3])
def test_power_with_scalars_and_integers(rng, kind, sources, ending):
    x = as_type(kind, rng.integers(0, 25, 160) if kind == I32 else rng.uniform(0, 4, 160))
    after = yield Call(f"Power(dst, {sources}{ending})", **tensors(kind, x=x))
    wide = x.astype(np.int64 if kind == I32 else float)
    results = as_type(kind, np.power(*({"x": wide, "3": 3}[word] for word in sources.split(", "))))
    if kind == I32:
        assert_same(after.dst, first(results, ending))
    else:
        assert_close(after.dst, first(results, ending), kind)


@scenes(kind=(I16, U16, I32, HALF), ending=ENDINGS[1:3])
def test_xor(rng, kind, ending):
    a, b = drawn(rng, kind, (2, 160))
    after = yield Call(f"Xor(dst, a, b{ending})", takes=kind in (I16, U16), **tensors(kind, a=a, b=b))
    assert_same(after.dst, first(a ^ b, ending))


WITH_NUMBER = {
    "ClampMax(dst, a, 1.5, 150)": lambda a, b: np.minimum(a, 1.5),
    "ClampMin(dst, a, scratch, 1.5, 150)": lambda a, b: np.maximum(a, 1.5),
    "Swish(dst, a, 150, 1.5)": lambda a, b: a * sigmoid(1.5 * a),
    "SwiGLU(dst, a, b, 1.5, 150)": lambda a, b: a * b * sigmoid(1.5 * b),
    "SwiGLU(dst, a, b, -2, scratch, 150)": lambda a, b: a * b * sigmoid(-2 * b),
}


@scenes(code=WITH_NUMBER, kind=(*FLOATS, BF16))
def test_functions_with_a_number(rng, code, kind):
    a, b = drawn(rng, kind, (2, 160))
    after = yield Call(code, takes=kind in FLOATS, **tensors(kind, a=a, b=b))
    assert_close(after.dst, first(WITH_NUMBER[code](a.astype(float), b.astype(float))), kind)


@scenes(to=FLOATS, source=FLOATS)
def test_axpy(rng, to, source):
    y, x, a = drawn(rng, to, 160), drawn(rng, source, 160), drawn(rng, source, ())
    operands = {"y": Local(to, y), "x": Local(source, x), "a": Scalar(source, a), "scratch": Local(U8, unwritten(256))}
    after = yield Call("Axpy(y, x, a, scratch, 160)", takes=(to, source) != (HALF, FLOAT), **operands)
    assert_close(after.y, a * x.astype(float) + y, to)


@scenes(terms=(0, 2, 15), ending=ENDINGS[:2], chip=CHIPS)
def test_exp_by_a_series(rng, terms, ending, chip):
    x = drawn(rng, FLOAT, 160)
    after = yield Call(f"Exp<float, {terms}>(dst, x{ending})", chip=chip, takes=chip == A2, **tensors(FLOAT, x=x))
    whole, part = np.divmod(x.astype(float), 1)
    assert_close(after.dst, first(np.exp(whole) * (1 + part + part**2 / 2 if terms == 2 else np.exp(part))), FLOAT)


@scenes(kind=FLOATS, axis=(0, 1), gives_last=(False, True))
def test_cumulative_sum(rng, kind, axis, gives_last):
    x = with_junk(rng.integers(-9, 9, (5, 32)), (3, 20))
    code = f"static constexpr CumSumConfig config{{{axis} == 1, false, {int(gives_last)}}};"
    code += f"CumSum<{kind}, config>(dst, last, x, CumSumInfo{{5, 32}})"
    after = yield Call(code, **tensors(kind, x=x, last=unwritten(32)))
    sums = np.ma.array(x.data.cumsum(axis), mask=x.mask.cumsum(axis))
    assert_same(after.dst[:160], sums)
    assert_same(after.last, sums[-1] if gives_last else unwritten(32))


@scenes({"name": "Tanh", "spoils": True}, {"name": "Floor", "spoils": False})
def test_a_temporary_buffer_that_is_surely_used_holds_junk_afterwards(rng, name, spoils):
    operands = tensors(FLOAT, x=drawn(rng, FLOAT, 160)) | {"scratch": Local(U8, np.zeros(256))}
    after = yield Call(f"{name}(dst, x, scratch, 150)", **operands)
    assert np.ma.is_masked(after.scratch) == spoils


@scenes(kind=FLOATS)
def test_a_reused_float_source_holds_junk_afterwards(rng, kind):
    x = drawn(rng, kind, 160)
    after = yield Call(f"Cos<{kind}, true>(dst, x, 150)", **tensors(kind, x=x))
    assert_close(after.dst, first(np.cos(x.astype(float))), kind)
    assert_same(after.x, with_junk(x, slice(150)) if kind == FLOAT else x)


@scenes(
    {"code": "Floor(x, x, 64)", "finds": (), "warns": False},
    {"code": "Exp<float, false>(x, x, 64)", "finds": (), "warns": False},
    {"code": "Gelu(x, x, 64)", "finds": (), "warns": False},
    {"code": "Sin(x, x, 64)", "finds": ("misaligned",), "warns": True},
    {"code": "Floor(x[8], x, 64)", "finds": ("misaligned",), "warns": True},
    {"code": "Sin(dst, x, x.ReinterpretCast<uint8_t>(), 64)", "finds": ("misaligned",), "warns": True},
    {"code": "Sin(dst[1], x, 64)", "finds": ("misaligned",), "warns": False},
    {"code": "Sin(dst, x, 168)", "finds": ("local_out_of_bounds",), "warns": False},
    {"code": "CumSum(dst, dst, x, {2, 12})", "finds": ("misaligned",), "warns": False},
    {
        "code": "TBuf<> rest; stage.pipe.InitBuffer(rest, TOTAL_UB_SIZE - 704 - 256 - 640); Sin(dst, x, 64)",
        "finds": ("local_memory_exceeded",),
        "warns": False,
    },
)
def test_rules(rng, code, finds, warns):
    after = yield Call(code, finds=finds, **tensors(FLOAT, x=drawn(rng, FLOAT, 160)))
    assert all(one.warning == warns for one in after.outcome.findings)
