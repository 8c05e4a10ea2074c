// Vector arithmetic
#pragma once

#include "api/masks.h"

namespace npu_model {

// Named as in the API, so that the macros below can take one word for both.
enum class Arithmetic : uint8_t {
    Exp,
    Ln,
    Abs,
    Reciprocal,
    Sqrt,
    Rsqrt,
    Relu,
    Not,
    Add,
    Sub,
    Mul,
    Div,
    Max,
    Min,
    And,
    Or,
    AddRelu,
    SubRelu,
    Adds,
    Muls,
    Maxs,
    Mins,
    LeakyRelu,
    ShiftLeft,
    ShiftRight,
    Axpy,
    MulAddDst,
    FusedMulAdd,
    MulAddRelu,
    MulCast,
    AddReluCast,
    SubReluCast,
    AddDeqRelu,
};

void unary(Arithmetic op, const Extent& extent, const Operand& dst, const Operand& src);
void binary(Arithmetic op, const Extent& extent, const Operand& dst, const Operand& src0, const Operand& src1);
// The scalar has the type of `src`. `rounded` is for ShiftRight.
void with_scalar(Arithmetic op, const Extent& extent, const Operand& dst, const Operand& src, const void* scalar,
                 bool rounded = false);
void duplicate(const Extent& extent, const Operand& dst, const void* scalar);

template <typename T>
struct ArithmeticExpression {
    using IsTensorExpression = void;

    void assign_to(const AscendC::LocalTensor<T>& dst) const {
        const bool counts_shorts = op == Arithmetic::And || op == Arithmetic::Or;
        binary(op, first(counts_shorts ? dst.GetLength() / 2 : dst.GetSize()), {dst.handle}, {src0}, {src1});
    }

    Arithmetic op;
    Local src0;
    Local src1;
};

}  // namespace npu_model

#define NPU_DOCUMENTED_REPEATS \
    typename Lanes, typename Repeats, npu_model::Exactly<Lanes, uint64_t> = 0, npu_model::Exactly<Repeats, uint8_t> = 0

#define NPU_MODEL_UNARY(Name)                                                                                      \
    template <typename T>                                                                                          \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {                        \
        npu_model::unary(npu_model::Arithmetic::Name, npu_model::first(count), {dst.handle}, {src.handle});        \
    }                                                                                                              \
    template <typename T, bool isSetMask = true>                                                                   \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, npu_model::Mask mask, int64_t repeats,         \
              const UnaryRepeatParams& strides) {                                                                  \
        npu_model::unary(npu_model::Arithmetic::Name, repeated(mask, repeats, isSetMask), strides.dst(dst.handle), \
                         strides.src(src.handle));                                                                 \
    }                                                                                                              \
    template <typename T, bool isSetMask = true, NPU_DOCUMENTED_REPEATS>                                           \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Lanes mask, Repeats repeats,                   \
              const UnaryRepeatParams& strides) {                                                                  \
        Name<T, isSetMask>(dst, src, npu_model::Mask(mask), int64_t{repeats}, strides);                            \
    }

// `Source` is T, or U where the sources may differ in type from the result.
#define NPU_BINARY_OVERLOADS(Name, op, Source, ...)                                                                   \
    template <__VA_ARGS__, bool isSetMask = true>                                                                     \
    void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0, const LocalTensor<Source>& src1,            \
              const int32_t& count) {                                                                                 \
        npu_model::binary(npu_model::Arithmetic::op, npu_model::first(count, isSetMask), {dst.handle}, {src0.handle}, \
                          {src1.handle});                                                                             \
    }                                                                                                                 \
    template <__VA_ARGS__, bool isSetMask = true>                                                                     \
    void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0, const LocalTensor<Source>& src1,            \
              npu_model::Mask mask, int64_t repeats, const BinaryRepeatParams& strides) {                             \
        npu_model::binary(npu_model::Arithmetic::op, repeated(mask, repeats, isSetMask), strides.dst(dst.handle),     \
                          strides.src0(src0.handle), strides.src1(src1.handle));                                      \
    }
#define NPU_MODEL_BINARY(Name)                                                                               \
    NPU_BINARY_OVERLOADS(Name, Name, T, typename T)                                                          \
    template <typename T, bool isSetMask = true, NPU_DOCUMENTED_REPEATS>                                     \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, Lanes mask, \
              Repeats repeats, const BinaryRepeatParams& strides) {                                          \
        Name<T, isSetMask>(dst, src0, src1, npu_model::Mask(mask), int64_t{repeats}, strides);               \
    }
#define NPU_MODEL_RENAMED_BINARY(OldName, Name) NPU_BINARY_OVERLOADS(OldName, Name, T, typename T)
#define NPU_MODEL_MIXED_BINARY(Name) NPU_BINARY_OVERLOADS(Name, Name, U, typename T, typename U)

#define NPU_SCALAR_OVERLOADS(Name, Source, Scalar, ...)                                                                \
    template <__VA_ARGS__, bool isSetMask = true>                                                                      \
    void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src, const Scalar& scalar, const int32_t& count) { \
        npu_model::with_scalar(npu_model::Arithmetic::Name, npu_model::first(count, isSetMask), {dst.handle},          \
                               {src.handle}, &scalar);                                                                 \
    }                                                                                                                  \
    template <__VA_ARGS__, bool isSetMask = true>                                                                      \
    void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src, Scalar scalar, npu_model::Mask mask,          \
              int64_t repeats, const UnaryRepeatParams& strides) {                                                     \
        npu_model::with_scalar(npu_model::Arithmetic::Name, repeated(mask, repeats, isSetMask),                        \
                               strides.dst(dst.handle), strides.src(src.handle), &scalar);                             \
    }
// The second pair serves calls that name the scalar's type too, as in Adds<T, T>.
#define NPU_MODEL_WITH_SCALAR(Name)                               \
    NPU_SCALAR_OVERLOADS(Name, T, npu_model::Same<T>, typename T) \
    NPU_SCALAR_OVERLOADS(Name, T, npu_model::Same<T>, typename T, typename U)
#define NPU_MODEL_MIXED_WITH_SCALAR(Name) NPU_SCALAR_OVERLOADS(Name, U, npu_model::Same<U>, typename T, typename U)

#define NPU_TENSOR_OPERATOR(symbol, Name)                                                                        \
    template <typename T>                                                                                        \
    npu_model::ArithmeticExpression<T> operator symbol(const LocalTensor<T>& src0, const LocalTensor<T>& src1) { \
        return {npu_model::Arithmetic::Name, src0.handle, src1.handle};                                          \
    }

namespace AscendC {

NPU_MODEL_UNARY(Exp)
NPU_MODEL_UNARY(Ln)
NPU_MODEL_UNARY(Abs)
NPU_MODEL_UNARY(Reciprocal)
NPU_MODEL_UNARY(Sqrt)
NPU_MODEL_UNARY(Rsqrt)
NPU_MODEL_UNARY(Relu)
NPU_MODEL_UNARY(Not)

NPU_MODEL_BINARY(Add)
NPU_MODEL_BINARY(Sub)
NPU_MODEL_BINARY(Mul)
NPU_MODEL_BINARY(Div)
NPU_MODEL_BINARY(Max)
NPU_MODEL_BINARY(Min)
NPU_MODEL_BINARY(And)
NPU_MODEL_BINARY(Or)
NPU_MODEL_BINARY(AddRelu)
NPU_MODEL_BINARY(SubRelu)
NPU_MODEL_BINARY(FusedMulAdd)
NPU_MODEL_BINARY(MulAddRelu)
NPU_MODEL_RENAMED_BINARY(FusedMulAddRelu, MulAddRelu)
NPU_MODEL_MIXED_BINARY(MulAddDst)
NPU_MODEL_MIXED_BINARY(MulCast)
NPU_MODEL_MIXED_BINARY(AddReluCast)
NPU_MODEL_MIXED_BINARY(SubReluCast)
NPU_MODEL_MIXED_BINARY(AddDeqRelu)

NPU_MODEL_WITH_SCALAR(Adds)
NPU_MODEL_WITH_SCALAR(Muls)
NPU_MODEL_WITH_SCALAR(Maxs)
NPU_MODEL_WITH_SCALAR(Mins)
NPU_MODEL_WITH_SCALAR(LeakyRelu)
NPU_MODEL_WITH_SCALAR(ShiftLeft)
NPU_MODEL_WITH_SCALAR(ShiftRight)
NPU_MODEL_MIXED_WITH_SCALAR(Axpy)

NPU_TENSOR_OPERATOR(+, Add)
NPU_TENSOR_OPERATOR(-, Sub)
NPU_TENSOR_OPERATOR(*, Mul)
NPU_TENSOR_OPERATOR(/, Div)
NPU_TENSOR_OPERATOR(&, And)
NPU_TENSOR_OPERATOR(|, Or)

template <typename T, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, npu_model::Same<T> scalar, npu_model::Mask mask,
                int64_t repeats, const UnaryRepeatParams& strides, bool roundEn) {
    npu_model::with_scalar(npu_model::Arithmetic::ShiftRight, repeated(mask, repeats, isSetMask),
                           strides.dst(dst.handle), strides.src(src.handle), &scalar, roundEn);
}

template <typename T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, npu_model::Same<T> scalar, int32_t count) {
    npu_model::duplicate(npu_model::first(count, isSetMask), {dst.handle}, &scalar);
}

template <typename T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, npu_model::Same<T> scalar, npu_model::Mask mask, int64_t repeats,
               npu_model::Field<uint16_t> blockStride, npu_model::Field<uint8_t> repeatStride) {
    npu_model::duplicate(repeated(mask, repeats, isSetMask), strided(dst.handle, blockStride, repeatStride), &scalar);
}

}  // namespace AscendC
