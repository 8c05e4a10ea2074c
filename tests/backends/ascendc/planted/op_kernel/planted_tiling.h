#pragma once

#include <cstdint>

struct PlantedTiling {
    char scene[32];
    bool wrong;
};
