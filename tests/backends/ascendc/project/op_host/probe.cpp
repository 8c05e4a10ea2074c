// y = 2 * x, or the misbehaviour that `how` names. The other operators here differ only in their kernels.
#include <stdexcept>

#include "log/log.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(ProbeTiling)
TILING_DATA_FIELD_DEF(uint32_t, length);
TILING_DATA_FIELD_DEF(uint8_t, fault);
TILING_DATA_FIELD_DEF(float, cores);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Probe, ProbeTiling)

uint32_t Length(const gert::Shape& shape);

static ge::graphStatus Tiling(gert::TilingContext* context) {
    const std::string how = context->GetAttrs()->GetStr(0);
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    volatile int zero = 0;
    OP_CHECK_IF(how == "refuse", OP_LOGE(context, "will not do %d", 7), return ge::GRAPH_FAILED);  // refuses
    uint64_t ub = 0;
    platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub);
    OP_CHECK_IF(how == "ub", OP_LOGE(context, "UB has %lu bytes", ub), return ge::GRAPH_FAILED);
    if (how == "print") return std::printf("no \"good\"\n");
    if (how == "null") return context->GetInputShape(5)->GetStorageShape().GetDimNum();  // dereferences null
    if (how == "throw") throw std::runtime_error("out of ideas");                        // throws
    if (how == "exit") std::exit(0);
    while (how == "spin") zero = 0;  // spins on the host

    const std::vector<std::string> faults = {"", "overrun", "hang", "trap", "dirt", "count_cores"};
    ProbeTiling tiling;
    tiling.set_length(Length(context->GetInputShape(0)->GetStorageShape()));
    tiling.set_fault(std::find(faults.begin(), faults.end(), how) - faults.begin());
    tiling.set_cores(platform.GetCoreNumAiv());
    tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
    context->SetBlockDim(how == "no_cores" ? 0 : 1);
    context->SetTilingKey(how == "odd_key" ? 9 : 1);
    context->GetWorkspaceSizes(1)[0] = how == "dirt" ? platform.GetLibApiWorkSpaceSize() + 64 : 0;
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus InferShape(gert::InferShapeContext* context) {
    const std::string how = context->GetAttrs()->GetStr(0);
    *context->GetOutputShape(0) = how == "misinfer" ? gert::Shape{3} : *context->GetInputShape(0);
    return how == "no_shape" ? ge::GRAPH_FAILED : ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ops {

class Probe : public OpDef {
public:
    explicit Probe(const char* name, const char* chip = "ascend910b") : OpDef(name) {
        Input("x").DataType({ge::DT_FLOAT, ge::DT_BF16}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Attr("how").AttrType(OPTIONAL).String("");
        Output("y").DataType({ge::DT_FLOAT, ge::DT_BF16}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        SetInferShape(optiling::InferShape);
        AICore().SetTiling(optiling::Tiling).AddConfig(chip);  // names the chip
    }
};

struct Future : Probe {
    explicit Future(const char* name) : Probe(name, "ascend950") {}
};
struct Unsound : Probe {
    explicit Unsound(const char* name) : Probe(name) { std::abort(); }  // aborts
};
using Networked = Probe;
using Mistyped = Probe;
using Abs = Probe;

OP_ADD(Probe);
OP_ADD(Future);
OP_ADD(Unsound);
OP_ADD(Networked);
OP_ADD(Mistyped);
OP_ADD(Abs);
REGISTER_OP_AICORE_CONFIG(Probe, ascend310p, [] { return OpAICoreConfig("ascend310p"); });

}  // namespace ops
