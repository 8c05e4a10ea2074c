#include "kernel_operator.h"

extern "C" __global__ __aicore__ void networked(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    AscendC::Hccl<> ranks;  // talks to other chips
}
