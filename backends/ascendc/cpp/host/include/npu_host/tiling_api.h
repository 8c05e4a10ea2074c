// The host-side tiling functions of the high-level APIs.
#pragma once

#include "npu_host/core.h"
#include "npu_host/library_sizes.h"
#include "npu_host/library_tiling.h"
