// Activations
#pragma once

#include "api/library/math.h"

// The two flags choose among the chip's approximations.
#define NPU_MODEL_GELU(Name)                                                                    \
    NPU_MODEL_API(Name, (typename T, bool highPrecision = false, bool highPerformance = false), \
                  (const LocalTensor<T>& dst, const LocalTensor<T>& src), (uint32_t count),     \
                  npu_model::evaluate({npu_model::Function::Name, scratch, count, false, dst.handle, src}))
#define NPU_MODEL_GATE_WITH_BETA(Name) \
    NPU_FUNCTION_OVERLOADS(Name, (const LocalTensor<T>& src0, const LocalTensor<T>& src1, float beta), src0, src1, beta)

namespace AscendC {

NPU_MODEL_FUNCTION(Sigmoid)
NPU_MODEL_GELU(Gelu)
NPU_MODEL_GELU(FasterGelu)
NPU_MODEL_GELU(FasterGeluV2)
NPU_MODEL_FUNCTION_OF_TWO(GeGLU)
NPU_MODEL_FUNCTION_OF_TWO(ReGlu)
NPU_MODEL_GATE_WITH_BETA(SwiGLU)

template <typename T, bool isReuseSource = false>
void Silu(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    npu_model::evaluate({npu_model::Function::Silu, nullptr, count, false, dst.handle, src});
}

template <typename T, bool isReuseSource = false>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, npu_model::Same<T> beta) {
    npu_model::evaluate({npu_model::Function::Swish, nullptr, count, false, dst.handle, src, beta});
}

}  // namespace AscendC
