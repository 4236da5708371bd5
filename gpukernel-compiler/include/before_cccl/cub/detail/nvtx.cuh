// CUB would mark the ranges of its host functions for a profiler.
#pragma push_macro("NVTX_DISABLE")
#undef NVTX_DISABLE
#define NVTX_DISABLE
#include_next <cub/detail/nvtx.cuh>
#pragma pop_macro("NVTX_DISABLE")
