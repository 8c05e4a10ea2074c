// Matmul's tiling classes. They keep to the documented limits and to what the caller fixes. Within those, the split is
// the model's own, and CANN's may differ.
#pragma once

#include "../../../kernel/include/model/cube_tiling.h"
#include "npu_host/library_tiling.h"

#define NPU_HOST_SIGNED_FIELD(name) TILING_DATA_FIELD_DEF(int32_t, name)

// The kernel has these too, in other types.
namespace AscendC {

constexpr uint32_t ONE_BLK_SIZE = 32;
constexpr uint32_t BLOCK_CUBE = 16;

}  // namespace AscendC

namespace optiling {

NPU_HOST_TWIN_WITH(TCubeTiling, NPU_HOST_SIGNED_FIELD)

}  // namespace optiling

namespace matmul_tiling {

enum class TPosition : int32_t {
    GM,
    A1,
    A2,
    B1,
    B2,
    C1,
    C2,
    CO1,
    CO2,
    VECIN,
    VECOUT,
    VECCALC,
    LCM = VECCALC,
    SPM,
    SHM = SPM,
    TSCM,
    MAX
};
enum class CubeFormat : int32_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR };
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };
// Hosts cast a ge::DataType to it.
enum class DataType : int32_t {
    DT_FLOAT = ge::DT_FLOAT,
    DT_FLOAT16 = ge::DT_FLOAT16,
    DT_INT8 = ge::DT_INT8,
    DT_INT16 = ge::DT_INT16,
    DT_UINT16 = ge::DT_UINT16,
    DT_UINT8 = ge::DT_UINT8,
    DT_INT32 = ge::DT_INT32,
    DT_INT64 = ge::DT_INT64,
    DT_UINT32 = ge::DT_UINT32,
    DT_UINT64 = ge::DT_UINT64,
    DT_BF16 = ge::DT_BF16,
    DT_BFLOAT16 = ge::DT_BF16,
    DT_UNDEFINED = ge::DT_UNDEFINED,
    DT_INT4 = ge::DT_INT4,
    DT_HIFLOAT8 = ge::DT_HIFLOAT8,
    DT_FLOAT8_E5M2 = ge::DT_FLOAT8_E5M2,
    DT_FLOAT8_E4M3FN = ge::DT_FLOAT8_E4M3FN,
    DT_FLOAT8_E8M0 = ge::DT_FLOAT8_E8M0,
    DT_FLOAT4_E2M1 = ge::DT_FLOAT4_E2M1,
    DT_FLOAT4_E1M2 = ge::DT_FLOAT4_E1M2,
};

struct PlatformInfo {
    platform_ascendc::SocVersion socVersion;
    uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0;
};

struct MatmulConfigParams {
    int32_t mmConfigType = 1;
    bool enableL1CacheUB = false;
    ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
    MatrixTraverse traverse = MatrixTraverse::NOSET;
    bool enVecND2NZ = false;
};

// Each setter returns 0. A size of -1 is left to the tiling.
class MatmulApiTilingBase {
public:
    MatmulApiTilingBase();
    explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& /*platform*/) : MatmulApiTilingBase() {}
    explicit MatmulApiTilingBase(const PlatformInfo& /*platform*/) : MatmulApiTilingBase() {}

    int32_t SetAType(TPosition /*position*/, CubeFormat /*format*/, DataType type, bool /*transposed*/ = false) {
        return set(operand_type_, type);
    }
    int32_t SetShape(int32_t m, int32_t n, int32_t k) { return set(shape_, {m, n, k}); }
    int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
    int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
        return set(whole_, {m, n, ka}) + set(whole_kb_, kb);
    }
    int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1) { return set(base_, {m, n, k}); }
    int32_t EnableBias(bool on = false) { return set(result_.isBias, on ? 1 : 0); }
    int32_t SetBias(bool on = false) { return EnableBias(on); }
    int32_t SetTraverse(MatrixTraverse order) {
        return set(result_.iterateOrder, order == MatrixTraverse::FIRSTN ? 1 : 0);
    }
    int32_t SetBufferSpace(int32_t /*l1*/ = -1, int32_t l0c = -1, int32_t ub = -1, int32_t /*biasTable*/ = -1);
    int32_t SetCType(TPosition position, CubeFormat /*format*/, DataType type) {
        return set(result_type_, type) + set(is_result_local_, position != TPosition::GM);
    }
    int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
    int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
    int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
    int32_t SetBatchNum(int32_t count) { return set(result_.BatchNum, count); }
    int32_t SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k);
    void SetMatmulConfigParams(const MatmulConfigParams& params) { SetTraverse(params.traverse); }
    void SetMatmulConfigParams(int32_t /*type*/ = 1, bool /*enableL1CacheUB*/ = false,
                               ScheduleType /*schedule*/ = ScheduleType::INNER_PRODUCT,
                               MatrixTraverse order = MatrixTraverse::NOSET, bool /*enVecND2NZ*/ = false) {
        SetTraverse(order);
    }

    // These bear only on L1, which the model does not use, or are documented as having no effect yet.
    static int32_t SetBType(TPosition /*position*/, CubeFormat /*format*/, DataType /*type*/,
                            bool /*transposed*/ = false) {
        return 0;
    }
    static int32_t SetBiasType(TPosition /*position*/, CubeFormat /*format*/, DataType /*type*/) { return 0; }
    static int32_t SetDequantType(DequantType /*type*/) { return 0; }
    static int32_t SetMadType(MatrixMadType /*type*/) { return 0; }
    template <typename... Limits>
    static int32_t SetSplitRange(Limits... /*limits*/) {
        return 0;
    }
    template <typename... Switches>
    static int32_t SetDoubleBuffer(Switches... /*switches*/) {
        return 0;
    }

    // 0, or -1 where no tiling meets the limits.
    int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling);
    int64_t GetTiling(optiling::TCubeTiling& tiling);
    int32_t GetBaseM() const { return result_.baseM; }
    int32_t GetBaseN() const { return result_.baseN; }
    int32_t GetBaseK() const { return result_.baseK; }

protected:
    struct Sizes {
        int32_t m = -1, n = -1, k = -1;
    };

    template <typename T>
    static int32_t set(T& field, const T& value) {
        field = value;
        return 0;
    }

    AscendC::tiling::TCubeTiling result_;
    int32_t cores_ = 1;
    Sizes share_, largest_share_, smallest_share_, share_multiple_;
    Sizes shares_{1, 1, 1};

private:
    void split_among_cores(const Sizes& shape);
    bool choose_tile();

    DataType operand_type_ = DataType::DT_FLOAT16;
    DataType result_type_ = DataType::DT_FLOAT;
    bool is_result_local_ = false;
    Sizes shape_, whole_, base_;
    int32_t whole_kb_ = -1;
    uint64_t l0_bytes_ = 0, l0c_bytes_ = 0, ub_bytes_ = 0;
};

class MatmulApiTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;
};

class BatchMatmulTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    int32_t SetDim(int32_t cores) { return set(cores_, cores); }
    int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) { return set(share_, {m, n, k}); }
    int32_t SetSingleRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1,
                           int32_t minN = -1, int32_t minK = -1) {
        return set(largest_share_, {maxM, maxN, maxK}) + set(smallest_share_, {minM, minN, minK});
    }
    int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k) { return set(share_multiple_, {m, n, k}); }
    // It allows a split of K, which the model's tiling never needs.
    static void EnableMultiCoreSplitK(bool /*on*/) {}

    int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const {
        return set(m, result_.singleCoreM) + set(n, result_.singleCoreN) + set(k, result_.singleCoreK);
    }
    int32_t GetCoreNum(int32_t& cores, int32_t& down, int32_t& across) const {
        return set(cores, result_.usedCoreNum) + set(down, shares_.m) + set(across, shares_.n);
    }
};

}  // namespace matmul_tiling
