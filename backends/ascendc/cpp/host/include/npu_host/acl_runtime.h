// The few calls of the ACL runtime that tiling and aclnn functions make themselves.
#pragma once

#include <cstdint>

using aclError = int;

constexpr aclError ACL_SUCCESS = 0;
constexpr aclError ACL_ERROR_NONE = 0;
constexpr aclError ACL_ERROR_INVALID_PARAM = 100000;
constexpr aclError ACL_ERROR_FAILURE = 500001;

enum aclSysParamOpt { ACL_OPT_DETERMINISTIC, ACL_OPT_ENABLE_DEBUG_KERNEL, ACL_OPT_STRONG_CONSISTENCY };

// Every option is off, as in a process that has set none.
inline aclError aclrtGetSysParamOpt(aclSysParamOpt /*option*/, int64_t* value) {
    *value = 0;
    return ACL_SUCCESS;
}
inline aclError aclrtCtxGetSysParamOpt(aclSysParamOpt option, int64_t* value) {
    return aclrtGetSysParamOpt(option, value);
}

// None of CANN's packages is installed, so code that asks takes the path for the oldest.
inline aclError aclsysGetVersionNum(const char* /*package*/, int32_t* /*version*/) { return ACL_ERROR_FAILURE; }
