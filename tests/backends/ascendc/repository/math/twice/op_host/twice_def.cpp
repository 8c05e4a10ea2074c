#include "register/op_def_registry.h"

namespace ops {

struct Twice : OpDef {
    explicit Twice(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("y").Follow("x");
        AICore().AddConfig("ascend910b");
    }
};

OP_ADD(Twice);

}  // namespace ops
