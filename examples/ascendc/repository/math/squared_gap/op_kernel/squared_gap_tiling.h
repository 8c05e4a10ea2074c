#pragma once

#include <cstdint>

struct SquaredGapTiling {
    uint64_t length;
    uint32_t tile;
};
