#include "../op_kernel/center_tiling.h"

#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/math_util.h"

namespace optiling {

constexpr uint32_t kTile = 4096;
constexpr uint64_t kLeastWork = 256;  // elements that are worth another core

static ge::graphStatus Tiling(gert::TilingContext* context) {
    using Ops::Base::CeilDiv;
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    auto* tiling = context->GetTilingData<CenterTiling>();
    tiling->length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    tiling->perCore = std::max(CeilDiv<uint64_t>(tiling->length, platform.GetCoreNumAiv()), kLeastWork);
    tiling->tile = kTile;

    const uint64_t cores = CeilDiv(tiling->length, tiling->perCore);
    context->SetBlockDim(cores);
    context->SetScheduleMode(1);  // every core must be running for the barrier to end
    context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + cores * sizeof(float);
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Center).Tiling(Tiling);

}  // namespace optiling
