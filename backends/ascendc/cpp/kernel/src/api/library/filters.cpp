#include "api/library/filters.h"

#include "api/library/call.h"

namespace npu_model {

void select_by_bytes(const Local& scratch, const Local& dst, const Argument& where_zero, const Argument& elsewhere,
                     const Local& mask, const MaskShape& shape) {
    constexpr Types kMasks = {DType::b8, DType::i8, DType::u8, DType::i16, DType::u16, DType::i32, DType::u32};
    LibraryCall api("SelectWithBytesMask");
    api.takes(dst.type, kHalfAndFloat, kHalfAndFloat);
    api.takes(mask.type, kMasks, kMasks);
    const int64_t columns = shape.srcLastAxis;
    api.whole_blocks("each row", dst.type, columns);
    if (!api.takes_rows(mask.type, {shape.firstAxis, shape.maskLastAxis, columns})) return;
    const bool keeps_zeros = where_zero.tensor != nullptr;
    const Value scalar = known(keeps_zeros ? elsewhere.number : where_zero.number);
    Values result = api.load(keeps_zeros ? *where_zero.tensor : *elsewhere.tensor, shape.firstAxis * columns);
    for (int64_t row = 0; row < shape.firstAxis; ++row) {
        const Values choices = api.load(mask, columns, row * shape.maskLastAxis);
        for (int64_t i = 0; i < columns; ++i) {
            Value& x = result[row * columns + i];
            if ((choices[i].number == 0) != keeps_zeros) x = scalar;
            x.junk = x.junk || choices[i].junk;
        }
    }
    api.store(dst, result);
    api.uses_scratch(&scratch);
}

// The bits of a mask count from the lowest, as they do for the Select that the documents build this from.
void drop_out(const Local& dst, const Local& src, const Local& mask, float kept_share, const MaskShape& shape,
              uint32_t mode) {
    enum Mode : uint8_t { kInferred, kPaddedBytes, kBytes, kBits, kPaddedBits };
    LibraryCall api("DropOut");
    api.takes(src.type, kHalfAndFloat, kHalfAndFloat);
    if (!api.in_range("a dropOutMode", mode, kInferred, kPaddedBits)) return;
    const int64_t columns = shape.srcLastAxis;
    const bool is_bits = mode == kInferred ? shape.maskLastAxis < columns : mode >= kBits;
    const int64_t per_byte = is_bits ? 8 : 1;
    const int64_t stride = mode == kBytes || mode == kBits ? columns : shape.maskLastAxis * per_byte;
    if (!api.in_range("srcLastAxis", columns, 0, stride)) return;
    Values result = api.load(src, shape.firstAxis * columns);
    if (result.empty()) return;
    api.aligned(mask, "its mask");
    const Bytes choices = api.read(mask, 0, ((shape.firstAxis - 1) * stride + columns + per_byte - 1) / per_byte);
    for (int64_t i = 0; i < shape.firstAxis * columns; ++i) {
        const int64_t at = i / columns * stride + i % columns;
        const unsigned bits = is_bits ? 1U << (at % 8) : 0xFFU;
        result[i] = (choices.data[at / per_byte] & bits) != 0 ? result[i] / known(kept_share) : Value{};
        result[i].junk = result[i].junk || (choices.junk[at / per_byte] & bits) != 0;
    }
    api.store(dst, result);
}

}  // namespace npu_model
