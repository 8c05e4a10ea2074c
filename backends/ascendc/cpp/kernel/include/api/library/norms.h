// Normalisation
#pragma once

#include "model/library.h"

namespace AscendC {

struct LayerNormConfig {
    bool isNoBeta = false;
    bool isNoGamma = false;
    bool isOnlyOutput = false;
    bool isOutputRstd = true;
};
inline constexpr LayerNormConfig LNCFG_NORM;

struct LayerNormPara {
    uint32_t aLength = 0;
    uint32_t rLength = 0;
    uint32_t rLengthWithPadding = 0;
};

struct NormalizeConfig {
    ReducePattern reducePattern = ReducePattern::AR;
    int32_t aLength = -1;
    bool isNoBeta = false;
    bool isNoGamma = false;
    bool isOnlyOutput = false;
};
inline constexpr NormalizeConfig NLCFG_NORM;

struct NormalizePara {
    uint32_t aLength = 0;
    uint32_t rLength = 0;
    uint32_t rLengthWithPadding = 0;
};

struct LayerNormGradShapeInfo {
    DataFormat dataFormat = DataFormat::ND;
};

struct WelfordUpdateConfig {
    bool isInplace = false;
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG;

struct WelfordUpdateParam {
    uint32_t rnLength = 0;
    uint32_t abLength = 0;
    uint32_t abComputeLength = 0;
    float nRec = 0;
};

struct WelfordFinalizeConfig {
    bool isCorrection = false;
};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG;

struct WelfordFinalizePara {
    uint32_t rnLength = 0;
    uint32_t abLength = 0;
    uint32_t headCount = 0;
    uint32_t headCountLength = 0;
    uint32_t tailCount = 0;
    uint32_t tailCountLength = 0;
    float abRec = 0;
    float rRec = 0;
    float rRecWithCorrection = 0;
};

}  // namespace AscendC

namespace npu_model {

// Tensors with a number for each set of elements that is normalised together. Those that a form lacks are null.
struct Moments {
    const Local* mean = nullptr;
    const Local* variance = nullptr;
    const Local* rstd = nullptr;
};

struct Norm {
    const char* name;
    const Local* scratch;
    Local dst;
    Local src;
    const Local* gamma;
    const Local* beta;
    double epsilon;
    Moments results = {};
    bool reuses_source = false;
};

template <typename Tiling>
Rows rows_of(const Tiling& tiling) {
    return {int64_t{tiling.bLength} * tiling.sLength, tiling.hLength, tiling.originalHLength};
}

void rms_norm(const Norm& norm, const Rows& rows);
// With `given`, the moments are not computed.
void layer_norm(const Norm& norm, const Rows& rows, const Moments& given = {});
void deep_norm(const Norm& norm, const Rows& rows, double alpha, const Local& sublayer);
void group_norm(const Norm& norm, const GroupNormTiling& shape);
void batch_norm(const Norm& norm, const BatchNormTiling& shape);
void layer_norm_grad(const Norm& norm, const Rows& rows, const Local& normalised, const Local& dy,
                     const Moments& given);
void layer_norm_grad_beta(const Local& dgamma, const Local& dbeta, const Local& normalised, const Local& dy,
                          const Rows& rows);
void welford_update(const Moments& results, const Moments& earlier, const Local& x,
                    const AscendC::WelfordUpdateParam& para, bool fills_the_rest);
void welford_finalize(const Moments& results, const Moments& parts, const Local* counts,
                      const AscendC::WelfordFinalizePara& para, bool is_corrected);

}  // namespace npu_model

#define NPU_NORM_OPERANDS                                                                                         \
    const LocalTensor<T>&dst, const LocalTensor<T>&mean, const LocalTensor<T>&variance, const LocalTensor<T>&src, \
        const LocalTensor<T>&gamma, const LocalTensor<T>&beta
#define NPU_NORM(name)                                                                                                 \
    {                                                                                                                  \
        name, scratch, dst.handle, src.handle, &gamma.handle, &beta.handle, epsilon, {&mean.handle, &variance.handle}, \
            isReuseSource                                                                                              \
    }
#define NPU_WELFORD_OPERANDS                                                                           \
    const LocalTensor<float>&mean, const LocalTensor<float>&variance, const LocalTensor<float>&inMean, \
        const LocalTensor<float>&inVariance

namespace AscendC {

NPU_MODEL_API(RmsNorm, (typename T, bool isBasicBlock = false),
              (const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma),
              (npu_model::Same<T> epsilon, const RmsNormTiling& tiling),
              npu_model::rms_norm({"RmsNorm", scratch, dst.handle, src.handle, &gamma.handle, nullptr, epsilon},
                                  npu_model::rows_of(tiling)))

NPU_MODEL_API(LayerNorm, (typename T, bool isReuseSource = false), (NPU_NORM_OPERANDS),
              (npu_model::Same<T> epsilon, const LayerNormTiling& tiling),
              npu_model::layer_norm(NPU_NORM("LayerNorm"), npu_model::rows_of(tiling)))

NPU_MODEL_API(LayerNorm,
              (typename U, typename T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM),
              (const LocalTensor<T>& dst, const LocalTensor<float>& mean, const LocalTensor<float>& spread,
               const LocalTensor<T>& src, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon),
              (const LayerNormPara& shape, const LayerNormSeparateTiling& /*tiling*/),
              npu_model::layer_norm({"LayerNorm",
                                     scratch,
                                     dst.handle,
                                     src.handle,
                                     config.isNoGamma ? nullptr : &gamma.handle,
                                     config.isNoBeta ? nullptr : &beta.handle,
                                     epsilon,
                                     {&mean.handle, config.isOutputRstd ? nullptr : &spread.handle,
                                      config.isOutputRstd ? &spread.handle : nullptr}},
                                    {shape.aLength, shape.rLengthWithPadding, shape.rLength}))

NPU_MODEL_API(Normalize,
              (typename U, typename T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM),
              (const LocalTensor<T>& dst, const LocalTensor<float>& rstd, const LocalTensor<float>& mean,
               const LocalTensor<float>& variance, const LocalTensor<T>& src, const LocalTensor<U>& gamma,
               const LocalTensor<U>& beta),
              (float epsilon, const NormalizePara& shape),
              npu_model::layer_norm({"Normalize",
                                     scratch,
                                     dst.handle,
                                     src.handle,
                                     config.isNoGamma ? nullptr : &gamma.handle,
                                     config.isNoBeta ? nullptr : &beta.handle,
                                     epsilon,
                                     {nullptr, nullptr, &rstd.handle}},
                                    {shape.aLength, shape.rLengthWithPadding, shape.rLength},
                                    {&mean.handle, &variance.handle}))

// The documents call its third operand rstd, and their worked example fills it with the variance.
NPU_MODEL_API(DeepNorm, (typename T, bool isReuseSource = false, bool isBasicBlock = false),
              (const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& src, const LocalTensor<T>& sublayer, const LocalTensor<T>& beta,
               const LocalTensor<T>& gamma),
              (npu_model::Same<T> alpha, npu_model::Same<T> epsilon, const DeepNormTiling& tiling),
              npu_model::deep_norm(NPU_NORM("DeepNorm"), npu_model::rows_of(tiling), alpha, sublayer.handle))

NPU_MODEL_API(GroupNorm, (typename T, bool isReuseSource = false), (NPU_NORM_OPERANDS),
              (npu_model::Same<T> epsilon, const GroupNormTiling& tiling),
              npu_model::group_norm(NPU_NORM("GroupNorm"), tiling))

NPU_MODEL_API(BatchNorm, (typename T, bool isReuseSource = false, bool isBasicBlock = false), (NPU_NORM_OPERANDS),
              (npu_model::Same<T> epsilon, const BatchNormTiling& tiling),
              npu_model::batch_norm(NPU_NORM("BatchNorm"), tiling))

NPU_MODEL_API(LayerNormGrad, (typename T, bool isReuseSource = false),
              (const LocalTensor<T>& dx, const LocalTensor<T>& normalised, const LocalTensor<T>& dy,
               const LocalTensor<T>& x, const LocalTensor<T>& variance, const LocalTensor<T>& mean,
               const LocalTensor<T>& gamma),
              (npu_model::Same<T> epsilon, const LayerNormGradTiling& tiling,
               const LayerNormGradShapeInfo& /*format*/ = {}),
              npu_model::layer_norm_grad(
                  {"LayerNormGrad", scratch, dx.handle, x.handle, &gamma.handle, nullptr, epsilon, {}, isReuseSource},
                  npu_model::rows_of(tiling), normalised.handle, dy.handle, {&mean.handle, &variance.handle}))

NPU_MODEL_API(LayerNormGradBeta, (typename T, bool isReuseSource = false),
              (const LocalTensor<T>& dgamma, const LocalTensor<T>& dbeta, const LocalTensor<T>& normalised,
               const LocalTensor<T>& dy),
              (const LayerNormGradBetaTiling& tiling),
              npu_model::layer_norm_grad_beta(dgamma.handle, dbeta.handle, normalised.handle, dy.handle,
                                              npu_model::rows_of(tiling)))

NPU_MODEL_API(WelfordUpdate,
              (typename T, typename U = float, bool isReuseSource = false,
               const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG),
              (NPU_WELFORD_OPERANDS, const LocalTensor<T>& x), (const WelfordUpdateParam& para),
              npu_model::welford_update({&mean.handle, &variance.handle}, {&inMean.handle, &inVariance.handle},
                                        x.handle, para, config.isInplace))

NPU_MODEL_API(WelfordFinalize,
              (bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG),
              (NPU_WELFORD_OPERANDS), (const WelfordFinalizePara& para),
              npu_model::welford_finalize({&mean.handle, &variance.handle}, {&inMean.handle, &inVariance.handle},
                                          nullptr, para, config.isCorrection))

NPU_MODEL_API(WelfordFinalize,
              (bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG),
              (NPU_WELFORD_OPERANDS, const LocalTensor<int32_t>& counts), (const WelfordFinalizePara& para),
              npu_model::welford_finalize({&mean.handle, &variance.handle}, {&inMean.handle, &inVariance.handle},
                                          &counts.handle, para, config.isCorrection))

}  // namespace AscendC
