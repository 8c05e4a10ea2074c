"""Gathers, scatters, fills and transposes."""

import numpy as np

from .elements import (
    BF16,
    COMMON,
    FLOAT,
    HALF,
    I8,
    I16,
    I32,
    I64,
    SHORTS_AND_WORDS,
    U8,
    U16,
    U32,
    U64,
    assert_same,
    bits_of,
    drawn,
    per_block,
    unwritten,
    with_junk,
)
from .lanes import BITS, COUNT, LANES, Walk, each_form
from .rig import A2, CHIPS, P310, Call, Local, Scalar, scenes

THREE_FORMS = (COUNT, LANES, BITS)
NUMBERS = (I16, HALF, I32, FLOAT)


def moves(kind, chip):
    return kind in SHORTS_AND_WORDS and (kind, chip) != (BF16, P310)


def scatters(kind, chip):
    return chip == P310 and kind in (U16, HALF, U32, FLOAT)


@scenes(*each_form(moves, COMMON, CHIPS, THREE_FORMS))
def test_gather(rng, chip, kind, form):
    """Offsets are in bytes, and lie end to end."""
    walk, size = Walk(rng, form, kind, plain_blocks=True), bits_of(kind) // 8
    dst, src, picks = walk.tensor(0), drawn(rng, kind, 320), rng.integers(300, size=walk.on.shape)
    code = walk.code("Gather", "dst, src, offsets, base", strides="strides[1]")
    tensors = {"dst": Local(kind, dst), "src": Local(kind, src), "offsets": Local(U32, picks * size)}
    after = yield Call(code, chip=chip, takes=moves(kind, chip), base=3 * size, **tensors, **walk.operands)
    assert_same(after.dst, walk.written(dst, src[3 + picks[walk.on]]))


@scenes(*each_form(scatters, COMMON, CHIPS, THREE_FORMS))
def test_scatter(rng, chip, kind, form):
    walk, size = Walk(rng, form, kind, plain_blocks=True), bits_of(kind) // 8
    src, dst, picks = walk.tensor(0), drawn(rng, kind, 640), rng.permutation(600)[: walk.on.size].reshape(walk.on.shape)
    code = walk.code("Scatter", "dst, src, offsets, base", strides="strides[1]")
    tensors = {"dst": Local(kind, dst), "src": Local(kind, src), "offsets": Local(U32, picks * size)}
    after = yield Call(code, chip=chip, takes=scatters(kind, chip), base=3 * size, **tensors, **walk.operands)
    dst[3 + picks[walk.on]] = src[walk.places[0]]
    assert_same(after.dst, dst)


@scenes()
def test_gather_brings_junk_from_what_it_picks(rng):
    src, picks = with_junk(drawn(rng, FLOAT, 16), 2, 9), rng.permutation(16)[:8]
    tensors = {"dst": Local(FLOAT, np.zeros(8)), "src": Local(FLOAT, src), "offsets": Local(U32, picks * 4)}
    after = yield Call("Gather(dst, src, offsets, 0, 8)", **tensors)
    assert_same(after.dst, src[picks])


def block_places(block_stride, repeat_stride):
    return (np.arange(3)[:, None] * repeat_stride + np.arange(8) * block_stride).ravel()


@scenes(kind=(U8, U16, U32, U64), chip=CHIPS, strides=((1, 8), (2, 17), (0, 9)))
def test_gather_blocks(rng, kind, chip, strides):
    dst, src = drawn(rng, kind, (2, 56, per_block(kind)))
    picks = rng.integers(56, size=24)
    tensors = {"dst": Local(kind, dst), "src": Local(kind, src), "offsets": Local(U32, picks * 32)}
    code = "Gatherb(dst, src, offsets, 3, GatherRepeatParams(p[0], p[1]))"
    after = yield Call(code, chip=chip, takes=kind in (U16, U32) and chip == A2, p=strides, **tensors)
    dst[block_places(strides[0] or 1, strides[1])] = src[picks]
    assert_same(after.dst, dst)


@scenes(kind=COMMON, chip=CHIPS, strides=((1, 8), (2, 17), (3, 1)))
def test_brcb(rng, kind, chip, strides):
    dst, src = drawn(rng, kind, (56, per_block(kind))), drawn(rng, kind, 32)
    code = "Brcb(dst, src, 3, BrcbRepeatParams(p[0], p[1]))"
    after = yield Call(code, chip=chip, takes=moves(kind, chip), p=strides, dst=Local(kind, dst), src=Local(kind, src))
    dst[block_places(*strides)] = src[:24, None]
    assert_same(after.dst, dst)


PATTERNS = {1: (2, 0), 2: (2, 1), 3: (4, 0), 4: (4, 1), 5: (4, 2), 6: (4, 3), 7: (1, 0)}  # a period, and a place in it


def assert_packed(after, dst, kept):
    """What follows the kept elements in their last block is not documented."""
    assert after.kept == kept.size
    assert_same(after.dst[: kept.size], kept)
    assert_same(after.dst[kept.size + 32 :], dst[kept.size + 32 :])


@scenes(
    *({"kind": kind, "pattern": 2} for kind in COMMON),
    *({"kind": kind, "pattern": pattern} for kind in (U16, U32) for pattern in (1, 3, 4, 5, 6, 7)),
    chip=CHIPS,
)
def test_gather_mask_by_pattern(rng, kind, pattern, chip):
    walk = Walk(rng, LANES, kind, kind)
    dst, src = drawn(rng, kind, 640), walk.tensor(1)
    code = "GatherMask(dst, src, pattern, false, 0, GatherMaskParams(strides[1], repeats, strides[3], 0), kept)"
    operands = {"dst": Local(kind, dst), "src": Local(kind, src), "kept": Scalar(U64, 0), "pattern": pattern}
    finds = ["misaligned"] if (pattern, chip) == (7, P310) else []
    after = yield Call(code, chip=chip, takes=moves(kind, chip), finds=finds, **operands, **walk.operands)
    if finds:
        return
    period, place = PATTERNS[pattern]
    assert_packed(after, dst, src[walk.grids[1]][:, place::period].ravel())


@scenes({"kind": HALF, "word": U16}, {"kind": FLOAT, "word": U32}, count=(0, 70, 150), bits_stride=(0, 1))
def test_gather_mask_by_bits(rng, kind, word, count, bits_stride):
    """On a 910B the count is of each repeat."""
    length, step = count or 8 * per_block(kind), 20 * per_block(kind)
    dst, src, bits = drawn(rng, kind, 640), drawn(rng, kind, (3, step)), drawn(rng, word, (3, per_block(word)))
    code = "GatherMask(dst, src, bits, count != 0, count, {1, 3, 20, stride}, kept)"
    tensors = {"dst": Local(kind, dst), "src": Local(kind, src), "bits": Local(word, bits)}
    after = yield Call(code, count=count, stride=bits_stride, kept=Scalar(U64, 0), **tensors)
    picks = np.unpackbits(bits.view(np.uint8), axis=1, bitorder="little")[np.arange(3) * bits_stride, :length]
    assert_packed(after, dst, src[:, :length][picks == 1])


@scenes()
def test_on_a_310p_the_count_of_gather_mask_is_of_all_repeats(rng):
    dst, src = drawn(rng, FLOAT, (2, 256))
    code = "GatherMask(dst, src, 1, true, 150, {1, 7, 8, 0}, kept)"
    after = yield Call(code, chip=P310, dst=Local(FLOAT, dst), src=Local(FLOAT, src), kept=Scalar(U64, 0))
    assert_packed(after, dst, src[:150:2])


@scenes(*each_form(lambda kind, _: kind in NUMBERS, COMMON, CHIPS, THREE_FORMS))
def test_create_vec_index(rng, chip, kind, form):
    walk = Walk(rng, form, kind)
    dst = walk.tensor(0)
    code = walk.code("CreateVecIndex", "dst, -20", strides=walk.strides)
    after = yield Call(code, chip=chip, takes=kind in NUMBERS, dst=Local(kind, dst), **walk.operands)
    assert_same(after.dst, walk.written(dst, np.flatnonzero(walk.on) - 20))


@scenes(name=("Arange", "ArithProgression"), kind=(I8, BF16, U32, *NUMBERS))
def test_arange(rng, name, kind):
    after = yield Call(f"{name}(dst, -20, 3, 150)", takes=kind in NUMBERS, dst=Local(kind, unwritten(160)))
    assert_same(after.dst, np.ma.append(np.arange(150) * 3 - 20, unwritten(10)))


@scenes(kind=(I8, I16, U16, HALF, BF16, FLOAT), chip=CHIPS)
def test_transpose_of_a_square_in_place(rng, kind, chip):
    x = drawn(rng, kind, (16, 16))
    after = yield Call("Transpose(x, x)", chip=chip, takes=kind in (I16, U16, HALF), x=Local(kind, x))
    assert_same(after.x, x.T)


@scenes(
    {"change": "NCHW2NHWC", "shape": (2, 3, 4, 8), "axes": (0, 2, 3, 1)},
    {"change": "NHWC2NCHW", "shape": (2, 4, 8, 3), "axes": (0, 3, 1, 2)},
    kind=(U8, HALF, BF16, FLOAT, I64),
)
def test_transpose_of_images(rng, change, shape, axes, kind):
    x = drawn(rng, kind, shape)
    code = f"Transpose(dst, x, scratch, TransposeParamsExt(2, 3, 4, 8, TransposeType::TRANSPOSE_{change}))"
    tensors = {"dst": Local(kind, unwritten(x.size)), "x": Local(kind, x), "scratch": Local(U8, unwritten(8192))}
    after = yield Call(code, takes=kind not in (BF16, I64), **tensors)
    assert_same(after.dst, x.transpose(axes))


ADDRESS_LISTS = {
    "tensors": "LocalTensor<T> to[16], from[16]; EACH { to[i] = dst[dst_at[i]]; from[i] = src[src_at[i]]; }",
    "numbers": "uint64_t to[16], from[16]; EACH { to[i] = dst[dst_at[i]].GetPhyAddr(); "
    "from[i] = src[src_at[i]].GetPhyAddr(); }",
    "in UB": "auto to = lists, from = lists[16]; EACH { to.SetValue(i, dst[dst_at[i]].GetPhyAddr()); "
    "from.SetValue(i, src[src_at[i]].GetPhyAddr()); }",
}


@scenes(
    *({"kind": kind, "lists": "tensors", "halves": (0, 0)} for kind in COMMON),
    *({"kind": U8, "lists": "tensors", "halves": halves} for halves in ((0, 1), (1, 0), (1, 1))),
    *({"kind": kind, "lists": lists, "halves": (1, 0)} for kind in (HALF, FLOAT) for lists in ("numbers", "in UB")),
    repeats=(1, 3),
)
def test_trans_data_to_5hd(rng, kind, lists, halves, repeats):
    """A single repeat starts one stride on. Of 8-bit elements it moves half of each block."""
    block = per_block(kind)
    dst, src = drawn(rng, kind, (2, 96, block))
    dst_at, src_at = rng.permutation(20)[:16], rng.permutation(40)[:16]
    code = f"using T = {kind}; " + ADDRESS_LISTS[lists].replace("EACH", "for (int i = 0; i < 16; ++i)")
    code += "TransDataTo5HD<T>(to, from, TransDataTo5HDParams(p[0], p[1], p[2], 20, 3))"
    operands = {"dst": Local(kind, dst), "src": Local(kind, src), "lists": Local(U64, np.zeros(32))}
    operands |= {"dst_at": list(dst_at * block), "src_at": list(src_at * block), "p": [*halves, repeats]}
    after = yield Call(code, takes=kind not in (BF16, I64), **operands)
    to, source = (slice(16 * half, 16 * half + 16) if block == 32 else slice(None) for half in halves)
    for step in range(repeats) if repeats > 1 else [1]:
        dst[dst_at + 20 * step, to] = src[src_at + 3 * step, source].T.reshape(16, -1)
    assert_same(after.dst, dst)
