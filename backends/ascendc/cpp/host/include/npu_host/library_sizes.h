// How large a temporary buffer each high-level API wants. CANN's figures are not documented, so these are a floor:
// one repeat at the least, and at the most the source's size where the API surely works in the buffer. The model
// itself needs none of it.
#pragma once

#include "../../../kernel/include/model/library_tilings.h"
#include "npu_host/core.h"

namespace npu_host {

constexpr uint32_t kLeastScratch = 256;

inline uint32_t scratch_for(const ge::Shape& shape, uint32_t type_size) {
    const int64_t bytes = std::clamp<int64_t>(shape.GetShapeSize() * type_size, kLeastScratch, INT32_MAX);
    return static_cast<uint32_t>((bytes + 31) / 32 * 32);
}

inline bool sizes_for(const ge::Shape& shape, uint32_t type_size, uint32_t& most, uint32_t& least) {
    most = scratch_for(shape, type_size);
    least = kLeastScratch;
    return true;
}

}  // namespace npu_host

#define NPU_HOST_LIST(...) __VA_ARGS__
// `parameters` come before the two results, and `most` is worked out from them.
#define NPU_HOST_SIZES(function, parameters, most)                                           \
    inline bool function(NPU_HOST_LIST parameters, uint32_t& maxValue, uint32_t& minValue) { \
        maxValue = (most);                                                                   \
        minValue = std::min(maxValue, npu_host::kLeastScratch);                              \
        return true;                                                                         \
    }
#define NPU_HOST_SIZE_PAIR(Name, parameters, most)                                     \
    inline uint32_t Get##Name##MaxTmpSize(NPU_HOST_LIST parameters) { return (most); } \
    inline uint32_t Get##Name##MinTmpSize(NPU_HOST_LIST parameters) { return std::min(most, npu_host::kLeastScratch); }
#define NPU_HOST_FACTOR(Name, parameters, factor)                                                    \
    inline void Get##Name##TmpBufferFactorSize(NPU_HOST_LIST parameters, uint32_t& maxLiveNodeCount, \
                                               uint32_t& extraBuf) {                                 \
        maxLiveNodeCount = (factor);                                                                 \
        extraBuf = 0;                                                                                \
    }

#define NPU_HOST_SOURCE [[maybe_unused]] const ge::Shape &shape, [[maybe_unused]] uint32_t typeSize
#define NPU_HOST_AS_SOURCE npu_host::scratch_for(shape, typeSize)
#define NPU_HOST_LEAST npu_host::kLeastScratch
#define NPU_HOST_PLATFORM const platform_ascendc::PlatformAscendC&
#define NPU_HOST_USUAL(Name, most) NPU_HOST_SIZES(Get##Name##MaxMinTmpSize, (NPU_HOST_SOURCE, bool), most)
#define NPU_HOST_MATH(Name, most) \
    NPU_HOST_USUAL(Name, most)    \
    NPU_HOST_FACTOR(Name, (uint32_t), 1)
#define NPU_HOST_AXIS_REDUCTION(Name)                                                                     \
    NPU_HOST_SIZES(Get##Name##MaxMinTmpSize, (const ge::Shape&, ge::DataType, ReducePattern, bool, bool), \
                   NPU_HOST_LEAST)
#define NPU_HOST_SELECT(Name)                                                                                        \
    NPU_HOST_SIZES(Get##Name##MaxMinTmpSize,                                                                         \
                   (const ge::Shape&, const ge::Shape&, uint32_t, const ge::Shape&, uint32_t, bool), NPU_HOST_LEAST) \
    NPU_HOST_SIZE_PAIR(Name, (const ge::Shape&, const ge::Shape&, uint32_t, const ge::Shape&, uint32_t, bool),       \
                       NPU_HOST_LEAST)

// NOLINTBEGIN(readability-named-parameter)
namespace AscendC {

NPU_HOST_MATH(Acos, NPU_HOST_AS_SOURCE)
NPU_HOST_MATH(Acosh, NPU_HOST_AS_SOURCE)
NPU_HOST_MATH(Asin, NPU_HOST_AS_SOURCE)
NPU_HOST_MATH(Asinh, NPU_HOST_AS_SOURCE)
NPU_HOST_MATH(Atan, NPU_HOST_AS_SOURCE)
NPU_HOST_MATH(Atanh, NPU_HOST_AS_SOURCE)
NPU_HOST_MATH(Cos, NPU_HOST_AS_SOURCE)
NPU_HOST_MATH(Cosh, NPU_HOST_AS_SOURCE)
NPU_HOST_MATH(Digamma, NPU_HOST_AS_SOURCE)
NPU_HOST_MATH(Erf, NPU_HOST_AS_SOURCE)
NPU_HOST_MATH(Erfc, NPU_HOST_AS_SOURCE)
NPU_HOST_MATH(Lgamma, NPU_HOST_AS_SOURCE)
NPU_HOST_MATH(Sin, NPU_HOST_AS_SOURCE)
NPU_HOST_MATH(Sinh, NPU_HOST_AS_SOURCE)
NPU_HOST_MATH(Tan, NPU_HOST_AS_SOURCE)
NPU_HOST_MATH(Tanh, NPU_HOST_AS_SOURCE)
NPU_HOST_MATH(Xor, NPU_HOST_AS_SOURCE)
NPU_HOST_MATH(Axpy, NPU_HOST_LEAST)
NPU_HOST_MATH(Ceil, NPU_HOST_LEAST)
NPU_HOST_MATH(Clamp, NPU_HOST_LEAST)
NPU_HOST_MATH(Floor, NPU_HOST_LEAST)
NPU_HOST_MATH(Fmod, NPU_HOST_LEAST)
NPU_HOST_MATH(Frac, NPU_HOST_LEAST)
NPU_HOST_MATH(GeGLU, NPU_HOST_LEAST)
NPU_HOST_MATH(Log2, NPU_HOST_LEAST)
NPU_HOST_MATH(Sign, NPU_HOST_LEAST)
NPU_HOST_MATH(Trunc, NPU_HOST_LEAST)
NPU_HOST_MATH(Exp, NPU_HOST_LEAST)
NPU_HOST_SIZES(GetRoundMaxMinTmpSize, (NPU_HOST_PLATFORM, NPU_HOST_SOURCE, bool), NPU_HOST_LEAST)
NPU_HOST_FACTOR(Round, (NPU_HOST_PLATFORM, uint32_t), 1)
NPU_HOST_SIZES(GetPowerMaxMinTmpSize, (const ge::Shape& base, const ge::Shape& exponent, bool, uint32_t typeSize, bool),
               std::max(npu_host::scratch_for(base, typeSize), npu_host::scratch_for(exponent, typeSize)))
NPU_HOST_FACTOR(Power, (bool, bool, bool, uint32_t), 1)
NPU_HOST_SIZES(GetCumSumMaxMinTmpSize, (NPU_HOST_SOURCE, bool, bool), NPU_HOST_LEAST)

// These APIs take no temporary buffer.
NPU_HOST_USUAL(Log, 0)
NPU_HOST_FACTOR(Log, (uint32_t), 0)
NPU_HOST_USUAL(Log10, 0)
NPU_HOST_FACTOR(Log10, (uint32_t), 0)
NPU_HOST_SIZES(GetSiluTmpSize, (NPU_HOST_SOURCE, bool), 0)
NPU_HOST_SIZES(GetSwishTmpSize, (NPU_HOST_SOURCE, bool), 0)
inline void GetArangeMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) { maxValue = minValue = 0; }
inline void GetArithProgressionMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) { maxValue = minValue = 0; }

NPU_HOST_USUAL(Sigmoid, NPU_HOST_LEAST)
NPU_HOST_USUAL(ReGlu, NPU_HOST_LEAST)
NPU_HOST_SIZES(GetGeluMaxMinTmpSize, (NPU_HOST_SOURCE), NPU_HOST_AS_SOURCE)
NPU_HOST_SIZE_PAIR(Gelu, (NPU_HOST_SOURCE), NPU_HOST_AS_SOURCE)
NPU_HOST_FACTOR(SwiGLU, (uint32_t), 1)
inline void GetSwiGLUMaxMinTmpSize(const ge::Shape&, uint32_t, uint32_t& maxValue, uint32_t& minValue, bool) {
    maxValue = minValue = NPU_HOST_LEAST;
}

NPU_HOST_SIZE_PAIR(SoftMax, (NPU_HOST_SOURCE, bool), NPU_HOST_AS_SOURCE)
NPU_HOST_SIZE_PAIR(LogSoftMax, (NPU_HOST_SOURCE, bool), NPU_HOST_AS_SOURCE)
NPU_HOST_SIZE_PAIR(SoftMaxFlash, (NPU_HOST_SOURCE, bool, bool), NPU_HOST_AS_SOURCE)
NPU_HOST_SIZE_PAIR(SoftMaxGrad, (NPU_HOST_SOURCE, bool, bool), NPU_HOST_AS_SOURCE)
NPU_HOST_SIZE_PAIR(SoftMaxFlashV2, (NPU_HOST_SOURCE, uint32_t, bool, bool = false, bool = false), NPU_HOST_AS_SOURCE)
inline void GetSoftMaxFlashV3MaxMinTmpSize(NPU_HOST_SOURCE, uint32_t, uint32_t& maxValue, uint32_t& minValue, bool,
                                           bool = false) {
    npu_host::sizes_for(shape, typeSize, maxValue, minValue);
}

NPU_HOST_USUAL(LayerNorm, NPU_HOST_LEAST)
NPU_HOST_USUAL(LayerNormGrad, NPU_HOST_LEAST)
NPU_HOST_USUAL(LayerNormGradBeta, NPU_HOST_LEAST)
NPU_HOST_USUAL(WelfordFinalize, NPU_HOST_LEAST)
NPU_HOST_SIZES(GetLayerNormMaxMinTmpSize, (NPU_HOST_SOURCE, bool, bool, bool), NPU_HOST_LEAST)
NPU_HOST_SIZES(GetNormalizeMaxMinTmpSize, (NPU_HOST_SOURCE, uint32_t, bool, bool, bool), NPU_HOST_LEAST)
NPU_HOST_SIZES(GetWelfordUpdateMaxMinTmpSize, (NPU_HOST_SOURCE, uint32_t, bool, bool), NPU_HOST_LEAST)
NPU_HOST_SIZES(GetDeepNormMaxMinTmpSize, (NPU_HOST_SOURCE, bool, bool), NPU_HOST_AS_SOURCE)
NPU_HOST_SIZES(GetGroupNormMaxMinTmpSize, (NPU_HOST_SOURCE, bool, uint32_t), NPU_HOST_AS_SOURCE)
inline bool GetRmsNormMaxMinTmpSize(NPU_HOST_SOURCE, uint32_t& maxValue, uint32_t& minValue, bool = false) {
    return npu_host::sizes_for(shape, typeSize, maxValue, minValue);
}
inline bool GetBatchNormMaxMinTmpSize(const ge::Shape& shape, const ge::Shape&, uint32_t typeSize, bool,
                                      uint32_t& maxValue, uint32_t& minValue, bool = false) {
    return npu_host::sizes_for(shape, typeSize, maxValue, minValue);
}

NPU_HOST_AXIS_REDUCTION(ReduceSum)
NPU_HOST_AXIS_REDUCTION(ReduceMean)
NPU_HOST_AXIS_REDUCTION(ReduceProd)
NPU_HOST_AXIS_REDUCTION(ReduceMax)
NPU_HOST_AXIS_REDUCTION(ReduceMin)
NPU_HOST_AXIS_REDUCTION(ReduceAny)
NPU_HOST_AXIS_REDUCTION(ReduceAll)
NPU_HOST_USUAL(ReduceXorSum, NPU_HOST_AS_SOURCE)
NPU_HOST_SIZES(GetSumMaxMinTmpSize, (uint32_t, uint32_t, bool), NPU_HOST_LEAST)
NPU_HOST_SIZES(GetMeanMaxMinTmpSize, (uint32_t, uint32_t, uint32_t, bool), NPU_HOST_LEAST)
NPU_HOST_FACTOR(Mean, (uint32_t), 1)
NPU_HOST_SIZES(GetTopKMaxMinTmpSize,
               (NPU_HOST_PLATFORM, int32_t inner, int32_t, bool, bool, TopKMode, bool, uint32_t typeSize),
               npu_host::scratch_for(ge::Shape({inner}), typeSize))

NPU_HOST_SIZES(GetBroadCastMaxMinTmpSize, (NPU_HOST_PLATFORM, const ge::Shape&, NPU_HOST_SOURCE, bool), NPU_HOST_LEAST)
NPU_HOST_SIZES(GetPadMaxMinTmpSize, (NPU_HOST_SOURCE), NPU_HOST_LEAST)
NPU_HOST_SIZES(GetUnPadMaxMinTmpSize, (NPU_HOST_PLATFORM, NPU_HOST_SOURCE), NPU_HOST_LEAST)
NPU_HOST_SIZES(GetTransposeMaxMinTmpSize, (NPU_HOST_SOURCE, uint32_t), NPU_HOST_LEAST)
NPU_HOST_SIZES(GetConfusionTransposeMaxMinTmpSize, (NPU_HOST_SOURCE, uint32_t), NPU_HOST_LEAST)
NPU_HOST_SELECT(Select)
NPU_HOST_SELECT(SelectWithBytesMask)
NPU_HOST_USUAL(DropOut, NPU_HOST_LEAST)
NPU_HOST_SIZE_PAIR(DropOut, (NPU_HOST_SOURCE, bool), NPU_HOST_LEAST)

NPU_HOST_SIZES(GetAscendQuantMaxMinTmpSize, (NPU_HOST_SOURCE), NPU_HOST_LEAST)
NPU_HOST_SIZES(GetAscendDequantMaxMinTmpSize, (NPU_HOST_SOURCE), NPU_HOST_LEAST)
NPU_HOST_FACTOR(AscendDequant, (const ge::Shape&), 1)
NPU_HOST_SIZES(GetAscendAntiQuantMaxMinTmpSize, (const ge::Shape&, const ge::Shape&, bool, ge::DataType, ge::DataType),
               NPU_HOST_LEAST)
NPU_HOST_SIZE_PAIR(AscendAntiQuant, (const ge::Shape&, const ge::Shape&, bool, ge::DataType, ge::DataType),
                   NPU_HOST_LEAST)
NPU_HOST_FACTOR(AscendAntiQuant, (const ge::Shape&, const ge::Shape&, bool, ge::DataType, ge::DataType), 1)
inline void GetAscendQuantTmpBufferFactorSize(uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
    maxLiveNodeCount = 1;
    extraBuf = 0;
}

}  // namespace AscendC
// NOLINTEND(readability-named-parameter)
