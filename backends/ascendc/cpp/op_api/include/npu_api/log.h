// The logging, profiling and checking macros of aclnn functions.
#pragma once

#include "npu_api/acl.h"
#include "npu_host/log.h"

namespace npu_api {

// Below errors, an aclnn function's macros begin with the format, and those that it shares with tiling with a name.
struct LogSite : npu_host::LogSite {
    template <typename First, typename... Arguments>
    void operator()(const First& first, Arguments... arguments) const {
        if constexpr (std::is_convertible_v<First, const char*>) {
            npu_host::LogSite::operator()(first, arguments...);
        } else {
            npu_host::LogSite::operator()(arguments...);
        }
    }
};

}  // namespace npu_api

#define NPU_API_LOG(level, ...)                                           \
    do {                                                                  \
        if (npu_host::is_logged(level)) {                                 \
            (npu_api::LogSite{{level, __FILE__, __LINE__}})(__VA_ARGS__); \
        }                                                                 \
    } while (false)

#undef OP_LOGD
#undef OP_LOGI
#undef OP_LOGW
#define OP_LOGD(...) NPU_API_LOG(DLOG_DEBUG, __VA_ARGS__)
#define OP_LOGI(...) NPU_API_LOG(DLOG_INFO, __VA_ARGS__)
#define OP_LOGW(...) NPU_API_LOG(DLOG_WARN, __VA_ARGS__)

// Sources use these with and without a semicolon.
#define L0_DFX(...)
#define L2_DFX_PHASE_1(...)
#define L2_DFX_PHASE_2(...)

#define OP_CHECK(condition, log, leave) OP_CHECK_IF(!(condition), log, leave)
#define CHECK_RET(condition, result) OP_CHECK(condition, OP_LOGE(0, "%s does not hold", #condition), return result)
#define CHECK_RET_CODE(call, ...)                                                                  \
    do {                                                                                           \
        const aclnnStatus npu_api_status = (call);                                                 \
        OP_CHECK(npu_api_status == ACLNN_SUCCESS, OP_LOGE(0, __VA_ARGS__), return npu_api_status); \
    } while (false)
#define CHECK_COND(condition, result, ...) OP_CHECK(condition, OP_LOGE(result, __VA_ARGS__), return result)
#define OP_CHECK_NO_RETURN(condition, log) OP_CHECK(condition, log, static_cast<void>(0))
