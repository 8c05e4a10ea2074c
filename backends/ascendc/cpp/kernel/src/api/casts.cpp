#include "api/casts.h"

#include <algorithm>
#include <cmath>

#include "core/lanes.h"

namespace npu_model {
namespace {

using AscendC::RoundMode;
using Modes = uint8_t;

constexpr Modes only(RoundMode mode) { return 1U << static_cast<int>(mode); }
constexpr Modes kNone = only(RoundMode::CAST_NONE);
constexpr Modes kRint = only(RoundMode::CAST_RINT);
constexpr Modes kOdd = only(RoundMode::CAST_ODD);
constexpr Modes kFive = kRint | only(RoundMode::CAST_FLOOR) | only(RoundMode::CAST_CEIL) | only(RoundMode::CAST_ROUND) |
                        only(RoundMode::CAST_TRUNC);
constexpr Modes kAny = 0xFF;

struct Conversion {
    DType from;
    DType to;
    Modes on_910b;
    Modes on_310p;
};

constexpr Conversion kConversions[] = {
    {DType::i4, DType::f16, kNone, 0},
    {DType::i8, DType::f16, kNone, kNone},
    {DType::u8, DType::f16, kNone, kNone},
    {DType::i16, DType::f16, kFive | kNone, kNone},
    {DType::i16, DType::f32, kNone, 0},
    {DType::f16, DType::i4, kFive | kNone, kNone},
    {DType::f16, DType::i8, kFive | kNone, (kFive | kNone) & ~kRint},
    {DType::f16, DType::u8, kFive | kNone, (kFive | kNone) & ~kRint},
    {DType::f16, DType::i16, kFive, kRint},
    {DType::f16, DType::i32, kFive, kFive},
    {DType::f16, DType::f32, kNone, kNone},
    {DType::bf16, DType::i32, kFive, 0},
    {DType::bf16, DType::f32, kNone, 0},
    {DType::i32, DType::i16, kNone, kNone},
    {DType::i32, DType::f16, kAny, kAny},  // by way of SetDeqScale
    {DType::i32, DType::f32, kFive | kNone, kNone},
    {DType::i32, DType::i64, kNone, 0},
    {DType::f32, DType::i16, kFive, 0},
    {DType::f32, DType::f16, kFive | kNone | kOdd, kNone | kOdd},
    {DType::f32, DType::bf16, kFive, 0},
    {DType::f32, DType::i32, kFive, kFive},
    {DType::f32, DType::f32, kFive, 0},
    {DType::f32, DType::i64, kFive, kFive},
    {DType::i64, DType::i32, kNone, 0},
    {DType::i64, DType::f32, kFive, 0},
};

const char* name_of(RoundMode mode) {
    constexpr const char* kNames[] = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                      "CAST_ROUND", "CAST_TRUNC", "CAST_ODD",   "CAST_HYBRID"};
    return kNames[static_cast<int>(mode) % 8];
}

template <typename T>
T to_whole(T value, RoundMode mode) {
    switch (mode) {
        case RoundMode::CAST_FLOOR:
            return std::floor(value);
        case RoundMode::CAST_CEIL:
            return std::ceil(value);
        case RoundMode::CAST_ROUND:
            return std::round(value);
        case RoundMode::CAST_TRUNC:
            return std::trunc(value);
        case RoundMode::CAST_ODD: {
            const T down = std::trunc(value);
            return down == value || std::fmod(down, 2) != 0 ? down : down + std::copysign(T{1}, value);
        }
        default:
            return std::rint(value);
    }
}

// The neighbour in a float type that the mode picks.
template <typename T>
double to_float(T value, DType type, RoundMode mode) {
    if (value == 0 || !std::isfinite(value)) return static_cast<double>(value);
    const int fraction_bits = type == DType::f16 ? 10 : type == DType::bf16 ? 7 : 23;
    const int top_exponent = type == DType::f16 ? 15 : 127;
    const int scale = std::max(std::ilogb(value), 1 - top_exponent) - fraction_bits;
    const auto rounded = static_cast<double>(std::ldexp(to_whole(std::ldexp(value, -scale), mode), scale));
    const double largest = std::ldexp(2 - std::ldexp(1.0, -fraction_bits), top_exponent);
    if (std::fabs(rounded) <= largest) return rounded;
    const bool stops_short = mode == RoundMode::CAST_TRUNC || mode == RoundMode::CAST_ODD ||
                             mode == (value > 0 ? RoundMode::CAST_FLOOR : RoundMode::CAST_CEIL);
    return std::copysign(stops_short ? largest : HUGE_VAL, rounded);
}

void cast_lanes(DType from, const uint8_t* source, DType to, uint8_t* target, int64_t count, RoundMode mode) {
    const bool is_nearest = mode == RoundMode::CAST_NONE || mode == RoundMode::CAST_RINT;
    if (from != to && is_float(from) && to == DType::f32)
        return widen(from, source, reinterpret_cast<float*>(target), count);
    if (from != to && from == DType::f32 && is_float(to) && is_nearest)
        return narrow(to, reinterpret_cast<const float*>(source), target, count);
    if (to == DType::i4) std::memset(target, 0, bytes_of(to, count));
    const double scale =
        from == DType::i32 && to == DType::f16 ? from_bits16(DType::f16, core().registers.dequantise_scale) : 1;
    for (int64_t i = 0; i < count; ++i) {
        if (from == DType::i4) {
            store_number(to, static_cast<int8_t>(source[i / 2] << (i % 2 == 0 ? 4 : 0)) >> 4, target + bytes_of(to, i));
        } else if (to == DType::i4) {
            int8_t whole = 0;
            cast_number(from, source + bytes_of(from, i), DType::i8, &whole, mode);
            target[i / 2] |= (std::clamp<int>(whole, -8, 7) & 15) << (i % 2 * 4);
        } else if (from == DType::i32 && to == DType::f16) {
            store_number(to, load_number(from, source + bytes_of(from, i)) * scale, target + bytes_of(to, i));
        } else {
            cast_number(from, source + bytes_of(from, i), to, target + bytes_of(to, i), mode);
        }
    }
}

}  // namespace

void cast_number(DType from, const void* source, DType to, void* target, RoundMode mode) {
    if (from == DType::i64 && is_float(to)) {  // which a double does not hold
        int64_t whole = 0;
        std::memcpy(&whole, source, sizeof whole);
        return store_number(to, to_float(static_cast<long double>(whole), to, mode), target);
    }
    const double value = load_number(from, source);
    store_number(to, is_float(to) && from != to ? to_float(value, to, mode) : to_whole(value, mode), target);
}

void cast(const Extent& extent, const Operand& dst, const Operand& src, RoundMode mode) {
    Instruction instruction("Cast", PIPE_V);
    const DType from = src.tensor.type;
    const DType to = dst.tensor.type;
    const auto* found = std::find_if(std::begin(kConversions), std::end(kConversions),
                                     [&](const Conversion& one) { return one.from == from && one.to == to; });
    const Modes modes = found == std::end(kConversions) ? 0 : on_310p() ? found->on_310p : found->on_910b;
    if ((modes & only(mode)) == 0) {
        instruction.unsupported(text("%s to %s%s%s", name_of(from), name_of(to), modes == 0 ? "" : " with ",
                                     modes == 0 ? "" : name_of(mode)));
    }
    if (from == DType::i32 && to == DType::f16 && !core().registers.has_dequantise_scale) {
        report({"uninitialised_read", "Cast from int32_t to half multiplies by a scale that no SetDeqScale has set",
                instruction.site()});
    }
    if ((from == DType::i4 || to == DType::i4) && extent.set_mask && extent.mask.bits == nullptr &&
        extent.mask.lanes % 2 != 0) {
        instruction.broken_rule("needs an even count of int4b_t");
    }
    map_lanes(instruction, extent, dst, {&src}, [&](const uint8_t* const* sources, uint8_t* result, int64_t count) {
        cast_lanes(from, sources[0], to, result, count, mode);
        if (saturation()) saturate(to, result, count);
    });
}

void set_dequantise_scale(uint64_t bits) {
    core().registers.dequantise_scale = bits;
    core().registers.has_dequantise_scale = true;
}

void set_saturation(bool on) { core().registers.saturates = on; }
bool saturation() { return core().registers.saturates; }

}  // namespace npu_model
