#include "npu_api/types.h"

#include <algorithm>

#include "npu_api/platform.h"
#include "npu_host/utilities.h"

namespace op {
namespace {

// Complex types by the float of their parts.
DataType complex_of(DataType part) {
    if (part == ge::DT_DOUBLE) {
        return ge::DT_COMPLEX128;
    }
    return part == ge::DT_FLOAT ? ge::DT_COMPLEX64 : ge::DT_COMPLEX32;
}

DataType wider(DataType first, DataType second) { return TypeSize(first) >= TypeSize(second) ? first : second; }

// Bool, integers, floats and complex numbers: each can be cast to those after it.
int category(DataType type) {
    if (IsComplexType(type)) {
        return 3;
    }
    return IsFloatingType(type) ? 2 : static_cast<int>(type != ge::DT_BOOL);
}

platform_ascendc::PlatformAscendC& platform() { return *platform_ascendc::PlatformAscendCManager::GetInstance(); }

std::string version(const char* key) {
    std::string text;
    npu_host::chip().GetPlatformRes("version", key, text);
    return text;
}

}  // namespace

ge::AscendString ToString(DataType type) { return ge::TypeUtils::DataTypeToAscendString(type); }
ge::AscendString ToString(aclDataType type) { return ToString(ToOpDataType(type)); }
ge::AscendString ToString(Format format) { return ge::GetFormatName(format); }
ge::AscendString ToString(const Shape& shape) { return Ops::Base::ToString(shape).c_str(); }
ge::AscendString ToString(const std::string& text) { return text.c_str(); }

ge::AscendString ToString(const Strides& strides) {
    Shape listed;
    ToShape(strides, listed);
    return ToString(listed);
}

ge::AscendString ToString(const std::initializer_list<DataType>& types) {
    std::string text;
    for (const DataType type : types) {
        text += (text.empty() ? "" : ", ") + Ops::Base::ToString(type);
    }
    return ToString('[' + text + ']');
}

bool CheckType(DataType type, const std::initializer_list<DataType>& allowed) {
    return std::find(allowed.begin(), allowed.end(), type) != allowed.end();
}

bool IsFloatingType(DataType type) {
    return CheckType(type, {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16, ge::DT_DOUBLE}) ||
           (type >= ge::DT_HIFLOAT8 && type < ge::DT_MAX);
}

bool IsComplexType(DataType type) { return CheckType(type, {ge::DT_COMPLEX32, ge::DT_COMPLEX64, ge::DT_COMPLEX128}); }

bool IsIntegralType(DataType type, bool with_bool) {
    return (with_bool && type == ge::DT_BOOL) ||
           CheckType(type, {ge::DT_INT8, ge::DT_INT16, ge::DT_INT32, ge::DT_INT64, ge::DT_UINT8, ge::DT_UINT16,
                            ge::DT_UINT32, ge::DT_UINT64});
}

DataType PromoteType(DataType first, DataType second) {
    if (first == second) {
        return first;
    }
    for (const DataType type : {first, second}) {
        if (!IsBasicType(type) || type >= ge::DT_HIFLOAT8 ||
            CheckType(type, {ge::DT_UINT16, ge::DT_UINT32, ge::DT_UINT64})) {
            return ge::DT_UNDEFINED;
        }
    }
    if (category(first) < category(second)) {
        std::swap(first, second);
    }
    if (category(first) != category(second)) {
        return IsComplexType(first) ? wider(first, complex_of(second)) : first;
    }
    if (TypeSize(first) == TypeSize(second)) {  // the two 16-bit floats, or the two 8-bit integers
        return IsFloatingType(first) ? ge::DT_FLOAT : ge::DT_INT16;
    }
    return wider(first, second);
}

bool CanCast(DataType from, DataType to) {
    return from == to || (IsBasicType(from) && IsBasicType(to) && category(from) <= category(to));
}

bool IsPrivateFormat(Format format) {
    static constexpr Format kPlain[] = {ge::FORMAT_ND,   ge::FORMAT_NC,    ge::FORMAT_NCL,   ge::FORMAT_NCHW,
                                        ge::FORMAT_NHWC, ge::FORMAT_HWCN,  ge::FORMAT_NCDHW, ge::FORMAT_NDHWC,
                                        ge::FORMAT_CHWN, ge::FORMAT_DHWCN, ge::FORMAT_DHWNC};
    return std::find(std::begin(kPlain), std::end(kPlain), format) == std::end(kPlain);
}

void ToShape(const int64_t* sizes, uint64_t rank, Shape& shape) {
    shape.SetScalar();
    std::for_each(sizes, sizes + rank, [&shape](int64_t size) { shape.AppendDim(size); });
}

void ToShape(const ShapeVector& sizes, Shape& shape) { ToShape(sizes.data(), sizes.size(), shape); }

ShapeVector ToShapeVector(const Shape& shape) {
    return {&shape[0], &shape[0] + std::min(shape.GetDimNum(), Shape::kMaxDimNum)};
}

void ToContiguousStrides(const Shape& shape, Strides& strides) {
    strides.assign(shape.GetDimNum(), 1);
    for (size_t axis = strides.size(); axis > 1; --axis) {
        strides[axis - 2] = strides[axis - 1] * shape[axis - 1];
    }
}

bool BroadcastInferShape(const Shape& first, const Shape& second, Shape& result) {
    const bool is_first_longer = first.GetDimNum() >= second.GetDimNum();
    Shape joint = is_first_longer ? first : second;
    const Shape& shorter = is_first_longer ? second : first;
    for (size_t axis = 0; axis < shorter.GetDimNum(); ++axis) {
        int64_t& size = joint[joint.GetDimNum() - shorter.GetDimNum() + axis];
        if (size != shorter[axis] && size != 1 && shorter[axis] != 1) {
            return false;
        }
        size = size == 1 ? shorter[axis] : size;
    }
    result = joint;
    return true;
}

bool CheckBroadcastShape(const Shape& first, const Shape& second) {
    Shape joint;
    return BroadcastInferShape(first, second, joint);
}

SocVersion PlatformInfo::GetSocVersion() const {
    if (GetCurNpuArch() == NpuArch::DAV_2002) {
        return SocVersion::ASCEND310P;
    }
    return version("Short_SoC_version") == "Ascend910_93" ? SocVersion::ASCEND910_93 : SocVersion::ASCEND910B;
}

std::string PlatformInfo::GetSocLongVersion() const { return version("SoC_version"); }
NpuArch PlatformInfo::GetCurNpuArch() const { return platform().GetCurNpuArch(); }
int64_t PlatformInfo::GetBlockSize() const { return Ops::Base::GetUbBlockSize(nullptr); }
uint32_t PlatformInfo::GetCubeCoreNum() const { return platform().GetCoreNumAic(); }
uint32_t PlatformInfo::GetVectorCoreNum() const { return npu_host::chip().GetCoreNumByType("VectorCore"); }

const PlatformInfo& GetCurrentPlatformInfo() {
    static const PlatformInfo info;
    return info;
}

ge::AscendString ToString(SocVersion version) {
    static constexpr const char* kNames[] = {"910", "910B", "910_93", "950",  "910E",
                                             "310", "310P", "310B",   "310C", "610Lite"};
    const auto index = static_cast<size_t>(version);
    return ToString(index < std::size(kNames) ? std::string("Ascend") + kNames[index] : "another chip");
}

}  // namespace op
