// The dtypes, formats and shapes of namespace op, with their helper functions.
#pragma once

#include <complex>
#include <type_traits>

#include "npu_api/acl.h"
#include "npu_host/short_floats.h"
#include "npu_host/tensors.h"

namespace npu_api {

// std::vector<bool> has no data(), so its elements are kept as these.
struct Flag {
    Flag(bool given = false) : value(given) {}
    operator bool() const { return value; }
    bool value;
};

template <typename T>
class Vector : public std::vector<std::conditional_t<std::is_same_v<T, bool>, Flag, T>> {
    using Base = std::vector<std::conditional_t<std::is_same_v<T, bool>, Flag, T>>;

public:
    using Base::Base;
    T* data() { return reinterpret_cast<T*>(Base::data()); }
    const T* data() const { return reinterpret_cast<const T*>(Base::data()); }
};

}  // namespace npu_api

namespace op {

template <typename T, size_t kInPlace = 0>
using FVector = npu_api::Vector<T>;

constexpr uint64_t MAX_DIM_NUM = gert::Shape::kMaxDimNum;
constexpr int64_t DIM_0 = 0, DIM_1 = 1, DIM_2 = 2, DIM_3 = 3;

using DataType = ge::DataType;
using Format = ge::Format;
using Shape = gert::Shape;
using Tensor = gert::Tensor;
using TensorPlacement = gert::TensorPlacement;
using Strides = FVector<int64_t>;
using ShapeVector = FVector<int64_t>;
using complex64 = std::complex<float>;
using complex128 = std::complex<double>;
using Ops::Base::bfloat16;
using Ops::Base::fp16_t;

// Descriptors derive from this, so that a call on one finds the functions of this namespace.
struct Object {};

ge::AscendString ToString(DataType type);
ge::AscendString ToString(aclDataType type);
ge::AscendString ToString(Format format);
ge::AscendString ToString(const Shape& shape);
ge::AscendString ToString(const Strides& strides);
ge::AscendString ToString(const std::initializer_list<DataType>& types);
ge::AscendString ToString(const std::string& text);

bool CheckType(DataType type, const std::initializer_list<DataType>& allowed);
bool IsFloatingType(DataType type);
bool IsComplexType(DataType type);
bool IsIntegralType(DataType type, bool with_bool = false);
inline bool IsRealNumberType(DataType type) { return IsFloatingType(type) || IsIntegralType(type); }
inline bool IsNumberType(DataType type) { return IsRealNumberType(type) || IsComplexType(type); }
inline bool IsBasicType(DataType type) { return IsNumberType(type) || type == ge::DT_BOOL; }
DataType PromoteType(DataType first, DataType second);  // DT_UNDEFINED where the two do not go together
bool CanCast(DataType from, DataType to);
inline size_t TypeSize(DataType type) { return static_cast<size_t>(ge::GetSizeByDataType(type)); }
inline DataType ToOpDataType(aclDataType type) {
    return type == ACL_DT_UNDEFINED ? ge::DT_UNDEFINED : static_cast<DataType>(type);
}
inline aclDataType ToAclDataType(DataType type) {
    return type == ge::DT_UNDEFINED ? ACL_DT_UNDEFINED : static_cast<aclDataType>(type);
}

bool IsPrivateFormat(Format format);
using ge::GetPrimaryFormat;
using ge::GetSubFormat;
using ge::HasSubFormat;
inline Format GetPrimaryFormat(Format format) {
    return static_cast<Format>(ge::GetPrimaryFormat(static_cast<int32_t>(format)));
}
inline Format ToOpFormat(aclFormat format) { return static_cast<Format>(format); }
inline aclFormat ToAclFormat(Format format) { return static_cast<aclFormat>(format); }

void ToShape(const int64_t* sizes, uint64_t rank, Shape& shape);
void ToShape(const ShapeVector& sizes, Shape& shape);
ShapeVector ToShapeVector(const Shape& shape);
void ToContiguousStrides(const Shape& shape, Strides& strides);
bool BroadcastInferShape(const Shape& first, const Shape& second, Shape& result);
bool CheckBroadcastShape(const Shape& first, const Shape& second);

}  // namespace op
