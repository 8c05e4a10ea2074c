// y = x OP other, for up to 64 elements. `other` is null where it is x again.
#pragma once

#include "kernel_operator.h"
#include "op_kernel/math_util.h"

using namespace AscendC;
using Floats = const LocalTensor<float>&;

template <void (*instruction)(Floats, Floats, Floats, const int32_t&)>
__aicore__ void Combine(__gm__ float* y, __gm__ float* x, const __gm__ float* other, uint32_t length) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, 512);
    const LocalTensor<float> tile = queue.AllocTensor<float>();
    GlobalTensor<float> second;
    second.SetGlobalBuffer(const_cast<__gm__ float*>(other != nullptr ? other : x));
    const DataCopyExtParams bytes{1, length * 4, 0, 0, 0};
    DataCopyPadExtParams padding{false, 0, 0, 0.0F};
    DataCopyPadGm2UBImpl(reinterpret_cast<__ubuf__ float*>(tile.GetPhyAddr()), x, bytes, padding);
    DataCopyPad(tile[Ops::Base::CeilAlign(length, 8U)], second, bytes, padding);
    queue.EnQue(tile);
    queue.DeQue();
    instruction(tile, tile, tile[Ops::Base::CeilAlign(length, 8U)], length);
    PipeBarrier<PIPE_ALL>();
    DataCopyPadUB2GMImpl(y, reinterpret_cast<__ubuf__ float*>(tile.GetPhyAddr()), bytes);
    PipeBarrier<PIPE_ALL>();
    queue.FreeTensor(tile);
}
