// The high-level APIs' tiling structs under the names that kernels use, for a header that both sides include.
#pragma once

#include "../../../kernel/include/model/library_tilings.h"
#include "npu_host/core.h"

using namespace AscendC::tiling;  // NOLINT(google-global-names-in-headers)
