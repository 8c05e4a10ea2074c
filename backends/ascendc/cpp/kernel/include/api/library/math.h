// The math library
#pragma once

#include "model/library.h"

namespace npu_model {

// The high-level APIs that work element by element.
enum class Function : uint8_t {
    Log,
    Log2,
    Log10,
    Exp,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Erf,
    Erfc,
    Lgamma,
    Digamma,
    Floor,
    Ceil,
    Round,
    Trunc,
    Frac,
    Sign,
    Power,
    Fmod,
    Xor,
    Axpy,
    ClampMax,
    ClampMin,
    Sigmoid,
    Silu,
    Swish,
    Gelu,
    FasterGelu,
    FasterGeluV2,
    GeGLU,
    SwiGLU,
    ReGlu,
};

struct FunctionCall {
    Function function;
    const Local* scratch;
    int64_t count;
    bool reuses_source;
    Local dst;
    Argument x;
    Argument y = {};
    Argument z = {};
};

void evaluate(const FunctionCall& call);
void cumulative_sum(const Local& dst, const Local* last_row, const Local& src, const Local* scratch, int64_t rows,
                    int64_t columns, bool along_rows);

}  // namespace npu_model

// `parameters` follow the destination, and the rest are the formula's arguments.
#define NPU_FUNCTION_OVERLOADS(Name, parameters, ...)                                                     \
    NPU_MODEL_API(                                                                                        \
        Name, (typename T, bool isReuseSource = false), (const LocalTensor<T>& dst, NPU_LIST parameters), \
        (int64_t count = npu_model::kWholeSource),                                                        \
        npu_model::evaluate({npu_model::Function::Name, scratch, count, isReuseSource, dst.handle, __VA_ARGS__}))
#define NPU_MODEL_FUNCTION(Name)                                                                               \
    NPU_FUNCTION_OVERLOADS(Name, (const LocalTensor<T>& src), src)                                             \
    template <typename T, bool isReuseSource = false, typename Count, npu_model::Exactly<Count, uint32_t> = 0> \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Count count) {                             \
        Name<T, isReuseSource>(dst, src, int64_t{count});                                                      \
    }
#define NPU_MODEL_FUNCTION_OF_TWO(Name) \
    NPU_FUNCTION_OVERLOADS(Name, (const LocalTensor<T>& src0, const LocalTensor<T>& src1), src0, src1)
#define NPU_MODEL_CLAMP(Name)                                                                                         \
    NPU_MODEL_API(Name, (typename T, bool isReuseSource = false),                                                     \
                  (const LocalTensor<T>& dst, const LocalTensor<T>& src), (npu_model::Same<T> limit, uint32_t count), \
                  npu_model::evaluate({npu_model::Function::Name, scratch, count, false, dst.handle, src, limit}))

namespace AscendC {

NPU_MODEL_FUNCTION(Log)
NPU_MODEL_FUNCTION(Log2)
NPU_MODEL_FUNCTION(Log10)
NPU_MODEL_FUNCTION(Sin)
NPU_MODEL_FUNCTION(Cos)
NPU_MODEL_FUNCTION(Tan)
NPU_MODEL_FUNCTION(Asin)
NPU_MODEL_FUNCTION(Acos)
NPU_MODEL_FUNCTION(Atan)
NPU_MODEL_FUNCTION(Sinh)
NPU_MODEL_FUNCTION(Cosh)
NPU_MODEL_FUNCTION(Tanh)
NPU_MODEL_FUNCTION(Asinh)
NPU_MODEL_FUNCTION(Acosh)
NPU_MODEL_FUNCTION(Atanh)
NPU_MODEL_FUNCTION(Erf)
NPU_MODEL_FUNCTION(Erfc)
NPU_MODEL_FUNCTION(Lgamma)
NPU_MODEL_FUNCTION(Digamma)
NPU_MODEL_FUNCTION(Floor)
NPU_MODEL_FUNCTION(Ceil)
NPU_MODEL_FUNCTION(Round)
NPU_MODEL_FUNCTION(Trunc)
NPU_MODEL_FUNCTION(Frac)
NPU_MODEL_FUNCTION(Sign)

NPU_MODEL_FUNCTION_OF_TWO(Fmod)
NPU_MODEL_FUNCTION_OF_TWO(Xor)
NPU_MODEL_FUNCTION_OF_TWO(Power)
NPU_FUNCTION_OVERLOADS(Power, (const LocalTensor<T>& base, npu_model::Same<T> exponent), base,
                       static_cast<double>(exponent))
NPU_FUNCTION_OVERLOADS(Power, (npu_model::Same<T> base, const LocalTensor<T>& exponent), static_cast<double>(base),
                       exponent)

NPU_MODEL_CLAMP(ClampMax)
NPU_MODEL_CLAMP(ClampMin)

NPU_MODEL_API(Exp, (typename T, uint8_t terms, bool isReuseSource = false),
              (const LocalTensor<T>& dst, const LocalTensor<T>& src), (uint32_t count),
              npu_model::evaluate({npu_model::Function::Exp, scratch, count, isReuseSource&& terms != 0, dst.handle,
                                   src, double{terms}}))

template <typename T, typename U, bool isReuseSource = false>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, npu_model::Same<U> scalar,
          const LocalTensor<uint8_t>& scratch, uint32_t count) {
    npu_model::evaluate({npu_model::Function::Axpy, &scratch.handle, count, false, dst.handle, src, scalar, dst});
}

enum class CumSumAlgorithm : uint8_t { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

struct CumSumConfig {
    bool isLastAxis = true;
    bool isReuseSource = false;
    bool outputLastRow = false;
    CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
inline constexpr CumSumConfig defaultCumSumConfig = {true, false, true};

struct CumSumInfo {
    uint32_t outter = 0;
    uint32_t inner = 0;
};

NPU_MODEL_API(CumSum, (typename T, const CumSumConfig& config = defaultCumSumConfig),
              (const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src),
              (const CumSumInfo& shape),
              npu_model::cumulative_sum(dst.handle, config.outputLastRow ? &lastRow.handle : nullptr, src.handle,
                                        scratch, shape.outter, shape.inner, config.isLastAxis))

}  // namespace AscendC
