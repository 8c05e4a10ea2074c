// Tensors
#pragma once

#include "model/handles.h"

namespace npu_model {

void load_scalar(const Local& tensor, int64_t index, size_t size, void* value);
void store_scalar(const Local& tensor, int64_t index, size_t size, const void* value);
void load_scalar(const Global& tensor, int64_t index, size_t size, void* value);
void store_scalar(const Global& tensor, int64_t index, size_t size, const void* value);
uint8_t* host_address(const Local& tensor);
// The address of an element that the kernel is about to use through a reference.
uint8_t* element_address(const Local& tensor, int64_t index, size_t size);
int32_t region_at(const void* address);
// Makes a buffer of a range that the kernel placed by itself.
Local place_buffer(uint8_t position, int64_t address, int64_t size);
int32_t user_tag(const Local& tensor);
void set_user_tag(const Local& tensor, int32_t tag);

}  // namespace npu_model

namespace AscendC {

using ::bfloat16_t;
using ::half;
using ::int4b_t;
using TTagType = int32_t;
template <typename T>
using PrimT = T;

enum class TPosition : uint8_t {
    GM,
    A1,
    A2,
    B1,
    B2,
    C1,
    C2,
    CO1,
    CO2,
    VECIN,
    VECOUT,
    VECCALC,
    LCM = VECCALC,
    SPM,
    SHM = SPM,
    TSCM,
    C2PIPE2GM,
    C2PIPE2LOCAL,
    MAX,
};
using QuePosition = TPosition;
enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };
enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC };
enum class CacheMode : uint8_t { CACHE_MODE_DISABLE = 0, CACHE_MODE_NORMAL = 1, CACHE_MODE_PERSISTENT = 4 };
enum CacheRwMode { READ = 1, WRITE = 2, RW = 3 };

constexpr int32_t K_MAX_DIM = 8;

struct ShapeInfo {
    uint8_t shapeDim = 0;
    uint8_t originalShapeDim = 0;
    DataFormat dataFormat = DataFormat::ND;
    uint32_t shape[K_MAX_DIM] = {};
    uint32_t originalShape[K_MAX_DIM] = {};

    ShapeInfo() = default;
    ShapeInfo(uint8_t dims, const uint32_t sizes[], DataFormat format = DataFormat::ND)
        : ShapeInfo(dims, sizes, dims, sizes, format) {}
    ShapeInfo(uint8_t dims, const uint32_t sizes[], uint8_t originalDims, const uint32_t originalSizes[],
              DataFormat format)
        : shapeDim(dims), originalShapeDim(originalDims), dataFormat(format) {
        for (int i = 0; i < dims && i < K_MAX_DIM; ++i) shape[i] = sizes[i];
        for (int i = 0; i < originalDims && i < K_MAX_DIM; ++i) originalShape[i] = originalSizes[i];
    }
};

inline int GetShapeSize(const ShapeInfo& info) {
    int size = 1;
    for (int i = 0; i < info.shapeDim; ++i) size *= static_cast<int>(info.shape[i]);
    return size;
}

template <typename T>
class LocalTensor {
public:
    using PrimType = T;

    LocalTensor() = default;
    LocalTensor(TPosition position, uint32_t address, uint32_t count)
        : LocalTensor(npu_model::place_buffer(static_cast<uint8_t>(position), address, bytes_of(count)),
                      bytes_of(count), position) {}
    LocalTensor(const npu_model::Local& place, int64_t bytes, TPosition position)
        : handle{place.address, place.buffer, npu_model::kDType<T>}, bytes_(bytes), position_(position) {}

    T GetValue(uint32_t index) const {
        T value;
        npu_model::load_scalar(handle, index, sizeof(T), &value);
        return value;
    }
    template <typename U>
    void SetValue(uint32_t index, U value) const {
        const T converted = static_cast<T>(value);
        npu_model::store_scalar(handle, index, sizeof(T), &converted);
    }
    T& operator()(uint32_t index) const {
        return *reinterpret_cast<T*>(npu_model::element_address(handle, index, sizeof(T)));
    }
    // Addresses have 32 bits on the chip, so an offset that wrapped round steps back.
    LocalTensor operator[](uint32_t offset) const {
        const int64_t skipped = bytes_of(static_cast<int32_t>(offset));
        LocalTensor rest = *this;
        rest.handle.address += skipped;
        rest.bytes_ -= skipped;
        return rest;
    }
    template <typename U>
    LocalTensor<U> ReinterpretCast() const {
        return {handle, bytes_, position_};
    }
    template <typename U>
    void SetAddrWithOffset(const LocalTensor<U>& source, uint32_t offset) {
        *this = source[offset].template ReinterpretCast<T>();
    }
    // An address that the kernel can use as a pointer. Its low 32 bits are the offset in UB.
    uint64_t GetPhyAddr(uint32_t offset = 0) const {
        return reinterpret_cast<uint64_t>(npu_model::host_address((*this)[offset].handle));
    }

    uint32_t GetSize() const { return static_cast<uint32_t>(bytes_ * 8 / npu_model::kBits<T>); }
    uint32_t GetLength() const { return static_cast<uint32_t>(bytes_); }
    void SetSize(uint32_t count) { bytes_ = bytes_of(count); }
    void SetBufferLen(uint32_t count) { bytes_ = bytes_of(count); }
    int32_t GetPosition() const { return static_cast<int32_t>(position_); }
    void SetUserTag(TTagType tag) { npu_model::set_user_tag(handle, tag); }
    TTagType GetUserTag() const { return npu_model::user_tag(handle); }
    void SetShapeInfo(const ShapeInfo& info) { shape_ = info; }
    ShapeInfo GetShapeInfo() const { return shape_; }

    // Assigning `a + b` or `a < b` to a tensor runs that instruction over the whole of it.
    template <typename Expression, typename = typename Expression::IsTensorExpression>
    LocalTensor& operator=(const Expression& expression) {
        expression.assign_to(*this);
        return *this;
    }

    npu_model::Local handle{0, 0, npu_model::kDType<T>};

private:
    static int64_t bytes_of(int64_t count) { return count * npu_model::kBits<T> / 8; }

    int64_t bytes_ = 0;
    TPosition position_ = TPosition::MAX;
    ShapeInfo shape_;
};

template <typename T>
class GlobalTensor {
public:
    using PrimType = T;

    void SetGlobalBuffer(T* buffer, uint64_t count = 0) {
        handle.address = reinterpret_cast<uint8_t*>(const_cast<std::remove_cv_t<T>*>(buffer));
        handle.region = npu_model::region_at(handle.address);
        size_ = count;
    }
    std::remove_cv_t<T> GetValue(uint64_t index) const {
        std::remove_cv_t<T> value;
        npu_model::load_scalar(handle, static_cast<int64_t>(index), sizeof(T), &value);
        return value;
    }
    void SetValue(uint64_t index, T value) const {
        npu_model::store_scalar(handle, static_cast<int64_t>(index), sizeof(T), &value);
    }
    T& operator()(uint64_t index) const { return *GetPhyAddr(index); }
    GlobalTensor operator[](uint64_t offset) const {
        GlobalTensor rest = *this;
        rest.handle.address = reinterpret_cast<uint8_t*>(const_cast<std::remove_cv_t<T>*>(GetPhyAddr(offset)));
        rest.size_ = size_ > offset ? size_ - offset : 0;
        return rest;
    }
    template <typename U>
    GlobalTensor<U> ReinterpretCast() const {
        GlobalTensor<U> other;
        other.SetGlobalBuffer(reinterpret_cast<U*>(handle.address), size_ * npu_model::kBits<T> / npu_model::kBits<U>);
        other.handle.region = handle.region;
        return other;
    }
    T* GetPhyAddr(uint64_t offset = 0) const {
        return reinterpret_cast<T*>(handle.address + (npu_model::kBits<T> < 8 ? offset / 2 : offset * sizeof(T)));
    }

    uint64_t GetSize() const { return size_; }
    void SetShapeInfo(const ShapeInfo& info) { shape_ = info; }
    ShapeInfo GetShapeInfo() const { return shape_; }
    // A hint about speed, which changes no result.
    template <CacheRwMode = CacheRwMode::RW>
    void SetL2CacheHint(CacheMode /*mode*/) {}

    npu_model::Global handle{nullptr, -1, npu_model::kDType<T>};

private:
    uint64_t size_ = 0;
    ShapeInfo shape_;
};

}  // namespace AscendC
