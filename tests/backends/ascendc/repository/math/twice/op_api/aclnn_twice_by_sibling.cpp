// It launches nothing itself: a sibling's helper chooses the kernel.
#include "aclnn_kernels/contiguous.h"
#include "level0/muls.h"

// Functions assign a helper's result to an `auto` member of a list. g++ would only warn if that dropped the const.
static_assert(std::is_same_v<decltype(std::declval<const aclTensorList&>()[0]), const aclTensor*>);

extern "C" aclnnStatus aclnnTwiceBySiblingGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                                           uint64_t* workspaceSize, aclOpExecutor** executor) {
    CHECK_RET(self->GetViewShape().GetDim(op::DIM_1) < numeric_limits<int8_t>::max(), ACLNN_ERR_PARAM_INVALID);
    auto steps = CREATE_EXECUTOR();
    l0op::ViewCopy(l0op::Muls(self, 2, steps.get()), out, steps.get());
    *workspaceSize = steps->GetWorkspaceSize();
    steps.ReleaseTo(executor);
    return ACLNN_SUCCESS;
}

extern "C" aclnnStatus aclnnTwiceBySibling(void* workspace, uint64_t size, aclOpExecutor* executor,
                                           aclrtStream stream) {
    L2_DFX_PHASE_2(aclnnTwiceBySibling)
    return CommonOpExecutorRun(workspace, size, executor, stream);
}
