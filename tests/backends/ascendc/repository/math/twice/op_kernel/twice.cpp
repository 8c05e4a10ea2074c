#include "../scaling/tile.h"

constexpr __gm__ float kTwos[8] = {2, 2, 2, 2, 2, 2, 2, 2};

// The other shapes in which kernels take an instruction.
void (*const kByRepeats)(Floats, Floats, Floats, uint64_t, uint8_t, const BinaryRepeatParams&) = Div<float>;
void (*const kWithScalar)(Floats, Floats, const float&, const int32_t&) = Muls<float>;
void (*const kUnary)(Floats, Floats, const int32_t&) = Exp<float>;
void (*const kOfTheLibrary)(Floats, Floats, uint32_t) = Sin<float>;

extern "C" __global__ __aicore__ void twice(__gm__ float* x, __gm__ float* y, GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA_WITH_STRUCT(int64_t, length, tiling);
    if (TILING_KEY_IS(1)) Combine<Mul<float>>(y, x, kTwos, length);
    if (TILING_KEY_IS(2)) Combine<Add<float>>(y, x, nullptr, length);
}
