// Broadcasts, padding and changes of layout
#pragma once

#include "api/transpose.h"
#include "model/library.h"

namespace AscendC {

struct PadParams {
    constexpr PadParams(uint16_t left = 0, uint16_t right = 0, int32_t value = 0)
        : leftPad(left), rightPad(right), padValue(value) {}

    uint16_t leftPad;
    uint16_t rightPad;
    int32_t padValue;
};

struct UnPadParams {
    constexpr UnPadParams(uint16_t left = 0, uint16_t right = 0) : leftPad(left), rightPad(right) {}

    uint16_t leftPad;
    uint16_t rightPad;
};

}  // namespace AscendC

namespace npu_model {

void broadcast(const Local& dst, const Local& src, const uint32_t* dst_shape, const uint32_t* src_shape, int rank,
               int axis);
void pad(const Local& dst, const Local& src, const Rows& rows, const AscendC::PadParams& params);
void unpad(const Local& dst, const Local& src, const Rows& rows);
void change_layout(const Local& dst, const Local& src, AscendC::TransposeType type,
                   const ConfusionTransposeTiling& shape);

}  // namespace npu_model

#define NPU_MODEL_BROADCAST(Name)                                                                 \
    template <typename T, int32_t dim, int32_t axis, bool isReuseSource = false>                  \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[dim], \
              const uint32_t srcShape[dim], const LocalTensor<uint8_t>& /*scratch*/ = {}) {       \
        npu_model::broadcast(dst.handle, src.handle, dstShape, srcShape, dim, axis);              \
    }
#define NPU_MODEL_CHANGE_OF_LAYOUT(Name)                                                      \
    NPU_MODEL_API(Name, (typename T), (const LocalTensor<T>& dst, const LocalTensor<T>& src), \
                  (TransposeType type, const ConfusionTransposeTiling& tiling),               \
                  npu_model::change_layout(dst.handle, src.handle, type, tiling))

namespace AscendC {

NPU_MODEL_BROADCAST(Broadcast)
NPU_MODEL_BROADCAST(BroadCast)
NPU_MODEL_CHANGE_OF_LAYOUT(Transpose)
NPU_MODEL_CHANGE_OF_LAYOUT(ConfusionTranspose)

NPU_MODEL_API(Pad, (typename T), (const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& params),
              (const PadTiling& tiling),
              npu_model::pad(dst.handle, src.handle, {tiling.srcHeight, tiling.srcWidth, tiling.srcOriWidth}, params))

NPU_MODEL_API(UnPad, (typename T), (const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& params),
              (const UnPadTiling& tiling),
              npu_model::unpad(dst.handle, src.handle,
                               {tiling.srcHeight, tiling.srcWidth, int64_t{tiling.srcWidth} - params.rightPad}))

}  // namespace AscendC
