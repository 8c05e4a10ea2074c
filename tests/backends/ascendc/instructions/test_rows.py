"""The high-level APIs that reduce, rank, filter or reshape rows."""

import numpy as np

from .elements import (
    BF16,
    COMMON,
    FLOAT,
    FLOATS,
    HALF,
    I8,
    I16,
    I32,
    U8,
    U16,
    U32,
    as_type,
    assert_close,
    assert_same,
    drawn,
    padded,
    per_block,
    unwritten,
    with_junk,
)
from .rig import A2, CHIPS, P310, Call, Local, scenes
from .test_reductions import tree

SCRATCH = ("", "scratch, ")
AXIS_REDUCTIONS = {
    "ReduceSum": (np.sum, (FLOAT,)),
    "ReduceMean": (np.mean, (FLOAT,)),
    "ReduceProd": (np.prod, (FLOAT,)),
    "ReduceMax": (np.max, FLOATS),
    "ReduceMin": (np.min, FLOATS),
    "ReduceAny": (np.any, (U8, FLOAT)),
    "ReduceAll": (np.all, (U8, FLOAT)),
}


def with_result(kind, shape, **sources):
    results = {"dst": Local(kind, unwritten(shape)), "scratch": Local(U8, unwritten(256))}
    return results | {name: Local(kind, values) for name, values in sources.items()}


def then_unwritten(values, size):
    return np.ma.append(values, unwritten(size - np.size(values)))


def with_padding(x, stride):
    return np.ma.concatenate([x, unwritten((len(x), stride - x.shape[1]))], axis=1)


@scenes(
    {"pattern": "AR", "scratch": ""},
    {"pattern": "RA", "scratch": "scratch, "},
    name=AXIS_REDUCTIONS,
    kind=(U8, HALF, FLOAT, I32),
    chip=CHIPS,
)
def test_reduce_along_an_axis(rng, name, kind, chip, pattern, scratch):
    formula, taken = AXIS_REDUCTIONS[name]
    x = drawn(rng, kind, (9, 11))
    x = rng.random((9, 11)) < (0.1 if name == "ReduceAny" else 0.9) if U8 in taken else x
    code = f"{name}<{kind}, Pattern::Reduce::{pattern}>(dst, x, {scratch}shape, true)"
    operands = with_result(kind, 32, x=with_padding(x, padded(11, kind)))
    after = yield Call(code, chip=chip, takes=kind in taken and chip == A2, shape=[9, 11], **operands)
    expected = then_unwritten(formula(x.astype(float), axis=pattern.index("R")), 32)
    assert_close(after.dst, expected, FLOAT if kind == U8 else kind)


@scenes(kind=(*FLOATS, BF16), scratch=SCRATCH, length=(3, 300))
def test_sum_goes_as_a_tree(rng, kind, scratch, length):
    x = with_junk(drawn(rng, kind, (5, length)), (1, 2))
    stride = padded(length, kind)
    code = f"Sum(dst, x, {scratch}SumParams{{5, stride, length}})"
    after = yield Call(
        code, takes=kind in FLOATS, stride=stride, length=length, **with_result(kind, 16, x=with_padding(x, stride))
    )
    assert_same(after.dst, then_unwritten(with_junk(tree(x.data), 1), 16))


@scenes(kind=FLOATS, accumulator=FLOATS)
def test_mean(rng, kind, accumulator):
    x = drawn(rng, kind, (5, 29), 2000, 6000)
    code = f"Mean<{kind}, {accumulator}>(dst, x, MeanParams{{5, 32, 29}})"
    after = yield Call(code, takes=(kind, accumulator) != (FLOAT, HALF), **with_result(kind, 16, x=with_padding(x, 32)))
    assert_close(after.dst[:5], tree(as_type(accumulator, x)).astype(float) / 29, kind)


@scenes(top=(50, 30000), kind=(I16, U16))
def test_sum_of_xor_saturates(rng, top, kind):
    a, b = rng.integers(top, size=(2, 64))
    after = yield Call("ReduceXorSum(dst, a, b, scratch, 60)", takes=kind == I16, **with_result(kind, 16, a=a, b=b))
    assert after.dst[0] == min((a ^ b)[:60].sum(), 32767)


@scenes(kind=FLOATS, largest=(0, 1), mode=("NORMAL", "NSMALL"), labelled=(0, 1))
def test_top_k(rng, kind, largest, mode, labelled):
    """NaN comes first either way. A finished row gives n for each index."""
    is_small, (k, n) = mode == "NSMALL", (5, 29)
    x = rng.integers(-5, 5, (3, n)).astype(float)
    x[0, 9] = np.nan
    labels = rng.permutation(96).reshape(3, 32)
    code = f"TopK<{kind}, {labelled}, {int(not is_small)}, false, TopKMode::TOPK_{mode}>"
    code += "(dst, places, x, labels, finished, scratch, 5, TopkTiling(), TopKInfo{3, 32, 29}, largest)"
    operands = {"places": Local(I32, unwritten(32)), "labels": Local(I32, labels)}
    operands |= {"finished": Local("bool", np.arange(32) == 1)} | with_result(kind, 48, x=with_padding(x, 32))
    after = yield Call(code, largest=largest, **operands)
    order = np.argsort(np.nan_to_num(-x if largest else x, nan=-np.inf), kind="stable")[:, :k]
    places = np.take_along_axis(labels if is_small else labels[:1], order, 1) if labelled else order.copy()
    if not is_small:
        places[1] = n
    for actual, expected, step in (
        (after.dst, np.take_along_axis(x, order, 1), per_block(kind)),
        (after.places, places, 8),
    ):
        assert_same(actual, then_unwritten(with_padding(expected, k if is_small else step), actual.size))


@scenes(kind=(*FLOATS, I32), word=("bool", I16, U32), sources=("x, 7", "7, x"), name=("Select", "SelectWithBytesMask"))
def test_select_by_bytes(rng, kind, word, sources, name):
    x, mask = with_junk(drawn(rng, kind, (3, 16)), (1, 1), (2, 2)), rng.integers(3, size=(3, 16))
    code = f"{name}(x, {sources}, mask, scratch, SelectWithBytesMaskShapeInfo{{3, 16, 32}})"
    after = yield Call(
        code, takes=kind in FLOATS, mask=Local(word, with_padding(mask, 32)), **with_result(kind, 16, x=x)
    )
    assert_same(after.x, np.ma.where(mask == 0, *((x, 7) if sources == "x, 7" else (7, x))))


@scenes(
    {"per_byte": 1, "stride": 96, "mode": 1},
    {"per_byte": 1, "stride": 64, "mode": 2},
    {"per_byte": 8, "stride": 8, "mode": 3},
    {"per_byte": 8, "stride": 32, "mode": 4},
    kind=FLOATS,
    inferred=(False, True),
)
def test_drop_out(rng, per_byte, stride, mode, kind, inferred):
    x, kept = drawn(rng, kind, (4, 64)), rng.random((4, 64)) < 0.5
    mask = with_padding(np.packbits(kept, axis=1, bitorder="little") if per_byte == 8 else kept, stride)
    code = f"DropOut<{kind}, false, {0 if inferred else mode}>(x, x, mask, 0.75, DropOutShapeInfo{{4, 64, stride}})"
    after = yield Call(code, stride=stride, x=Local(kind, x), mask=Local(U8, mask))
    assert_close(after.x, x.astype(float) * kept / 0.75, kind)


@scenes(
    {"source": (1,), "target": (45,), "axis": 0},
    {"source": (32, 1), "target": (32, 5), "axis": 1},
    {"source": (1, 32), "target": (3, 32), "axis": 0},
    {"source": (1, 1), "target": (3, 5), "axis": 0},
    {"source": (2, 7), "target": (2, 7), "axis": 1},
    kind=(I8, U8, HALF, FLOAT, I32),
    chip=CHIPS,
)
def test_broadcast(rng, source, target, axis, kind, chip):
    x = drawn(rng, kind, source)
    code = f"Broadcast<{kind}, {len(source)}, {axis}>(dst, x, target, source)"
    operands = with_result(kind, 192, x=then_unwritten(x, 32))
    after = yield Call(code, chip=chip, takes=kind != I32, target=target, source=source, **operands)
    assert_same(after.dst, then_unwritten(np.broadcast_to(x, target), 192))


@scenes()
def test_broadcast_keeps_every_bit(rng):
    x = np.resize([-1, 0x7F800001, 1, -0x80000000], 8)
    code = "BroadCast<float, 2, 1>(dst.ReinterpretCast<float>(), x.ReinterpretCast<float>(), target, source, scratch)"
    after = yield Call(code, target=[8, 2], source=[8, 1], **with_result(I32, 16, x=x))
    assert_same(after.dst, np.repeat(x, 2))


@scenes(
    {"source": (1, 5), "target": (3, 5), "axis": 0, "chip": A2},
    {"source": (3, 1), "target": (3, 8), "axis": 1, "chip": P310},
    {"source": (3, 1), "target": (3, 8), "axis": 0, "chip": A2},
    {"source": (2, 8), "target": (4, 8), "axis": 0, "chip": A2},
)
def test_shapes_that_broadcast_does_not_take(rng, source, target, axis, chip):
    code = f"Broadcast<float, 2, {axis}>(dst, x, target, source)"
    operands = with_result(FLOAT, 32, x=np.zeros(16))
    after = yield Call(code, chip=chip, finds=["misaligned"], target=target, source=source, **operands)
    assert not after.outcome.findings[0].warning


@scenes({"stride": 13, "left": 1, "right": 2}, {"stride": 16, "left": 0, "right": 3}, kind=COMMON)
def test_pad(rng, stride, left, right, kind):
    x = drawn(rng, kind, (32, stride))
    code = "Pad(dst, x, PadParams(p[0], p[1], 99), PadTiling{32, p[2], 13})"
    takes = kind in (I16, U16, HALF, I32, U32, FLOAT)
    after = yield Call(code, takes=takes, p=[left, right, stride], **with_result(kind, (32, 16), x=x))
    assert_same(after.dst, np.pad(x[:, :13], ((0, 0), (left, right)), constant_values=99))


@scenes(kind=(U16, FLOAT), scratch=SCRATCH)
def test_unpad(rng, kind, scratch):
    x = drawn(rng, kind, (4, 16))
    after = yield Call(f"UnPad(dst, x, UnPadParams(0, 3), {scratch}UnPadTiling{{4, 16}})", **with_result(kind, 64, x=x))
    assert_same(after.dst, then_unwritten(x[:, :13], 64))


def nz(x):
    return np.moveaxis(x.reshape(*x.shape[:-1], -1, 16), -2, -3)


def joined(x):
    return x.swapaxes(1, 2).reshape(len(x), x.shape[2], -1)


# The source and the result, from a tensor of shape [B, N, S, H/N].
LAYOUTS = {
    "NZ2ND_0213": (nz, lambda x: x.swapaxes(1, 2)),
    "NZ2NZ_0213": (nz, lambda x: nz(x.swapaxes(1, 2))),
    "NZ2NZ_012_WITH_N": (lambda x: nz(joined(x)), nz),
    "NZ2ND_012_WITH_N": (lambda x: nz(joined(x)), np.asarray),
    "NZ2ND_012_WITHOUT_N": (nz, joined),
    "NZ2NZ_012_WITHOUT_N": (nz, lambda x: nz(joined(x))),
    "ND2ND_ONLY": (np.asarray, lambda x: x.swapaxes(2, 3)),
}


@scenes(change=LAYOUTS, name=("Transpose", "ConfusionTranspose"))
def test_changes_of_layout(rng, change, name):
    shape = (1, 1, 16, 48) if change == "ND2ND_ONLY" else (2, 16, 16, 32)
    x = drawn(rng, U16, shape)
    source, result = (arrange(x) for arrange in LAYOUTS[change])
    code = f"{name}(dst, x, TransposeType::TRANSPOSE_{change}, ConfusionTransposeTiling{{p[0], p[1], p[2], p[3]}})"
    after = yield Call(code, p=shape, **with_result(U16, x.size, x=source))
    assert_same(after.dst, result)
