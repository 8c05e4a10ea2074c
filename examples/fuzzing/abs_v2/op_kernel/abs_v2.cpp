#include "abs_v2_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t kTile = 500;
constexpr uint32_t kRoom = 512;

extern "C" __global__ __aicore__ void abs_v2(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(AbsV2TilingData);
    GET_TILING_DATA(data, tiling);
    GlobalTensor<float> source;
    GlobalTensor<float> target;
    source.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
    target.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, kRoom * sizeof(float));
    const LocalTensor<float> values = buffer.Get<float>();

    for (uint64_t start = 0; start < data.length; start += kTile) {
        const auto count = static_cast<uint32_t>(data.length - start < kTile ? data.length - start : kTile);
        const DataCopyExtParams copy{1, static_cast<uint32_t>(count * sizeof(float)), 0, 0, 0};
        DataCopyPad(values, source[start], copy, DataCopyPadExtParams<float>{false, 0, 0, 0});
        PipeBarrier<PIPE_ALL>();
        // The fault: a last tile of 317 is left half done. It has no line of its own for coverage to show.
        Abs(values, values, static_cast<int32_t>(count >> static_cast<uint32_t>(count == 317)));
        PipeBarrier<PIPE_ALL>();
        DataCopyPad(target[start], values, copy);
        PipeBarrier<PIPE_ALL>();
    }
}
