// Tiling for the high-level APIs, on the host. Each function fills either the plain struct or its twin in `optiling`,
// which TILING_DATA_FIELD_DEF_STRUCT can hold.
#pragma once

#include "../../../kernel/include/model/library_tilings.h"
#include "npu_host/core.h"

#define NPU_HOST_FIELD(name) TILING_DATA_FIELD_DEF(uint32_t, name)
#define NPU_HOST_SET_FIELD(name) set_##name(plain.name);
#define NPU_HOST_GET_FIELD(name) get_##name(),
#define NPU_HOST_TWIN(Name) NPU_HOST_TWIN_WITH(Name, NPU_HOST_FIELD)
#define NPU_HOST_TWIN_WITH(Name, FIELD)                                                           \
    BEGIN_TILING_DATA_DEF(Name)                                                                   \
    NPU_FIELDS_OF_##Name(FIELD) Name& operator=(const AscendC::tiling::Name& plain) {             \
        NPU_FIELDS_OF_##Name(NPU_HOST_SET_FIELD) return *this;                                    \
    }                                                                                             \
    operator AscendC::tiling::Name() const { return {NPU_FIELDS_OF_##Name(NPU_HOST_GET_FIELD)}; } \
    END_TILING_DATA_DEF

namespace optiling {

NPU_HOST_TWIN(SoftMaxTiling)
NPU_HOST_TWIN(LogSoftMaxTiling)
NPU_HOST_TWIN(LayerNormTiling)
NPU_HOST_TWIN(LayerNormGradTiling)
NPU_HOST_TWIN(LayerNormGradBetaTiling)
NPU_HOST_TWIN(RmsNormTiling)
NPU_HOST_TWIN(DeepNormTiling)
NPU_HOST_TWIN(LayerNormSeparateTiling)
NPU_HOST_TWIN(BatchNormTiling)
NPU_HOST_TWIN(GroupNormTiling)
NPU_HOST_TWIN(PadTiling)
NPU_HOST_TWIN(UnPadTiling)
NPU_HOST_TWIN(TopkTiling)
NPU_HOST_TWIN(ConfusionTransposeTiling)

}  // namespace optiling

namespace npu_host {

// A size counted from the last, which is 1. An axis that the shape lacks has one element.
inline uint32_t size_from_end(const ge::Shape& shape, size_t place) {
    return place > shape.GetDimNum() ? 1 : static_cast<uint32_t>(shape.GetDim(shape.GetDimNum() - place));
}

inline uint32_t size_at(const ge::Shape& shape, size_t axis) { return static_cast<uint32_t>(shape.GetDim(axis)); }

template <typename Tiling>
Tiling softmax_tiling(const ge::Shape& shape, uint32_t type_size) {
    const uint32_t stride = size_from_end(shape, 1);
    return npu_model::unsplit<Tiling>(stride == 0 ? 0 : static_cast<uint32_t>(shape.GetShapeSize() / stride), stride,
                                      type_size);
}

// From B, S, the stored H and the original H.
template <typename Tiling>
Tiling layer_norm_tiling(const ge::Shape& shape) {
    return {size_at(shape, 0), size_at(shape, 1), size_at(shape, 2), size_at(shape, shape.GetDimNum() > 3 ? 3 : 2)};
}

template <typename Tiling>
Tiling row_norm_tiling(const ge::Shape& stored, const ge::Shape& original) {
    return {size_from_end(stored, 3), size_from_end(stored, 2), size_from_end(stored, 1), size_from_end(original, 1)};
}

inline AscendC::tiling::GroupNormTiling group_norm_tiling(const ge::Shape& shape, uint32_t type_size, uint32_t groups) {
    const uint32_t area = size_at(shape, 2) * size_at(shape, 3);
    const uint32_t block = 32 / std::clamp(type_size, 1U, 32U);
    return {size_at(shape, 0),
            size_at(shape, 1),
            area,
            groups,
            groups == 0 ? 0 : size_at(shape, 1) / groups,
            (area + block - 1) / block * block};
}

inline AscendC::tiling::ConfusionTransposeTiling transpose_tiling(const ge::Shape& shape) {
    return {size_from_end(shape, 4), size_from_end(shape, 3), size_from_end(shape, 2), size_from_end(shape, 1)};
}

}  // namespace npu_host

#define NPU_HOST_LIST(...) __VA_ARGS__
// The struct comes between the parameters `before` and `after`, and the rest makes its value.
#define NPU_HOST_TILING_FOR(Struct, function, Plain, before, after, ...)             \
    inline bool function(NPU_HOST_LIST before, Struct& filled NPU_HOST_LIST after) { \
        using Tiling = Plain;                                                        \
        filled = Tiling __VA_ARGS__;                                                 \
        return true;                                                                 \
    }
#define NPU_HOST_TILING(function, Name, ...)                               \
    NPU_HOST_TILING_FOR(tiling::Name, function, tiling::Name, __VA_ARGS__) \
    NPU_HOST_TILING_FOR(optiling::Name, function, tiling::Name, __VA_ARGS__)

// NOLINTBEGIN(readability-named-parameter)
namespace AscendC {

NPU_HOST_TILING(SoftMaxTilingFunc, SoftMaxTiling, (const ge::Shape& shape, uint32_t typeSize, uint32_t), (),
                {npu_host::softmax_tiling<Tiling>(shape, typeSize)})
NPU_HOST_TILING(LogSoftMaxTilingFunc, LogSoftMaxTiling, (const ge::Shape& shape, uint32_t typeSize, uint32_t), (),
                {npu_host::softmax_tiling<Tiling>(shape, typeSize)})
NPU_HOST_TILING(SoftMaxFlashTilingFunc, SoftMaxTiling, (const ge::Shape& shape, uint32_t typeSize, uint32_t),
                (, bool = false), {npu_host::softmax_tiling<Tiling>(shape, typeSize)})
NPU_HOST_TILING(SoftMaxGradTilingFunc, SoftMaxTiling, (const ge::Shape& shape, uint32_t typeSize, uint32_t),
                (, bool = false), {npu_host::softmax_tiling<Tiling>(shape, typeSize)})
NPU_HOST_TILING(SoftMaxFlashV2TilingFunc, SoftMaxTiling,
                (const ge::Shape& shape, uint32_t, uint32_t typeSize, uint32_t), (, bool, bool = false, bool = false),
                {npu_host::softmax_tiling<Tiling>(shape, typeSize)})
NPU_HOST_TILING(SoftMaxFlashV3TilingFunc, SoftMaxTiling,
                (const ge::Shape& shape, uint32_t, uint32_t typeSize, uint32_t), (, bool, bool = false),
                {npu_host::softmax_tiling<Tiling>(shape, typeSize)})

inline bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& split, uint32_t typeSize = 2) {
    return split.splitK < 2048 && split.splitK * typeSize >= 256 && split.splitK % 64 == 0 && split.splitM % 8 == 0;
}

NPU_HOST_TILING(GetLayerNormNDTilingInfo, LayerNormTiling, (const ge::Shape& shape, uint32_t, uint32_t, bool), (),
                {npu_host::layer_norm_tiling<Tiling>(shape)})
NPU_HOST_TILING(GetLayerNormNDTillingInfo, LayerNormTiling, (const ge::Shape& shape, uint32_t, uint32_t, bool), (),
                {npu_host::layer_norm_tiling<Tiling>(shape)})
NPU_HOST_TILING(GetLayerNormNDTilingInfo, LayerNormSeparateTiling,
                (const ge::Shape& shape, uint32_t, uint32_t, bool, bool), (),
                {npu_host::size_at(shape, 0), npu_host::size_at(shape, 1)})
NPU_HOST_TILING(GetLayerNormGradNDTilingInfo, LayerNormGradTiling, (const ge::Shape& shape, uint32_t, uint32_t, bool),
                (), {npu_host::layer_norm_tiling<Tiling>(shape)})
NPU_HOST_TILING(GetLayerNormGradBetaNDTilingInfo, LayerNormGradBetaTiling,
                (const ge::Shape& shape, uint32_t, uint32_t, bool), (), {npu_host::layer_norm_tiling<Tiling>(shape)})
NPU_HOST_TILING(GetRmsNormTilingInfo, RmsNormTiling,
                (const ge::Shape& stored, const ge::Shape& original, uint32_t, uint32_t), (, bool = false),
                {npu_host::row_norm_tiling<Tiling>(stored, original)})
NPU_HOST_TILING(GetDeepNormTilingInfo, DeepNormTiling,
                (const ge::Shape& stored, const ge::Shape& original, uint32_t, uint32_t, bool, bool), (),
                {npu_host::row_norm_tiling<Tiling>(stored, original)})
NPU_HOST_TILING(GetGroupNormNDTilingInfo, GroupNormTiling,
                (const ge::Shape& shape, uint32_t, uint32_t typeSize, bool, uint32_t groups), (),
                {npu_host::group_norm_tiling(shape, typeSize, groups)})
NPU_HOST_TILING(GetBatchNormNDTilingInfo, BatchNormTiling,
                (const ge::Shape& stored, const ge::Shape& original, uint32_t, uint32_t, bool), (, bool = false),
                {npu_host::size_at(original, 0), npu_host::size_at(stored, 1) * npu_host::size_at(stored, 2)})

NPU_HOST_TILING(PadTilingFunc, PadTiling, (const ge::Shape& stored, const ge::Shape& original, uint32_t, uint32_t), (),
                {npu_host::size_at(stored, 0), npu_host::size_at(stored, 1), npu_host::size_at(original, 1)})
NPU_HOST_TILING(UnPadTilingFunc, UnPadTiling, (const ge::Shape& shape, uint32_t, uint32_t), (),
                {npu_host::size_at(shape, 0), npu_host::size_at(shape, 1)})
NPU_HOST_TILING(GetTransposeTilingInfo, ConfusionTransposeTiling,
                (const ge::Shape& shape, uint32_t, uint32_t, uint32_t), (), {npu_host::transpose_tiling(shape)})
NPU_HOST_TILING(GetConfusionTransposeTilingInfo, ConfusionTransposeTiling,
                (const ge::Shape& shape, uint32_t, uint32_t, uint32_t), (), {npu_host::transpose_tiling(shape)})
NPU_HOST_TILING(GetConfusionTransposeOnlyTilingInfo, ConfusionTransposeTiling,
                (const ge::Shape& shape, uint32_t, uint32_t), (), {npu_host::transpose_tiling(shape)})
NPU_HOST_TILING(TopKTilingFunc, TopkTiling,
                (const platform_ascendc::PlatformAscendC&, int32_t inner, int32_t outter, int32_t, uint32_t, bool,
                 TopKMode, bool),
                (), {static_cast<uint32_t>(inner * outter)})

}  // namespace AscendC
// NOLINTEND(readability-named-parameter)
