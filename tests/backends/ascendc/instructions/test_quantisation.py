"""Quantisation, whose steps each round to the type that the documents give."""

import numpy as np

from .elements import BF16, FLOAT, FLOATS, HALF, I8, I32, INT4, U8, U64, as_type, assert_same, drawn, padded, unwritten
from .rig import A2, CHIPS, Call, Local, Scalar, scenes

QUANT = {
    "2.5, 0.7, 96": 96,
    "scratch, 2.5, 0.7": 128,
    "scales, 0.7, 32, 96": 96,
    "scratch, scales, 0.7": 128,
    "scratch, scales, offsets, 32, 32, 96": 96,
    "scales, offsets": 128,
}


@scenes(rest=QUANT, kind=(*FLOATS, BF16))
def test_quant(rng, rest, kind):
    x, (scales, offsets) = drawn(rng, kind, (4, 32), -70, 70), drawn(rng, kind, (2, 32))
    tensors = {name: Local(kind, one) for name, one in {"x": x, "scales": scales, "offsets": offsets}.items()}
    tensors |= {"dst": Local(I8, unwritten(128)), "scratch": Local(U8, unwritten(256))}
    after = yield Call(f"AscendQuant(dst, x, {rest})", takes=kind in FLOATS, **tensors)
    scale, offset = (
        as_type(HALF, scales if "scales" in rest else 2.5),
        as_type(HALF, offsets if "offsets" in rest else 0.7),
    )
    results = np.clip(np.rint(as_type(HALF, x) * scale + offset), -128, 127).ravel()
    assert_same(after.dst, np.ma.append(results[: QUANT[rest]], unwritten(128 - QUANT[rest])))


@scenes()
def test_quant_with_a_constant_count(rng):
    code = "static constexpr AscendQuantConfig config{32, 0, 0, 256};"
    code += "AscendQuant<half, false, config>(dst, x, scratch, 2, 1)"
    tensors = {"dst": Local(I8, unwritten(64)), "x": Local(HALF, np.arange(64)), "scratch": Local(U8, unwritten(256))}
    after = yield Call(code, **tensors)
    assert_same(after.dst, np.ma.append(np.arange(32) * 2 + 1, unwritten(32)))


DEQUANT = {(HALF, U64): CHIPS, (FLOAT, FLOAT): CHIPS, (FLOAT, BF16): (A2,), (BF16, BF16): (A2,), (BF16, FLOAT): (A2,)}


def scale_tensor(kind, scales):
    """A uint64_t holds a float in its low half."""
    return Local(kind, scales.view(np.uint32) + np.uint64(5 << 40) if kind == U64 else scales)


@scenes(pair=(*DEQUANT, (HALF, FLOAT), (FLOAT, HALF)), is_tensor=(True, False), chip=CHIPS)
def test_dequant(rng, pair, is_tensor, chip):
    to, by = pair
    x, scales = drawn(rng, I32, (4, 24)) >> 6, drawn(rng, FLOAT if by == U64 else by, 32, 0, 0.001)
    scale = scale_tensor(by, scales) if is_tensor else Scalar(by, scales[0])
    takes = chip in DEQUANT.get(pair, ()) and (is_tensor or by != U64)
    tensors = {"dst": Local(to, np.zeros((4, padded(24, to)))), "x": Local(I32, x), "scale": scale}
    after = yield Call("AscendDequant(dst, x, scale, DequantParams{4, 24, 19})", chip=chip, takes=takes, **tensors)
    expected = unwritten(after.dst.shape)
    expected[:, :19] = as_type(to, as_type(FLOAT, x[:, :19]) * (scales[:19] if is_tensor else scales[0]))
    assert_same(after.dst, expected)


@scenes(
    {"rest": ", {1, 32, 8}", "mode": "SINGLE", "rows": 4},
    {"rest": ", {1, 32, 8}", "mode": "MULTI", "rows": 1},
    {"rest": ", 8", "mode": "SINGLE", "rows": 4},
    {"rest": "", "mode": "SINGLE", "rows": 4},
)
def test_dequant_may_fold_a_single_row(rng, rest, mode, rows):
    x, scales = rng.integers(-99, 99, (4, 8)), rng.integers(9, size=8)
    code = f"AscendDequant<float, float, DeQuantMode::DEQUANT_WITH_{mode}_ROW>(dst, x, scales{rest})"
    after = yield Call(code, dst=Local(FLOAT, unwritten(32)), x=Local(I32, x), scales=Local(FLOAT, scales))
    assert_same(after.dst, np.ma.append((x * scales)[:rows], unwritten(32 - 8 * rows)))


ANTIQUANT = (
    "offsets, scales, 64, AntiQuantShapeInfo{p[0], p[1], p[0], p[1]}",
    "offsets, scales, scratch, 64",
    "scales, scratch, 64",
    "1.5, 0.3, 64",
    "0.3, scratch, 64",
)


@scenes(
    *({"source": I8, "to": HALF, "chip": A2, "rest": rest} for rest in ANTIQUANT[1:]),
    *(
        {"source": s, "to": to, "chip": chip, "rest": ANTIQUANT[0]}
        for s in (I8, INT4)
        for to in (HALF, BF16, FLOAT)
        for chip in CHIPS
    ),
    transposed=(0, 1),
)
def test_antiquant(rng, source, to, chip, rest, transposed):
    """Two groups lie along k."""
    x, (offsets, scales) = drawn(rng, source, (64, 32)), drawn(rng, to, (2, 2, 32))
    turn = np.transpose if transposed else np.asarray
    code = "" if "ShapeInfo" in rest else "scales.SetShapeInfo({2, p}); offsets.SetShapeInfo({2, p});"
    code += f"AscendAntiQuant<{source}, {to}, {transposed}>(dst, x, {rest})"
    tensors = {"x": Local(source, turn(x)), "offsets": Local(to, turn(offsets)), "scales": Local(to, turn(scales))}
    tensors |= {"dst": Local(to, unwritten(x.size)), "scratch": Local(U8, unwritten(256))}
    takes = to != FLOAT and (chip == A2 or (source, to) == (I8, HALF))
    after = yield Call(code, chip=chip, takes=takes, p=turn(scales).shape, **tensors)
    offset = np.repeat(offsets, 32, axis=0) if "offsets" in rest else as_type(to, 1.5 * ("1.5" in rest))
    scale = np.repeat(scales, 32, axis=0) if "scales" in rest else as_type(to, 0.3)
    assert_same(after.dst, turn(as_type(to, (as_type(to, x) + offset) * scale)))
