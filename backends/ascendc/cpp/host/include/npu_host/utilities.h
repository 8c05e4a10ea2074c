// The platform and shape helpers of namespace Ops::Base.
#pragma once

#include <cmath>
#include <type_traits>

#include "npu_host/log.h"
#include "npu_host/rounding.h"

namespace Ops::Base {

template <typename T>
std::enable_if_t<std::is_floating_point_v<T>, bool> IsFloatEqual(T first, T second) {
    return std::abs(first - second) <= std::numeric_limits<T>::epsilon();
}

// Any context will do for these, since a run has one chip.
inline uint32_t GetCacheLineSize(const void* /*context*/) { return 256; }
inline uint32_t GetSectorCacheLineSize(const void* /*context*/) { return 128; }
inline uint32_t GetNddmaDcacheSize(const void* /*context*/) { return 8192; }
uint32_t GetAivCoreNum(const void* context);
uint32_t GetAicCoreNum(const void* context);
uint32_t GetUbSize(const void* context);
uint32_t GetWorkspaceSize(const void* context);

bool IsUnknownRank(const gert::Shape& shape);
bool IsUnknownShape(const gert::Shape& shape);
void SetUnknownRank(gert::Shape& shape);
void SetUnknownShape(int64_t rank, gert::Shape& shape);
bool BroadcastShape(const gert::Shape* first, const gert::Shape* second, gert::Shape* result);
bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result);
ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs);
ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context);

// The values of an integer tensor that is on the host; false for any other.
bool ReadIntegers(const gert::Tensor* tensor, gert::Shape& values);

template <typename Element>
void GetValueToShape(const gert::Tensor* tensor, gert::Shape& values) {
    values.SetDimNum(0);
    for (int64_t index = 0; index < tensor->GetShapeSize(); ++index) {
        values.AppendDim(static_cast<int64_t>(tensor->GetData<Element>()[index]));
    }
}

inline bool GetConstIntToShape(const gert::ExtendedKernelContext* context, int64_t input, gert::Shape& values) {
    return ReadIntegers(context->GetInputTensor(static_cast<size_t>(input)), values);
}

template <typename T>
bool GetConstInt(const gert::ExtendedKernelContext* context, int64_t input, T& value) {
    gert::Shape values;
    if (!GetConstIntToShape(context, input, values) || values.IsScalar()) {
        return false;
    }
    value = static_cast<T>(values[0]);
    return true;
}

template <typename T>
ge::graphStatus ReduceDims(const gert::Shape* shape, const T* axes, int64_t count, bool keep, gert::Shape* result) {
    const auto rank = static_cast<int64_t>(shape->GetDimNum());
    std::vector<bool> reduced(shape->GetDimNum(), count == 0);
    for (int64_t index = 0; index < count && rank > 0; ++index) {
        const auto axis = static_cast<int64_t>(axes[index]);
        OP_CHECK_IF(axis < -rank || axis >= rank, NPU_HOST_ERROR("axis ", axis, " is outside rank ", rank),
                    return ge::GRAPH_FAILED);
        reduced[static_cast<size_t>((axis + rank) % rank)] = true;
    }
    gert::Shape left;
    for (size_t axis = 0; axis < reduced.size(); ++axis) {
        if (keep || !reduced[axis]) {
            left.AppendDim(reduced[axis] ? 1 : shape->GetDim(axis));
        }
    }
    *result = left;
    return ge::GRAPH_SUCCESS;
}

template <typename T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* shape, const T* axes, int64_t count, gert::Shape* result) {
    return ReduceDims(shape, axes, count, true, result);
}

template <typename T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* shape, const T* axes, int64_t count, gert::Shape* result) {
    return ReduceDims(shape, axes, count, false, result);
}

}  // namespace Ops::Base
