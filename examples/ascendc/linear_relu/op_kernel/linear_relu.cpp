// The cube core multiplies a tile at a time, and the vector core that asked for it applies Relu and stores it.
#include "kernel_operator.h"
#include "lib/matmul_intf.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void linear_relu(GM_ADDR x, GM_ADDR weight, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace,
                                                  GM_ADDR tilingAddress) {
    GET_TILING_DATA(tiling, tilingAddress);
    const TCubeTiling& t = tiling.cube;
    TPipe pipe;
    Matmul<MatmulType<TPosition::GM, CubeFormat::ND, half>, MatmulType<TPosition::GM, CubeFormat::ND, half, true>,
           MatmulType<TPosition::VECIN, CubeFormat::ND, float>, MatmulType<TPosition::GM, CubeFormat::ND, float>>
        product;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), product, &t);
    if (GetBlockIdx() >= t.usedCoreNum) return;

    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    pipe.InitBuffer(in, 1, t.baseM * t.baseN * sizeof(float));
    pipe.InitBuffer(out, 1, t.baseM * t.baseN * sizeof(float));

    // This core's share of y.
    const int32_t sharesDown = CeilDivision(t.M, t.singleCoreM);
    const int32_t top = GetBlockIdx() % sharesDown * t.singleCoreM;
    const int32_t left = GetBlockIdx() / sharesDown * t.singleCoreN;
    const int32_t height = min(t.singleCoreM, t.M - top);
    const int32_t width = min(t.singleCoreN, t.N - left);
    GlobalTensor<half> rows, columns;
    GlobalTensor<float> offsets, result;
    rows.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(x) + top * t.Ka);
    columns.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(weight) + left * t.Kb);
    offsets.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(bias) + left);
    result.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y) + top * t.N + left);
    product.SetTensorA(rows);
    product.SetTensorB(columns, true);
    product.SetBias(offsets);
    product.SetTail(height, width);

    const int32_t tilesDown = CeilDivision(height, t.baseM);
    for (int32_t tile = 0; product.Iterate(); ++tile) {
        const int32_t row = tile % tilesDown * t.baseM;
        const int32_t column = tile / tilesDown * t.baseN;
        const int32_t tileHeight = min(t.baseM, height - row);
        const int32_t tileWidth = min(t.baseN, width - column);
        LocalTensor<float> sums = in.AllocTensor<float>();
        product.GetTensorC(sums, 0, true);
        in.EnQue(sums);

        sums = in.DeQue<float>();
        LocalTensor<float> positive = out.AllocTensor<float>();
        Relu(positive, sums, tileHeight * tileWidth);
        in.FreeTensor(sums);
        out.EnQue(positive);

        positive = out.DeQue<float>();
        DataCopyPad(result[row * t.N + column], positive,
                    DataCopyExtParams(tileHeight, tileWidth * sizeof(float), 0, (t.N - tileWidth) * sizeof(float), 0));
        out.FreeTensor(positive);
    }
    product.End();
}
