// Copies
#pragma once

#include "api/masks.h"

namespace npu_model {

// Equal stretches with gaps between them, as the instruction's parameters give them.
struct Bursts {
    int64_t count;
    int64_t length;
    int64_t src_gap;
    int64_t dst_gap;
    bool is_by_count = false;
};

struct Padding {
    bool has_value;
    int64_t left;
    int64_t right;
    const void* value;
};

// A copy by count moves whole blocks, and leaves the rest.
Bursts whole_blocks(DType type, int64_t count);
void copy(const Local& dst, const Global& src, const Bursts& blocks);
void copy(const Global& dst, const Local& src, const Bursts& blocks);
void copy(const Local& dst, const Local& src, const Bursts& blocks);
void copy_padded(const Local& dst, const Global& src, const Bursts& bytes, const Padding& padding);
void copy_padded(const Global& dst, const Local& src, const Bursts& bytes);
void copy_lanes(const Extent& extent, const Operand& dst, const Operand& src);
void set_pad_value(const void* value, size_t size);
void fill_global(const Global& dst, int64_t count, const void* value);

template <typename Length>
struct CopyParams {
    constexpr CopyParams() : CopyParams(1, 0, 0, 0) {}
    constexpr CopyParams(Field<uint16_t> count, Field<Length> length, Field<Length> fromGap, Field<Length> toGap)
        : blockCount(count), blockLen(length), srcStride(fromGap), dstStride(toGap) {}

    // Gaps mean nothing to a single burst.
    Bursts bursts() const {
        const int64_t count = fitted("blockCount", blockCount);
        if (count <= 1) return {count, count == 0 ? 0 : fitted("blockLen", blockLen), 0, 0};
        return {count, fitted("blockLen", blockLen), fitted("srcStride", srcStride), fitted("dstStride", dstStride)};
    }

    Field<uint16_t> blockCount;
    Field<Length> blockLen;
    union {
        Field<Length> srcStride;
        Field<Length> srcGap;
    };
    union {
        Field<Length> dstStride;
        Field<Length> dstGap;
    };
};

}  // namespace npu_model

namespace AscendC {

struct DataCopyParams : npu_model::CopyParams<uint16_t> {
    constexpr DataCopyParams() = default;
    constexpr DataCopyParams(int64_t count, int64_t length, int64_t fromGap, int64_t toGap)
        : CopyParams(count, length, fromGap, toGap) {}
};

struct DataCopyExtParams : npu_model::CopyParams<uint32_t> {
    constexpr DataCopyExtParams() = default;
    constexpr DataCopyExtParams(int64_t count, int64_t length, int64_t fromGap, int64_t toGap, int64_t reserved)
        : CopyParams(count, length, fromGap, toGap), rsv(reserved) {}

    uint32_t rsv = 0;
};

template <typename T>
struct DataCopyPadExtParams {
    DataCopyPadExtParams() = default;
    template <typename U = T>
    DataCopyPadExtParams(bool pads, int64_t left, int64_t right, U value)
        : isPad(pads), leftPadding(left), rightPadding(right), paddingValue(static_cast<T>(value)) {}

    npu_model::Padding padding() const {
        return {isPad, fitted("leftPadding", leftPadding), fitted("rightPadding", rightPadding), &paddingValue};
    }

    bool isPad = false;
    npu_model::Field<uint8_t> leftPadding = 0;
    npu_model::Field<uint8_t> rightPadding = 0;
    T paddingValue{};
};

template <typename T>
DataCopyPadExtParams(bool, int64_t, int64_t, T) -> DataCopyPadExtParams<T>;

// Its value is given as bits.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
    using DataCopyPadExtParams::DataCopyPadExtParams;
};

struct CopyRepeatParams {
    constexpr CopyRepeatParams() = default;
    constexpr CopyRepeatParams(int64_t dstBlock, int64_t srcBlock, int64_t dstRepeat, int64_t srcRepeat)
        : dstStride(dstBlock), srcStride(srcBlock), dstRepeatSize(dstRepeat), srcRepeatSize(srcRepeat) {}

    npu_model::Field<uint16_t> dstStride = DEFAULT_BLK_STRIDE;
    npu_model::Field<uint16_t> srcStride = DEFAULT_BLK_STRIDE;
    npu_model::Field<uint16_t> dstRepeatSize = DEFAULT_REPEAT_STRIDE;
    npu_model::Field<uint16_t> srcRepeatSize = DEFAULT_REPEAT_STRIDE;
};

struct Nd2NzParams {
    constexpr Nd2NzParams() = default;
    constexpr Nd2NzParams(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t srcMatrix, uint16_t srcRow,
                          uint16_t dstColumnBlock, uint16_t dstRow, uint16_t dstMatrix)
        : ndNum(matrices),
          nValue(rows),
          dValue(columns),
          srcNdMatrixStride(srcMatrix),
          srcDValue(srcRow),
          dstNzC0Stride(dstColumnBlock),
          dstNzNStride(dstRow),
          dstNzMatrixStride(dstMatrix) {}

    uint16_t ndNum = 0;
    uint16_t nValue = 0;
    uint16_t dValue = 0;
    uint16_t srcNdMatrixStride = 0;
    uint16_t srcDValue = 0;
    uint16_t dstNzC0Stride = 0;
    uint16_t dstNzNStride = 0;
    uint16_t dstNzMatrixStride = 0;
};

struct Nz2NdParamsFull {
    constexpr Nz2NdParamsFull() = default;
    constexpr Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t srcMatrix,
                              uint16_t srcColumnBlock, uint16_t dstRow, uint16_t dstMatrix)
        : ndNum(matrices),
          nValue(rows),
          dValue(columns),
          srcNdMatrixStride(srcMatrix),
          srcNStride(srcColumnBlock),
          dstDStride(dstRow),
          dstNdMatrixStride(dstMatrix) {}

    uint16_t ndNum = 1;
    uint16_t nValue = 0;
    uint16_t dValue = 0;
    uint16_t srcNdMatrixStride = 1;
    uint16_t srcNStride = 0;
    uint16_t dstDStride = 0;
    uint16_t dstNdMatrixStride = 1;
};

struct SliceInfo {
    uint32_t startIndex = 0;
    uint32_t endIndex = ONE_BLK_SIZE - 1;
    uint32_t stride = 0;
    uint32_t burstLen = ONE_BLK_SIZE;
    uint32_t shapeValue = 0;
};

}  // namespace AscendC

namespace npu_model {

void copy_to_fractals(const Local& dst, const Global& src, const AscendC::Nd2NzParams& params);
void copy_from_fractals(const Global& dst, const Local& src, const AscendC::Nz2NdParamsFull& params);

struct Slices {
    const AscendC::SliceInfo* axes;
    const AscendC::ShapeInfo& shape;
};
void copy_slices(const Local& ub, const Global& global, bool to_ub, const Slices& in_ub, const Slices& in_global,
                 uint32_t axes);

}  // namespace npu_model

#define NPU_COPY_OVERLOADS(Dst, Src)                                                              \
    template <typename T>                                                                         \
    void DataCopy(const Dst<T>& dst, const Src<T>& src, uint32_t count) {                         \
        npu_model::copy(dst.handle, src.handle, npu_model::whole_blocks(dst.handle.type, count)); \
    }                                                                                             \
    template <typename T>                                                                         \
    void DataCopy(const Dst<T>& dst, const Src<T>& src, const DataCopyParams& params) {           \
        npu_model::copy(dst.handle, src.handle, params.bursts());                                 \
    }

namespace AscendC {

NPU_COPY_OVERLOADS(LocalTensor, GlobalTensor)
NPU_COPY_OVERLOADS(GlobalTensor, LocalTensor)
NPU_COPY_OVERLOADS(LocalTensor, LocalTensor)

// Into the bias table.
inline void DataCopy(const LocalTensor<float>& dst, const LocalTensor<half>& src, const DataCopyParams& params) {
    npu_model::copy(dst.handle, src.handle, params.bursts());
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params) {
    npu_model::copy_to_fractals(dst.handle, src.handle, params);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params) {
    npu_model::copy_from_fractals(dst.handle, src.handle, params);
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo dstSlices[],
              const SliceInfo srcSlices[], uint32_t axes = 1) {
    npu_model::copy_slices(dst.handle, src.handle, true, {dstSlices, dst.GetShapeInfo()},
                           {srcSlices, src.GetShapeInfo()}, axes);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo dstSlices[],
              const SliceInfo srcSlices[], uint32_t axes = 1) {
    npu_model::copy_slices(src.handle, dst.handle, false, {srcSlices, src.GetShapeInfo()},
                           {dstSlices, dst.GetShapeInfo()}, axes);
}

// A list of four numbers is DataCopyParams and a list of five DataCopyExtParams, as their constructors have it.
template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<npu_model::Same<T>>& pad) {
    npu_model::copy_padded(dst.handle, src.handle, params.bursts(), pad.padding());
}

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                 const DataCopyPadParams& pad) {
    npu_model::copy_padded(dst.handle, src.handle, params.bursts(), pad.padding());
}

template <typename T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params) {
    npu_model::copy_padded(dst.handle, src.handle, params.bursts());
}

template <typename T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
    npu_model::copy_padded(dst.handle, src.handle, params.bursts());
}

template <typename T, TPosition = TPosition::MAX>
void SetPadValue(T value) {
    npu_model::set_pad_value(&value, sizeof value);
}

template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, npu_model::Mask mask, int64_t repeats,
          const CopyRepeatParams& strides) {
    npu_model::copy_lanes(repeated(mask, repeats, isSetMask),
                          strided(dst.handle, strides.dstStride, strides.dstRepeatSize),
                          strided(src.handle, strides.srcStride, strides.srcRepeatSize));
}

template <typename T>
void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count, npu_model::Same<T> value) {
    npu_model::fill_global(dst.handle, static_cast<int64_t>(count), &value);
}

template <typename T>
void Fill(const GlobalTensor<T>& dst, uint64_t count, npu_model::Same<T> value) {
    InitGlobalMemory(dst, count, value);
}

template <typename T>
void InitOutput(const GlobalTensor<T>& dst, uint32_t count, npu_model::Same<T> value = 0) {
    InitGlobalMemory(dst, count, value);
}

}  // namespace AscendC
