#pragma once

#include "../../op_kernel/arch35/twice_dag.h"

struct TilingOfThe950 {
    virtual ge::graphStatus Run();
};
