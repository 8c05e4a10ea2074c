#include "log/log.h"
#include "register/op_impl_registry.h"

namespace ops {

static ge::graphStatus InferShape(gert::InferShapeContext* context) {
    const gert::Shape& x = *context->GetInputShape(0);
    OP_CHECK_IF(x.IsScalar(), OP_LOGE(context, "x must have at least one axis"), return ge::GRAPH_FAILED);
    *context->GetOutputShape(0) = x;
    *context->GetOutputShape(1) = x;
    context->GetOutputShape(1)->SetDim(x.GetDimNum() - 1, 1);
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_INFERSHAPE(AddRowNorm).InferShape(InferShape);

}  // namespace ops
