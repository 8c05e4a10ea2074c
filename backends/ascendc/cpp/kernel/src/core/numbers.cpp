#include "core/numbers.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace npu_model {
namespace {

// Both half conversions let the float unit do the rounding and the subnormals, and so need no branch.
inline float half_to_float(uint16_t half_bits) {
    const uint32_t magnitude = static_cast<uint32_t>(half_bits & 0x7FFFU) << 13;
    const float scaled = bit_cast<float>(magnitude + (112U << 23));
    const float subnormal = bit_cast<float>(magnitude + (113U << 23)) - 0x1p-14F;
    uint32_t bits = bit_cast<uint32_t>(magnitude < (1U << 23) ? subnormal : scaled);
    bits |= magnitude >= (0x7C00U << 13) ? 0x7F800000U : 0;
    return bit_cast<float>(bits | static_cast<uint32_t>(half_bits & 0x8000U) << 16);
}

inline uint16_t float_to_half(float value) {
    const auto bits = bit_cast<uint32_t>(value);
    const auto magnitude = static_cast<int32_t>(bits & 0x7FFFFFFFU);
    const int32_t subnormal = bit_cast<int32_t>(bit_cast<float>(magnitude) + 0.5F) - bit_cast<int32_t>(0.5F);
    const int32_t normal = (magnitude - (112 << 23) + 0xFFF + (magnitude >> 13 & 1)) >> 13;
    int32_t result = magnitude < (113 << 23) ? subnormal : normal;
    result = magnitude >= (143 << 23) ? 0x7C00 : result;
    result = magnitude > 0x7F800000 ? 0x7FFF : result;
    return static_cast<uint16_t>(static_cast<uint32_t>(result) | (bits >> 16 & 0x8000U));
}

inline uint16_t float_to_bfloat(float value) {
    const auto bits = bit_cast<uint32_t>(value);
    return static_cast<uint16_t>(value != value ? 0x7FFFU : (bits + 0x7FFFU + (bits >> 16 & 1U)) >> 16);
}

template <typename From, typename To, typename Convert>
void convert(const void* from, void* to, int64_t count, Convert one) {
    const auto* __restrict source = static_cast<const From*>(from);
    auto* __restrict target = static_cast<To*>(to);
    for (int64_t i = 0; i < count; ++i) target[i] = static_cast<To>(one(source[i]));
}

constexpr auto kSame = [](auto value) { return value; };

template <typename T>
double load(const void* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return static_cast<double>(value);
}

template <typename T>
void store(T value, void* to) {
    std::memcpy(to, &value, sizeof value);
}

template <typename T>
void store_saturated(double value, void* to) {
    using Limits = std::numeric_limits<T>;
    if (value != value) return store<T>(0, to);
    if (value >= static_cast<double>(Limits::max())) return store(Limits::max(), to);
    store(value <= static_cast<double>(Limits::min()) ? Limits::min() : static_cast<T>(value), to);
}

}  // namespace

const char* name_of(DType type) {
    constexpr const char* kNames[] = {"bool",     "int4b_t", "int8_t",   "uint8_t", "int16_t",    "uint16_t", "int32_t",
                                      "uint32_t", "int64_t", "uint64_t", "half",    "bfloat16_t", "float",    "double"};
    return kNames[static_cast<int>(type)];
}

uint16_t to_bits16(DType type, double value) {
    // Rounding to odd on the way to float keeps the second rounding right.
    auto single = static_cast<float>(value);
    if (std::isfinite(single) && single != value) {
        const auto bits = bit_cast<uint32_t>(single);
        single = bit_cast<float>((std::fabs(single) > std::fabs(value) ? bits - 1 : bits) | 1U);
    }
    return type == DType::f16 ? float_to_half(single) : float_to_bfloat(single);
}

float from_bits16(DType type, uint16_t bits) {
    return type == DType::f16 ? half_to_float(bits) : bit_cast<float>(static_cast<uint32_t>(bits) << 16);
}

void widen(DType type, const void* from, float* to, int64_t count) {
    if (type == DType::f16)
        return convert<uint16_t, float>(from, to, count, [](uint16_t x) { return half_to_float(x); });
    if (type == DType::bf16) return convert<uint16_t, uint32_t>(from, to, count, [](uint32_t x) { return x << 16; });
    std::memcpy(to, from, count * sizeof(float));
}

void narrow(DType type, const float* from, void* to, int64_t count) {
    if (type == DType::f16) return convert<float, uint16_t>(from, to, count, [](float x) { return float_to_half(x); });
    if (type == DType::bf16)
        return convert<float, uint16_t>(from, to, count, [](float x) { return float_to_bfloat(x); });
    std::memcpy(to, from, count * sizeof(float));
}

void widen(DType type, const void* from, int32_t* to, int64_t count) {
    switch (type) {
        case DType::i8:
            return convert<int8_t, int32_t>(from, to, count, kSame);
        case DType::b8:
        case DType::u8:
            return convert<uint8_t, int32_t>(from, to, count, kSame);
        case DType::i16:
            return convert<int16_t, int32_t>(from, to, count, kSame);
        case DType::u16:
            return convert<uint16_t, int32_t>(from, to, count, kSame);
        default:
            std::memcpy(to, from, count * sizeof(int32_t));
    }
}

void narrow(DType type, const int32_t* from, void* to, int64_t count) {
    if (bits_of(type) == 8) return convert<int32_t, uint8_t>(from, to, count, kSame);
    if (bits_of(type) == 16) return convert<int32_t, uint16_t>(from, to, count, kSame);
    std::memcpy(to, from, count * sizeof(int32_t));
}

void saturate(DType type, uint8_t* elements, int64_t count) {
    if (type != DType::f16 && type != DType::bf16) return;
    const uint16_t infinity = type == DType::f16 ? 0x7C00 : 0x7F80;
    auto* values = reinterpret_cast<uint16_t*>(elements);
    for (int64_t i = 0; i < count; ++i) {
        const uint16_t magnitude = values[i] & 0x7FFFU;
        values[i] = magnitude > infinity ? 0 : values[i] - (magnitude == infinity ? 1 : 0);
    }
}

double load_number(DType type, const void* from) {
    switch (type) {
        case DType::i8:
            return load<int8_t>(from);
        case DType::i16:
            return load<int16_t>(from);
        case DType::u16:
            return load<uint16_t>(from);
        case DType::i32:
            return load<int32_t>(from);
        case DType::u32:
            return load<uint32_t>(from);
        case DType::i64:
            return load<int64_t>(from);
        case DType::u64:
            return load<uint64_t>(from);
        case DType::f16:
        case DType::bf16:
            return from_bits16(type, static_cast<uint16_t>(load<uint16_t>(from)));
        case DType::f32:
            return load<float>(from);
        case DType::f64:
            return load<double>(from);
        default:
            return load<uint8_t>(from);
    }
}

void store_number(DType type, double value, void* to) {
    switch (type) {
        case DType::i8:
            return store_saturated<int8_t>(value, to);
        case DType::i16:
            return store_saturated<int16_t>(value, to);
        case DType::u16:
            return store_saturated<uint16_t>(value, to);
        case DType::i32:
            return store_saturated<int32_t>(value, to);
        case DType::u32:
            return store_saturated<uint32_t>(value, to);
        case DType::i64:
            return store_saturated<int64_t>(value, to);
        case DType::u64:
            return store_saturated<uint64_t>(value, to);
        case DType::f16:
        case DType::bf16:
            return store(to_bits16(type, value), to);
        case DType::f32:
            return store(static_cast<float>(value), to);
        case DType::f64:
            return store(value, to);
        default:
            return store_saturated<uint8_t>(value, to);
    }
}

void store_wrapped(DType type, double value, void* to) {
    if (is_float(type)) return store_number(type, value, to);
    const auto wrapped = static_cast<int32_t>(static_cast<int64_t>(value));
    narrow(type, &wrapped, to, 1);
}

}  // namespace npu_model
