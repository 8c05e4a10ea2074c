// The cube core's own instructions
#pragma once

#include "api/copies.h"

enum QuantMode_t : uint8_t { NoQuant, F322F16, F322BF16, DEQF16, VDEQF16, QF322B8_PRE, VQF322B8_PRE, REQ8, VREQ8 };

namespace AscendC {

struct LoadData2DParams {
    constexpr LoadData2DParams() = default;
    constexpr LoadData2DParams(int64_t start, int64_t repeats, int64_t srcStep, uint8_t id, int64_t gap,
                               bool transposes, uint8_t descends)
        : startIndex(start),
          repeatTimes(repeats),
          srcStride(srcStep),
          sid(id),
          dstGap(gap),
          ifTranspose(transposes),
          addrMode(descends) {}

    npu_model::Field<uint16_t> startIndex = 0;
    npu_model::Field<uint8_t> repeatTimes = 0;
    npu_model::Field<uint16_t> srcStride = 0;
    uint8_t sid = 0;
    npu_model::Field<uint16_t> dstGap = 0;
    bool ifTranspose = false;
    uint8_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

struct LoadData2dTransposeParams {
    constexpr LoadData2dTransposeParams() = default;
    constexpr LoadData2dTransposeParams(int64_t start, int64_t repeats, int64_t srcStep, int64_t gap,
                                        int64_t fractalGap, uint8_t descends = 0)
        : startIndex(start),
          repeatTimes(repeats),
          srcStride(srcStep),
          dstGap(gap),
          dstFracGap(fractalGap),
          addrMode(descends) {}

    npu_model::Field<uint16_t> startIndex = 0;
    npu_model::Field<uint8_t> repeatTimes = 0;
    npu_model::Field<uint16_t> srcStride = 0;
    npu_model::Field<uint16_t> dstGap = 0;
    npu_model::Field<uint16_t> dstFracGap = 0;
    uint8_t addrMode = 0;
};

}  // namespace AscendC

namespace npu_model {

// A feature map, and the part of its columns that one LoadData takes.
struct Unfolding {
    uint8_t padList[4] = {};  // left, right, top, bottom
    uint16_t l1H = 0, l1W = 0, channelSize = 0;
    uint16_t kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;
    uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
    bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
};

// The older form of Fixpipe's parameters, which counts bursts. The reference no longer has it, so its units are taken
// from kernels that use it.
struct BurstUnloading {
    constexpr BurstUnloading() = default;
    constexpr BurstUnloading(uint16_t strips, uint16_t blocks, uint16_t srcGap, uint32_t dstStep)
        : cburstNum(strips), burstLen(blocks), srcStride(srcGap), dstStride(dstStep) {}

    uint16_t cburstNum = 0, burstLen = 0, srcStride = 0;
    uint32_t dstStride = 0;  // between rows for ND, and a gap of blocks between strips for NZ
    bool reluEn = false;
    uint8_t unitFlag = 0;
    struct {
        QuantMode_t quantPre = NoQuant;
        uint64_t deqScalar = 0;
    } quantParams;
    struct {
        bool nz2ndEn = false;
        uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0, originalNSize = 0;
    } nz2ndParams;
};

}  // namespace npu_model

namespace AscendC {

template <typename T>
struct LoadData3DParamsV2 : npu_model::Unfolding {
    T padValue{};
};

struct LoadData3DParamsV2Pro {
    uint16_t channelSize = 0;
    bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
    uint64_t extConfig = 0;
    uint64_t filterConfig = 0x10101010101;
};

struct IsResetLoad3dConfig {
    bool isSetFMatrix = true;
    bool isSetPadding = true;
};
constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG = {true, true};
enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

template <typename T>
struct InitConstValueParams {
    InitConstValueParams() = default;
    template <typename U>
    InitConstValueParams(uint16_t repeats, uint16_t blocks, uint16_t gap, U value)
        : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(static_cast<T>(value)) {}

    uint16_t repeatTimes = 0, blockNum = 0, dstGap = 0;
    T initValue{};
};

struct MmadParams {
    constexpr MmadParams() = default;
    constexpr MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t flag, bool fromBiasTable, bool clears)
        : m(rows), n(columns), k(depth), unitFlag(flag), cmatrixSource(fromBiasTable), cmatrixInitVal(clears) {}

    uint16_t m = 0, n = 0, k = 0;
    uint8_t unitFlag = 0;
    bool cmatrixSource = false, cmatrixInitVal = true, isBias = false, kDirectionAlign = false;
};

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR };
struct FixpipeConfig {
    CO2Layout format;
    bool isToUB = false;
};
constexpr FixpipeConfig CFG_NZ = {CO2Layout::NZ};
constexpr FixpipeConfig CFG_ROW_MAJOR = {CO2Layout::ROW_MAJOR};

struct FixpipeParamsV220 {
    constexpr FixpipeParamsV220() = default;
    constexpr FixpipeParamsV220(uint16_t columns, uint16_t rows, uint16_t srcStep, uint32_t dstStep, bool relu,
                                QuantMode_t mode = NoQuant, uint64_t scale = 0, uint16_t matrices = 1,
                                uint16_t srcMatrix = 0, uint16_t dstMatrix = 0, uint8_t flag = 0)
        : nSize(columns),
          mSize(rows),
          srcStride(srcStep),
          dstStride(dstStep),
          reluEn(relu),
          quantPre(mode),
          deqScalar(scale),
          ndNum(matrices),
          srcNdStride(srcMatrix),
          dstNdStride(dstMatrix),
          unitFlag(flag) {}

    uint16_t nSize = 0, mSize = 0, srcStride = 0;
    uint32_t dstStride = 0;
    bool reluEn = false;
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
    uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0;
    uint8_t unitFlag = 0;
    bool isChannelSplit = false;
};

template <typename T>
struct FixpipeParams : npu_model::BurstUnloading {
    using BurstUnloading::BurstUnloading;
};

struct DataCopyCO12DstParams {
    constexpr DataCopyCO12DstParams() = default;
    constexpr DataCopyCO12DstParams(uint16_t columns, uint16_t rows, uint32_t dstStep, uint16_t srcStep,
                                    QuantMode_t mode, uint8_t relu, bool splits, bool toRows)
        : nSize(columns),
          mSize(rows),
          dstStride(dstStep),
          srcStride(srcStep),
          quantPre(mode),
          reluPre(relu),
          channelSplit(splits),
          nz2ndEn(toRows) {}

    uint16_t nSize = 0, mSize = 0;
    uint32_t dstStride = 0;
    uint16_t srcStride = 0;
    QuantMode_t quantPre = NoQuant;
    uint8_t reluPre = 0, unitFlag = 0, sid = 0;
    bool channelSplit = false, nz2ndEn = false;
};

// The values of `unitFlag` that keep a fractal's flag, and that hand it over.
constexpr uint8_t UFMode2 = 2;
constexpr uint8_t UFMode3 = 3;

enum class HF32Mode : uint8_t { DISABLE, ENABLE };
enum class HF32TransMode : uint8_t { NEAREST_EVEN, NEAREST_ZERO };

}  // namespace AscendC

namespace npu_model {

// A matrix in global memory or in one of the core's own.
struct Matrix {
    bool is_given = false;
    bool is_local = false;
    Global global{};
    Local local{};
    bool transposed = false;

    Matrix() = default;
    Matrix(const Global& place, bool flipped = false) : is_given(true), global(place), transposed(flipped) {}
    Matrix(const Local& place, bool flipped = false)
        : is_given(true), is_local(true), local(place), transposed(flipped) {}
    DType type() const { return is_local ? local.type : global.type; }
};

void load_fractals(const Local& dst, const Matrix& src, const AscendC::LoadData2DParams& params);
void load_squares(const Local& dst, const Local& src, const AscendC::LoadData2dTransposeParams& params);
// The map's size and padding are those that were last set.
void load_unfolded(const Local& dst, const Local& src, const Unfolding& params);
void load_unfolded(const Local& dst, const Local& src, const AscendC::LoadData3DParamsV2Pro& params);
void set_feature_map(uint16_t height, uint16_t width, const uint8_t* padding);
void set_feature_padding(const void* value, size_t size);
void fill_blocks(const Local& dst, const Bursts& blocks, const void* value);
void multiply(const Local& c, const Local& a, const Local& b, const Local* bias, const AscendC::MmadParams& params);
void unload(const Matrix& dst, const Local& src, const Local* scales, const AscendC::FixpipeParamsV220& params,
            bool to_rows);
void unload(const Matrix& dst, const Local& src, const Local* scales, const BurstUnloading& params);
// What this form lacks comes from the three setters below.
void unload(const Matrix& dst, const Local& src, const AscendC::DataCopyCO12DstParams& params);
void set_unloaded_matrices(uint16_t count, uint16_t src_stride, uint16_t dst_stride);
void set_unloading_scale(uint64_t scale);
void set_unloading_scales(const Local& scales);

}  // namespace npu_model

#define NPU_MODEL_FILL(Name)                                                                        \
    template <typename T>                                                                           \
    void Name(const LocalTensor<T>& dst, const InitConstValueParams<npu_model::Same<T>>& params) {  \
        npu_model::fill_blocks(dst.handle, {params.repeatTimes, params.blockNum, 0, params.dstGap}, \
                               &params.initValue);                                                  \
    }

#define NPU_UNLOADING_OVERLOADS(Dst)                                                                              \
    template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR>                                \
    void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& params) {                 \
        npu_model::unload(dst.handle, src.handle, nullptr, params, config.format == CO2Layout::ROW_MAJOR);        \
    }                                                                                                             \
    template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR>                                \
    void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const LocalTensor<uint64_t>& scales,               \
                 const FixpipeParamsV220& params) {                                                               \
        npu_model::unload(dst.handle, src.handle, &scales.handle, params, config.format == CO2Layout::ROW_MAJOR); \
    }                                                                                                             \
    template <typename T, typename U, typename V>                                                                 \
    void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const FixpipeParams<V>& params) {                  \
        npu_model::unload(dst.handle, src.handle, nullptr, params);                                               \
    }                                                                                                             \
    template <typename T, typename U, typename V>                                                                 \
    void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const LocalTensor<uint64_t>& scales,               \
                 const FixpipeParams<V>& params) {                                                                \
        npu_model::unload(dst.handle, src.handle, &scales.handle, params);                                        \
    }                                                                                                             \
    template <typename T, typename U, typename Params,                                                            \
              std::enable_if_t<std::is_same_v<Params, DataCopyCO12DstParams>, int> = 0>                           \
    void DataCopy(const Dst<T>& dst, const LocalTensor<U>& src, const Params& params) {                           \
        npu_model::unload(dst.handle, src.handle, params);                                                        \
    }
#define NPU_MODEL_UNLOADING(Name) NPU_UNLOADING_OVERLOADS(GlobalTensor) NPU_UNLOADING_OVERLOADS(LocalTensor)

namespace AscendC {

NPU_MODEL_FILL(Fill)
NPU_MODEL_FILL(InitConstValue)
NPU_MODEL_UNLOADING(Fixpipe)

template <typename T, template <typename> typename Tensor>
void LoadData(const LocalTensor<T>& dst, const Tensor<T>& src, const LoadData2DParams& params) {
    npu_model::load_fractals(dst.handle, src.handle, params);
}

template <typename T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParams& params) {
    npu_model::load_squares(dst.handle, src.handle, params);
}

template <typename T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<T>& params) {
    if (config.isSetFMatrix) npu_model::set_feature_map(params.l1H, params.l1W, params.padList);
    if (config.isSetPadding) npu_model::set_feature_padding(&params.padValue, sizeof(T));
    npu_model::load_unfolded(dst.handle, src.handle, params);
}

template <typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2Pro& params) {
    npu_model::load_unfolded(dst.handle, src.handle, params);
}

inline void SetFmatrix(uint16_t height, uint16_t width, const uint8_t padding[4], FmatrixMode /*side*/) {
    npu_model::set_feature_map(height, width, padding);
}

template <typename T>
void SetLoadDataPaddingValue(T value) {
    npu_model::set_feature_padding(&value, sizeof value);
}

template <typename T, typename U, typename S>
void Mmad(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b, const MmadParams& params) {
    npu_model::multiply(c.handle, a.handle, b.handle, nullptr, params);
}

template <typename T, typename U, typename S, typename V>
void Mmad(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b, const LocalTensor<V>& bias,
          const MmadParams& params) {
    npu_model::multiply(c.handle, a.handle, b.handle, &bias.handle, params);
}

inline void SetFixpipeNz2ndFlag(uint16_t count, uint16_t srcStride, uint16_t dstStride) {
    npu_model::set_unloaded_matrices(count, srcStride, dstStride);
}

inline void SetFixpipePreQuantFlag(uint64_t scale) { npu_model::set_unloading_scale(scale); }

template <typename T, bool = false>
void SetFixPipeConfig(const LocalTensor<T>& scales, bool /*clearsUnitFlags*/ = false) {
    npu_model::set_unloading_scales(scales.handle);
}

// The model multiplies in fp32 either way.
template <typename Mode>
void SetHF32Mode(Mode /*mode*/) {}
template <typename Mode>
void SetHF32TransMode(Mode /*mode*/) {}

}  // namespace AscendC
