// Mmad, from L0A and L0B into L0C, and Fixpipe, which takes the result out.
#include <algorithm>

#include "api/cube/tiles.h"

namespace npu_model {
namespace {

constexpr int64_t kMostSize = 4095;

// Rows of fractals, one after another. A single row lies as it is.
Tile left_operand(Instruction& instruction, const Local& a, int64_t rows, int64_t depth, int64_t padded_depth) {
    const int64_t width = kBlock * 8 / bits_of(a.type);
    Tile whole(rows, depth);
    for (int64_t top = 0; top < rows; top += kSide) {
        const Tile part = load_tile(instruction, a, {a.type, rows > 1, kSide, depth, width, top * padded_depth},
                                    {0, 0, std::min(kSide, rows - top), depth});
        std::copy(part.values.begin(), part.values.end(), whole.values.begin() + top * depth);
        std::copy(part.junk.begin(), part.junk.end(), whole.junk.begin() + top * depth);
        whole.junk_origin = part.junk_origin;
    }
    return whole;
}

// With unit flags, the two pipes wait for each other fractal by fractal.
void follow_unit_flags(uint8_t flag, pipe_t pipe, pipe_t other) {
    if (flag == 0) return;
    core().order.acquire(pipe, core().order.release(other));
    core().order.barrier(pipe);
}

}  // namespace

void multiply(const Local& c, const Local& a, const Local& b, const Local* bias, const AscendC::MmadParams& params) {
    constexpr int64_t kSelfOrderedFractals = 10;
    if (!is_on_cube() || std::min({params.m, params.n, params.k}) == 0) return;
    follow_unit_flags(params.unitFlag, PIPE_M, PIPE_FIX);
    if ((params.m / kSide) * (params.n / kSide) >= kSelfOrderedFractals) core().order.barrier(PIPE_M);
    Instruction instruction("Mmad", PIPE_M);
    instruction.takes(a.type, {DType::f16, DType::bf16, DType::f32, DType::i8, DType::i4}, kNoTypes);
    if (b.type != a.type || c.type != (is_float(a.type) ? DType::f32 : DType::i32))
        instruction.unsupported(text("%s times %s into %s", name_of(a.type), name_of(b.type), name_of(c.type)));
    if (memory_at(a.address) != Memory::l0a || memory_at(b.address) != Memory::l0b ||
        memory_at(c.address) != Memory::l0c)
        instruction.unsupported("operands outside L0A, L0B and L0C");
    instruction.in_range("each of m, n and k", std::max({params.m, params.n, params.k}), 0, kMostSize);
    instruction.aligned(a, "its left matrix", kFractal);
    instruction.aligned(b, "its right matrix", kFractal);
    instruction.aligned(c, "its destination", 2 * kFractal);

    const int64_t width = kBlock * 8 / bits_of(a.type);
    const Storing result{c.type, true, round_up(params.m, kSide), 0, kSide};
    const Local table = bias != nullptr ? *bias : Local{start_of(Memory::bias_table), kAnyBuffer, c.type};
    const bool has_bias = bias != nullptr ? memory_at(bias->address) == Memory::bias_table
                                          : params.cmatrixSource && !params.cmatrixInitVal;
    const bool goes_on = bias != nullptr || params.isBias || !params.cmatrixInitVal;
    const Window all{0, 0, params.m, params.n};
    Tile sum = has_bias  ? load_tile(instruction, table, {c.type, false, 1, 0, 1}, all)
               : goes_on ? load_tile(instruction, bias != nullptr ? *bias : c, result, all)
                         : Tile(params.m, params.n);
    const Tile left = left_operand(instruction, a, params.m, params.k,
                                   round_up(params.k, params.kDirectionAlign ? std::max(kSide, width) : width));
    const Tile right = transposed(
        load_tile(instruction, b, {b.type, true, round_up(params.n, kSide), 0, width}, {0, 0, params.n, params.k}));
    multiply_into(sum, left, right, !is_float(a.type));
    store_tile(instruction, c, result, 0, 0, sum, Atomic::none);
}

void unload(const Matrix& dst, const Local& src, const Local* scales, const AscendC::FixpipeParamsV220& params,
            bool to_rows) {
    if (!is_on_cube() || params.mSize == 0 || params.nSize == 0) return;
    follow_unit_flags(params.unitFlag, PIPE_FIX, PIPE_M);
    Instruction instruction("Fixpipe", PIPE_FIX);
    if (memory_at(src.address) != Memory::l0c) instruction.unsupported("a source outside L0C");
    instruction.aligned(src, "its source", 2 * kBlock);
    const DType type = dst.type();
    const QuantMode_t mode = params.quantPre;
    const bool is_scaled = mode >= DEQF16;
    const bool is_by_column = mode == VDEQF16 || mode == VQF322B8_PRE || mode == VREQ8;
    const DType given = mode == NoQuant     ? src.type
                        : mode == F322BF16  ? DType::bf16
                        : mode <= VDEQF16   ? DType::f16
                        : type == DType::u8 ? type
                                            : DType::i8;
    if (given != type) instruction.unsupported(text("%s to %s with that quantPre", name_of(src.type), name_of(type)));
    std::vector<uint64_t> factors(params.nSize, params.deqScalar);
    if (is_by_column)
        instruction.give_to_scalar(instruction.read(scales != nullptr ? *scales : cube_registers().scales, 0,
                                                    bytes_of(DType::u64, params.nSize)),
                                   factors.data());

    const int64_t size = bytes_of(type);
    const int64_t strip = params.isChannelSplit ? kBlock / size : std::max(kSide, kBlock / size);
    const Atomic atomic = dst.is_local ? Atomic::none : core().registers.atomic;
    for (int64_t i = 0; i < (to_rows ? params.ndNum : 1); ++i) {
        Tile tile = load_tile(instruction, src,
                              {src.type, true, params.srcStride, 0, kSide, i * params.srcNdStride * kSide * kSide},
                              {0, 0, params.mSize, params.nSize});
        if (params.reluEn) apply_relu(tile);
        if (is_scaled) apply_scales(tile, factors, type);
        store_tile(instruction, dst,
                   {type, !to_rows, params.dstStride * kBlock / (strip * size), params.dstStride, strip,
                    i * params.dstNdStride},
                   0, 0, tile, atomic);
    }
}

void unload(const Matrix& dst, const Local& src, const Local* scales, const BurstUnloading& given) {
    if (given.srcStride != 0) unmodelled("FixpipeParams with a srcStride");
    const auto& nd = given.nz2ndParams;
    const int64_t rows = given.burstLen * kBlock / bytes_of(src.type, kSide);
    const int64_t strip_blocks = bytes_of(dst.type(), rows * kSide) / kBlock;
    const AscendC::FixpipeParamsV220 params(nd.nz2ndEn ? nd.originalNSize : given.cburstNum * kSide, rows,
                                            round_up(rows, kSide), given.dstStride + (nd.nz2ndEn ? 0 : strip_blocks),
                                            given.reluEn, given.quantParams.quantPre, given.quantParams.deqScalar,
                                            nd.ndNum, nd.srcNdStride, nd.dstNdStride, given.unitFlag);
    unload(dst, src, scales, params, nd.nz2ndEn);
}

void unload(const Matrix& dst, const Local& src, const AscendC::DataCopyCO12DstParams& given) {
    AscendC::FixpipeParamsV220 params = cube_registers().unloading;
    params.nSize = given.nSize;
    params.mSize = given.mSize;
    params.srcStride = given.srcStride;
    params.dstStride = given.dstStride;
    params.reluEn = given.reluPre != 0;
    params.quantPre = given.quantPre;
    params.unitFlag = given.unitFlag;
    params.isChannelSplit = given.channelSplit;
    unload(dst, src, nullptr, params, given.nz2ndEn);
}

void set_unloaded_matrices(uint16_t count, uint16_t src_stride, uint16_t dst_stride) {
    AscendC::FixpipeParamsV220& params = cube_registers().unloading;
    params.ndNum = count;
    params.srcNdStride = src_stride;
    params.dstNdStride = dst_stride;
}

void set_unloading_scale(uint64_t scale) { cube_registers().unloading.deqScalar = scale; }
void set_unloading_scales(const Local& scales) { cube_registers().scales = scales; }

}  // namespace npu_model
