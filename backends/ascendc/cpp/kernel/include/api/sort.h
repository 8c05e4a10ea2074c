// Sorting
#pragma once

#include "api/masks.h"

namespace AscendC {

constexpr int32_t MRG_SORT_ELEMENT_LEN = 4;

struct MrgSort4Info {
    MrgSort4Info() = default;
    MrgSort4Info(const uint16_t lengths[MRG_SORT_ELEMENT_LEN], bool stopsAtAnEnd, uint16_t valid, uint16_t repeats)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
          ifExhaustedSuspension(stopsAtAnEnd),
          validBit(valid),
          repeatTimes(repeats) {}

    uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
    bool ifExhaustedSuspension = false;
    uint16_t validBit = 0;
    uint16_t repeatTimes = 1;
};

template <typename T>
struct MrgSortSrcList {
    MrgSortSrcList() = default;
    MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& third,
                   const LocalTensor<T>& fourth)
        : src1(first), src2(second), src3(third), src4(fourth) {}

    LocalTensor<T> src1;
    LocalTensor<T> src2;
    LocalTensor<T> src3;
    LocalTensor<T> src4;
};

}  // namespace AscendC

namespace npu_model {

// What is sorted: a score and an index in 8 bytes on a 910B, and a "region proposal" of 8 elements on a 310P.
int64_t record_bytes(DType type);
bool sorts_proposals();

// With `scratch` all repeats are sorted together. `indices` is null for proposals that are sorted as they are.
void sort(const char* name, const Local& dst, const Local& src, const Local* indices, const Local* scratch,
          int64_t repeats);
void merge(const Local& dst, const Local (&lists)[AscendC::MRG_SORT_ELEMENT_LEN], const AscendC::MrgSort4Info& params);
uint64_t merged_counts();
void extract(const Local& values, const Local& indices, const Local& records, int64_t repeats);
void move_field(const Local& proposals, const Local& elements, bool into_proposals, int64_t repeats, int64_t field);

}  // namespace npu_model

namespace AscendC {

template <typename T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
            int32_t repeats) {
    npu_model::sort("Sort32", dst.handle, scores.handle, &indices.handle, nullptr, repeats);
}

template <typename T>
void RpSort16(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats) {
    npu_model::sort("RpSort16", dst.handle, src.handle, nullptr, nullptr, repeats);
}

template <typename T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
          const LocalTensor<T>& scratch, int32_t repeats) {
    npu_model::sort("Sort", dst.handle, scores.handle, &indices.handle, isFullSort ? &scratch.handle : nullptr,
                    repeats);
}

template <typename T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params) {
    npu_model::merge(dst.handle, {src.src1.handle, src.src2.handle, src.src3.handle, src.src4.handle}, params);
}

template <typename T>
void MrgSort4(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params) {
    MrgSort(dst, src, params);
}

inline void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth) {
    const uint64_t counts = npu_model::merged_counts();
    first = counts;
    second = counts >> 16;
    third = counts >> 32;
    fourth = counts >> 48;
}

template <typename T, bool stopsAtAnEnd = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const uint16_t lengths[MRG_SORT_ELEMENT_LEN],
             uint32_t taken[MRG_SORT_ELEMENT_LEN], uint16_t validBit, int32_t repeats) {
    MrgSort(dst, src, MrgSort4Info(lengths, stopsAtAnEnd, validBit, repeats));
    if (!stopsAtAnEnd) return;
    const uint64_t counts = npu_model::merged_counts();
    for (int i = 0; i < MRG_SORT_ELEMENT_LEN; ++i) taken[i] = static_cast<uint16_t>(counts >> 16 * i);
}

template <typename T>
void ProposalConcat(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats, int32_t field) {
    npu_model::move_field(dst.handle, src.handle, true, repeats, field);
}

template <typename T>
void ProposalExtract(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats, int32_t field) {
    npu_model::move_field(src.handle, dst.handle, false, repeats, field);
}

// A 910B sorts the scores where they lie.
template <typename T>
void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>& scratch, int32_t repeats) {
    constexpr int32_t kScore = 4;
    if (npu_model::sorts_proposals()) ProposalConcat(scratch, src, repeats, kScore);
    concat = npu_model::sorts_proposals() ? scratch : src;
}

template <typename T>
void Extract(const LocalTensor<T>& values, const LocalTensor<uint32_t>& indices, const LocalTensor<T>& sorted,
             int32_t repeats) {
    npu_model::extract(values.handle, indices.handle, sorted.handle, repeats);
}

// In elements of T, which is how kernels use it.
template <typename T>
uint32_t GetSortLen(uint32_t count) {
    return count * npu_model::record_bytes(npu_model::kDType<T>) / sizeof(T);
}

template <typename T>
uint32_t GetSortOffset(uint32_t position) {
    return GetSortLen<T>(position);
}

}  // namespace AscendC
