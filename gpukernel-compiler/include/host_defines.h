// CUDA's qualifiers, and the macros by which code recognises a CUDA compiler.
#pragma once
#define __HOST_DEFINES_H__

#define CUDART_VERSION 12060
#define __CUDART_API_VERSION CUDART_VERSION

// clang defines `__CUDA__` in both halves of a CUDA file. Any other file is a host compiler's.
#ifdef __CUDA__
#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 6
#define __CUDACC_VER_BUILD__ 0
#define __CUDA_API_VER_MAJOR__ __CUDACC_VER_MAJOR__
#define __CUDA_API_VER_MINOR__ __CUDACC_VER_MINOR__
#ifndef __CUDA_ARCH_LIST__
#define __CUDA_ARCH_LIST__ __CUDA_ARCH__
#endif

// The architecture whose functions are declared. The host half reads device code too, and has them all.
#ifdef __CUDA_ARCH__
#define __GK_ARCH __CUDA_ARCH__
#else
#define __GK_ARCH 9990
#endif

// clang always behaves as nvcc does with these two options.
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#define __CUDACC_EXTENDED_LAMBDA__ 1
// Libraries ask these to avoid the stand-ins that nvcc gives host code. Here a lambda is always itself.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#ifdef __CUDA_ARCH__
#define __managed__ __attribute__((device, section("gk.managed")))
#else
#define __managed__ __attribute__((device))
#endif
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif

// __noinline__ and __restrict__ are keywords of clang's. A macro for the first would break the
// standard library's __attribute__((__noinline__)).
// An editor's clang may be too old for the keyword.
#if defined(__CUDA__) && __clang_major__ < 15
#define __noinline__
#endif
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

// Hints to NVIDIA's compiler that change no result.
#define __grid_constant__
#define __maxnreg__(registers)
#define __nv_pure__
#define __device_builtin__
#define __cudart_builtin__

#define __annotate__(attribute) __attribute__((attribute))
#define __location__(space) __annotate__(space)
#define __no_return__ __attribute__((noreturn))
#define __thread__ __thread
#define __import__
#define __export__

#define CUDARTAPI
#define CUDART_CB
