// What shape inference and tiling are given: views of one call of an operator.
#pragma once

#include "npu_host/platform.h"
#include "npu_host/tensors.h"

namespace gert {

// Where a declared input lies among those that are present: a list takes several places, an absent input none.
class AnchorInstanceInfo {
public:
    AnchorInstanceInfo(size_t start, size_t count) : start_(start), count_(count) {}
    size_t GetInstanceStart() const { return start_; }
    size_t GetInstanceNum() const { return count_; }

private:
    size_t start_;
    size_t count_;
};

}  // namespace gert

namespace npu_host {

// The inputs or the outputs of a call. A look-up that finds nothing gives nullptr.
struct Tensors {
    std::vector<gert::Tensor> present;
    std::vector<gert::AnchorInstanceInfo> declared;

    gert::Tensor* at(size_t place);
    gert::Tensor* member(size_t declared_index, size_t index_in_list);
    const gert::AnchorInstanceInfo* instances(size_t declared_index) const;
};

inline gert::StorageShape* shapes_of(gert::Tensor* tensor) { return tensor != nullptr ? &tensor->GetShape() : nullptr; }
inline gert::Shape* shape_of(gert::Tensor* tensor) {
    return tensor != nullptr ? &tensor->GetShape().MutableOriginShape() : nullptr;
}

inline const gert::Stride* strides_of(const gert::Tensor* tensor) {
    return tensor != nullptr && !tensor->GetStride().IsScalar() ? &tensor->GetStride() : nullptr;
}

// What tiling decides.
struct Decisions {
    gert::TilingData data{nullptr, 0};
    std::vector<size_t> workspaces;
    uint64_t key = 0;
    uint32_t block_dim = 0;
    uint32_t schedule_mode = 0;
    uint32_t local_memory = 0;
    int32_t condition = 0;
    bool needs_atomic = false;
};

}  // namespace npu_host

namespace gert {

class ComputeNodeInfo {
public:
    std::string type;
    mutable npu_host::Tensors inputs;
    mutable npu_host::Tensors outputs;
    RuntimeAttrs attributes;

    const char* GetNodeType() const { return type.c_str(); }
    const char* GetNodeName() const { return type.c_str(); }
    size_t GetInputsNum() const { return inputs.present.size(); }
    size_t GetOutputsNum() const { return outputs.present.size(); }
    size_t GetIrInputsNum() const { return inputs.declared.size(); }
    size_t GetIrOutputsNum() const { return outputs.declared.size(); }
    const AnchorInstanceInfo* GetInputInstanceInfo(size_t index) const { return inputs.instances(index); }
    const AnchorInstanceInfo* GetOutputInstanceInfo(size_t index) const { return outputs.instances(index); }
    const CompileTimeTensorDesc* GetInputTdInfo(size_t place) const { return inputs.at(place); }
    const CompileTimeTensorDesc* GetOutputTdInfo(size_t place) const { return outputs.at(place); }
    const RuntimeAttrs* GetAttrs() const { return &attributes; }
};

class ExtendedKernelContext {
public:
    explicit ExtendedKernelContext(ComputeNodeInfo& node) : node_(&node) {}
    const ComputeNodeInfo* GetComputeNodeInfo() const { return node_; }
    const char* GetNodeType() const { return node_->GetNodeType(); }
    const char* GetNodeName() const { return node_->GetNodeName(); }
    const RuntimeAttrs* GetAttrs() const { return node_->GetAttrs(); }
    size_t GetComputeNodeInputNum() const { return node_->GetInputsNum(); }
    size_t GetComputeNodeOutputNum() const { return node_->GetOutputsNum(); }
    const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t index) const { return node_->inputs.instances(index); }
    const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t index) const { return node_->outputs.instances(index); }
    const CompileTimeTensorDesc* GetInputDesc(size_t place) const { return Input(place); }
    const CompileTimeTensorDesc* GetOutputDesc(size_t place) const { return Output(place); }
    const CompileTimeTensorDesc* GetOptionalInputDesc(size_t index) const { return Input(index, 0); }
    const CompileTimeTensorDesc* GetRequiredInputDesc(size_t index) const { return Input(index, 0); }
    const CompileTimeTensorDesc* GetDynamicInputDesc(size_t index, size_t member) const { return Input(index, member); }
    const Tensor* GetInputTensor(size_t place) const { return Input(place); }
    const Tensor* GetOptionalInputTensor(size_t index) const { return Input(index, 0); }
    const Tensor* GetRequiredInputTensor(size_t index) const { return Input(index, 0); }
    const Tensor* GetDynamicInputTensor(size_t index, size_t member) const { return Input(index, member); }

protected:
    Tensor* Input(size_t place) const { return node_->inputs.at(place); }
    Tensor* Input(size_t index, size_t member) const { return node_->inputs.member(index, member); }
    Tensor* Output(size_t place) const { return node_->outputs.at(place); }

private:
    ComputeNodeInfo* node_;
};

class InferShapeContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;
    const Shape* GetInputShape(size_t place) const { return npu_host::shape_of(Input(place)); }
    const Shape* GetOptionalInputShape(size_t index) const { return npu_host::shape_of(Input(index, 0)); }
    const Shape* GetRequiredInputShape(size_t index) const { return npu_host::shape_of(Input(index, 0)); }
    const Shape* GetDynamicInputShape(size_t index, size_t member) const {
        return npu_host::shape_of(Input(index, member));
    }
    Shape* GetOutputShape(size_t place) { return npu_host::shape_of(Output(place)); }
};

// Graph mode's two other inferences. An aclnn call runs neither, so their own members are only declared.
class InferDataTypeContext : public ExtendedKernelContext {
public:
    ge::DataType GetInputDataType(size_t place) const;
    ge::DataType GetOptionalInputDataType(size_t index) const;
    ge::DataType GetRequiredInputDataType(size_t index) const;
    ge::DataType GetDynamicInputDataType(size_t index, size_t member) const;
    ge::DataType GetOutputDataType(size_t place) const;
    ge::graphStatus SetOutputDataType(size_t place, ge::DataType type);
};

class InferShapeRangeContext : public ExtendedKernelContext {
public:
    const Range<Shape>* GetInputShapeRange(size_t place) const;
    const Range<Shape>* GetOptionalInputShapeRange(size_t index) const;
    const Range<Shape>* GetRequiredInputShapeRange(size_t index) const;
    const Range<Shape>* GetDynamicInputShapeRange(size_t index, size_t member) const;
    const Range<Tensor>* GetInputTensorRange(size_t place) const;
    Range<Shape>* GetOutputShapeRange(size_t place);
};

using TensorRange = Range<Tensor>;

class TilingParseContext : public ExtendedKernelContext {
public:
    TilingParseContext(ComputeNodeInfo& node, void* compile_info)
        : ExtendedKernelContext(node), compile_info_(compile_info) {}
    fe::PlatFormInfos* GetPlatformInfo() const { return &npu_host::chip(); }
    const char* GetCompiledJson() const { return "{}"; }
    template <typename T>
    T* GetCompiledInfo() const {
        return static_cast<T*>(compile_info_);
    }

private:
    void* compile_info_;
};

class TilingContext : public ExtendedKernelContext {
public:
    TilingContext(ComputeNodeInfo& node, const void* compile_info, npu_host::Decisions& decisions)
        : ExtendedKernelContext(node), compile_info_(compile_info), decided_(&decisions) {}

    const StorageShape* GetInputShape(size_t place) const { return npu_host::shapes_of(Input(place)); }
    const StorageShape* GetOptionalInputShape(size_t index) const { return npu_host::shapes_of(Input(index, 0)); }
    const StorageShape* GetRequiredInputShape(size_t index) const { return npu_host::shapes_of(Input(index, 0)); }
    const StorageShape* GetDynamicInputShape(size_t index, size_t member) const {
        return npu_host::shapes_of(Input(index, member));
    }
    const StorageShape* GetOutputShape(size_t place) const { return npu_host::shapes_of(Output(place)); }
    const Stride* GetInputStride(size_t place) const { return npu_host::strides_of(Input(place)); }
    const Stride* GetOptionalInputStride(size_t index) const { return npu_host::strides_of(Input(index, 0)); }
    const Stride* GetRequiredInputStride(size_t index) const { return GetOptionalInputStride(index); }
    const Stride* GetDynamicInputStride(size_t index, size_t member) const {
        return npu_host::strides_of(Input(index, member));
    }
    const Stride* GetOutputStride(size_t place) const { return npu_host::strides_of(Output(place)); }
    bool InputIsView(size_t place) const { return GetInputStride(place) != nullptr; }
    bool OptionalInputIsView(size_t index) const { return GetOptionalInputStride(index) != nullptr; }
    bool RequiredInputIsView(size_t index) const { return OptionalInputIsView(index); }
    bool DynamicInputIsView(size_t index, size_t member) const {
        return GetDynamicInputStride(index, member) != nullptr;
    }
    bool OutputIsView(size_t place) const { return GetOutputStride(place) != nullptr; }
    fe::PlatFormInfos* GetPlatformInfo() const { return &npu_host::chip(); }
    int32_t GetDeterministic() const { return 0; }
    int32_t GetDeterministicLevel() const { return 0; }
    const void* GetCompileInfo() const { return compile_info_; }
    template <typename T>
    const T* GetCompileInfo() const {
        return static_cast<const T*>(compile_info_);
    }

    ge::graphStatus SetTilingKey(uint64_t key) { return Decide(decided_->key, key); }
    ge::graphStatus SetBlockDim(uint32_t blocks) { return Decide(decided_->block_dim, blocks); }
    ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return SetBlockDim(blocks); }
    ge::graphStatus SetScheduleMode(uint32_t mode) { return Decide(decided_->schedule_mode, mode); }
    ge::graphStatus SetLocalMemorySize(uint32_t bytes) { return Decide(decided_->local_memory, bytes); }
    ge::graphStatus SetDynUBufSize(uint32_t bytes) { return SetLocalMemorySize(bytes); }
    ge::graphStatus SetTilingCond(int32_t condition) { return Decide(decided_->condition, condition); }
    ge::graphStatus SetNeedAtomic(bool needed) { return Decide(decided_->needs_atomic, needed); }
    uint64_t GetTilingKey() const { return decided_->key; }
    uint32_t GetBlockDim() const { return decided_->block_dim; }
    uint32_t GetSimdNumBlocks() const { return decided_->block_dim; }
    uint32_t GetScheduleMode() const { return decided_->schedule_mode; }
    uint32_t GetLocalMemorySize() const { return decided_->local_memory; }
    int32_t GetTilingCond() const { return decided_->condition; }
    bool NeedAtomic() const { return decided_->needs_atomic; }

    size_t* GetWorkspaceSizes(size_t count);
    size_t GetWorkspaceNum() const { return decided_->workspaces.size(); }
    TilingData* GetRawTilingData() const { return &decided_->data; }
    template <typename T>
    T* GetTilingData() {
        if (sizeof(T) > decided_->data.GetCapacity()) {
            return nullptr;
        }
        decided_->data.SetDataSize(sizeof(T));
        return static_cast<T*>(decided_->data.GetData());
    }

private:
    template <typename T>
    static ge::graphStatus Decide(T& decision, T value) {
        decision = value;
        return ge::GRAPH_SUCCESS;
    }

    const void* compile_info_;
    npu_host::Decisions* decided_;
};

}  // namespace gert
