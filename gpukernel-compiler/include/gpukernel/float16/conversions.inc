// Part of family.inc: conversions, and moving values into and out of pairs.

#define __GK_WIDEN __GK_NAME(__, 2float)
#define __GK_NARROW __GK_NAME(__float2, )

__GK_HOST_DEVICE unsigned short __GK_NAME(__, _as_ushort)(__GK_T a) { return a.__x; }
__GK_HOST_DEVICE short __GK_NAME(__, _as_short)(__GK_T a) { return a.__x; }
__GK_HOST_DEVICE __GK_T __GK_NAME(__short_as_, )(short bits) { return __GK_SCALAR(bits); }

__GK_HOST_DEVICE float __GK_WIDEN(__GK_T a) { return __GK_PRIMITIVE(to_float)(a.__x); }
__GK_HOST_DEVICE __GK_T __GK_NARROW(float a) { return __GK_SCALAR(__GK_PRIMITIVE(from_float)(a)); }
__GK_HOST_DEVICE __GK_T __GK_NAME(__double2, )(double a) { return __GK_NARROW(__gk::float_to_odd(a)); }

// A directed rounding is the nearest value or its neighbour, and neighbours differ by one in their bits.
__GK_HOST_DEVICE __GK_T __GK_PRIMITIVE(directed)(float a, bool away_from_zero) {
    __GK_T nearest = __GK_NARROW(a);
    float got = __builtin_fabsf(__GK_WIDEN(nearest)), exact = __builtin_fabsf(a);
    return __GK_SCALAR(away_from_zero ? nearest.__x + (got < exact) : nearest.__x - (got > exact));
}

__GK_HOST_DEVICE __GK_T __GK_NAME(__float2, _rn)(float a) { return __GK_NARROW(a); }
__GK_HOST_DEVICE __GK_T __GK_NAME(__float2, _rz)(float a) { return __GK_PRIMITIVE(directed)(a, false); }
__GK_HOST_DEVICE __GK_T __GK_NAME(__float2, _ru)(float a) { return __GK_PRIMITIVE(directed)(a, a > 0); }
__GK_HOST_DEVICE __GK_T __GK_NAME(__float2, _rd)(float a) { return __GK_PRIMITIVE(directed)(a, a < 0); }

#define __GK_FROM_INTEGER(T, name, mode) \
    __GK_HOST_DEVICE __GK_T __GK_NAME(__##name##2, mode)(T a) { return __GK_NAME(__float2, mode)(__gk::float_to_odd(a)); }
#define __GK_WIDE_INTEGER(T, name, mode) \
    __GK_FROM_INTEGER(T, name, mode)     \
    __GK_HOST_DEVICE T __GK_NAME(__, 2##name##mode)(__GK_T a) { return __GK_ROUND_TO(T, name, mode, __GK_WIDEN(a)); }
#define __GK_TO_NARROW_INTEGER(T, name, mode, low, high)                    \
    __GK_HOST_DEVICE T __GK_NAME(__, 2##name##mode)(__GK_T a) {             \
        return __gk::clamp(__GK_ROUND_TO(int, int, mode, __GK_WIDEN(a)), low, high); \
    }
#define __GK_INTEGER_CONVERSIONS(mode)                               \
    __GK_WIDE_INTEGER(int, int, mode)                                \
    __GK_WIDE_INTEGER(unsigned, uint, mode)                          \
    __GK_WIDE_INTEGER(long long, ll, mode)                           \
    __GK_WIDE_INTEGER(unsigned long long, ull, mode)                 \
    __GK_FROM_INTEGER(short, short, mode)                            \
    __GK_FROM_INTEGER(unsigned short, ushort, mode)                  \
    __GK_TO_NARROW_INTEGER(short, short, mode, -32768, 32767)        \
    __GK_TO_NARROW_INTEGER(unsigned short, ushort, mode, 0, 65535)

__GK_INTEGER_CONVERSIONS(_rn)
__GK_INTEGER_CONVERSIONS(_rz)
__GK_INTEGER_CONVERSIONS(_ru)
__GK_INTEGER_CONVERSIONS(_rd)
__GK_TO_NARROW_INTEGER(signed char, char, _rz, -128, 127)
__GK_TO_NARROW_INTEGER(unsigned char, uchar, _rz, 0, 255)

#undef __GK_FROM_INTEGER
#undef __GK_WIDE_INTEGER
#undef __GK_TO_NARROW_INTEGER
#undef __GK_INTEGER_CONVERSIONS

#if __GK_CONVERSIONS
#define __GK_TO(T, name) __GK_HOST_DEVICE __GK_T::operator T() const { return __GK_NAME(__, 2##name##_rz)(*this); }
#define __GK_FROM_AND_TO(T, name) \
    __GK_TO(T, name)              \
    __GK_HOST_DEVICE __GK_T::__GK_T(T value) : __x(__GK_NAME(__##name##2, _rn)(value).__x) {}
__GK_INTEGERS(__GK_FROM_AND_TO)
__GK_TO(char, char)
__GK_TO(signed char, char)
__GK_TO(unsigned char, uchar)
#undef __GK_TO
#undef __GK_FROM_AND_TO
__GK_HOST_DEVICE __GK_T::__GK_T(float value) : __x(__GK_NARROW(value).__x) {}
__GK_HOST_DEVICE __GK_T::__GK_T(double value) : __x(__GK_NAME(__double2, )(value).__x) {}
__GK_HOST_DEVICE __GK_T::operator float() const { return __GK_WIDEN(*this); }
#endif
#undef __GK_INTEGERS

__GK_HOST_DEVICE __GK_T2 __GK_NAME(__floats2, 2_rn)(float x, float y) { return __GK_PAIR(__GK_PRIMITIVE(from_floats)(x, y)); }
__GK_HOST_DEVICE __GK_T2 __GK_NAME(__float2, 2_rn)(float a) { return __GK_NAME(__floats2, 2_rn)(a, a); }
__GK_HOST_DEVICE __GK_T2 __GK_NAME(__float22, 2_rn)(float2 a) { return __GK_NAME(__floats2, 2_rn)(a.x, a.y); }
__GK_HOST_DEVICE float2 __GK_NAME(__, 22float2)(__GK_T2 a) { return {__GK_WIDEN(a.x), __GK_WIDEN(a.y)}; }
__GK_HOST_DEVICE float __low2float(__GK_T2 a) { return __GK_WIDEN(a.x); }
__GK_HOST_DEVICE float __high2float(__GK_T2 a) { return __GK_WIDEN(a.y); }

__GK_HOST_DEVICE __GK_T2 __GK_NAME(make_, 2)(__GK_T x, __GK_T y) { return {x, y}; }
__GK_HOST_DEVICE __GK_T2 __GK_NAME(__halves2, 2)(__GK_T x, __GK_T y) { return {x, y}; }
__GK_HOST_DEVICE __GK_T2 __GK_BROADCAST(__GK_T a) { return {a, a}; }
__GK_HOST_DEVICE __GK_T __GK_NAME(__low2, )(__GK_T2 a) { return a.x; }
__GK_HOST_DEVICE __GK_T __GK_NAME(__high2, )(__GK_T2 a) { return a.y; }
__GK_HOST_DEVICE __GK_T2 __GK_NAME(__low2, 2)(__GK_T2 a) { return {a.x, a.x}; }
__GK_HOST_DEVICE __GK_T2 __GK_NAME(__high2, 2)(__GK_T2 a) { return {a.y, a.y}; }
__GK_HOST_DEVICE __GK_T2 __GK_NAME(__lows2, 2)(__GK_T2 a, __GK_T2 b) { return {a.x, b.x}; }
__GK_HOST_DEVICE __GK_T2 __GK_NAME(__highs2, 2)(__GK_T2 a, __GK_T2 b) { return {a.y, b.y}; }
__GK_HOST_DEVICE __GK_T2 __lowhigh2highlow(__GK_T2 a) { return {a.y, a.x}; }
