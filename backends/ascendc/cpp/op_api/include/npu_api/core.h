// What every source of an aclnn function gets, precompiled.
#pragma once

#include <bitset>
#include <limits>

#include "npu_api/executor.h"
#include "npu_api/log.h"
#include "npu_api/meta.h"
#include "npu_api/platform.h"
#include "npu_host/core.h"

// Functions write these without `std::`, as CANN's headers let them.
using std::numeric_limits;
using std::tuple;
