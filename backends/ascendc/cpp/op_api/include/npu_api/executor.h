// The executor: it allocates descriptors, and collects the launches that phase two makes.
#pragma once

#include <tuple>

#include "npu_api/descriptors.h"

namespace ge {

enum UnknowShapeOpType { DEPEND_IN_SHAPE = 1, DEPEND_CONST_VALUE, DEPEND_SHAPE_RANGE, DEPEND_COMPUTE };

}  // namespace ge

namespace op {

enum CoreType { AI_CORE, AI_CPU };
enum class OpExecMode : uint32_t {
    OP_EXEC_MODE_DEFAULT = 0,
    OP_EXEC_MODE_HF32 = 1,
    OP_EXEC_MODE_RESERVED = 0xFFFFFFFF
};
enum class OpImplMode : uint32_t {
    IMPL_MODE_DEFAULT = 0x1,
    IMPL_MODE_HIGH_PERFORMANCE = 0x2,
    IMPL_MODE_HIGH_PRECISION = 0x4,
    IMPL_MODE_SUPER_PERFORMANCE = 0x8,
    IMPL_MODE_SUPPORT_OUT_OF_BOUND_INDEX = 0x10,
    IMPL_MODE_ENABLE_FLOAT32_EXECUTION = 0x20,
    IMPL_MODE_ENABLE_HI_FLOAT32_EXECUTION = 0x40,
    IMPL_MODE_KEEP_FP16 = 0x80,
    IMPL_MODE_RESERVED = 0xFFFFFFFF,
};

namespace internal {

struct AicpuTaskSpace {
    explicit AicpuTaskSpace(const std::string& /*type*/, ge::UnknowShapeOpType /*shapes*/ = ge::DEPEND_IN_SHAPE,
                            bool /*is_tensorflows*/ = false) {}
    void SetRef(size_t /*index*/, bool /*is_input*/ = true) {}
};

}  // namespace internal
}  // namespace op

namespace npu_api {

// One argument of a launch or of a generated function: tensors, or a value with its type as a signature spells it.
struct Argument {
    Argument(std::nullptr_t /*absent*/ = nullptr) {}
    Argument(const aclTensor* tensor);
    Argument(const aclTensorList* list);
    Argument(const aclScalar* scalar);
    Argument(const aclScalarList* list);
    Argument(const aclIntArray* values);
    Argument(const aclFloatArray* values);
    Argument(const aclBoolArray* values);
    Argument(const char* text);
    Argument(const std::string& text) : Argument(text.c_str()) {}
    template <typename T, typename = std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>>>
    Argument(T number) {
        if constexpr (std::is_floating_point_v<T>) {
            SetNumber("double", static_cast<long double>(number));
        } else {
            SetNumber(std::is_same_v<T, bool> ? "bool" : "int64", static_cast<int64_t>(number));
        }
    }

    std::vector<const aclTensor*> tensors;
    const char* type = "tensor";
    std::string json = "null";

private:
    void SetNumber(const char* name, long double number);
};

struct Part {
    enum Kind { kInputs, kOutputs, kAttributes, kWorkspaces, kIgnored };

    Part(Kind given, std::initializer_list<Argument> list) : kind(given), arguments(list) {}
    Part(op::CoreType /*core*/) : kind(kIgnored) {}

    Kind kind;
    std::vector<Argument> arguments;
};

template <typename... Arguments>
Part ignored(const Arguments&... /*arguments*/) {
    return {Part::kIgnored, {}};
}

struct Site {
    const char* file;
    int line;
};

// `unit` is what runs it: "AI Core", "AI CPU", "DSA", or "host" for a stand-in.
aclnnStatus add_launch(aclOpExecutor* executor, const char* unit, const char* type, Site site,
                       std::initializer_list<Part> parts);
aclnnStatus infer_shapes(const char* type, Site site, std::initializer_list<Part> parts);
// Phase one of a function that CANN generates from a definition, where a hand-written one calls it.
aclnnStatus call_generated(const char* name, std::initializer_list<Argument> arguments, uint64_t* workspace_size,
                           aclOpExecutor** executor);

}  // namespace npu_api

struct aclOpExecutor : op::Object {
    aclTensor* AllocTensor(const op::Shape& stored, const op::Shape& original, op::DataType type,
                           op::Format stored_format, op::Format original_format);
    aclTensor* AllocTensor(const op::Shape& shape, op::DataType type, op::Format format = ge::FORMAT_ND) {
        return AllocTensor(shape, shape, type, format, format);
    }
    aclTensor* AllocTensor(op::DataType type, op::Format stored_format, op::Format original_format) {
        return AllocTensor({}, {}, type, stored_format, original_format);
    }
    aclTensor* AllocHostTensor(const op::Shape& stored, const op::Shape& original, op::DataType type,
                               op::Format stored_format, op::Format original_format);
    aclTensor* AllocHostTensor(const op::Shape& shape, op::DataType type, op::Format format = ge::FORMAT_ND) {
        return AllocHostTensor(shape, shape, type, format, format);
    }
    template <typename T>
    aclTensor* AllocHostTensor(const T* values, uint64_t count, op::DataType type) {
        aclTensor* tensor = AllocHostTensor({static_cast<int64_t>(count)}, type);
        tensor->SetData(values, count, type);
        return tensor;
    }
    aclTensor* CreateView(const aclTensor* tensor, const op::Shape& shape, int64_t offset);
    aclTensor* CreateView(const aclTensor* tensor, const op::Shape& shape, const op::Shape& stored,
                          const op::Strides& strides, int64_t offset);

    aclIntArray* AllocIntArray(const int64_t* values, uint64_t count);
    aclFloatArray* AllocFloatArray(const float* values, uint64_t count);
    aclBoolArray* AllocBoolArray(const bool* values, uint64_t count);
    aclTensorList* AllocTensorList(const aclTensor* const* members, uint64_t count);
    aclScalarList* AllocScalarList(const aclScalar* const* members, uint64_t count);
    aclScalar* AllocScalar(const void* data, op::DataType type);
    aclScalar* AllocScalar(float value) { return AllocScalar(&value, ge::DT_FLOAT); }
    aclScalar* AllocScalar(double value) { return AllocScalar(&value, ge::DT_DOUBLE); }
    aclScalar* AllocScalar(op::fp16_t value) { return AllocScalar(&value, ge::DT_FLOAT16); }
    aclScalar* AllocScalar(op::bfloat16 value) { return AllocScalar(&value, ge::DT_BF16); }
    aclScalar* AllocScalar(bool value) { return AllocScalar(&value, ge::DT_BOOL); }
    aclScalar* AllocScalar(int8_t value) { return AllocScalar(&value, ge::DT_INT8); }
    aclScalar* AllocScalar(int16_t value) { return AllocScalar(&value, ge::DT_INT16); }
    aclScalar* AllocScalar(int32_t value) { return AllocScalar(&value, ge::DT_INT32); }
    aclScalar* AllocScalar(int64_t value) { return AllocScalar(&value, ge::DT_INT64); }
    aclScalar* AllocScalar(uint8_t value) { return AllocScalar(&value, ge::DT_UINT8); }
    aclScalar* AllocScalar(uint16_t value) { return AllocScalar(&value, ge::DT_UINT16); }
    aclScalar* AllocScalar(uint32_t value) { return AllocScalar(&value, ge::DT_UINT32); }
    aclScalar* AllocScalar(uint64_t value) { return AllocScalar(&value, ge::DT_UINT64); }

    const aclTensor* ConvertToTensor(const aclScalar* scalar, op::DataType type);
    template <typename T>
    const aclTensor* ConvertToTensor(const npu_api::Array<T>* values, op::DataType type) {
        return values != nullptr ? AllocHostTensor(values->GetData(), values->Size(), type) : nullptr;
    }
    template <typename T>
    const aclTensor* ConvertToTensor(const T* values, uint64_t count, op::DataType type) {
        return AllocHostTensor(values, count, type);
    }

    uint64_t GetWorkspaceSize() const;
    uint64_t GetLinearWorkspaceSize() const { return GetWorkspaceSize(); }

    // For CANN's cache of executors. Here each call has a new one.
    void AbandonCache(bool /*disables_repeat*/ = false) {}
    void AddTensorRelation(const aclTensor* /*output*/, const aclTensor* /*intermediate*/) {}
};

class UniqueExecutor {
public:
    explicit UniqueExecutor(const char* function = "");
    aclOpExecutor* get() const { return executor_; }
    aclOpExecutor* operator->() const { return executor_; }
    void ReleaseTo(aclOpExecutor** target) { *target = std::exchange(executor_, nullptr); }

private:
    aclOpExecutor* executor_;
};

aclnnStatus CommonOpExecutorRun(void* workspace, uint64_t workspace_size, aclOpExecutor* executor, aclrtStream stream);

namespace op {

const aclTensor* CopyToNpu(const aclTensor* source, aclOpExecutor* executor);
inline const aclTensor* CopyToNpuSync(const aclTensor* source, aclOpExecutor* executor) {
    return CopyToNpu(source, executor);
}
aclnnStatus CopyNpuToNpu(const aclTensor* source, const aclTensor* target, aclOpExecutor* executor);

}  // namespace op

#define CREATE_EXECUTOR() UniqueExecutor(__func__)
#define OP_TYPE_REGISTER(type) static_assert(true)

#define OP_INPUT(...) npu_api::Part(npu_api::Part::kInputs, {__VA_ARGS__})
#define OP_OUTPUT(...) npu_api::Part(npu_api::Part::kOutputs, {__VA_ARGS__})
#define OP_ATTR(...) npu_api::Part(npu_api::Part::kAttributes, {__VA_ARGS__})
#define OP_WORKSPACE(...) npu_api::Part(npu_api::Part::kWorkspaces, {__VA_ARGS__})
// The definition says which shapes the kernel computes. The others choose among prebuilt binaries, or serve the AI CPU.
#define OP_OUTSHAPE(...) npu_api::ignored()
#define OP_OPTION(...) npu_api::ignored(__VA_ARGS__)
#define OP_MODE(...) npu_api::ignored(__VA_ARGS__)
#define OP_ATTR_NAMES(...) npu_api::ignored()
#define OP_EMPTY_ARG npu_api::ignored()

#define NPU_API_LAUNCH(unit, type, ...) npu_api::add_launch(executor, unit, type, {__FILE__, __LINE__}, {__VA_ARGS__})
#define ADD_TO_LAUNCHER_LIST_AICORE(type, ...) NPU_API_LAUNCH("AI Core", #type, __VA_ARGS__)
#define ADD_TO_LAUNCHER_LIST_AICPU(type, ...) NPU_API_LAUNCH("AI CPU", #type, __VA_ARGS__)
#define ADD_TO_LAUNCHER_LIST_DSA(type, ...) NPU_API_LAUNCH("DSA", #type, __VA_ARGS__)
#define INFER_SHAPE(type, ...) npu_api::infer_shapes(#type, {__FILE__, __LINE__}, {__VA_ARGS__})
