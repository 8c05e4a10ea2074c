#include "adv_api/activation/softmax.h"
#include "lib/math/kernel_operator_sin_intf.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void tiled(GM_ADDR x, GM_ADDR y, GM_ADDR words, GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA(data, tiling);
    GlobalTensor<float> source, result;
    GlobalTensor<uint32_t> seen;
    source.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
    result.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
    seen.SetGlobalBuffer(reinterpret_cast<__gm__ uint32_t*>(words));
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, data.softmax.srcSize * sizeof(float));
    const LocalTensor<float> rows = buffer.Get<float>();
    DataCopy(rows, source, data.softmax.srcSize);
    PipeBarrier<PIPE_ALL>();
    SoftMax(rows, rows, data.softmax);
    PipeBarrier<PIPE_ALL>();
    DataCopy(result, rows, data.softmax.srcSize);

    const uint32_t nested[] = {data.first, data.rms.sLength, data.rms.hLength, data.rms.originalHLength};
    for (int i = 0; i < 100; ++i) seen.SetValue(i, i < 4 ? nested[i] : data.plain[i - 4]);
}
