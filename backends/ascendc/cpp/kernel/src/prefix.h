// What most of the runtime includes. It is precompiled, to shorten a first build.
#pragma once

#include <algorithm>
#include <cinttypes>
#include <cmath>

#include "core/lanes.h"
