// Complex numbers as float2 and double2.
#pragma once

#include <cuda_runtime.h>
#include <math.h>

#define CU_COMPLEX_H_

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

// Division scales both operands first, so that squaring the divisor cannot overflow or underflow.
#define __GK_COMPLEX(C, T, f)                                                                                  \
    __GK_HOST_DEVICE C make_##C(T real, T imaginary) { return __GK_VALUE(C){real, imaginary}; }                \
    __GK_HOST_DEVICE T cuCreal##f(C a) { return a.x; }                                                         \
    __GK_HOST_DEVICE T cuCimag##f(C a) { return a.y; }                                                         \
    __GK_HOST_DEVICE T cuCabs##f(C a) {                                                                        \
        return __builtin_isunordered(a.x, a.y) ? a.x + a.y : hypot##f(a.x, a.y);                               \
    }                                                                                                          \
    __GK_HOST_DEVICE C cuConj##f(C a) { return make_##C(a.x, -a.y); }                                          \
    __GK_HOST_DEVICE C cuCadd##f(C a, C b) { return make_##C(a.x + b.x, a.y + b.y); }                          \
    __GK_HOST_DEVICE C cuCsub##f(C a, C b) { return make_##C(a.x - b.x, a.y - b.y); }                          \
    __GK_HOST_DEVICE C cuCmul##f(C a, C b) { return make_##C(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }  \
    __GK_HOST_DEVICE C cuCfma##f(C a, C b, C c) {                                                              \
        return make_##C(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);                             \
    }                                                                                                          \
    __GK_HOST_DEVICE C cuCdiv##f(C a, C b) {                                                                   \
        T scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                                           \
        C top = {a.x * scale, a.y * scale}, bottom = {b.x * scale, b.y * scale};                               \
        C product = cuCmul##f(top, cuConj##f(bottom));                                                         \
        T inverse_norm = 1 / (bottom.x * bottom.x + bottom.y * bottom.y);                                      \
        return make_##C(product.x * inverse_norm, product.y * inverse_norm);                                   \
    }

__GK_COMPLEX(cuFloatComplex, float, f)
__GK_COMPLEX(cuDoubleComplex, double, )

#undef __GK_COMPLEX

__GK_HOST_DEVICE cuComplex make_cuComplex(float real, float imaginary) { return make_cuFloatComplex(real, imaginary); }
__GK_HOST_DEVICE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return make_cuDoubleComplex(a.x, a.y); }
__GK_HOST_DEVICE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return make_cuFloatComplex(a.x, a.y); }
