// Tiling keys that encode a kernel's template arguments. kernel/template_keys.py decodes them.
#pragma once

#include "npu_host/types.h"

#define INVALID_TILING_KEY 0xFFFFFFFFFFFFFFFF

namespace npu_host {

struct KeyValue {
    template <typename T>
    constexpr KeyValue(T given) : number(static_cast<uint64_t>(given)) {}
    uint64_t number;
};

// A whole number goes into the key as its place among the declared values, and anything else as itself.
struct KeyField {
    const char* name;
    uint32_t bits;
    bool is_listed;
    std::initializer_list<KeyValue> values;
};

uint64_t encode_key(std::initializer_list<KeyField> fields, std::initializer_list<KeyValue> arguments, const char* file,
                    int line);

}  // namespace npu_host

#define ASCENDC_TPL_INPUT(index) (index)
#define ASCENDC_TPL_OUTPUT(index) (index)
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) \
    {                                          \
#name, bits, true, { __VA_ARGS__ }     \
    }
#define ASCENDC_TPL_BOOL_DECL(name, ...) \
    {                                    \
#name, 1, false, {}              \
    }
#define ASCENDC_TPL_DTYPE_DECL(name, ...) \
    {                                     \
#name, 8, false, {}               \
    }
#define ASCENDC_TPL_DATATYPE_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_ARGS_DECL(op_type, ...)                                                            \
    [[maybe_unused]] static uint64_t npu_host_key(std::initializer_list<npu_host::KeyValue> arguments, \
                                                  const char* file, int line) {                        \
        return npu_host::encode_key({__VA_ARGS__}, arguments, file, line);                             \
    }
// Which combinations have a kernel is read from the kernel's own source.
#define ASCENDC_TPL_SEL(...)

#define GET_TPL_TILING_KEY(...) npu_host_key({__VA_ARGS__}, __FILE__, __LINE__)
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
