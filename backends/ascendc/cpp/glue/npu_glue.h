// What CANN's build puts around a kernel: the macros that read tiling data and test the tiling key.
// The generated source that includes a kernel defines TILING_KEY_VAR and NPU_GLUE_TILING_TYPE.
#pragma once

#include <cstdint>
#include <cstring>

#include "kernel_operator.h"
#include "npu_host/numbers.h"

namespace npu_glue {

// `harness debug` finds the tiling struct's fields through this template's debug information.
template <typename Struct>
Struct* tiling_at(const void* address) {
    return static_cast<Struct*>(const_cast<void*>(address));
}

template <typename T>
void copy_into(T& target, const void* source) {
    std::memcpy(const_cast<void*>(static_cast<const void*>(&target)), source, sizeof(T));
}

template <typename T>
const void* address_of(const T& object) {
    return &object;
}
template <typename T>
const void* address_of(T* const& pointer) {
    return pointer;
}

// A kernel may declare its parameters as pointers to any type.
struct Argument {
    uint8_t* address;
    template <typename T>
    operator T*() const {
        return reinterpret_cast<T*>(address);
    }
};

// Takes the place of `kernel<<<...>>>` in a host function beside the kernel. The harness launches the kernel itself.
template <typename... Arguments>
void launch_from_host(const Arguments&... /*arguments*/) {
    __builtin_trap();
}

}  // namespace npu_glue

// When a kernel is only preprocessed, to learn what it declares, these stay in its text as they were written.
#ifndef NPU_GLUE_SURVEY
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))
#define REGISTER_TILING_DEFAULT(...)
#define REGISTER_TILING_FOR_TILINGKEY(...)
#define REGISTER_NONE_TILING
#define KERNEL_TASK_TYPE_DEFAULT(type)
#define KERNEL_TASK_TYPE(key, type)
#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)
#else
#undef __global__
#undef __mix__
#undef __cube__
#endif

#define __tiling_data_ptr__

#define GET_TILING_DATA_WITH_STRUCT(type, name, address) \
    type name;                                           \
    npu_glue::copy_into(name, npu_glue::tiling_at<type>(address))
#define GET_TILING_DATA(name, address) GET_TILING_DATA_WITH_STRUCT(NPU_GLUE_TILING_TYPE, name, address)
#define GET_TILING_DATA_PTR_WITH_STRUCT(type, name, address) type* name = npu_glue::tiling_at<type>(address)
#define GET_TILING_DATA_MEMBER(type, member, name, address) \
    decltype(type::member) name;                            \
    npu_glue::copy_into(name, &npu_glue::tiling_at<type>(address)->member)

#define COPY_TILING_WITH_STRUCT(type, source, name)                 \
    type name##_copy;                                               \
    npu_glue::copy_into(name##_copy, npu_glue::address_of(source)); \
    const type* name = &name##_copy
#define COPY_TILING_WITH_ARRAY(type, count, source, name)           \
    type name##_copy[count];                                        \
    npu_glue::copy_into(name##_copy, npu_glue::address_of(source)); \
    const auto* name = &name##_copy
