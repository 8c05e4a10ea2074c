// What the stand-ins for helper operators share. They settle shapes here, and op_api/stand_ins.py does their work.
#pragma once

#include "npu_api/checks.h"
#include "npu_api/more_helpers.h"
#include "npu_host/utilities.h"

#define STAND_IN(name, ...) NPU_API_LAUNCH("host", name, __VA_ARGS__)

namespace npu_api {

using Integers = op::FVector<int64_t>;

Integers integers_of(const aclIntArray* values);
Integers integers_of(const aclTensor* on_host);
op::Shape shape_of(const Integers& sizes);

// Makes a negative axis count from the front. False, with an error logged, where there is no such axis.
bool settle_axis(int64_t& axis, size_t rank);

// A new tensor with the dtype and the format of `like`, or ND where the rank differs.
aclTensor* allocate(const op::Shape& shape, const aclTensor* like, aclOpExecutor* executor);

}  // namespace npu_api
