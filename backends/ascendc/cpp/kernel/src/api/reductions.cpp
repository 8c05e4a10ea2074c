// Sums go as a binary tree, and every addition rounds to the elements' type.
#include "api/reductions.h"

#include <algorithm>
#include <cmath>

#include "core/lanes.h"

namespace npu_model {
namespace {

using AscendC::ReduceOrder;
using AscendC::ReduceType;

constexpr int64_t kMostLanes = 128;
constexpr int64_t kMostRepeats = 255;

struct Partial {
    float value = 0;
    uint32_t index = 0;
    bool is_junk = false;
    bool exists = false;  // some lane was on
};

class Reducer {
public:
    Reducer(ReduceType how, DType type) : how_(how), type_(type) {}

    // Among equal extremes the first wins.
    Partial combined(const Partial& a, const Partial& b) const {
        if (!a.exists || !b.exists) return a.exists ? a : b;
        Partial result = how_ != ReduceType::SUM && beats(b.value, a.value) ? b : a;
        if (how_ == ReduceType::SUM) result.value = rounded(a.value + b.value);
        result.is_junk = a.is_junk || b.is_junk;
        return result;
    }

    Partial tree(Partial* parts, int64_t count) const {
        for (; count > 1; count = (count + 1) / 2) {
            for (int64_t i = 0; i < count; i += 2)
                parts[i / 2] = i + 1 < count ? combined(parts[i], parts[i + 1]) : parts[i];
        }
        return parts[0];
    }

    // Adds a result for each group of `width` lanes, in order, with indices that count from the start of a repeat.
    void reduce(Lanes& lanes, const Operand& src, int64_t width, std::vector<Partial>& results) const {
        lanes.for_each({&src}, false, [&](const Batch& batch) {
            Gathered gathered;
            lanes.gather(src, batch, gathered);
            float values[kBatchLanes];
            widen(type_, gathered.data, values, batch.lanes);
            for (int64_t start = 0; start < round_up(batch.lanes, lanes.per_repeat()); start += width) {
                Partial parts[kMostLanes];
                const int64_t count = std::clamp<int64_t>(batch.lanes - start, 0, width);
                for (int64_t i = 0, lane = start; i < count; ++i, ++lane) {
                    parts[i] = {values[lane], static_cast<uint32_t>(i), gathered.is_junk(type_, lane), batch.on(lane)};
                }
                results.push_back(tree(parts, count));
            }
        });
    }

private:
    bool beats(float a, float b) const {
        return std::isnan(a) ? !std::isnan(b) : how_ == ReduceType::MAX ? a > b : a < b;
    }

    float rounded(float value) const {
        if (type_ == DType::f32) return value;
        uint16_t bits = to_bits16(type_, value);
        if (core().registers.saturates) saturate(type_, reinterpret_cast<uint8_t*>(&bits), 1);
        return from_bits16(type_, bits);
    }

    ReduceType how_;
    DType type_;
};

int64_t size_of(ReduceOrder order, DType type) {
    if (order == ReduceOrder::ORDER_ONLY_INDEX) return sizeof(uint32_t);
    return bytes_of(type, order == ReduceOrder::ORDER_ONLY_VALUE ? 1 : 2);
}

void store(Instruction& instruction, const Local& dst, int64_t offset, ReduceOrder order, const Partial& result) {
    const Bytes bytes = instruction.write(dst, offset, size_of(order, dst.type));
    const int64_t element = order == ReduceOrder::ORDER_ONLY_INDEX ? bytes.size : bytes_of(dst.type);
    const int64_t last = bytes.size - element;
    const bool is_index_first = order == ReduceOrder::ORDER_INDEX_VALUE;
    if (order != ReduceOrder::ORDER_ONLY_INDEX)
        narrow(dst.type, &result.value, bytes.data + (is_index_first ? last : 0), 1);
    if (order != ReduceOrder::ORDER_ONLY_VALUE)
        std::memcpy(bytes.data + (is_index_first ? 0 : last), &result.index, element);
    bytes.mark(result.is_junk);
}

// The result over all repeats, which the scalar unit can ask for.
Partial overall(const Reducer& reducer, std::vector<Partial> repeats, DType type, bool in_order) {
    Partial total;
    for (size_t i = 0; i < repeats.size(); ++i) {
        repeats[i].index += i * kRepeat / bytes_of(type);
        if (in_order) total = reducer.combined(total, repeats[i]);
    }
    if (!in_order) total = reducer.tree(repeats.data(), static_cast<int64_t>(repeats.size()));
    Registers& registers = core().registers;
    registers.result = uint64_t{total.index} << 32;
    narrow(type, &total.value, &registers.result, 1);
    registers.result_is_junk = total.is_junk;
    return total;
}

}  // namespace

void reduce_groups(const Reduction& how, const Extent& extent, const Local& dst, const Local& src,
                   const ReductionStrides& strides) {
    Instruction instruction(how.name, PIPE_V);
    const DType type = src.type;
    instruction.takes(type, kHalfAndFloat, kHalfAndFloat);
    if (dst.type != type) instruction.unsupported(text("%s to %s", name_of(type), name_of(dst.type)));
    if (how.group == Group::pair && how.type != ReduceType::SUM) instruction.unsupported("any reduction but a sum");
    const bool has_order = how.group == Group::repeat && how.type != ReduceType::SUM;
    const ReduceOrder order = has_order ? how.order : ReduceOrder::ORDER_ONLY_VALUE;
    if (has_order && on_310p() && order >= ReduceOrder::ORDER_ONLY_VALUE)
        instruction.unsupported("a value or an index alone");

    Lanes lanes(instruction, extent, type);
    if (lanes.repeats() == 0) return;
    const int64_t width = how.group == Group::pair    ? 2
                          : how.group == Group::block ? kBlock / bytes_of(type)
                                                      : lanes.per_repeat();
    const int64_t groups = lanes.per_repeat() / width;
    const int64_t size = size_of(order, type);
    instruction.aligned(dst, "its destination", std::min(kBlock, groups * size));
    instruction.in_range("a block stride", strides.src_block, 0, UINT16_MAX);
    if (lanes.repeats() > 1) instruction.in_range("a repeat stride", strides.dst_repeat, 0, UINT16_MAX);

    const Reducer reducer(how.type, type);
    std::vector<Partial> results;
    reducer.reduce(lanes, {src, strides.src_block & UINT16_MAX, strides.src_repeat, UINT16_MAX}, width, results);
    for (int64_t i = 0; i < static_cast<int64_t>(results.size()); ++i) {
        const int64_t position = i / groups * (strides.dst_repeat & UINT16_MAX) * groups + i % groups;
        if (results[i].exists) store(instruction, dst, position * size, order, results[i]);
    }
    if (has_order) overall(reducer, results, type, true);
}

void reduce_all(const Reduction& how, const Extent& extent, const Local& dst, const Local& src, const Local& scratch,
                int64_t src_repeat_stride) {
    Instruction instruction(how.name, PIPE_V);
    const DType type = src.type;
    instruction.takes(type, kHalfAndFloat, kHalfAndFloat);
    const Reducer reducer(how.type, type);
    std::vector<Partial> repeats;
    // It takes any number of repeats, and issues them in lots.
    for (int64_t done = 0; done < extent.repeats; done += kMostRepeats) {
        Extent lot = extent;
        lot.repeats = std::min(kMostRepeats, extent.repeats - done);
        Lanes lanes(instruction, lot, type);
        Operand source{src, 1, src_repeat_stride, UINT16_MAX};
        source.tensor.address += done * src_repeat_stride * kBlock;
        reducer.reduce(lanes, source, lanes.per_repeat(), repeats);
    }
    if (repeats.empty()) return;
    const bool is_sum = how.type == ReduceType::SUM;
    const bool in_order = is_sum && extent.counted && !on_310p();  // the one form that needs no scratch
    if (!in_order && repeats.size() > 1) {
        const ReduceOrder order = is_sum ? ReduceOrder::ORDER_ONLY_VALUE : ReduceOrder::ORDER_VALUE_INDEX;
        instruction.aligned(scratch, "its temporary buffer");
        for (size_t i = 0; i < repeats.size(); ++i)
            store(instruction, scratch, static_cast<int64_t>(i) * size_of(order, type), order, repeats[i]);
    }
    instruction.aligned(dst, "its destination", bytes_of(type));
    store(instruction, dst, 0, how.order, overall(reducer, repeats, type, in_order));
    // That form sums into a register, from which the scalar unit stores it. CANN's kernels count on this wait.
    if (in_order) core().order.acquire(PIPE_S, core().order.release(PIPE_V));
}

uint64_t reduction_result() {
    Instruction instruction("reading a reduction's result", PIPE_S);
    Registers& registers = core().registers;
    if (registers.result_is_junk) instruction.makes_junk("finds junk in it");
    return instruction.give_register(registers.result, registers.result_is_junk ? UINT32_MAX : 0);
}

}  // namespace npu_model
