// In a kernel, `thrust::device` runs an algorithm in the calling thread. Thrust would also name the
// parallel version there, in a branch that is never taken, and clang rejects its calls of host code.
// A whole program needs that version's kernels, so its device half names it in a host lambda.
#pragma once

#include_next <thrust/system/cuda/detail/cdp_dispatch.h>

#undef THRUST_CDP_DISPATCH
#if !defined(__GK_WHOLE_PROGRAM)
#define THRUST_CDP_DISPATCH(parallel, sequential) NV_IF_TARGET(NV_IS_DEVICE, sequential)
#elif defined(__CUDA_ARCH__)
struct __gk_any_result {
    template <class... T> __gk_any_result(const T&...);
};
#define THRUST_CDP_DISPATCH(parallel, sequential) \
    (void)[&]() __attribute__((host)) -> __gk_any_result { NV_IF_TARGET(NV_ANY_TARGET, parallel) }; \
    NV_IF_TARGET(NV_IS_DEVICE, sequential)
#else
// Later lambdas must have the same numbers in both halves.
#define THRUST_CDP_DISPATCH(parallel, sequential) (void)[&]() {}; NV_IF_TARGET(NV_ANY_TARGET, parallel)
#endif
