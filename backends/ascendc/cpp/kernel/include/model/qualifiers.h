// The dialect's keywords and predefined names. One address space serves the model, so the qualifiers say nothing.
#pragma once

#include <cstdint>

#define __aicore__
#define __global__
#define __host__
#define __host_aicore__
#define __vector__
#define __cube__
#define __kfc_workspace__
#define __mix__(cubes, vectors)
#define __schedmode__(mode)
#define __gm__
#define __ubuf__
#define __cbuf__
#define __local_mem__
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __sync_alias__
#define __sync_noalias__
#define __forceinline__ inline
#define GM_ADDR uint8_t*

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

// A kernel is built once for the vector cores and, where it has a use for them, once for the cube cores.
#ifdef NPU_CUBE_CORE
#undef __DAV_C220_VEC__
#undef __DAV_VEC__
#define __DAV_C220_CUBE__
#define __DAV_CUBE__
constexpr int32_t g_coreType = 1;
#elif defined(__DAV_M200__)
constexpr int32_t g_coreType = 0;  // one core does both jobs
#else
constexpr int32_t g_coreType = 2;
#endif
#define ASCEND_IS_AIC constexpr(g_coreType != 2)
#define ASCEND_IS_AIV constexpr(g_coreType != 1)
#define ASCEND_IS_NOT_AIC constexpr(g_coreType != 1)
#define ASCEND_IS_NOT_AIV constexpr(g_coreType != 2)

// Macros, because kernels compare ORIG_DTYPE_X and FORMAT_X with them in #if.
#define DT_FLOAT 0
#define DT_FLOAT16 1
#define DT_INT8 2
#define DT_INT32 3
#define DT_UINT8 4
#define DT_INT16 6
#define DT_UINT16 7
#define DT_UINT32 8
#define DT_INT64 9
#define DT_UINT64 10
#define DT_DOUBLE 11
#define DT_BOOL 12
#define DT_COMPLEX64 16
#define DT_COMPLEX128 17
#define DT_BF16 27
#define DT_UNDEFINED 28
#define DT_INT4 29
#define DT_UINT1 30
#define DT_COMPLEX32 33
#define DT_HIFLOAT8 34
#define DT_FLOAT8_E5M2 35
#define DT_FLOAT8_E4M3FN 36
#define FORMAT_NCHW 0
#define FORMAT_NHWC 1
#define FORMAT_ND 2
#define FORMAT_NC1HWC0 3
#define FORMAT_FRACTAL_Z 4
#define FORMAT_HWCN 16
#define FORMAT_NDHWC 27
#define FORMAT_FRACTAL_NZ 29
#define FORMAT_NCDHW 30
#define FORMAT_NDC1HWC0 32
#define FORMAT_NCL 47

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_FIX, PIPE_ALL };
enum event_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };
enum KernelMetaType {
    KERNEL_TYPE_AIV_ONLY,
    KERNEL_TYPE_AIC_ONLY,
    KERNEL_TYPE_MIX_AIV_1_0,
    KERNEL_TYPE_MIX_AIC_1_0,
    KERNEL_TYPE_MIX_AIC_1_1,
    KERNEL_TYPE_MIX_AIC_1_2,
    KERNEL_TYPE_AICORE,
    KERNEL_TYPE_VECTORCORE,
    KERNEL_TYPE_MIX_AICORE,
    KERNEL_TYPE_MIX_VECTOR_CORE,
};
