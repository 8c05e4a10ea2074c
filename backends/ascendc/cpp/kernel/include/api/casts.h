// Casts
#pragma once

#include "api/masks.h"

namespace AscendC {

enum class RoundMode : uint8_t {
    CAST_NONE,
    CAST_RINT,
    CAST_FLOOR,
    CAST_CEIL,
    CAST_ROUND,
    CAST_TRUNC,
    CAST_ODD,
    CAST_HYBRID
};

}  // namespace AscendC

namespace npu_model {

void cast(const Extent& extent, const Operand& dst, const Operand& src, AscendC::RoundMode mode);
// One number, as the vector instruction would convert it.
void cast_number(DType from, const void* source, DType to, void* target, AscendC::RoundMode mode);
void set_dequantise_scale(uint64_t bits);
void set_saturation(bool on);
bool saturation();

}  // namespace npu_model

namespace AscendC {

template <typename T, typename U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, uint32_t count) {
    npu_model::cast(npu_model::first(count), {dst.handle}, {src.handle}, mode);
}

template <typename T, typename U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, npu_model::Mask mask, int64_t repeats,
          const UnaryRepeatParams& strides) {
    npu_model::cast(repeated(mask, repeats, isSetMask), strides.dst(dst.handle), strides.src(src.handle), mode);
}

inline void SetDeqScale(half scale) { npu_model::set_dequantise_scale(scale.bits); }

template <typename T, typename U, RoundMode mode>
U Cast(T value) {
    U result;
    npu_model::cast_number(npu_model::kDType<T>, &value, npu_model::kDType<U>, &result, mode);
    return result;
}

template <typename T, typename U, RoundMode mode>
U ScalarCast(T value) {
    return Cast<T, U, mode>(value);
}

inline bfloat16_t Cast(const float& value) { return value; }
inline float Cast(const bfloat16_t& value) { return value; }
inline bfloat16_t ToBfloat16(float value) { return value; }

template <typename T>
float ToFloat(const T& value) {
    return static_cast<float>(value);
}

enum class SaturationMode : uint8_t { FLOAT };

template <SaturationMode>
void SetSaturationFlag(bool on) {
    npu_model::set_saturation(on);
}

template <SaturationMode>
bool GetSaturationFlag() {
    return npu_model::saturation();
}

// These chips have one bit of the control register, which switches saturation off.
constexpr int8_t kOverflowBit = 48;

template <int8_t firstBit, int8_t lastBit>
void SetCtrlSpr(int64_t value) {
    if (firstBit != kOverflowBit || lastBit != kOverflowBit) npu_model::unmodelled("a control bit other than 48");
    npu_model::set_saturation(value == 0);
}

template <int8_t firstBit, int8_t lastBit>
int64_t GetCtrlSpr() {
    if (firstBit != kOverflowBit || lastBit != kOverflowBit) npu_model::unmodelled("a control bit other than 48");
    return npu_model::saturation() ? 0 : 1;
}

}  // namespace AscendC
