// __nv_bfloat16 and __nv_bfloat162.
#pragma once

#include <cuda_fp16.h>

#define __CUDA_BF16_H__
#define __CUDA_BF16_HPP__
#define __CUDA_BF16_TYPES_EXIST__

#define __GK_T __nv_bfloat16
#define __GK_T2 __nv_bfloat162
#define __GK_RAW __nv_bfloat16_raw
#define __GK_RAW2 __nv_bfloat162_raw
#define __GK_OTHER __half
#define __GK_NAME(before, after) before##bfloat16##after
#define __GK_BROADCAST __bfloat162bfloat162
#define __GK_ONE 0x3f80
#define __GK_INFINITY 0x7f80
#define __GK_PTX_TYPE "bf16"
#define __GK_ATOMIC_SM 90
#define __GK_ATOMICS (__GK_ARCH >= 800)
#define __GK_PAIR_ATOMICS (__GK_ARCH >= 800)
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __GK_CONVERSIONS 1
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define __GK_OPERATORS 1
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define __GK_PAIR_OPERATORS 1
#endif
#include <gpukernel/float16/family.inc>

#ifndef __CUDA_NO_HALF_CONVERSIONS__
__GK_HOST_DEVICE __half::__half(__nv_bfloat16 value) : __half(__bfloat162float(value)) {}
#endif
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
__GK_HOST_DEVICE __nv_bfloat16::__nv_bfloat16(__half value) : __nv_bfloat16(__half2float(value)) {}
#endif

#ifndef CUDA_NO_BFLOAT16
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
