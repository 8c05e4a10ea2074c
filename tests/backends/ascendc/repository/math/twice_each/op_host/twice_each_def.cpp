#include "register/op_def_registry.h"

namespace ops {

static ge::graphStatus Tile(gert::TilingContext* context) {
    return context->SetBlockDim(context->GetComputeNodeInputNum());
}

struct TwiceEach : OpDef {
    explicit TwiceEach(const char* name) : OpDef(name) {
        Input("x").ParamType(DYNAMIC).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND}).AutoContiguous();
        Output("y").ParamType(DYNAMIC).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        AICore().SetTiling(Tile).AddConfig("ascend910b");
    }
};

OP_ADD(TwiceEach);

}  // namespace ops
