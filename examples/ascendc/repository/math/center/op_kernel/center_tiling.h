#pragma once

#include <cstdint>

struct CenterTiling {
    uint64_t length;
    uint64_t perCore;
    uint32_t tile;
};
