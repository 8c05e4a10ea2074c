// REG_OP: an operator's prototype for graph mode. Tiling sources include it, and use nothing from it.
#pragma once

#include "npu_host/core.h"

namespace npu_host {

// Each entry of a prototype becomes one step along this chain.
struct Prototype {
    Prototype& Next() { return *this; }
};

}  // namespace npu_host

#define REG_OP(op_type) using NpuHostPrototypeOf##op_type = decltype(npu_host::Prototype()
#define INPUT(...) Next()
#define OPTIONAL_INPUT(...) Next()
#define DYNAMIC_INPUT(...) Next()
#define OUTPUT(...) Next()
#define DYNAMIC_OUTPUT(...) Next()
#define ATTR(...) Next()
#define REQUIRED_ATTR(...) Next()
#define DATATYPE(...) Next()
#define GRAPH(...) Next()
#define DYNAMIC_GRAPH(...) Next()
#define OP_END_FACTORY_REG(op_type) Next());
