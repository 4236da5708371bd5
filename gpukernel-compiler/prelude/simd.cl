// Vectors with a lane for each of 16 neighbouring threads, in the `cpu` lowering.
//
// They need clang's built-ins for vectors, addresses that are plain numbers, and a CPU whose vector
// instructions round as its scalar ones do. Elsewhere GK_LANES is 0, and one thread runs at a time.

#if defined(GK_CPU) && GK_OWN_MATHS && __clang_major__ >= 15 && (defined(__AVX2__) || defined(__aarch64__)) && GK_BLOCK_X % 16 == 0
#define GK_LANES 16
#else
#define GK_LANES 0
#endif

#if GK_LANES
typedef float16 gk_simd_float;
#endif

#if GK_LANES
typedef int16 gk_simd_int;
#endif

#if GK_LANES
typedef uint16 gk_simd_uint;
#endif

#define GK_SIMD_FITS (GK_LANES && gk_block_dim_x % 16 == 0)

// A kernel's first build, which people wait for, has only its most useful vectors.
#if GK_LANES && defined(GK_BLOCK_X)
#define GK_LATE_LANES 1
#else
#define GK_LATE_LANES 0
#endif

#define GK_SIMD_FITS_LATE GK_LATE_LANES

// Each copy of such a loop's body is long, and a row has few vectors.
#define GK_SIMD_LOOP _Pragma("clang loop unroll(disable)")

#define GK_SIMD_RAMP ((uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))

// Which of x86's instructions are named: none, AVX2's or AVX-512's. A test may ask for fewer.
#ifndef GK_SIMD_LEVEL
#if defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VL__)
#define GK_SIMD_LEVEL 2
#elif defined(__AVX2__)
#define GK_SIMD_LEVEL 1
#else
#define GK_SIMD_LEVEL 0
#endif
#endif

// AVX-512 has registers for masks, and loads and stores that obey them.
#define GK_SIMD_MASKS (GK_LANES && GK_SIMD_LEVEL == 2)

// LLVM makes long work of a reduction over a mask, unless it is told the instruction.
#if GK_SIMD_MASKS
#define GK_SIMD_BITS(mask) __builtin_ia32_cvtd2mask512(as_int16(mask))
#define GK_SIMD_ANY(mask) (GK_SIMD_BITS(mask) != 0)
#define GK_SIMD_ALL(mask) __builtin_expect(GK_SIMD_BITS(mask) == 0xffff, 1)
#elif GK_SIMD_LEVEL == 1
#define GK_SIMD_BITS(mask) (__builtin_ia32_movmskps256(as_float8(as_int16(mask).lo)) | __builtin_ia32_movmskps256(as_float8(as_int16(mask).hi)) << 8)
#define GK_SIMD_ANY(mask) (__builtin_ia32_movmskps256(as_float8(as_int16(mask).lo | as_int16(mask).hi)) != 0)
#define GK_SIMD_ALL(mask) __builtin_expect(__builtin_ia32_movmskps256(as_float8(as_int16(mask).lo & as_int16(mask).hi)) == 0xff, 1)
#else
#define GK_SIMD_ANY(mask) (__builtin_reduce_min(as_int16(mask)) < 0)
#define GK_SIMD_ALL(mask) __builtin_expect(__builtin_reduce_max(as_int16(mask)) < 0, 1)
#endif

#define GK_SIMD_SUM(x) __builtin_reduce_add(x)

#define GK_SIMD_PREFETCH(address) __builtin_prefetch((const void *)address)

// GK_SATURATE on vectors. S is the vector of signed integers as wide as T.
#define GK_SIMD_SATURATE(T, S, x, low, limit, top, nan) \
    (__builtin_convertvector(x >= limit, S) ? (T##16)((T)top) : \
     __builtin_convertvector(x > low, S) ? __builtin_convertvector((x > low) & (x < limit) ? x : (__typeof__(x))(0), T##16) : \
     __builtin_convertvector(x == x, S) ? (T##16)((T)low) : (T##16)((T)nan))

// No divisor is 0. With the half added, the true quotient is further from an integer than the
// roundings can move it.
#define GK_SIMD_QUOTIENT(a, reciprocal) __builtin_convertvector((__builtin_convertvector(a, double16) + 0.5) * (reciprocal), uint16)

#if GK_LANES
GK_INLINE uint16 gk_simd_divide_by(uint16 a, uint b) {
    return __builtin_constant_p(b) ? a / b : GK_SIMD_QUOTIENT(a, 1.0 / b);
}
#endif

#if GK_LANES
GK_INLINE uint16 gk_simd_divide_32(uint16 a, uint16 b) {
    return GK_SIMD_QUOTIENT(a, 1.0 / __builtin_convertvector(b, double16));
}
#endif

#if GK_LANES
static GK_NOINLINE void gk_simd_divide_each(private ulong *a, private const ulong *b) {
    GK_COMPACT for (int lane = 0; lane < 16; ++lane) a[lane] /= b[lane];
}
#endif

// Most 64-bit numbers are sizes and indices.
#if GK_LANES
GK_INLINE ulong16 gk_simd_divide_64(ulong16 a, ulong16 b) {
    if (__builtin_expect(GK_SIMD_ANY(__builtin_convertvector((a | b) > 0xfffffffful, int16)), 0)) {
        union { ulong16 whole; ulong lanes[16]; } dividends = {a}, divisors = {b};
        gk_simd_divide_each(dividends.lanes, divisors.lanes);
        return dividends.whole;
    }
    return __builtin_convertvector(gk_simd_divide_32(__builtin_convertvector(a, uint16), __builtin_convertvector(b, uint16)), ulong16);
}
#endif

// The forms of built-ins that `prelude::in_vectors` finds. All are exact.
#define gk_simd_fma fma
#define gk_simd_contracted fma
#define gk_simd_fast_fma fma
#define gk_simd_root sqrt
#define gk_simd_sqrt sqrt
#define gk_simd_fabs __builtin_elementwise_abs
#define gk_simd_floor __builtin_elementwise_floor
#define gk_simd_ceil __builtin_elementwise_ceil
#define gk_simd_trunc __builtin_elementwise_trunc
#define gk_simd_rint __builtin_elementwise_roundeven
#define gk_simd_copysign copysign
#define gk_simd_clz clz
#define gk_simd_popcount popcount
#define gk_simd_mul_hi mul_hi
#define gk_simd_rotate rotate
