#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"

extern "C" __global__ __aicore__ void echo(GM_ADDR list, __gm__ float* bias, __gm__ int64_t* sizes,
                                           __gm__ float* weight, __gm__ int32_t* counter, __gm__ int32_t* counter_ref,
                                           __gm__ float* seen, GM_ADDR filled, __gm__ uint64_t* shape,
                                           GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA(data, tiling);
    AscendC::ListTensorDesc tensors(list);
    uint64_t count = 0;
    for (uint32_t member = 0; member < data.members; ++member) {
        seen[count++] = tensors.GetDataPtr<float>(member)[1];
    }
    if (data.hasBias && bias != nullptr) {
        seen[count++] = bias[0];
    }
    const int64_t whole[] = {data.inner.sizes[0], data.inner.sizes[1], sizes[1], data.inner.flag, data.lastAxis};
    for (const int64_t number : whole) {
        seen[count++] = number;
    }
    seen[count++] = *weight;
    seen[count++] = data.rounded[0];
    seen[count++] = data.rounded[1];
    *counter_ref = *counter + 1;
    shape[0] = 0x80000000 | 1;
    shape[1] = count;
}
