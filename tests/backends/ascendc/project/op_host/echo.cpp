// An operator with every kind of argument. Its kernel writes out what reached it.
#include "register/op_def_registry.h"
#include "register/op_impl_registry.h"
#include "util/bfloat16.h"
#include "util/fp16.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(Inner)
TILING_DATA_FIELD_DEF(uint8_t, flag);
TILING_DATA_FIELD_DEF_ARR(int16_t, 2, sizes);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(InnerOp, Inner)

BEGIN_TILING_DATA_DEF(EchoTiling)
TILING_DATA_FIELD_DEF(uint8_t, members);
TILING_DATA_FIELD_DEF_STRUCT(Inner, inner);
TILING_DATA_FIELD_DEF(uint8_t, hasBias);
TILING_DATA_FIELD_DEF(int64_t, lastAxis);
TILING_DATA_FIELD_DEF_ARR(float, 2, rounded);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Echo, EchoTiling)

static ge::graphStatus Tiling(gert::TilingContext* context) {
    const gert::RuntimeAttrs& attributes = *context->GetAttrs();
    const int64_t* values = context->GetRequiredInputTensor(2)->GetData<int64_t>();
    const int16_t sizes[] = {static_cast<int16_t>(values[0]), static_cast<int16_t>(values[1])};
    const float rounded[] = {Ops::Base::fp16_t(*attributes.GetFloat(0)), Ops::Base::bfloat16(*attributes.GetFloat(0))};
    EchoTiling tiling;
    tiling.set_members(context->GetIrInputInstanceInfo(0)->GetInstanceNum());
    tiling.set_hasBias(context->GetOptionalInputShape(1) != nullptr);
    tiling.inner.set_flag(*attributes.GetBool(1));
    tiling.inner.set_sizes(sizes);
    tiling.set_lastAxis(attributes.GetListInt(2)->GetData()[attributes.GetListInt(2)->GetSize() - 1]);
    tiling.set_rounded(rounded);
    const EchoTiling copy = tiling;
    copy.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(copy.GetDataSize());
    context->SetNeedAtomic(true);
    return context->SetBlockDim(1);
}

IMPL_OP_OPTILING(Echo).Tiling(Tiling);

}  // namespace optiling

namespace ops {

class Echo : public OpDef {
public:
    explicit Echo(const char* name) : OpDef(name) {
        Input("x_list").ParamType(DYNAMIC).DataType({ge::DT_FLOAT}).AutoContiguous();
        Input("bias").ParamType(OPTIONAL).Follow("x_list");
        Input("sizes").ValueDepend(REQUIRED).DataType({ge::DT_INT64});
        Input("weight").Scalar().DataType({ge::DT_DOUBLE}).To("x_list");
        Input("counter").DataType({ge::DT_INT32});
        Attr("step_size").AttrType(REQUIRED).Float();
        Attr("flag").AttrType(OPTIONAL).Bool(true);
        Attr("axes").AttrType(OPTIONAL).ListInt({4, 5});
        Output("counter").DataType({ge::DT_INT32});
        Output("seen").DataType({ge::DT_FLOAT}).OutputShapeDependOnCompute();
        Output("filled").DataType({ge::DT_FLOAT}).InitValue({ScalarType::FLOAT32, 1.5});
        AICore().AddConfig("ascend910b");
    }
};

OP_ADD(Echo);

}  // namespace ops
