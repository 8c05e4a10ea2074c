#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {

// out = (self - other)^2. The two are broadcast together, and may differ in dtype.
aclnnStatus aclnnSquaredGapGetWorkspaceSize(const aclTensor* self, const aclTensor* other, aclTensor* out,
                                            uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnSquaredGap(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
}
