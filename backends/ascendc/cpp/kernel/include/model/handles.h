// What the headers' templates hand to the runtime in place of typed tensors and parameters.
#pragma once

#include "model/qualifiers.h"
#include "model/scalars.h"

namespace npu_model {

// A place in the unified buffer (UB).
struct Local {
    int64_t address = 0;
    uint32_t buffer = 0;  // the allocation that it must stay in; 0 where the tensor was never given one
    DType type = DType::u8;
};

constexpr uint32_t kAnyBuffer = UINT32_MAX;  // for a bare address, which may lie anywhere in UB

// A place in global memory.
struct Global {
    uint8_t* address = nullptr;
    int32_t region = -1;  // the tensor that it must stay in, where that is known
    DType type = DType::u8;
};

// A narrow field of a parameter structure. It keeps what it was given, so that a value which does not fit is seen.
template <typename T>
struct Field {
    int64_t given;

    template <typename U, std::enable_if_t<std::is_convertible_v<U, int64_t>, int> = 0>
    constexpr Field(U value) : given(static_cast<int64_t>(value)) {}
    constexpr operator T() const { return static_cast<T>(given); }
    constexpr Field& operator+=(int64_t other) { return *this = given + other; }
    constexpr Field& operator-=(int64_t other) { return *this = given - other; }
    constexpr Field& operator*=(int64_t other) { return *this = given * other; }
    constexpr Field& operator/=(int64_t other) { return *this = given / other; }
};

// A `mask` parameter in either form: a number of lanes, or an array with a bit for each.
struct Mask {
    uint64_t lanes = 0;
    const uint64_t* bits = nullptr;

    template <typename U, std::enable_if_t<std::is_convertible_v<U, uint64_t>, int> = 0>
    Mask(U count) : lanes(static_cast<uint64_t>(count)) {}
    Mask(const uint64_t* words) : bits(words) {}
};

// Which elements a vector instruction works on.
struct Extent {
    bool counted;   // the first `mask.lanes` elements, or else `repeats` repeats under `mask`
    bool set_mask;  // false where SetVectorMask has given the mask
    Mask mask;
    int64_t repeats;
};

inline Extent first(int64_t count, bool set_mask = true) { return {true, set_mask, count, 1}; }
inline Extent repeated(Mask mask, int64_t repeats, bool set_mask = true) { return {false, set_mask, mask, repeats}; }

// An operand of a vector instruction. Strides are in blocks of 32 bytes.
struct Operand {
    static constexpr int64_t kPacked = INT64_MIN;  // each repeat starts where the last one ended

    Local tensor;
    int64_t block_stride = 1;
    int64_t repeat_stride = kPacked;
    int64_t widest_stride = 255;  // that the field for the repeat stride holds
};

// Reports a parameter that lost bits on its way into its field.
void report_narrowed(const char* what, int64_t given, int bits);

template <typename T>
T fitted(const char* what, Field<T> field) {
    if (field.given != static_cast<T>(field)) report_narrowed(what, field.given, kBits<T>);
    return field;
}

// A repeat stride means nothing to a single repeat, so the runtime judges it.
template <typename B, typename R>
Operand strided(const Local& tensor, Field<B> block_stride, Field<R> repeat_stride) {
    return {tensor, fitted("a block stride", block_stride), repeat_stride.given, (int64_t{1} << kBits<R>)-1};
}

uint64_t tiling_key();

// Ends the launch: the kernel asked for something that the model cannot do.
[[noreturn]] void unmodelled(const char* what);

}  // namespace npu_model
