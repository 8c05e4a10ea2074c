// y = x - mean(x). Each core sums its own stretch into the workspace, and after a barrier reads every core's sum.
#include "../inc/tiles.h"
#include "center_tiling.h"

using namespace tiles;

extern "C" __global__ __aicore__ void center(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tilingAddress) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0);
    REGISTER_TILING_DEFAULT(CenterTiling);
    GET_TILING_DATA(tiling, tilingAddress);
    TPipe pipe;
    InQueue in;
    OutQueue out;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(in, 1, tiling.tile * sizeof(float));
    pipe.InitBuffer(out, 1, tiling.tile * sizeof(float));
    pipe.InitBuffer(buffer, tiling.tile * sizeof(float));
    LocalTensor<float> values = buffer.Get<float>();
    const GlobalTensor<float> sums = Global<float>(GetUserWorkspace(workspace));
    const uint64_t begin = GetBlockIdx() * tiling.perCore;
    const uint64_t end = begin + Part(begin, tiling.length, tiling.perCore);

    float sum = 0;
    for (uint64_t offset = begin; offset < end; offset += tiling.tile) {
        const uint32_t count = Part(offset, end, tiling.tile);
        LoadAsFloat(values, in, Global<DTYPE_X>(x)[offset], count);
        sum += Sum(values, count);
    }
    Duplicate(values, sum, 1);
    Store(sums[GetBlockIdx()], out, values, 1);

    SyncAll();

    LoadAsFloat(values, in, sums, GetBlockNum());
    const float mean = Sum(values, GetBlockNum()) / static_cast<float>(static_cast<int64_t>(tiling.length));
    for (uint64_t offset = begin; offset < end; offset += tiling.tile) {
        const uint32_t count = Part(offset, end, tiling.tile);
        LoadAsFloat(values, in, Global<DTYPE_X>(x)[offset], count);
        Adds(values, values, -mean, count);
        Store(Global<DTYPE_Y>(y)[offset], out, values, count);
    }
}
