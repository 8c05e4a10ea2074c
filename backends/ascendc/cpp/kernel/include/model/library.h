// How the headers of the high-level APIs declare them.
#pragma once

#include "api/tensors.h"
#include "model/library_tilings.h"

namespace AscendC {
using namespace tiling;
}  // namespace AscendC
using namespace AscendC::tiling;  // NOLINT(google-global-names-in-headers): kernels name them bare

namespace npu_model {

constexpr int64_t kWholeSource = INT64_MIN;  // in place of a count

// A tensor, or else a number.
struct Argument {
    template <typename T>
    Argument(const AscendC::LocalTensor<T>& source) : tensor(&source.handle), size(source.GetSize()) {}
    template <DType kType>
    Argument(Float16<kType> value) : number(value) {}
    Argument(double value = 0) : number(value) {}

    const Local* tensor = nullptr;
    int64_t size = 0;
    double number = 0;
};

// Rows that lie `stride` elements apart, of which the first `columns` count.
struct Rows {
    int64_t count;
    int64_t stride;
    int64_t columns;
};

}  // namespace npu_model

#define NPU_LIST(...) __VA_ARGS__

// An API without a temporary buffer, and with one between the parameters `before` and `after`. Its body finds the
// buffer in `scratch`, which is null where the API is to take spare UB.
#define NPU_MODEL_API(Name, template_parameters, before, after, ...)                          \
    template <NPU_LIST template_parameters>                                                   \
    void Name(NPU_LIST before, NPU_LIST after) {                                              \
        [[maybe_unused]] const npu_model::Local* scratch = nullptr;                           \
        __VA_ARGS__;                                                                          \
    }                                                                                         \
    template <NPU_LIST template_parameters>                                                   \
    void Name(NPU_LIST before, const LocalTensor<uint8_t>& sharedTmpBuffer, NPU_LIST after) { \
        [[maybe_unused]] const npu_model::Local* scratch = &sharedTmpBuffer.handle;           \
        __VA_ARGS__;                                                                          \
    }
