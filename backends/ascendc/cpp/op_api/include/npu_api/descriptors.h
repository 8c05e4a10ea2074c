// Tensors, scalars and arrays, as an aclnn function sees them. They last as long as the process, which serves one call.
#pragma once

#include "npu_api/types.h"

namespace npu_api {

// One element of any dtype. A long double holds every 64-bit integer.
using Number = std::complex<long double>;

Number load(const void* element, op::DataType type);
void store(Number number, void* element, op::DataType type);

template <typename T>
Number number_of(T value) {
    if constexpr (std::is_class_v<T>) {
        return static_cast<float>(value);
    } else {
        return static_cast<long double>(value);
    }
}

template <typename T>
class Array : public op::Object {
public:
    Array(const T* values, uint64_t size) : values_(values, values + size) {}
    uint64_t Size() const { return values_.size(); }
    const T* GetData() const { return values_.data(); }
    const T& operator[](uint64_t index) const { return values_.data()[index]; }
    T& operator[](uint64_t index) { return values_.data()[index]; }
    ge::AscendString ToString() const {
        std::string text;
        for (uint64_t index = 0; index < Size(); ++index) {
            if constexpr (std::is_pointer_v<T>) {
                text += (index > 0 ? ", " : "") + std::string((*this)[index]->ToString().GetString());
            } else {
                text += (index > 0 ? ", " : "") + std::to_string((*this)[index]);
            }
        }
        return ('[' + text + ']').c_str();
    }

private:
    Vector<T> values_;
};

}  // namespace npu_api

// Memory that a tensor and its views share. The address of device memory is a name, and cannot be read through.
struct aclStorage {
    void* address = nullptr;
    int64_t offset = 0;  // in elements
    bool is_from_workspace = false;
    const aclTensor* owner = nullptr;  // that was allocated with it
    int64_t bytes = 0;
    op::TensorPlacement placement = gert::kOnDeviceHbm;

    void* GetAddr() const { return address; }
    int64_t GetStorageOffset() const { return offset; }
    bool IsFromWorkspace() const { return is_from_workspace; }
};

struct aclScalar : op::Object {
    aclScalar(const void* data, op::DataType type);
    op::DataType GetDataType() const { return type_; }
    const void* GetData() const { return bytes_; }
    size_t Size() const { return op::TypeSize(type_); }
    ge::AscendString ToString() const;
    npu_api::Number number() const { return npu_api::load(bytes_, type_); }

    float ToFloat() const { return As<float>(ge::DT_FLOAT); }
    double ToDouble() const { return As<double>(ge::DT_DOUBLE); }
    bool ToBool() const { return As<bool>(ge::DT_BOOL); }
    int8_t ToInt8() const { return As<int8_t>(ge::DT_INT8); }
    int16_t ToInt16() const { return As<int16_t>(ge::DT_INT16); }
    int32_t ToInt32() const { return As<int32_t>(ge::DT_INT32); }
    int64_t ToInt64() const { return As<int64_t>(ge::DT_INT64); }
    uint8_t ToUint8() const { return As<uint8_t>(ge::DT_UINT8); }
    uint16_t ToUint16() const { return As<uint16_t>(ge::DT_UINT16); }
    uint32_t ToUint32() const { return As<uint32_t>(ge::DT_UINT32); }
    uint64_t ToUint64() const { return As<uint64_t>(ge::DT_UINT64); }
    op::fp16_t ToFp16() const { return As<op::fp16_t>(ge::DT_FLOAT16); }
    op::bfloat16 ToBf16() const { return As<op::bfloat16>(ge::DT_BF16); }
    op::complex64 ToComplex64() const { return As<op::complex64>(ge::DT_COMPLEX64); }
    op::complex128 ToComplex128() const { return As<op::complex128>(ge::DT_COMPLEX128); }

    template <typename T>
    bool CheckOverflows() const {
        if constexpr (std::is_same_v<T, op::fp16_t>) {
            return Exceeds(op::fp16_t(uint16_t{0x7BFF}).toFloat());
        } else if constexpr (std::is_same_v<T, op::bfloat16>) {
            return Exceeds(npu_host::ShortFloat<7>::decode(0x7F7F));
        } else if constexpr (std::is_class_v<T>) {
            return Exceeds(std::numeric_limits<typename T::value_type>::max());
        } else if constexpr (std::is_floating_point_v<T>) {
            return Exceeds(std::numeric_limits<T>::max());
        } else {
            return !std::is_same_v<T, bool> && IsOutside(std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
        }
    }

private:
    template <typename T>
    T As(op::DataType type) const {
        T value{};
        npu_api::store(number(), &value, type);
        return value;
    }
    bool Exceeds(long double largest_finite) const;
    bool IsOutside(long double least, long double greatest) const;

    alignas(double) uint8_t bytes_[sizeof(op::complex128)] = {};
    op::DataType type_;
};

// Its setters are const where sources call them on a pointer to const.
struct aclTensor : op::Object {
    aclTensor(aclStorage* storage, const op::Shape& stored, const op::Shape& original, op::DataType type,
              op::Format stored_format, op::Format original_format);

    op::DataType GetDataType() const { return type_; }
    const op::Shape& GetViewShape() const { return view_shape_; }
    const op::Shape& GetStorageShape() const { return storage_shape_; }
    const op::Shape& GetOriginalShape() const { return original_shape_; }
    const op::Strides& GetViewStrides() const { return strides_; }
    int64_t GetViewOffset() const { return offset_; }
    op::Format GetViewFormat() const { return view_format_; }
    op::Format GetStorageFormat() const { return storage_format_; }
    op::Format GetOriginalFormat() const { return original_format_; }
    int64_t Numel() const { return view_shape_.GetShapeSize(); }
    int64_t Size() const { return Numel(); }
    bool IsEmpty() const { return Numel() == 0; }
    ge::AscendString ToString() const;

    void SetDataType(op::DataType type) { type_ = type; }
    void SetViewShape(const op::Shape& shape);  // with contiguous strides
    void SetStorageShape(const op::Shape& shape) const { storage_shape_ = shape; }
    void SetOriginalShape(const op::Shape& shape) const { original_shape_ = shape; }
    void SetViewStrides(const op::Strides& strides) { strides_ = strides; }
    void SetViewOffset(int64_t offset) const { offset_ = offset; }
    void SetViewFormat(op::Format format) { view_format_ = format; }
    void SetStorageFormat(op::Format format) { storage_format_ = format; }
    void SetOriginalFormat(op::Format format) { original_format_ = format; }

    aclStorage* GetStorage() const { return storage_; }
    void* GetStorageAddr() const { return storage_->address; }
    int64_t GetStorageOffset() const { return storage_->offset; }
    bool IsFromWorkspace() const { return storage_->is_from_workspace; }
    op::TensorPlacement GetPlacement() const { return storage_->placement; }
    void* GetData() const;
    void SetStorageAddr(void* address) const { storage_->address = address; }
    void SetStorageOffset(int64_t offset) const { storage_->offset = offset; }
    void SetFromWorkspace(bool is_from_workspace) const { storage_->is_from_workspace = is_from_workspace; }

    // For a tensor on the host.
    template <typename T>
    void SetData(int64_t index, T value, op::DataType type) const {
        npu_api::store(npu_api::number_of(value), static_cast<char*>(GetData()) + index * ge::GetSizeByDataType(type),
                       type);
    }
    template <typename T>
    void SetData(const T* values, uint64_t count, op::DataType type) const {
        for (uint64_t index = 0; index < count; ++index) {
            SetData(static_cast<int64_t>(index), values[index], type);
        }
    }
    void SetBoolData(const bool* values, uint64_t count, op::DataType type) const { SetData(values, count, type); }
    void SetIntData(const int64_t* values, uint64_t count, op::DataType type) const { SetData(values, count, type); }
    void SetFloatData(const float* values, uint64_t count, op::DataType type) const { SetData(values, count, type); }
    void SetFp16Data(const op::fp16_t* values, uint64_t count, op::DataType type) const {
        SetData(values, count, type);
    }
    void SetBf16Data(const op::bfloat16* values, uint64_t count, op::DataType type) const {
        SetData(values, count, type);
    }

private:
    aclStorage* storage_;
    op::Shape view_shape_;
    mutable op::Shape storage_shape_;
    mutable op::Shape original_shape_;
    op::Strides strides_;
    mutable int64_t offset_ = 0;
    op::DataType type_;
    op::Format view_format_;
    op::Format storage_format_;
    op::Format original_format_;
};

struct aclIntArray : npu_api::Array<int64_t> {
    using Array::Array;
};
struct aclFloatArray : npu_api::Array<float> {
    using Array::Array;
};
struct aclBoolArray : npu_api::Array<bool> {
    using Array::Array;
};
struct aclTensorList : npu_api::Array<aclTensor*> {
    aclTensorList(const aclTensor* const* members, uint64_t size)
        : Array(const_cast<aclTensor* const*>(members), size) {}
    const aclTensor* operator[](uint64_t index) const { return Array::operator[](index); }
    aclTensor*& operator[](uint64_t index) { return Array::operator[](index); }
};
struct aclScalarList : npu_api::Array<aclScalar*> {
    aclScalarList(const aclScalar* const* members, uint64_t size)
        : Array(const_cast<aclScalar* const*>(members), size) {}
};

namespace op {

bool IsContiguous(const aclTensor* tensor);
bool Validate(const aclTensor* tensor);  // whether its view lies within its storage shape
// Whether the elements fill their memory without gaps, in one order of axes for all.
bool CanPickViewAsContiguous(std::initializer_list<const aclTensor*> tensors);
inline bool CanPickViewAsContiguous(const aclTensor* tensor) { return CanPickViewAsContiguous({tensor}); }

template <typename Descriptor, typename = std::enable_if_t<std::is_base_of_v<Object, Descriptor>>>
ge::AscendString ToString(const Descriptor* descriptor) {
    return descriptor != nullptr ? descriptor->ToString() : "nullptr";
}

}  // namespace op
