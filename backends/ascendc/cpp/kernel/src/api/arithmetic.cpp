// Floats are computed in fp32 and integers in 32 bits, and each result is rounded, or cut, once.
#include "api/arithmetic.h"

#include <algorithm>
#include <cmath>

#include "core/lanes.h"

namespace npu_model {
namespace {

using Op = Arithmetic;

constexpr Types kNumbers = {DType::i16, DType::f16, DType::i32, DType::f32};
constexpr Types kShorts = {DType::i16, DType::u16};
constexpr Types kIntegers = {DType::i16, DType::u16, DType::i32, DType::u32};
constexpr Types kReluTypes = {DType::f16, DType::i32, DType::f32};
constexpr Types kFusedReluTypes = {DType::i16, DType::f16, DType::f32};

struct Description {
    const char* name;
    Types sources;  // on a 910B
};

// In the order of Arithmetic.
constexpr Description kInstructions[] = {
    {"Exp", kHalfAndFloat},
    {"Ln", kHalfAndFloat},
    {"Abs", kHalfAndFloat},
    {"Reciprocal", kHalfAndFloat},
    {"Sqrt", kHalfAndFloat},
    {"Rsqrt", kHalfAndFloat},
    {"Relu", kReluTypes},
    {"Not", kShorts},
    {"Add", kNumbers},
    {"Sub", kNumbers},
    {"Mul", kNumbers},
    {"Div", kHalfAndFloat},
    {"Max", kNumbers},
    {"Min", kNumbers},
    {"And", kShorts},
    {"Or", kShorts},
    {"AddRelu", kFusedReluTypes},
    {"SubRelu", kFusedReluTypes},
    {"Adds", kNumbers},
    {"Muls", kNumbers},
    {"Maxs", kNumbers},
    {"Mins", kNumbers},
    {"LeakyRelu", kHalfAndFloat},
    {"ShiftLeft", kIntegers},
    {"ShiftRight", kIntegers},
    {"Axpy", kHalfAndFloat},
    {"MulAddDst", kHalfAndFloat},
    {"FusedMulAdd", kHalfAndFloat},
    {"MulAddRelu", kHalfAndFloat},
    {"MulCast", {DType::f16}},
    {"AddReluCast", kFusedReluTypes},
    {"SubReluCast", kFusedReluTypes},
    {"AddDeqRelu", {DType::i32}},
};

bool reads_result(Op op) {
    return op == Op::Axpy || op == Op::MulAddDst || op == Op::FusedMulAdd || op == Op::MulAddRelu;
}

// Among integers, no bit of the result depends on a higher bit of a source.
bool only_carries_upwards(Op op) {
    return op == Op::Add || op == Op::Adds || op == Op::Sub || op == Op::Mul || op == Op::Muls;
}

bool gives(Op op, DType from, DType to) {
    switch (op) {
        case Op::Axpy:
        case Op::MulAddDst:
            return to == from || to == DType::f32;
        case Op::MulCast:
            return to == DType::i8 || to == DType::u8;
        case Op::AddReluCast:
        case Op::SubReluCast:
            return to == (from == DType::f32 ? DType::f16 : DType::i8);
        case Op::AddDeqRelu:
            return to == DType::f16;
        default:
            return true;
    }
}

template <typename T>
struct Operands {
    const T* a;
    const T* b;
    const T* old;  // what the destination held
    T* __restrict result;
    int64_t count;

    template <typename Function>
    void each(Function function) const {
        const T* __restrict first = a;
        const T* __restrict second = b;
        T* __restrict out = result;
        for (int64_t i = 0, end = count; i < end; ++i) out[i] = function(first[i], second[i]);
    }
    template <typename Function>
    void fused(Function function) const {
        for (int64_t i = 0; i < count; ++i)
            result[i] = static_cast<T>(function(double{a[i]}, double{b[i]}, double{old[i]}));
    }
};

// The operations that floats and integers share. False for any other.
template <typename T>
bool compute_common(Op op, const Operands<T>& x) {
    switch (op) {
        case Op::Relu:
            x.each([](T a, T) { return larger(a, T{0}); });
            break;
        case Op::Add:
        case Op::Adds:
            x.each([](T a, T b) { return a + b; });
            break;
        case Op::Sub:
            x.each([](T a, T b) { return a - b; });
            break;
        case Op::Mul:
        case Op::Muls:
        case Op::MulCast:
            x.each([](T a, T b) { return a * b; });
            break;
        case Op::Max:
        case Op::Maxs:
            x.each([](T a, T b) { return larger(a, b); });
            break;
        case Op::Min:
        case Op::Mins:
            x.each([](T a, T b) { return smaller(a, b); });
            break;
        case Op::AddRelu:
        case Op::AddReluCast:
            x.each([](T a, T b) { return larger(a + b, T{0}); });
            break;
        case Op::SubRelu:
        case Op::SubReluCast:
            x.each([](T a, T b) { return larger(a - b, T{0}); });
            break;
        default:
            return false;
    }
    return true;
}

void compute(Op op, const Operands<float>& x) {
    if (compute_common(op, x)) return;
    switch (op) {
        case Op::Exp:
            return x.each([](float a, float) { return std::exp(a); });
        case Op::Ln:
            return x.each([](float a, float) { return std::log(a); });
        case Op::Abs:
            return x.each([](float a, float) { return std::fabs(a); });
        case Op::Reciprocal:
            return x.each([](float a, float) { return 1 / a; });
        case Op::Sqrt:
            return x.each([](float a, float) { return std::sqrt(a); });
        case Op::Rsqrt:
            return x.each([](float a, float) { return static_cast<float>(1 / std::sqrt(double{a})); });
        case Op::Div:
            return x.each([](float a, float b) { return a / b; });
        case Op::LeakyRelu:
            return x.each([](float a, float b) { return a > 0 ? a : a * b; });
        case Op::FusedMulAdd:
            return x.fused([](double a, double b, double old) { return a * old + b; });
        case Op::MulAddRelu:
            return x.fused([](double a, double b, double old) { return larger(a * old + b, 0.0); });
        default:
            return x.fused([](double a, double b, double old) { return a * b + old; });
    }
}

void compute(Op op, const Operands<int32_t>& x, DType type, bool rounded) {
    if (compute_common(op, x)) return;
    const bool is_signed = type == DType::i16 || type == DType::i32;
    const auto value = [is_signed](int32_t a) { return is_signed ? int64_t{a} : int64_t{static_cast<uint32_t>(a)}; };
    // A signed shift to the left keeps the sign bit.
    const int64_t kept = is_signed ? -(int64_t{1} << (bits_of(type) - 1)) : 0;
    switch (op) {
        case Op::Not:
            return x.each([](int32_t a, int32_t) { return ~a; });
        case Op::And:
            return x.each([](int32_t a, int32_t b) { return a & b; });
        case Op::Or:
            return x.each([](int32_t a, int32_t b) { return a | b; });
        case Op::ShiftLeft:
            return x.each([&](int32_t a, int32_t by) {
                return static_cast<int32_t>((static_cast<uint64_t>(a) << (by & 63) & ~kept) | (a & kept));
            });
        case Op::ShiftRight:
            return x.each([&](int32_t a, int32_t by) {
                const int64_t carry = rounded && is_signed && by > 0 ? value(a) >> ((by - 1) & 63) & 1 : 0;
                return static_cast<int32_t>((value(a) >> (by & 63)) + carry);
            });
        default:
            return x.each([](int32_t a, int32_t b) { return a + b; });
    }
}

class Computation {
public:
    Computation(Op op, const Operand& dst, const Operand& src, const Operand* second, const void* scalar, bool rounded)
        : op_(op),
          from_(src.tensor.type),
          to_(dst.tensor.type),
          has_second_(second != nullptr),
          scalar_(scalar),
          rounded_(rounded) {}

    void operator()(const uint8_t* const* sources, uint8_t* result, int64_t count) const {
        is_float(from_) ? run<float>(sources, result, count) : run<int32_t>(sources, result, count);
        if (core().registers.saturates) saturate(to_, result, count);
    }

    // Where junk goes bit by bit, or is cleared by what it meets.
    JunkFunction junk_flow() const {
        const int64_t size = bytes_of(to_);
        if (op_ == Op::Muls && !is_float(from_) && load_number(from_, scalar_) == 0) {
            return [size](const Gathered*, uint8_t* junk, int64_t count) { std::memset(junk, 0, count * size); };
        }
        if (op_ == Op::ShiftLeft || op_ == Op::ShiftRight) {
            return [this](const Gathered* sources, uint8_t* junk, int64_t count) {
                (*this)(&sources[0].junk, junk, count);
            };
        }
        if (op_ == Op::Not)
            return [size](const Gathered* sources, uint8_t* junk, int64_t count) {
                std::memcpy(junk, sources[0].junk, count * size);
            };
        if (!is_float(from_) && only_carries_upwards(op_)) {
            return [size, second = has_second_ ? 1 : 0](const Gathered* x, uint8_t* junk, int64_t count) {
                for (int64_t at = 0; at < count * size; at += size) {
                    uint32_t words[2] = {};
                    std::memcpy(&words[0], x[0].junk + at, size);
                    std::memcpy(&words[1], x[second].junk + at, size);
                    const uint32_t either = words[0] | words[1];
                    const uint32_t from_lowest = either | (0 - either);
                    std::memcpy(junk + at, &from_lowest, size);
                }
            };
        }
        if (op_ != Op::And && op_ != Op::Or) return nullptr;
        return [size, settles = op_ == Op::And ? 0x00 : 0xFF](const Gathered* x, uint8_t* junk, int64_t count) {
            for (int64_t i = 0; i < count * size; ++i) {
                const auto open = [&](const Gathered& one) { return one.junk[i] | (one.data[i] ^ settles); };
                junk[i] = (x[0].junk[i] | x[1].junk[i]) & open(x[0]) & open(x[1]);
            }
        };
    }

private:
    template <typename T>
    static const T* widened(DType type, const uint8_t* elements, T* spare, int64_t count) {
        if (bytes_of(type) == sizeof(T) && reinterpret_cast<uintptr_t>(elements) % sizeof(T) == 0)
            return reinterpret_cast<const T*>(elements);
        widen(type, elements, spare, count);
        return spare;
    }

    template <typename T>
    void run(const uint8_t* const* sources, uint8_t* result, int64_t count) const {
        T spare[4][kBatchLanes];
        const bool is_direct = from_ == to_ && bytes_of(to_) == sizeof(T);
        Operands<T> x{widened(from_, sources[0], spare[0], count), spare[1], nullptr,
                      is_direct ? reinterpret_cast<T*>(result) : spare[3], count};
        if (scalar_ != nullptr) {
            widen(from_, scalar_, spare[1], 1);
            std::fill_n(spare[1], count, T{spare[1][0]});
        } else {
            x.b = has_second_ ? widened(from_, sources[1], spare[1], count) : x.a;
        }
        if (reads_result(op_)) x.old = widened(to_, sources[has_second_ ? 2 : 1], spare[2], count);
        if constexpr (std::is_same_v<T, float>) {
            compute(op_, x);
        } else {
            compute(op_, x, from_, rounded_);
        }
        if (is_direct) return;
        if (from_ == to_ || (is_float(from_) && is_float(to_))) return narrow(to_, x.result, result, count);
        const bool is_scaled = op_ == Op::AddDeqRelu;
        const double scale = is_scaled ? from_bits16(DType::f16, core().registers.dequantise_scale) : 1;
        for (int64_t i = 0; i < count; ++i) {
            store_number(to_, is_scaled ? larger(x.result[i] * scale, 0.0) : std::rint(x.result[i]),
                         result + bytes_of(to_, i));
        }
    }

    Op op_;
    DType from_;
    DType to_;
    bool has_second_;
    const void* scalar_;
    bool rounded_;
};

void apply(Op op, const Extent& extent, const Operand& dst, const Operand& src, const Operand* second,
           const void* scalar, bool rounded) {
    const Description& description = kInstructions[static_cast<int>(op)];
    Instruction instruction(description.name, PIPE_V);
    const DType type = src.tensor.type;
    const bool is_shift = op == Op::ShiftLeft || op == Op::ShiftRight;
    instruction.takes(type, description.sources, is_shift ? kNoTypes : description.sources);
    if (!gives(op, type, dst.tensor.type))
        instruction.unsupported(text("%s to %s", name_of(type), name_of(dst.tensor.type)));
    if (is_shift) instruction.in_range("a shift", static_cast<int64_t>(load_number(type, scalar)), 0, bits_of(type));

    const Computation computation(op, dst, src, second, scalar, rounded);
    const auto map = [&](std::initializer_list<const Operand*> sources) {
        map_lanes(instruction, extent, dst, sources, std::cref(computation), computation.junk_flow());
    };
    if (second != nullptr) return reads_result(op) ? map({&src, second, &dst}) : map({&src, second});
    reads_result(op) ? map({&src, &dst}) : map({&src});
}

}  // namespace

void unary(Op op, const Extent& extent, const Operand& dst, const Operand& src) {
    apply(op, extent, dst, src, nullptr, nullptr, false);
}

void binary(Op op, const Extent& extent, const Operand& dst, const Operand& src0, const Operand& src1) {
    // A 910B takes words for these by count, and then counts their halves.
    const bool is_word = dst.tensor.type == DType::i32 || dst.tensor.type == DType::u32;
    if ((op == Op::And || op == Op::Or) && is_word && extent.counted && !on_310p()) {
        const auto halves = [](const Operand& x) { return Operand{{x.tensor.address, x.tensor.buffer, DType::u16}}; };
        return binary(op, extent, halves(dst), halves(src0), halves(src1));
    }
    apply(op, extent, dst, src0, &src1, nullptr, false);
}

void with_scalar(Op op, const Extent& extent, const Operand& dst, const Operand& src, const void* scalar,
                 bool rounded) {
    apply(op, extent, dst, src, nullptr, scalar, rounded);
}

void duplicate(const Extent& extent, const Operand& dst, const void* scalar) {
    constexpr Types kTypes = {DType::i16, DType::u16, DType::f16, DType::bf16, DType::i32, DType::u32, DType::f32};
    Instruction instruction("Duplicate", PIPE_V);
    instruction.takes(dst.tensor.type, kTypes, kTypes);
    const bool is_short = bits_of(dst.tensor.type) == 16;
    uint32_t word = 0;
    std::memcpy(&word, scalar, is_short ? 2 : 4);
    word |= is_short ? word << 16 : 0;
    map_lanes(instruction, extent, dst, {}, [&](const uint8_t* const*, uint8_t* result, int64_t count) {
        std::fill_n(reinterpret_cast<uint32_t*>(result), is_short ? (count + 1) / 2 : count, word);
    });
}

}  // namespace npu_model
