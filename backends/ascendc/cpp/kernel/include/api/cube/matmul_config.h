// Matmul's types and configurations. Most fields only tune its speed, and the model does not read them.
#pragma once

#include "api/tensors.h"
#include "model/cube_tiling.h"

enum class CubeFormat : uint8_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR };
enum class LayoutMode : uint8_t { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };
enum class BatchMode : uint8_t { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum class BatchOutMode : uint8_t { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
enum class IterateOrder : uint8_t { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType : uint8_t { INNER_PRODUCT, OUTER_PRODUCT };
enum class MatmulConfigMode : uint8_t { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };
enum IterateMode : uint8_t {
    ITERATE_MODE_NORMAL = 1,
    ITERATE_MODE_ALL = 2,
    ITERATE_MODE_BATCH = 4,
    ITERATE_MODE_N_BATCH = 8,
    ITERATE_MODE_DEFAULT = 255
};

// Kernels fill it in by position, so the order is the documented one.
struct MatmulConfig {
    bool doNorm = true, doBasicBlock = false, doMultiDataLoad = false;
    uint32_t basicM = 0, basicN = 0, basicK = 0;
    bool intrinsicsCheck = false, isNBatch = false, enVecND2NZ = false, doSpecialBasicBlock = false;
    uint32_t doMTE2Preload = 0, singleCoreM = 0, singleCoreN = 0, singleCoreK = 0;
    uint32_t stepM = 0, stepN = 0, baseMN = 0, singleCoreMN = 0;
    bool enUnitFlag = true, isPerTensor = false, hasAntiQuantOffset = false, doIBShareNorm = false;
    bool doSpecialMDL = false, enableInit = true;
    BatchMode batchMode = BatchMode::NONE;
    bool enableEnd = true, enableGetTensorC = true, enableSetOrgShape = true, enableSetBias = true;
    bool enableSetTail = true, enableQuantVector = true, enableSetDefineData = true;
    uint8_t iterateMode = ITERATE_MODE_DEFAULT;
    bool enableReuse = true, enableUBReuse = true, enableL1CacheUB = false, intraBlockPartSum = false;
    IterateOrder iterateOrder = IterateOrder::UNDEF;
    ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
    bool enableDoubleCache = false, isBiasBatch = true, enableStaticPadZeros = false, isPartialOutput = false;
    bool enableMixDualMaster = false, isA2B2Shared = false, isEnableChannelSplit = false;
    bool enableKdimReorderLoad = false, isCO1Shared = false;
    uint32_t sharedCO1BufferSize = 0;
    BatchOutMode bmmOutMode = BatchOutMode::SINGLE_BATCH;
    bool enableL1BankConflictOptimise = false, enableRelu = false;
};

struct MatmulShapeParams {
    uint32_t singleCoreM = 0, singleCoreN = 0, singleCoreK = 0, basicM = 0, basicN = 0, basicK = 0;

    constexpr void apply(MatmulConfig& config) const {
        config.singleCoreM = singleCoreM;
        config.singleCoreN = singleCoreN;
        config.singleCoreK = singleCoreK;
        config.basicM = basicM;
        config.basicN = basicN;
        config.basicK = basicK;
    }
};

struct MatmulQuantParams {
    bool isPerTensor = false, hasAntiQuantOffset = false;

    constexpr void apply(MatmulConfig& config) const {
        config.isPerTensor = isPerTensor;
        config.hasAntiQuantOffset = hasAntiQuantOffset;
    }
};

struct MatmulBatchParams {
    bool isNBatch = false;
    BatchMode batchMode = BatchMode::NONE;
    bool isBiasBatch = true;
    BatchOutMode bmmOutMode = BatchOutMode::SINGLE_BATCH;

    constexpr void apply(MatmulConfig& config) const {
        config.isNBatch = isNBatch;
        config.batchMode = batchMode;
        config.isBiasBatch = isBiasBatch;
        config.bmmOutMode = bmmOutMode;
    }
};

struct MatmulFuncParams {
    bool intrinsicsLimit = false, enVecND2NZ = false, enableDoubleCache = false, enableL1CacheUB = false;
    uint32_t doMTE2Preload = 0;
    IterateOrder iterateOrder = IterateOrder::UNDEF;
    ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
    bool enableReuse = true, enableUBReuse = true, isPartialOutput = false, isA2B2Shared = false;
    bool isEnableChannelSplit = false, enableKdimReorderLoad = false, enableL1BankConflictOptimise = false;

    constexpr void apply(MatmulConfig& config) const {
        config.intrinsicsCheck = intrinsicsLimit;
        config.iterateOrder = iterateOrder;
        config.scheduleType = scheduleType;
        config.isPartialOutput = isPartialOutput;
        config.isEnableChannelSplit = isEnableChannelSplit;
    }
};

template <MatmulConfigMode mode, typename... Parameters>
constexpr MatmulConfig GetMMConfig(const Parameters&... parameters) {
    MatmulConfig config;
    config.doNorm = mode == MatmulConfigMode::CONFIG_NORM;
    config.doMultiDataLoad = mode == MatmulConfigMode::CONFIG_MDL;
    config.doSpecialMDL = mode == MatmulConfigMode::CONFIG_SPECIALMDL;
    config.doIBShareNorm = mode == MatmulConfigMode::CONFIG_IBSHARE;
    (parameters.apply(config), ...);
    return config;
}

constexpr MatmulConfig GetNormalConfig(bool intrinsicsLimit = false, bool batchLoop = false,
                                       bool /*isVecND2NZ*/ = false, BatchMode batchMode = BatchMode::BATCH_LESS_THAN_L1,
                                       bool /*isMsgReuse*/ = true, IterateOrder order = IterateOrder::UNDEF,
                                       ScheduleType schedule = ScheduleType::INNER_PRODUCT, bool /*enUnitFlag*/ = true,
                                       bool dualMaster = false, BatchOutMode out = BatchOutMode::SINGLE_BATCH) {
    MatmulConfig config = GetMMConfig<MatmulConfigMode::CONFIG_NORM>(
        MatmulBatchParams{batchLoop, batchMode, true, out},
        MatmulFuncParams{intrinsicsLimit, false, false, false, 0, order, schedule});
    config.enableMixDualMaster = dualMaster;
    return config;
}

constexpr MatmulConfig GetMDLConfig(bool intrinsicsLimit = false, bool /*batchLoop*/ = false,
                                    uint32_t /*doMTE2Preload*/ = 0, bool /*isVecND2NZ*/ = false,
                                    bool /*isPerTensor*/ = false, bool /*hasAntiQuantOffset*/ = false,
                                    bool /*enUnitFlag*/ = false, bool /*isMsgReuse*/ = true,
                                    bool /*enableUBReuse*/ = true, bool /*enableL1CacheUB*/ = false,
                                    bool dualMaster = false, bool /*enableKdimReorderLoad*/ = false) {
    MatmulConfig config = GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulFuncParams{intrinsicsLimit});
    config.enableMixDualMaster = dualMaster;
    return config;
}

template <typename... Tuning>
constexpr MatmulConfig GetSpecialMDLConfig(bool intrinsicsLimit = false, Tuning... /*tuning*/) {
    return GetMMConfig<MatmulConfigMode::CONFIG_SPECIALMDL>(MatmulFuncParams{intrinsicsLimit});
}

template <typename... Tuning>
constexpr MatmulConfig GetIBShareNormConfig(bool intrinsicsLimit = false, Tuning... /*tuning*/) {
    return GetMMConfig<MatmulConfigMode::CONFIG_IBSHARE>(MatmulFuncParams{intrinsicsLimit});
}

template <typename... Tuning>
constexpr MatmulConfig GetBasicConfig(uint32_t m, uint32_t n, uint32_t k, bool intrinsicsLimit = false,
                                      Tuning... /*tuning*/) {
    return GetMMConfig<MatmulConfigMode::CONFIG_NORM>(MatmulShapeParams{0, 0, 0, m, n, k},
                                                      MatmulFuncParams{intrinsicsLimit});
}

constexpr MatmulConfig CFG_NORM = GetNormalConfig();
constexpr MatmulConfig CFG_MDL = GetMDLConfig();
constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig();

// A tiling that is fixed when the kernel is built. The model reads its shapes from `cfg`.
struct MatmulApiStaticTiling {
    NPU_FIELDS_OF_TCubeTiling(NPU_SIGNED_FIELD) MatmulConfig cfg;
};

namespace AscendC {

using ::CubeFormat;
using ::LayoutMode;

template <TPosition position, CubeFormat cubeFormat, typename Element, bool transposable = false,
          LayoutMode layoutMode = LayoutMode::NONE, bool shared = false, TPosition source = TPosition::GM>
struct MatmulType {
    using T = Element;
    static constexpr TPosition pos = position;
    static constexpr CubeFormat format = cubeFormat;
    static constexpr bool isTrans = transposable;
    static constexpr LayoutMode layout = layoutMode;
    static constexpr bool ibShare = shared;
    static constexpr TPosition srcPos = source;
};

template <auto copyOut = nullptr, auto copyA = nullptr, auto copyB = nullptr>
struct MatmulCallBackFunc {
    static constexpr bool kIsUsed =
        !(std::is_null_pointer_v<decltype(copyOut)> && std::is_null_pointer_v<decltype(copyA)> &&
          std::is_null_pointer_v<decltype(copyB)>);
};

template <typename A, typename B, typename C, typename Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config, int32_t /*l1Size*/ = 0) {
    MatmulApiStaticTiling tiling;
    tiling.cfg = config;
    tiling.M = tiling.singleCoreM = static_cast<int32_t>(config.singleCoreM);
    tiling.N = tiling.singleCoreN = static_cast<int32_t>(config.singleCoreN);
    tiling.Ka = tiling.Kb = tiling.singleCoreK = static_cast<int32_t>(config.singleCoreK);
    tiling.baseM = static_cast<int32_t>(config.basicM);
    tiling.baseN = static_cast<int32_t>(config.basicN);
    tiling.baseK = static_cast<int32_t>(config.basicK);
    tiling.isBias = config.enableSetBias ? 1 : 0;
    return tiling;
}

}  // namespace AscendC
