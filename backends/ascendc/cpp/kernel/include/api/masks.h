// Masks and repeats
#pragma once

#include "api/tensors.h"

namespace npu_model {

void set_counter_mode(bool on);
void set_mask_bits(uint64_t high, uint64_t low);
void set_mask_lanes(int64_t lanes);

}  // namespace npu_model

namespace AscendC {

constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};
constexpr uint64_t FULL_MASK = ~uint64_t{0};
constexpr int32_t DEFAULT_BLK_NUM = 8;
constexpr int32_t DEFAULT_BLK_STRIDE = 1;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr uint16_t ONE_BLK_SIZE = 32;
constexpr uint16_t ONE_REPEAT_BYTE_SIZE = 256;
constexpr uint8_t MAX_REPEAT_TIMES = 255;
constexpr uint8_t ONE_BYTE_BIT_SIZE = 8;
constexpr int32_t DEFAULT_C0_SIZE = 32;
constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1;
constexpr uint8_t DEFAULT_DATA_COPY_STRIDE = 0;
constexpr uint32_t BRCB_BROADCAST_NUMBER = 8;  // the elements that one repeat of Brcb reads
constexpr int32_t BLOCK_CUBE = 16;
constexpr int32_t ONE_BLK_FLOAT_NUM = 8;
constexpr int32_t ONE_BLK_HALF_NUM = 16;
constexpr int32_t B16_BYTE_SIZE = 2;
constexpr int32_t B32_BYTE_SIZE = 4;
constexpr int32_t B16_DATA_NUM_PER_BLOCK = 16;
constexpr int32_t B32_DATA_NUM_PER_BLOCK = 8;
constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128;
constexpr int32_t B32_DATA_NUM_PER_REPEAT = 64;

enum class MaskMode : uint8_t { NORMAL, COUNTER };

struct UnaryRepeatParams {
    constexpr UnaryRepeatParams() = default;
    constexpr UnaryRepeatParams(int64_t dstBlk, int64_t srcBlk, int64_t dstRep, int64_t srcRep, bool upper = false)
        : dstBlkStride(dstBlk), srcBlkStride(srcBlk), dstRepStride(dstRep), srcRepStride(srcRep), halfBlock(upper) {}

    npu_model::Operand dst(const npu_model::Local& tensor) const { return strided(tensor, dstBlkStride, dstRepStride); }
    npu_model::Operand src(const npu_model::Local& tensor) const { return strided(tensor, srcBlkStride, srcRepStride); }

    uint32_t blockNumber = DEFAULT_BLK_NUM;
    npu_model::Field<uint16_t> dstBlkStride = DEFAULT_BLK_STRIDE;
    npu_model::Field<uint16_t> srcBlkStride = DEFAULT_BLK_STRIDE;
    npu_model::Field<uint8_t> dstRepStride = DEFAULT_REPEAT_STRIDE;
    npu_model::Field<uint8_t> srcRepStride = DEFAULT_REPEAT_STRIDE;
    bool repeatStrideMode = false;
    bool strideSizeMode = false;
    bool halfBlock = false;
};

struct BinaryRepeatParams {
    constexpr BinaryRepeatParams() = default;
    constexpr BinaryRepeatParams(int64_t dstBlk, int64_t src0Blk, int64_t src1Blk, int64_t dstRep, int64_t src0Rep,
                                 int64_t src1Rep)
        : dstBlkStride(dstBlk),
          src0BlkStride(src0Blk),
          src1BlkStride(src1Blk),
          dstRepStride(dstRep),
          src0RepStride(src0Rep),
          src1RepStride(src1Rep) {}

    npu_model::Operand dst(const npu_model::Local& tensor) const { return strided(tensor, dstBlkStride, dstRepStride); }
    npu_model::Operand src0(const npu_model::Local& tensor) const {
        return strided(tensor, src0BlkStride, src0RepStride);
    }
    npu_model::Operand src1(const npu_model::Local& tensor) const {
        return strided(tensor, src1BlkStride, src1RepStride);
    }

    uint32_t blockNumber = DEFAULT_BLK_NUM;
    npu_model::Field<uint8_t> dstBlkStride = DEFAULT_BLK_STRIDE;
    npu_model::Field<uint8_t> src0BlkStride = DEFAULT_BLK_STRIDE;
    npu_model::Field<uint8_t> src1BlkStride = DEFAULT_BLK_STRIDE;
    npu_model::Field<uint8_t> dstRepStride = DEFAULT_REPEAT_STRIDE;
    npu_model::Field<uint8_t> src0RepStride = DEFAULT_REPEAT_STRIDE;
    npu_model::Field<uint8_t> src1RepStride = DEFAULT_REPEAT_STRIDE;
    bool repeatStrideMode = false;
    bool strideSizeMode = false;
};

inline void SetMaskCount() { npu_model::set_counter_mode(true); }
inline void SetMaskNorm() { npu_model::set_counter_mode(false); }
inline void ResetMask() { npu_model::set_mask_bits(FULL_MASK, FULL_MASK); }

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t maskHigh, uint64_t maskLow) {
    npu_model::set_mask_bits(maskHigh, maskLow);
}

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t length) {
    if (mode == MaskMode::COUNTER) {
        npu_model::set_mask_bits(0, static_cast<uint64_t>(length));
    } else {
        npu_model::set_mask_lanes(length);
    }
}

class AscendCUtils {
public:
    template <typename T, bool isSetMask = true>
    static void SetMask(uint64_t maskHigh, uint64_t maskLow) {
        if (isSetMask) SetVectorMask<T>(maskHigh, maskLow);
    }
    template <typename T, bool isSetMask = true>
    static void SetMask(int32_t length) {
        if (isSetMask) SetVectorMask<T>(length);
    }
    static void ResetMask() { AscendC::ResetMask(); }
    static constexpr int32_t GetBitSize(int32_t bytes) { return bytes * ONE_BYTE_BIT_SIZE; }
    static constexpr int32_t GetC0Count(int32_t bytes) { return DEFAULT_C0_SIZE / bytes; }
};

}  // namespace AscendC

inline void set_mask_count() { AscendC::SetMaskCount(); }
inline void set_mask_norm() { AscendC::SetMaskNorm(); }
inline void set_vector_mask(uint64_t high, uint64_t low) { npu_model::set_mask_bits(high, low); }
