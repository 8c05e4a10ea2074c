#include "register/op_def_registry.h"

namespace ops {

class AddRowNorm : public OpDef {
public:
    explicit AddRowNorm(const char* name) : OpDef(name) {
        Input("x")
            .ParamType(REQUIRED)
            .DataType({ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT})
            .FormatList({ge::FORMAT_ND})
            .AutoContiguous();
        Input("residual").ParamType(OPTIONAL).Follow("x").AutoContiguous();
        Attr("epsilon").AttrType(OPTIONAL).Float(1e-6F);
        Output("y").ParamType(REQUIRED).Follow("x", FollowType::DTYPE).FormatList({ge::FORMAT_ND});
        Output("rstd").ParamType(REQUIRED).DataTypeList({ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
        AICore().AddConfig("ascend910b");
        AICore().AddConfig("ascend910_93");
    }
};

OP_ADD(AddRowNorm);

}  // namespace ops
