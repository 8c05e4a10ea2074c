#include "opdev/make_op_executor.h"

namespace l0op {

const aclTensor* Doubled(const aclTensor* x, aclOpExecutor* executor) {
    const aclTensor* y = executor->AllocTensor(x->GetViewShape(), x->GetDataType());
    ADD_TO_LAUNCHER_LIST_AICORE(TwiceEach, OP_INPUT(executor->AllocTensorList(&x, 1)),
                                OP_OUTPUT(executor->AllocTensorList(&y, 1)));
    return y;
}

}  // namespace l0op
