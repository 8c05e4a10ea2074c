// Printing and assertions
#pragma once

#include <cstdio>
#include <initializer_list>

#include "api/tensors.h"

namespace npu_model {

// An argument of printf, in each form that a conversion may ask for.
struct Printed {
    template <typename T>
    Printed(const T& value) {
        if constexpr (std::is_convertible_v<const T&, const char*>) {
            string = value;
        } else if constexpr (std::is_pointer_v<T>) {
            whole = reinterpret_cast<int64_t>(value);
        } else if constexpr (std::is_enum_v<T>) {
            whole = static_cast<int64_t>(value);
        } else {
            whole = static_cast<int64_t>(value);
            real = static_cast<double>(value);
        }
    }

    int64_t whole = 0;
    double real = 0;
    const char* string = nullptr;
};

void print(const char* format, std::initializer_list<Printed> arguments);
void dump(const Local& tensor, uint32_t label, uint32_t count, const AscendC::ShapeInfo& shape);
void dump(const Global& tensor, uint32_t label, uint32_t count, const AscendC::ShapeInfo& shape);
[[noreturn]] void fail_assertion(const char* condition, const char* format, std::initializer_list<Printed> arguments);

template <typename... Arguments>
[[noreturn]] void assertion_failed(const char* condition, const char* format = "", const Arguments&... arguments) {
    fail_assertion(condition, format, {arguments...});
}

}  // namespace npu_model

namespace AscendC {

template <typename... Arguments>
int PRINTF(const char* format, const Arguments&... arguments) {
    npu_model::print(format, {arguments...});
    return 0;
}

template <typename Tensor>
void DumpTensor(const Tensor& tensor, uint32_t label, uint32_t count, const ShapeInfo& shape = {}) {
    npu_model::dump(tensor.handle, label, count, shape);
}

template <typename Tensor>
void DumpAccChkPoint(const Tensor& tensor, uint32_t label, uint32_t offset, uint32_t count) {
    DumpTensor(tensor[offset], label, count);
}

inline void Trap() { npu_model::assertion_failed(nullptr); }

}  // namespace AscendC

// The kernel's printf, with or without a namespace, is not the C library's.
using AscendC::PRINTF;
namespace std {  // NOLINT(cert-dcl58-cpp)
using AscendC::PRINTF;
}
#define printf PRINTF

#undef assert
#define assert(condition, ...) ((condition) ? void() : npu_model::assertion_failed(#condition, ##__VA_ARGS__))
#define ascendc_assert(...) assert(__VA_ARGS__)
// It tells the build that the kernel prints.
#define ENABLE_PRINTF()
// These are compiled only into CANN's own CPU build, so on the chip they are not even evaluated.
#define ASCENDC_ASSERT(...)
#define ASSERT(...)
#define KERNEL_LOG(...)
