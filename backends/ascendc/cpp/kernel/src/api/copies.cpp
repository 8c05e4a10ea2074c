#include "api/copies.h"

#include <algorithm>
#include <cinttypes>

#include "core/lanes.h"

namespace npu_model {
namespace {

constexpr int64_t kMostBursts = 4095;
constexpr int64_t kLongestBurst = 2097151;

// Bytes on their way into UB.
Bytes staging(int64_t size) {
    static std::vector<uint8_t> memory;
    memory.resize(std::max<size_t>(memory.size(), 2 * size));
    return {memory.data(), memory.data() + size, size, false};
}

void repeat_value(const Bytes& target, const void* value, int64_t size) {
    for (int64_t i = 0; i < target.size; ++i) target.data[i] = static_cast<const uint8_t*>(value)[i % size];
    target.mark(false);
}

void load(Instruction& instruction, const Local& dst, int64_t dst_offset, const Global& src, int64_t src_offset,
          int64_t size) {
    const Bytes bytes = staging(size);
    instruction.read(src, src_offset, bytes);
    instruction.overwrite(dst, dst_offset, bytes);
}

void store(Instruction& instruction, Global dst, int64_t dst_offset, const Bytes& bytes) {
    const Registers& registers = core().registers;
    if (registers.atomic != Atomic::none) dst.type = registers.atomic_type;
    instruction.write(dst, dst_offset, bytes, merging(registers.atomic, dst.type));
}

// Each kind of core skips the copies that are for the other's memories.
bool is_own(const Local& tensor) {
    const Buffer* buffer = tensor.buffer < core().buffers.size() ? &core().buffers[tensor.buffer] : nullptr;
    const bool is_cubes = buffer != nullptr && memory_at(buffer->address) != Memory::ub;
    return is_cubes == core().is_cube || (buffer != nullptr && buffer->is_shared);
}

// The bias table takes floats, in units of two blocks, and the Fixpipe buffer takes units of four.
void copy_from_l1(const Local& dst, const Local& src, const Bursts& blocks) {
    const bool is_bias = memory_at(dst.address) == Memory::bias_table;
    Instruction instruction("DataCopy", is_bias ? PIPE_MTE1 : PIPE_FIX);
    if (!is_bias && memory_at(dst.address) != Memory::fixpipe) instruction.unsupported("those two memories");
    const int64_t unit = blocks.is_by_count ? kBlock : is_bias ? 2 * kBlock : 4 * kBlock;
    const int64_t growth = bytes_of(dst.type) / bytes_of(src.type);
    for (int64_t i = 0, length = blocks.length * unit; i < blocks.count; ++i) {
        // A last unit may reach past the values, and so past a buffer that holds only them.
        const int64_t from = i * (length + blocks.src_gap * kBlock);
        const Bytes source = instruction.read({src.address, kAnyBuffer, src.type}, from, length);
        const Bytes target = instruction.write({dst.address, kAnyBuffer, dst.type},
                                               i * (length * growth + blocks.dst_gap * unit), length * growth);
        if (growth == 1) {
            target.copy_from(source);
            continue;
        }
        widen(src.type, source.data, reinterpret_cast<float*>(target.data), length / 2);
        for (int64_t at = 0; at < target.size; ++at) target.junk[at] = source.junk[at / 2];
    }
}

// Checks the side in UB, whose bursts are `length` bytes every `step`. False where there is nothing to move.
bool fits(Instruction& instruction, const Local& tensor, int64_t count, int64_t length, int64_t step, bool writes) {
    if (!is_own(tensor)) return false;
    if (tensor.type == DType::bf16 && on_310p()) instruction.unsupported(name_of(tensor.type));
    instruction.in_range("blockCount", count, 0, kMostBursts);
    if (count == 0 || length == 0) return false;
    instruction.aligned(tensor, writes ? "its destination" : "its source");
    instruction.reaches(tensor, 0, (count - 1) * step + length, writes ? "writes" : "reads");
    return true;
}

void check_element_alignment(Instruction& instruction, const Global& tensor) {
    if (reinterpret_cast<uintptr_t>(tensor.address) % bytes_of(tensor.type) != 0) {
        instruction.broken_rule(text("needs its address in global memory at a multiple of the %d bytes of an element",
                                     static_cast<int>(bytes_of(tensor.type))));
    }
}

void check_padded(Instruction& instruction, DType type, int64_t length) {
    instruction.needs_910b();
    instruction.in_range("blockLen", length, 0, kLongestBurst);
    if (length % bytes_of(type) != 0) {
        instruction.broken_rule(text("needs blockLen, %" PRId64 ", to be a multiple of the %d bytes of an element",
                                     length, static_cast<int>(bytes_of(type))),
                                true);
    }
}

// The offsets, in elements, at which a tensor's slices start.
std::vector<int64_t> starts_of(const Slices& slices, uint32_t axes, int64_t length) {
    std::vector<int64_t> starts{0};
    int64_t step = 1;
    for (uint32_t axis = 0; axis < axes; ++axis) {
        const AscendC::SliceInfo& slice = slices.axes[axis];
        std::vector<int64_t> more;
        for (int64_t at = slice.startIndex; at <= slice.endIndex; at += (axis == 0 ? length : 1) + slice.stride) {
            for (const int64_t inner : starts) more.push_back(at * step + inner);
        }
        starts = std::move(more);
        step *= slice.shapeValue != 0 ? slice.shapeValue : slices.shape.shape[axis];
    }
    return starts;
}

}  // namespace

Bursts whole_blocks(DType type, int64_t count) {
    const int64_t bytes = bytes_of(type, count);
    if (bytes % kBlock != 0) {
        Instruction("DataCopy", PIPE_S)
            .broken_rule(text("moves whole blocks of 32 bytes, so it leaves out the last %d of %" PRId64 " bytes",
                              static_cast<int>(bytes % kBlock), bytes),
                         true);
    }
    return {1, bytes / kBlock, 0, 0, true};
}

void copy(const Local& dst, const Global& src, const Bursts& blocks) {
    Instruction instruction("DataCopy", PIPE_MTE2);
    const int64_t length = blocks.length * kBlock;
    const int64_t step = length + blocks.dst_gap * kBlock;
    if (!fits(instruction, dst, blocks.count, length, step, true)) return;
    check_element_alignment(instruction, src);
    for (int64_t i = 0; i < blocks.count; ++i)
        load(instruction, dst, i * step, src, i * (length + blocks.src_gap * kBlock), length);
}

void copy(const Global& dst, const Local& src, const Bursts& blocks) {
    Instruction instruction("DataCopy", PIPE_MTE3);
    const int64_t length = blocks.length * kBlock;
    const int64_t step = length + blocks.src_gap * kBlock;
    if (!fits(instruction, src, blocks.count, length, step, false)) return;
    check_element_alignment(instruction, dst);
    for (int64_t i = 0; i < blocks.count; ++i)
        store(instruction, dst, i * (length + blocks.dst_gap * kBlock), instruction.read(src, i * step, length));
}

void copy(const Local& dst, const Local& src, const Bursts& blocks) {
    if (!is_own(src)) return;
    if (core().is_cube) return copy_from_l1(dst, src, blocks);
    if (src.type != dst.type) unmodelled("DataCopy between two types in UB");
    Instruction instruction("DataCopy", PIPE_V);
    const int64_t length = blocks.length * kBlock;
    const int64_t src_step = length + blocks.src_gap * kBlock;
    const int64_t dst_step = length + blocks.dst_gap * kBlock;
    if (!fits(instruction, src, blocks.count, length, src_step, false)) return;
    fits(instruction, dst, blocks.count, length, dst_step, true);
    for (int64_t i = 0; i < blocks.count; ++i) {
        const Bytes bytes = instruction.read(src, i * src_step, length);
        instruction.write(dst, i * dst_step, length).copy_from(bytes);
    }
}

void copy_padded(const Local& dst, const Global& src, const Bursts& bytes, const Padding& padding) {
    Instruction instruction("DataCopyPad", PIPE_MTE2);
    check_padded(instruction, dst.type, bytes.length);
    const int64_t element = bytes_of(dst.type);
    instruction.in_range("leftPadding", padding.left, 0, kBlock / element);
    instruction.in_range("rightPadding", padding.right, 0, kBlock / element);
    const int64_t left = padding.left * element;
    const int64_t length = bytes.length == 0 ? 0 : round_up(left + bytes.length + padding.right * element, kBlock);
    const int64_t step = length + bytes.dst_gap * kBlock;
    if (!fits(instruction, dst, bytes.count, length, step, true)) return;

    const Registers& registers = core().registers;
    const void* value = padding.has_value ? padding.value : registers.has_pad_value ? &registers.pad_value : nullptr;
    for (int64_t i = 0; i < bytes.count; ++i) {
        const Bytes burst = staging(length);
        const Bytes before = burst.part(0, left);
        const Bytes after = burst.part(left + bytes.length, length - left - bytes.length);
        instruction.read(src, i * (bytes.length + bytes.src_gap), burst.part(left, bytes.length));
        if (padding.left == 0 && padding.right == 0) {  // the rest of the block repeats the first element
            for (int64_t at = bytes.length; at < length; ++at)
                burst.part(at, 1).copy_from(burst.part(at % std::min(element, bytes.length), 1));
        } else if (value != nullptr) {
            repeat_value(before, value, element);
            repeat_value(after, value, element);
        } else {
            instruction.makes_junk("pads with undefined values, since isPad is false");
            before.spoil();
            after.spoil();
        }
        instruction.overwrite(dst, i * step, burst);
    }
}

void copy_padded(const Global& dst, const Local& src, const Bursts& bytes) {
    Instruction instruction("DataCopyPad", PIPE_MTE3);
    check_padded(instruction, dst.type, bytes.length);
    const int64_t step = round_up(bytes.length, kBlock) + bytes.src_gap * kBlock;
    if (!fits(instruction, src, bytes.count, bytes.length, step, false)) return;
    for (int64_t i = 0; i < bytes.count; ++i)
        store(instruction, dst, i * (bytes.length + bytes.dst_gap), instruction.read(src, i * step, bytes.length));
}

void copy_to_fractals(const Local& dst, const Global& src, const AscendC::Nd2NzParams& params) {
    if (!is_own(dst)) return;
    Instruction instruction("DataCopy", PIPE_MTE2);
    instruction.aligned(dst, "its destination");
    const int64_t element = bytes_of(dst.type);
    const int64_t row_bytes = params.dValue * element;
    for (int64_t matrix = 0; matrix < params.ndNum; ++matrix) {
        for (int64_t row = 0; row < params.nValue; ++row) {
            for (int64_t at = 0; at < row_bytes; at += kBlock) {
                const Bytes block = staging(kBlock);
                std::memset(block.data, 0, 2 * kBlock);
                instruction.read(src, (matrix * params.srcNdMatrixStride + row * params.srcDValue) * element + at,
                                 block.part(0, std::min(kBlock, row_bytes - at)));
                instruction.overwrite(dst,
                                      matrix * params.dstNzMatrixStride * element + row * params.dstNzNStride * kBlock +
                                          at * params.dstNzC0Stride,
                                      block);
            }
        }
    }
}

void copy_from_fractals(const Global& dst, const Local& src, const AscendC::Nz2NdParamsFull& params) {
    if (!is_own(src)) return;
    constexpr int64_t kSide = 16;
    Instruction instruction("DataCopy", PIPE_MTE3);
    if (bits_of(src.type) != 16 && bits_of(src.type) != 32)
        instruction.unsupported(text("%s from the NZ format", name_of(src.type)));
    instruction.aligned(src, "its source");
    if (params.dValue % kSide != 0)
        instruction.broken_rule(text("needs dValue, %d, to be a multiple of 16", params.dValue));
    const int64_t element = bytes_of(dst.type);
    for (int64_t matrix = 0; matrix < params.ndNum; ++matrix) {
        for (int64_t row = 0; row < params.nValue; ++row) {
            for (int64_t column = 0; column + kSide <= params.dValue; column += kSide) {
                const int64_t from =
                    matrix * params.srcNdMatrixStride * kSide * kSide + column * params.srcNStride + row * kSide;
                const int64_t to = matrix * params.dstNdMatrixStride + row * params.dstDStride + column;
                store(instruction, dst, to * element, instruction.read(src, from * element, kSide * element));
            }
        }
    }
}

void copy_slices(const Local& ub, const Global& global, bool to_ub, const Slices& in_ub, const Slices& in_global,
                 uint32_t axes) {
    if (!is_own(ub)) return;
    Instruction instruction("DataCopy", to_ub ? PIPE_MTE2 : PIPE_MTE3);
    if (!instruction.in_range("dimValue", axes, 1, AscendC::K_MAX_DIM)) return;
    const int64_t element = bytes_of(ub.type);
    const int64_t length = in_global.axes[0].burstLen * kBlock;
    if (!instruction.in_range("burstLen", length / kBlock, 1, UINT16_MAX)) return;
    const std::vector<int64_t> ub_starts = starts_of(in_ub, axes, length / element);
    const std::vector<int64_t> global_starts = starts_of(in_global, axes, length / element);
    if (ub_starts.size() != global_starts.size()) {
        return instruction.broken_rule(
            text("has %zu slices in UB and %zu in global memory", ub_starts.size(), global_starts.size()));
    }
    for (size_t i = 0; i < ub_starts.size(); ++i) {
        const int64_t offset = ub_starts[i] * element;
        instruction.aligned({ub.address + offset, ub.buffer}, "each slice");
        if (to_ub) {
            load(instruction, ub, offset, global, global_starts[i] * element, length);
        } else {
            store(instruction, global, global_starts[i] * element, instruction.read(ub, offset, length));
        }
    }
}

void copy_lanes(const Extent& extent, const Operand& dst, const Operand& src) {
    Instruction instruction("Copy", PIPE_V);
    instruction.takes(dst.tensor.type,
                      {DType::i16, DType::u16, DType::f16, DType::bf16, DType::i32, DType::u32, DType::f32}, kNoTypes);
    const int64_t element = bytes_of(dst.tensor.type);
    const auto data = [&](const uint8_t* const* sources, uint8_t* result, int64_t count) {
        std::memcpy(result, sources[0], count * element);
    };
    const auto junk = [&](const Gathered* sources, uint8_t* result, int64_t count) {
        std::memcpy(result, sources[0].junk, count * element);
    };
    if (!core().registers.counter_mode) return map_lanes(instruction, extent, dst, {&src}, data, junk);

    // In counter mode, and for this instruction alone, the count is that of each repeat.
    if (extent.set_mask)
        set_mask_lanes(static_cast<int64_t>(extent.mask.bits != nullptr ? extent.mask.bits[0] : extent.mask.lanes));
    instruction.in_range("a repeat count", extent.repeats, 0, UINT8_MAX);
    const auto row = [](const Operand& operand, int64_t index) {
        Operand one{operand.tensor, operand.block_stride, operand.block_stride * kRepeat / kBlock, INT64_MAX};
        one.tensor.address += index * operand.repeat_stride * kBlock;
        return one;
    };
    for (int64_t index = 0; index < (extent.repeats & UINT8_MAX); ++index) {
        const Operand source = row(src, index);
        map_lanes(instruction, repeated(0, 1, false), row(dst, index), {&source}, data, junk);
    }
}

void set_pad_value(const void* value, size_t size) {
    Registers& registers = core().registers;
    registers.has_pad_value = true;
    std::memcpy(&registers.pad_value, value, std::min(size, sizeof registers.pad_value));
}

void fill_global(const Global& dst, int64_t count, const void* value) {
    constexpr int64_t kPiece = 1 << 16;
    if (core().is_cube) return;
    Instruction instruction("InitGlobalMemory", PIPE_MTE3);
    const int64_t size = bytes_of(dst.type, count);
    const Bytes bytes = staging(std::min(size, kPiece));
    repeat_value(bytes, value, bytes_of(dst.type));
    for (int64_t done = 0; done < size && !run().faults.has("out_of_bounds_write", instruction.site());
         done += kPiece) {
        store(instruction, dst, done, bytes.part(0, std::min(kPiece, size - done)));
    }
    core().order.barrier(PIPE_ALL);  // it works through UB, and waits for its own copies
}

}  // namespace npu_model
