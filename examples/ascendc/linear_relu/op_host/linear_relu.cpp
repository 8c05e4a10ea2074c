// y = relu(x * weight^T + bias)
#include "linear_relu_tiling.h"
#include "register/op_def_registry.h"

namespace optiling {

static ge::graphStatus Tiling(gert::TilingContext* context) {
    using matmul_tiling::CubeFormat;
    using matmul_tiling::DataType;
    using matmul_tiling::TPosition;
    const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
    const int32_t m = x.GetDim(0);
    const int32_t k = x.GetDim(1);
    const int32_t n = context->GetInputShape(1)->GetStorageShape().GetDim(0);
    if (n % 8 != 0) return ge::GRAPH_FAILED;

    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    matmul_tiling::MultiCoreMatmulTiling matmul(platform);
    matmul.SetDim(platform.GetCoreNumAiv());
    matmul.SetAType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
    matmul.SetBType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16, true);
    matmul.SetCType(TPosition::VECIN, CubeFormat::ND, DataType::DT_FLOAT);
    matmul.SetBiasType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
    matmul.EnableBias(true);
    matmul.SetOrgShape(m, n, k);
    matmul.SetShape(m, n, k);
    matmul.SetTraverse(matmul_tiling::MatrixTraverse::FIRSTM);
    matmul.SetBufferSpace(-1, -1, 32 * 1024);
    LinearReluTiling tiling;
    if (matmul.GetTiling(tiling.cube) == -1) return ge::GRAPH_FAILED;

    tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
    context->SetBlockDim((tiling.cube.get_usedCoreNum() + 1) / 2);  // a block has two vector cores
    context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize();
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus InferShape(gert::InferShapeContext* context) {
    *context->GetOutputShape(0) = {context->GetInputShape(0)->GetDim(0), context->GetInputShape(1)->GetDim(0)};
    return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ops {

class LinearRelu : public OpDef {
public:
    explicit LinearRelu(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND}).AutoContiguous();
        Input("weight").DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND}).AutoContiguous();
        Input("bias").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND}).AutoContiguous();
        Output("y").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        SetInferShape(optiling::InferShape);
        AICore().SetTiling(optiling::Tiling).AddConfig("ascend910b");
    }
};

OP_ADD(LinearRelu);

}  // namespace ops
