// What the high-level APIs share with their host-side functions. A tiling struct has only the fields that give the
// shape, because how the chip splits the work is not modelled.
#pragma once

#include <cstdint>

#include "cube_tiling.h"

// clang-format off
#define NPU_FIELDS_OF_SoftMaxTiling(FIELD) \
    FIELD(srcM) FIELD(srcK) FIELD(srcSize) FIELD(outMaxM) FIELD(outMaxK) FIELD(outMaxSize) FIELD(splitM) FIELD(splitK) \
    FIELD(splitSize) FIELD(reduceM) FIELD(reduceK) FIELD(reduceSize) FIELD(rangeM) FIELD(tailM) FIELD(tailSplitSize) \
    FIELD(tailReduceSize)
#define NPU_FIELDS_OF_LogSoftMaxTiling NPU_FIELDS_OF_SoftMaxTiling
#define NPU_FIELDS_OF_LayerNormTiling(FIELD) FIELD(bLength) FIELD(sLength) FIELD(hLength) FIELD(originalHLength)
#define NPU_FIELDS_OF_LayerNormGradTiling NPU_FIELDS_OF_LayerNormTiling
#define NPU_FIELDS_OF_LayerNormGradBetaTiling NPU_FIELDS_OF_LayerNormTiling
#define NPU_FIELDS_OF_RmsNormTiling NPU_FIELDS_OF_LayerNormTiling
#define NPU_FIELDS_OF_DeepNormTiling NPU_FIELDS_OF_LayerNormTiling
#define NPU_FIELDS_OF_LayerNormSeparateTiling(FIELD) FIELD(aLength) FIELD(rLength)
#define NPU_FIELDS_OF_BatchNormTiling(FIELD) FIELD(originalBLength) FIELD(meanVarSize)
#define NPU_FIELDS_OF_GroupNormTiling(FIELD) FIELD(n) FIELD(c) FIELD(hw) FIELD(g) FIELD(d) FIELD(hwAlignSize)
#define NPU_FIELDS_OF_PadTiling(FIELD) FIELD(srcHeight) FIELD(srcWidth) FIELD(srcOriWidth)
#define NPU_FIELDS_OF_UnPadTiling(FIELD) FIELD(srcHeight) FIELD(srcWidth)
#define NPU_FIELDS_OF_TopkTiling(FIELD) FIELD(allDataSize)
#define NPU_FIELDS_OF_ConfusionTransposeTiling(FIELD) FIELD(param0) FIELD(param1) FIELD(param2) FIELD(param3)

#define NPU_PLAIN_FIELD(name) uint32_t name = 0;

namespace AscendC::tiling {

struct alignas(8) SoftMaxTiling { NPU_FIELDS_OF_SoftMaxTiling(NPU_PLAIN_FIELD) };
struct alignas(8) LogSoftMaxTiling { NPU_FIELDS_OF_LogSoftMaxTiling(NPU_PLAIN_FIELD) };
struct alignas(8) LayerNormTiling { NPU_FIELDS_OF_LayerNormTiling(NPU_PLAIN_FIELD) };
struct alignas(8) LayerNormGradTiling { NPU_FIELDS_OF_LayerNormGradTiling(NPU_PLAIN_FIELD) };
struct alignas(8) LayerNormGradBetaTiling { NPU_FIELDS_OF_LayerNormGradBetaTiling(NPU_PLAIN_FIELD) };
struct alignas(8) RmsNormTiling { NPU_FIELDS_OF_RmsNormTiling(NPU_PLAIN_FIELD) };
struct alignas(8) DeepNormTiling { NPU_FIELDS_OF_DeepNormTiling(NPU_PLAIN_FIELD) };
struct alignas(8) LayerNormSeparateTiling { NPU_FIELDS_OF_LayerNormSeparateTiling(NPU_PLAIN_FIELD) };
struct alignas(8) BatchNormTiling { NPU_FIELDS_OF_BatchNormTiling(NPU_PLAIN_FIELD) };
struct alignas(8) GroupNormTiling { NPU_FIELDS_OF_GroupNormTiling(NPU_PLAIN_FIELD) };
struct alignas(8) PadTiling { NPU_FIELDS_OF_PadTiling(NPU_PLAIN_FIELD) };
struct alignas(8) UnPadTiling { NPU_FIELDS_OF_UnPadTiling(NPU_PLAIN_FIELD) };
struct alignas(8) TopkTiling { NPU_FIELDS_OF_TopkTiling(NPU_PLAIN_FIELD) };
struct alignas(8) ConfusionTransposeTiling { NPU_FIELDS_OF_ConfusionTransposeTiling(NPU_PLAIN_FIELD) };

}  // namespace AscendC::tiling
// clang-format on

namespace AscendC {

enum class ReducePattern : uint32_t { AR, RA, R };
enum class TopKMode : uint8_t { TOPK_NORMAL, TOPK_NSMALL };

}  // namespace AscendC

namespace npu_model {

// A softmax tiling that does all rows in one round.
template <typename Tiling>
constexpr Tiling unsplit(uint32_t rows, uint32_t stride, uint32_t type_size) {
    const uint32_t block = type_size == 0 ? 0 : 32 / type_size;
    return {rows,          stride, rows * stride, rows,         block, rows * block, rows, stride,
            rows * stride, rows,   block,         rows * block, 1};
}

}  // namespace npu_model
