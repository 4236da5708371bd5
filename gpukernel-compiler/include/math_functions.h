// The maths library, in the global namespace and in std.
#pragma once
#define __MATH_FUNCTIONS_H__

#ifdef __CUDA__
#include <gpukernel/math/exact.h>
#include <gpukernel/math/elementary.h>
#include <gpukernel/math/fast.h>
#include <gpukernel/math/rounding.h>
#include <gpukernel/math/special.h>

#ifdef __CUDA_ARCH__
#include <gpukernel/math/builtins.h>
#else
#include <gpukernel/math/host.h>
#endif

#include <cmath>
#include <cstdlib>
#include <math.h>
#include <stdlib.h>

// Older standard libraries leave these out of std.
namespace std {
using ::acosf; using ::asinf; using ::atanf; using ::atan2f; using ::ceilf; using ::cosf;
using ::coshf; using ::expf; using ::fabsf; using ::floorf; using ::fmodf; using ::frexpf;
using ::ldexpf; using ::logf; using ::log10f; using ::modff; using ::powf; using ::sinf;
using ::sinhf; using ::sqrtf; using ::tanf; using ::tanhf;
}  // namespace std
#endif
