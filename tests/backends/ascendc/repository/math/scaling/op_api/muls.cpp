// There is a stand-in of this name, but this one launches the operator under test.
#include "opdev/make_op_executor.h"

namespace l0op {

const aclTensor* Muls(const aclTensor* x, float factor, aclOpExecutor* executor) {
    const aclTensor* y = executor->AllocTensor(x->GetViewShape(), x->GetDataType());
    return factor == 2 && ADD_TO_LAUNCHER_LIST_AICORE(Twice, OP_INPUT(x), OP_OUTPUT(y)) == ACLNN_SUCCESS ? y : nullptr;
}

}  // namespace l0op
