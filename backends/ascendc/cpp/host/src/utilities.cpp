// The helpers of namespace Ops::Base, and securec.h.
#include <algorithm>
#include <cerrno>

#include "npu_host/secure.h"
#include "npu_host/tiling_base.h"

namespace Ops::Base {
namespace {

const platform_ascendc::PlatformAscendC& platform() { return *platform_ascendc::PlatformAscendCManager::GetInstance(); }

}  // namespace

uint32_t GetAivCoreNum(const void* /*context*/) { return platform().GetCoreNumAiv(); }
uint32_t GetAicCoreNum(const void* /*context*/) { return platform().GetCoreNumAic(); }
uint32_t GetWorkspaceSize(const void* /*context*/) { return platform().GetLibApiWorkSpaceSize(); }

uint32_t GetUbSize(const void* /*context*/) {
    uint64_t size = 0;
    platform().GetCoreMemSize(platform_ascendc::CoreMemType::UB, size);
    return static_cast<uint32_t>(size);
}

std::string ToString(const gert::Shape& shape) {
    std::string text;
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
        text += (axis == 0 ? "" : ", ") + std::to_string(shape.GetDim(axis));
    }
    return '[' + text + ']';
}

std::string ToString(const std::vector<const gert::Shape*>& shapes) {
    std::string text;
    for (const gert::Shape* shape : shapes) {
        text += (text.empty() ? "" : ", ") + ToString(*shape);
    }
    return '[' + text + ']';
}

bool IsUnknownRank(const gert::Shape& shape) { return shape == gert::Shape{ge::UNKNOWN_DIM_NUM}; }

bool IsUnknownShape(const gert::Shape& shape) {
    return std::count(&shape[0], &shape[0] + shape.GetDimNum(), ge::UNKNOWN_DIM) > 0;
}

void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }

void SetUnknownShape(int64_t rank, gert::Shape& shape) {
    shape.SetScalar();
    for (int64_t axis = 0; axis < rank; ++axis) {
        shape.AppendDim(ge::UNKNOWN_DIM);
    }
}

bool BroadcastShape(const gert::Shape* first, const gert::Shape* second, gert::Shape* result) {
    const bool first_is_longer = first->GetDimNum() >= second->GetDimNum();
    gert::Shape both = first_is_longer ? *first : *second;
    const gert::Shape& shorter = first_is_longer ? *second : *first;
    const size_t lead = both.GetDimNum() - shorter.GetDimNum();
    for (size_t axis = 0; axis < shorter.GetDimNum(); ++axis) {
        int64_t& size = both[lead + axis];
        OP_CHECK_IF(size != shorter[axis] && size != 1 && shorter[axis] != 1,
                    NPU_HOST_ERROR(ToString(*first), " and ", ToString(*second), " do not broadcast"), return false);
        size = size == 1 ? shorter[axis] : size;
    }
    *result = both;
    return true;
}

bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result) {
    gert::Shape all;
    for (const gert::Shape* shape : shapes) {
        if (shape == nullptr || !BroadcastShape(&all, shape, &all)) {
            return false;
        }
    }
    *result = all;
    return true;
}

ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
    const gert::Shape* input = context->GetInputShape(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, input);
    for (size_t output = 0; output < context->GetComputeNodeOutputNum(); ++output) {
        *context->GetOutputShape(output) = *input;
    }
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) { return InferShape4Broadcast(context, 2); }

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs) {
    std::vector<const gert::Shape*> shapes;
    for (size_t input = 0; input < inputs; ++input) {
        shapes.push_back(context->GetInputShape(input));
    }
    return BroadcastShape(shapes, context->GetOutputShape(0)) ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

// The second input holds the axes, and the first attribute says whether they are kept.
ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
    const bool* keep = context->GetAttrs()->GetBool(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, keep);
    gert::Shape axes;
    OP_CHECK_IF(!GetConstIntToShape(context, 1, axes), OP_LOGE(context, "the axes are unknown"),
                return ge::GRAPH_FAILED);
    const auto count = static_cast<int64_t>(axes.GetDimNum());
    return ReduceDims(context->GetInputShape(0), &axes[0], count, *keep, context->GetOutputShape(0));
}

bool ReadIntegers(const gert::Tensor* tensor, gert::Shape& values) {
    if (tensor == nullptr || tensor->GetAddr() == nullptr) {
        return false;
    }
    switch (tensor->GetDataType()) {
        case ge::DT_INT32:
            GetValueToShape<int32_t>(tensor, values);
            return true;
        case ge::DT_UINT32:
            GetValueToShape<uint32_t>(tensor, values);
            return true;
        case ge::DT_INT64:
        case ge::DT_UINT64:
            GetValueToShape<int64_t>(tensor, values);
            return true;
        default:
            return false;
    }
}

ge::graphStatus TilingBaseClass::DoTiling() {
    using Self = TilingBaseClass;
    for (const auto step : {&Self::GetShapeAttrsInfo, &Self::GetPlatformInfo}) {
        if (const ge::graphStatus status = (this->*step)(); status != ge::GRAPH_SUCCESS) {
            return status;
        }
    }
    if (!IsCapable()) {
        return ge::GRAPH_PARAM_INVALID;
    }
    for (const auto step : {&Self::DoOpTiling, &Self::DoLibApiTiling, &Self::GetWorkspaceSize, &Self::PostTiling}) {
        if (const ge::graphStatus status = (this->*step)(); status != ge::GRAPH_SUCCESS) {
            return status;
        }
    }
    context_->SetTilingKey(GetTilingKey());
    DumpTilingInfo();
    return ge::GRAPH_SUCCESS;
}

}  // namespace Ops::Base

errno_t memset_s(void* target, size_t capacity, int byte, size_t count) {
    if (target == nullptr || capacity == 0) {
        return EINVAL;
    }
    std::memset(target, byte, std::min(count, capacity));
    return count > capacity ? ERANGE : EOK;
}

errno_t memmove_s(void* target, size_t capacity, const void* source, size_t count) {
    if (target == nullptr || source == nullptr) {
        return EINVAL;
    }
    if (capacity == 0 || count > capacity) {
        return ERANGE;
    }
    std::memmove(target, source, count);
    return EOK;
}

errno_t memcpy_s(void* target, size_t capacity, const void* source, size_t count) {
    return memmove_s(target, capacity, source, count);
}

errno_t strncpy_s(char* target, size_t capacity, const char* source, size_t count) {
    const std::string text(source, strnlen(source, count));
    return memmove_s(target, capacity, text.c_str(), text.size() + 1);
}

errno_t strcpy_s(char* target, size_t capacity, const char* source) {
    return strncpy_s(target, capacity, source, capacity);
}

errno_t strcat_s(char* target, size_t capacity, const char* source) {
    const size_t used = strnlen(target, capacity);
    return strcpy_s(target + used, capacity - used, source);
}

int vsnprintf_s(char* target, size_t capacity, size_t count, const char* format, va_list arguments) {
    const size_t room = std::min(capacity, count + 1);
    const int length = std::vsnprintf(target, room, format, arguments);
    return static_cast<size_t>(length) < room ? length : -1;
}

int snprintf_s(char* target, size_t capacity, size_t count, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf_s(target, capacity, count, format, arguments);
    va_end(arguments);
    return length;
}

int sprintf_s(char* target, size_t capacity, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf_s(target, capacity, capacity, format, arguments);
    va_end(arguments);
    return length;
}
