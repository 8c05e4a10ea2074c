// Ascend C for a CPU. These headers only give types to the calls; the work is done in the runtime, under ../src.
#pragma once

#include "api/arithmetic.h"
#include "api/atomics.h"
#include "api/casts.h"
#include "api/compare.h"
#include "api/copies.h"
#include "api/debug.h"
#include "api/library/activations.h"
#include "api/library/math.h"
#include "api/masks.h"
#include "api/pipes.h"
#include "api/scalar.h"
#include "api/standard.h"
#include "api/sync.h"
#include "api/system.h"
#include "api/tensor_lists.h"
#include "api/tensors.h"
