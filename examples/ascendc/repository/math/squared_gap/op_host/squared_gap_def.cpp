#include "register/op_def_registry.h"

namespace ops {

class SquaredGap : public OpDef {
public:
    explicit SquaredGap(const char* name) : OpDef(name) {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
        Input("y").ParamType(REQUIRED).Follow("x");
        Output("z").ParamType(REQUIRED).Follow("x");
        AICore().AddConfig("ascend910b");
        AICore().AddConfig("ascend910_93");
    }
};

OP_ADD(SquaredGap);

}  // namespace ops
