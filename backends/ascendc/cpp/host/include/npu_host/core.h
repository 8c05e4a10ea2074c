// What every host source gets, precompiled. Sources rely on CANN's headers to bring in these standard ones.
#pragma once

#include <algorithm>
#include <array>
#include <cfloat>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <list>
#include <memory>
#include <mutex>
#include <numeric>
#include <set>
#include <sstream>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "npu_host/definition.h"
#include "npu_host/secure.h"
#include "npu_host/tiling_data.h"
