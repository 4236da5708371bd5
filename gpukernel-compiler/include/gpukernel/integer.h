// Integer, bit and dot-product intrinsics.
#pragma once

#include <gpukernel/math/exact.h>
#include <vector_types.h>

namespace __gk {

__GK_OPENCL(unsigned, mul_hi_u32, (unsigned, unsigned), mul_hi);
__GK_OPENCL(unsigned long long, mul_hi_u64, (unsigned long long, unsigned long long), mul_hi);
__GK_OPENCL(long long, mul_hi_s64, (long long, long long), gk_signed_mul_hi);
__GK_OPENCL(unsigned, permute_bytes, (unsigned, unsigned, unsigned), gk_permute_bytes);
__GK_OPENCL(int, dot4_signed, (int, int, int), gk_dot4_signed);
__GK_OPENCL(unsigned, dot4_unsigned, (unsigned, unsigned, unsigned), gk_dot4_unsigned);

template <class T> __GK_DEVICE int leading_zeros(T x) { return __builtin_clzg(x, int(8 * sizeof(T))); }

// The two halves of `a` times the two low bytes of `b`, plus `c`.
template <class Half, class Byte> __GK_DEVICE unsigned dot2(unsigned a, unsigned b, unsigned c) {
    return c + unsigned(Half(a) * Byte(b)) + unsigned(Half(a >> 16) * Byte(b >> 8));
}

template <class V> __GK_DEVICE unsigned packed(V v) { return __builtin_bit_cast(unsigned, v); }
__GK_DEVICE unsigned long long joined(unsigned low, unsigned high) { return (unsigned long long)high << 32 | low; }

}  // namespace __gk

__GK_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
__GK_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__GK_DEVICE int __clz(int x) { return __gk::leading_zeros(unsigned(x)); }
__GK_DEVICE int __clzll(long long x) { return __gk::leading_zeros((unsigned long long)x); }
__GK_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
__GK_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
__GK_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__GK_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
__GK_HOST_DEVICE unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
__GK_HOST_DEVICE unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
__GK_HOST_DEVICE unsigned long long __nv_bswap64(unsigned long long x) { return __builtin_bswap64(x); }

__GK_DEVICE unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
    return __gk::permute_bytes(x, y, selector & 0x7777);
}

// The position of the offset-th set bit, counted upwards or downwards from `base`.
__GK_DEVICE unsigned __fns(unsigned mask, unsigned base, int offset) {
    if (offset == 0) return base < 32 && (mask >> base & 1) ? base : ~0u;
    unsigned step = offset > 0 ? 1 : ~0u, left = abs(offset);
    for (unsigned bit = base; bit < 32; bit += step)
        if ((mask >> bit & 1) && --left == 0) return bit;
    return ~0u;
}

__GK_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return __gk::joined(low, high) << (shift & 31) >> 32;
}
__GK_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
    return __gk::joined(low, high) << min(shift, 32u) >> 32;
}
__GK_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return __gk::joined(low, high) >> (shift & 31);
}
__GK_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
    return __gk::joined(low, high) >> min(shift, 32u);
}

__GK_DEVICE int __mulhi(int x, int y) { return (long long)x * y >> 32; }
__GK_DEVICE unsigned __umulhi(unsigned x, unsigned y) { return __gk::mul_hi_u32(x, y); }
__GK_DEVICE long long __mul64hi(long long x, long long y) { return __gk::mul_hi_s64(x, y); }
__GK_DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return __gk::mul_hi_u64(x, y); }
__GK_DEVICE unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }

__GK_DEVICE int __mul24(int x, int y) {
    return unsigned(int(unsigned(x) << 8) >> 8) * unsigned(int(unsigned(y) << 8) >> 8);
}

__GK_DEVICE int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
__GK_DEVICE int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
__GK_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
__GK_DEVICE unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }
__GK_DEVICE unsigned __sad(int x, int y, unsigned z) { return z + unsigned(max(x, y)) - unsigned(min(x, y)); }
__GK_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned z) { return z + max(x, y) - min(x, y); }

#if __GK_ARCH >= 610
#define __GK_DOT_PRODUCTS(T, dot4, Half, Byte, Halves, Bytes)                                      \
    __GK_DEVICE T __dp4a(T a, T b, T c) { return __gk::dot4(a, b, c); }                            \
    __GK_DEVICE T __dp2a_lo(T a, T b, T c) { return __gk::dot2<Half, Byte>(a, b, c); }             \
    __GK_DEVICE T __dp2a_hi(T a, T b, T c) { return __gk::dot2<Half, Byte>(a, b >> 16, c); }       \
    __GK_DEVICE T __dp4a(Bytes a, Bytes b, T c) { return __dp4a(T(__gk::packed(a)), T(__gk::packed(b)), c); } \
    __GK_DEVICE T __dp2a_lo(Halves a, Bytes b, T c) { return __dp2a_lo(T(__gk::packed(a)), T(__gk::packed(b)), c); } \
    __GK_DEVICE T __dp2a_hi(Halves a, Bytes b, T c) { return __dp2a_hi(T(__gk::packed(a)), T(__gk::packed(b)), c); }
__GK_DOT_PRODUCTS(int, dot4_signed, short, signed char, short2, char4)
__GK_DOT_PRODUCTS(unsigned, dot4_unsigned, unsigned short, unsigned char, ushort2, uchar4)
#undef __GK_DOT_PRODUCTS
#endif
