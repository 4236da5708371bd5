// clang turns a `__builtin_NAME` for which LLVM has no intrinsic into a call of the C library's
// NAME. libcu++ and the constexpr parts of the standard library use those.
#pragma once

#include <gpukernel/math/elementary.h>
#include <gpukernel/math/exact.h>
#include <gpukernel/math/special.h>

#define __GK_SYMBOL(name, params, arguments)                                                \
    __GK_DEVICE auto __gk_c_##name params -> decltype(name arguments) __asm__(#name);       \
    __GK_DEVICE auto __gk_c_##name params -> decltype(name arguments) { return name arguments; }
#define __GK_OF_ONE(name) __GK_SYMBOL(name##f, (float x), (x)) __GK_SYMBOL(name, (double x), (x))
#define __GK_OF_TWO(name, Single, Double) \
    __GK_SYMBOL(name##f, (float x, Single y), (x, y)) __GK_SYMBOL(name, (double x, Double y), (x, y))

__GK_OF_ONE(acos) __GK_OF_ONE(asin) __GK_OF_ONE(atan) __GK_OF_ONE(cosh) __GK_OF_ONE(sinh) __GK_OF_ONE(tanh)
__GK_OF_ONE(acosh) __GK_OF_ONE(asinh) __GK_OF_ONE(atanh) __GK_OF_ONE(cbrt) __GK_OF_ONE(erf) __GK_OF_ONE(erfc)
__GK_OF_ONE(expm1) __GK_OF_ONE(log1p) __GK_OF_ONE(logb) __GK_OF_ONE(ilogb) __GK_OF_ONE(lgamma) __GK_OF_ONE(tgamma)
__GK_OF_TWO(atan2, float, double) __GK_OF_TWO(fdim, float, double) __GK_OF_TWO(hypot, float, double)
__GK_OF_TWO(nextafter, float, double) __GK_OF_TWO(remainder, float, double) __GK_OF_TWO(modf, float*, double*)
__GK_OF_TWO(scalbn, int, int) __GK_OF_TWO(scalbln, long, long)

#undef __GK_OF_TWO
#undef __GK_OF_ONE
#undef __GK_SYMBOL
