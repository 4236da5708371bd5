// The library's minima and maxima order -0 below +0 and prefer a number to a NaN, constants too.
// launch: grid=1,1,1 block=8,8,1 shared=0
// compare: exact
#include <cmath>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "../special_floats.h"

// The top byte and the bottom one tell these values apart. Which NaN comes out is the device's choice.
__device__ unsigned code(float x) { return x != x ? 0x77 : __float_as_uint(x) >> 24 << 8 | (__float_as_uint(x) & 255); }
__device__ unsigned code(double x) { return x != x ? 0x77 : (unsigned)__double2hiint(x) >> 24 << 8 | (__double2loint(x) & 255); }
__device__ unsigned code(__half x) { return __hisnan(x) ? 0x77 : __half_as_ushort(x); }
__device__ unsigned code(__nv_bfloat16 x) { return __hisnan(x) ? 0x77 : __bfloat16_as_ushort(x); }

#define BOTH(least, most) *o++ = code(least) << 16 | code(most)

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned i = threadIdx.x, j = threadIdx.y, *o = out + (8 * j + i) * 16;
    float a = __uint_as_float(ordered_f32[i]), b = __uint_as_float(ordered_f32[j]);
    double x = __longlong_as_double(ordered_f64[i]), y = __longlong_as_double(ordered_f64[j]);
    __half g = __ushort_as_half(ordered_f16[i]), h = __ushort_as_half(ordered_f16[j]);
    __nv_bfloat16 p = __ushort_as_bfloat16(ordered_bf16[i]), q = __ushort_as_bfloat16(ordered_bf16[j]);
    BOTH(fminf(a, b), fmaxf(a, b));
    BOTH(fmin(x, y), fmax(x, y));
    BOTH(min(a, b), max(a, b));
    BOTH(min(x, y), max(x, y));
    BOTH(std::fmin(a, b), std::fmax(a, b));
    BOTH(std::fmin(x, y), std::fmax(x, y));
    BOTH(__builtin_fminf(a, b), __builtin_fmaxf(a, b));
    BOTH(__builtin_fmin(x, y), __builtin_fmax(x, y));
    BOTH(fminf(a, 0.f), fmaxf(-0.f, b));
    BOTH(fmin(x, 0.), fmax(-0., y));
    BOTH(__hmin(g, h), __hmax(g, h));
    BOTH(__hmin_nan(g, h), __hmax_nan(g, h));
    BOTH(__hmin2(__halves2half2(g, h), __halves2half2(h, g)).x, __hmax2_nan(__halves2half2(g, h), __halves2half2(h, g)).y);
    BOTH(__hmin(p, q), __hmax(p, q));
    BOTH(__hmin_nan(p, q), __hmax_nan(p, q));
    BOTH(__hmin2_nan(__halves2bfloat162(p, q), __halves2bfloat162(q, p)).x,
         __hmax2(__halves2bfloat162(p, q), __halves2bfloat162(q, p)).y);
}
