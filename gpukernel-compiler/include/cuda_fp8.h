// The 8-bit floats E4M3, E5M2 and E8M0, alone and in vectors of two and four. They only convert.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define __CUDA_FP8_H__
#define __CUDA_FP8_HPP__
#define __CUDA_FP8_TYPES_EXIST__

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;

typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

__GK_OPENCL(unsigned short, __gk_fp8_from_floats, (float, float, unsigned char, unsigned char), gk_fp8_from_floats);
__GK_OPENCL(unsigned, __gk_fp8_to_halves, (unsigned short, unsigned char), gk_fp8_to_halves);

#ifndef __CUDA_ARCH__
// What prelude/float8.cl does for kernels.
inline unsigned __gk_fp8_round(float a, bool is_e5m2, bool saturate) {
    unsigned bits = __builtin_bit_cast(unsigned, a), magnitude = bits & 0x7fffffff, limit = (is_e5m2 ? 0x7c : 0x7f) - saturate;
    unsigned rounded = (is_e5m2 ? __gk::narrow_format<2, 15>::round_magnitude : __gk::narrow_format<3, 7>::round_magnitude)(magnitude);
    return magnitude > 0x7f800000 ? 0x7f : (rounded < limit ? rounded : limit) | (bits >> 24 & 0x80);
}
inline unsigned __gk_fp8_to_half(unsigned char a, bool is_e5m2) {
    unsigned magnitude = a & 0x7f;
    unsigned bits = is_e5m2 ? magnitude << 8 : __gk_half_from_float(__gk_half_to_float(magnitude << 7) * 256);
    return magnitude > (is_e5m2 ? 0x7c : 0x7e) ? 0x7fff : bits | (a & 0x80) << 8;
}
inline unsigned short __gk_fp8_from_floats(float a, float b, unsigned char is_e5m2, unsigned char saturate) {
    return __gk_fp8_round(a, is_e5m2, saturate) | __gk_fp8_round(b, is_e5m2, saturate) << 8;
}
inline unsigned __gk_fp8_to_halves(unsigned short a, unsigned char is_e5m2) {
    return __gk_fp8_to_half(a, is_e5m2) | __gk_fp8_to_half(a >> 8, is_e5m2) << 16;
}
#endif

namespace __gk {

// A float that rounds to 8 bits as the argument would.
__GK_HOST_DEVICE float fp8_source(float a) { return a; }
__GK_HOST_DEVICE float fp8_source(double a) { return float_to_odd(a); }
__GK_HOST_DEVICE float fp8_source(__half a) { return __half2float(a); }
__GK_HOST_DEVICE float fp8_source(__nv_bfloat16 a) { return __bfloat162float(a); }

template <class T> __GK_HOST_DEVICE unsigned short to_fp8(T x, T y, __nv_saturation_t saturate, __nv_fp8_interpretation_t format) {
    float low = fp8_source(x), high = fp8_source(y);
    // CUDA turns a double's NaN into the E5M2 0x7e, and every other NaN into 0x7f.
    unsigned nans = __is_same(T, double) && format == __NV_E5M2 ? (low != low) | (high != high) << 8 : 0;
    return __gk_fp8_from_floats(low, high, format, saturate) ^ nans;
}

// E8M0 is a float's exponent field alone, so it rounds up or toward zero; 0 stands for 2^-127.
__GK_HOST_DEVICE unsigned char to_e8m0(float a, __nv_saturation_t saturate, cudaRoundMode mode) {
    unsigned magnitude = __builtin_bit_cast(unsigned, a) & 0x7fffffffu;
    bool up = mode == cudaRoundPosInf && magnitude > 0x400000u;
    unsigned exponent = (up ? magnitude + 0x7fffffu : magnitude) >> 23;
    return magnitude > 0x7f800000u ? 0xff : exponent - (exponent == 0xff && saturate == __NV_SATFINITE);
}

}  // namespace __gk

#define __GK_FP8_CONVERSIONS(name, Argument, Argument2, T, T2)                                                       \
    __GK_HOST_DEVICE __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2(Argument2 a, __nv_saturation_t saturate,       \
                                                                      __nv_fp8_interpretation_t format) {            \
        return __gk::to_fp8(T2(a).x, T2(a).y, saturate, format);                                                      \
    }                                                                                                                \
    __GK_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(Argument a, __nv_saturation_t saturate,             \
                                                                 __nv_fp8_interpretation_t format) {                 \
        return __gk::to_fp8(T(a), T(), saturate, format);                                                            \
    }

__GK_FP8_CONVERSIONS(float, float, float2, float, float2)
__GK_FP8_CONVERSIONS(double, double, double2, double, double2)
__GK_FP8_CONVERSIONS(halfraw, __half_raw, __half2_raw, __half, __half2)
__GK_FP8_CONVERSIONS(bfloat16raw, __nv_bfloat16_raw, __nv_bfloat162_raw, __nv_bfloat16, __nv_bfloat162)

#undef __GK_FP8_CONVERSIONS

__GK_HOST_DEVICE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t a, __nv_fp8_interpretation_t format) {
    return __gk_half_pair(__gk_fp8_to_halves(a, format));
}

__GK_HOST_DEVICE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t a, __nv_fp8_interpretation_t format) {
    return {__nv_cvt_fp8x2_to_halfraw2(a, format).x};
}

#define __GK_E8M0_CONVERSIONS(name, name2, Argument, Argument2, T, T2)                                               \
    __GK_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_##name##_to_e8m0(Argument a, __nv_saturation_t saturate,            \
                                                                  cudaRoundMode mode) {                              \
        return __gk::to_e8m0(__gk::fp8_source(T(a)), saturate, mode);                                                \
    }                                                                                                                \
    __GK_HOST_DEVICE __nv_fp8x2_storage_t __nv_cvt_##name2##_to_e8m0x2(Argument2 a, __nv_saturation_t saturate,      \
                                                                       cudaRoundMode mode) {                         \
        return __nv_cvt_##name##_to_e8m0(T2(a).x, saturate, mode) |                                                  \
               __nv_cvt_##name##_to_e8m0(T2(a).y, saturate, mode) << 8;                                              \
    }

__GK_E8M0_CONVERSIONS(float, float2, float, float2, float, float2)
__GK_E8M0_CONVERSIONS(double, double2, double, double2, double, double2)
__GK_E8M0_CONVERSIONS(bfloat16raw, bfloat162raw, __nv_bfloat16_raw, __nv_bfloat162_raw, __nv_bfloat16, __nv_bfloat162)

#undef __GK_E8M0_CONVERSIONS

__GK_HOST_DEVICE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t a) {
    return {(unsigned short)(a == 0xff ? 0x7fff : a == 0 ? 0x40 : a << 7)};
}

__GK_HOST_DEVICE __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t a) {
    return {__nv_cvt_e8m0_to_bf16raw(a).x, __nv_cvt_e8m0_to_bf16raw(a >> 8).x};
}

namespace __gk {

// How the classes below convert two values at a time. Their constructors saturate.
template <__nv_fp8_interpretation_t Format> struct fp8_codec {
    template <class T> static __GK_HOST_DEVICE unsigned encode(T x, T y) {
        return to_fp8(x, y, __NV_SATFINITE, Format);
    }
    static __GK_HOST_DEVICE __half2 halves(unsigned short bits) { return __nv_cvt_fp8x2_to_halfraw2(bits, Format); }
    static __GK_HOST_DEVICE float2 floats(unsigned short bits) { return __half22float2(halves(bits)); }
};

struct e8m0_codec {
    template <class T> static __GK_HOST_DEVICE unsigned encode(T x, T y) {
        return __nv_cvt_float2_to_e8m0x2({fp8_source(x), fp8_source(y)}, __NV_SATFINITE, cudaRoundPosInf);
    }
    static __GK_HOST_DEVICE __half2 halves(unsigned short bits) { return __float22half2_rn(floats(bits)); }
    static __GK_HOST_DEVICE float2 floats(unsigned short bits) { return __bfloat1622float2(__nv_cvt_e8m0x2_to_bf162raw(bits)); }
};

}  // namespace __gk

#ifdef __CUDA_NO_FP8_CONVERSIONS__
#define __GK_FP8_FROM(...)
#else
#define __GK_FP8_FROM(Self, parameters, ...) __GK_HOST_DEVICE explicit Self parameters : __x(__VA_ARGS__) {}
#endif

#if defined(__CUDA_NO_FP8_CONVERSIONS__) || defined(__CUDA_NO_FP8_CONVERSION_OPERATORS__)
#define __GK_FP8_TO(...)
#else
#define __GK_FP8_TO(T, ...) __GK_HOST_DEVICE explicit operator T() const { return __VA_ARGS__; }
#endif

#define __GK_FP8_FLOAT(Self, Codec, T, narrow)               \
    __GK_FP8_FROM(Self, (T a), Codec::encode(a, a))          \
    __GK_FP8_TO(T, narrow(Codec::floats(__x).x))
#define __GK_FP8_INTEGER(Self, Codec, T, Wide, name)         \
    __GK_FP8_FROM(Self, (T a), Self(__gk::float_to_odd((Wide)a)).__x) \
    __GK_FP8_TO(T, __bfloat162##name##_rz(__float2bfloat16(Codec::floats(__x).x)))

#define __GK_FP8_SCALAR(Self, Codec, nonzero)                                       \
    struct Self {                                                                   \
        __nv_fp8_storage_t __x;                                                     \
        Self() = default;                                                           \
        __GK_FP8_FLOAT(Self, Codec, float, float)                                   \
        __GK_FP8_FLOAT(Self, Codec, double, double)                                 \
        __GK_FP8_FLOAT(Self, Codec, __half, __float2half)                           \
        __GK_FP8_FLOAT(Self, Codec, __nv_bfloat16, __float2bfloat16)                \
        __GK_FP8_INTEGER(Self, Codec, char, int, char)                              \
        __GK_FP8_INTEGER(Self, Codec, signed char, int, char)                       \
        __GK_FP8_INTEGER(Self, Codec, unsigned char, int, uchar)                    \
        __GK_FP8_INTEGER(Self, Codec, short, int, short)                            \
        __GK_FP8_INTEGER(Self, Codec, unsigned short, int, ushort)                  \
        __GK_FP8_INTEGER(Self, Codec, int, int, int)                                \
        __GK_FP8_INTEGER(Self, Codec, unsigned, unsigned, uint)                     \
        __GK_FP8_INTEGER(Self, Codec, long, long long, ll)                          \
        __GK_FP8_INTEGER(Self, Codec, unsigned long, unsigned long long, ull)       \
        __GK_FP8_INTEGER(Self, Codec, long long, long long, ll)                     \
        __GK_FP8_INTEGER(Self, Codec, unsigned long long, unsigned long long, ull)  \
        __GK_FP8_TO(bool, nonzero)                                                  \
    };

#define __GK_FP8_PAIR(Self, Codec)                                                  \
    struct Self {                                                                   \
        __nv_fp8x2_storage_t __x;                                                   \
        Self() = default;                                                           \
        __GK_FP8_FROM(Self, (float2 a), Codec::encode(a.x, a.y))                    \
        __GK_FP8_FROM(Self, (double2 a), Codec::encode(a.x, a.y))                   \
        __GK_FP8_FROM(Self, (__half2 a), Codec::encode(a.x, a.y))                   \
        __GK_FP8_FROM(Self, (__nv_bfloat162 a), Codec::encode(a.x, a.y))            \
        __GK_FP8_TO(float2, Codec::floats(__x))                                     \
        __GK_FP8_TO(__half2, Codec::halves(__x))                                    \
        __GK_FP8_TO(__nv_bfloat162, __float22bfloat162_rn(Codec::floats(__x)))      \
    };

#define __GK_FP8_QUAD(Self, Codec)                                                                                   \
    struct Self {                                                                                                    \
        __nv_fp8x4_storage_t __x;                                                                                    \
        Self() = default;                                                                                            \
        __GK_FP8_FROM(Self, (float4 a), Codec::encode(a.x, a.y) | Codec::encode(a.z, a.w) << 16)                     \
        __GK_FP8_FROM(Self, (double4 a), Codec::encode(a.x, a.y) | Codec::encode(a.z, a.w) << 16)                    \
        __GK_FP8_FROM(Self, (__half2 a, __half2 b), Codec::encode(a.x, a.y) | Codec::encode(b.x, b.y) << 16)         \
        __GK_FP8_FROM(Self, (__nv_bfloat162 a, __nv_bfloat162 b), Codec::encode(a.x, a.y) | Codec::encode(b.x, b.y) << 16) \
        __GK_FP8_TO(float4, {Codec::floats(__x).x, Codec::floats(__x).y, Codec::floats(__x >> 16).x, Codec::floats(__x >> 16).y}) \
    };

#define __GK_FP8_TYPES(format, Codec, nonzero)             \
    __GK_FP8_SCALAR(__nv_fp8_##format, Codec, nonzero)     \
    __GK_FP8_PAIR(__nv_fp8x2_##format, Codec)              \
    __GK_FP8_QUAD(__nv_fp8x4_##format, Codec)

__GK_FP8_TYPES(e4m3, __gk::fp8_codec<__NV_E4M3>, (__x & 0x7f) != 0)
__GK_FP8_TYPES(e5m2, __gk::fp8_codec<__NV_E5M2>, (__x & 0x7f) != 0)
__GK_FP8_TYPES(e8m0, __gk::e8m0_codec, true)

#undef __GK_FP8_FROM
#undef __GK_FP8_TO
#undef __GK_FP8_FLOAT
#undef __GK_FP8_INTEGER
#undef __GK_FP8_SCALAR
#undef __GK_FP8_PAIR
#undef __GK_FP8_QUAD
#undef __GK_FP8_TYPES
