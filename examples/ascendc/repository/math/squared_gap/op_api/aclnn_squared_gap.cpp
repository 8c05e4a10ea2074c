// The kernel takes two contiguous tensors of one shape and dtype. This function makes them so.
#include "aclnn_squared_gap.h"

#include "aclnn_kernels/cast.h"
#include "aclnn_kernels/common/op_error_check.h"
#include "aclnn_kernels/contiguous.h"
#include "level0/broadcast_to.h"
#include "opdev/make_op_executor.h"
#include "opdev/shape_utils.h"

namespace l0op {

OP_TYPE_REGISTER(SquaredGap);

static const aclTensor* SquaredGap(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) {
    aclTensor* z = executor->AllocTensor(x->GetViewShape(), x->GetDataType());
    CHECK_RET(ADD_TO_LAUNCHER_LIST_AICORE(SquaredGap, OP_INPUT(x, y), OP_OUTPUT(z)) == ACLNN_SUCCESS, nullptr);
    return z;
}

}  // namespace l0op

static const std::initializer_list<op::DataType> kDtypes = {op::DataType::DT_FLOAT16, op::DataType::DT_FLOAT};

static aclnnStatus Check(const aclTensor* self, const aclTensor* other, const aclTensor* out) {
    for (const aclTensor* tensor : {self, other, out}) {
        OP_CHECK_NULL(tensor, return ACLNN_ERR_PARAM_NULLPTR);
        OP_CHECK_DTYPE_NOT_SUPPORT(tensor, kDtypes, return ACLNN_ERR_PARAM_INVALID);
    }
    op::Shape shape;
    OP_CHECK_BROADCAST_AND_INFER_SHAPE(self, other, shape, return ACLNN_ERR_PARAM_INVALID);
    OP_CHECK_SHAPE_NOT_EQUAL_WITH_EXPECTED_SIZE(out, shape, return ACLNN_ERR_PARAM_INVALID);
    return ACLNN_SUCCESS;
}

static const aclTensor* Prepared(const aclTensor* given, const op::Shape& shape, op::DataType dtype,
                                 aclOpExecutor* executor) {
    const aclTensor* tensor = l0op::Cast(l0op::Contiguous(given, executor), dtype, executor);
    if (tensor == nullptr || tensor->GetViewShape() == shape) {
        return tensor;
    }
    const op::ShapeVector sizes = op::ToShapeVector(shape);
    return l0op::BroadcastTo(tensor, executor->AllocIntArray(sizes.data(), sizes.size()), executor);
}

aclnnStatus aclnnSquaredGapGetWorkspaceSize(const aclTensor* self, const aclTensor* other, aclTensor* out,
                                            uint64_t* workspaceSize, aclOpExecutor** executor) {
    const aclnnStatus status = Check(self, other, out);
    CHECK_RET(status == ACLNN_SUCCESS, status);
    auto steps = CREATE_EXECUTOR();
    if (!out->IsEmpty()) {
        const op::DataType dtype = op::PromoteType(self->GetDataType(), other->GetDataType());
        const aclTensor* x = Prepared(self, out->GetViewShape(), dtype, steps.get());
        const aclTensor* y = Prepared(other, out->GetViewShape(), dtype, steps.get());
        CHECK_RET(x != nullptr && y != nullptr, ACLNN_ERR_INNER_NULLPTR);
        const aclTensor* z = l0op::SquaredGap(x, y, steps.get());
        CHECK_RET(z != nullptr, ACLNN_ERR_INNER_NULLPTR);
        z = l0op::ViewCopy(l0op::Cast(z, out->GetDataType(), steps.get()), out, steps.get());
        CHECK_RET(z != nullptr, ACLNN_ERR_INNER_NULLPTR);
    }
    *workspaceSize = steps->GetWorkspaceSize();
    steps.ReleaseTo(executor);
    return ACLNN_SUCCESS;
}

aclnnStatus aclnnSquaredGap(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
    return CommonOpExecutorRun(workspace, workspaceSize, executor, stream);
}
