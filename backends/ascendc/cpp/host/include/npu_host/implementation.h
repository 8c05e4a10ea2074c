// IMPL_OP_OPTILING and its kin: an operator's host functions, registered apart from its definition.
#pragma once

#include "npu_host/contexts.h"

#define NPU_HOST_JOIN_EXPANDED(left, right) left##right
#define NPU_HOST_JOIN(left, right) NPU_HOST_JOIN_EXPANDED(left, right)
#define NPU_HOST_UNIQUE(prefix) NPU_HOST_JOIN(prefix, __COUNTER__)

namespace npu_host {

struct Functions {
    ge::graphStatus (*infer_shape)(gert::InferShapeContext*) = nullptr;
    ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
    ge::graphStatus (*tiling_parse)(gert::TilingParseContext*) = nullptr;
    void* (*new_compile_info)() = nullptr;
    std::vector<int32_t> inputs_read;  // those whose values shape inference or tiling needs
    std::vector<const void*> private_attributes;
};

Functions& functions_of(const std::string& op_type);

}  // namespace npu_host

namespace gert {

enum class TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
public:
    using InferShapeKernelFunc = ge::graphStatus (*)(InferShapeContext*);
    using InferShapeRangeKernelFunc = ge::graphStatus (*)(InferShapeRangeContext*);
    using InferDataTypeKernelFunc = ge::graphStatus (*)(InferDataTypeContext*);
    using TilingKernelFunc = ge::graphStatus (*)(TilingContext*);
    using TilingParseFunc = ge::graphStatus (*)(TilingParseContext*);
    using GenSimplifiedKeyKernelFunc = ge::graphStatus (*)(TilingContext*, char*);

    explicit OpImplRegisterV2(const char* op_type);
    OpImplRegisterV2& InferShape(InferShapeKernelFunc function);
    OpImplRegisterV2& Tiling(TilingKernelFunc function, size_t largest_data = 0);
    template <typename CompileInfo>
    OpImplRegisterV2& TilingParse(TilingParseFunc function) {
        functions_->tiling_parse = function;
        functions_->new_compile_info = []() -> void* { return new CompileInfo(); };
        return *this;
    }
    OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t> inputs);
    OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t> inputs,
                                                 std::initializer_list<TilingPlacement> /*places*/ = {}) {
        return InputsDataDependency(inputs);
    }
    OpImplRegisterV2& PrivateAttr(const char* name, int64_t value);
    OpImplRegisterV2& PrivateAttr(const char* name, float value);
    OpImplRegisterV2& PrivateAttr(const char* name, bool value);
    OpImplRegisterV2& PrivateAttr(const char* name, const char* value);
    OpImplRegisterV2& PrivateAttr(const char* name, const std::vector<int64_t>& value);

    // These serve graph mode or the choice among prebuilt binaries, and play no part in an aclnn call from source.
    OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc /*function*/) { return *this; }
    OpImplRegisterV2& InferOutDataTypeSameWithFirstInput() { return *this; }
    OpImplRegisterV2& InferShapeRange(InferShapeRangeKernelFunc /*function*/) { return *this; }
    OpImplRegisterV2& GenSimplifiedKey(GenSimplifiedKeyKernelFunc /*function*/) { return *this; }
    OpImplRegisterV2& OutputShapeDependOnCompute(std::initializer_list<int32_t> /*outputs*/) { return *this; }
    OpImplRegisterV2& HostInputs(std::initializer_list<int32_t> /*inputs*/) { return *this; }

private:
    OpImplRegisterV2& WithPrivate(const void* value);

    npu_host::Functions* functions_;
};

}  // namespace gert

#define IMPL_OP(op_type)                                                                  \
    [[maybe_unused]] static gert::OpImplRegisterV2 NPU_HOST_UNIQUE(npu_host_functions_) = \
        gert::OpImplRegisterV2(#op_type)
#define IMPL_OP_INFERSHAPE(op_type) IMPL_OP(op_type)
#define IMPL_OP_OPTILING(op_type) IMPL_OP(op_type)
// Tiling that graph mode may move to the device runs on the host in an aclnn call.
#define DEVICE_IMPL_OP_OPTILING(op_type) IMPL_OP(op_type)
