#include "api/transpose.h"

#include "core/instruction.h"

namespace npu_model {
namespace {

using AscendC::TransposeType;

constexpr int64_t kSide = AscendC::NCHW_CONV_ADDR_LIST_SIZE;
constexpr Types kShorts = {DType::i16, DType::u16, DType::f16};
constexpr Types kTypes = {DType::i8, DType::u8, DType::i16, DType::u16, DType::f16, DType::i32, DType::u32, DType::f32};

void transpose_matrix(const Bytes& to, const Bytes& from, int64_t rows, int64_t columns, int64_t size) {
    for (int64_t row = 0; row < rows; ++row) {
        for (int64_t column = 0; column < columns; ++column) {
            to.part((column * rows + row) * size, size).copy_from(from.part((row * columns + column) * size, size));
        }
    }
}

}  // namespace

void transpose(const Local& dst, const Local& src, const Local& scratch, const AscendC::TransposeParamsExt& params) {
    Instruction instruction("Transpose", PIPE_V);
    const TransposeType how = params.transposeType;
    if (how == TransposeType::TRANSPOSE_TYPE_NONE) return;
    if (how < TransposeType::TRANSPOSE_ND2ND_B16) instruction.unsupported("that transposeType");
    const bool is_square = how == TransposeType::TRANSPOSE_ND2ND_B16;
    instruction.takes(src.type, is_square ? kShorts : kTypes, is_square ? kShorts : kTypes);
    instruction.aligned(dst, "its destination");
    instruction.aligned(src, "its source");
    const int64_t size = bytes_of(src.type);
    const int64_t images = is_square ? 1 : params.nSize;
    const int64_t channels = is_square ? kSide : params.cSize;
    const int64_t plane = is_square ? kSide : int64_t{params.hSize} * params.wSize;
    const int64_t image = channels * plane * size;
    if (images * image == 0) return;
    if (plane * size % kBlock != 0) instruction.broken_rule("needs hSize * wSize to fill whole blocks of 32 bytes");

    const Copied source(instruction.read(src, 0, images * image));
    const bool from_planes = how != TransposeType::TRANSPOSE_NHWC2NCHW;
    if (!is_square && !on_310p()) {
        const int64_t tiles = from_planes ? channels + 2 : 2 * channels + 1;
        instruction.reaches(scratch, 0, tiles * (size == 1 ? 2 * kSide : kSide) * kBlock, "writes");
    }
    const Bytes result = instruction.write(dst, 0, images * image);
    for (int64_t at = 0; at < result.size; at += image) {
        transpose_matrix(result.part(at, image), source.part(at, image), from_planes ? channels : plane,
                         from_planes ? plane : channels, size);
    }
}

BlockList blocks_at(const uint64_t* addresses, DType type) {
    BlockList list;
    for (Local& block : list.blocks) block = {static_cast<uint32_t>(*addresses++), kAnyBuffer, type};
    return list;
}

BlockList blocks_at(const Local& addresses, DType type) {
    Instruction instruction("TransDataTo5HD", PIPE_V);
    uint64_t values[kSide];
    instruction.aligned(addresses, "its list of addresses");
    instruction.give_to_scalar(instruction.read(addresses, 0, sizeof values), values);
    return blocks_at(values, type);
}

// Sixteen rows, of a block each or of half a block of bytes, become columns.
void transpose_blocks(const BlockList& dst, const BlockList& src, const AscendC::TransDataTo5HDParams& params) {
    Instruction instruction("TransDataTo5HD", PIPE_V);
    const DType type = src.blocks[0].type;
    instruction.takes(type, kTypes, kTypes);
    const int64_t repeats = fitted("repeatTimes", params.repeatTimes);
    if (repeats == 0) return;
    const int64_t size = bytes_of(type);
    const int64_t row = size == 1 ? kBlock / 2 : kBlock;
    const int64_t src_half = size == 1 && params.srcHighHalf ? row : 0;
    const int64_t dst_half = size == 1 && params.dstHighHalf ? row : 0;
    const int64_t src_step = fitted("a repeat stride", params.srcRepStride) * kBlock;
    const int64_t dst_step = fitted("a repeat stride", params.dstRepStride) * kBlock;
    for (int64_t i = 0; i < kSide; ++i) {
        instruction.aligned(src.blocks[i], "each source");
        instruction.aligned(dst.blocks[i], "each destination");
    }
    const Copied rows(kSide * row);
    const Copied columns(kSide * row);
    // A single repeat has already taken one step.
    for (int64_t repeat = repeats == 1 ? 1 : 0, left = repeats; left > 0; ++repeat, --left) {
        for (int64_t i = 0; i < kSide; ++i)
            rows.part(i * row, row).copy_from(instruction.read(src.blocks[i], repeat * src_step + src_half, row));
        transpose_matrix(columns, rows, kSide, row / size, size);
        for (int64_t i = 0; i < kSide; ++i)
            instruction.write(dst.blocks[i], repeat * dst_step + dst_half, row).copy_from(columns.part(i * row, row));
    }
}

}  // namespace npu_model
