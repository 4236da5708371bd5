// In a kernel, `thrust::device` runs an algorithm in the calling thread. Thrust would also name the
// parallel version there, in a branch that is never taken, and clang rejects its calls of host code.
#pragma once

#include_next <thrust/system/cuda/detail/cdp_dispatch.h>

#undef THRUST_CDP_DISPATCH
#define THRUST_CDP_DISPATCH(parallel, sequential) NV_IF_TARGET(NV_IS_DEVICE, sequential)
