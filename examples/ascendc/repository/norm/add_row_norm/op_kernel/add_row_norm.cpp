// y = h * rstd for each row of h = x + residual, where rstd = 1 / sqrt(mean(h * h) + epsilon). Cores take rows in turn.
#include "../inc/tiles.h"
#include "add_row_norm_tiling.h"

using namespace tiles;

template <typename T, bool kLongRows>
__global__ __aicore__ void add_row_norm(GM_ADDR x, GM_ADDR residual, GM_ADDR y, GM_ADDR rstd, GM_ADDR workspace,
                                        GM_ADDR tilingAddress) {
    REGISTER_TILING_DEFAULT(AddRowNormTiling);
    GET_TILING_DATA(tiling, tilingAddress);
    TPipe pipe;
    InQueue in;
    OutQueue out;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(in, 1, tiling.tile * sizeof(float));
    pipe.InitBuffer(out, 1, tiling.tile * sizeof(float));
    pipe.InitBuffer(buffer, 2 * tiling.tile * sizeof(float));
    LocalTensor<float> h = buffer.Get<float>();
    LocalTensor<float> spare = h[tiling.tile];
    const GlobalTensor<float> waiting = Global<float>(GetUserWorkspace(workspace))[GetBlockIdx() * tiling.columns];

    for (uint64_t row = GetBlockIdx(); row < tiling.rows; row += GetBlockNum()) {
        const uint64_t start = row * tiling.columns;
        float squares = 0;
        for (uint64_t done = 0; done < tiling.columns; done += tiling.tile) {
            const uint32_t count = Part(done, tiling.columns, tiling.tile);
            LoadAsFloat(h, in, Global<T>(x)[start + done], count);
            if (residual != nullptr) {
                LoadAsFloat(spare, in, Global<T>(residual)[start + done], count);
                Add(h, h, spare, count);
            }
            Mul(spare, h, h, count);
            squares += Sum(spare, count);
            if constexpr (kLongRows) {
                Store(waiting[done], out, h, count);
            }
        }
        if constexpr (kLongRows) {  // no queue orders a store to global memory before a load from it
            const event_t stored = static_cast<event_t>(pipe.FetchEventID(HardEvent::MTE3_MTE2));
            SetFlag<HardEvent::MTE3_MTE2>(stored);
            WaitFlag<HardEvent::MTE3_MTE2>(stored);
        }
        const float scale =
            1 / sqrt(squares / static_cast<float>(static_cast<int64_t>(tiling.columns)) + tiling.epsilon);
        Duplicate(spare, scale, 1);
        Store(Global<float>(rstd)[row], out, spare, 1);
        for (uint64_t done = 0; done < tiling.columns; done += tiling.tile) {
            const uint32_t count = Part(done, tiling.columns, tiling.tile);
            if constexpr (kLongRows) {
                LoadAsFloat(h, in, waiting[done], count);
            }
            Muls(h, h, scale, count);
            Store(Global<T>(y)[start + done], out, h, count);
        }
    }
}
