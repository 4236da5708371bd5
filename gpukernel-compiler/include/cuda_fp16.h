// __half and __half2.
#pragma once

#include <gpukernel/float16/common.h>

#define __CUDA_FP16_H__
#define __CUDA_FP16_HPP__
#define __CUDA_FP16_TYPES_EXIST__

#define __GK_T __half
#define __GK_T2 __half2
#define __GK_RAW __half_raw
#define __GK_RAW2 __half2_raw
#define __GK_OTHER __nv_bfloat16
#define __GK_NAME(before, after) before##half##after
#define __GK_BROADCAST __half2half2
#define __GK_ONE 0x3c00
#define __GK_INFINITY 0x7c00
#define __GK_PTX_TYPE "f16"
#define __GK_ATOMIC_SM 70
#define __GK_ATOMICS (__GK_ARCH >= 700)
#define __GK_PAIR_ATOMICS (__GK_ARCH >= 600)
#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define __GK_CONVERSIONS 1
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define __GK_OPERATORS 1
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define __GK_PAIR_OPERATORS 1
#endif
#include <gpukernel/float16/family.inc>

typedef __half __nv_half, nv_half;
typedef __half2 __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
#endif

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)

// A library may derive its own type from __half_raw and give it device-only arithmetic. nvcc lets
// host code use that while it compiles for the device, and clang needs a host function instead.
#ifdef __CUDA_ARCH__
#define __GK_HOST_OPERATOR(op)                                                                     \
    template <class T, class = typename std::enable_if<std::is_base_of<__half_raw, T>::value>::type> \
    T operator op(const T&, const T&);
__GK_HOST_OPERATOR(+) __GK_HOST_OPERATOR(-) __GK_HOST_OPERATOR(*) __GK_HOST_OPERATOR(/)
#undef __GK_HOST_OPERATOR
#endif
