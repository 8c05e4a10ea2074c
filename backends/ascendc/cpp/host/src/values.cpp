// Dtypes, shapes and the look-ups of a call.
#include <algorithm>

#include "npu_host/contexts.h"

namespace ge {
namespace {

struct DataTypeFacts {
    DataType type;
    const char* name;
    int bits;
};

DataTypeFacts facts_of(DataType type) {
#define NPU_HOST_FACTS(name, number, bits) {DT_##name, "DT_" #name, bits},
    static constexpr DataTypeFacts kAll[] = {NPU_HOST_DTYPES(NPU_HOST_FACTS)};
    for (const DataTypeFacts& facts : kAll) {
        if (facts.type == type) {
            return facts;
        }
    }
    return {type, "UNDEFINED", 0};
}

}  // namespace

int GetSizeByDataType(DataType type) {
    const int bits = facts_of(type).bits;
    if (bits == 0) {
        return -1;
    }
    return bits < 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
}

int64_t GetSizeInBytes(int64_t count, DataType type) {
    const int bits = facts_of(type).bits;
    return count < 0 || bits == 0 ? -1 : (count * bits + 7) / 8;
}

const char* GetFormatName(Format format) {
#define NPU_HOST_NAME(name) #name,
    static constexpr const char* kNames[] = {NPU_HOST_FORMATS(NPU_HOST_NAME)};
    return format < FORMAT_END ? kNames[format] : "UNKNOWN";
}

bool TypeUtils::GetDataTypeLength(DataType type, uint32_t& length) {
    const int size = GetSizeByDataType(type);
    if (size > 0) {
        length = static_cast<uint32_t>(size);
    }
    return size > 0;
}

std::string TypeUtils::DataTypeToSerialString(DataType type) {
    return type == DT_BF16 ? "DT_BFLOAT16" : facts_of(type).name;
}

graphStatus Shape::SetDim(size_t axis, int64_t size) {
    if (axis >= dims_.size()) {
        return GRAPH_FAILED;
    }
    dims_[axis] = size;
    return GRAPH_SUCCESS;
}

int64_t Shape::GetShapeSize() const {
    int64_t count = dims_.empty() ? 0 : 1;
    for (const int64_t size : dims_) {
        count *= size;
    }
    return count;
}

}  // namespace ge

namespace gert {

Shape::Shape(const std::initializer_list<int64_t>& dims) {
    for (const int64_t size : dims) {
        AppendDim(size);
    }
}

bool Shape::operator==(const Shape& other) const {
    return rank_ == other.rank_ && std::equal(dims_, dims_ + std::min(rank_, kMaxDimNum), other.dims_);
}

int64_t Shape::GetShapeSize() const {
    int64_t count = 1;
    for (size_t axis = 0; axis < rank_; ++axis) {
        if (__builtin_mul_overflow(count, GetDim(axis), &count)) {
            return kInvalidDimValue;
        }
    }
    return count;
}

void Shape::SetDim(size_t axis, int64_t size) {
    if (axis < kMaxDimNum) {
        dims_[axis] = size;
        rank_ = std::max(rank_, axis + 1);
    }
}

Shape& Shape::AppendDim(int64_t size) {
    SetDim(rank_, size);
    return *this;
}

const void* RuntimeAttrs::Find(size_t index) const { return index < values_.size() ? values_[index] : nullptr; }

size_t* TilingContext::GetWorkspaceSizes(size_t count) {
    constexpr size_t kMostWorkspaces = 16;
    if (count > kMostWorkspaces) {
        return nullptr;
    }
    decided_->workspaces.reserve(kMostWorkspaces);  // so that an earlier result stays valid
    decided_->workspaces.resize(count);
    return decided_->workspaces.data();
}

}  // namespace gert

namespace npu_host {

gert::Tensor* Tensors::at(size_t place) { return place < present.size() ? &present[place] : nullptr; }

gert::Tensor* Tensors::member(size_t declared_index, size_t index_in_list) {
    const gert::AnchorInstanceInfo* found = instances(declared_index);
    if (found == nullptr || index_in_list >= found->GetInstanceNum()) {
        return nullptr;
    }
    return at(found->GetInstanceStart() + index_in_list);
}

const gert::AnchorInstanceInfo* Tensors::instances(size_t declared_index) const {
    return declared_index < declared.size() ? &declared[declared_index] : nullptr;
}

}  // namespace npu_host
