// A core for each tensor of the list. They go from the last to the first.
#include "../scaling/tile.h"

volatile __gm__ uint32_t done = 0;

extern "C" __global__ __aicore__ void twice_each(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    while (done != block_num - 1 - block_idx) continue;
    uint64_t shape[8];
    TensorDesc<float> member;
    member.SetShapeAddr(shape);
    ListTensorDesc(x).GetDesc(member, GetBlockIdx());
    Combine<Add<float>>(ListTensorDesc(y).GetDataPtr<float>(GetBlockIdx()), member.GetDataPtr(), nullptr,
                        member.GetDataObj().GetSize());
    done = (done + 1) % block_num;
}
