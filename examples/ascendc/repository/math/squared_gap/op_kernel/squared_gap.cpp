// z = (x - y)^2, in fp32. The cores take the tiles in turn.
#include "../inc/tiles.h"
#include "squared_gap_tiling.h"

using namespace tiles;

extern "C" __global__ __aicore__ void squared_gap(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace,
                                                  GM_ADDR tilingAddress) {
    REGISTER_TILING_DEFAULT(SquaredGapTiling);
    GET_TILING_DATA(tiling, tilingAddress);
    TPipe pipe;
    InQueue in;
    OutQueue out;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(in, 1, tiling.tile * sizeof(float));
    pipe.InitBuffer(out, 1, tiling.tile * sizeof(float));
    pipe.InitBuffer(buffer, 2 * tiling.tile * sizeof(float));
    const LocalTensor<float> gap = buffer.Get<float>();
    const LocalTensor<float> other = gap[tiling.tile];
    for (uint64_t offset = GetBlockIdx() * tiling.tile; offset < tiling.length; offset += GetBlockNum() * tiling.tile) {
        const uint32_t count = Part(offset, tiling.length, tiling.tile);
        LoadAsFloat(gap, in, Global<DTYPE_X>(x)[offset], count);
        LoadAsFloat(other, in, Global<DTYPE_Y>(y)[offset], count);
        Sub(gap, gap, other, count);
        Mul(gap, gap, gap, count);
        Store(Global<DTYPE_Z>(z)[offset], out, gap, count);
    }
}
