// Quantisation
#pragma once

#include "model/library.h"

namespace AscendC {

struct AscendQuantConfig {
    uint32_t calcCount = 0;
    uint32_t offsetCount = 0;
    uint32_t scaleCount = 0;
    uint32_t workLocalSize = 0;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG;

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

struct DequantParams {
    uint32_t m = 0;
    uint32_t n = 0;
    uint32_t calCount = 0;
};

struct AntiQuantShapeInfo {
    uint32_t offsetHeight = 0;
    uint32_t offsetWidth = 0;
    uint32_t scaleHeight = 0;
    uint32_t scaleWidth = 0;
};

}  // namespace AscendC

namespace npu_model {

void quantise(const Local& dst, const Argument& src, const Argument& scale, const Argument& offset, int64_t channels,
              int64_t count, const AscendC::AscendQuantConfig& config);
void dequantise(const Local& dst, const Local& src, const Argument& scale, DType scale_type, Rows rows,
                AscendC::DeQuantMode mode);
// `groups` is how many scales lie along k, or 0 where the scale's own shape tells.
void antiquantise(const Local& dst, const Argument& src, const Argument& offset, const Argument& scale,
                  const AscendC::ShapeInfo& scale_shape, int64_t k, int64_t groups, bool is_transposed);

}  // namespace npu_model

#define NPU_MODEL_QUANT(Name, parameters, channels)                                                                 \
    NPU_MODEL_API(                                                                                                  \
        Name, (typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG), \
        (const LocalTensor<int8_t>& dst, const LocalTensor<T>& src),                                                \
        (NPU_LIST parameters, int64_t count = npu_model::kWholeSource),                                             \
        npu_model::quantise(dst.handle, src, scale, offset, channels, count, config))
#define NPU_MODEL_DEQUANT(Name, Scale, parameter, ...)                                                           \
    NPU_MODEL_API(Name, (typename T, typename U, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW),       \
                  (const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, const Scale& scale), (parameter), \
                  npu_model::dequantise(dst.handle, src.handle, scale, npu_model::kDType<U>, {__VA_ARGS__}, mode))
#define NPU_MODEL_ANTIQUANT(Name, parameters, offset, scale_shape)                             \
    NPU_MODEL_API(Name, (typename U, typename T, bool isTranspose),                            \
                  (const LocalTensor<T>& dst, const LocalTensor<U>& src, NPU_LIST parameters), \
                  (uint32_t k, const AntiQuantShapeInfo& shape = {}),                          \
                  npu_model::antiquantise(dst.handle, src, offset, scale, scale_shape, k,      \
                                          isTranspose ? shape.scaleWidth : shape.scaleHeight, isTranspose))

namespace AscendC {

NPU_MODEL_QUANT(AscendQuant, (float scale, float offset), 1)
NPU_MODEL_QUANT(AscendQuant,
                (const LocalTensor<T>& scale, npu_model::Same<T> offset, int64_t scaleCount = npu_model::kWholeSource),
                scaleCount)
NPU_MODEL_QUANT(AscendQuant,
                (const LocalTensor<T>& scale, const LocalTensor<T>& offset,
                 int64_t scaleCount = npu_model::kWholeSource, int64_t /*offsetCount*/ = 0),
                scaleCount)

NPU_MODEL_DEQUANT(AscendDequant, LocalTensor<U>, const DequantParams& shape, shape.m, shape.n, shape.calCount)
NPU_MODEL_DEQUANT(AscendDequant, U, const DequantParams& shape, shape.m, shape.n, shape.calCount)
NPU_MODEL_DEQUANT(AscendDequant, LocalTensor<U>, int64_t count = npu_model::kWholeSource, 1, src.GetSize(), count)

NPU_MODEL_ANTIQUANT(AscendAntiQuant, (const LocalTensor<T>& offset, const LocalTensor<T>& scale), offset,
                    scale.GetShapeInfo())
NPU_MODEL_ANTIQUANT(AscendAntiQuant, (const LocalTensor<T>& scale), 0.0, scale.GetShapeInfo())
NPU_MODEL_ANTIQUANT(AscendAntiQuant, (npu_model::Same<T> offset, npu_model::Same<T> scale), offset, {})
NPU_MODEL_ANTIQUANT(AscendAntiQuant, (npu_model::Same<T> scale), 0.0, {})

}  // namespace AscendC
