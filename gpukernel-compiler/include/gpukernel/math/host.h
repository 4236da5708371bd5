// The host's side of the maths functions that CUDA adds to the C library. They compute in long double.
#pragma once

#include <gpukernel/math/special.h>

namespace __gk {
namespace host {

typedef long double wide;
constexpr wide pi = 3.14159265358979323846264338327950288L, root_two = 1.41421356237309504880168872420969808L;

wide j0(wide) __asm__("j0l");
wide j1(wide) __asm__("j1l");
wide y0(wide) __asm__("y0l");
wide y1(wide) __asm__("y1l");

inline wide rsqrt(wide x) { return 1 / __builtin_sqrtl(x); }
inline wide rcbrt(wide x) { return 1 / __builtin_cbrtl(x); }
inline wide exp10(wide x) { return __builtin_powl(10, x); }

// The argument is reduced exactly, to within a half of zero.
inline wide sinpi(wide x) {
    wide turn = __builtin_remainderl(x, 2), near = __builtin_fabsl(turn) > 0.5L ? __builtin_copysignl(1, turn) - turn : turn;
    return near == 0 ? __builtin_copysignl(0, x) : __builtin_sinl(pi * near);
}
inline wide cospi(wide x) { return __builtin_sinl(pi * (0.5L - __builtin_fabsl(__builtin_remainderl(x, 2)))); }

inline wide erfcx(wide x) {
    if (x < 100) return __builtin_expl(x * x) * __builtin_erfcl(x);
    wide u = 1 / (2 * x * x);
    return (1 - u * (1 - 3 * u * (1 - 5 * u * (1 - 7 * u)))) / (x * __builtin_sqrtl(pi));
}

// Newton's method. erf is concave from 0 on, and so is the logarithm of erfc, so neither can go astray.
inline wide erfinv_near(wide y) {
    wide x = y;
    for (int step = 0; step < 8; step++) x -= (__builtin_erfl(x) - y) * __builtin_expl(x * x) * __builtin_sqrtl(pi) / 2;
    return y == 0 ? y : x;
}
inline wide erfcinv_far(wide y) {
    wide x = __builtin_sqrtl(-__builtin_logl(y));
    for (int step = 0; step < 10 && y != 0; step++) x += __builtin_logl(__builtin_erfcl(x) / y) * erfcx(x) * __builtin_sqrtl(pi) / 2;
    return x;
}
inline wide erfinv(wide y) { return y > 0.5L ? erfcinv_far(1 - y) : y < -0.5L ? -erfcinv_far(1 + y) : erfinv_near(y); }
inline wide erfcinv(wide y) { return y < 0.5L ? erfcinv_far(y) : erfinv(1 - y); }
inline wide normcdf(wide x) { return __builtin_erfcl(-x / root_two) / 2; }
inline wide normcdfinv(wide p) { return 0 - root_two * erfcinv(2 * p); }

// Every term of the power series has one sign.
inline wide cyl_bessel_i(int order, wide x) {
    wide term = order ? x / 2 : 1, sum = term;
    for (int k = 1; __builtin_fabsl(term) > __builtin_fabsl(sum) * 1e-20L; k++) sum += term *= x * x / (4.0L * k * (k + order));
    return sum;
}
inline wide cyl_bessel_i0(wide x) { return cyl_bessel_i(0, x); }
inline wide cyl_bessel_i1(wide x) { return cyl_bessel_i(1, x); }

inline wide sin(wide x) { return __builtin_sinl(x); }
inline wide cos(wide x) { return __builtin_cosl(x); }

}  // namespace host
}  // namespace __gk

#define __GK_DEFINE(name)                                                   \
    template <int> double name(double x) { return __gk::host::name(x); }    \
    template <int> float name(float x) { return __gk::host::name(x); }      \
    template <int> float name##f(float x) { return __gk::host::name(x); }
__GK_DEFINE(rsqrt) __GK_DEFINE(rcbrt) __GK_DEFINE(exp10) __GK_DEFINE(sinpi) __GK_DEFINE(cospi)
__GK_DEFINE(erfinv) __GK_DEFINE(erfcinv) __GK_DEFINE(erfcx) __GK_DEFINE(normcdf) __GK_DEFINE(normcdfinv)
__GK_DEFINE(j0) __GK_DEFINE(j1) __GK_DEFINE(y0) __GK_DEFINE(y1) __GK_DEFINE(cyl_bessel_i0) __GK_DEFINE(cyl_bessel_i1)
#undef __GK_DEFINE

#define __GK_DEFINE(name, T, sine, cosine) \
    template <int> void name(T x, T* s, T* c) { *s = __gk::host::sine(x), *c = __gk::host::cosine(x); }
__GK_DEFINE(sincos, double, sin, cos) __GK_DEFINE(sincos, float, sin, cos) __GK_DEFINE(sincosf, float, sin, cos)
__GK_DEFINE(sincospi, double, sinpi, cospi) __GK_DEFINE(sincospi, float, sinpi, cospi) __GK_DEFINE(sincospif, float, sinpi, cospi)
#undef __GK_DEFINE
