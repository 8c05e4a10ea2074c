// Sets of element types, and conversions between their bits and numbers.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <initializer_list>

#include "model/scalars.h"

namespace npu_model {

constexpr int64_t kBlock = 32;    // bytes
constexpr int64_t kRepeat = 256;  // bytes

constexpr int64_t round_up(int64_t value, int64_t step) { return (value + step - 1) / step * step; }

class Types {
public:
    constexpr Types(std::initializer_list<DType> types) {
        for (const DType type : types) bits_ |= 1U << static_cast<int>(type);
    }
    constexpr bool has(DType type) const { return (bits_ >> static_cast<int>(type) & 1U) != 0; }

private:
    uint32_t bits_ = 0;
};

constexpr Types kNoTypes = {};
constexpr Types kHalfAndFloat = {DType::f16, DType::f32};

constexpr int bits_of(DType type) {
    constexpr int kSizes[] = {8, 4, 8, 8, 16, 16, 32, 32, 64, 64, 16, 16, 32, 64};
    return kSizes[static_cast<int>(type)];
}
constexpr int64_t bytes_of(DType type, int64_t count = 1) { return (count * bits_of(type) + 7) / 8; }
constexpr bool is_float(DType type) { return type >= DType::f16; }
const char* name_of(DType type);

template <typename To, typename From>
To bit_cast(From from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    std::memcpy(&to, &from, sizeof to);
    return to;
}

// For f16, bf16 and f32. Narrowing rounds to the nearest, ties to even. These loops vectorise.
void widen(DType type, const void* from, float* to, int64_t count);
void narrow(DType type, const float* from, void* to, int64_t count);
// For integers of 8 to 32 bits. Narrowing keeps the low bits.
void widen(DType type, const void* from, int32_t* to, int64_t count);
void narrow(DType type, const int32_t* from, void* to, int64_t count);
// In saturation mode a 16-bit infinity becomes the largest number, and a NaN zero.
void saturate(DType type, uint8_t* elements, int64_t count);

// The chip's Max and Min keep a NaN.
template <typename T>
T larger(T a, T b) {
    return a > b || std::isnan(a) ? a : b;
}
template <typename T>
T smaller(T a, T b) {
    return a < b || std::isnan(a) ? a : b;
}

// One element of any type but i4. A store rounds a float to the nearest, and truncates and saturates an integer.
double load_number(DType type, const void* from);
void store_number(DType type, double value, void* to);
// The same, but an integer of up to 32 bits keeps its low bits.
void store_wrapped(DType type, double value, void* to);

}  // namespace npu_model
