// The parameter checks of op_error_check.h. Each logs what is wrong, and then runs its last argument.
#pragma once

#include "npu_api/core.h"

// Not wrapped in a loop, since sources leave out the semicolon and pass `continue`.
#define NPU_API_REFUSE(wrong, leave, ...) \
    if (wrong) {                          \
        NPU_HOST_ERROR(__VA_ARGS__);      \
        leave;                            \
    }
#define NPU_API_TEXT(value) op::ToString(value).GetString()
#define NPU_API_SHAPE_OF(tensor) #tensor " has the shape ", NPU_API_TEXT((tensor)->GetViewShape())
#define NPU_API_DTYPE_OF(tensor) #tensor " has the dtype ", NPU_API_TEXT((tensor)->GetDataType())
#define NPU_API_CHECK_RANK(tensor, wrong, wanted, rank, leave)                                  \
    NPU_API_REFUSE((tensor)->GetViewShape().GetDimNum() wrong static_cast<size_t>(rank), leave, \
                   NPU_API_SHAPE_OF(tensor), ", and its rank must be " wanted, static_cast<size_t>(rank))

static inline bool IsNullptr(const void* descriptor, const char* name) {
    NPU_API_REFUSE(descriptor == nullptr, return true, name, " is NULL")
    return false;
}

#define OP_CHECK_NULL(pointer, leave) NPU_API_REFUSE((pointer) == nullptr, leave, #pointer " is NULL")
#define OP_CHECK_COMM_INPUT(size, executor)             \
    OP_CHECK_NULL(size, return ACLNN_ERR_PARAM_NULLPTR) \
    OP_CHECK_NULL(executor, return ACLNN_ERR_PARAM_NULLPTR)

#define OP_CHECK_DTYPE_NOT_SUPPORT(tensor, allowed, leave)                                            \
    NPU_API_REFUSE(!op::CheckType((tensor)->GetDataType(), allowed), leave, NPU_API_DTYPE_OF(tensor), \
                   ", which is not in ", NPU_API_TEXT(allowed))
#define OP_CHECK_DTYPE_NOT_MATCH(tensor, wanted, leave)                                                      \
    NPU_API_REFUSE((tensor)->GetDataType() != (wanted), leave, NPU_API_DTYPE_OF(tensor), ", and must have ", \
                   NPU_API_TEXT(wanted))
#define OP_CHECK_DTYPE_NOT_SAME(first, second, leave)                                                           \
    NPU_API_REFUSE((first)->GetDataType() != (second)->GetDataType(), leave, NPU_API_DTYPE_OF(first), ", but ", \
                   NPU_API_DTYPE_OF(second))
#define OP_CHECK_RESULT_DTYPE_CAST_FAILED(from, to, leave) \
    NPU_API_REFUSE(!op::CanCast(from, to), leave, NPU_API_TEXT(from), " cannot be cast to ", NPU_API_TEXT(to))

#define OP_CHECK_BROADCAST_WITH_SHAPE(tensor, shape, leave)                                                    \
    NPU_API_REFUSE(!op::CheckBroadcastShape((tensor)->GetViewShape(), shape), leave, NPU_API_SHAPE_OF(tensor), \
                   ", which does not broadcast with ", NPU_API_TEXT(shape))
#define OP_CHECK_BROADCAST(first, second, leave) OP_CHECK_BROADCAST_WITH_SHAPE(first, (second)->GetViewShape(), leave)
#define OP_CHECK_BROADCAST_AND_INFER_SHAPE(first, second, result, leave)                                       \
    NPU_API_REFUSE(!op::BroadcastInferShape((first)->GetViewShape(), (second)->GetViewShape(), result), leave, \
                   NPU_API_SHAPE_OF(first), " and ", NPU_API_SHAPE_OF(second), ", which do not broadcast")
#define OP_CHECK_SHAPE_NOT_EQUAL(first, second, leave)                                                            \
    NPU_API_REFUSE((first)->GetViewShape() != (second)->GetViewShape(), leave, NPU_API_SHAPE_OF(first), ", but ", \
                   NPU_API_SHAPE_OF(second))
#define OP_CHECK_SHAPE_NOT_EQUAL_WITH_EXPECTED_SIZE(tensor, shape, leave)                                    \
    NPU_API_REFUSE((tensor)->GetViewShape() != (shape), leave, NPU_API_SHAPE_OF(tensor), ", and must have ", \
                   NPU_API_TEXT(shape))
#define OP_CHECK_WRONG_DIMENSION(tensor, rank, leave) NPU_API_CHECK_RANK(tensor, !=, "", rank, leave)
#define OP_CHECK_MAX_DIM(tensor, rank, leave) NPU_API_CHECK_RANK(tensor, >, "at most ", rank, leave)
#define OP_CHECK_MIN_DIM(tensor, rank, leave) NPU_API_CHECK_RANK(tensor, <, "at least ", rank, leave)
#define OP_CHECK_TENSORLIST_SIZE_EQUAL(first, second, leave)                                                      \
    NPU_API_REFUSE((first)->Size() != (second)->Size(), leave, #first " has ", (first)->Size(), " tensors, but ", \
                   #second " has ", (second)->Size())

#define OP_CHECK_INFERSHAPE(wrong, leave, ...) \
    if (wrong) {                               \
        OP_LOGE(0, __VA_ARGS__);               \
        leave;                                 \
    }
#define OP_CHECK_ADD_TO_LAUNCHER_LIST_AICORE OP_CHECK_INFERSHAPE

static inline bool CheckDims(const aclTensor* tensor) {
    for (const int64_t size : op::ToShapeVector(tensor->GetViewShape())) {
        NPU_API_REFUSE(size > INT32_MAX, return false, NPU_API_SHAPE_OF(tensor), ", with a size beyond 32 bits")
    }
    return true;
}

static inline bool CheckReduceOutShape(const aclTensor* inferred, const aclTensor* out) {
    if (inferred->Numel() != 1 || out->Numel() != 1) {
        OP_CHECK_SHAPE_NOT_EQUAL(out, inferred, return false)
    }
    return true;
}

static inline bool CheckNCDimValid(const aclTensor* self, const aclTensor* out) {
    const op::Format format = self->GetStorageFormat();
    NPU_API_REFUSE(format != ge::FORMAT_NCHW && format != ge::FORMAT_NHWC, return false, "self is not NCHW or NHWC")
    for (const size_t axis : {size_t{0}, size_t{format == ge::FORMAT_NCHW ? 1U : 3U}}) {
        NPU_API_REFUSE(self->GetViewShape()[axis] != out->GetViewShape()[axis], return false, NPU_API_SHAPE_OF(self),
                       ", but ", NPU_API_SHAPE_OF(out), ", with another batch or channel count")
    }
    return true;
}
