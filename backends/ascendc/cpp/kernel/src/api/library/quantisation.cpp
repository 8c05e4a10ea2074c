// The documents give the precision of each step here, so each is rounded.
#include "api/library/quantisation.h"

#include "api/library/call.h"

namespace npu_model {
namespace {

// A number stands for `count` of itself.
Values values_of(LibraryCall& api, const Argument& argument, int64_t count) {
    return argument.tensor != nullptr ? api.load(*argument.tensor, count) : Values(count, known(argument.number));
}

Value in_half(Value value) { return rounded(DType::f16, value); }

// The low half of each holds a float.
Values load_packed_scales(LibraryCall& api, const Local& tensor, int64_t count) {
    const Values words = api.load({tensor.address, tensor.buffer, DType::f32}, 2 * count);
    Values scales(count);
    for (int64_t i = 0; i < count; ++i) scales[i] = words[2 * i];
    return scales;
}

Values load_nibbles(LibraryCall& api, const Local& tensor, int64_t count) {
    Values nibbles;
    for (const Value byte : api.load({tensor.address, tensor.buffer, DType::u8}, (count + 1) / 2)) {
        const auto bits = static_cast<int>(byte.number);
        for (const int nibble : {bits % 16, bits / 16})
            nibbles.push_back({static_cast<double>((nibble ^ 8) - 8), byte.junk});
    }
    nibbles.resize(count);
    return nibbles;
}

}  // namespace

void quantise(const Local& dst, const Argument& src, const Argument& scale, const Argument& offset, int64_t channels,
              int64_t count, const AscendC::AscendQuantConfig& config) {
    LibraryCall api("AscendQuant");
    api.takes(src.tensor->type, kHalfAndFloat, kHalfAndFloat);
    if (config.calcCount != 0 && config.workLocalSize != 0) count = config.calcCount;
    if (count == kWholeSource) count = src.size;
    if (channels == kWholeSource) channels = scale.size;
    if (!api.in_range("a count", count, 0, INT32_MAX) || !api.in_range("scaleCount", channels, 1, size_of(Memory::ub)))
        return;
    if (scale.tensor != nullptr && (channels % 32 != 0 || count % channels != 0)) {
        api.broken_rule("needs scaleCount to be a multiple of 32 that divides the count");
    }
    Values x = api.load(*src.tensor, count);
    const Values scales = values_of(api, scale, channels);
    const Values offsets = values_of(api, offset, channels);
    for (int64_t i = 0; i < count; ++i) {
        x[i] = in_half(in_half(in_half(x[i]) * in_half(scales[i % channels])) + in_half(offsets[i % channels]));
        x[i].number = std::rint(x[i].number);
    }
    api.store(dst, x);
}

void dequantise(const Local& dst, const Local& src, const Argument& scale, DType scale_type, Rows rows,
                AscendC::DeQuantMode mode) {
    LibraryCall api("AscendDequant");
    api.takes(dst.type, {DType::f16, DType::bf16, DType::f32}, kHalfAndFloat);
    api.takes(scale_type, {DType::u64, DType::bf16, DType::f32}, {DType::u64, DType::f32});
    const bool is_packed = scale_type == DType::u64;
    if (is_packed != (dst.type == DType::f16) || (is_packed && scale.tensor == nullptr)) {
        api.unsupported(text("a scale of %s for a result of %s", name_of(scale_type), name_of(dst.type)));
    }
    if (rows.columns == kWholeSource) rows.columns = scale.size;
    if (!api.takes_rows(src.type, rows)) return;
    if (mode == AscendC::DeQuantMode::DEQUANT_WITH_SINGLE_ROW && rows.count == 1 &&
        rows.columns % per_block(dst.type) == 0 && rows.stride % rows.columns == 0) {
        rows = {rows.stride / rows.columns, rows.columns, rows.columns};
    }
    const Values scales =
        is_packed ? load_packed_scales(api, *scale.tensor, rows.columns) : values_of(api, scale, rows.columns);
    const Values x = api.load(src, rows.count * rows.stride);
    const int64_t stride = round_up(rows.stride, per_block(dst.type));
    api.keeps_apart(dst, rows.count * stride, src, rows.count * rows.stride);
    for (int64_t row = 0; row < rows.count; ++row) {
        Values result(rows.columns);
        for (int64_t i = 0; i < rows.columns; ++i)
            result[i] = rounded(DType::f32, rounded(DType::f32, x[row * rows.stride + i]) * scales[i]);
        api.store(dst, result, row * stride);
        api.spoil(dst, stride - rows.columns, row * stride + rows.columns, "leaves the rest of each row undefined");
    }
}

void antiquantise(const Local& dst, const Argument& src, const Argument& offset, const Argument& scale,
                  const AscendC::ShapeInfo& scale_shape, int64_t k, int64_t groups, bool is_transposed) {
    LibraryCall api("AscendAntiQuant");
    api.takes(src.tensor->type, {DType::i8, DType::i4}, {DType::i8});
    api.takes(dst.type, {DType::f16, DType::bf16}, {DType::f16});
    if (groups == 0) groups = scale_shape.shapeDim == 2 ? scale_shape.shape[is_transposed ? 1 : 0] : 1;
    if (scale.tensor == nullptr) {
        k = src.size;
        groups = 1;
    }
    if (!api.in_range("k", k, 1, src.size) || !api.in_range("a number of groups", groups, 1, k)) return;
    if (src.size % k != 0 || k % groups != 0)
        return api.broken_rule("needs k to divide its source, and the groups to divide k");
    const int64_t channels = src.size / k;
    Values x =
        src.tensor->type == DType::i4 ? load_nibbles(api, *src.tensor, src.size) : api.load(*src.tensor, src.size);
    const Values scales = values_of(api, scale, channels * groups);
    const Values offsets = values_of(api, offset, channels * groups);
    const DType precision = dst.type == DType::f16 ? DType::f16 : DType::f32;
    const int64_t group = k / groups;
    for (int64_t i = 0; i < src.size; ++i) {
        const int64_t at = is_transposed ? i / group : i / channels / group * channels + i % channels;
        x[i] = rounded(precision, rounded(precision, x[i] + offsets[at]) * scales[at]);
    }
    api.keeps_apart(dst, src.size, *src.tensor, src.size);
    api.store(dst, x);
}

}  // namespace npu_model
