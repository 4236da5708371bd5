// Profiler control, for host code.
#pragma once
#define __CUDA_PROFILER_API_H__

#include <driver_types.h>

extern "C" cudaError_t cudaProfilerStart();
extern "C" cudaError_t cudaProfilerStop();
