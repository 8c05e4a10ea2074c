// Temporary buffers for sorting, on the host. This header also brings in the rest of the high-level APIs' host side.
#pragma once

#include "npu_host/core.h"
#include "npu_host/library_sizes.h"
#include "npu_host/library_tiling.h"
#include "npu_host/matmul_tiling.h"

namespace AscendC {

// A 310P sorts records of eight elements, which Concat makes. Later chips sort 8 bytes of score and index.
inline uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t count, uint32_t typeSize) {
    return platform.GetSocVersion() == platform_ascendc::SocVersion::ASCEND310P ? 8 * count * typeSize : 0;
}

inline uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t count, uint32_t typeSize) {
    return std::max(GetConcatTmpSize(platform, count, typeSize), 8 * count);
}

}  // namespace AscendC
