#include "npu_api/meta.h"

#include "npu_api/checks.h"
#include "record.h"

using npu_api::kept;

namespace {

template <typename Descriptor, typename Value, typename Read>
aclnnStatus read_into(const Descriptor* descriptor, Value* value, Read read) {
    CHECK_RET(descriptor != nullptr && value != nullptr, ACLNN_ERR_PARAM_NULLPTR);
    *value = static_cast<Value>(std::invoke(read, descriptor));
    return ACLNN_SUCCESS;
}

aclnnStatus hand_over(const op::ShapeVector& numbers, int64_t** copy, uint64_t* count) {
    CHECK_RET(copy != nullptr && count != nullptr, ACLNN_ERR_PARAM_NULLPTR);
    *copy = new int64_t[numbers.size()];
    *count = numbers.size();
    std::copy(numbers.begin(), numbers.end(), *copy);
    return ACLNN_SUCCESS;
}

}  // namespace

aclTensor* aclCreateTensor(const int64_t* sizes, uint64_t rank, aclDataType type, const int64_t* strides,
                           int64_t offset, aclFormat format, const int64_t* stored_sizes, uint64_t stored_rank,
                           void* address) {
    op::Shape shape;
    op::Shape stored;
    op::ToShape(sizes, rank, shape);
    op::ToShape(stored_sizes, stored_rank, stored);
    aclStorage& storage = npu_api::record().add_storage();
    storage.address = address;
    auto* tensor = kept<aclTensor>(&storage, stored, shape, op::ToOpDataType(type), op::ToOpFormat(format),
                                   op::ToOpFormat(format));
    if (strides != nullptr) {
        tensor->SetViewStrides(op::Strides(strides, strides + rank));
    }
    tensor->SetViewOffset(offset);
    return tensor;
}

aclScalar* aclCreateScalar(const void* value, aclDataType type) {
    return kept<aclScalar>(value, op::ToOpDataType(type));
}
aclIntArray* aclCreateIntArray(const int64_t* values, uint64_t count) { return kept<aclIntArray>(values, count); }
aclFloatArray* aclCreateFloatArray(const float* values, uint64_t count) { return kept<aclFloatArray>(values, count); }
aclBoolArray* aclCreateBoolArray(const bool* values, uint64_t count) { return kept<aclBoolArray>(values, count); }

aclTensorList* aclCreateTensorList(const aclTensor* const* members, uint64_t count) {
    return kept<aclTensorList>(members, count);
}

aclScalarList* aclCreateScalarList(const aclScalar* const* members, uint64_t count) {
    return kept<aclScalarList>(members, count);
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** sizes, uint64_t* rank) {
    OP_CHECK_NULL(tensor, return ACLNN_ERR_PARAM_NULLPTR)
    return hand_over(op::ToShapeVector(tensor->GetViewShape()), sizes, rank);
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** sizes, uint64_t* rank) {
    OP_CHECK_NULL(tensor, return ACLNN_ERR_PARAM_NULLPTR)
    return hand_over(op::ToShapeVector(tensor->GetStorageShape()), sizes, rank);
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** strides, uint64_t* rank) {
    OP_CHECK_NULL(tensor, return ACLNN_ERR_PARAM_NULLPTR)
    return hand_over(tensor->GetViewStrides(), strides, rank);
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
    return read_into(tensor, offset, &aclTensor::GetViewOffset);
}
aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* type) {
    return read_into(tensor, type, &aclTensor::GetDataType);
}
aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
    return read_into(tensor, format, &aclTensor::GetViewFormat);
}
aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** address) {
    return read_into(tensor, address, &aclTensor::GetStorageAddr);
}
aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size) {
    return read_into(array, size, &aclIntArray::Size);
}
aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size) {
    return read_into(array, size, &aclFloatArray::Size);
}
aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size) {
    return read_into(array, size, &aclBoolArray::Size);
}
aclnnStatus aclGetTensorListSize(const aclTensorList* list, uint64_t* size) {
    return read_into(list, size, &aclTensorList::Size);
}
aclnnStatus aclGetScalarListSize(const aclScalarList* list, uint64_t* size) {
    return read_into(list, size, &aclScalarList::Size);
}

rtError_t rtGetSocSpec(const char* section, const char* key, char* value, uint32_t capacity) {
    std::string figure;
    const bool is_known = npu_host::chip().GetPlatformRes(section, key, figure);
    return is_known && strcpy_s(value, capacity, figure.c_str()) == EOK ? RT_ERROR_NONE : ACL_ERROR_INVALID_PARAM;
}
