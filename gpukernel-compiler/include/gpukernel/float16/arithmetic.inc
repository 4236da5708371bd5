// Part of family.inc: comparisons, arithmetic, operators and maths.
//
// A function that only later CUDA versions or GPUs have is a template, so that a program's own
// definition of it takes precedence.

__GK_HOST_DEVICE bool __hisnan(__GK_T a) { return (a.__x & 0x7fff) > __GK_INFINITY; }
__GK_HOST_DEVICE int __hisinf(__GK_T a) { return (a.__x & 0x7fff) != __GK_INFINITY ? 0 : a.__x >> 15 ? -1 : 1; }

// The pair that holds 1 where a condition is true and 0 where it is not.
#define __GK_TRUTH(x, y) __GK_PAIR(unsigned(x) * __GK_ONE | unsigned(y) * __GK_ONE << 16)

__GK_HOST_DEVICE __GK_T2 __hisnan2(__GK_T2 a) { return __GK_TRUTH(__hisnan(a.x), __hisnan(a.y)); }

#define __GK_COMPARISON(name, test)                                                   \
    __GK_HOST_DEVICE bool __h##name(__GK_T a, __GK_T b) {                             \
        float x = __GK_WIDEN(a), y = __GK_WIDEN(b);                                   \
        return test;                                                                  \
    }                                                                                 \
    __GK_HOST_DEVICE bool __hb##name##2(__GK_T2 a, __GK_T2 b) {                       \
        return __h##name(a.x, b.x) && __h##name(a.y, b.y);                            \
    }                                                                                 \
    __GK_HOST_DEVICE __GK_T2 __h##name##2(__GK_T2 a, __GK_T2 b) {                     \
        return __GK_TRUTH(__h##name(a.x, b.x), __h##name(a.y, b.y));                  \
    }                                                                                 \
    template <class = void> __GK_HOST_DEVICE unsigned __h##name##2_mask(__GK_T2 a, __GK_T2 b) { \
        return __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u;     \
    }

__GK_COMPARISON(eq, x == y)
__GK_COMPARISON(ne, __builtin_islessgreater(x, y))
__GK_COMPARISON(lt, x < y)
__GK_COMPARISON(le, x <= y)
__GK_COMPARISON(gt, x > y)
__GK_COMPARISON(ge, x >= y)
__GK_COMPARISON(equ, !__builtin_islessgreater(x, y))
__GK_COMPARISON(neu, x != y)
__GK_COMPARISON(ltu, !(x >= y))
__GK_COMPARISON(leu, !(x > y))
__GK_COMPARISON(gtu, !(x <= y))
__GK_COMPARISON(geu, !(x < y))

#undef __GK_COMPARISON
#undef __GK_TRUTH

// The arithmetic of the type T, whose functions carry the suffix `n` and which `make` builds from
// bits. `each` spreads a constant over its elements. The _rn forms go through fma, which the
// driver cannot fuse any further.
#define __GK_FROM_PRELUDE(T, n, make, name) \
    __GK_HOST_DEVICE T __h##name##n(T a, T b) { return make(__GK_PRIMITIVE(name##n)(__gk_bits(a), __gk_bits(b))); }
#define __GK_ARITHMETIC(T, n, make, each)                                                                \
    __GK_FROM_PRELUDE(T, n, make, add)                                                                         \
    __GK_FROM_PRELUDE(T, n, make, sub)                                                                         \
    __GK_FROM_PRELUDE(T, n, make, mul)                                                                         \
    template <class = void> __GK_FROM_PRELUDE(T, n, make, max)                                                 \
    template <class = void> __GK_FROM_PRELUDE(T, n, make, min)                                                 \
    __GK_HOST_DEVICE T __hfma##n(T a, T b, T c) {                                                        \
        return make(__GK_PRIMITIVE(fma##n)(__gk_bits(a), __gk_bits(b), __gk_bits(c)));                   \
    }                                                                                                    \
    __GK_HOST_DEVICE T __hneg##n(T a) { return make(__gk_bits(a) ^ 0x8000 * each); }                     \
    __GK_HOST_DEVICE T __habs##n(T a) { return make(__gk_bits(a) & 0x7fff * each); }                     \
    __GK_HOST_DEVICE T __hadd##n##_rn(T a, T b) { return __hfma##n(a, make(__GK_ONE * each), b); }       \
    __GK_HOST_DEVICE T __hsub##n##_rn(T a, T b) { return __hadd##n##_rn(a, __hneg##n(b)); }              \
    __GK_HOST_DEVICE T __hmul##n##_rn(T a, T b) { return __hfma##n(a, b, make(0x8000 * each)); }         \
    __GK_HOST_DEVICE T __gk_saturate(T a) { return __hmin##n(__hmax##n(a, make(0)), make(__GK_ONE * each)); } \
    __GK_HOST_DEVICE T __hadd##n##_sat(T a, T b) { return __gk_saturate(__hadd##n(a, b)); }              \
    __GK_HOST_DEVICE T __hsub##n##_sat(T a, T b) { return __gk_saturate(__hsub##n(a, b)); }              \
    __GK_HOST_DEVICE T __hmul##n##_sat(T a, T b) { return __gk_saturate(__hmul##n(a, b)); }              \
    __GK_HOST_DEVICE T __hfma##n##_sat(T a, T b, T c) { return __gk_saturate(__hfma##n(a, b, c)); }

__GK_ARITHMETIC(__GK_T, , __GK_SCALAR, 1u)
__GK_ARITHMETIC(__GK_T2, 2, __GK_PAIR, 0x10001u)

#undef __GK_ARITHMETIC
#undef __GK_FROM_PRELUDE

__GK_HOST_DEVICE __GK_T __hdiv(__GK_T a, __GK_T b) { return __GK_NARROW(__GK_WIDEN(a) / __GK_WIDEN(b)); }
__GK_HOST_DEVICE __GK_T2 __h2div(__GK_T2 a, __GK_T2 b) { return {__hdiv(a.x, b.x), __hdiv(a.y, b.y)}; }

#define __GK_PROPAGATING_NAN(name)                                                         \
    template <class = void> __GK_HOST_DEVICE __GK_T name##_nan(__GK_T a, __GK_T b) {       \
        return __GK_SCALAR(__hisnan(a) || __hisnan(b) ? 0x7fff : name(a, b).__x);          \
    }                                                                                      \
    template <class = void> __GK_HOST_DEVICE __GK_T2 name##2_nan(__GK_T2 a, __GK_T2 b) {   \
        return {name##_nan<>(a.x, b.x), name##_nan<>(a.y, b.y)};                           \
    }

__GK_PROPAGATING_NAN(__hmax)
__GK_PROPAGATING_NAN(__hmin)

#undef __GK_PROPAGATING_NAN

template <class = void> __GK_HOST_DEVICE __GK_T __hfma_relu(__GK_T a, __GK_T b, __GK_T c) {
    return __hmax_nan<>(__hfma(a, b, c), __GK_SCALAR(0));
}

template <class = void> __GK_HOST_DEVICE __GK_T2 __hfma2_relu(__GK_T2 a, __GK_T2 b, __GK_T2 c) {
    return __hmax2_nan<>(__hfma2(a, b, c), __GK_PAIR(0));
}

// a * b + c on complex numbers.
__GK_HOST_DEVICE __GK_T2 __hcmadd(__GK_T2 a, __GK_T2 b, __GK_T2 c) {
    return __hfma2(__GK_T2(__hneg(a.y), a.y), __lowhigh2highlow(b), __hfma2(__GK_BROADCAST(a.x), b, c));
}

#define __GK_OPERATOR(T, op, function)                                                \
    __GK_HOST_DEVICE T operator op(const T& a, const T& b) { return function(a, b); } \
    __GK_HOST_DEVICE T& operator op##=(T& a, const T& b) { return a = function(a, b); }
#define __GK_STEP(T, op, function, one)                                \
    __GK_HOST_DEVICE T& operator op(T& a) { return a = function(a, one); } \
    __GK_HOST_DEVICE T operator op(T& a, int) { T before = a; op a; return before; }
#define __GK_RELATION(T, op, function) \
    __GK_HOST_DEVICE bool operator op(const T& a, const T& b) { return function(a, b); }
#define __GK_ALL_OPERATORS(T, n, both, divide, one)                  \
    __GK_OPERATOR(T, +, __hadd##n)                                   \
    __GK_OPERATOR(T, -, __hsub##n)                                   \
    __GK_OPERATOR(T, *, __hmul##n)                                   \
    __GK_OPERATOR(T, /, divide)                                      \
    __GK_STEP(T, ++, __hadd##n, one)                                 \
    __GK_STEP(T, --, __hsub##n, one)                                 \
    __GK_RELATION(T, ==, both##eq##n)                                \
    __GK_RELATION(T, !=, both##neu##n)                               \
    __GK_RELATION(T, <, both##lt##n)                                 \
    __GK_RELATION(T, <=, both##le##n)                                \
    __GK_RELATION(T, >, both##gt##n)                                 \
    __GK_RELATION(T, >=, both##ge##n)                                \
    __GK_HOST_DEVICE T operator+(const T& a) { return a; }           \
    __GK_HOST_DEVICE T operator-(const T& a) { return __hneg##n(a); }

#if __GK_OPERATORS
__GK_ALL_OPERATORS(__GK_T, , __h, __hdiv, __GK_SCALAR(__GK_ONE))
#endif
#if __GK_PAIR_OPERATORS
__GK_ALL_OPERATORS(__GK_T2, 2, __hb, __h2div, __GK_PAIR(__GK_ONE * 0x10001u))
#endif

#undef __GK_OPERATOR
#undef __GK_STEP
#undef __GK_RELATION
#undef __GK_ALL_OPERATORS

#ifdef __CUDA__
#define __GK_MATHS(prefix, name, result)                                           \
    prefix __GK_HOST_DEVICE __GK_T h##name(__GK_T a) {                             \
        float x = __GK_WIDEN(a);                                                   \
        return __GK_NARROW(result);                                                \
    }                                                                              \
    prefix __GK_HOST_DEVICE __GK_T2 h2##name(__GK_T2 a) { return {h##name(a.x), h##name(a.y)}; }

__GK_MATHS(, ceil, ceilf(x))
__GK_MATHS(, floor, floorf(x))
__GK_MATHS(, rint, rintf(x))
__GK_MATHS(, trunc, truncf(x))
__GK_MATHS(, sqrt, sqrtf(x))
__GK_MATHS(, rsqrt, rsqrtf(x))
__GK_MATHS(, rcp, 1.0f / x)
__GK_MATHS(, exp, expf(x))
__GK_MATHS(, exp2, exp2f(x))
__GK_MATHS(, exp10, exp10f(x))
__GK_MATHS(, log, logf(x))
__GK_MATHS(, log2, log2f(x))
__GK_MATHS(, log10, log10f(x))
__GK_MATHS(, sin, sinf(x))
__GK_MATHS(, cos, cosf(x))
__GK_MATHS(template <class = void>, tanh, tanhf(x))
__GK_MATHS(template <class = void>, tanh_approx, tanhf(x))

#undef __GK_MATHS
#endif
