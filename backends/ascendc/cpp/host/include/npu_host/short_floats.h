// The host's 16-bit floats, with which tiling reads and writes scalars. Arithmetic on them goes through float.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

namespace npu_host {

template <int kFractionBits>
struct ShortFloat {
    static constexpr int kBias = (1 << (14 - kFractionBits)) - 1;
    static constexpr int kInfinity = (2 * kBias + 1) << kFractionBits;
    static constexpr int kSign = 0x8000;

    static uint16_t encode(double number) {
        const int sign = std::signbit(number) ? kSign : 0;
        if (!std::isfinite(number)) {
            return static_cast<uint16_t>(sign | kInfinity | (std::isnan(number) ? 1 << (kFractionBits - 1) : 0));
        }
        const int exponent = number == 0 || std::ilogb(number) < 1 - kBias ? 1 - kBias : std::ilogb(number);
        // Rounding up may carry into the exponent, which the sum takes care of.
        const double units = std::nearbyint(std::ldexp(std::fabs(number), kFractionBits - exponent));
        const double bits = std::ldexp(exponent + kBias - 1, kFractionBits) + units;
        return static_cast<uint16_t>(sign | static_cast<int>(std::fmin(bits, kInfinity)));
    }

    static float decode(uint16_t bits) {
        const int size = bits & ~kSign;
        const int exponent = size >> kFractionBits == 0 ? 1 : size >> kFractionBits;
        float number =
            std::ldexp(static_cast<float>(size - ((exponent - 1) << kFractionBits)), exponent - kBias - kFractionBits);
        if (size >= kInfinity) {
            number =
                size == kInfinity ? std::numeric_limits<float>::infinity() : std::numeric_limits<float>::quiet_NaN();
        }
        return (bits & kSign) != 0 ? -number : number;
    }
};

}  // namespace npu_host

namespace Ops::Base {

struct fp16_t {
    fp16_t() = default;
    fp16_t(uint16_t bits) : val(bits) {}
    template <typename Number>
    fp16_t(Number number) : val(npu_host::ShortFloat<10>::encode(static_cast<double>(number))) {}
    operator float() const { return toFloat(); }
    float toFloat() const { return npu_host::ShortFloat<10>::decode(val); }

    uint16_t val = 0;
};

struct bfloat16 {
    bfloat16() = default;
    template <typename Number>
    bfloat16(Number number) : value(npu_host::ShortFloat<7>::encode(static_cast<double>(number))) {}
    operator float() const { return npu_host::ShortFloat<7>::decode(value); }

    uint16_t value = 0;
};

#define NPU_HOST_ASSIGNMENT(op)                                                                     \
    inline fp16_t& operator op##=(fp16_t& target, float other) { return target = target op other; } \
    inline bfloat16& operator op##=(bfloat16& target, float other) { return target = target op other; }
NPU_HOST_ASSIGNMENT(+)
NPU_HOST_ASSIGNMENT(-)
NPU_HOST_ASSIGNMENT(*)
NPU_HOST_ASSIGNMENT(/)
#undef NPU_HOST_ASSIGNMENT

}  // namespace Ops::Base
