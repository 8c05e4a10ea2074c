// It has the name of a built-in operator and of a C function, and it is wrong.
#include "kernel_operator.h"

// Some operators keep an unused template of the same name.
template <int Mode>
__global__ __aicore__ void abs(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {}

extern "C" __global__ __aicore__ void abs(__gm__ float* x, __gm__ float* y, GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA_WITH_STRUCT(ProbeTiling, data, tiling);
    for (uint32_t index = 0; index < data.length; ++index) {
        y[index] = x[index];
    }
}
