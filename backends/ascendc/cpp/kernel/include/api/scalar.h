// Scalar instructions, and the scalar unit's cache
#pragma once

#include <limits>

#include "api/arithmetic.h"

namespace npu_model {

void store_past_cache(void* address, size_t size, const void* value);

}  // namespace npu_model

#define NPU_MODEL_LIMIT(Name, value)            \
    static constexpr T Name() { return value; } \
    static void Name(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, Name(), count); }

namespace AscendC {

template <int bit>
int64_t GetBitCount(uint64_t value) {
    return __builtin_popcountll(bit == 0 ? ~value : value);
}

template <int bit>
int64_t ScalarGetCountOfValue(uint64_t value) {
    return GetBitCount<bit>(value);
}

template <int bit>
int64_t GetSFFValue(uint64_t value) {
    return __builtin_ffsll(static_cast<int64_t>(bit == 0 ? ~value : value)) - 1;
}

template <int bit>
int64_t ScalarGetSFFValue(uint64_t value) {
    return GetSFFValue<bit>(value);
}

inline int64_t CountLeadingZero(uint64_t value) { return value == 0 ? 64 : __builtin_clzll(value); }
inline int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }
inline int64_t CountBitsCntSameAsSignBit(int64_t value) {
    return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

constexpr int32_t CeilDivision(int32_t dividend, int32_t divisor) {
    return divisor == 0 ? 0 : (dividend + divisor - 1) / divisor;
}
constexpr uint32_t DivCeil(uint32_t dividend, uint32_t divisor) { return (dividend + divisor - 1) / divisor; }
constexpr uint32_t AlignUp(uint32_t value, uint32_t step) { return DivCeil(value, step) * step; }

// It is with the tensor instruction of that name, and kernels call it bare.
template <typename T, typename U, typename... None,
          std::enable_if_t<std::is_arithmetic_v<T> && std::is_convertible_v<U, int64_t>, int> = 0>
constexpr auto Ceil(T dividend, U divisor, None... /*so that the kernel's own is preferred*/) {
    return (dividend + divisor - 1) / divisor;
}

template <typename T>
class NumericLimits {
    static constexpr bool kIsHalf = std::is_same_v<T, half>;
    static constexpr bool kIsShortFloat = kIsHalf || std::is_same_v<T, bfloat16_t>;
    using Standard = std::numeric_limits<std::conditional_t<kIsShortFloat, float, T>>;

public:
    NPU_MODEL_LIMIT(Max, kIsShortFloat ? T(kIsHalf ? 0x1.FFCp15 : 0x1.FEp127) : T(Standard::max()))
    NPU_MODEL_LIMIT(Lowest, kIsShortFloat ? T(-Max()) : T(Standard::lowest()))
    NPU_MODEL_LIMIT(Min, kIsHalf ? T(0x1p-14) : T(Standard::min()))
    NPU_MODEL_LIMIT(DeNormMin, kIsShortFloat ? T(kIsHalf ? 0x1p-24 : 0x1p-133) : T(Standard::denorm_min()))
    NPU_MODEL_LIMIT(Infinity, T(Standard::infinity()))
    NPU_MODEL_LIMIT(NegativeInfinity, T(-Standard::infinity()))
    NPU_MODEL_LIMIT(QuietNaN, T(Standard::quiet_NaN()))
};

template <typename T>
T ReadGmByPassDCache(const T* address) {
    return *address;
}

template <typename T>
void WriteGmByPassDCache(T* address, npu_model::Same<T> value) {
    npu_model::store_past_cache(address, sizeof value, &value);
}

enum class CacheLine : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

// The model's scalar accesses go straight to memory, so its cache is always clean, and there is nothing to preload.
template <typename T, CacheLine, DcciDst = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& /*tensor*/) {}
template <typename T, CacheLine, DcciDst>
void DataCacheCleanAndInvalid(const LocalTensor<T>& /*tensor*/) {}
template <typename T>
void DataCachePreload(const GlobalTensor<uint64_t>& /*tensor*/, T /*offset*/) {}
inline void ICachePreLoad(int64_t /*length*/) {}

}  // namespace AscendC

#define PRELOAD(length) AscendC::ICachePreLoad(length)
