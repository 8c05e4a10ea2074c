// What the scalar unit does to memory.
#include "api/scalar.h"

#include <algorithm>

#include "api/atomics.h"
#include "core/instruction.h"

namespace npu_model {
namespace {

// A scalar on its way to or from memory.
class Value {
public:
    explicit Value(size_t size, const void* from = nullptr)
        : memory_(2 * size), bytes_{memory_.data(), memory_.data() + size, static_cast<int64_t>(size), false} {
        if (from != nullptr) std::memcpy(bytes_.data, from, size);
    }
    Bytes& bytes() { return bytes_; }

private:
    std::vector<uint8_t> memory_;
    Bytes bytes_;
};

int64_t offset_of(int64_t index, size_t size) { return index * static_cast<int64_t>(size); }

void load(Instruction& instruction, const Global& tensor, int64_t offset, size_t size, void* value) {
    Value loaded(size);
    loaded.bytes().has_junk = instruction.read(tensor, offset, loaded.bytes());
    instruction.give_to_scalar(loaded.bytes(), value);
}

template <typename T>
void combine(Atomic mode, void* target, const void* operand) {
    T old;
    T given;
    std::memcpy(&old, target, sizeof old);
    std::memcpy(&given, operand, sizeof given);
    old = mode == Atomic::add ? old + given : mode == Atomic::max ? larger(old, given) : smaller(old, given);
    std::memcpy(target, &old, sizeof old);
}

}  // namespace

void load_scalar(const Local& tensor, int64_t index, size_t size, void* value) {
    Instruction instruction("GetValue", PIPE_S);
    if (tensor.type != DType::i4) {
        return instruction.give_to_scalar(
            instruction.read(tensor, offset_of(static_cast<int32_t>(index), size), offset_of(1, size)), value);
    }
    auto& nibble = *static_cast<int8_t*>(value);
    instruction.give_to_scalar(instruction.read(tensor, index / 2, 1), &nibble);
    nibble = static_cast<int8_t>(static_cast<int8_t>(nibble << (index % 2 == 0 ? 4 : 0)) >> 4);
}

void store_scalar(const Local& tensor, int64_t index, size_t size, const void* value) {
    Instruction instruction("SetValue", PIPE_S);
    if (tensor.type != DType::i4) {
        const Bytes bytes = instruction.write(tensor, offset_of(static_cast<int32_t>(index), size), offset_of(1, size));
        std::memcpy(bytes.data, value, size);
        return bytes.mark(false);
    }
    const Bytes byte = instruction.write(tensor, index / 2, 1);
    const int shift = index % 2 == 0 ? 0 : 4;
    *byte.data = (*byte.data & ~(15 << shift)) | (*static_cast<const uint8_t*>(value) & 15) << shift;
    *byte.junk &= ~(15 << shift);
}

void load_scalar(const Global& tensor, int64_t index, size_t size, void* value) {
    Instruction instruction("GetValue", PIPE_S);
    load(instruction, tensor, offset_of(index, size), size, value);
}

void store_scalar(const Global& tensor, int64_t index, size_t size, const void* value) {
    Instruction("SetValue", PIPE_S).write(tensor, offset_of(index, size), Value(size, value).bytes());
}

void store_past_cache(void* address, size_t size, const void* value) {
    Instruction instruction("WriteGmByPassDCache", PIPE_S);
    instruction.bypass_cache();
    instruction.write({static_cast<uint8_t*>(address), region_at(address)}, 0, Value(size, value).bytes());
}

uint8_t* host_address(const Local& tensor) { return core().storage.ub + tensor.address; }

uint8_t* element_address(const Local& tensor, int64_t index, size_t size) {
    const int64_t offset = offset_of(static_cast<int32_t>(index), size);
    Instruction("operator()", PIPE_S).reaches(tensor, offset, offset_of(1, size), "reaches");
    return host_address(tensor) + offset;
}

void set_atomic(Atomic mode) { core().registers.atomic = mode; }

void set_atomic_type(DType type) {
    Instruction instruction("an atomic copy", PIPE_S);
    instruction.takes(type, {DType::i8, DType::i16, DType::f16, DType::bf16, DType::i32, DType::f32},
                      {DType::i16, DType::f16, DType::f32});
    if (core().registers.atomic == Atomic::max || core().registers.atomic == Atomic::min) instruction.needs_910b();
    core().registers.atomic_type = type;
}

// Each one follows all that came before it at the same address, so a counter or a lock orders what it guards.
void scalar_atomic(Atomic mode, const Global& place, void* value, const void* expected) {
    Instruction instruction("a scalar atomic", PIPE_S);
    instruction.takes(place.type, {DType::i32, DType::u32, DType::f32, DType::i64, DType::u64}, kNoTypes);
    Signal& earlier = run().atomics[place.address];
    instruction.notice_repetition(place.address);
    core().order.receive(earlier);
    const auto size = static_cast<size_t>(bytes_of(place.type));
    instruction.write(place, 0, Value(size, value).bytes(), [&](uint8_t* target, const uint8_t* operand, int64_t) {
        std::memcpy(value, target, size);
        if (mode == Atomic::exchange || mode == Atomic::compare_and_swap) {
            if (expected == nullptr || std::memcmp(target, expected, size) == 0) std::memcpy(target, operand, size);
            return;
        }
        switch (place.type) {
            case DType::i32:
                return combine<int32_t>(mode, target, operand);
            case DType::u32:
                return combine<uint32_t>(mode, target, operand);
            case DType::i64:
                return combine<int64_t>(mode, target, operand);
            case DType::u64:
                return combine<uint64_t>(mode, target, operand);
            default:
                return combine<float>(mode, target, operand);
        }
    });
    join(earlier, core().order.publish(PIPE_S));
}

}  // namespace npu_model
