// The stand-ins that repositories declare for themselves, under `level0/`.
#pragma once

#include "npu_api/helpers.h"

namespace l0op {

const aclTensor* SqueezeNd(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor);
const aclTensor* SqueezeNd(const aclTensor* x, int64_t axis, aclOpExecutor* executor);
const aclTensor* UnsqueezeNd(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor);
const aclTensor* UnsqueezeNd(const aclTensor* x, int64_t axis, aclOpExecutor* executor);
const aclTensor* TensorMove(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);
const aclTensor* BroadcastTo(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor);
const aclTensor* BroadcastTo(const aclTensor* x, const aclTensor* y, const aclTensor* shape, aclOpExecutor* executor);
const aclTensor* Expand(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor);
const aclTensorList* SplitV(const aclTensor* x, const aclIntArray* sizes, int64_t axis, aclOpExecutor* executor);
const aclTensor* Fill(const aclTensor* sizes, const aclTensor* value, const aclIntArray* shape,
                      aclOpExecutor* executor);
const aclTensor* ZerosLike(const aclTensor* x, aclOpExecutor* executor);
const aclTensor* OnesLike(const aclTensor* x, aclOpExecutor* executor);
const aclTensor* PadV3(const aclTensor* x, const aclTensor* paddings, const aclTensor* value, const std::string& mode,
                       bool are_paired, aclOpExecutor* executor);

const aclTensor* Add(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);
const aclTensor* Sub(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);
const aclTensor* Mul(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);
const aclTensor* Div(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);
const aclTensor* RealDiv(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);
const aclTensor* Pow(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);
const aclTensor* Maximum(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);
const aclTensor* Minimum(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);
const aclTensor* Muls(const aclTensor* x, float factor, aclOpExecutor* executor);
const aclTensor* Cumsum(const aclTensor* x, const aclTensor* axis, aclOpExecutor* executor);
const aclTensor* ReduceSumOp(const aclTensor* x, const aclIntArray* axes, bool keeps, aclOpExecutor* executor);
const aclTensor* ReduceMean(const aclTensor* x, const aclIntArray* axes, bool keeps, aclOpExecutor* executor);
const aclTensor* ReduceMax(const aclTensor* x, const aclIntArray* axes, bool keeps, aclOpExecutor* executor);
const aclTensor* ReduceMin(const aclTensor* x, const aclIntArray* axes, bool keeps, aclOpExecutor* executor);
std::tuple<aclTensor*, aclTensor*> Sort(const aclTensor* x, int64_t axis, bool descending, bool stable,
                                        op::DataType index_type, aclOpExecutor* executor);

}  // namespace l0op
