#pragma once

#include "kernel_tiling/kernel_tiling.h"

struct ProductTiling {
    AscendC::tiling::TCubeTiling cube;
    char scene[24];
};
