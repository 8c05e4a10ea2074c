// c = a * b, for a of [32, 48] and b of [48, 32], in the way that the kernel's scene of that name takes.
#include "../op_kernel/product_tiling.h"
#include "acl/acl_rt.h"
#include "register/op_def_registry.h"
#include "register/register_types.h"
#include "tiling/tiling_api.h"

static ge::graphStatus Tiling(gert::TilingContext* context) {
    auto* tiling = context->GetTilingData<ProductTiling>();
    const std::string scene = context->GetAttrs()->GetStr(0);
    scene.copy(tiling->scene, sizeof tiling->scene);
    int32_t version = 0;
    if (aclsysGetVersionNum("asc-devkit", &version) == ACL_SUCCESS) return ge::GRAPH_FAILED;  // none is installed
    matmul_tiling::MatmulApiTiling matmul;
    matmul.SetOrgShape(32, 32, 48);
    matmul.SetFixSplit(scene == "tile_too_tall"  ? 48
                       : scene == "partial_sums" ? 32
                                                 : AscendC::BLOCK_CUBE,
                       scene == "partial_sums" ? 32 : 16);
    if (scene == "across_first") matmul.SetTraverse(matmul_tiling::MatrixTraverse::FIRSTN);
    if (scene == "batches") matmul.SetBatchInfoForNormal(2, 1, 16, 32, 48);
    context->SetBlockDim(1);
    context->SetTilingKey(scene.rfind("cube_", 0) == 0 ? 2 : scene.rfind("raw", 0) == 0 ? 3 : 1);
    context->GetWorkspaceSizes(1)[0] = (16 << 20) + 8192;
    return matmul.GetTiling(tiling->cube) == 0 ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

namespace ops {

class FMK_FUNC_HOST_VISIBILITY Product : public OpDef {
public:
    explicit Product(const char* name) : OpDef(name) {
        Input("a").DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        Input("b").DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        Attr("scene").String();
        Output("c").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        AICore().SetTiling(Tiling).AddConfig("ascend910b");
    }
};

OP_ADD(Product);

}  // namespace ops
