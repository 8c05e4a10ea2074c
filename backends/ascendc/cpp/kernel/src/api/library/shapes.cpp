#include "api/library/shapes.h"

#include <array>
#include <cinttypes>

#include "api/library/call.h"

namespace npu_model {
namespace {

using AscendC::TransposeType;

constexpr Types kShortsAndWords = {DType::i16, DType::u16, DType::f16, DType::i32, DType::u32, DType::f32};
constexpr int64_t kFractal = 16;

// Where an element lies in a stack of matrices.
int64_t place(bool is_nz, int64_t matrix, int64_t row, int64_t column, int64_t rows, int64_t columns) {
    const int64_t width = is_nz ? kFractal : columns;
    return matrix * rows * columns + (column / width * rows + row) * width + column % width;
}

}  // namespace

void broadcast(const Local& dst, const Local& src, const uint32_t* dst_shape, const uint32_t* src_shape, int rank,
               int axis) {
    constexpr Types kTypes = {DType::i8, DType::u8, DType::f16, DType::f32};
    LibraryCall api("Broadcast");
    api.takes(src.type, kTypes, kTypes);
    if (!api.in_range("dim", rank, 1, 2) || !api.in_range("an axis", axis, 0, 1)) return;
    using Shape = std::array<int64_t, 2>;
    const Shape to = {dst_shape[0], rank == 2 ? dst_shape[1] : 1};
    const Shape from = {src_shape[0], rank == 2 ? src_shape[1] : 1};
    if (to[0] * to[1] == 0) return;
    if (from != to && from[0] * from[1] != 1) {
        if (from[axis] != 1 || from[1 - axis] != to[1 - axis]) {
            return api.broken_rule(text("cannot stretch axis %d of (%" PRId64 ", %" PRId64 ") to (%" PRId64 ", %" PRId64
                                        ")",
                                        axis, from[0], from[1], to[0], to[1]));
        }
        if (axis == 0) api.whole_blocks("srcShape[1]", src.type, from[1]);
        if (axis == 1 && on_310p()) api.whole_blocks("srcShape[0]", src.type, from[0]);
    }
    const Values source = api.load(as_bits(src), from[0] * from[1]);
    api.reaches(dst, 0, bytes_of(dst.type, to[0] * to[1]), "writes");
    Values result(to[0] * to[1]);
    for (int64_t row = 0; row < to[0]; ++row) {
        for (int64_t column = 0; column < to[1]; ++column) {
            result[row * to[1] + column] = source[row % from[0] * from[1] + column % from[1]];
        }
    }
    api.keeps_apart(dst, to[0] * to[1], src, from[0] * from[1]);
    api.store(as_bits(dst), result);
}

void pad(const Local& dst, const Local& src, const Rows& rows, const AscendC::PadParams& params) {
    LibraryCall api("Pad");
    api.takes(src.type, kShortsAndWords, kShortsAndWords);
    const int64_t stride = round_up(rows.stride, per_block(src.type));
    const bool is_widened = stride != rows.stride;
    const int64_t kept = is_widened ? rows.stride : rows.columns;
    if (!api.in_range("leftPad", params.leftPad, 0, is_widened ? stride - kept : 0) ||
        !api.in_range("rightPad", params.rightPad, 0, stride - kept - params.leftPad)) {
        return;
    }
    const Values source = api.load(as_bits(src), rows.count * rows.stride);
    const Value filler = bits_of_number(src.type, params.padValue);
    for (int64_t i = 0; i < rows.count; ++i) {
        Values row(params.leftPad, filler);
        row.insert(row.end(), source.begin() + i * rows.stride, source.begin() + i * rows.stride + kept);
        row.insert(row.end(), params.rightPad, filler);
        api.store(as_bits(dst), row, i * stride);
    }
}

void unpad(const Local& dst, const Local& src, const Rows& rows) {
    LibraryCall api("UnPad");
    api.takes(src.type, kShortsAndWords, kShortsAndWords);
    api.in_range("rightPad", rows.stride - rows.columns, 1, per_block(src.type) - 1);
    if (!api.takes_rows(src.type, rows)) return;
    Values result;
    for (int64_t i = 0; i < rows.count; ++i) {
        const Values row = api.load(as_bits(src), rows.columns, i * rows.stride);
        result.insert(result.end(), row.begin(), row.end());
    }
    api.store(as_bits(dst), result);
}

void change_layout(const Local& dst, const Local& src, TransposeType type, const ConfusionTransposeTiling& shape) {
    LibraryCall api("Transpose");
    api.takes(src.type, kShortsAndWords, kShortsAndWords);
    if (!api.in_range("a transposeType", static_cast<int>(type), 1, 7)) return;
    // The elements are indexed by batch, head, position and channel. A plain matrix has one batch and one head.
    const int64_t heads = shape.param1;
    const int64_t length = shape.param2;
    const int64_t depth = shape.param3;
    if (length % kFractal != 0 || depth % kFractal != 0 ||
        (type == TransposeType::TRANSPOSE_NZ2NZ_0213 && heads % kFractal != 0)) {
        unmodelled("a Transpose whose matrices are not multiples of 16");
    }
    const Values source = api.load(as_bits(src), shape.param0 * heads * length * depth);
    Values result(source.size());
    for (int64_t i = 0; i < static_cast<int64_t>(source.size()); ++i) {
        const int64_t channel = i % depth;
        const int64_t position = i / depth % length;
        const int64_t head = i / depth / length % heads;
        const int64_t batch = i / depth / length / heads;
        const auto by_head = [&](bool is_nz) {
            return place(is_nz, batch * heads + head, position, channel, length, depth);
        };
        const auto by_position = [&](bool is_nz) {
            return place(is_nz, batch * length + position, head, channel, heads, depth);
        };
        // In the NZ format, heads side by side lie just as heads one after another do.
        switch (type) {
            case TransposeType::TRANSPOSE_NZ2ND_0213:
            case TransposeType::TRANSPOSE_NZ2ND_012_WITHOUT_N:
                result[by_position(false)] = source[by_head(true)];
                break;
            case TransposeType::TRANSPOSE_NZ2NZ_0213:
                result[by_position(true)] = source[by_head(true)];
                break;
            case TransposeType::TRANSPOSE_NZ2ND_012_WITH_N:
                result[i] = source[by_head(true)];
                break;
            case TransposeType::TRANSPOSE_ND2ND_ONLY:
                result[channel * length + position] = source[i];
                break;
            default:
                result[i] = source[i];
        }
    }
    api.store(as_bits(dst), result);
}

}  // namespace npu_model
