// Logging and check macros. The first error that a refusing function logs becomes the refusal's message.
#pragma once

#include <sstream>

#include "npu_host/contexts.h"

enum { DLOG_DEBUG, DLOG_INFO, DLOG_WARN, DLOG_ERROR };

namespace npu_host {

// Errors always, and other levels as ASCEND_GLOBAL_LOG_LEVEL says.
bool is_logged(int level);
void log(int level, const char* file, int line, const char* format, ...);

// Some sources give a log macro only its first argument, so the message may be missing.
struct LogSite {
    int level;
    const char* file;
    int line;

    void operator()() const {}
    template <typename... Arguments>
    void operator()(const char* format, Arguments... arguments) const {
        log(level, file, line, format, arguments...);
    }
};

template <typename... Parts>
std::string joined(const Parts&... parts) {
    std::ostringstream text;
    (text << ... << parts);
    return text.str();
}

}  // namespace npu_host

namespace Ops::Base {

inline const char* GetSafeStr(const char* text) { return text != nullptr ? text : "nil"; }
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }
inline std::string GetOpInfo(const char* name) { return GetSafeStr(name); }
inline std::string GetOpInfo(const std::string& name) { return name; }
inline std::string GetOpInfo(const gert::ExtendedKernelContext* context) {
    return context != nullptr ? context->GetNodeType() : "nil";
}
inline std::string ToString(ge::DataType type) { return ge::TypeUtils::DataTypeToSerialString(type); }
inline std::string ToString(ge::Format format) { return ge::GetFormatName(format); }
std::string ToString(const gert::Shape& shape);
std::string ToString(const std::vector<const gert::Shape*>& shapes);

}  // namespace Ops::Base

#ifndef unlikely
#define unlikely(condition) __builtin_expect(static_cast<bool>(condition), 0)
#define likely(condition) __builtin_expect(static_cast<bool>(condition), 1)
#endif

// The operator's name is left out, since a report already gives it. No comma is outside parentheses, so that
// one macro can hand this to another.
#define NPU_HOST_LOG(level, ...)                                         \
    do {                                                                 \
        if (npu_host::is_logged(level)) {                                \
            (npu_host::LogSite{level, __FILE__, __LINE__})(__VA_ARGS__); \
        }                                                                \
    } while (false)

#define OP_LOGD(op, ...) NPU_HOST_LOG(DLOG_DEBUG, __VA_ARGS__)
#define OP_LOGI(op, ...) NPU_HOST_LOG(DLOG_INFO, __VA_ARGS__)
#define OP_LOGW(op, ...) NPU_HOST_LOG(DLOG_WARN, __VA_ARGS__)
#define OP_LOGE(op, ...) NPU_HOST_LOG(DLOG_ERROR, __VA_ARGS__)
#define D_OP_LOGD OP_LOGD
#define D_OP_LOGI OP_LOGI
#define D_OP_LOGW OP_LOGW
#define D_OP_LOGE OP_LOGE
#define OP_LOGE_WITHOUT_REPORT OP_LOGE
#define OP_LOGE_LIBOPAPI_REPORT OP_LOGE
#define REPORT_INNER_ERR_MSG OP_LOGE
#define ASC_CPU_LOG_DEBUG(...) NPU_HOST_LOG(DLOG_DEBUG, __VA_ARGS__)
#define ASC_CPU_LOG_INFO(...) NPU_HOST_LOG(DLOG_INFO, __VA_ARGS__)
#define ASC_CPU_LOG_WARNING(...) NPU_HOST_LOG(DLOG_WARN, __VA_ARGS__)
#define ASC_CPU_LOG_ERROR(...) NPU_HOST_LOG(DLOG_ERROR, __VA_ARGS__)

#define OP_CHECK_IF(condition, log, leave) \
    do {                                   \
        if (condition) {                   \
            log;                           \
            leave;                         \
        }                                  \
    } while (false)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
    OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is nullptr", #pointer), return ge::GRAPH_FAILED)

#define NPU_HOST_ERROR(...) NPU_HOST_LOG(DLOG_ERROR, "%s", npu_host::joined(__VA_ARGS__).c_str())
#define NPU_HOST_INVALID(what, name, given, lead, reason) \
    NPU_HOST_ERROR("the " what " of ", name, " is ", given, ": " lead, reason)

#define OP_LOGE_FOR_INVALID_VALUE(op, name, given, wanted) NPU_HOST_INVALID("value", name, given, "it must be ", wanted)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(op, name, given, reason) \
    NPU_HOST_INVALID("value", name, given, "", reason)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON OP_LOGE_FOR_INVALID_VALUE_WITH_REASON
#define OP_LOGE_FOR_INVALID_DTYPE(op, name, given, wanted) NPU_HOST_INVALID("dtype", name, given, "it must be ", wanted)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(op, name, given, reason) \
    NPU_HOST_INVALID("dtype", name, given, "", reason)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON
#define OP_LOGE_FOR_INVALID_FORMAT(op, name, given, wanted) \
    NPU_HOST_INVALID("format", name, given, "it must be ", wanted)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(op, name, given, reason) \
    NPU_HOST_INVALID("format", name, given, "", reason)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON
#define OP_LOGE_FOR_INVALID_SHAPE(op, name, given, wanted) NPU_HOST_INVALID("shape", name, given, "it must be ", wanted)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(op, name, given, reason) \
    NPU_HOST_INVALID("shape", name, given, "", reason)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON
#define OP_LOGE_FOR_INVALID_SHAPEDIM(op, name, given, wanted) \
    NPU_HOST_INVALID("rank", name, given, "it must be ", wanted)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(op, name, given, reason) \
    NPU_HOST_INVALID("rank", name, given, "", reason)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON
#define OP_LOGE_FOR_INVALID_SHAPESIZE(op, name, given, wanted) \
    NPU_HOST_INVALID("size", name, given, "it must be ", wanted)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(op, name, given, reason) \
    NPU_HOST_INVALID("size", name, given, "", reason)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON
#define OP_LOGE_FOR_INVALID_LISTSIZE(op, name, given, wanted) \
    NPU_HOST_INVALID("length", name, given, "it must be ", wanted)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(op, name, given, reason) \
    NPU_HOST_INVALID("length", name, given, "", reason)
#define OP_LOGE_FOR_INVALID_TENSORNUM(op, name, given, wanted) \
    NPU_HOST_INVALID("tensor count", name, given, "it must be ", wanted)
#define OP_LOGE_FOR_INVALID_TENSORNUM_WITH_REASON(op, name, given, reason) \
    NPU_HOST_INVALID("tensor count", name, given, "", reason)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON OP_LOGE_FOR_INVALID_TENSORNUM_WITH_REASON
#define OP_LOGE_FOR_INVALID_STRIDE(op, name, given, wanted) \
    NPU_HOST_INVALID("stride", name, given, "it must be ", wanted)
#define OP_LOGE_WITH_INVALID_ATTR OP_LOGE_FOR_INVALID_VALUE
#define OP_LOGE_WITH_INVALID_ATTR_SIZE OP_LOGE_FOR_INVALID_LISTSIZE
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE OP_LOGE_FOR_INVALID_DTYPE
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT OP_LOGE_FOR_INVALID_FORMAT
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE OP_LOGE_FOR_INVALID_SHAPE
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE OP_LOGE_FOR_INVALID_SHAPESIZE
#define OP_LOGE_WITH_INVALID_INPUT(op, name) NPU_HOST_ERROR(name, " is missing")
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(op, name, reason) NPU_HOST_ERROR(name, " is invalid: ", reason)
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(op, file, name, given, reason) \
    NPU_HOST_INVALID("value", name, given, "", reason)
