#pragma once

#include <cstdint>

struct AbsV2TilingData {
    uint64_t length;
};
