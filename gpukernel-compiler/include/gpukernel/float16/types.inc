// Part of family.inc: the types, and the operations on their bits that the prelude or host.h provides.

#define __GK_PRIMITIVE(operation) __GK_NAME(__gk_, _##operation)

#define __GK_EXPANDED(...) __GK_OPENCL(__VA_ARGS__);
#define __GK_DECLARE(result, operation, ...) \
    __GK_EXPANDED(result, __GK_PRIMITIVE(operation), (__VA_ARGS__), __GK_NAME(gk_, _##operation))
#define __GK_DECLARE_BINARY(operation)                                      \
    __GK_DECLARE(unsigned short, operation, unsigned short, unsigned short) \
    __GK_DECLARE(unsigned, operation##2, unsigned, unsigned)

__GK_DECLARE(float, to_float, unsigned short)
__GK_DECLARE(unsigned short, from_float, float)
__GK_DECLARE(unsigned, from_floats, float, float)
__GK_DECLARE(unsigned short, fma, unsigned short, unsigned short, unsigned short)
__GK_DECLARE(unsigned, fma2, unsigned, unsigned, unsigned)
__GK_DECLARE_BINARY(add)
__GK_DECLARE_BINARY(sub)
__GK_DECLARE_BINARY(mul)
__GK_DECLARE_BINARY(max)
__GK_DECLARE_BINARY(min)

#undef __GK_EXPANDED
#undef __GK_DECLARE
#undef __GK_DECLARE_BINARY

#ifndef __CUDA_ARCH__
#define __GK_FORMAT __gk::__GK_NAME(format_, )
#define __GK_DEFINE_BINARY(operation)                                                                                   \
    inline unsigned short __GK_PRIMITIVE(operation)(unsigned short a, unsigned short b) { return __GK_FORMAT::operation(a, b); } \
    inline unsigned __GK_PRIMITIVE(operation##2)(unsigned a, unsigned b) {                                              \
        return __GK_FORMAT::operation(a, b) | unsigned(__GK_FORMAT::operation(a >> 16, b >> 16)) << 16;                 \
    }
inline float __GK_PRIMITIVE(to_float)(unsigned short a) { return __GK_FORMAT::to_float(a); }
inline unsigned short __GK_PRIMITIVE(from_float)(float a) { return __GK_FORMAT::from_float(a); }
inline unsigned __GK_PRIMITIVE(from_floats)(float a, float b) {
    return __GK_FORMAT::from_float(a) | unsigned(__GK_FORMAT::from_float(b)) << 16;
}
inline unsigned short __GK_PRIMITIVE(fma)(unsigned short a, unsigned short b, unsigned short c) { return __GK_FORMAT::fma(a, b, c); }
inline unsigned __GK_PRIMITIVE(fma2)(unsigned a, unsigned b, unsigned c) {
    return __GK_FORMAT::fma(a, b, c) | unsigned(__GK_FORMAT::fma(a >> 16, b >> 16, c >> 16)) << 16;
}
__GK_DEFINE_BINARY(add) __GK_DEFINE_BINARY(sub) __GK_DEFINE_BINARY(mul) __GK_DEFINE_BINARY(max) __GK_DEFINE_BINARY(min)
#undef __GK_DEFINE_BINARY
#undef __GK_FORMAT
#endif

struct __align__(2) __GK_RAW {
    unsigned short x;
};

struct __align__(4) __GK_RAW2 {
    unsigned short x, y;
};

struct __GK_OTHER;

// Each row: a C++ type, and its name in the conversion functions.
#define __GK_INTEGERS(X)                                                           \
    X(short, short) X(unsigned short, ushort) X(int, int) X(unsigned, uint)        \
    X(long, ll) X(unsigned long, ull) X(long long, ll) X(unsigned long long, ull)

// Members that take a raw form are templates, so that a braced list gives values and not bits.
struct __align__(2) __GK_T {
    unsigned short __x;

    __GK_T() = default;
    __GK_HOST_DEVICE constexpr __GK_T(const __GK_RAW& raw) : __x(raw.x) {}
    template <class = void> __GK_HOST_DEVICE __GK_T& operator=(const __GK_RAW& raw) { __x = raw.x; return *this; }
    template <class = void> __GK_HOST_DEVICE volatile __GK_T& operator=(const __GK_RAW& raw) volatile { __x = raw.x; return *this; }
    template <class = void> __GK_HOST_DEVICE volatile __GK_T& operator=(const volatile __GK_RAW& raw) volatile { __x = raw.x; return *this; }
    __GK_HOST_DEVICE operator __GK_RAW() const { return {__x}; }
    __GK_HOST_DEVICE operator __GK_RAW() const volatile { return {__x}; }

#if __GK_CONVERSIONS
#define __GK_FROM(T)                   \
    __GK_HOST_DEVICE __GK_T(T value);  \
    __GK_HOST_DEVICE __GK_T& operator=(T value) { __x = __GK_T(value).__x; return *this; }
#define __GK_FROM_AND_TO(T, name) __GK_FROM(T) __GK_HOST_DEVICE operator T() const;
    __GK_INTEGERS(__GK_FROM_AND_TO)
    __GK_FROM_AND_TO(float, float)
    __GK_FROM(double)
#undef __GK_FROM
#undef __GK_FROM_AND_TO
    __GK_HOST_DEVICE explicit __GK_T(__GK_OTHER value);
    __GK_HOST_DEVICE operator char() const;
    __GK_HOST_DEVICE operator signed char() const;
    __GK_HOST_DEVICE operator unsigned char() const;
    __GK_HOST_DEVICE constexpr operator bool() const { return (__x & 0x7fff) != 0; }
#endif
};

struct __align__(4) __GK_T2 {
    __GK_T x, y;

    __GK_T2() = default;
    __GK_T2(const __GK_T2&) = default;
    __GK_HOST_DEVICE constexpr __GK_T2(const __GK_T& x, const __GK_T& y) : x(x), y(y) {}
    template <class = void>
    __GK_HOST_DEVICE constexpr __GK_T2(const __GK_RAW2& raw) : x(__GK_RAW{raw.x}), y(__GK_RAW{raw.y}) {}
    // A memberwise copy would reach memory as two 16-bit stores.
    __GK_HOST_DEVICE __GK_T2& operator=(const __GK_T2& other) {
        *(__gk::aliasing_word*)this = *(const __gk::aliasing_word*)&other;
        return *this;
    }
    template <class = void> __GK_HOST_DEVICE __GK_T2& operator=(const __GK_RAW2& raw) { return *this = __GK_T2(raw); }
    __GK_HOST_DEVICE operator __GK_RAW2() const { return {x.__x, y.__x}; }
};

__GK_HOST_DEVICE unsigned short __gk_bits(__GK_T a) { return a.__x; }
__GK_HOST_DEVICE unsigned __gk_bits(__GK_T2 a) { return *(const __gk::aliasing_word*)&a; }

// A value from its bits.
#define __GK_SCALAR __GK_NAME(__ushort_as_, )
#define __GK_PAIR __GK_PRIMITIVE(pair)

__GK_HOST_DEVICE __GK_T __GK_SCALAR(unsigned short bits) { return __GK_RAW{bits}; }
__GK_HOST_DEVICE __GK_T2 __GK_PAIR(unsigned bits) { return __GK_RAW2{(unsigned short)bits, (unsigned short)(bits >> 16)}; }
