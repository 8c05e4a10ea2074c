// y = |x| on one core. Its kernel has a planted fault, for `harness fuzz` to find.
#include "../op_kernel/abs_v2_tiling.h"
#include "register/op_def_registry.h"

namespace ops {

static ge::graphStatus Tiling(gert::TilingContext* context) {
    context->GetTilingData<AbsV2TilingData>()->length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    context->SetBlockDim(1);
    return ge::GRAPH_SUCCESS;
}

class AbsV2 : public OpDef {
public:
    explicit AbsV2(const char* name) : OpDef(name) {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND}).AutoContiguous();
        Output("y").ParamType(REQUIRED).Follow("x");
        AICore().SetTiling(Tiling).AddConfig("ascend910b");
    }
};

OP_ADD(AbsV2);

}  // namespace ops
