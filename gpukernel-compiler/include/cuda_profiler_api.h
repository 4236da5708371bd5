// Profiler control, for host code.
#pragma once
#define __CUDA_PROFILER_API_H__

#include <driver_types.h>

__GK_BEGIN_C
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);
__GK_END_C
