#include "../op_kernel/add_row_norm_tiling.h"

#include "log/log.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/math_util.h"

namespace optiling {

constexpr uint64_t kTileBuffers = 4;
constexpr uint64_t kFloatsInBlock = 8;

struct AddRowNormCompileInfo {
    uint64_t cores;
    uint64_t ubBytes;
    uint64_t systemWorkspace;
};

static ge::graphStatus Parse(gert::TilingParseContext* context) {
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    auto* chip = context->GetCompiledInfo<AddRowNormCompileInfo>();
    chip->cores = platform.GetCoreNumAiv();
    chip->systemWorkspace = platform.GetLibApiWorkSpaceSize();
    platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, chip->ubBytes);
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus Tiling(gert::TilingContext* context) {
    const auto* chip = context->GetCompileInfo<AddRowNormCompileInfo>();
    const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
    const gert::StorageShape* residual = context->GetOptionalInputShape(1);
    OP_CHECK_IF(residual != nullptr && residual->GetStorageShape() != shape,
                OP_LOGE(context, "residual must have the shape of x"), return ge::GRAPH_FAILED);
    OP_CHECK_IF(shape.GetShapeSize() == 0, OP_LOGE(context, "a row must not be empty"), return ge::GRAPH_FAILED);

    auto* tiling = context->GetTilingData<AddRowNormTiling>();
    tiling->columns = shape.GetDim(shape.GetDimNum() - 1);
    tiling->rows = shape.GetShapeSize() / tiling->columns;
    tiling->tile = Ops::Base::FloorAlign<uint64_t>(chip->ubBytes / kTileBuffers / sizeof(float), kFloatsInBlock);
    tiling->epsilon = *context->GetAttrs()->GetFloat(0);

    const uint64_t cores = std::min(chip->cores, tiling->rows);
    const bool longRows = tiling->columns > tiling->tile;
    context->SetBlockDim(cores);
    context->GetWorkspaceSizes(1)[0] = longRows ? chip->systemWorkspace + cores * tiling->columns * sizeof(float) : 0;
    ASCENDC_TPL_SEL_PARAM(context, static_cast<uint32_t>(context->GetInputDesc(0)->GetDataType()), longRows);
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(AddRowNorm).Tiling(Tiling).TilingParse<AddRowNormCompileInfo>(Parse);

}  // namespace optiling
