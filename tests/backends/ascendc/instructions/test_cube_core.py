"""The cube core's own instructions. Its memories are seen through a product, which Fixpipe takes out."""

import numpy as np

from .elements import BF16, FLOAT, HALF, I8, I32, U64, as_type, assert_same, per_block
from .rig import Call, Global, scenes

KINDS = ({"kind": HALF}, {"kind": BF16}, {"kind": FLOAT}, {"kind": I8})
M, N, K = 32, 64, 96


def fractals(matrix, width):
    """Indexed by a fractal's row and column, and then by row and column within it."""
    return matrix.reshape(-1, 16, matrix.shape[1] // width, width).transpose(0, 2, 1, 3)


def nz(matrix, width):
    return fractals(matrix, width).transpose(1, 0, 2, 3)


def on_cube(kind, *steps, **operands):
    result = I32 if kind == I8 else FLOAT
    code = f"""using T = {kind}; using R = {result};
        LocalTensor<T> l1(TPosition::A1, 0, 16384), l0a(TPosition::A2, 0, 8192), l0b(TPosition::B2, 0, 8192);
        LocalTensor<R> l0c(TPosition::CO1, 0, 4096);"""
    return Call(code + "; PipeBarrier<PIPE_ALL>(); ".join(steps), on_cube=True, **operands)


def operands(rng, kind):
    """A and B, and the tensors that hold them as L0A and L0B do."""
    a, b = rng.integers(-9, 9, (M, K)), rng.integers(-9, 9, (K, N))
    width = per_block(kind)
    given = {"a": Global(kind, fractals(a, width)), "b": Global(kind, nz(b.T, width))}
    return a, b, given | {"c": Global(I32 if kind == I8 else FLOAT, np.zeros((M, N)))}


LEFT = f"LoadData(l0a, a, LoadData2DParams(0, {M * K} * sizeof(T) / 512, 1, 0, 0, false, 0))"
RIGHT = f"LoadData(l0b, b, LoadData2DParams(0, {K * N} * sizeof(T) / 512, 1, 0, 0, false, 0))"
PRODUCT = f"Mmad(l0c, l0a, l0b, MmadParams({M}, {N}, {K}, 0, false, true))"
OUT = f"Fixpipe(c, l0c, FixpipeParamsV220({N}, {M}, {M}, {N}, false))"


@scenes(*KINDS)
def test_mmad_ignores_the_rest_of_its_last_fractals_and_accumulates(rng, kind):
    a, b, given = operands(rng, kind)
    m, n, k = rng.integers((M - 15, N - 15, K - per_block(kind) + 1), (M, N, K))
    steps = [f"Mmad(l0c, l0a, l0b, MmadParams(p[0], p[1], p[2], 0, false, {clears}))" for clears in ("true", "false")]
    out = f"Fixpipe(c, l0c, FixpipeParamsV220(p[1], p[0], {M}, {N}, true))"
    modes = "SetHF32Mode(HF32Mode::DISABLE); SetHF32TransMode(HF32TransMode::NEAREST_EVEN)"
    after = yield on_cube(kind, modes, LEFT, RIGHT, *steps, out, p=[m, n, k], **given)
    expected = np.zeros((M, N))
    expected[:m, :n] = np.maximum(2 * a[:m, :k] @ b[:k, :n], 0)
    assert_same(after.c, expected)


@scenes(*KINDS)
def test_load_data_with_transpose_turns_squares(rng, kind):
    a, b, given = operands(rng, kind)
    width = per_block(kind)
    side = max(16, width)
    squares = b.reshape(K // side, side, N // side, side).transpose(0, 2, 1, 3).reshape(-1, side, side)
    given["b"] = Global(kind, np.array([nz(square, width) for square in squares]))
    # Where a square is two fractals they are next to each other along N for bytes, and along K for words.
    gaps = {32: (1, 0), 16: (0, 0), 8: (0, N // 16 - 1)}[width]
    load = f"""for (int i = 0; i < {K // side}; ++i) LoadDataWithTranspose(l0b[i * {side * N}], l1,
        LoadData2dTransposeParams(i * {N // side}, {N // side}, 1, {gaps[0]}, {gaps[1]}))"""
    after = yield on_cube(kind, f"DataCopy(l1, b, {K * N})", LEFT, load, PRODUCT, OUT, **given)
    assert_same(after.c, a @ b)


@scenes({"kind": HALF}, {"kind": FLOAT}, form=("V2", "V2Pro"))
def test_load_data_unfolds_a_padded_feature_map(rng, kind, form):
    _, b, given = operands(rng, kind)
    width = per_block(kind)
    image = rng.integers(-9, 9, (16 // width, 8, 8, width))
    given["a"] = Global(kind, image)
    if form == "V2":
        load = f"""LoadData3DParamsV2<T> u; u.l1H = u.l1W = 8; u.padList[0] = u.padList[3] = 1; u.padValue = 3;
            u.mExtension = {M}; u.kExtension = {K}; u.strideH = u.filterW = 2; u.filterH = 3;"""
    else:
        load = f"""const uint8_t pads[] = {{1, 0, 0, 1}}; SetFmatrix(8, 8, pads, FmatrixMode::FMATRIX_LEFT);
            SetLoadDataPaddingValue(T(3)); LoadData3DParamsV2Pro u; u.extConfig = {M << 16 | K};
            u.filterConfig = 0x010103020201;"""
    load += "u.channelSize = 16; LoadData(l0a, l1, u)"
    after = yield on_cube(kind, "DataCopy(l1, a, 1024)", load, RIGHT, PRODUCT, OUT, **given)
    padded = np.pad(image, ((0, 0), (0, 1), (1, 0), (0, 0)), constant_values=3)
    rows = [padded[:, h : h + 3, w : w + 2].ravel() for h in range(0, 8, 2) for w in range(8)]
    assert_same(after.c, np.array(rows) @ b)


@scenes({"kind": HALF}, {"kind": FLOAT})
def test_load_data_takes_a_plain_matrix_to_l0b(rng, kind):
    a, b, given = operands(rng, kind)
    given["b"] = Global(kind, nz(b, per_block(kind)))
    load = f"""LoadData3DParamsV2<T> u; u.l1H = 1; u.l1W = u.mExtension = {K}; u.channelSize = u.kExtension = {N};
        LoadData<T, IS_RESER_LOAD3D_DEFAULT_CONFIG>(l0b, l1, u); static_assert(IsResetLoad3dConfig().isSetPadding)"""
    after = yield on_cube(kind, f"DataCopy(l1, b, {K * N})", LEFT, load, PRODUCT, OUT, **given)
    assert_same(after.c, a @ b)


@scenes(name=("Fill", "InitConstValue"), bias_kind=(HALF, FLOAT))
def test_a_filled_operand_with_a_bias(rng, name, bias_kind):
    a, b, given = operands(rng, HALF)
    bias = rng.integers(-9, 9, N)
    fill = f"{name}(l0a, InitConstValueParams<half>(3, 1, 1, 2))"
    tables = f"LocalTensor<{bias_kind}> c1(TPosition::C1, 65536, {N}); LocalTensor<float> c2(TPosition::C2, 0, {N});"
    copies = (
        f"{tables} DataCopy(c1, bias, {N})",
        f"DataCopy(c2, c1, DataCopyParams(1, sizeof(c1(0)) * {N} / 64, 0, 0))",
    )
    product = PRODUCT.replace("l0b,", "l0b, c2,")
    after = yield on_cube(HALF, LEFT, RIGHT, fill, *copies, product, OUT, bias=Global(bias_kind, bias), **given)
    a[:16, 0:16] = a[:16, 32:48] = a[:16, 64:80] = 2
    assert_same(after.c, a @ b + bias)


@scenes()
def test_fixpipe_keeps_fractals_and_rounds_to_half(rng):
    a, b, given = operands(rng, HALF)
    given["c"] = Global(HALF, np.zeros((N // 16, M + 16, 16)))
    out = f"""static constexpr FixpipeConfig config = CFG_NZ;
        Fixpipe<half, float, config>(c, l0c, FixpipeParamsV220({N}, {M}, {M}, {M + 16}, false, F322F16))"""
    after = yield on_cube(HALF, LEFT, RIGHT, PRODUCT, out, **given)
    strips = as_type(HALF, a @ b).reshape(M, -1, 16).transpose(1, 0, 2)
    assert_same(after.c, np.pad(strips, ((0, 0), (0, 16), (0, 0))))


@scenes(to_rows=(0, 1))
def test_fixpipe_counts_bursts_in_its_older_form(rng, to_rows):
    a, b, given = operands(rng, HALF)
    rows, columns = M - 3, N - 5
    given["c"] = Global(HALF, np.zeros((M, N)))
    out = f"""FixpipeParams<float> params({N // 16}, {2 * rows}, 0, p[0] ? {N} : {M - rows});
        params.quantParams = {{F322F16}}; params.nz2ndParams = {{p[0] != 0, 1, 0, 0, {columns}}};
        Fixpipe(c, l0c, params)"""
    after = yield on_cube(HALF, LEFT, RIGHT, PRODUCT, out, p=[to_rows], **given)
    expected = as_type(HALF, a @ b)
    expected[rows:] = 0
    if to_rows:
        expected[:, columns:] = 0
    assert_same(after.c.ravel(), (expected if to_rows else expected.reshape(M, -1, 16).transpose(1, 0, 2)).ravel())


@scenes()
def test_unit_flags_order_fixpipe_after_mmad(rng):
    a, b, given = operands(rng, HALF)
    both = f"""Mmad(l0c, l0a, l0b, MmadParams({M}, {N}, {K}, UFMode3, false, true));
        Fixpipe(c, l0c, FixpipeParamsV220({N}, {M}, {M}, {N}, false, NoQuant, 0, 1, 0, 0, UFMode3))"""
    after = yield on_cube(HALF, LEFT, RIGHT, both, **given)
    assert_same(after.c, a @ b)


@scenes(mode=("DEQF16", "VDEQF16"))
def test_data_copy_takes_its_scales_from_registers(rng, mode):
    a, b, given = operands(rng, I8)
    scales = (2.0 ** rng.integers(-4, 0, N)).astype(np.float32)
    given |= {"c": Global(HALF, np.zeros((M, N))), "scales": Global(U64, scales.view(np.uint32))}
    load = f"""LocalTensor<uint64_t> c1(TPosition::C1, 65536, {N}), table(TPosition::C2PIPE2GM, 0, {N});
        DataCopy(c1, scales, {N})"""
    setting = "SetFixPipeConfig(table); SetFixpipePreQuantFlag(scales.GetValue(0)); SetFixpipeNz2ndFlag(1, 0, 0)"
    out = f"DataCopy(c, l0c, DataCopyCO12DstParams({N}, {M}, {N}, {M}, {mode}, 0, false, true))"
    after = yield on_cube(I8, LEFT, RIGHT, PRODUCT, load, f"DataCopy(table, c1, {N})", setting, out, **given)
    assert_same(after.c, as_type(HALF, a @ b * (scales if mode == "VDEQF16" else scales[0])))
