// The vector forms of prelude functions whose results are exact, which `prelude::in_vectors` finds.

#define gk_simd_approximate_sqrt gk_simd_sqrt

#if GK_LANES
GK_INLINE float16 gk_simd_approximate_divide(float16 x, float16 y) {
    return gk_simd_fabs(y) > 0x1p126f ? x * as_float16(as_uint16(y) & 0x80000000u) : x / y;
}
#endif

// The innermost choice is one instruction of x86. `bits` names the unsigned integers as wide as x.
#define GK_SIMD_ORDERED(x, y, beats, joined, bits) \
    (x == y ? __builtin_astype(as_##bits(x) joined as_##bits(y), __typeof__(x)) : y != y ? x : x beats y ? x : y)

#define gk_simd_ordered_min_f32(x, y) GK_SIMD_ORDERED(x, y, <, |, uint16)
#define gk_simd_ordered_max_f32(x, y) GK_SIMD_ORDERED(x, y, >, &, uint16)
#define gk_simd_ordered_min_f64(x, y) GK_SIMD_ORDERED(x, y, <, |, ulong16)
#define gk_simd_ordered_max_f64(x, y) GK_SIMD_ORDERED(x, y, >, &, ulong16)

// For floats and for doubles. The fraction is exact.
#define gk_simd_round(x) \
    (gk_simd_fabs(x - gk_simd_trunc(x)) >= 0.5f ? gk_simd_trunc(x) + (x < 0.0f ? (__typeof__(x))(-1) : (__typeof__(x))(1)) : gk_simd_trunc(x))

// T is the type of a byte of `a` and `b` once widened, and S that of a byte in 16 bits.
#ifdef __AVX512BW__
#define GK_SIMD_DOT4(T, S, a, b, c) \
    typedef S __attribute__((ext_vector_type(32))) gk_pairs; \
    typedef short __attribute__((vector_size(64))) gk_factors; \
    gk_pairs x = __builtin_astype(a, gk_pairs), y = __builtin_astype(b, gk_pairs); \
    return c + as_uint16(__builtin_ia32_pmaddwd512(__builtin_astype(x >> 8, gk_factors), __builtin_astype(y >> 8, gk_factors))) \
        + as_uint16(__builtin_ia32_pmaddwd512(__builtin_astype(x << 8 >> 8, gk_factors), __builtin_astype(y << 8 >> 8, gk_factors)))
#else
#define GK_SIMD_DOT4(T, S, a, b, c) \
    _Pragma("unroll") for (uint shift = 0; shift < 32; shift += 8) \
        c += as_uint16((as_##T##16(a << shift) >> 24) * (as_##T##16(b << shift) >> 24)); \
    return c
#endif

#if GK_LANES
GK_INLINE uint16 gk_simd_dot4_signed(uint16 a, uint16 b, uint16 c) { GK_SIMD_DOT4(int, short, a, b, c); }
#endif

#if GK_LANES
GK_INLINE uint16 gk_simd_dot4_unsigned(uint16 a, uint16 b, uint16 c) { GK_SIMD_DOT4(uint, ushort, a, b, c); }
#endif

#if GK_LANES
GK_INLINE uint16 gk_simd_permute_bytes(uint16 x, uint16 y, uint16 selector) {
    uint16 r = 0;
    _Pragma("unroll") for (uint i = 0; i < 4; i++) {
        uint16 nibble = selector >> 4 * i;
        r |= (((nibble & 4u) != 0u ? y : x) >> 8u * (nibble & 3u) & 0xffu) << 8 * i;
    }
    return r;
}
#endif

#if GK_LANES
typedef _Float16 __attribute__((ext_vector_type(16))) gk_simd_halves;
#endif

#define GK_SIMD_LOW(pairs) __builtin_convertvector(pairs, ushort16)
#define GK_SIMD_HIGH(pairs) GK_SIMD_LOW(pairs >> 16)
#define GK_SIMD_PAIR(low, high) (__builtin_convertvector(low, uint16) | __builtin_convertvector(high, uint16) << 16)
#define GK_SIMD_BOTH2(f, a, b) GK_SIMD_PAIR(f(GK_SIMD_LOW(a), GK_SIMD_LOW(b)), f(GK_SIMD_HIGH(a), GK_SIMD_HIGH(b)))
#define GK_SIMD_BOTH3(f, a, b, c) \
    GK_SIMD_PAIR(f(GK_SIMD_LOW(a), GK_SIMD_LOW(b), GK_SIMD_LOW(c)), f(GK_SIMD_HIGH(a), GK_SIMD_HIGH(b), GK_SIMD_HIGH(c)))

#if GK_LANES
GK_INLINE float16 gk_simd_fma_to_odd(float16 a, float16 b, float16 c) {
    float16 product = a * b, sum = gk_simd_fma(a, b, c), part = sum - product;
    float16 error = (product - (sum - part)) + (c - part), size = gk_simd_fabs(error);
    uint16 bits = as_uint16(sum), odd = (bits - ((bits ^ as_uint16(error)) >> 31)) | 1u;
    return (size > 0.0f) & (size < gk_simd_fabs(sum)) ? as_float16(odd) : sum;
}
#endif

#if GK_LANES
GK_INLINE ushort16 gk_simd_float16_pick(ushort16 a, ushort16 b, ushort infinity, bool greater) {
    const ushort16 size = 0x7fff;
    short16 rank_a = as_short16(as_short16(a) < (short)0 ? a ^ size : a), nan_a = (a & size) > infinity;
    short16 rank_b = as_short16(as_short16(b) < (short)0 ? b ^ size : b), nan_b = (b & size) > infinity;
    ushort16 ordered = rank_a > rank_b ? (greater ? a : b) : (greater ? b : a);
    return nan_a ? (nan_b ? size : b) : (nan_b ? a : ordered);
}
#endif

#if GK_LANES
GK_INLINE float16 gk_simd_half_to_float(ushort16 a) {
    float16 wide = __builtin_convertvector(__builtin_astype(a, gk_simd_halves), float16);
    // LLVM 15 would compare the halves themselves, one by one.
    return (__builtin_convertvector(a, uint16) & 0x7fffu) > 0x7c00u ? as_float(0x7fffffffu) : wide;
}
#endif

#if GK_LANES
GK_INLINE ushort16 gk_simd_half_from_float(float16 a) {
    ushort16 narrow = __builtin_astype(__builtin_convertvector(a, gk_simd_halves), ushort16);
    return __builtin_convertvector(a != a, short16) ? (ushort16)(0x7fff) : narrow;
}
#endif

#define gk_simd_bfloat16_to_float(a) as_float16(__builtin_convertvector(a, uint16) << 16)

#if GK_LANES
GK_INLINE ushort16 gk_simd_bfloat16_from_float(float16 a) {
    return GK_SIMD_LOW(a != a ? 0x7fffu : (as_uint16(a) + 0x7fffu + (as_uint16(a) >> 16 & 1u)) >> 16);
}
#endif

#define GK_SIMD_IN_HALF(a, op, b) gk_simd_half_from_float(gk_simd_half_to_float(a) op gk_simd_half_to_float(b))
#define gk_simd_half_from_floats(a, b) GK_SIMD_PAIR(gk_simd_half_from_float(a), gk_simd_half_from_float(b))
#define gk_simd_half_add(a, b) GK_SIMD_IN_HALF(a, +, b)
#define gk_simd_half_sub(a, b) GK_SIMD_IN_HALF(a, -, b)
#define gk_simd_half_mul(a, b) GK_SIMD_IN_HALF(a, *, b)
#define gk_simd_half_fma(a, b, c) \
    gk_simd_half_from_float(gk_simd_fma_to_odd(gk_simd_half_to_float(a), gk_simd_half_to_float(b), gk_simd_half_to_float(c)))
#define gk_simd_half_max(a, b) gk_simd_float16_pick(a, b, 0x7c00, true)
#define gk_simd_half_min(a, b) gk_simd_float16_pick(a, b, 0x7c00, false)
#define gk_simd_half_add2(a, b) GK_SIMD_BOTH2(gk_simd_half_add, a, b)
#define gk_simd_half_sub2(a, b) GK_SIMD_BOTH2(gk_simd_half_sub, a, b)
#define gk_simd_half_mul2(a, b) GK_SIMD_BOTH2(gk_simd_half_mul, a, b)
#define gk_simd_half_max2(a, b) GK_SIMD_BOTH2(gk_simd_half_max, a, b)
#define gk_simd_half_min2(a, b) GK_SIMD_BOTH2(gk_simd_half_min, a, b)
#define gk_simd_half_fma2(a, b, c) GK_SIMD_BOTH3(gk_simd_half_fma, a, b, c)

#define GK_SIMD_IN_BFLOAT16(a, op, b) gk_simd_bfloat16_from_float(gk_simd_bfloat16_to_float(a) op gk_simd_bfloat16_to_float(b))
#define gk_simd_bfloat16_from_floats(a, b) GK_SIMD_PAIR(gk_simd_bfloat16_from_float(a), gk_simd_bfloat16_from_float(b))
#define gk_simd_bfloat16_add(a, b) GK_SIMD_IN_BFLOAT16(a, +, b)
#define gk_simd_bfloat16_sub(a, b) GK_SIMD_IN_BFLOAT16(a, -, b)
#define gk_simd_bfloat16_mul(a, b) GK_SIMD_IN_BFLOAT16(a, *, b)
#define gk_simd_bfloat16_fma(a, b, c) \
    gk_simd_bfloat16_from_float(gk_simd_fma_to_odd(gk_simd_bfloat16_to_float(a), gk_simd_bfloat16_to_float(b), gk_simd_bfloat16_to_float(c)))
#define gk_simd_bfloat16_max(a, b) gk_simd_float16_pick(a, b, 0x7f80, true)
#define gk_simd_bfloat16_min(a, b) gk_simd_float16_pick(a, b, 0x7f80, false)
#define gk_simd_bfloat16_add2(a, b) GK_SIMD_BOTH2(gk_simd_bfloat16_add, a, b)
#define gk_simd_bfloat16_sub2(a, b) GK_SIMD_BOTH2(gk_simd_bfloat16_sub, a, b)
#define gk_simd_bfloat16_mul2(a, b) GK_SIMD_BOTH2(gk_simd_bfloat16_mul, a, b)
#define gk_simd_bfloat16_max2(a, b) GK_SIMD_BOTH2(gk_simd_bfloat16_max, a, b)
#define gk_simd_bfloat16_min2(a, b) GK_SIMD_BOTH2(gk_simd_bfloat16_min, a, b)
#define gk_simd_bfloat16_fma2(a, b, c) GK_SIMD_BOTH3(gk_simd_bfloat16_fma, a, b, c)
