#include "kernel_operator.h"

extern "C" __global__ __aicore__ void mistyped(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    AscendC::TPipe pipe;
    pipe.Reset(lenght);  // is misspelt
}
