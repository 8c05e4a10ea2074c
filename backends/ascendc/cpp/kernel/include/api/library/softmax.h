// Softmax
#pragma once

#include "model/library.h"

namespace AscendC {

enum class SoftmaxMode : uint8_t { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
    constexpr SoftmaxConfig(bool check = true, uint32_t rows = 0, uint32_t columns = 0,
                            SoftmaxMode outputs = SoftmaxMode::SOFTMAX_NORMAL)
        : isCheckTiling(check), oriSrcM(rows), oriSrcK(columns), mode(outputs) {}

    bool isCheckTiling;
    uint32_t oriSrcM;
    uint32_t oriSrcK;
    SoftmaxMode mode;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG;

struct SoftMaxShapeInfo {
    constexpr SoftMaxShapeInfo(uint32_t rows = 0, uint32_t stride = 0, uint32_t usedRows = 0, uint32_t columns = 0)
        : srcM(rows), srcK(stride), oriSrcM(usedRows), oriSrcK(columns) {}

    uint32_t srcM;
    uint32_t srcK;
    uint32_t oriSrcM;
    uint32_t oriSrcK;
};

struct SoftMaxParams {
    uint32_t srcM = 0;
    uint32_t srcK = 0;
    uint32_t oriSrcM = 0;
    uint32_t oriSrcK = 0;
    uint32_t loopCnt = 1;
    uint32_t splitMeanCnt = 8;
    float alpha = 0.9375F;
};

}  // namespace AscendC

namespace npu_model {

enum class Softmax : uint8_t { SoftMax, SimpleSoftMax, LogSoftMax, SoftmaxFlash, SoftmaxFlashV2 };

struct SoftmaxSource {
    // The shape comes from the first that gives it: `shape`, the tensor's ShapeInfo, the tiling.
    SoftmaxSource(const Local& place, const AscendC::ShapeInfo& own, const AscendC::SoftMaxShapeInfo& shape,
                  int64_t tiled_rows, int64_t tiled_stride, bool is_nz, const AscendC::SoftmaxConfig& config);
    template <typename T, typename Tiling>
    SoftmaxSource(const AscendC::LocalTensor<T>& src, const AscendC::SoftMaxShapeInfo& shape, const Tiling& tiling,
                  bool is_nz = false, const AscendC::SoftmaxConfig& config = {})
        : SoftmaxSource(src.handle, src.GetShapeInfo(), shape, tiling.srcM, tiling.srcK, is_nz, config) {}

    Local tensor;
    Rows rows;
    bool is_fractal;
    bool packs_statistics;  // one element to a row, in place of a block
};

// Tensors with a number for each row. Those that a form lacks are null.
struct RowStatistics {
    const Local* sum = nullptr;
    const Local* max = nullptr;
    const Local* mean = nullptr;
    const Local* exp_max = nullptr;
    const Local* own_max = nullptr;  // of this call's source alone
};

// `earlier` is what an earlier call gave, where this one updates or uses it.
void softmax(Softmax form, const Local* scratch, const Local& dst, const SoftmaxSource& src,
             const RowStatistics& results, const RowStatistics& earlier);
void shifted_softmax(const Local* scratch, const Local& dst, const Local& src, const AscendC::SoftMaxParams& params,
                     const RowStatistics& results, const RowStatistics& earlier);
void softmax_grad(const char* name, const Local* scratch, const Local& dst, const Local& grad, const SoftmaxSource& src,
                  bool sums_only);
bool adjust_softmax(const SoftmaxSource& result, const Local& max, uint32_t from, double to);

}  // namespace npu_model

#define NPU_SOFTMAX_SHAPE const SoftMaxShapeInfo& shape = {}
#define NPU_SOFTMAX_CONFIG const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG
// U, the type of the sums and maxima, is T or float.
#define NPU_SOFTMAX_OPTIONS \
    bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false, NPU_SOFTMAX_CONFIG, typename U

namespace AscendC {

NPU_MODEL_API(SoftMax, (typename T, NPU_SOFTMAX_OPTIONS),
              (const LocalTensor<T>& dst, const LocalTensor<U>& sum, const LocalTensor<U>& max,
               const LocalTensor<T>& src),
              (const SoftMaxTiling& tiling, NPU_SOFTMAX_SHAPE),
              npu_model::softmax(npu_model::Softmax::SoftMax, scratch, dst.handle,
                                 {src, shape, tiling, isDataFormatNZ, config}, {&sum.handle, &max.handle}, {}))

NPU_MODEL_API(SoftMax, (typename T, bool isReuseSource = false, bool isBasicBlock = false, NPU_SOFTMAX_CONFIG),
              (const LocalTensor<T>& dst, const LocalTensor<T>& src), (const SoftMaxTiling& tiling, NPU_SOFTMAX_SHAPE),
              npu_model::softmax(npu_model::Softmax::SoftMax, scratch, dst.handle, {src, shape, tiling, false, config},
                                 {}, {}))

NPU_MODEL_API(SimpleSoftMax, (typename T, NPU_SOFTMAX_OPTIONS),
              (const LocalTensor<T>& dst, const LocalTensor<U>& sum, const LocalTensor<U>& max,
               const LocalTensor<T>& src),
              (const SoftMaxTiling& tiling, NPU_SOFTMAX_SHAPE),
              npu_model::softmax(npu_model::Softmax::SimpleSoftMax, scratch, dst.handle,
                                 {src, shape, tiling, isDataFormatNZ, config}, {}, {&sum.handle, &max.handle}))

template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sum, const LocalTensor<T>& max,
                const LocalTensor<T>& src, const LocalTensor<uint8_t>& scratch, const LogSoftMaxTiling& tiling,
                NPU_SOFTMAX_SHAPE) {
    npu_model::softmax(npu_model::Softmax::LogSoftMax, &scratch.handle, dst.handle,
                       {src, shape, tiling, isDataFormatNZ}, {&sum.handle, &max.handle}, {});
}

NPU_MODEL_API(SoftmaxFlash, (typename T, bool isReuseSource = false, bool isBasicBlock = false, typename U),
              (const LocalTensor<T>& dst, const LocalTensor<U>& sum, const LocalTensor<U>& max,
               const LocalTensor<T>& src, const LocalTensor<T>& expMax, const LocalTensor<U>& inSum,
               const LocalTensor<U>& inMax),
              (const SoftMaxTiling& tiling, bool isUpdate = false, NPU_SOFTMAX_SHAPE),
              npu_model::softmax(npu_model::Softmax::SoftmaxFlash, scratch, dst.handle, {src, shape, tiling},
                                 {&sum.handle, &max.handle, nullptr, &expMax.handle},
                                 {isUpdate ? &inSum.handle : nullptr, &inMax.handle}))

NPU_MODEL_API(SoftmaxFlashV2, (typename T, bool isUpdate = false, NPU_SOFTMAX_OPTIONS),
              (const LocalTensor<T>& dst, const LocalTensor<U>& sum, const LocalTensor<U>& max,
               const LocalTensor<T>& src, const LocalTensor<T>& expMax, const LocalTensor<U>& inSum,
               const LocalTensor<U>& inMax),
              (const SoftMaxTiling& tiling, NPU_SOFTMAX_SHAPE),
              npu_model::softmax(npu_model::Softmax::SoftmaxFlashV2, scratch, dst.handle,
                                 {src, shape, tiling, isDataFormatNZ, config},
                                 {&sum.handle, &max.handle, nullptr, &expMax.handle},
                                 {isUpdate ? &inSum.handle : nullptr, &inMax.handle}))

NPU_MODEL_API(SoftmaxFlashV2, (typename T, bool isUpdate = false, NPU_SOFTMAX_OPTIONS = T),
              (const LocalTensor<T>& dst, const LocalTensor<T>& ownMax, const LocalTensor<T>& sum,
               const LocalTensor<T>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,
               const LocalTensor<T>& inSum, const LocalTensor<T>& inMax),
              (const SoftMaxTiling& tiling, NPU_SOFTMAX_SHAPE),
              npu_model::softmax(npu_model::Softmax::SoftmaxFlashV2, scratch, dst.handle,
                                 {src, shape, tiling, false, config},
                                 {&sum.handle, &max.handle, nullptr, &expMax.handle, &ownMax.handle},
                                 {isUpdate ? &inSum.handle : nullptr, &inMax.handle}))

NPU_MODEL_API(SoftmaxFlashV3,
              (typename T, typename U, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
               bool isDataFormatNZ = false, NPU_SOFTMAX_CONFIG),
              (const LocalTensor<T>& dst, const LocalTensor<U>& mean, const LocalTensor<U>& sum,
               const LocalTensor<U>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,
               const LocalTensor<U>& inMean, const LocalTensor<U>& inSum, const LocalTensor<U>& inMax),
              (const SoftMaxTiling& /*tiling*/, const SoftMaxParams& params),
              npu_model::shifted_softmax(scratch, dst.handle, src.handle, params,
                                         {&sum.handle, &max.handle, &mean.handle, &expMax.handle},
                                         {isUpdate ? &inSum.handle : nullptr, &inMax.handle, &inMean.handle}))

NPU_MODEL_API(SoftmaxGrad, (typename T, bool isReuseSource = false, bool isDataFormatNZ = false),
              (const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src),
              (const SoftMaxTiling& tiling, bool isFront = false, NPU_SOFTMAX_SHAPE),
              npu_model::softmax_grad("SoftmaxGrad", scratch, dst.handle, grad.handle,
                                      {src, shape, tiling, isDataFormatNZ}, isFront))

NPU_MODEL_API(SoftmaxGradFront, (typename T, bool isBasicBlock = false, bool isDataFormatNZ = false),
              (const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src),
              (const SoftMaxTiling& tiling, NPU_SOFTMAX_SHAPE),
              npu_model::softmax_grad("SoftmaxGradFront", scratch, dst.handle, grad.handle,
                                      {src, shape, tiling, isDataFormatNZ}, true))

template <typename T, typename U, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(const LocalTensor<T>& result, const LocalTensor<U>& max, uint32_t from, npu_model::Same<T> to,
                      const SoftMaxShapeInfo& shape) {
    const SoftmaxMode mode = stepSizeMode == 0 ? SoftmaxMode::SOFTMAX_NORMAL : SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC;
    return npu_model::adjust_softmax({result, shape, shape, isDataFormatNZ, {true, 0, 0, mode}}, max.handle, from, to);
}

// The kernel's own tiling for a shape that the host did not know.
constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape, uint32_t /*typeSize*/,
                                                 uint32_t statisticsSize, uint32_t /*scratchBytes*/,
                                                 bool /*isUpdate*/ = false, bool /*isBasicBlock*/ = false,
                                                 bool /*isDataFormatNZ*/ = false, bool /*isFlashOutputBrc*/ = false) {
    return npu_model::unsplit<SoftMaxTiling>(shape.srcM, shape.srcK, statisticsSize);
}

}  // namespace AscendC
