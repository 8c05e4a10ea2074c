// Gather, scatter and fill
#pragma once

#include "api/masks.h"

namespace AscendC {

// The strides of an instruction that writes eight blocks in a repeat.
struct BrcbRepeatParams {
    constexpr BrcbRepeatParams() = default;
    constexpr BrcbRepeatParams(int64_t dstBlk, int64_t dstRep) : dstBlkStride(dstBlk), dstRepStride(dstRep) {}

    npu_model::Field<uint16_t> dstBlkStride = DEFAULT_BLK_STRIDE;
    npu_model::Field<uint16_t> dstRepStride = DEFAULT_REPEAT_STRIDE;
    uint32_t blockNumber = DEFAULT_BLK_NUM;
};
using GatherRepeatParams = BrcbRepeatParams;

struct GatherMaskParams {
    constexpr GatherMaskParams() = default;
    constexpr GatherMaskParams(int64_t src0Block, int64_t repeats, int64_t src0Repeat, int64_t src1Repeat)
        : src0BlockStride(src0Block),
          repeatTimes(repeats),
          src0RepeatStride(src0Repeat),
          src1RepeatStride(src1Repeat) {}

    npu_model::Field<uint8_t> src0BlockStride = DEFAULT_BLK_STRIDE;
    npu_model::Field<uint16_t> repeatTimes = 0;
    npu_model::Field<uint16_t> src0RepeatStride = DEFAULT_REPEAT_STRIDE;
    npu_model::Field<uint8_t> src1RepeatStride = DEFAULT_REPEAT_STRIDE;
};

}  // namespace AscendC

namespace npu_model {

void gather(const Extent& extent, const Operand& dst, const Local& src, const Local& offsets, int64_t base);
void scatter(const Extent& extent, const Local& dst, const Operand& src, const Local& offsets, int64_t base);
void gather_blocks(int64_t repeats, const Operand& dst, const Local& src, const Local& offsets);
void spread_to_blocks(int64_t repeats, const Operand& dst, const Local& src);
// With no `bits`, `pattern` is one of the seven built in. `count` is null where each repeat is a whole one.
uint64_t gather_masked(const Local& dst, const Local& src, const Local* bits, int pattern, const int64_t* count,
                       const AscendC::GatherMaskParams& params);
// `first` and `step` have the destination's type. With no `step`, it is one.
void progression(const char* name, const Extent& extent, const Operand& dst, const void* first, const void* step);

}  // namespace npu_model

#define NPU_MODEL_PROGRESSION(Name)                                                                          \
    template <typename T>                                                                                    \
    void Name(const LocalTensor<T>& dst, npu_model::Same<T> first, npu_model::Same<T> step, int32_t count) { \
        npu_model::progression(#Name, npu_model::first(count), {dst.handle}, &first, &step);                 \
    }

namespace AscendC {

template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            uint32_t count) {
    npu_model::gather(npu_model::first(count), {dst.handle}, src.handle, offsets.handle, base);
}

template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            npu_model::Mask mask, int64_t repeats, int64_t dstRepStride) {
    npu_model::gather(repeated(mask, repeats), {dst.handle, 1, dstRepStride, UINT16_MAX}, src.handle, offsets.handle,
                      base);
}

template <typename T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
             uint32_t count) {
    npu_model::scatter(npu_model::first(count), dst.handle, {src.handle}, offsets.handle, base);
}

template <typename T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
             npu_model::Mask mask, int64_t repeats, int64_t srcRepStride) {
    npu_model::scatter(repeated(mask, repeats), dst.handle, {src.handle, 1, srcRepStride}, offsets.handle, base);
}

template <typename T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
             int64_t repeats, const GatherRepeatParams& strides) {
    npu_model::gather_blocks(repeats, strided(dst.handle, strides.dstBlkStride, strides.dstRepStride), src.handle,
                             offsets.handle);
}

template <typename T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeats, const BrcbRepeatParams& strides) {
    npu_model::spread_to_blocks(repeats, strided(dst.handle, strides.dstBlkStride, strides.dstRepStride), src.handle);
}

template <typename T, typename U>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& bits, bool byCount,
                uint32_t mask, const GatherMaskParams& params, uint64_t& kept) {
    const int64_t count = mask;
    kept = npu_model::gather_masked(dst.handle, src.handle, &bits.handle, 0, byCount ? &count : nullptr, params);
}

template <typename T>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern, bool byCount, uint32_t mask,
                const GatherMaskParams& params, uint64_t& kept) {
    const int64_t count = mask;
    kept = npu_model::gather_masked(dst.handle, src.handle, nullptr, pattern, byCount ? &count : nullptr, params);
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, npu_model::Same<T> first, uint32_t count) {
    npu_model::progression("CreateVecIndex", npu_model::first(count), {dst.handle}, &first, nullptr);
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, npu_model::Same<T> first, npu_model::Mask mask, int64_t repeats,
                    npu_model::Field<uint16_t> blockStride, npu_model::Field<uint8_t> repeatStride) {
    npu_model::progression("CreateVecIndex", repeated(mask, repeats), strided(dst.handle, blockStride, repeatStride),
                           &first, nullptr);
}

NPU_MODEL_PROGRESSION(Arange)
NPU_MODEL_PROGRESSION(ArithProgression)

}  // namespace AscendC
