// Instructions on bare addresses
#pragma once

#include "api/arithmetic.h"
#include "api/copies.h"
#include "api/transpose.h"

// These are not documented. Kernels call them as they would the instruction of the same name.
namespace npu_model {

template <typename T>
Local local_at(const T* address) {
    return {static_cast<uint32_t>(reinterpret_cast<uint64_t>(address)), kAnyBuffer, kDType<T>};
}

template <typename T>
Global global_at(const T* address) {
    return {reinterpret_cast<uint8_t*>(const_cast<T*>(address)), region_at(address), kDType<T>};
}

}  // namespace npu_model

namespace AscendC {

template <typename T>
void DuplicateImpl(T* dst, npu_model::Same<T> scalar, int32_t count) {
    npu_model::duplicate(npu_model::first(count), {npu_model::local_at(dst)}, &scalar);
}

template <typename T>
void DataCopyGM2UBImpl(T* dst, const T* src, const DataCopyParams& params) {
    npu_model::copy(npu_model::local_at(dst), npu_model::global_at(src), params.bursts());
}

template <typename T>
void DataCopyUB2GMImpl(T* dst, const T* src, const DataCopyParams& params) {
    npu_model::copy(npu_model::global_at(dst), npu_model::local_at(src), params.bursts());
}

template <typename T, typename Params = DataCopyExtParams, typename Padding = DataCopyPadExtParams<T>>
void DataCopyPadGm2UBImpl(T* dst, const T* src, const Params& params, const Padding& pad) {
    npu_model::copy_padded(npu_model::local_at(dst), npu_model::global_at(src), params.bursts(), pad.padding());
}

template <typename T, typename Params = DataCopyExtParams>
void DataCopyPadUB2GMImpl(T* dst, const T* src, const Params& params) {
    npu_model::copy_padded(npu_model::global_at(dst), npu_model::local_at(src), params.bursts());
}

template <typename T>
void TransDataTo5HDImpl(T* const* dst, T* const* src, const TransDataTo5HDParams& params) {
    TransDataTo5HD<T>(reinterpret_cast<const uint64_t*>(dst), reinterpret_cast<const uint64_t*>(src), params);
}

}  // namespace AscendC
