#include "arch35/twice_tiling_arch35.h"
#include "infershape_elewise_util.h"
#include "op_host/templates.h"

namespace {

struct CompileInfo {
    int64_t cores;
};

// Each serves lengths up to its limit. The chip's core count stands in for a limit that comes from its figures.
template <uint64_t kKey>
struct UpTo : Ops::Base::TilingBaseClass {
    using TilingBaseClass::TilingBaseClass;
    int64_t Length() const { return context_->GetInputShape(0)->GetStorageShape().GetShapeSize(); }
    bool IsCapable() override { return Length() <= (kKey == 1 ? 8 : context_->GetCompileInfo<CompileInfo>()->cores); }
    uint64_t GetTilingKey() const override { return kKey; }
    ge::graphStatus GetShapeAttrsInfo() override { return ge::GRAPH_SUCCESS; }
    ge::graphStatus GetPlatformInfo() override { return ge::GRAPH_SUCCESS; }
    ge::graphStatus DoLibApiTiling() override { return ge::GRAPH_SUCCESS; }
    ge::graphStatus DoOpTiling() override { return context_->GetRawTilingData()->Append(Length()); }
    ge::graphStatus PostTiling() override { return context_->SetBlockDim(1); }
    ge::graphStatus GetWorkspaceSize() override {
        context_->GetWorkspaceSizes(1)[0] = Ops::Base::GetWorkspaceSize(context_) + 64;
        return ge::GRAPH_SUCCESS;
    }
};

const bool kRegistered = Register<UpTo<2>>(20) && Register<UpTo<1>>(10);

ge::graphStatus Parse(gert::TilingParseContext* context) {
    context->GetCompiledInfo<CompileInfo>()->cores = Ops::Base::GetAivCoreNum(context);
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus Tile(gert::TilingContext* context) {
    return IsThe950(context) ? TilingOfThe950().Run() : TryTemplates(context);
}

}  // namespace

IMPL_OP_OPTILING(Twice).Tiling(Tile).TilingParse<CompileInfo>(Parse);
IMPL_OP_INFERSHAPE(Twice).InferShape(Ops::Base::InferShape4Elewise);
