#include "../op_kernel/squared_gap_tiling.h"

#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/math_util.h"

namespace optiling {

static ge::graphStatus Tiling(gert::TilingContext* context) {
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    auto* tiling = context->GetTilingData<SquaredGapTiling>();
    tiling->length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    tiling->tile = 4096;
    const uint64_t tiles = Ops::Base::CeilDiv<uint64_t>(tiling->length, tiling->tile);
    context->SetBlockDim(std::min<uint64_t>(tiles, platform.GetCoreNumAiv()));
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(SquaredGap).Tiling(Tiling);

}  // namespace optiling
