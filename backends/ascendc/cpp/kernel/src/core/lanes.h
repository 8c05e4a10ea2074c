// How a vector instruction walks its operands: masks, repeats and strides.
#pragma once

#include <functional>
#include <initializer_list>

#include "core/instruction.h"

namespace npu_model {

constexpr int64_t kBatchLanes = 2048;

// Lanes that are worked on together: one repeat, or several where all of their lanes are on and lie end to end.
struct Batch {
    int64_t repeat;  // the first
    int64_t lanes;   // up to the last that is on
    bool all_on;
    uint64_t mask[2];

    bool on(int64_t lane) const { return all_on || (mask[lane / 64] >> (lane % 64) & 1U) != 0; }
};

// An operand's lanes in a batch, end to end. Lanes that are off hold anything.
struct Gathered {
    const uint8_t* data;
    const uint8_t* junk;
    bool has_junk;

    // Whether any bit of this lane is junk.
    bool is_junk(DType type, int64_t lane) const {
        return has_junk && any_set(junk + lane * bits_of(type) / 8, bytes_of(type));
    }

    alignas(kBlock) uint8_t data_copy[kRepeat];
    uint8_t junk_copy[kRepeat];
};

class Lanes {
public:
    // Applies `extent` to the core's mask register. A repeat holds 256 bytes of the widest type.
    Lanes(Instruction& instruction, const Extent& extent, DType widest);

    int64_t per_repeat() const { return per_repeat_; }
    int64_t repeats() const { return repeats_; }
    // The repeat with this index, alone.
    Batch repeat(int64_t index) const;
    // Whether its lanes that are on run past the end of its buffer.
    bool overruns(const Operand& operand) const;
    // Checks the operands' alignment, strides and bounds, and visits the batches in order. The first operand is the
    // result, if `writes`.
    void for_each(std::initializer_list<const Operand*> operands, bool writes,
                  const std::function<void(const Batch&)>& visit);

    void gather(const Operand& operand, const Batch& batch, Gathered& into);
    // Writes the lanes that are on. `junk` is null where there is none.
    void scatter(const Operand& operand, const Batch& batch, const uint8_t* data, const uint8_t* junk);

private:
    int64_t offset_of(const Operand& operand, int64_t repeat, int64_t lane) const;
    bool is_packed(const Operand& operand) const;
    int64_t span_of(const Operand& operand) const;
    template <typename Visit>
    void for_each_run(const Operand& operand, const Batch& batch, Visit visit) const;

    Instruction& instruction_;
    int64_t per_repeat_;
    int64_t repeats_ = 0;
    int64_t count_ = -1;  // in counter mode
    uint64_t mask_[2] = {};
};

// Makes `count` results from the raw elements of each source.
using LaneFunction = std::function<void(const uint8_t* const* sources, uint8_t* result, int64_t count)>;

// Makes the junk of `count` results. Without one, a lane is junk where any bit of a source's lane is.
using JunkFunction = std::function<void(const Gathered* sources, uint8_t* junk, int64_t count)>;

// A whole elementwise instruction, with up to three sources.
void map_lanes(Instruction& instruction, const Extent& extent, const Operand& dst,
               std::initializer_list<const Operand*> sources, const LaneFunction& function,
               const JunkFunction& junk_function = nullptr);

}  // namespace npu_model
