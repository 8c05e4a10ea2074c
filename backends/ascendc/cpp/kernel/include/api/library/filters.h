// Filters with a mask tensor
#pragma once

#include "model/library.h"

namespace npu_model {

struct MaskShape {
    uint32_t firstAxis = 0;
    uint32_t srcLastAxis = 0;
    uint32_t maskLastAxis = 0;
};

void select_by_bytes(const Local& scratch, const Local& dst, const Argument& where_zero, const Argument& elsewhere,
                     const Local& mask, const MaskShape& shape);
void drop_out(const Local& dst, const Local& src, const Local& mask, float kept_share, const MaskShape& shape,
              uint32_t mode);

}  // namespace npu_model

#define NPU_BYTE_SELECT(Name, First, Second)                                                                \
    template <typename T, typename U, bool isReuseMask = true>                                              \
    void Name(const LocalTensor<T>& dst, const First& src0, const Second& src1, const LocalTensor<U>& mask, \
              const LocalTensor<uint8_t>& scratch, const SelectWithBytesMaskShapeInfo& shape) {             \
        npu_model::select_by_bytes(scratch.handle, dst.handle, src0, src1, mask.handle, shape);             \
    }
#define NPU_MODEL_BYTE_SELECT(Name)                           \
    NPU_BYTE_SELECT(Name, LocalTensor<T>, npu_model::Same<T>) \
    NPU_BYTE_SELECT(Name, npu_model::Same<T>, LocalTensor<T>)

namespace AscendC {

using SelectWithBytesMaskShapeInfo = npu_model::MaskShape;
using DropOutShapeInfo = npu_model::MaskShape;

NPU_MODEL_BYTE_SELECT(Select)
NPU_MODEL_BYTE_SELECT(SelectWithBytesMask)

NPU_MODEL_API(DropOut, (typename T, bool isInitBitMode = false, uint32_t dropOutMode = 0),
              (const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask),
              (float keepProb, const DropOutShapeInfo& shape),
              npu_model::drop_out(dst.handle, src.handle, mask.handle, keepProb, shape, dropOutMode))

}  // namespace AscendC
