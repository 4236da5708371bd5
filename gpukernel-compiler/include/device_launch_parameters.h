// threadIdx, blockIdx, blockDim, gridDim and warpSize.
#pragma once
#define __DEVICE_LAUNCH_PARAMETERS_H__

#include <gpukernel/primitives.h>
#include <vector_types.h>

// These have no definition: the compiler gives each thread its own (src/frontend/indices.rs).
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;

#ifdef __CUDA__
constexpr int warpSize = 32;
#else
extern const int warpSize;
#endif
