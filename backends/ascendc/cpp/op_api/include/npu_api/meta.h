// The C functions that make and read descriptors. Callers use them, and so does a function that wraps another.
#pragma once

#include "npu_api/acl.h"

aclTensor* aclCreateTensor(const int64_t* sizes, uint64_t rank, aclDataType type, const int64_t* strides,
                           int64_t offset, aclFormat format, const int64_t* stored_sizes, uint64_t stored_rank,
                           void* address);
aclScalar* aclCreateScalar(const void* value, aclDataType type);
aclIntArray* aclCreateIntArray(const int64_t* values, uint64_t count);
aclFloatArray* aclCreateFloatArray(const float* values, uint64_t count);
aclBoolArray* aclCreateBoolArray(const bool* values, uint64_t count);
aclTensorList* aclCreateTensorList(const aclTensor* const* members, uint64_t count);
aclScalarList* aclCreateScalarList(const aclScalar* const* members, uint64_t count);

// The caller frees these three arrays with delete[].
aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** sizes, uint64_t* rank);
aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** sizes, uint64_t* rank);
aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** strides, uint64_t* rank);
aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset);
aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* type);
aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format);
aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** address);
aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size);
aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size);
aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size);
aclnnStatus aclGetTensorListSize(const aclTensorList* list, uint64_t* size);
aclnnStatus aclGetScalarListSize(const aclScalarList* list, uint64_t* size);

// Descriptors last as long as the process, which serves one call.
inline aclnnStatus aclDestroyTensor(const aclTensor* /*tensor*/) { return ACLNN_SUCCESS; }
inline aclnnStatus aclDestroyScalar(const aclScalar* /*scalar*/) { return ACLNN_SUCCESS; }
inline aclnnStatus aclDestroyIntArray(const aclIntArray* /*array*/) { return ACLNN_SUCCESS; }
inline aclnnStatus aclDestroyFloatArray(const aclFloatArray* /*array*/) { return ACLNN_SUCCESS; }
inline aclnnStatus aclDestroyBoolArray(const aclBoolArray* /*array*/) { return ACLNN_SUCCESS; }
inline aclnnStatus aclDestroyTensorList(const aclTensorList* /*list*/) { return ACLNN_SUCCESS; }
inline aclnnStatus aclDestroyScalarList(const aclScalarList* /*list*/) { return ACLNN_SUCCESS; }

// One of the chip's figures as text, by its section and key in CANN's platform files.
rtError_t rtGetSocSpec(const char* section, const char* key, char* value, uint32_t capacity);
