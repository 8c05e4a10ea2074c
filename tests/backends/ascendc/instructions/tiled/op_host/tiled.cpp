// y = softmax(x), and a copy of tiling data that each of the high-level APIs' tiling functions has filled a part of.
#include "register/op_def_registry.h"
#include "tiling/tiling_api.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(TiledData)
TILING_DATA_FIELD_DEF(uint32_t, first);
TILING_DATA_FIELD_DEF_STRUCT(SoftMaxTiling, softmax);
TILING_DATA_FIELD_DEF_STRUCT(RmsNormTiling, rms);
TILING_DATA_FIELD_DEF_ARR(uint32_t, 96, plain);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Tiled, TiledData)

template <typename Plain, typename Fill>
void Append(std::vector<uint32_t>& words, size_t count, Fill fill) {
    Plain plain;
    fill(plain);
    const auto* fields = reinterpret_cast<const uint32_t*>(&plain);
    words.insert(words.end(), fields, fields + count);
}

// The first `count` fields that `call` gives to `t`.
#define TRY(Name, count, call) Append<AscendC::tiling::Name>(words, count, [&](auto& t) { AscendC::call; })

static std::vector<uint32_t> PlainResults(const platform_ascendc::PlatformAscendC& platform) {
    const ge::Shape rows({2, 3, 32});
    const ge::Shape used({2, 3, 29});
    const ge::Shape both({2, 3, 32, 29});
    const ge::Shape matrix({16, 48});
    std::vector<uint32_t> words;
    TRY(LogSoftMaxTiling, 2, LogSoftMaxTilingFunc(rows, 4, 999, t));
    TRY(SoftMaxTiling, 2, SoftMaxFlashTilingFunc(rows, 4, 999, t, true));
    TRY(SoftMaxTiling, 2, SoftMaxGradTilingFunc(rows, 4, 999, t));
    TRY(SoftMaxTiling, 5, SoftMaxFlashV2TilingFunc(rows, 2, 4, 999, t, true));
    TRY(SoftMaxTiling, 2, SoftMaxFlashV3TilingFunc(rows, 2, 4, 999, t, true));
    TRY(LayerNormTiling, 4, GetLayerNormNDTilingInfo(both, 999, 4, false, t));
    TRY(LayerNormTiling, 4, GetLayerNormNDTillingInfo(both, 999, 4, false, t));
    TRY(LayerNormGradTiling, 4, GetLayerNormGradNDTilingInfo(both, 999, 4, false, t));
    TRY(LayerNormGradBetaTiling, 4, GetLayerNormGradBetaNDTilingInfo(both, 999, 4, false, t));
    TRY(DeepNormTiling, 4, GetDeepNormTilingInfo(rows, used, 999, 4, false, false, t));
    TRY(LayerNormSeparateTiling, 2, GetLayerNormNDTilingInfo(matrix, 999, 4, false, true, t));
    TRY(GroupNormTiling, 6, GetGroupNormNDTilingInfo(ge::Shape({2, 6, 3, 5}), 999, 2, false, 3, t));
    TRY(BatchNormTiling, 2, GetBatchNormNDTilingInfo(rows, rows, 999, 4, false, t));
    TRY(PadTiling, 3, PadTilingFunc(matrix, ge::Shape({16, 45}), 999, 4, t));
    TRY(UnPadTiling, 2, UnPadTilingFunc(matrix, 999, 4, t));
    TRY(ConfusionTransposeTiling, 4, GetTransposeTilingInfo(both, 999, 2, 1, t));
    TRY(ConfusionTransposeTiling, 4, GetConfusionTransposeTilingInfo(matrix, 999, 2, 7, t));
    TRY(ConfusionTransposeTiling, 4, GetConfusionTransposeOnlyTilingInfo(matrix, 999, 2, t));
    TRY(TopkTiling, 1, TopKTilingFunc(platform, 64, 3, 5, 4, false, AscendC::TopKMode::TOPK_NORMAL, true, t));
    for (const int64_t length : {128, 96}) {
        SoftMaxTiling twin;
        AscendC::SoftMaxTilingFunc(ge::Shape({8, length}), 4, 999, twin);
        words.push_back(AscendC::IsBasicBlockInSoftMax(twin, 4));
    }
    uint32_t most = 0;
    uint32_t least = 0;
    AscendC::GetTanhMaxMinTmpSize(rows, 4, false, most, least);
    words.insert(words.end(), {most, least, AscendC::GetSoftMaxMinTmpSize(rows, 4, false)});
    AscendC::GetLogMaxMinTmpSize(rows, 4, false, most, least);
    words.insert(words.end(), {most, least});
    words.insert(words.end(), {AscendC::GetConcatTmpSize(platform, 64, 4), AscendC::GetSortTmpSize(platform, 64, 4)});
    words.resize(96);
    return words;
}

static ge::graphStatus Tiling(gert::TilingContext* context) {
    TiledData tiling;
    tiling.set_first(7);
    AscendC::SoftMaxTilingFunc(ge::Shape({2, 3, 32}), 4, 999, tiling.softmax);
    AscendC::GetRmsNormTilingInfo(ge::Shape({2, 3, 32}), ge::Shape({2, 3, 29}), 999, 4, tiling.rms);
    tiling.set_plain(PlainResults(platform_ascendc::PlatformAscendC(context->GetPlatformInfo())).data());
    tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
    context->SetBlockDim(1);
    return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ops {

class Tiled : public OpDef {
public:
    explicit Tiled(const char* name) : OpDef(name) {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("words").ParamType(REQUIRED).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
        AICore().SetTiling(optiling::Tiling).AddConfig("ascend910b");
    }
};

OP_ADD(Tiled);

}  // namespace ops
