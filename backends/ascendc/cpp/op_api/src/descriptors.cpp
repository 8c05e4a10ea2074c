#include "npu_api/descriptors.h"

#include <algorithm>

#include "npu_host/log.h"
#include "record.h"

namespace npu_api {
namespace {

template <typename T>
struct Codec {
    static Number load(const void* element) {
        T value;
        std::memcpy(&value, element, sizeof(T));
        if constexpr (std::is_same_v<T, op::complex64> || std::is_same_v<T, op::complex128>) {
            return value;
        } else {
            return number_of(value);
        }
    }

    static void store(Number number, void* element) {
        const T value = converted(number);
        std::memcpy(element, &value, sizeof(T));
    }

    static T converted(Number number) {
        if constexpr (std::is_same_v<T, bool>) {
            return number != Number();
        } else if constexpr (std::is_integral_v<T>) {  // by way of 64 bits, so that it wraps
            const long double real = number.real();
            return real > 0 ? static_cast<T>(static_cast<uint64_t>(real)) : static_cast<T>(static_cast<int64_t>(real));
        } else if constexpr (std::is_constructible_v<T, op::complex128> && !std::is_convertible_v<T, float>) {
            return T(number);
        } else {
            return static_cast<T>(number.real());
        }
    }
};

struct Element {
    Number (*load)(const void*);
    void (*store)(Number, void*);
};

template <typename T>
constexpr Element kElement{Codec<T>::load, Codec<T>::store};

Element element_of(op::DataType type) {
    static const std::map<op::DataType, Element> all = {{ge::DT_FLOAT, kElement<float>},
                                                        {ge::DT_DOUBLE, kElement<double>},
                                                        {ge::DT_FLOAT16, kElement<op::fp16_t>},
                                                        {ge::DT_BF16, kElement<op::bfloat16>},
                                                        {ge::DT_BOOL, kElement<bool>},
                                                        {ge::DT_INT8, kElement<int8_t>},
                                                        {ge::DT_INT16, kElement<int16_t>},
                                                        {ge::DT_INT32, kElement<int32_t>},
                                                        {ge::DT_INT64, kElement<int64_t>},
                                                        {ge::DT_UINT8, kElement<uint8_t>},
                                                        {ge::DT_UINT16, kElement<uint16_t>},
                                                        {ge::DT_UINT32, kElement<uint32_t>},
                                                        {ge::DT_UINT64, kElement<uint64_t>},
                                                        {ge::DT_COMPLEX64, kElement<op::complex64>},
                                                        {ge::DT_COMPLEX128, kElement<op::complex128>}};
    if (all.count(type) == 0) {
        throw Unmodelled{"a value of " + Ops::Base::ToString(type) + " on the host"};
    }
    return all.at(type);
}

// The axes that matter, from the smallest stride up.
std::vector<size_t> axes_by_stride(const aclTensor& tensor) {
    std::vector<size_t> axes;
    for (size_t axis = tensor.GetViewStrides().size(); axis-- > 0;) {
        if (tensor.GetViewShape()[axis] != 1) {
            axes.push_back(axis);
        }
    }
    const op::Strides& strides = tensor.GetViewStrides();
    std::stable_sort(axes.begin(), axes.end(),
                     [&](size_t left, size_t right) { return strides[left] < strides[right]; });
    return axes;
}

bool has_no_gaps(const aclTensor& tensor) {
    int64_t expected = 1;
    for (const size_t axis : axes_by_stride(tensor)) {
        if (tensor.GetViewStrides()[axis] != expected) {
            return false;
        }
        expected *= tensor.GetViewShape()[axis];
    }
    return true;
}

}  // namespace

Number load(const void* element, op::DataType type) { return element_of(type).load(element); }
void store(Number number, void* element, op::DataType type) { element_of(type).store(number, element); }

}  // namespace npu_api

aclScalar::aclScalar(const void* data, op::DataType type) : type_(type) {
    std::memcpy(bytes_, data, std::min(Size(), sizeof(bytes_)));
}

ge::AscendString aclScalar::ToString() const { return npu_host::joined(number().real()).c_str(); }

bool aclScalar::Exceeds(long double largest_finite) const {
    const auto exceeds = [&](long double part) { return std::isfinite(part) && std::fabs(part) > largest_finite; };
    return exceeds(number().real()) || exceeds(number().imag());
}

bool aclScalar::IsOutside(long double least, long double greatest) const {
    // As in torch, a negative integer may wrap into an unsigned type.
    const long double lowest = least == 0 && op::IsIntegralType(type_) ? -greatest : least;
    return number().imag() != 0 || !(number().real() >= lowest && number().real() <= greatest);
}

aclTensor::aclTensor(aclStorage* storage, const op::Shape& stored, const op::Shape& original, op::DataType type,
                     op::Format stored_format, op::Format original_format)
    : storage_(storage),
      storage_shape_(stored),
      original_shape_(original),
      type_(type),
      view_format_(original_format),
      storage_format_(stored_format),
      original_format_(original_format) {
    SetViewShape(original);
}

void aclTensor::SetViewShape(const op::Shape& shape) {
    view_shape_ = shape;
    op::ToContiguousStrides(shape, strides_);
}

void* aclTensor::GetData() const {
    return static_cast<char*>(storage_->address) +
           std::max<int64_t>(0, ge::GetSizeInBytes(storage_->offset + offset_, type_));
}

ge::AscendString aclTensor::ToString() const {
    return npu_host::joined(Ops::Base::ToString(type_), ' ', Ops::Base::ToString(view_shape_)).c_str();
}

namespace op {

bool IsContiguous(const aclTensor* tensor) {
    if (tensor == nullptr || tensor->IsEmpty() || IsPrivateFormat(tensor->GetStorageFormat())) {
        return true;
    }
    const std::vector<size_t> axes = npu_api::axes_by_stride(*tensor);
    return std::is_sorted(axes.rbegin(), axes.rend()) && npu_api::has_no_gaps(*tensor);
}

bool Validate(const aclTensor* tensor) {
    int64_t last = tensor->GetViewOffset();
    for (size_t axis = 0; axis < tensor->GetViewStrides().size(); ++axis) {
        last += (tensor->GetViewShape()[axis] - 1) * tensor->GetViewStrides()[axis];
    }
    return tensor->IsEmpty() || (tensor->GetViewOffset() >= 0 && last < tensor->GetStorageShape().GetShapeSize());
}

bool CanPickViewAsContiguous(std::initializer_list<const aclTensor*> tensors) {
    return std::all_of(tensors.begin(), tensors.end(), [&](const aclTensor* tensor) {
        const aclTensor* first = *tensors.begin();
        return tensor->GetViewShape() == first->GetViewShape() && tensor->GetViewStrides() == first->GetViewStrides() &&
               npu_api::has_no_gaps(*tensor);
    });
}

}  // namespace op
