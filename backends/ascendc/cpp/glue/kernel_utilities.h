// The helpers of namespace Ops::Base, which CANN installs for kernels.
#pragma once

#include "kernel_operator.h"
#include "npu_host/rounding.h"

namespace Ops::Base {

constexpr uint32_t GetUbBlockSize() { return AscendC::ONE_BLK_SIZE; }
constexpr uint32_t GetVRegSize() { return AscendC::ONE_REPEAT_BYTE_SIZE; }

}  // namespace Ops::Base
