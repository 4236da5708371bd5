// Names for the runtime's objects in a profiler, for host code.
#pragma once

#include <driver_types.h>
#include <nvtx3/nvToolsExt.h>

__GK_BEGIN_C
__GK_OF_TEXT(void, nvtxNameCudaDevice, int, )
__GK_OF_TEXT(void, nvtxNameCudaStream, cudaStream_t, )
__GK_OF_TEXT(void, nvtxNameCudaEvent, cudaEvent_t, )
__GK_END_C
