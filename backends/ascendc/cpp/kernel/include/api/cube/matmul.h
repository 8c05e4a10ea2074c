// Matmul. `MatmulImpl` works on a cube core. `Matmul` is called on a vector core, for which a cube core does the work.
#pragma once

#include "api/cube/instructions.h"
#include "api/cube/matmul_config.h"
#include "api/pipes.h"
#include "api/system.h"

namespace npu_model {

struct MatrixKind {
    DType type;
    CubeFormat format;
    bool may_transpose;
    LayoutMode layout;
};

// One Matmul object. Its finished tiles lie with the core, under the object's address.
struct Product {
    MatrixKind a_kind, b_kind, c_kind, bias_kind;
    MatmulConfig config;
    bool is_remote;  // called on a vector core

    AscendC::tiling::TCubeTiling tiling{};
    bool has_tiling = false;
    int64_t c_stride = 0;  // 0 for that of B
    Matrix a{}, b{}, bias{}, scales{};
    bool has_scale = false;
    uint64_t scale = 0;
    int64_t iterations = 0;  // since an operand was set
    Global workspace{};
    int64_t batch_a = 1, batch_b = 1;
};

struct Batches {
    int64_t a, b;
    int64_t a_stride, b_stride;  // in elements; 0 where the layout gives it
};

void set_tiling(Product& product, const AscendC::tiling::TCubeTiling* tiling);
bool iterate(Product& product, bool waits, bool accumulates);
void take_tile(Product& product, const Matrix& c, const Local* copy, int atomic, bool alone);
Global tile_in_workspace(Product& product);
void iterate_all(Product& product, const Matrix& c, int atomic, bool waits);
void iterate_batches(Product& product, const Matrix& c, const Batches& batches, int atomic, bool waits);
void wait_for_product();

constexpr const MatmulConfig& config_of(const MatmulConfig& config) { return config; }
constexpr const MatmulConfig& config_of(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

template <typename Type>
constexpr MatrixKind kind_of() {
    return {kDType<typename Type::T>, Type::format, Type::isTrans, Type::layout};
}

}  // namespace npu_model

namespace AscendC {

template <typename A, typename B, typename C, typename Bias = C, const auto& config = CFG_NORM,
          typename Callbacks = MatmulCallBackFunc<>, bool isRemote = false>
class MatmulImpl {
    using Matrix = npu_model::Matrix;
    using Result = typename C::T;

public:
    void Init(const tiling::TCubeTiling* tiling, TPipe* /*pipe*/ = nullptr) {
        if (Callbacks::kIsUsed) npu_model::unmodelled("MatmulCallBackFunc");
        npu_model::set_tiling(product_, tiling);
    }
    void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k); }
    void SetOrgShape(int m, int n, int ka, int kb, int strideOfC = 0) {
        product_.tiling.M = m;
        product_.tiling.N = n;
        product_.tiling.Ka = ka;
        product_.tiling.Kb = kb;
        product_.c_stride = strideOfC;
    }
    void SetSingleShape(int m, int n, int k) { SetTail(m, n, k); }
    void SetTail(int m = -1, int n = -1, int k = -1) {
        if (m != -1) product_.tiling.singleCoreM = m;
        if (n != -1) product_.tiling.singleCoreN = n;
        if (k != -1) product_.tiling.singleCoreK = k;
    }

    template <template <typename> typename Tensor>
    void SetTensorA(const Tensor<typename A::T>& a, bool transposed = false) {
        product_.a = {a.handle, transposed};
        product_.iterations = 0;
    }
    template <template <typename> typename Tensor>
    void SetTensorB(const Tensor<typename B::T>& b, bool transposed = false) {
        product_.b = {b.handle, transposed};
        product_.iterations = 0;
    }
    template <template <typename> typename Tensor>
    void SetBias(const Tensor<typename Bias::T>& bias) {
        product_.bias = bias.handle;
    }
    void DisableBias() { product_.bias = {}; }
    void ClearBias() { DisableBias(); }
    void SetQuantScalar(uint64_t scale) {
        product_.has_scale = true;
        product_.scale = scale;
        product_.scales = {};
    }
    void SetQuantVector(const GlobalTensor<uint64_t>& scales) { product_.scales = scales.handle; }
    void SetBatchNum(int32_t a, int32_t b) {
        product_.batch_a = a;
        product_.batch_b = b;
    }
    template <typename T>
    void SetWorkspace(const GlobalTensor<T>& workspace) {
        product_.workspace = workspace.template ReinterpretCast<Result>().handle;
    }
    template <typename T>
    void SetWorkspace(const T* address, int count) {
        GlobalTensor<const T> workspace;
        workspace.SetGlobalBuffer(address, count);
        product_.workspace = {workspace.handle.address, workspace.handle.region, npu_model::kDType<Result>};
    }

    template <bool sync = true>
    bool Iterate(bool accumulates = false) {
        return npu_model::iterate(product_, sync, accumulates);
    }
    template <bool sync = true, bool = false, template <typename> typename Tensor>
    void GetTensorC(const Tensor<Result>& c, uint8_t atomic = 0, bool sequential = false) {
        npu_model::take_tile(product_, c.handle, nullptr, atomic, sequential);
    }
    template <bool sync = true>
    void GetTensorC(const GlobalTensor<Result>& c, const LocalTensor<Result>& copy, uint8_t atomic = 0,
                    bool sequential = false) {
        npu_model::take_tile(product_, c.handle, &copy.handle, atomic, sequential);
    }
    template <bool sync = true>
    GlobalTensor<Result> GetTensorC(uint8_t /*atomic*/ = 0, bool /*sequential*/ = false) {
        GlobalTensor<Result> tile;
        tile.handle = npu_model::tile_in_workspace(product_);
        return tile;
    }
    template <bool sync = true, template <typename> typename Tensor>
    void IterateAll(const Tensor<Result>& c, uint8_t atomic = 0, bool /*sequential*/ = false,
                    bool /*isAwaited*/ = false, bool pretends = false) {
        if (!pretends) npu_model::iterate_all(product_, c.handle, atomic, sync);
    }
    // The third and fourth parameters are batch counts on a vector core, and enPartialSum and enAtomic on a cube core.
    template <bool sync = true, bool = false, template <typename> typename Tensor>
    void IterateBatch(const Tensor<Result>& c, uint32_t second, uint32_t third, bool /*sequential*/,
                      uint32_t strideOfA = 0, uint32_t strideOfB = 0, uint32_t /*strideOfC*/ = 0,
                      bool accumulates = false, uint8_t atomic = 0) {
        if (isRemote ? accumulates : second != 0) npu_model::unmodelled("IterateBatch with enPartialSum");
        if (isRemote) SetBatchNum(second, third);
        npu_model::iterate_batches(product_, c.handle, {product_.batch_a, product_.batch_b, strideOfA, strideOfB},
                                   isRemote ? atomic : third, sync);
    }
    void WaitIterateAll() { npu_model::wait_for_product(); }
    void WaitIterateBatch() { npu_model::wait_for_product(); }
    void End() { product_.iterations = 0; }

    void SetSubBlockIdx(uint8_t index) { sub_block_ = index; }
    uint8_t GetSubBlockIdx() const { return sub_block_; }
    // The model multiplies in fp32 either way, needs no UB to work in, and runs no callback that would read these.
    void SetHF32(bool /*on*/ = false, int32_t /*rounding*/ = 0) {}
    void SetLocalWorkspace(const LocalTensor<uint8_t>& /*scratch*/) {}
    void SetUserDefInfo(uint64_t /*address*/) {}
    void SetSelfDefineData(uint64_t /*address*/) {}

private:
    npu_model::Product product_{npu_model::kind_of<A>(),    npu_model::kind_of<B>(),      npu_model::kind_of<C>(),
                                npu_model::kind_of<Bias>(), npu_model::config_of(config), isRemote};
    uint8_t sub_block_ = 0;
};

// Kernels get these with Matmul's header. The empty packs make a kernel's own the better match.
template <typename T, typename... None>
constexpr T CeilDiv(T dividend, T divisor, None... /*none*/) {
    return divisor == 0 ? 0 : (dividend + divisor - 1) / divisor;
}

template <typename T, typename... None>
constexpr T CeilAlign(T value, T step, None... /*none*/) {
    return AscendC::CeilDiv(value, step) * step;
}

#ifdef ASCENDC_CUBE_ONLY
constexpr bool kMatmulIsRemote = false;
#else
constexpr bool kMatmulIsRemote = true;
#endif

template <typename A, typename B, typename C, typename Bias = C, const auto& config = CFG_NORM,
          typename Callbacks = MatmulCallBackFunc<>>
class Matmul : public MatmulImpl<A, B, C, Bias, config, Callbacks, kMatmulIsRemote> {};

}  // namespace AscendC

namespace matmul = AscendC;

namespace npu_model {

inline void register_products() {}
template <typename Object>
void register_products(Object& object) {
    object.Init(nullptr);
}
template <typename Object, typename... More>
void register_products(Object& object, const AscendC::tiling::TCubeTiling* tiling, More&&... more) {
    object.Init(tiling);
    register_products(more...);
}

}  // namespace npu_model

// From here on a cube core only serves its vector cores, and in the model those do its work themselves.
#define REGIST_MATMUL_OBJ(pipe, workspace, ...) \
    npu_model::register_products(__VA_ARGS__);  \
    if (AscendC::kMatmulIsRemote && g_coreType == AscendC::AIC) return
