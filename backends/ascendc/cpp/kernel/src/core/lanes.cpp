#include "core/lanes.h"

#include <algorithm>

#include "api/masks.h"

namespace npu_model {
namespace {

constexpr int64_t kMostRepeats = 255;
constexpr uint64_t kAll = ~uint64_t{0};

uint64_t low_bits(int64_t count) { return count <= 0 ? 0 : count >= 64 ? kAll : (uint64_t{1} << count) - 1; }

int64_t lane_bytes(const Operand& operand, int64_t lanes) { return lanes * bits_of(operand.tensor.type) / 8; }

}  // namespace

void set_counter_mode(bool on) { core().registers.counter_mode = on; }

void set_mask_bits(uint64_t high, uint64_t low) {
    core().registers.mask[0] = low;
    core().registers.mask[1] = high;
}

void set_mask_lanes(int64_t lanes) {
    if (core().registers.counter_mode) return set_mask_bits(0, lanes);
    set_mask_bits(low_bits(lanes - 64), low_bits(lanes));
}

Lanes::Lanes(Instruction& instruction, const Extent& extent, DType widest)
    : instruction_(instruction), per_repeat_(std::min<int64_t>(128, kRepeat * 8 / bits_of(widest))) {
    if (core().is_cube) return;  // it skips the vector cores' part of a kernel
    Registers& registers = core().registers;
    const auto lanes = static_cast<int64_t>(extent.mask.lanes);
    if (extent.counted && extent.set_mask) {
        count_ = instruction.in_range("a count", lanes, 0, INT32_MAX) ? lanes : 0;
        registers.counter_mode = false;
        set_mask_bits(kAll, kAll);
    } else {
        if (extent.set_mask && extent.mask.bits != nullptr) {
            set_mask_bits(per_repeat_ > 64 ? extent.mask.bits[1] : 0, extent.mask.bits[0]);
        } else if (extent.set_mask) {
            // The documents give a mask that is too long the meaning of a full one.
            if (!registers.counter_mode && (lanes < 0 || lanes > per_repeat_)) {
                instruction.broken_rule(text("has %d lanes in a repeat, and is given a mask of %lld",
                                             static_cast<int>(per_repeat_), static_cast<long long>(lanes)),
                                        lanes > 0);
            }
            set_mask_lanes(lanes);
        }
        if (registers.counter_mode) count_ = static_cast<uint32_t>(registers.mask[0]);
    }
    if (count_ >= 0) {
        repeats_ = (count_ + per_repeat_ - 1) / per_repeat_;
        return;
    }
    instruction.in_range("a repeat count", extent.repeats, 0, kMostRepeats);
    mask_[0] = registers.mask[0] & low_bits(per_repeat_);
    mask_[1] = registers.mask[1] & low_bits(per_repeat_ - 64);
    repeats_ = (mask_[0] | mask_[1]) == 0 ? 0 : extent.repeats & kMostRepeats;
}

Batch Lanes::repeat(int64_t index) const {
    if (count_ >= 0) return {index, std::min(per_repeat_, count_ - index * per_repeat_), true, {kAll, kAll}};
    const int64_t lanes = mask_[1] != 0 ? 128 - __builtin_clzll(mask_[1]) : 64 - __builtin_clzll(mask_[0]);
    return {index, lanes, mask_[0] == low_bits(lanes) && mask_[1] == low_bits(lanes - 64), {mask_[0], mask_[1]}};
}

int64_t Lanes::offset_of(const Operand& operand, int64_t repeat, int64_t lane) const {
    const int64_t step = operand.repeat_stride == Operand::kPacked
                             ? lane_bytes(operand, per_repeat_)
                             : (operand.repeat_stride & operand.widest_stride) * kBlock;
    const int64_t byte = lane_bytes(operand, lane);
    return repeat * step + byte / kBlock * operand.block_stride * kBlock + byte % kBlock;
}

bool Lanes::is_packed(const Operand& operand) const {
    return operand.block_stride == 1 && (repeats_ == 1 || offset_of(operand, 1, 0) == lane_bytes(operand, per_repeat_));
}

int64_t Lanes::span_of(const Operand& operand) const {
    int64_t span = 0;
    for (int64_t index = std::max<int64_t>(0, repeats_ - 2); index < repeats_; ++index) {
        span = std::max(span, offset_of(operand, index, repeat(index).lanes - 1) + bytes_of(operand.tensor.type));
    }
    return span;
}

bool Lanes::overruns(const Operand& operand) const {
    const Local& tensor = operand.tensor;
    if (tensor.buffer >= core().buffers.size()) return false;
    const Buffer& buffer = core().buffers[tensor.buffer];
    return tensor.address + span_of(operand) > buffer.address + buffer.size;
}

void Lanes::for_each(std::initializer_list<const Operand*> operands, bool writes,
                     const std::function<void(const Batch&)>& visit) {
    if (repeats_ == 0) return;
    const Batch first = repeat(0);
    bool is_merged = first.all_on && first.lanes == per_repeat_;
    const Operand* result = writes ? *operands.begin() : nullptr;
    for (const Operand* const& operand : operands) {
        const bool is_result = writes && &operand == operands.begin();
        instruction_.aligned(operand->tensor, is_result ? "its destination" : "its source");
        if (repeats_ > 1 && operand->repeat_stride != Operand::kPacked) {
            instruction_.in_range("a repeat stride", operand->repeat_stride, 0, operand->widest_stride);
        }
        int64_t lowest = 0;
        while (!first.on(lowest)) ++lowest;
        const int64_t start = operand->block_stride == 0 ? 0 : offset_of(*operand, 0, lowest);
        instruction_.reaches(operand->tensor, start, span_of(*operand) - start, is_result ? "writes" : "reads");
        is_merged = is_merged && is_packed(*operand);
        if (result != nullptr && !is_result) {
            // Where one repeat overwrites what a later one reads, the order of repeats shows.
            const int64_t ahead = result->tensor.address - operand->tensor.address;
            const bool keeps_behind = ahead <= 0 && bits_of(result->tensor.type) <= bits_of(operand->tensor.type);
            is_merged = is_merged && (keeps_behind || ahead >= span_of(*operand) || -ahead >= span_of(*result));
        }
    }
    if (!is_merged) {
        for (int64_t index = 0; index < repeats_; ++index) visit(repeat(index));
        return;
    }
    const int64_t total = count_ >= 0 ? count_ : repeats_ * per_repeat_;
    for (int64_t done = 0; done < total; done += kBatchLanes) {
        visit({done / per_repeat_, std::min(kBatchLanes, total - done), true, {kAll, kAll}});
    }
}

// Calls `visit(offset in the tensor, offset in the batch, size)` for each stretch of lanes that are on.
template <typename Visit>
void Lanes::for_each_run(const Operand& operand, const Batch& batch, Visit visit) const {
    const int64_t per_block = kBlock * 8 / bits_of(operand.tensor.type);
    for (int64_t lane = 0; lane < batch.lanes;) {
        if (!batch.on(lane)) {
            ++lane;
            continue;
        }
        const int64_t limit =
            operand.block_stride == 1 ? batch.lanes : std::min(batch.lanes, round_up(lane + 1, per_block));
        int64_t end = batch.all_on ? limit : lane + 1;
        while (end < limit && batch.on(end)) ++end;
        visit(offset_of(operand, batch.repeat, lane), lane_bytes(operand, lane),
              bytes_of(operand.tensor.type, end - lane));
        lane = end;
    }
}

void Lanes::gather(const Operand& operand, const Batch& batch, Gathered& into) {
    if (batch.all_on && operand.block_stride == 1) {
        const Bytes bytes = instruction_.read(operand.tensor, offset_of(operand, batch.repeat, 0),
                                              bytes_of(operand.tensor.type, batch.lanes));
        into.data = bytes.data;
        into.junk = bytes.junk;
        into.has_junk = bytes.has_junk;
        return;
    }
    into = {into.data_copy, into.junk_copy, false, {}, {}};
    for_each_run(operand, batch, [&](int64_t offset, int64_t position, int64_t size) {
        const Bytes bytes = instruction_.read(operand.tensor, offset, size);
        Bytes{into.data_copy + position, into.junk_copy + position, size, false}.copy_from(bytes);
        into.has_junk |= bytes.has_junk;
    });
}

void Lanes::scatter(const Operand& operand, const Batch& batch, const uint8_t* data, const uint8_t* junk) {
    for_each_run(operand, batch, [&](int64_t offset, int64_t position, int64_t size) {
        const Bytes bytes = instruction_.write(operand.tensor, offset, size);
        std::memmove(bytes.data, data + position, size);
        if (junk == nullptr) return bytes.mark(false);
        std::memmove(bytes.junk, junk + position, size);
    });
}

void map_lanes(Instruction& instruction, const Extent& extent, const Operand& dst,
               std::initializer_list<const Operand*> sources, const LaneFunction& function,
               const JunkFunction& junk_function) {
    DType widest = dst.tensor.type;
    for (const Operand* source : sources)
        widest = bits_of(source->tensor.type) > bits_of(widest) ? source->tensor.type : widest;
    Lanes lanes(instruction, extent, widest);
    const auto source = [&](size_t index) { return sources.begin()[std::min(index, sources.size() - 1)]; };
    const auto visit = [&](const Batch& batch) {
        Gathered gathered[3];
        const uint8_t* data[3] = {};
        alignas(kBlock) uint8_t result[kBatchLanes * 8];
        uint8_t junk[kBatchLanes * 8];
        bool has_junk = false;
        for (size_t i = 0; i < sources.size(); ++i) {
            lanes.gather(*source(i), batch, gathered[i]);
            data[i] = gathered[i].data;
            has_junk |= gathered[i].has_junk;
        }
        function(data, result, batch.lanes);
        const DType type = dst.tensor.type;
        if (has_junk && junk_function != nullptr) {
            junk_function(gathered, junk, batch.lanes);
        } else if (has_junk) {
            std::memset(junk, 0, bytes_of(type, batch.lanes));
            for (size_t i = 0; i < sources.size(); ++i) {
                for (int64_t lane = 0; gathered[i].has_junk && lane < batch.lanes; ++lane) {
                    if (gathered[i].is_junk(source(i)->tensor.type, lane))
                        std::memset(junk + lane * bits_of(type) / 8, 0xFF, bytes_of(type));
                }
            }
        }
        lanes.scatter(dst, batch, result, has_junk ? junk : nullptr);
    };
    if (sources.size() == 0) return lanes.for_each({&dst}, true, std::cref(visit));
    lanes.for_each({&dst, source(0), source(1), source(2)}, true, std::cref(visit));
}

}  // namespace npu_model
