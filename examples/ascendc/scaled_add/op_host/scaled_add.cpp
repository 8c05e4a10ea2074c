// z = x + alpha * y: the definition, shape inference and tiling, as a custom operator project keeps them.
#include "log/log.h"
#include "register/op_def_registry.h"
#include "scaled_add_tiling.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

constexpr uint64_t kBlock = 32;        // elements; a whole number of 32-byte blocks in every dtype
constexpr uint64_t kLeastWork = 1024;  // elements that are worth another core
constexpr uint64_t kTileBuffers = 8;   // three queues of two, and two of fp32 for the arithmetic

static uint64_t CeilDiv(uint64_t value, uint64_t divisor) { return (value + divisor - 1) / divisor; }

static ge::graphStatus Tiling(gert::TilingContext* context) {
    const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
    if (shape != context->GetInputShape(1)->GetStorageShape()) {
        OP_LOGE(context, "x and y must have the same shape");
        return ge::GRAPH_FAILED;
    }
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    uint64_t ubBytes = 0;
    platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubBytes);

    const auto length = static_cast<uint64_t>(shape.GetShapeSize());
    const uint64_t share = std::max(CeilDiv(length, platform.GetCoreNumAiv()), kLeastWork);
    const uint64_t perCore = CeilDiv(share, kBlock) * kBlock;

    ScaledAddTilingData tiling;
    tiling.set_length(length);
    tiling.set_perCore(perCore);
    tiling.set_tile(static_cast<uint32_t>(ubBytes / kTileBuffers / sizeof(float) / kBlock * kBlock));
    tiling.set_alpha(*context->GetAttrs()->GetFloat(0));
    tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
    context->SetBlockDim(static_cast<uint32_t>(CeilDiv(length, perCore)));
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ops {

static ge::graphStatus InferShape(gert::InferShapeContext* context) {
    *context->GetOutputShape(0) = *context->GetInputShape(0);
    return ge::GRAPH_SUCCESS;
}

class ScaledAdd : public OpDef {
public:
    explicit ScaledAdd(const char* name) : OpDef(name) {
        const std::vector<ge::DataType> dtypes = {ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT};
        const std::vector<ge::Format> formats(dtypes.size(), ge::FORMAT_ND);
        Input("x").ParamType(REQUIRED).DataType(dtypes).Format(formats).AutoContiguous();
        Input("y").ParamType(REQUIRED).DataType(dtypes).Format(formats).AutoContiguous();
        Attr("alpha").AttrType(OPTIONAL).Float(1.0F);
        Output("z").ParamType(REQUIRED).DataType(dtypes).Format(formats);
        SetInferShape(InferShape);
        AICore().SetTiling(optiling::Tiling);
        AICore().AddConfig("ascend910b");
        AICore().AddConfig("ascend910_93");
    }
};

OP_ADD(ScaledAdd);

}  // namespace ops
