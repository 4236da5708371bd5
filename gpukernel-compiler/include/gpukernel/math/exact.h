// The maths functions whose result is exact or correctly rounded.
#pragma once

#include <gpukernel/math/support.h>

__GK_UNARY(fabs, __builtin_fabsf, __builtin_fabs)
__GK_UNARY(floor, __builtin_floorf, __builtin_floor)
__GK_UNARY(ceil, __builtin_ceilf, __builtin_ceil)
__GK_UNARY(trunc, __builtin_truncf, __builtin_trunc)
__GK_UNARY(round, __builtin_roundf, __builtin_round)
__GK_UNARY(rint, __builtin_rintf, __builtin_rint)
__GK_UNARY(nearbyint, __builtin_rintf, __builtin_rint)
__GK_BINARY(copysign, __builtin_copysignf, __builtin_copysign)

namespace __gk {
__GK_OPENCL(float, min_f32, (float, float), gk_ordered_min_f32);
__GK_OPENCL(double, min_f64, (double, double), gk_ordered_min_f64);
__GK_OPENCL(float, max_f32, (float, float), gk_ordered_max_f32);
__GK_OPENCL(double, max_f64, (double, double), gk_ordered_max_f64);
#ifndef __CUDA_ARCH__
inline float min_f32(float x, float y) { return __builtin_fminf(x, y); }
inline double min_f64(double x, double y) { return __builtin_fmin(x, y); }
inline float max_f32(float x, float y) { return __builtin_fmaxf(x, y); }
inline double max_f64(double x, double y) { return __builtin_fmax(x, y); }
#endif
}  // namespace __gk
__GK_BINARY(fmin, __gk::min_f32, __gk::min_f64)
__GK_BINARY(fmax, __gk::max_f32, __gk::max_f64)

__GK_DEVICE double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
__GK_DEVICE float fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
__GK_DEVICE float fma(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
template <class A, class B, class C> __GK_DEVICE __gk::promoted<A, B, C> fma(A x, B y, C z) {
    return __builtin_fma(x, y, z);
}

namespace __gk {

__GK_OPENCL(float, fmod_f32, (float, float), gk_modulo);
__GK_OPENCL(double, fmod_f64, (double, double), fmod);
__GK_DEVICE float modulo(float x, float y) { return fmod_f32(x, y); }
__GK_DEVICE double modulo(double x, double y) { return fmod_f64(x, y); }

// Correctly rounded even under fast maths.
__GK_DEVICE float square_root(float x) { return __builtin_sqrtf(x); }
__GK_DEVICE double square_root(double x) { return __builtin_sqrt(x); }

__GK_DEVICE float scale(float x, int n) { return __builtin_ldexpf(x, n); }
__GK_DEVICE double scale(double x, int n) { return __builtin_ldexp(x, n); }

template <class T> __GK_DEVICE T scale_long(T x, long n) {
    return scale(x, int(n < -9999 ? -9999 : n > 9999 ? 9999 : n));
}

template <class T> __GK_DEVICE T split_exponent(T x, int* exponent) {
    typedef typename format<T>::bits Bits;
    const int digits = format<T>::digits, bias = format<T>::bias;
    const Bits field = Bits(2 * bias + 1) << (digits - 1);
    bool denormal = (to_bits(x) & field) == 0;
    Bits normal = to_bits(denormal ? x * T(Bits(1) << digits) : x);
    int power = int((normal & field) >> (digits - 1)) - (bias - 1) - (denormal ? digits : 0);
    *exponent = is_finite_nonzero(x) ? power : 0;
    return is_finite_nonzero(x) ? from_bits<T>((normal & ~field) | to_bits(T(0.5))) : x;
}

template <class T> __GK_DEVICE T split_fraction(T x, T* whole) {
    *whole = trunc(x);
    return copysign(__builtin_isinf(x) ? T(0) : x - trunc(x), x);
}

template <class T> __GK_DEVICE int integer_exponent(T x) {
    int exponent;
    split_exponent(x, &exponent);
    return is_finite_nonzero(x) ? exponent - 1 : __builtin_isinf(x) ? __INT_MAX__ : -__INT_MAX__ - 1;
}

template <class T> __GK_DEVICE T float_exponent(T x) {
    return is_finite_nonzero(x) ? T(integer_exponent(x)) : x == 0 ? -infinity<T>() : fabs(x);
}

template <class T> __GK_DEVICE T next_after(T x, T y) {
    if (x != x || y != y) return x + y;
    if (x == y) return y;
    if (x == 0) return copysign(from_bits<T>(1), y);
    return from_bits<T>((x < y) == (x > 0) ? to_bits(x) + 1 : to_bits(x) - 1);
}

template <class T> __GK_DEVICE T positive_difference(T x, T y) { return x <= y ? T(0) : x - y; }

// The IEEE remainder, and the three low bits of the quotient with its sign.
template <class T> __GK_DEVICE T remainder_quotient(T x, T y, int* quotient) {
#pragma clang fp contract(off)
    T divisor = fabs(y), rest = modulo(fabs(x), 8 * divisor);
    int low = 0;
    if (rest >= 4 * divisor) rest -= 4 * divisor, low += 4;
    if (rest >= 2 * divisor) rest -= 2 * divisor, low += 2;
    if (rest >= divisor) rest -= divisor, low += 1;
    if (2 * rest > divisor || (2 * rest == divisor && rest <= divisor - rest && (low & 1))) rest -= divisor, low += 1;
    *quotient = (x < 0) != (y < 0) ? -(low & 7) : low & 7;
    return __builtin_signbit(x) ? -rest : rest;
}

template <class T> __GK_DEVICE T ieee_remainder(T x, T y) {
    int quotient;
    return remainder_quotient(x, y, &quotient);
}

// A cast to an integer saturates, and treats NaN as the hardware does.
template <class T> __GK_DEVICE long long nearest_even_integer(T x) { return rint(x); }
template <class T> __GK_DEVICE long long nearest_away_integer(T x) { return round(x); }

}  // namespace __gk

__GK_UNARY(logb, __gk::float_exponent, __gk::float_exponent)
__GK_UNARY_TO(int, int, ilogb, __gk::integer_exponent, __gk::integer_exponent)
__GK_UNARY_TO(long, long, lrint, __gk::nearest_even_integer, __gk::nearest_even_integer)
__GK_UNARY_TO(long, long, lround, __gk::nearest_away_integer, __gk::nearest_away_integer)
__GK_UNARY_TO(long long, long long, llrint, __gk::nearest_even_integer, __gk::nearest_even_integer)
__GK_UNARY_TO(long long, long long, llround, __gk::nearest_away_integer, __gk::nearest_away_integer)
__GK_BINARY(fdim, __gk::positive_difference, __gk::positive_difference)
__GK_BINARY(fmod, __gk::modulo, __gk::modulo)
__GK_BINARY(remainder, __gk::ieee_remainder, __gk::ieee_remainder)
__GK_BINARY(nextafter, __gk::next_after, __gk::next_after)

#define __GK_WITH_SECOND(name, Second, function)                                            \
    __GK_DEVICE double name(double x, Second y) { return function(x, y); }                  \
    __GK_DEVICE float name##f(float x, Second y) { return function(x, y); }                 \
    __GK_DEVICE float name(float x, Second y) { return function(x, y); }                    \
    template <class T> __GK_DEVICE __gk::if_integer<T, double> name(T x, Second y) { return function(double(x), y); }
__GK_WITH_SECOND(ldexp, int, __gk::scale)
__GK_WITH_SECOND(scalbn, int, __gk::scale)
__GK_WITH_SECOND(scalbln, long, __gk::scale_long)
__GK_WITH_SECOND(frexp, int*, __gk::split_exponent)
#undef __GK_WITH_SECOND

__GK_DEVICE double modf(double x, double* whole) { return __gk::split_fraction(x, whole); }
__GK_DEVICE float modff(float x, float* whole) { return __gk::split_fraction(x, whole); }
__GK_DEVICE float modf(float x, float* whole) { return __gk::split_fraction(x, whole); }

__GK_DEVICE double remquo(double x, double y, int* quotient) { return __gk::remainder_quotient(x, y, quotient); }
__GK_DEVICE float remquof(float x, float y, int* quotient) { return __gk::remainder_quotient(x, y, quotient); }
__GK_DEVICE float remquo(float x, float y, int* quotient) { return __gk::remainder_quotient(x, y, quotient); }
template <class A, class B> __GK_DEVICE __gk::promoted<A, B> remquo(A x, B y, int* quotient) {
    return __gk::remainder_quotient<double>(x, y, quotient);
}

__GK_DEVICE float nanf(const char*) { return __gk::from_bits<float>(0x7fffffff); }
__GK_DEVICE double nan(const char*) { return __gk::from_bits<double>(0xfff8000000000000); }

// isnan and its kin need no device overloads: <cmath>'s are constexpr.
__GK_DEVICE int __isnanf(float x) { return __builtin_isnan(x); }
__GK_DEVICE int __isnan(double x) { return __builtin_isnan(x); }
__GK_DEVICE int __isinff(float x) { return __builtin_isinf(x); }
__GK_DEVICE int __isinf(double x) { return __builtin_isinf(x); }
__GK_DEVICE int __finitef(float x) { return __builtin_isfinite(x); }
__GK_DEVICE int __finite(double x) { return __builtin_isfinite(x); }
__GK_DEVICE int __signbitf(float x) { return __builtin_signbit(x); }
__GK_DEVICE int __signbit(double x) { return __builtin_signbit(x); }

// The most negative integer is its own absolute value, as on the hardware.
__GK_DEVICE int abs(int x) { return __builtin_elementwise_abs(x); }
__GK_DEVICE long abs(long x) { return __builtin_elementwise_abs(x); }
__GK_DEVICE long long abs(long long x) { return __builtin_elementwise_abs(x); }
__GK_DEVICE long labs(long x) { return abs(x); }
__GK_DEVICE long long llabs(long long x) { return abs(x); }
__GK_DEVICE float abs(float x) { return __builtin_fabsf(x); }
__GK_DEVICE double abs(double x) { return __builtin_fabs(x); }

// Templates, so that a program may define its own min and max of the same signature.
#define __GK_EXTREME(name, builtin, Result, A, B) \
    template <int = 0> __GK_HOST_DEVICE Result name(A x, B y) { return builtin((Result)x, (Result)y); }
#define __GK_INTEGER_EXTREME(name, T)                                                       \
    __GK_EXTREME(name, __builtin_elementwise_##name, T, T, T)                               \
    __GK_EXTREME(name, __builtin_elementwise_##name, unsigned T, unsigned T, unsigned T)    \
    __GK_EXTREME(name, __builtin_elementwise_##name, unsigned T, T, unsigned T)             \
    __GK_EXTREME(name, __builtin_elementwise_##name, unsigned T, unsigned T, T)
#define __GK_EXTREMES(name)                                                                 \
    __GK_INTEGER_EXTREME(name, int)                                                         \
    __GK_INTEGER_EXTREME(name, long)                                                        \
    __GK_INTEGER_EXTREME(name, long long)                                                   \
    __GK_EXTREME(name, __gk::name##_f32, float, float, float)                               \
    __GK_EXTREME(name, __gk::name##_f64, double, double, double)                            \
    __GK_EXTREME(name, __gk::name##_f64, double, float, double)                             \
    __GK_EXTREME(name, __gk::name##_f64, double, double, float)                             \
    __GK_EXTREME(u##name, name, unsigned, unsigned, unsigned)                               \
    __GK_EXTREME(ll##name, name, long long, long long, long long)                           \
    __GK_EXTREME(ull##name, name, unsigned long long, unsigned long long, unsigned long long)
__GK_EXTREMES(min)
__GK_EXTREMES(max)
#undef __GK_EXTREMES
#undef __GK_INTEGER_EXTREME
#undef __GK_EXTREME
