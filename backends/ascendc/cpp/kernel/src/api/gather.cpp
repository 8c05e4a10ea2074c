#include "api/gather.h"

#include <algorithm>
#include <cinttypes>

#include "core/lanes.h"

namespace npu_model {
namespace {

constexpr Types kMovable = {DType::i16, DType::u16, DType::f16, DType::bf16, DType::i32, DType::u32, DType::f32};
constexpr Types kMovableOn310p = {DType::i16, DType::u16, DType::f16, DType::i32, DType::u32, DType::f32};
constexpr int64_t kBlocksPerRepeat = kRepeat / kBlock;

// A run of byte offsets in UB.
class Offsets {
public:
    Offsets(Instruction& instruction, const Local& tensor, int64_t first, int64_t count, int64_t base, int64_t multiple)
        : instruction_(instruction),
          bytes_(instruction.read(tensor, first * kSize, count * kSize)),
          base_(base),
          multiple_(multiple) {
        instruction.aligned(tensor, "its offsets");
    }

    bool is_junk(int64_t index) const { return bytes_.has_junk && any_set(bytes_.junk + index * kSize, kSize); }

    // An address has 32 bits, so a large offset steps back.
    int64_t operator[](int64_t index) const {
        uint32_t given = 0;
        std::memcpy(&given, bytes_.data + index * kSize, kSize);
        const auto offset = static_cast<int32_t>(given + base_);
        if (offset % multiple_ != 0) {
            instruction_.broken_rule(
                text("needs offsets that are multiples of %" PRId64 " bytes, and one is %d", multiple_, offset));
        }
        return offset;
    }

private:
    static constexpr int64_t kSize = sizeof(uint32_t);

    Instruction& instruction_;
    Bytes bytes_;
    int64_t base_;
    int64_t multiple_;
};

// Calls `fill(position, bytes)` for each of the eight blocks of each repeat.
template <typename Fill>
void write_blocks(Instruction& instruction, int64_t repeats, const Operand& dst, Fill fill) {
    instruction.aligned(dst.tensor, "its destination");
    const int64_t block_stride = std::max<int64_t>(dst.block_stride, 1);
    for (int64_t i = 0; i < repeats * kBlocksPerRepeat; ++i) {
        uint8_t data[kBlock];
        uint8_t junk[kBlock];
        const Bytes block{data, junk, kBlock, false};
        fill(i, block);
        const int64_t position = i / kBlocksPerRepeat * dst.repeat_stride + i % kBlocksPerRepeat * block_stride;
        instruction.write(dst.tensor, position * kBlock, kBlock).copy_from(block);
    }
}

int64_t checked_repeats(Instruction& instruction, int64_t repeats) {
    instruction.in_range("a repeat count", repeats, 0, UINT8_MAX);
    return repeats & UINT8_MAX;
}

// The elements that GatherMask keeps, end to end.
struct Kept {
    std::vector<uint8_t> data;
    std::vector<uint8_t> junk;
    bool has_lost_count = false;  // a bit that was junk has made every later position uncertain

    void add(const Bytes& element) {
        data.insert(data.end(), element.data, element.data + element.size);
        junk.insert(junk.end(), element.junk, element.junk + element.size);
        if (has_lost_count) std::fill(junk.end() - element.size, junk.end(), 0xFF);
    }
};

}  // namespace

void gather(const Extent& extent, const Operand& dst, const Local& src, const Local& offsets, int64_t base) {
    Instruction instruction("Gather", PIPE_V);
    instruction.takes(src.type, kMovable, kMovableOn310p);
    const int64_t size = bytes_of(src.type);
    Lanes lanes(instruction, extent, src.type);
    lanes.for_each({&dst}, true, [&](const Batch& batch) {
        const Offsets at(instruction, offsets, batch.repeat * lanes.per_repeat(), batch.lanes, base, size);
        uint8_t data[kBatchLanes * sizeof(float)];
        uint8_t junk[kBatchLanes * sizeof(float)];
        const Bytes all{data, junk, batch.lanes * size, false};
        all.spoil();
        for (int64_t lane = 0; lane < batch.lanes; ++lane) {
            if (batch.on(lane) && !at.is_junk(lane))
                all.part(lane * size, size).copy_from(instruction.read(src, at[lane], size));
        }
        lanes.scatter(dst, batch, data, junk);
    });
}

void scatter(const Extent& extent, const Local& dst, const Operand& src, const Local& offsets, int64_t base) {
    Instruction instruction("Scatter", PIPE_V);
    instruction.takes(dst.type, kNoTypes, {DType::u16, DType::f16, DType::u32, DType::f32});
    const int64_t size = bytes_of(dst.type);
    Lanes lanes(instruction, extent, dst.type);
    lanes.for_each({&src}, false, [&](const Batch& batch) {
        const Offsets at(instruction, offsets, batch.repeat * lanes.per_repeat(), batch.lanes, base, size);
        Gathered source;
        lanes.gather(src, batch, source);
        for (int64_t lane = 0; lane < batch.lanes; ++lane) {
            if (!batch.on(lane)) continue;
            if (at.is_junk(lane))
                stop(
                    {"uninitialised_read", "Scatter writes at an offset that nothing has written", instruction.site()});
            const Bytes target = instruction.write(dst, at[lane], size);
            std::memmove(target.data, source.data + lane * size, size);
            std::memmove(target.junk, source.junk + lane * size, size);
        }
    });
}

void gather_blocks(int64_t repeats, const Operand& dst, const Local& src, const Local& offsets) {
    Instruction instruction("Gatherb", PIPE_V);
    instruction.takes(src.type, kMovable, kNoTypes);
    repeats = checked_repeats(instruction, repeats);
    if (repeats == 0) return;
    const Offsets at(instruction, offsets, 0, repeats * kBlocksPerRepeat, 0, kBlock);
    write_blocks(instruction, repeats, dst, [&](int64_t i, const Bytes& block) {
        at.is_junk(i) ? block.spoil() : block.copy_from(instruction.read(src, at[i], kBlock));
    });
}

void spread_to_blocks(int64_t repeats, const Operand& dst, const Local& src) {
    Instruction instruction("Brcb", PIPE_V);
    instruction.takes(src.type, kMovable, kMovableOn310p);
    repeats = checked_repeats(instruction, repeats);
    if (repeats == 0) return;
    instruction.aligned(src, "its source");
    const int64_t size = bytes_of(src.type);
    const Bytes source = instruction.read(src, 0, repeats * kBlocksPerRepeat * size);
    // A repeat reads its eight elements before it writes.
    uint8_t data[kBlock];
    uint8_t junk[kBlock];
    const Bytes eight{data, junk, kBlocksPerRepeat * size, false};
    write_blocks(instruction, repeats, dst, [&](int64_t i, const Bytes& block) {
        if (i % kBlocksPerRepeat == 0) eight.copy_from(source.part(i * size, eight.size));
        for (int64_t at = 0; at < kBlock; at += size)
            block.part(at, size).copy_from(eight.part(i % kBlocksPerRepeat * size, size));
    });
}

uint64_t gather_masked(const Local& dst, const Local& src, const Local* bits, int pattern, const int64_t* count,
                       const AscendC::GatherMaskParams& params) {
    constexpr uint8_t kPatterns[] = {0, 0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF};
    Instruction instruction("GatherMask", PIPE_V);
    instruction.takes(src.type, kMovable, kMovableOn310p);
    if (bits == nullptr && !instruction.in_range("a pattern", pattern, 1, on_310p() ? 6 : 7)) return 0;
    instruction.aligned(dst, "its destination");
    instruction.aligned(src, "its source");
    if (bits != nullptr) instruction.aligned(*bits, "its pattern");
    const int64_t size = bytes_of(src.type);
    const int64_t per_block = kBlock / size;
    // A count is that of each repeat on a 910B, and that of them all on a 310P.
    const bool counts_all = count != nullptr && on_310p();
    const int64_t per_repeat = count != nullptr && !counts_all ? *count : kRepeat / size;
    const int64_t total = counts_all ? *count : per_repeat * fitted("repeatTimes", params.repeatTimes);
    const int64_t block_stride = fitted("a block stride", params.src0BlockStride);
    const bool repeats = total > per_repeat;
    const int64_t src_step = repeats ? fitted("a repeat stride", params.src0RepeatStride) * kBlock : 0;
    const int64_t bits_step =
        repeats && bits != nullptr ? fitted("a repeat stride", params.src1RepeatStride) * kBlock : 0;

    Kept kept;
    for (int64_t done = 0, repeat = 0; done < total; done += per_repeat, ++repeat) {
        const int64_t lanes = std::min(per_repeat, total - done);
        const Bytes chosen = bits != nullptr ? instruction.read(*bits, repeat * bits_step, (lanes + 7) / 8) : Bytes{};
        for (int64_t lane = 0; lane < lanes; ++lane) {
            const auto bit = static_cast<uint8_t>(1U << lane % 8);
            kept.has_lost_count |= chosen.has_junk && (chosen.junk[lane / 8] & bit) != 0;
            if (((bits != nullptr ? chosen.data[lane / 8] : kPatterns[pattern]) & bit) == 0) continue;
            kept.add(instruction.read(
                src, repeat * src_step + lane / per_block * block_stride * kBlock + lane % per_block * size, size));
        }
    }
    const Bytes result{kept.data.data(), kept.junk.data(), static_cast<int64_t>(kept.data.size()), false};
    if (result.size != 0) instruction.write(dst, 0, result.size).copy_from(result);
    set_counter_mode(false);
    if (count != nullptr) AscendC::ResetMask();
    return instruction.give_register(result.size / size, kept.has_lost_count ? 1 : 0);
}

void progression(const char* name, const Extent& extent, const Operand& dst, const void* first, const void* step) {
    constexpr Types kTypes = {DType::i16, DType::f16, DType::i32, DType::f32};
    Instruction instruction(name, PIPE_V);
    const DType type = dst.tensor.type;
    instruction.takes(type, kTypes, kTypes);
    const double start = load_number(type, first);
    const double difference = step != nullptr ? load_number(type, step) : 1;
    Lanes lanes(instruction, extent, type);
    lanes.for_each({&dst}, true, [&](const Batch& batch) {
        alignas(kBlock) uint8_t data[kBatchLanes * sizeof(float)];
        for (int64_t lane = 0; lane < batch.lanes; ++lane) {
            store_wrapped(type, start + difference * static_cast<double>(batch.repeat * lanes.per_repeat() + lane),
                          data + bytes_of(type, lane));
        }
        lanes.scatter(dst, batch, data, nullptr);
    });
}

}  // namespace npu_model
