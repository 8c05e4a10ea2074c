#include "api/compare.h"

#include <algorithm>
#include <cinttypes>

#include "core/lanes.h"

namespace npu_model {
namespace {

using AscendC::CMPMODE;
using AscendC::SELMODE;

constexpr int64_t kRegisterBytes = 16;

bool bit(const uint8_t* bits, int64_t index) { return (bits[index / 8] >> (index % 8) & 1U) != 0; }

Bytes compare_register() {
    Registers& registers = core().registers;
    auto* junk = reinterpret_cast<uint8_t*>(registers.compare_junk);
    return {reinterpret_cast<uint8_t*>(registers.compare_mask), junk, kRegisterBytes, any_set(junk, kRegisterBytes)};
}

template <typename T>
void compare_lanes(DType type, const uint8_t* first, const uint8_t* second, bool is_scalar, CMPMODE mode, int64_t count,
                   uint8_t* bits) {
    T a[kBatchLanes];
    T b[kBatchLanes];
    uint8_t holds[kBatchLanes];
    std::fill(holds + count, holds + round_up(count, 8), 0);
    widen(type, first, a, count);
    widen(type, second, b, is_scalar ? 1 : count);
    if (is_scalar) std::fill_n(b, count, T{b[0]});
    const auto each = [&](auto relation) {
        for (int64_t i = 0; i < count; ++i) holds[i] = relation(a[i], b[i]);
    };
    switch (mode) {
        case CMPMODE::LT:
            each(std::less<>());
            break;
        case CMPMODE::GT:
            each(std::greater<>());
            break;
        case CMPMODE::EQ:
            each(std::equal_to<>());
            break;
        case CMPMODE::LE:
            each(std::less_equal<>());
            break;
        case CMPMODE::GE:
            each(std::greater_equal<>());
            break;
        default:
            each(std::not_equal_to<>());
    }
    for (int64_t i = 0; i < count; i += 8) {
        uint64_t eight = 0;
        std::memcpy(&eight, holds + i, sizeof eight);
        bits[i / 8] = eight * 0x0102040810204080U >> 56;  // gathers the low bit of each byte
    }
}

template <typename T>
void choose(const uint8_t* bits, const uint8_t* first, const uint8_t* second, bool is_scalar, int64_t count,
            uint8_t* result) {
    const auto* a = reinterpret_cast<const T*>(first);
    const auto* b = reinterpret_cast<const T*>(second);
    for (int64_t i = 0; i < count; ++i) {
        const auto keep = static_cast<T>(-static_cast<T>(bit(bits, i)));
        reinterpret_cast<T*>(result)[i] = (a[i] & keep) | (b[is_scalar ? 0 : i] & ~keep);
    }
}

// The instruction has no mask: it works on whole repeats.
Extent whole_repeats(Instruction& instruction, const Extent& extent, int64_t per_repeat) {
    const Registers& registers = core().registers;
    const bool is_counted = extent.counted || registers.counter_mode;
    if (!is_counted) {
        instruction.in_range("a repeat count", extent.repeats, 0, UINT8_MAX);
        return first((extent.repeats & UINT8_MAX) * per_repeat);
    }
    const auto count = static_cast<int64_t>(extent.set_mask ? extent.mask.lanes : registers.mask[0]);
    if (!extent.counted) return first(round_up(count, per_repeat));
    if (count % per_repeat != 0) {
        instruction.broken_rule(
            text("works on whole repeats of %" PRId64 " elements, so it leaves out the last %" PRId64 " of %" PRId64,
                 per_repeat, count % per_repeat, count),
            true);
    }
    return first(count / per_repeat * per_repeat);
}

// Lanes that a mask was meant to leave out may lie past a buffer. Reading them does no harm unless their bits are
// used, so there the mask is followed, and those bits are junk.
Lanes compared_lanes(Instruction& instruction, const Extent& extent, const Operand& first, const Operand& second) {
    const DType type = first.tensor.type;
    const Registers before = core().registers;
    const Lanes whole(instruction, whole_repeats(instruction, extent, kRepeat / bytes_of(type)), type);
    core().registers = before;
    if (extent.counted || before.counter_mode || !(whole.overruns(first) || whole.overruns(second))) return whole;
    const Lanes masked(instruction, extent, type);
    core().registers = before;
    return masked.repeats() > 0 ? masked : whole;
}

}  // namespace

void compare(const Extent& extent, const Local* bits, const Operand& src0, const Second& src1, CMPMODE mode) {
    Instruction instruction(src1.tensor != nullptr ? "Compare" : "Compares", PIPE_V);
    const DType type = src0.tensor.type;
    instruction.takes(type, {DType::f16, DType::f32, DType::i32}, kHalfAndFloat);
    if (type == DType::i32 && mode != CMPMODE::EQ) instruction.unsupported("int32_t in any mode but EQ");
    const Operand& second = src1.tensor != nullptr ? *src1.tensor : src0;
    Lanes lanes = compared_lanes(instruction, extent, src0, second);
    if (bits != nullptr && lanes.repeats() > 0) {
        instruction.aligned(*bits, "its destination");
        instruction.reaches(*bits, 0, lanes.repeats() * lanes.per_repeat() / 8, "writes");
    }
    lanes.for_each({&src0, &second}, false, [&](const Batch& batch) {
        Gathered a;
        Gathered b;
        lanes.gather(src0, batch, a);
        b.data = static_cast<const uint8_t*>(src1.scalar);
        b.has_junk = false;
        if (src1.tensor != nullptr) lanes.gather(*src1.tensor, batch, b);
        uint8_t data[kBatchLanes / 8] = {};
        uint8_t junk[kBatchLanes / 8] = {};
        (is_float(type) ? compare_lanes<float> : compare_lanes<int32_t>)(type, a.data, b.data, src1.tensor == nullptr,
                                                                         mode, batch.lanes, data);
        for (int64_t i = 0; (a.has_junk || b.has_junk) && i < batch.lanes; ++i)
            junk[i / 8] |= (a.is_junk(type, i) || b.is_junk(type, i) ? 1 : 0) << (i % 8);
        const int64_t count = round_up(batch.lanes, lanes.per_repeat());
        if (!batch.all_on || batch.lanes != count) {
            instruction.makes_junk("ignores its mask, and compares lanes past the end of a buffer");
            for (int64_t i = 0; i < count; ++i) junk[i / 8] |= (i < batch.lanes && batch.on(i) ? 0 : 1) << (i % 8);
        }
        const Bytes result{data, junk, count / 8, false};
        if (bits != nullptr)
            return instruction.write(*bits, batch.repeat * lanes.per_repeat() / 8, result.size).copy_from(result);
        Bytes{compare_register().data, compare_register().junk, result.size, false}.copy_from(result);
    });
}

void select(const Extent& extent, const Operand& dst, const Local* bits, const Operand& src0, const Second& src1,
            SELMODE mode) {
    Instruction instruction("Select", PIPE_V);
    const DType type = dst.tensor.type;
    const int64_t size = bytes_of(type);
    instruction.takes(type, kHalfAndFloat, kHalfAndFloat);
    const bool is_scalar = src1.tensor == nullptr;
    if (is_scalar != (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE)) {
        instruction.broken_rule(is_scalar ? "is given a scalar, which needs VSEL_TENSOR_SCALAR_MODE"
                                          : "is given two tensors with VSEL_TENSOR_SCALAR_MODE");
    }
    const bool repeats_bits = mode == SELMODE::VSEL_CMPMASK_SPR;
    const Bytes held = compare_register();
    // In the form without bits, the register of the two-tensor mode holds their address.
    const Local addressed{static_cast<uint32_t>(core().registers.compare_mask[0]), kAnyBuffer};
    bits = bits != nullptr || repeats_bits ? bits : &addressed;
    if (bits != nullptr) instruction.aligned(*bits, "its mask");
    if (held.has_junk && (bits == nullptr || (is_scalar && src1.scalar == nullptr)))
        instruction.makes_junk("uses a compare register that holds junk");

    Lanes lanes(instruction, extent, type);
    const int64_t bytes_per_repeat = lanes.per_repeat() / 8;
    lanes.for_each({&dst, &src0, is_scalar ? &src0 : src1.tensor}, true, [&](const Batch& batch) {
        const int64_t needed = (batch.lanes + 7) / 8;
        const Bytes chosen = bits == nullptr
                                 ? held
                                 : instruction.read(*bits, repeats_bits ? 0 : batch.repeat * bytes_per_repeat,
                                                    repeats_bits ? std::min(needed, bytes_per_repeat) : needed);
        uint8_t which[kBatchLanes / 8];
        uint8_t unknown[kBatchLanes / 8];
        for (int64_t i = 0; i < needed; ++i) {
            which[i] = chosen.data[repeats_bits ? i % bytes_per_repeat : i];
            unknown[i] = chosen.junk[repeats_bits ? i % bytes_per_repeat : i];
        }
        constexpr uint8_t kClean[sizeof(float)] = {};
        Gathered a;
        Gathered b;
        lanes.gather(src0, batch, a);
        if (is_scalar) {
            b.data = src1.scalar != nullptr ? static_cast<const uint8_t*>(src1.scalar) : held.data;
            b.junk = src1.scalar != nullptr ? kClean : held.junk;
            b.has_junk = any_set(b.junk, size);
        } else {
            lanes.gather(*src1.tensor, batch, b);
        }
        alignas(kBlock) uint8_t data[kBatchLanes * sizeof(float)];
        alignas(kBlock) uint8_t junk[kBatchLanes * sizeof(float)];
        const auto pick = size == 2 ? choose<uint16_t> : choose<uint32_t>;
        pick(which, a.data, b.data, is_scalar, batch.lanes, data);
        const bool has_junk = a.has_junk || b.has_junk || chosen.has_junk;
        if (has_junk) pick(which, a.junk, b.junk, is_scalar, batch.lanes, junk);
        for (int64_t i = 0; chosen.has_junk && i < batch.lanes; ++i) {
            if (bit(unknown, i)) std::memset(junk + i * size, 0xFF, size);
        }
        lanes.scatter(dst, batch, data, has_junk ? junk : nullptr);
    });
}

void load_compare_register(const Local& src) {
    Instruction instruction("SetCmpMask", PIPE_V);
    instruction.aligned(src, "its source");
    compare_register().copy_from(instruction.read(src, 0, kRegisterBytes));
}

void store_compare_register(const Local& dst) {
    Instruction instruction("GetCmpMask", PIPE_V);
    instruction.aligned(dst, "its destination");
    if (compare_register().has_junk) instruction.makes_junk("copies a compare register that holds junk");
    instruction.write(dst, 0, kRegisterBytes).copy_from(compare_register());
}

}  // namespace npu_model
