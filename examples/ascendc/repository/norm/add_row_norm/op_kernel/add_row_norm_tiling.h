// What the host and the kernel share: the tiling struct, and the kernel's template arguments.
#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

struct AddRowNormTiling {
    uint64_t rows;
    uint64_t columns;
    uint32_t tile;
    float epsilon;
};

// A row that is longer than a tile waits in the workspace between the two passes.
ASCENDC_TPL_ARGS_DECL(AddRowNorm, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT16, C_DT_BF16, C_DT_FLOAT),
                      ASCENDC_TPL_BOOL_DECL(kLongRows, 0, 1));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT16, C_DT_BF16, C_DT_FLOAT),
                                     ASCENDC_TPL_BOOL_SEL(kLongRows, 0, 1)));
