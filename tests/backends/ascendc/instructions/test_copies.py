"""Copies in every form, and the atomic ones."""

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
    as_type,
    assert_same,
    bits_of,
    drawn,
    padded,
    per_block,
)
from .lanes import BITS, LANES, PRESET, Walk, each_form
from .rig import A2, CHIPS, Call, Global, Local, Scalar, scenes

ROUTES = {"in": (Local, Global), "out": (Global, Local), "within": (Local, Local)}
SIZES = (U8, HALF, FLOAT, I64)


def stretches(count, length, step, start=0):
    return (start + np.arange(count)[:, None] * step + np.arange(length)).ravel()


def moved(dst, to, values):
    expected = np.ma.array(dst, copy=True)
    expected[to] = values
    return expected


def ends(route, kind, dst, src):
    return {"dst": ROUTES[route][0](kind, dst), "src": ROUTES[route][1](kind, src)}


@scenes(route=ROUTES, kind=COMMON, chip=CHIPS)
def test_copy_by_count(rng, route, kind, chip):
    dst, src = drawn(rng, kind, (2, 256))
    count = 3 * per_block(kind)
    takes = (kind, chip) != (BF16, "310P")
    after = yield Call("DataCopy(dst, src, count)", chip=chip, takes=takes, count=count, **ends(route, kind, dst, src))
    assert_same(after.dst, np.append(src[:count], dst[count:]))


@scenes(route=ROUTES, kind=SIZES)
def test_a_count_is_rounded_down_to_blocks(rng, route, kind):
    dst, src = drawn(rng, kind, (2, 256))
    whole = 2 * per_block(kind)
    after = yield Call(
        "DataCopy(dst, src, count)",
        finds=["misaligned"],
        count=whole + per_block(kind) - 1,
        **ends(route, kind, dst, src),
    )
    assert_same(after.dst, np.append(src[:whole], dst[whole:]))
    assert after.outcome.findings[0].warning


@scenes(route=ROUTES, kind=SIZES, bursts=(0, 1, 5))
def test_copy_in_bursts(rng, route, kind, bursts):
    block = per_block(kind)
    dst, src = drawn(rng, kind, (2, 40 * block))
    length, src_gap, dst_gap = rng.integers((1, 0, 0), 4)
    code = "DataCopy(dst, src, DataCopyParams(p[0], p[1], p[2], p[3]))"
    after = yield Call(code, p=[bursts, length, src_gap, dst_gap], **ends(route, kind, dst, src))
    to, at = (stretches(bursts, length * block, (length + gap) * block) for gap in (dst_gap, src_gap))
    assert_same(after.dst, moved(dst, to, src[at]))


PADDED_IN = {
    "ext": "DataCopyPad(dst, src[1], DataCopyExtParams(3, p[0], p[1], p[2], 0), "
    "DataCopyPadExtParams<T>(true, p[3], p[4], value))",
    "bits": "DataCopyPad(dst, src[1], DataCopyParams(3, p[0], p[1], p[2]), DataCopyPadParams(true, p[3], p[4], bits))",
    "register": "SetPadValue(value); DataCopyPad(dst, src[1], {3, p[0], p[1], p[2], 0}, {false, p[3], p[4], 0})",
    "undefined": "DataCopyPad(dst, src[1], {3, p[0], p[1], p[2], 0}, {false, p[3], p[4], 0})",
}


@scenes(how=PADDED_IN, kind=SIZES, sides=((0, 0), (0, 1), (3, 0), (2, 3)))
def test_padded_copy_in(rng, how, kind, sides):
    """The gap is in bytes in global memory and in blocks in UB. With no padding asked for, a row repeats its first."""
    size, (left, right) = bits_of(kind) // 8, sides
    length, src_gap, dst_gap = 2 * int(rng.integers(20)) + 1, int(rng.integers(5)), int(rng.integers(3))
    dst, src = drawn(rng, kind, (2, 512))
    value = as_type(kind, 0) if kind == I64 else drawn(rng, kind, ())
    operands = {"value": Scalar(kind, value), "bits": int(np.asarray(value).view(f"u{size}"))}
    operands |= {"p": [length * size, src_gap * size, dst_gap, left, right]} | ends("in", kind, dst, src)
    after = yield Call(PADDED_IN[how].replace("<T>", f"<{kind}>"), **operands)
    data = src[stretches(3, length, length + src_gap, 1)].reshape(3, length)
    width = padded(left + length + right, kind)
    rows = np.ma.array(np.zeros((3, width), src.dtype))
    rows[:] = data[:, :1] if sides == (0, 0) else np.ma.masked if how == "undefined" else value
    rows[:, left : left + length] = data
    assert_same(after.dst, moved(dst, stretches(3, width, width + dst_gap * per_block(kind)), rows.ravel()))


@scenes(
    params=("DataCopyExtParams(3, p[0], p[1], p[2], 0)", "DataCopyParams(3, p[0], p[1], p[2])"), kind=SIZES, chip=CHIPS
)
def test_padded_copy_out(rng, params, kind, chip):
    size = bits_of(kind) // 8
    length, src_gap, dst_gap = 2 * int(rng.integers(20)) + 1, int(rng.integers(3)), int(rng.integers(5))
    dst, src = drawn(rng, kind, (2, 512))
    operands = {"p": [length * size, src_gap, dst_gap * size]} | ends("out", kind, dst, src)
    after = yield Call(f"DataCopyPad(dst[1], src, {params})", chip=chip, takes=chip == A2, **operands)
    at = stretches(3, length, padded(length, kind) + src_gap * per_block(kind))
    assert_same(after.dst, moved(dst, stretches(3, length, length + dst_gap, 1), src[at]))


@scenes(kind=(I8, HALF, FLOAT))
def test_nd_to_nz(rng, kind):
    block = per_block(kind)
    matrices, rows, columns = 2, 3, block + block // 2
    src_matrix, src_row, dst_column_blocks, dst_row_blocks, dst_matrix = 10 * block + 1, 3 * block - 1, 13, 2, 6 * block
    dst, src = drawn(rng, kind, (2, 32 * block))
    p = [matrices, rows, columns, src_matrix, src_row, dst_column_blocks, dst_row_blocks, dst_matrix]
    code = "DataCopy(dst, src, Nd2NzParams(p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7]))"
    after = yield Call(code, p=p, **ends("in", kind, dst, src))
    m, r, c = np.indices((matrices, rows, 2 * block))
    to = m * dst_matrix + (r * dst_row_blocks + c // block * dst_column_blocks) * block + c % block
    assert_same(after.dst, moved(dst, to, np.where(c < columns, src[m * src_matrix + r * src_row + c], 0)))


@scenes(kind=(I8, HALF, FLOAT, I64))
def test_nz_to_nd(rng, kind):
    dst, src = drawn(rng, kind, (2, 768))
    code = "DataCopy(dst, src, Nz2NdParamsFull(2, 4, 32, 1, 5, 160, 48))"
    after = yield Call(code, takes=kind in SHORTS_AND_WORDS, **ends("out", kind, dst, src))
    m, r, c = np.indices((2, 4, 32))
    assert_same(after.dst, moved(dst, m * 48 + r * 160 + c, src[m * 256 + (c // 16 * 5 + r) * 16 + c % 16]))


@scenes(route=("in", "out"))
def test_slices_as_in_the_documents(rng, route):
    whole, parts = drawn(rng, FLOAT, (3, 87)), drawn(rng, FLOAT, (2, 48))
    code = "SliceInfo of_whole[] = {{16, 70, 7, 3, 87}, {0, 2, 1, 1, 3}};"
    code += "SliceInfo of_parts[] = {{0, 47, 0, 3, 48}, {0, 1, 0, 1, 2}};"
    dst, src = ("parts", "whole") if route == "in" else ("whole", "parts")
    code += f"DataCopy({dst}, {src}, of_{dst}, of_{src}, 2)"
    after = yield Call(code, whole=Global(FLOAT, whole), parts=Local(FLOAT, parts))
    picked = np.ix_([0, 2], np.r_[16:40, 47:71])
    assert_same(after.parts, whole[picked] if route == "in" else parts)
    assert_same(after.whole, whole if route == "in" else moved(whole, picked, parts))


@scenes(*each_form(lambda kind, chip: kind in SHORTS_AND_WORDS and chip == A2, COMMON, CHIPS, (LANES, BITS, PRESET)))
def test_copy_by_mask(rng, chip, kind, form):
    walk = Walk(rng, form, kind, kind)
    dst, src = walk.tensor(0), walk.tensor(1)
    code = walk.code("Copy", "dst, src", strides=f"CopyRepeatParams({walk.strides})")
    takes = kind in SHORTS_AND_WORDS and chip == A2
    after = yield Call(code, chip=chip, takes=takes, **ends("within", kind, dst, src), **walk.operands)
    assert_same(after.dst, walk.written(dst, src[walk.places[1]]))


@scenes(kind=(HALF, FLOAT))
def test_copy_in_counter_mode_counts_each_repeat(rng, kind):
    block = per_block(kind)
    count = 9 * block + 3
    dst, src = drawn(rng, kind, (2, 48 * block))
    code = f"SetMaskCount(); SetVectorMask<{kind}, MaskMode::COUNTER>(count);"
    code += f"Copy<{kind}, false>(dst, src, MASK_PLACEHOLDER, 3, {{1, 1, 11, 12}}); SetMaskNorm()"
    after = yield Call(code, count=count, **ends("within", kind, dst, src))
    assert_same(after.dst, moved(dst, stretches(3, count, 11 * block), src[stretches(3, count, 12 * block)]))


@scenes(name=("Fill", "InitGlobalMemory", "InitOutput"), kind=(U16, HALF, I32, FLOAT))
def test_fill_global_memory(rng, name, kind):
    dst, value = drawn(rng, kind, 9000), drawn(rng, kind, ())
    after = yield Call(f"{name}(dst[3], 8891, value)", dst=Global(kind, dst), value=Scalar(kind, value))
    assert_same(after.dst, moved(dst, slice(3, 8894), value))


ATOMICS = {"Add": np.add, "Max": np.maximum, "Min": np.minimum}
ATOMIC_TYPES = {A2: (I8, I16, HALF, BF16, I32, FLOAT), "310P": (I16, HALF, FLOAT)}


@scenes(name=ATOMICS, kind=COMMON, chip=CHIPS)
def test_atomic_copies(rng, name, kind, chip):
    dst, src = (as_type(kind, drawn(rng, kind, 64) / 2) for _ in range(2))
    code = f"SetAtomic{name}<{kind}>(); DataCopy(dst, src, 32); DisableDmaAtomic(); DataCopy(dst[32], src[32], 32)"
    takes = kind in ATOMIC_TYPES[chip] and (chip == A2 or name == "Add")
    after = yield Call(code, chip=chip, takes=takes, **ends("out", kind, dst, src))
    assert_same(after.dst, np.append(as_type(kind, ATOMICS[name](dst, src))[:32], src[32:]))


@scenes()
def test_cores_add_atomically_in_the_type_last_set(rng):
    dst, src = rng.integers(-99, 99, (2, 8))
    code = "SetAtomicAdd<half>(); SetAtomicType<float>(); DataCopyPad(dst, src, DataCopyParams(1, 20, 0, 0));"
    code += "SetAtomicNone()"
    after = yield Call(code, cores=5, **ends("out", FLOAT, dst, src))
    assert_same(after.dst, dst + 5 * src * (np.arange(8) < 5))


ON_POINTERS = {
    "in": "DataCopyGM2UBImpl((float*)dst.GetPhyAddr(), src.GetPhyAddr(), {1, 2, 0, 0})",
    "out": "DataCopyUB2GMImpl(dst.GetPhyAddr(), (float*)src.GetPhyAddr(), {1, 2, 0, 0})",
    "in, padded": "DataCopyPadGm2UBImpl((float*)dst.GetPhyAddr(), src.GetPhyAddr(), {1, 64, 0, 0, 0}, {})",
    "out, padded": "DataCopyPadUB2GMImpl(dst.GetPhyAddr(), (float*)src.GetPhyAddr(), {1, 64, 0, 0, 0})",
}


@scenes(form=ON_POINTERS)
def test_copy_between_bare_addresses(rng, form):
    dst, src = drawn(rng, FLOAT, (2, 32))
    after = yield Call(ON_POINTERS[form], **ends(form.partition(",")[0], FLOAT, dst, src))
    assert_same(after.dst, np.append(src[:16], dst[16:]))


@scenes()
def test_fill_and_transpose_at_bare_addresses(rng):
    dst, src = drawn(rng, HALF, (2, 16, 16))
    code = "DuplicateImpl((half*)src.GetPhyAddr(), 3, 5); half *to[16], *from[16]; for (int i = 0; i < 16; ++i) {"
    code += " to[i] = (half*)dst.GetPhyAddr(16 * i); from[i] = (half*)src.GetPhyAddr(16 * i); }"
    after = yield Call(code + " TransDataTo5HDImpl(to, from, {})", dst=Local(HALF, dst), src=Local(HALF, src))
    src[0, :5] = 3
    assert_same(after.dst, src.T)
