// The C types and statuses of aclnn.
#pragma once

#include <cstdint>

#include "npu_host/acl_runtime.h"
#include "npu_host/numbers.h"

#define ACL_FUNC_VISIBILITY __attribute__((visibility("default")))
#define ACL_DEPRECATED_MESSAGE(text)

#define ACLNN_SUCCESS 0
#define ACLNN_ERR_PARAM_NULLPTR 161001
#define ACLNN_ERR_PARAM_INVALID 161002
#define ACLNN_ERR_RUNTIME_ERROR 361001
#define ACLNN_ERR_INNER 561000
#define ACLNN_ERR_INNER_INFERSHAPE_ERROR 561001
#define ACLNN_ERR_INNER_TILING_ERROR 561002
#define ACLNN_ERR_INNER_FIND_KERNEL_ERROR 561003
#define ACLNN_ERR_INNER_CREATE_EXECUTOR 561101
#define ACLNN_ERR_INNER_NOT_TRANS_EXECUTOR 561102
#define ACLNN_ERR_INNER_NULLPTR 561103
#define ACLNN_ERR_INNER_WRONG_ATTR_INFO_SIZE 561104
#define ACLNN_ERR_INNER_INVALID_IMPL_MODE 561106
#define ACLNN_ERR_INNER_STATIC_WORKSPACE_INVALID 561118
#define ACLNN_ERR_INNER_STATIC_BLOCK_DIM_INVALID 561119

using aclnnStatus = int32_t;
using rtError_t = int32_t;
using aclrtStream = void*;

constexpr aclnnStatus OK = 0;
constexpr rtError_t RT_ERROR_NONE = 0;

#define NPU_API_DTYPE(name, number, bits) ACL_##name = (number),
#define NPU_API_FORMAT(name) ACL_FORMAT_##name,

enum aclDataType { ACL_DT_UNDEFINED = -1, NPU_HOST_DTYPES(NPU_API_DTYPE) };
enum aclFormat { ACL_FORMAT_UNDEFINED = -1, NPU_HOST_FORMATS(NPU_API_FORMAT) };

struct aclTensor;
struct aclScalar;
struct aclIntArray;
struct aclFloatArray;
struct aclBoolArray;
struct aclTensorList;
struct aclScalarList;
struct aclOpExecutor;
