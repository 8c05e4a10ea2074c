// Reductions along an axis
#pragma once

#include "model/library.h"

namespace npu_model {

enum class AxisReduction : uint8_t { ReduceSum, ReduceMean, ReduceProd, ReduceMax, ReduceMin, ReduceAny, ReduceAll };

template <bool along_rows>
struct ReducedAxis {
    static constexpr bool kAlongRows = along_rows;
};

void reduce_axis(AxisReduction op, const Local& dst, const Local& src, const uint32_t* shape, bool along_rows,
                 bool is_padded, bool reuses_source);
// `accumulator` is the type of each partial sum.
void sum_rows(const Local& dst, const Local& src, const Rows& rows, DType accumulator, bool averages);
void sum_xor(const Local* scratch, const Local& dst, const Local& src0, const Local& src1, int64_t count);

}  // namespace npu_model

#define NPU_MODEL_AXIS_REDUCTION(Name)                                                                                \
    NPU_MODEL_API(Name, (typename T, typename pattern, bool isReuseSource = false),                                   \
                  (const LocalTensor<T>& dst, const LocalTensor<T>& src), (const uint32_t shape[], bool srcInnerPad), \
                  npu_model::reduce_axis(npu_model::AxisReduction::Name, dst.handle, src.handle, shape,               \
                                         pattern::kAlongRows, srcInnerPad, isReuseSource))

namespace AscendC {

namespace Pattern::Reduce {
using AR = npu_model::ReducedAxis<true>;
using RA = npu_model::ReducedAxis<false>;
}  // namespace Pattern::Reduce

NPU_MODEL_AXIS_REDUCTION(ReduceSum)
NPU_MODEL_AXIS_REDUCTION(ReduceMean)
NPU_MODEL_AXIS_REDUCTION(ReduceProd)
NPU_MODEL_AXIS_REDUCTION(ReduceMax)
NPU_MODEL_AXIS_REDUCTION(ReduceMin)
NPU_MODEL_AXIS_REDUCTION(ReduceAny)
NPU_MODEL_AXIS_REDUCTION(ReduceAll)

struct SumParams {
    uint32_t outter = 1;
    uint32_t inner = 0;
    uint32_t n = 0;
};

struct MeanParams {
    uint32_t outter = 1;
    uint32_t inner = 0;
    uint32_t n = 0;
};

NPU_MODEL_API(Sum, (typename T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false),
              (const LocalTensor<T>& dst, const LocalTensor<T>& src), (const SumParams& shape),
              npu_model::sum_rows(dst.handle, src.handle, {shape.outter, shape.inner, shape.n}, npu_model::kDType<T>,
                                  false))

NPU_MODEL_API(Mean,
              (typename T, typename accType = T, bool isReuseSource = false, bool isBasicBlock = false,
               int32_t reduceDim = -1),
              (const LocalTensor<T>& dst, const LocalTensor<T>& src), (const MeanParams& shape),
              npu_model::sum_rows(dst.handle, src.handle, {shape.outter, shape.inner, shape.n},
                                  npu_model::kDType<accType>, true))

NPU_MODEL_API(ReduceXorSum, (typename T, bool isReuseSource = false),
              (const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1), (uint32_t count),
              npu_model::sum_xor(scratch, dst.handle, src0.handle, src1.handle, count))

}  // namespace AscendC
