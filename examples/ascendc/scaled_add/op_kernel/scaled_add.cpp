// z = x + alpha * y. Each core takes one stretch of the tensors, a tile at a time, and computes in fp32.
#include "kernel_operator.h"

using namespace AscendC;

template <typename T>
class ScaledAdd {
public:
    __aicore__ inline ScaledAdd(GM_ADDR x, GM_ADDR y, GM_ADDR z, const ScaledAddTilingData& tiling) : tiling_(tiling) {
        x_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x), tiling.length);
        y_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y), tiling.length);
        z_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(z), tiling.length);
        pipe_.InitBuffer(xQueue_, 2, tiling.tile * sizeof(T));
        pipe_.InitBuffer(yQueue_, 2, tiling.tile * sizeof(T));
        pipe_.InitBuffer(zQueue_, 2, tiling.tile * sizeof(T));
        pipe_.InitBuffer(wide_, 2 * tiling.tile * sizeof(float));
    }

    __aicore__ inline void Process() {
        const uint64_t begin = GetBlockIdx() * tiling_.perCore;
        const uint64_t end = begin + tiling_.perCore < tiling_.length ? begin + tiling_.perCore : tiling_.length;
        for (uint64_t offset = begin; offset < end; offset += tiling_.tile) {
            const uint32_t count = end - offset < tiling_.tile ? end - offset : tiling_.tile;
            CopyIn(xQueue_, x_[offset], count);
            CopyIn(yQueue_, y_[offset], count);
            Compute(count);
            CopyOut(z_[offset], count);
        }
    }

private:
    using InQueue = TQue<TPosition::VECIN, 2>;

    __aicore__ inline static DataCopyExtParams Exactly(uint32_t count) {
        return {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
    }

    __aicore__ inline static void CopyIn(InQueue& queue, const GlobalTensor<T>& source, uint32_t count) {
        LocalTensor<T> tile = queue.AllocTensor<T>();
        DataCopyPad(tile, source, Exactly(count), DataCopyPadExtParams<T>{});
        queue.EnQue(tile);
    }

    __aicore__ inline void Compute(uint32_t count) {
        LocalTensor<T> x = xQueue_.DeQue<T>();
        LocalTensor<T> y = yQueue_.DeQue<T>();
        LocalTensor<T> z = zQueue_.AllocTensor<T>();
        if constexpr (sizeof(T) == sizeof(float)) {
            Muls(z, y, tiling_.alpha, count);
            Add(z, x, z, count);
        } else {  // a 910B cannot add bf16, and fp16 would be rounded twice
            LocalTensor<float> wideX = wide_.Get<float>();
            LocalTensor<float> wideY = wideX[tiling_.tile];
            Cast(wideX, x, RoundMode::CAST_NONE, count);
            Cast(wideY, y, RoundMode::CAST_NONE, count);
            Muls(wideY, wideY, tiling_.alpha, count);
            Add(wideX, wideX, wideY, count);
            Cast(z, wideX, RoundMode::CAST_RINT, count);
        }
        zQueue_.EnQue(z);
        xQueue_.FreeTensor(x);
        yQueue_.FreeTensor(y);
    }

    __aicore__ inline void CopyOut(const GlobalTensor<T>& target, uint32_t count) {
        LocalTensor<T> z = zQueue_.DeQue<T>();
        DataCopyPad(target, z, Exactly(count));
        zQueue_.FreeTensor(z);
    }

    const ScaledAddTilingData& tiling_;
    TPipe pipe_;
    InQueue xQueue_;
    InQueue yQueue_;
    TQue<TPosition::VECOUT, 2> zQueue_;
    TBuf<TPosition::VECCALC> wide_;
    GlobalTensor<T> x_;
    GlobalTensor<T> y_;
    GlobalTensor<T> z_;
};

extern "C" __global__ __aicore__ void scaled_add(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA(tilingData, tiling);
    ScaledAdd<DTYPE_X>(x, y, z, tilingData).Process();
}
