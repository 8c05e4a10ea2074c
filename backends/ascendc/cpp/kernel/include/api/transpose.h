// Transposes
#pragma once

#include "api/masks.h"

namespace AscendC {

constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;

enum class TransposeType : uint8_t {
    TRANSPOSE_TYPE_NONE,
    TRANSPOSE_NZ2ND_0213,
    TRANSPOSE_NZ2NZ_0213,
    TRANSPOSE_NZ2NZ_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITHOUT_N,
    TRANSPOSE_NZ2NZ_012_WITHOUT_N,
    TRANSPOSE_ND2ND_ONLY,
    TRANSPOSE_ND_UB_GM,
    TRANSPOSE_GRAD_ND_UB_GM,
    TRANSPOSE_ND2ND_B16,
    TRANSPOSE_NCHW2NHWC,
    TRANSPOSE_NHWC2NCHW,
};

struct TransposeParamsExt {
    constexpr TransposeParamsExt() = default;
    constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
        : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}

    uint16_t nSize = 0;
    uint16_t cSize = 0;
    uint16_t hSize = 0;
    uint16_t wSize = 0;
    TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

struct TransDataTo5HDParams {
    constexpr TransDataTo5HDParams() = default;
    constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, int64_t repeats, int64_t dstRep, int64_t srcRep)
        : dstHighHalf(dstHigh),
          srcHighHalf(srcHigh),
          repeatTimes(repeats),
          dstRepStride(dstRep),
          srcRepStride(srcRep) {}

    bool dstHighHalf = false;
    bool srcHighHalf = false;
    npu_model::Field<uint8_t> repeatTimes = 1;
    npu_model::Field<uint16_t> dstRepStride = 0;
    npu_model::Field<uint16_t> srcRepStride = 0;
};

}  // namespace AscendC

namespace npu_model {

void transpose(const Local& dst, const Local& src, const Local& scratch, const AscendC::TransposeParamsExt& params);

struct BlockList {
    Local blocks[AscendC::NCHW_CONV_ADDR_LIST_SIZE];
};

BlockList blocks_at(const uint64_t* addresses, DType type);
BlockList blocks_at(const Local& addresses, DType type);
template <typename T>
BlockList blocks_of(const AscendC::LocalTensor<T>* tensors) {
    BlockList list;
    for (Local& block : list.blocks) block = tensors++->handle;
    return list;
}

void transpose_blocks(const BlockList& dst, const BlockList& src, const AscendC::TransDataTo5HDParams& params);

}  // namespace npu_model

namespace AscendC {

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    npu_model::transpose(dst.handle, src.handle, {}, {});
}

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& scratch,
               const TransposeParamsExt& params) {
    npu_model::transpose(dst.handle, src.handle, scratch.handle, params);
}

template <typename T>
void TransDataTo5HD(const LocalTensor<T>* dst, const LocalTensor<T>* src, const TransDataTo5HDParams& params) {
    npu_model::transpose_blocks(npu_model::blocks_of(dst), npu_model::blocks_of(src), params);
}

template <typename T>
void TransDataTo5HD(const uint64_t* dst, const uint64_t* src, const TransDataTo5HDParams& params) {
    constexpr npu_model::DType type = npu_model::kDType<T>;
    npu_model::transpose_blocks(npu_model::blocks_at(dst, type), npu_model::blocks_at(src, type), params);
}

template <typename T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                    const TransDataTo5HDParams& params) {
    constexpr npu_model::DType type = npu_model::kDType<T>;
    npu_model::transpose_blocks(blocks_at(dst.handle, type), blocks_at(src.handle, type), params);
}

}  // namespace AscendC
