// Compare and select
#pragma once

#include "api/masks.h"

namespace AscendC {

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

}  // namespace AscendC

namespace npu_model {

// The second source: a tensor, or else a scalar of the first one's type.
struct Second {
    const Operand* tensor;
    const void* scalar;
};

// With no `bits`, the result goes to the compare register.
void compare(const Extent& extent, const Local* bits, const Operand& src0, const Second& src1, AscendC::CMPMODE mode);
// With no `bits`, or with neither kind of second source, the compare register stands in.
void select(const Extent& extent, const Operand& dst, const Local* bits, const Operand& src0, const Second& src1,
            AscendC::SELMODE mode);
void load_compare_register(const Local& src);
void store_compare_register(const Local& dst);

struct CompareExpression {
    using IsTensorExpression = void;

    template <typename U>
    void assign_to(const AscendC::LocalTensor<U>& dst) const {
        compare(first(count), &dst.handle, src0, {&src1, nullptr}, mode);
    }

    AscendC::CMPMODE mode;
    Operand src0;
    Operand src1;
    int64_t count;
};

}  // namespace npu_model

#define NPU_TENSOR_COMPARISON(symbol, mode)                                                                \
    template <typename T>                                                                                  \
    npu_model::CompareExpression operator symbol(const LocalTensor<T>& src0, const LocalTensor<T>& src1) { \
        return {CMPMODE::mode, {src0.handle}, {src1.handle}, src0.GetSize()};                              \
    }

#define NPU_MODEL_COMPARE_WITH_SCALAR(Name)                                                                  \
    template <typename T, typename U>                                                                        \
    void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, npu_model::Same<T> scalar, CMPMODE mode, \
              uint32_t count) {                                                                              \
        npu_model::compare(npu_model::first(count), &dst.handle, {src.handle}, {nullptr, &scalar}, mode);    \
    }                                                                                                        \
    template <typename T, typename U, bool isSetMask = true>                                                 \
    void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, npu_model::Same<T> scalar, CMPMODE mode, \
              npu_model::Mask mask, int64_t repeats, const UnaryRepeatParams& strides) {                     \
        npu_model::compare(repeated(mask, repeats, isSetMask), &dst.handle, strides.src(src.handle),         \
                           {nullptr, &scalar}, mode);                                                        \
    }

namespace AscendC {

NPU_TENSOR_COMPARISON(<, LT)
NPU_TENSOR_COMPARISON(>, GT)
NPU_TENSOR_COMPARISON(==, EQ)
NPU_TENSOR_COMPARISON(<=, LE)
NPU_TENSOR_COMPARISON(>=, GE)
NPU_TENSOR_COMPARISON(!=, NE)

NPU_MODEL_COMPARE_WITH_SCALAR(Compares)
NPU_MODEL_COMPARE_WITH_SCALAR(CompareScalar)

template <typename T, typename U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             uint32_t count) {
    const npu_model::Operand second{src1.handle};
    npu_model::compare(npu_model::first(count), &dst.handle, {src0.handle}, {&second, nullptr}, mode);
}

template <typename T, typename U, bool isSetMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             npu_model::Mask mask, int64_t repeats, const BinaryRepeatParams& strides) {
    const npu_model::Operand second = strides.src1(src1.handle);
    npu_model::compare(repeated(mask, repeats, isSetMask), &dst.handle, strides.src0(src0.handle), {&second, nullptr},
                       mode);
}

template <typename T, bool isSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode, npu_model::Mask mask,
             const BinaryRepeatParams& strides) {
    const npu_model::Operand second = strides.src1(src1.handle);
    npu_model::compare(repeated(mask, 1, isSetMask), nullptr, strides.src0(src0.handle), {&second, nullptr}, mode);
}

template <typename T>
void SetCmpMask(const LocalTensor<T>& src) {
    npu_model::load_compare_register(src.handle);
}

template <typename T>
void GetCmpMask(const LocalTensor<T>& dst) {
    npu_model::store_compare_register(dst.handle);
}

template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, uint32_t count) {
    const npu_model::Operand second{src1.handle};
    npu_model::select(npu_model::first(count), {dst.handle}, &bits.handle, {src0.handle}, {&second, nullptr}, mode);
}

template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            npu_model::Same<T> scalar, SELMODE mode, uint32_t count) {
    npu_model::select(npu_model::first(count), {dst.handle}, &bits.handle, {src0.handle}, {nullptr, &scalar}, mode);
}

template <typename T, typename U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, npu_model::Mask mask, int64_t repeats,
            const BinaryRepeatParams& strides) {
    const npu_model::Operand second = strides.src1(src1.handle);
    npu_model::select(repeated(mask, repeats, isSetMask), strides.dst(dst.handle), &bits.handle,
                      strides.src0(src0.handle), {&second, nullptr}, mode);
}

template <typename T, typename U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            npu_model::Same<T> scalar, SELMODE mode, npu_model::Mask mask, int64_t repeats,
            const BinaryRepeatParams& strides) {
    npu_model::select(repeated(mask, repeats, isSetMask), strides.dst(dst.handle), &bits.handle,
                      strides.src0(src0.handle), {nullptr, &scalar}, mode);
}

template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, int64_t repeats,
            const BinaryRepeatParams& strides) {
    npu_model::select(npu_model::repeated(0, repeats, false), strides.dst(dst.handle), &bits.handle,
                      strides.src0(src0.handle), {}, SELMODE::VSEL_TENSOR_SCALAR_MODE);
}

template <typename T, SELMODE mode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int64_t repeats,
            const BinaryRepeatParams& strides) {
    const npu_model::Operand second = strides.src1(src1.handle);
    npu_model::select(npu_model::repeated(0, repeats, false), strides.dst(dst.handle), nullptr,
                      strides.src0(src0.handle), {&second, nullptr}, mode);
}

}  // namespace AscendC
