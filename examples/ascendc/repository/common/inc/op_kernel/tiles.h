// Moving tiles of any length between global memory and queues, and summing one.
#pragma once

#include "kernel_operator.h"

namespace tiles {

using namespace AscendC;
using InQueue = TQue<TPosition::VECIN, 1>;
using OutQueue = TQue<TPosition::VECOUT, 1>;

template <typename T>
__aicore__ inline GlobalTensor<T> Global(GM_ADDR address) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
    return tensor;
}

// The caller frees the tile.
template <typename T>
__aicore__ inline LocalTensor<T> Load(InQueue& queue, const GlobalTensor<T>& source, uint32_t count) {
    LocalTensor<T> tile = queue.AllocTensor<T>();
    DataCopyPad(tile, source, DataCopyExtParams{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0},
                DataCopyPadExtParams<T>{});
    queue.EnQue(tile);
    return queue.DeQue<T>();
}

template <typename T>
__aicore__ inline void LoadAsFloat(const LocalTensor<float>& target, InQueue& queue, const GlobalTensor<T>& source,
                                   uint32_t count) {
    LocalTensor<T> tile = Load(queue, source, count);
    if constexpr (sizeof(T) == sizeof(float)) {
        Adds(target, tile, 0.0F, count);
    } else {
        Cast(target, tile, RoundMode::CAST_NONE, count);
    }
    queue.FreeTensor(tile);
}

template <typename T>
__aicore__ inline void Store(const GlobalTensor<T>& target, OutQueue& queue, const LocalTensor<float>& values,
                             uint32_t count) {
    LocalTensor<T> tile = queue.AllocTensor<T>();
    if constexpr (sizeof(T) == sizeof(float)) {
        Adds(tile, values, 0.0F, count);
    } else {
        Cast(tile, values, RoundMode::CAST_RINT, count);
    }
    queue.EnQue(tile);
    tile = queue.DeQue<T>();
    DataCopyPad(target, tile, DataCopyExtParams{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0});
    queue.FreeTensor(tile);
}

// It overwrites the values.
__aicore__ inline float Sum(const LocalTensor<float>& values, uint32_t count) {
    ReduceSum(values, values, values, count);
    return values.GetValue(0);
}

__aicore__ inline uint32_t Part(uint64_t done, uint64_t total, uint32_t tile) {
    return total - done < tile ? total - done : tile;
}

}  // namespace tiles
