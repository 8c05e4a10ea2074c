// out = 2 * self, in the way that `how` names. Most of the ways are wrong.
#include "aclnn_kernels/common/op_error_check.h"
#include "aclnn_kernels/contiguous.h"
#include "level0/add.h"
#include "opdev/aicpu/aicpu_task.h"

namespace l0op {

const aclTensor* Doubled(const aclTensor* x, aclOpExecutor* executor);
const aclTensor* Broken(const aclTensor* x, aclOpExecutor* executor);
const aclTensor* Unheard(const aclTensor* x, aclOpExecutor* executor);

}  // namespace l0op

extern "C" aclnnStatus aclnnInnerTwiceGetWorkspaceSize(const aclTensor*, const aclTensor*, uint64_t*, aclOpExecutor**);

static const aclTensor* Computed(const aclTensor* x, const std::string& how, aclOpExecutor* executor) {
    if (how == "stand_in") return l0op::Add(x, x, executor);
    if (how == "other_operator") return l0op::Doubled(x, executor);
    if (how == "broken") return l0op::Broken(x, executor);
    if (how == "unheard") return l0op::Unheard(x, executor);
    const aclTensor* y = how == "in_place" ? x : executor->AllocTensor(x->GetDataType(), ge::FORMAT_ND, ge::FORMAT_ND);
    CHECK_RET(INFER_SHAPE(Twice, OP_INPUT(x), OP_OUTPUT(y)) == ACLNN_SUCCESS, nullptr);
    const aclnnStatus status = how == "ai_cpu" ? ADD_TO_LAUNCHER_LIST_AICPU(Twice, OP_INPUT(x), OP_OUTPUT(y))
                                               : ADD_TO_LAUNCHER_LIST_AICORE(Twice, OP_INPUT(x), OP_OUTPUT(y));
    return status == ACLNN_SUCCESS || how == "ignore_failure" ? y : nullptr;
}

extern "C" aclnnStatus aclnnTwiceGetWorkspaceSize(const aclTensor* self, const char* how, aclTensor* out,
                                                  uint64_t* workspaceSize, aclOpExecutor** executor) {
    const std::string way = how;
    aclDataType dtype = ACL_DT_UNDEFINED;
    CHECK_RET(aclGetDataType(self, &dtype) == ACLNN_SUCCESS, ACLNN_ERR_PARAM_NULLPTR);
    CHECK_COND(dtype != ACL_BOOL, ACLNN_ERR_PARAM_INVALID, "no %s, thanks", "bool");  // refuses
    if (way == "null") *static_cast<volatile int*>(nullptr) = 1;                      // crashes
    if (way == "generated") return aclnnInnerTwiceGetWorkspaceSize(self, out, workspaceSize, executor);
    auto steps = CREATE_EXECUTOR();
    if (!self->IsEmpty()) {
        const aclTensor* y =
            Computed(way == "no_contiguous" ? self : l0op::Contiguous(self, steps.get()), way, steps.get());
        CHECK_RET(y != nullptr, ACLNN_ERR_INNER_NULLPTR);
        if (way != "no_copy") l0op::ViewCopy(y, out, steps.get());
    }
    if (way != "no_size") *workspaceSize = steps->GetWorkspaceSize();
    if (way != "no_release") steps.ReleaseTo(executor);
    return ACLNN_SUCCESS;
}

extern "C" aclnnStatus aclnnTwice(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) {
    return CommonOpExecutorRun(workspace, size, executor, stream);
}
