#include "npu_host/matmul_tiling.h"

namespace matmul_tiling {
namespace {

constexpr int32_t kSide = 16;  // of a fractal
constexpr int32_t kUsualBaseM = 128;
constexpr int32_t kUsualBaseN = 256;

int32_t parts(int32_t size, int32_t part) { return static_cast<int32_t>((int64_t{size} + part - 1) / part); }
int32_t rounded_up(int32_t size, int32_t step) { return parts(size, step) * step; }
int32_t given_or(int32_t given, int32_t otherwise) { return given > 0 ? given : otherwise; }

int64_t bits_of(DataType type) {
    if (type == DataType::DT_INT4) return 4;
    return type == DataType::DT_INT8 ? 8 : type == DataType::DT_FLOAT || type == DataType::DT_INT32 ? 32 : 16;
}

}  // namespace

MatmulApiTilingBase::MatmulApiTilingBase() {
    using platform_ascendc::CoreMemType;
    const platform_ascendc::PlatformAscendC* platform = platform_ascendc::PlatformAscendCManager::GetInstance();
    platform->GetCoreMemSize(CoreMemType::L0_A, l0_bytes_);
    platform->GetCoreMemSize(CoreMemType::L0_C, l0c_bytes_);
    platform->GetCoreMemSize(CoreMemType::UB, ub_bytes_);
}

int32_t MatmulApiTilingBase::SetBufferSpace(int32_t /*l1*/, int32_t l0c, int32_t ub, int32_t /*biasTable*/) {
    if (l0c > 0) l0c_bytes_ = l0c;
    if (ub > 0) ub_bytes_ = ub;
    return 0;
}

int32_t MatmulApiTilingBase::SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    auto& t = result_;
    std::tie(t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD) = std::tie(b, s, n, g, d);
    return 0;
}

int32_t MatmulApiTilingBase::SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    auto& t = result_;
    std::tie(t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD) = std::tie(b, s, n, g, d);
    return 0;
}

int32_t MatmulApiTilingBase::SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    auto& t = result_;
    std::tie(t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2) =
        std::tie(b, s, n, g, d);
    return 0;
}

int32_t MatmulApiTilingBase::SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k) {
    return SetALayout(batchA, m, 1, 1, k) + SetBLayout(batchB, n, 1, 1, k) +
           SetCLayout(std::max(batchA, batchB), m, 1, 1, n);
}

// The grid with the smallest share, and among those the squarest.
void MatmulApiTilingBase::split_among_cores(const Sizes& shape) {
    const auto share = [&](int32_t Sizes::*axis, int32_t count) {
        const int32_t even =
            rounded_up(parts(shape.*axis, count), given_or(share_multiple_.*axis, given_or(base_.*axis, kSide)));
        const int32_t limited =
            std::min(std::max(even, smallest_share_.*axis), given_or(largest_share_.*axis, INT32_MAX));
        return given_or(share_.*axis, std::min(limited, shape.*axis));
    };
    std::pair<int64_t, int64_t> best{INT64_MAX, 0};
    for (int32_t down = 1; down <= cores_; ++down) {
        const int32_t m = share(&Sizes::m, down);
        const int32_t n = share(&Sizes::n, std::max(1, cores_ / parts(shape.m, m)));
        const int64_t rounds = parts(parts(shape.m, m) * parts(shape.n, n), cores_);
        const std::pair<int64_t, int64_t> cost{rounds * m * n, m + n};
        if (cost >= best) continue;
        best = cost;
        result_.singleCoreM = m;
        result_.singleCoreN = n;
    }
    result_.singleCoreK = given_or(share_.k, shape.k);
    shares_ = {parts(shape.m, result_.singleCoreM), parts(shape.n, result_.singleCoreN),
               parts(shape.k, result_.singleCoreK)};
    result_.usedCoreNum = std::min(cores_, shares_.m * shares_.n * shares_.k);
}

bool MatmulApiTilingBase::choose_tile() {
    auto& t = result_;
    const auto block = static_cast<int32_t>(256 / bits_of(operand_type_));
    const int32_t most_m = rounded_up(t.singleCoreM, kSide);
    const int32_t most_n = rounded_up(t.singleCoreN, std::max(kSide, block));
    t.baseM = given_or(base_.m, std::min(kUsualBaseM, most_m));
    t.baseN = given_or(base_.n, std::min(kUsualBaseN, most_n));
    const auto fits = [&] {
        const uint64_t count = static_cast<uint64_t>(t.baseM) * t.baseN;
        return count * sizeof(float) <= l0c_bytes_ &&
               (!is_result_local_ || count * bits_of(result_type_) / 8 <= ub_bytes_);
    };
    while (!fits()) {
        const bool narrows = base_.n <= 0 && t.baseN > kSide && (t.baseN >= t.baseM || base_.m > 0);
        if (!narrows && (base_.m > 0 || t.baseM == kSide)) return false;
        int32_t& side = narrows ? t.baseN : t.baseM;
        side = rounded_up(side / 2, kSide);
    }
    // L0A and L0B each hold two tiles.
    const auto deepest = static_cast<int32_t>(l0_bytes_ / 2 * 8 / bits_of(operand_type_) / std::max(t.baseM, t.baseN));
    t.baseK = given_or(base_.k, std::min(rounded_up(t.singleCoreK, block), std::max(block, deepest / block * block)));
    return t.baseM % kSide == 0 && t.baseM <= most_m && t.baseN <= most_n;
}

int64_t MatmulApiTilingBase::GetTiling(AscendC::tiling::TCubeTiling& tiling) {
    const auto known = [](int32_t size, int32_t otherwise) { return size == -1 ? otherwise : size; };
    const Sizes shape{known(shape_.m, whole_.m), known(shape_.n, whole_.n), known(shape_.k, whole_.k)};
    if (std::min({shape.m, shape.n, shape.k, cores_}) <= 0) return -1;
    auto& t = result_;
    t.M = known(whole_.m, shape.m);
    t.N = known(whole_.n, shape.n);
    t.Ka = known(whole_.k, shape.k);
    t.Kb = known(whole_kb_, shape.k);
    split_among_cores(shape);
    if (!choose_tile()) return -1;
    t.stepM = t.stepN = t.stepKa = t.stepKb = t.dbL0C = t.batchM = t.batchN = t.singleBatchM = t.singleBatchN = 1;
    t.depthA1 = t.depthB1 = t.dbL0A = t.dbL0B = 2;
    tiling = t;
    return 0;
}

int64_t MatmulApiTilingBase::GetTiling(optiling::TCubeTiling& tiling) {
    AscendC::tiling::TCubeTiling plain;
    const int64_t status = GetTiling(plain);
    tiling = plain;
    return status;
}

}  // namespace matmul_tiling
