// The largest of each row
#pragma once

#include "model/library.h"

namespace npu_model {

struct TopKCall {
    const Local* scratch;
    Local values;
    Local indices;
    Local src;
    const Local* src_indices;  // null where they count from 0
    const Local* finished;     // null where no row is
    Rows rows;
    int64_t k;
    bool is_small;
    bool largest;
};

void top_k(const TopKCall& call);

}  // namespace npu_model

namespace AscendC {

struct TopKInfo {
    int32_t outter = 1;
    int32_t inner = 0;
    int32_t n = 0;
};

NPU_MODEL_API(TopK,
              (typename T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
               TopKMode mode = TopKMode::TOPK_NORMAL),
              (const LocalTensor<T>& values, const LocalTensor<int32_t>& indices, const LocalTensor<T>& src,
               const LocalTensor<int32_t>& srcIndices, const LocalTensor<bool>& finished),
              (int32_t k, const TopkTiling& /*tiling*/, const TopKInfo& shape, bool isLargest = true),
              npu_model::top_k({scratch,
                                values.handle,
                                indices.handle,
                                src.handle,
                                isInitIndex ? &srcIndices.handle : nullptr,
                                isHasfinish ? &finished.handle : nullptr,
                                {shape.outter, shape.inner, shape.n},
                                k,
                                mode == TopKMode::TOPK_NSMALL,
                                isLargest}))

}  // namespace AscendC
