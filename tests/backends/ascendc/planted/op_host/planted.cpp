// y = 2 * x on two cores, by way of the kernel's scene of that name: with its fault, or as its right twin.
#include "../op_kernel/planted_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

static ge::graphStatus Tiling(gert::TilingContext* context) {
    auto* tiling = context->GetTilingData<PlantedTiling>();
    std::snprintf(tiling->scene, sizeof tiling->scene, "%s", context->GetAttrs()->GetStr(0));
    tiling->wrong = *context->GetAttrs()->GetBool(1);
    context->SetBlockDim(2);
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + 1024;
    return ge::GRAPH_SUCCESS;
}

namespace ops {

class Planted : public OpDef {
public:
    explicit Planted(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Attr("scene").String();
        Attr("wrong").Bool();
        Output("y").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        AICore().SetTiling(Tiling).AddConfig("ascend910b");
    }
};

OP_ADD(Planted);

}  // namespace ops
