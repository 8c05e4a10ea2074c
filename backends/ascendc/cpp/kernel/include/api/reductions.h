// Reductions
#pragma once

#include "api/masks.h"

namespace AscendC {

enum class ReduceType : uint8_t { SUM, MAX, MIN };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

}  // namespace AscendC

namespace npu_model {

// The lanes of a repeat that give one result.
enum class Group : uint8_t { pair, block, repeat };

struct Reduction {
    const char* name;
    AscendC::ReduceType type;
    Group group = Group::repeat;
    AscendC::ReduceOrder order = AscendC::ReduceOrder::ORDER_ONLY_VALUE;
};

struct ReductionStrides {
    int64_t dst_repeat;  // in results of one repeat
    int64_t src_block;
    int64_t src_repeat;
};

void reduce_groups(const Reduction& how, const Extent& extent, const Local& dst, const Local& src,
                   const ReductionStrides& strides);
void reduce_all(const Reduction& how, const Extent& extent, const Local& dst, const Local& src, const Local& scratch,
                int64_t src_repeat_stride = 8);
// What the last reduction left for the scalar unit: the value in the low half, and the index in the high one.
uint64_t reduction_result();

template <typename T>
T low_part(uint64_t bits) {
    T value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

}  // namespace npu_model

#define NPU_MODEL_GROUP_REDUCTION(Name, group)                                                                      \
    template <ReduceType type, typename T, typename U, bool isSetMask = true>                                       \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, npu_model::Mask mask, int32_t repeats,          \
              int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,                                     \
              ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {                                                 \
        npu_model::reduce_groups({#Name, type, npu_model::Group::group, order}, repeated(mask, repeats, isSetMask), \
                                 dst.handle, src.handle, {dstRepStride, srcBlkStride, srcRepStride});               \
    }

// The older names. Those of a whole repeat take the mask first, and the others the repeat count.
#define NPU_OLDER_REDUCTION(Name, type, group, ...)                                                             \
    template <typename T, bool isSetMask = true>                                                                \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__, int32_t dstRepStride,          \
              int32_t srcBlkStride, int32_t srcRepStride, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) { \
        npu_model::reduce_groups({#Name, ReduceType::type, npu_model::Group::group, order},                     \
                                 repeated(mask, repeats, isSetMask), dst.handle, src.handle,                    \
                                 {dstRepStride, srcBlkStride, srcRepStride});                                   \
    }
#define NPU_MODEL_WHOLE_REDUCTION(Name, type) \
    NPU_OLDER_REDUCTION(Name, type, repeat, npu_model::Mask mask, int32_t repeats)
#define NPU_MODEL_PART_REDUCTION(Name, type, group) \
    NPU_OLDER_REDUCTION(Name, type, group, int32_t repeats, npu_model::Mask mask)

#define NPU_MODEL_EXTREME(Name, type)                                                                              \
    template <typename T>                                                                                          \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch, int32_t count,  \
              bool withIndex = false) {                                                                            \
        const ReduceOrder order = withIndex ? ReduceOrder::ORDER_VALUE_INDEX : ReduceOrder::ORDER_ONLY_VALUE;      \
        npu_model::reduce_all({#Name, ReduceType::type, npu_model::Group::repeat, order}, npu_model::first(count), \
                              dst.handle, src.handle, scratch.handle);                                             \
    }                                                                                                              \
    template <typename T>                                                                                          \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,                 \
              npu_model::Mask mask, int32_t repeats, int32_t srcRepStride, bool withIndex = false) {               \
        const ReduceOrder order = withIndex ? ReduceOrder::ORDER_VALUE_INDEX : ReduceOrder::ORDER_ONLY_VALUE;      \
        npu_model::reduce_all({#Name, ReduceType::type, npu_model::Group::repeat, order}, repeated(mask, repeats), \
                              dst.handle, src.handle, scratch.handle, srcRepStride);                               \
    }

namespace AscendC {

NPU_MODEL_GROUP_REDUCTION(ReduceRepeat, repeat)
NPU_MODEL_GROUP_REDUCTION(ReduceDataBlock, block)
NPU_MODEL_GROUP_REDUCTION(ReducePairElem, pair)
NPU_MODEL_WHOLE_REDUCTION(WholeReduceSum, SUM)
NPU_MODEL_WHOLE_REDUCTION(WholeReduceMax, MAX)
NPU_MODEL_WHOLE_REDUCTION(WholeReduceMin, MIN)
NPU_MODEL_PART_REDUCTION(BlockReduceSum, SUM, block)
NPU_MODEL_PART_REDUCTION(BlockReduceMax, MAX, block)
NPU_MODEL_PART_REDUCTION(BlockReduceMin, MIN, block)
NPU_MODEL_PART_REDUCTION(PairReduceSum, SUM, pair)
NPU_MODEL_EXTREME(ReduceMax, MAX)
NPU_MODEL_EXTREME(ReduceMin, MIN)

template <typename T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats, int32_t mask,
                     int32_t /*dstBlkStride*/, int32_t srcBlkStride, int32_t dstRepStride, int32_t srcRepStride) {
    npu_model::reduce_groups({"RepeatReduceSum", ReduceType::SUM}, npu_model::repeated(mask, repeats, isSetMask),
                             dst.handle, src.handle, {dstRepStride, srcBlkStride, srcRepStride});
}

template <typename T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch, int32_t count) {
    npu_model::reduce_all({"ReduceSum", ReduceType::SUM}, npu_model::first(count, isSetMask), dst.handle, src.handle,
                          scratch.handle);
}

template <typename T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
               npu_model::Mask mask, int32_t repeats, int32_t srcRepStride) {
    npu_model::reduce_all({"ReduceSum", ReduceType::SUM}, repeated(mask, repeats), dst.handle, src.handle,
                          scratch.handle, srcRepStride);
}

template <typename T>
T GetReduceRepeatSumSpr() {
    return npu_model::low_part<T>(npu_model::reduction_result());
}

template <typename T = int64_t>
T GetAccVal() {
    return GetReduceRepeatSumSpr<T>();
}

template <typename T>
void GetReduceRepeatMaxMinSpr(T& value) {
    value = npu_model::low_part<T>(npu_model::reduction_result());
}

template <typename T>
void GetReduceRepeatMaxMinSpr(T& value, T& index) {
    const uint64_t both = npu_model::reduction_result();
    value = npu_model::low_part<T>(both);
    index = npu_model::low_part<T>(both >> 32);
}

template <typename T, typename... Index>
void GetReduceMaxMinCount(T& value, Index&... index) {
    GetReduceRepeatMaxMinSpr(value, index...);
}

}  // namespace AscendC
