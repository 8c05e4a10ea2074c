#include "kernel_operator.h"

using namespace AscendC;

enum Fault { kOverrun = 1, kHang, kTrap, kDirt, kCountCores };

extern "C" __global__ __aicore__ void probe(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA(data, tiling);
    if (TILING_KEY_IS(1)) {
        GlobalTensor<DTYPE_X> source, target;
        source.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_X*>(data.fault == kDirt ? workspace : x));
        target.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_Y*>(y));
        TPipe pipe;
        TBuf<TPosition::VECCALC> buffer;
        pipe.InitBuffer(buffer, 1024);
        LocalTensor<DTYPE_X> tile = buffer.Get<DTYPE_X>();
        DataCopy(tile, source, data.length);
        PipeBarrier<PIPE_ALL>();
        Add(tile, tile, tile, data.length);  // adds
#if ORIG_DTYPE_X == DT_FLOAT
        if (data.fault == kCountCores) Duplicate(tile, data.cores, data.length);
#endif
        PipeBarrier<PIPE_ALL>();
        DataCopy(target, tile, data.length);                                    // stores
        if (data.fault == kOverrun) DataCopy(target[4096], tile, data.length);  // overruns
        while (data.fault == kHang) data.length = 0;                            // hangs
        if (data.fault == kTrap) __builtin_trap();                              // traps
    } else if (TILING_KEY_IS(2)) {
        printf("never");  // is for another key
    }
}

#ifndef ASCENDC_CPU_DEBUG
void probe_do(uint32_t blockDim, void* stream, uint8_t* x, uint8_t* y, uint8_t* workspace, uint8_t* tiling) {
    // clang-format off
    probe<<<blockDim, nullptr,
            stream>>>(x, y, workspace, tiling);
    // clang-format on
}
#endif
