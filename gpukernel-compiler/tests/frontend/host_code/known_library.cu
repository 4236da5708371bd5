// These libraries define only macros of their own, and know nothing of this file's templates.
template <class T> struct Wide { typedef T type; };
#include <ATen/cuda/CUDAApplyUtils.cuh>
#include <cudnn_of_a_later_version.h>  // bad_version

#ifndef TILE
#define TILE 16
#endif
template <> struct Wide<c10::Half> { typedef float type; };
__device__ float widen(float x) { return x; }
__device__ float widen(c10::Half x) { return x; }
__global__ void good(Wide<float>::type* x) { *x = widen(*x) * TILE; }

__global__ void good_implied(__half* x, uint32_t n) { *x = std::min(float(n), FLT_MAX); }

__global__ void bad_version(int* x) {
#if CUDNN_MAJOR >= 8
    *x = 1;
#endif
}
