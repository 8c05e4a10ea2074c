// The host-side tiling functions of the high-level APIs.
#pragma once

#include "npu_host/core.h"
