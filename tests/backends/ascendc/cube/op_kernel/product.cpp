#include "kernel_operator.h"
#include "lib/matrix/matmul/matmul.h"
#include "product_tiling.h"

using namespace AscendC;

template <typename T, CubeFormat format = CubeFormat::ND, LayoutMode layout = LayoutMode::NONE>
using InMemory = MatmulType<TPosition::GM, format, T, true, layout>;
template <typename T>
using InBatch = InMemory<T, CubeFormat::ND, LayoutMode::NORMAL>;

constexpr int kM = 32, kN = 32, kK = 48;

template <typename T>
__aicore__ GlobalTensor<T> Global(GM_ADDR address) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
    return tensor;
}

__aicore__ bool Equal(const char* a, const char* b) { return *a == *b && (*a == 0 || Equal(a + 1, b + 1)); }

// One vector core asks for everything.
__aicore__ void Ask(GM_ADDR aAddress, GM_ADDR bAddress, GM_ADDR cAddress, GM_ADDR workspace,
                    const ProductTiling& data) {
    const auto is = [&](const char* scene) { return Equal(data.scene, scene); };
    const auto a = Global<half>(aAddress), b = Global<half>(bAddress);
    const auto c = Global<float>(cAddress), spare = Global<float>(workspace);
    TPipe pipe;
    Matmul<InMemory<half>, InMemory<half>, InMemory<float>> plain;
    Matmul<InMemory<half, CubeFormat::NZ>, InMemory<half>, InMemory<float, CubeFormat::NZ>> fractal;
    Matmul<InBatch<half>, InBatch<half>, InBatch<float>> batched;
    Matmul<InMemory<int8_t>, InMemory<int8_t>, InMemory<half>, InMemory<int32_t>> quantised;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), plain, &data.cube, fractal, &data.cube, batched, &data.cube,
                      quantised, &data.cube);
    if (GetSubBlockIdx() == 1) return;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 16384);
    const LocalTensor<float> tile = buffer.Get<float>();
    plain.SetTensorA(is("past_a") ? a[kK] : a, is("transposed"));
    plain.SetTensorB(is("junk_b") ? spare.ReinterpretCast<half>() : b, is("transposed"));

    if (is("in_tiles")) {
        while (plain.Iterate()) plain.GetTensorC(c);
    } else if (is("down_first") || is("across_first")) {  // the tiles end to end
        for (int i = 0; plain.Iterate(); ++i) plain.GetTensorC(c[i * 256], 0, true);
    } else if (is("ahead")) {
        plain.SetWorkspace(spare);
        plain.Iterate<false>();
        for (int i = 0; i < 4; ++i) DataCopy(tile[i * 256], plain.GetTensorC<false>(), 256);
        PipeBarrier<PIPE_ALL>();
        DataCopy(c, tile, kM * kN);
    } else if (is("partial_sums") || is("atomic")) {
        if (is("atomic")) InitGlobalMemory(c, kM * kN, 0.0F);
        plain.SetTail(kM, kN, kK / 3);
        for (int k = 0; k < kK; k += kK / 3) {
            plain.SetTensorA(a[k]);
            plain.SetTensorB(b[k * kN]);
            is("atomic") ? plain.IterateAll(c, 1) : void(plain.Iterate(k > 0));
        }
        if (is("partial_sums")) plain.GetTensorC(c);
    } else if (is("fractals")) {
        fractal.SetTensorA(a);
        fractal.SetTensorB(b);
        fractal.IterateAll(c);
    } else if (is("batches")) {
        batched.SetTail(kM / 2, kN, kK);
        batched.SetTensorA(a);
        batched.SetTensorB(b);
        batched.IterateBatch(c, 2, 1, false);
    } else if (is("dequantised")) {  // the first half of each input's bytes
        quantised.SetTensorA(a.ReinterpretCast<int8_t>());
        quantised.SetTensorB(b.ReinterpretCast<int8_t>());
        quantised.SetQuantScalar(0x3C000000);  // 1 / 128
        quantised.IterateAll(tile[kM * kN].ReinterpretCast<half>());
        Cast(tile, tile[kM * kN].ReinterpretCast<half>(), RoundMode::CAST_NONE, kM * kN);
        PipeBarrier<PIPE_ALL>();
        DataCopy(c, tile, kM * kN);
    } else if (is("awaited") || is("not_awaited")) {
        plain.IterateAll<false>(spare, 0, false, true);
        if (is("awaited")) plain.WaitIterateAll();
        DataCopy(tile, spare, kM * kN);  // not_awaited
        PipeBarrier<PIPE_ALL>();
        DataCopy(c, tile, kM * kN);
    } else {
        plain.IterateAll(c);  // past_a junk_b
    }
}

// The cube core multiplies into the workspace, and each vector core copies half of that.
__aicore__ void Share(GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR workspace, const ProductTiling& data) {
    const auto is = [&](const char* scene) { return Equal(data.scene, scene); };
    const auto spare = Global<float>(workspace);
    TPipe pipe;
    if ASCEND_IS_AIC {
        MatmulImpl<InMemory<half>, InMemory<half>, InMemory<float>> product;
        product.Init(&data.cube, &pipe);
        product.SetTensorA(Global<half>(a)[is("cube_past_a") ? kK : 0]);
        product.SetTensorB(Global<half>(b));
        product.IterateAll(spare);  // cube_past_a
        if (is("cube_wrong_pipe")) CrossCoreSetFlag<2, PIPE_MTE3>(3);
        if (is("cube_flag") || is("cube_past_a")) CrossCoreSetFlag<2, PIPE_FIX>(3);
    }
    if (is("cube_barrier")) SyncAll<false>();
    if (is("cube_vector_barrier")) SyncAll();
#ifdef __DAV_C220_VEC__
    if (!is("cube_barrier") && !is("cube_vector_barrier")) CrossCoreWaitFlag(3);  // cube_no_flag
#endif
    // The cube core comes through here too, and skips it.
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 2048);
    DataCopy(buffer.Get<float>(), spare[GetBlockIdx() * 512], 512);  // cube_wrong_pipe cube_vector_barrier
    PipeBarrier<PIPE_ALL>();
    DataCopy(Global<float>(c)[GetBlockIdx() * 512], buffer.Get<float>(), 512);
}

// The cube core alone, with its own instructions.
__aicore__ void Multiply(GM_ADDR a, GM_ADDR b, GM_ADDR c, const ProductTiling& data) {
    const auto is = [&](const char* scene) { return Equal(data.scene, scene); };
    TPipe pipe;
    TQue<TPosition::A1, 1> loaded;
    TQue<TPosition::A2, 1> lefts;
    TQue<TPosition::B2, 1> rights;
    TQue<TPosition::CO1, 1> sums;
    pipe.InitBuffer(loaded, 1, 2 * kM * kK * sizeof(half));
    pipe.InitBuffer(lefts, 1, is("raw_too_big") ? 65536 + 512 : kM * kK * sizeof(half));  // raw_too_big
    pipe.InitBuffer(rights, 1, kK * kN * sizeof(half));
    pipe.InitBuffer(sums, 1, kM * kN * sizeof(float));
    LocalTensor<half> both = loaded.AllocTensor<half>();
    DataCopy(both, Global<half>(a), Nd2NzParams(1, kM, kK, 0, kK, kM, 1, 0));
    DataCopy(both[kM * kK], Global<half>(b), Nd2NzParams(1, kK, kN, 0, kN, kK, 1, 0));
    loaded.EnQue(both);
    both = loaded.DeQue<half>();
    LocalTensor<half> left = lefts.AllocTensor<half>(), right = rights.AllocTensor<half>();
    for (int i = 0; i < kM / 16; ++i)
        LoadData(left[i * 16 * kK], both, LoadData2DParams(i, kK / 16, kM / 16, 0, 0, false, 0));
    for (int i = 0; i < kK / 16; ++i)
        LoadData(right[i * 16 * kN], both[kM * kK], LoadData2DParams(i, kN / 16, kK / 16, 0, 0, true, 0));
    lefts.EnQue(left);
    rights.EnQue(right);
    LocalTensor<float> sum = sums.AllocTensor<float>();
    const MmadParams sizes(kM, kN, kK, 0, false, !is("raw_uncleared"));
    Mmad(sum, lefts.DeQue<half>(), rights.DeQue<half>(), sizes);  // raw_uncleared
    if (!is("raw_no_wait")) {
        sums.EnQue(sum);
        sum = sums.DeQue<float>();
    }
    Fixpipe(Global<float>(c), sum, FixpipeParamsV220(kN, kM, kM, kN, false));  // raw_no_wait
    loaded.FreeTensor(both);
    lefts.FreeTensor(left);
    rights.FreeTensor(right);
    sums.FreeTensor(sum);
}

extern "C" __global__ __aicore__ void product(GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR workspace, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(ProductTiling);
    GET_TILING_DATA(data, tiling);
    if (TILING_KEY_IS(1)) {
        Ask(a, b, c, workspace, data);
    } else if (TILING_KEY_IS(2)) {
        Share(a, b, c, workspace, data);
    } else if (TILING_KEY_IS(3)) {
        KERNEL_TASK_TYPE(3, KERNEL_TYPE_AIC_ONLY);
        Multiply(a, b, c, data);
    }
}
