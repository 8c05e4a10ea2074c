"""The softmax family. Rows have 40 elements and are padded to 48, and a statistic fills a block for each row."""

import numpy as np

from .elements import (
    BF16,
    FLOAT,
    FLOATS,
    HALF,
    U8,
    as_type,
    assert_close,
    assert_same,
    drawn,
    per_block,
    unwritten,
    with_junk,
)
from .rig import A2, CHIPS, P310, Call, Local, scenes

ROWS, STRIDE, USED = 8, 48, 40
SHAPE = "SoftMaxShapeInfo(8, 48, 8, 40)"
MIXES = ({"kind": HALF, "wide": HALF}, {"kind": FLOAT, "wide": FLOAT}, {"kind": HALF, "wide": FLOAT})
SCRATCH = ("", "scratch, ")


def padded_rows(rng, kind):
    """A tensor whose padding is unwritten, and its values."""
    x = drawn(rng, kind, (ROWS, STRIDE))
    return Local(kind, with_junk(x, np.s_[:, USED:])), x[:, :USED].astype(float)


def statistic(kind, column=None):
    shape = (ROWS, per_block(kind))
    return Local(kind, unwritten(shape) if column is None else np.broadcast_to(column, shape))


def results(kind, wide):
    operands = {"dst": Local(kind, unwritten((ROWS, STRIDE))), "scratch": Local(U8, unwritten(256))}
    return operands | {"sum": statistic(wide), "max": statistic(wide), "decay": statistic(kind)}


def assert_statistic(actual, column, kind):
    assert_close(actual, np.broadcast_to(column, actual.shape), kind)


def softmax(x):
    top = x.max(1, keepdims=True)
    total = np.exp(x - top).sum(1, keepdims=True)
    return np.exp(x - top) / total, total, top


@scenes(*MIXES, {"kind": BF16, "wide": BF16}, scratch=SCRATCH, chip=CHIPS)
def test_softmax(rng, kind, wide, scratch, chip):
    src, x = padded_rows(rng, kind)
    code = f"SoftMax<{kind}>(dst, sum, max, src, {scratch}SoftMaxTiling(), {SHAPE})"
    after = yield Call(code, chip=chip, takes=kind in FLOATS, src=src, **results(kind, wide))
    y, total, top = softmax(x)
    assert_close(after.dst[:, :USED], y, kind)
    assert_statistic(after.sum, total, wide)
    assert_statistic(after.max, top, wide)


SHAPE_SOURCES = {
    "argument": f"SoftMax(x, x, SoftMaxTiling(), {SHAPE})",
    "tensor": "uint32_t stored[] = {2, 4, 48}, used[] = {2, 4, 40}; "
    "x.SetShapeInfo({3, stored, 3, used, DataFormat::ND}); SoftMax(x, x, SoftMaxTiling())",
    "config": "static constexpr SoftmaxConfig config{true, 8, 40}; "
    "SoftMax<float, false, false, config>(x, x, SoftMaxFlashV2TilingFunc({8, 48, 8, 48}, 4, 4, 999))",
}


@scenes(source=SHAPE_SOURCES)
def test_softmax_in_place_keeps_junk_to_its_row(rng, source):
    src, x = padded_rows(rng, FLOAT)
    src.values[2, 7] = np.ma.masked
    after = yield Call(SHAPE_SOURCES[source], x=src)
    assert_close(after.x[:, :USED], with_junk(softmax(x)[0], 2), FLOAT)


@scenes()
def test_softmax_in_the_nz_format(rng):
    x = drawn(rng, HALF, (ROWS, STRIDE))
    code = "SoftMax<half, false, false, true>(dst, sum, max, src, SoftMaxTiling(), {8, 48, 8, 48})"
    after = yield Call(code, src=Local(HALF, x.reshape(ROWS, 3, 16).swapaxes(0, 1)), **results(HALF, HALF))
    assert_close(after.dst.reshape(3, ROWS, 16).swapaxes(0, 1), softmax(x.astype(float))[0], HALF)


@scenes(kind=FLOATS)
def test_log_softmax_is_to_base_ten(rng, kind):
    src, x = padded_rows(rng, kind)
    code = f"LogSoftMax(dst, sum, max, src, scratch, LogSoftMaxTiling(), {SHAPE})"
    after = yield Call(code, src=src, **results(kind, kind))
    y, total, _ = softmax(x)
    assert_close(after.dst[:, :USED], np.log10(y), kind)
    assert_statistic(after.sum, total, kind)


def earlier_statistics(rng, kind):
    total, top = drawn(rng, kind, (ROWS, 1), 1, 9), drawn(rng, kind, (ROWS, 1), 2, 6)
    return {"in_sum": statistic(kind, total), "in_max": statistic(kind, top)}, total.astype(float), top.astype(float)


@scenes(*MIXES, scratch=SCRATCH)
def test_simple_softmax(rng, kind, wide, scratch):
    src, x = padded_rows(rng, kind)
    earlier, total, top = earlier_statistics(rng, wide)
    code = f"SimpleSoftMax(dst, in_sum, in_max, src, {scratch}SoftMaxTiling(), {SHAPE})"
    after = yield Call(code, src=src, **earlier, **results(kind, wide))
    assert_close(after.dst[:, :USED], np.exp(x - top) / total, kind)


def flash(x, old_sum, old_max, updates):
    top = np.maximum(x.max(1, keepdims=True), old_max if updates else -np.inf)
    decay = np.exp(old_max - top) * updates
    return np.exp(x - top), decay * old_sum + np.exp(x - top).sum(1, keepdims=True), top, decay


@scenes(*MIXES, name=("SoftmaxFlash", "SoftmaxFlashV2"), updates=(0, 1), scratch=SCRATCH)
def test_flash(rng, kind, wide, name, updates, scratch):
    src, x = padded_rows(rng, kind)
    earlier, old_sum, old_max = earlier_statistics(rng, wide)
    operands = f"dst, in_sum, in_max, src, decay, in_sum, in_max, {scratch}SoftMaxTiling()"
    is_first = name == "SoftmaxFlash"
    code = f"{name}({operands}, {updates}, {SHAPE})" if is_first else f"{name}<{kind}, {updates}>({operands}, {SHAPE})"
    after = yield Call(code, src=src, **earlier, **results(kind, wide))
    y, total, top, decay = flash(x, old_sum, old_max, updates)
    if is_first:
        y, decay = y / total, decay * old_sum / total
    assert_close(after.dst[:, :USED], y, kind)
    assert_statistic(after.in_sum, total, wide)
    assert_statistic(after.in_max, top, wide)
    if updates:
        assert_statistic(after.decay, decay, kind)


@scenes(chip=CHIPS)
def test_flash_with_one_number_to_a_row(rng, chip):
    src, x = padded_rows(rng, FLOAT)
    _, old_sum, old_max = earlier_statistics(rng, FLOAT)
    code = "static constexpr SoftmaxConfig config{false, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};"
    code += "SoftmaxFlashV2<float, true, false, false, false, config>"
    code += f"(src, own, sum, max, src, decay, sum, max, SoftMaxTiling(), {SHAPE})"
    operands = {"sum": old_sum, "max": old_max, "own": unwritten((ROWS, 1)), "decay": unwritten((ROWS, 1))}
    after = yield Call(
        code, chip=chip, takes=chip != P310, src=src, **{k: Local(FLOAT, v) for k, v in operands.items()}
    )
    actual = (after.src[:, :USED], after.sum, after.max, after.decay, after.own)
    for one, expected in zip(actual, (*flash(x, old_sum, old_max, 1), x.max(1)), strict=True):
        assert_close(one, expected, FLOAT)


@scenes(updates=(0, 1), length=(512, 640), chip=CHIPS)
def test_flash_v3(rng, updates, length, chip):
    src = drawn(rng, HALF, (ROWS, length))
    earlier, old_sum, old_max = earlier_statistics(rng, FLOAT)
    old_mean = drawn(rng, FLOAT, (ROWS, 1), -0.1, 0.1).astype(float)
    code = f"SoftmaxFlashV3<half, float, {updates}>(x, mean, sum, max, x, decay, mean, in_sum, in_max,"
    code += "SoftMaxTiling(), SoftMaxParams{8, n, 8, n, 3, 8, 0.9375})"
    operands = {"x": Local(HALF, src), "mean": statistic(FLOAT, old_mean)} | earlier | results(HALF, FLOAT)
    after = yield Call(code, chip=chip, takes=chip == A2, n=length, **operands)
    x, weight = src.astype(float), 15
    sums = x[:, :512].reshape(ROWS, 64, 8).sum(2) + x[:, 512:].reshape(ROWS, -1 if length > 512 else 0, 64).sum(1)
    parts, own_mean = sums.reshape(ROWS, 8, 8).sum(2) / (length / 8), x.mean(1, keepdims=True)
    x = x - np.repeat((own_mean - parts) * weight, length // 8, axis=1)
    mean = (own_mean + old_mean * 2) / 3 if updates else own_mean
    y, total, top, decay = flash(x + (own_mean - mean) * weight, old_sum, old_max + (old_mean - mean) * weight, updates)
    assert_close(after.x, y, HALF)
    for actual, expected in ((after.sum, total), (after.max, top), (after.mean, mean)):
        assert_statistic(actual, expected, FLOAT)
    if updates:
        assert_statistic(after.decay, decay, HALF)


GRADS = {
    f"SoftmaxGrad(dst, grad, src, SoftMaxTiling(), false, {SHAPE})": False,
    f"SoftmaxGrad(sum, grad, src, scratch, SoftMaxTiling(), true, {SHAPE})": True,
    f"SoftmaxGradFront(sum, grad, src, SoftMaxTiling(), {SHAPE})": True,
}


@scenes(code=GRADS, kind=FLOATS)
def test_gradient(rng, code, kind):
    (src, y), (grad, dy) = padded_rows(rng, kind), padded_rows(rng, kind)
    after = yield Call(code, src=src, grad=grad, **results(kind, kind))
    total = (dy * y).sum(1, keepdims=True)
    if GRADS[code]:
        assert_statistic(after.sum, total, kind)
    else:
        assert_close(after.dst[:, :USED], (dy - total) * y, kind)


@scenes(*MIXES, packed=(0, 1), wanted=(1, 7))
def test_adjust(rng, kind, wide, packed, wanted):
    y, tops = drawn(rng, kind, (ROWS, STRIDE)), np.array([[0, 1, 2, 1, 0, 0, 3, 0]]).T
    bits = as_type(wide, wanted)
    code = f"found = AdjustSoftMaxRes<{kind}, {wide}, false, {packed}>(y, max, bits, -5, {{8, 48, 8, 48}})"
    top = Local(wide, np.resize(tops, 16)) if packed else statistic(wide, tops)
    after = yield Call(code, y=Local(kind, y), max=top, bits=int(bits.view(f"u{bits.itemsize}")), found=9)
    assert_same(after.y, np.where(tops == wanted, -5, y))
    assert after.found == (wanted in tops)
