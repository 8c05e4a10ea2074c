// A core for each tensor of the list.
#include "../scaling/tile.h"

extern "C" __global__ __aicore__ void twice_each(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    uint64_t shape[8];
    TensorDesc<float> member;
    member.SetShapeAddr(shape);
    ListTensorDesc(x).GetDesc(member, GetBlockIdx());
    Combine<Add<float>>(ListTensorDesc(y).GetDataPtr<float>(GetBlockIdx()), member.GetDataPtr(), nullptr,
                        member.GetDataObj().GetSize());
}
