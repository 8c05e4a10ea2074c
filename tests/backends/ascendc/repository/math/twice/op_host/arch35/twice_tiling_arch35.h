#pragma once

#include "../../op_kernel/arch35/twice_dag.h"

bool IsThe950(gert::TilingContext* context);

struct TilingOfThe950 {
    virtual ge::graphStatus Run();
};
