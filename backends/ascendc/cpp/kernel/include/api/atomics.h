// Atomics
#pragma once

#include "api/tensors.h"

namespace npu_model {

enum class Atomic : uint8_t { none, add, max, min, exchange, compare_and_swap };

// For the copies to global memory that follow.
void set_atomic(Atomic mode);
void set_atomic_type(DType type);
// Leaves the old value in `value`.
void scalar_atomic(Atomic mode, const Global& place, void* value, const void* expected);

template <typename T>
T scalar_atomic(Atomic mode, T* address, T value, const T* expected = nullptr) {
    scalar_atomic(mode, {reinterpret_cast<uint8_t*>(address), region_at(address), kDType<T>}, &value, expected);
    return value;
}

}  // namespace npu_model

#define NPU_MODEL_ATOMIC_MODE(Name, mode)                 \
    template <typename T>                                 \
    void Name() {                                         \
        npu_model::set_atomic(npu_model::Atomic::mode);   \
        npu_model::set_atomic_type(npu_model::kDType<T>); \
    }

#define NPU_MODEL_SCALAR_ATOMIC(Name, mode)                                       \
    template <typename T>                                                         \
    T Name(T* address, npu_model::Same<T> value) {                                \
        return npu_model::scalar_atomic(npu_model::Atomic::mode, address, value); \
    }

namespace AscendC {

NPU_MODEL_ATOMIC_MODE(SetAtomicAdd, add)
NPU_MODEL_ATOMIC_MODE(SetAtomicMax, max)
NPU_MODEL_ATOMIC_MODE(SetAtomicMin, min)

template <typename T>
void SetAtomicType() {
    npu_model::set_atomic_type(npu_model::kDType<T>);
}

inline void DisableDmaAtomic() { npu_model::set_atomic(npu_model::Atomic::none); }
inline void SetAtomicNone() { DisableDmaAtomic(); }

NPU_MODEL_SCALAR_ATOMIC(AtomicAdd, add)
NPU_MODEL_SCALAR_ATOMIC(AtomicMax, max)
NPU_MODEL_SCALAR_ATOMIC(AtomicMin, min)
NPU_MODEL_SCALAR_ATOMIC(AtomicExch, exchange)

template <typename T>
T AtomicCas(T* address, npu_model::Same<T> expected, npu_model::Same<T> value) {
    return npu_model::scalar_atomic(npu_model::Atomic::compare_and_swap, address, value, &expected);
}

}  // namespace AscendC

inline void set_atomic_none() { AscendC::DisableDmaAtomic(); }
