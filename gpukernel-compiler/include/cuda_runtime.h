// Included before every CUDA source, as nvcc does with its own. A host compiler gets only the runtime API.
#pragma once
#define __CUDA_RUNTIME_H__

#ifndef __CUDA__
#include <cuda_runtime_api.h>
#include <limits.h>
#include <stdlib.h>
#include <vector_functions.h>
#ifdef __cplusplus
#include <utility>
#endif
#else

#include <gpukernel/guards.h>

static_assert(sizeof(long) == 8 && sizeof(void*) == 8 && char(-1) < 0,
              "gpukernel's device ABI is LP64 with a signed char");

#include <gpukernel/primitives.h>
#include <host_defines.h>

#include <device_launch_parameters.h>
#include <vector_functions.h>
#include <vector_types.h>

// The device's overloads of the C library come before the library's own headers.
#include <device_functions.h>
#include <gpukernel/asm_input.h>
#include <gpukernel/refused.h>
#include <math_functions.h>

#include <gpukernel/texture/refused.h>
#include <gpukernel/texture/surfaces.h>
#include <gpukernel/texture/textures.h>

#include <cuda_runtime_api.h>

// libstdc++ 14 names this host function in std::clamp and other constexpr functions. Later
// releases of clang define it for the device themselves.
#if !__has_include(<cuda_wrappers/bits/c++config.h>)
namespace std {
__GK_DEVICE void __glibcxx_assert_fail() {}
}
#endif

// Programs count on nvcc to include these.
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <new>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <utility>

#endif
