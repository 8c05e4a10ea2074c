// The chip's scalar types, and the tags by which the runtime knows them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace npu_model {

enum class DType : uint8_t { b8, i4, i8, u8, i16, u16, i32, u32, i64, u64, f16, bf16, f32, f64 };

// These round to the nearest, ties to even.
uint16_t to_bits16(DType type, double value);
float from_bits16(DType type, uint16_t bits);

// A 16-bit float. Arithmetic among these and integers stays in 16 bits; with a float it gives a float.
template <DType kType>
struct Float16 {
    uint16_t bits;

    Float16() = default;
    template <typename T, std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>, int> = 0>
    constexpr Float16(T value)
        : bits(__builtin_is_constant_evaluated() ? constant_bits(static_cast<double>(value))
                                                 : to_bits16(kType, static_cast<double>(value))) {}
    template <DType kOther>
    Float16(Float16<kOther> other) : Float16(static_cast<float>(other)) {}

    constexpr operator float() const {
        return __builtin_is_constant_evaluated() ? constant_value() : from_bits16(kType, bits);
    }
    constexpr Float16 operator-() const {
        Float16 negated = *this;
        negated.bits ^= kSign;
        return negated;
    }
    Float16& operator++() { return *this += 1; }
    Float16& operator--() { return *this -= 1; }

#define NPU_FLOAT16_OPERATOR(op)                                                                    \
    template <typename T>                                                                           \
    constexpr Float16& operator op##=(T other) {                                                    \
        return *this = Float16(*this op other);                                                     \
    }                                                                                               \
    template <typename A, typename B,                                                               \
              std::enable_if_t<Float16::kMixes<A, B> || Float16::kMixes<B, A>, Float16*> = nullptr> \
    friend constexpr Float16 operator op(A a, B b) {                                                \
        return static_cast<float>(Float16(a)) op static_cast<float>(Float16(b));                    \
    }
    template <typename A, typename B>
    static constexpr bool kMixes = std::is_same_v<A, Float16> && (std::is_same_v<B, Float16> || std::is_integral_v<B>);
    NPU_FLOAT16_OPERATOR(+)
    NPU_FLOAT16_OPERATOR(-)
    NPU_FLOAT16_OPERATOR(*)
    NPU_FLOAT16_OPERATOR(/)
#undef NPU_FLOAT16_OPERATOR

    // C++17 cannot reinterpret bits in a constant expression, so constants go by arithmetic.
    static constexpr uint16_t constant_bits(double value) {
        if (value != value) return kSign - 1;
        const uint16_t sign = __builtin_copysign(1.0, value) < 0 ? kSign : 0;
        double steps = (sign != 0 ? -value : value) / smallest();
        uint32_t base = 0;
        for (; steps >= 2 * kOne && base < kInfinity; base += kOne) steps /= 2;
        if (base >= kInfinity) return sign | kInfinity;
        const auto whole = static_cast<uint32_t>(steps);
        const double rest = steps - whole;
        const uint32_t rounded = base + whole + (rest > 0.5 || (rest == 0.5 && whole % 2 == 1) ? 1 : 0);
        return sign | (rounded < kInfinity ? rounded : kInfinity);
    }

private:
    static constexpr uint16_t kSign = 0x8000;
    static constexpr uint32_t kOne = kType == DType::f16 ? 1 << 10 : 1 << 7;  // the exponent's lowest bit
    static constexpr uint32_t kInfinity = kSign - kOne;

    static constexpr double smallest() { return kType == DType::f16 ? 0x1p-24 : 0x1p-133; }
    constexpr float constant_value() const {
        uint32_t steps = bits % kSign;
        if (steps > kInfinity) return __builtin_nanf("");
        if (steps == kInfinity) return bits < kSign ? __builtin_inff() : -__builtin_inff();
        double step = bits < kSign ? smallest() : -smallest();
        for (; steps >= 2 * kOne; steps -= kOne) step *= 2;
        return static_cast<float>(steps * step);
    }
};

}  // namespace npu_model

using half = npu_model::Float16<npu_model::DType::f16>;
using bfloat16_t = npu_model::Float16<npu_model::DType::bf16>;
using float16_t = half;
using float32_t = float;
#define __bf16 bfloat16_t

// Two of these share a byte in a tensor.
struct int4b_t {
    int8_t value;
};

namespace npu_model {

// Any other type can only be moved, so it counts as the unsigned integer of its size.
template <typename Qualified>
constexpr DType dtype_of() {
    using T = std::remove_cv_t<Qualified>;
    constexpr bool is_signed = std::is_signed_v<T>;
    if (std::is_same_v<T, half>) return DType::f16;
    if (std::is_same_v<T, bfloat16_t>) return DType::bf16;
    if (std::is_same_v<T, float>) return DType::f32;
    if (std::is_same_v<T, double>) return DType::f64;
    if (std::is_same_v<T, bool>) return DType::b8;
    if (std::is_same_v<T, int4b_t>) return DType::i4;
    if (sizeof(T) == 1) return is_signed ? DType::i8 : DType::u8;
    if (sizeof(T) == 2) return is_signed ? DType::i16 : DType::u16;
    if (sizeof(T) == 4) return is_signed ? DType::i32 : DType::u32;
    return is_signed ? DType::i64 : DType::u64;
}
template <typename T>
inline constexpr DType kDType = dtype_of<T>();
template <typename T>
inline constexpr int64_t kBits = kDType<T> == DType::i4 ? 4 : 8 * static_cast<int64_t>(sizeof(T));

// A parameter of this type takes no part in deducing T.
template <typename T>
using Same = typename std::enable_if<true, T>::type;

// Kernels pass instructions as function pointers, which needs the documented parameter types. Where the model takes
// wider ones, to see what does not fit, a further overload under this condition serves such a pointer.
template <typename Given, typename Documented>
using Exactly = std::enable_if_t<std::is_same_v<Given, Documented>, int>;

}  // namespace npu_model
