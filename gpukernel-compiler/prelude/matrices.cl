// The dot products of PTX's `mma`: four registers of a row, four of a column, and a sum to add to.

#define GK_ROW_AND_COLUMN uint a0, uint a1, uint a2, uint a3, uint b0, uint b1, uint b2, uint b3
#define GK_ROW ((uint4)(a0, a1, a2, a3))
#define GK_COLUMN ((uint4)(b0, b1, b2, b3))

// The staging area ends where the dynamic memory starts.
#ifdef GK_SHARED_IN_BUFFER
#define GK_FIND_STAGING(name, bytes) \
    name = (global ulong16 *)(gk_shared + gk_places.z - (bytes) * ((GK_THREADS + 31) / 32 * 32))
#else
#define GK_FIND_STAGING(name, bytes)
#endif

GK_INLINE float gk_sum_of_four(float4 terms) {
    float2 pairs = terms.lo + terms.hi;
    return pairs.x + pairs.y;
}

GK_INLINE int gk_sum_of_sixteen(int16 terms) {
    int8 eight = terms.lo + terms.hi;
    int4 four = eight.lo + eight.hi;
    int2 two = four.lo + four.hi;
    return two.x + two.y;
}

GK_INLINE float gk_dot_half(GK_ROW_AND_COLUMN, float sum) {
    uint4 row = GK_ROW, column = GK_COLUMN;
    float8 terms = vload_half8(0, (private const half *)&row) * vload_half8(0, (private const half *)&column);
    return sum + gk_sum_of_four(terms.lo + terms.hi);
}

GK_INLINE float gk_dot_bfloat16(GK_ROW_AND_COLUMN, float sum) {
    float4 low = as_float4(GK_ROW << 16) * as_float4(GK_COLUMN << 16);
    return sum + gk_sum_of_four(low + as_float4(GK_ROW & 0xffff0000u) * as_float4(GK_COLUMN & 0xffff0000u));
}

// The hardware ignores the bits that a tf32 lacks.
GK_INLINE float gk_dot_tf32(GK_ROW_AND_COLUMN, float sum) {
    return sum + gk_sum_of_four(as_float4(GK_ROW & 0xffffe000u) * as_float4(GK_COLUMN & 0xffffe000u));
}

// The upper byte of each 16 bits. Placed in a half's bits, an E4M3 is 2^8 times too small.
GK_INLINE float8 gk_upper_fp8(uint4 words, uint is_e5m2) {
    uint4 size = words & 0x7f007f00u, is_nan = (size + 0x01000100u) >> 1 & 0x40004000u;
    uint4 halves = (words & 0x80008000u) | (is_e5m2 ? size : size >> 1 | is_nan);
    return vload_half8(0, (private const half *)&halves) * (is_e5m2 ? 1.0f : 256.0f);
}

GK_INLINE float gk_dot_fp8(GK_ROW_AND_COLUMN, float sum, uint a_is_e5m2, uint b_is_e5m2) {
    float8 low = gk_upper_fp8(GK_ROW << 8, a_is_e5m2) * gk_upper_fp8(GK_COLUMN << 8, b_is_e5m2);
    float8 terms = low + gk_upper_fp8(GK_ROW, a_is_e5m2) * gk_upper_fp8(GK_COLUMN, b_is_e5m2);
    return sum + gk_sum_of_four(terms.lo + terms.hi);
}

// Intel's compiler takes minutes over dozens of copies of an fma in software.
#ifdef GK_SOFT_DOUBLE
GK_NOINLINE ulong gk_called_fma(ulong a, ulong b, ulong c) {
    return gk_soft_fma(a, b, c);
}
#endif

static inline gk_double gk_dot_double(gk_double a0, gk_double a1, gk_double a2, gk_double a3,
                                      gk_double b0, gk_double b1, gk_double b2, gk_double b3, gk_double sum) {
    sum = GK_SOFT_OR(gk_called_fma, fma)(a1, b1, GK_SOFT_OR(gk_called_fma, fma)(a0, b0, sum));
    return GK_SOFT_OR(gk_called_fma, fma)(a3, b3, GK_SOFT_OR(gk_called_fma, fma)(a2, b2, sum));
}

GK_INLINE int16 gk_widen_bytes(uint4 words, uint is_signed) {
    return is_signed ? convert_int16(as_char16(words)) : convert_int16(as_uchar16(words));
}

GK_INLINE uint gk_dot_bytes(GK_ROW_AND_COLUMN, uint sum, uint a_is_signed, uint b_is_signed) {
    return sum + gk_sum_of_sixteen(gk_widen_bytes(GK_ROW, a_is_signed) * gk_widen_bytes(GK_COLUMN, b_is_signed));
}

// Each nibble in turn is the top of a byte, where it is 16 times too large.
GK_INLINE uint gk_dot_nibbles(GK_ROW_AND_COLUMN, uint sum, uint a_is_signed, uint b_is_signed) {
    uint tops = 0xf0f0f0f0u;
    int16 low = gk_widen_bytes(GK_ROW << 4 & tops, a_is_signed) * gk_widen_bytes(GK_COLUMN << 4 & tops, b_is_signed);
    int16 high = gk_widen_bytes(GK_ROW & tops, a_is_signed) * gk_widen_bytes(GK_COLUMN & tops, b_is_signed);
    return sum + gk_sum_of_sixteen(low + high) / 256;
}

GK_INLINE uint gk_dot_and(GK_ROW_AND_COLUMN, uint sum) {
    return sum + popcount(a0 & b0) + popcount(a1 & b1) + popcount(a2 & b2) + popcount(a3 & b3);
}

GK_INLINE uint gk_dot_xor(GK_ROW_AND_COLUMN, uint sum) {
    return sum + popcount(a0 ^ b0) + popcount(a1 ^ b1) + popcount(a2 ^ b2) + popcount(a3 ^ b3);
}

// One side of each word, as floats. The format is 0 for f16, 1 for bf16, and 2 for tf32, which fills its word.
GK_INLINE float16 gk_posted_floats(local const uint *posted, uint format, uint side) {
    uint16 words = *(local const gk_half_warp *)posted;
    if (format != 0) return as_float16(format == 2 ? words & 0xffffe000u : side ? words & 0xffff0000u : words << 16);
#if GK_LANES
    return __builtin_convertvector(__builtin_astype(GK_SIMD_LOW(words >> 16 * side), gk_simd_halves), float16);
#else
    ushort16 halves = convert_ushort16(words >> 16 * side & 0xffffu);
    return vload_half16(0, (private const half *)&halves);
#endif
}

typedef uint16 __attribute__((may_alias, aligned(4))) gk_half_warp;

// Adds the products for one k. `row` and `column` pick what the lane at one place of each four has posted.
#if GK_OWN_MATHS
#define GK_ADD_PRODUCT(sum, a, b) sum = fma(a, b, sum)
#else
#define GK_ADD_PRODUCT(sum, a, b) sum += a * b
#endif
#define GK_ADD_PRODUCTS(row, column) \
    _Pragma("unroll") for (uint i = 0; i < 8; ++i) GK_ADD_PRODUCT(sums[i], rows[i / 4 * 2 + i % 2].row, columns[i / 2 % 2].column)

// A whole product of 16 rows on a CPU. Each posted register is two vectors, and so is each of the four that follow
// them, which get the sums. `products.rs` tells who holds what.
GK_NOINLINE void gk_whole_product(local uint *posted, uint format, uint stretches) {
    float16 sums[8];
    _Pragma("unroll") for (uint i = 0; i < 8; ++i) sums[i] = -0.0f;
    for (uint stretch = 0; stretch < stretches; ++stretch) {
        local const uint *a = posted + 64 * stretch, *b = posted + 64 * stretches + 32 * stretch;
        for (uint side = 0; side < (format == 2 ? 1 : 2); ++side) {
            float16 rows[4], low = gk_posted_floats(b, format, side), high = gk_posted_floats(b + 16, format, side);
            _Pragma("unroll") for (uint i = 0; i < 4; ++i) rows[i] = gk_posted_floats(a + 16 * i, format, side);
            float16 columns[2] = {(float16)(low.s012389ab, high.s012389ab), (float16)(low.s4567cdef, high.s4567cdef)};
            GK_ADD_PRODUCTS(s000044448888cccc, s048c048c048c048c);
            GK_ADD_PRODUCTS(s111155559999dddd, s159d159d159d159d);
            GK_ADD_PRODUCTS(s22226666aaaaeeee, s26ae26ae26ae26ae);
            GK_ADD_PRODUCTS(s33337777bbbbffff, s37bf37bf37bf37bf);
        }
    }
    _Pragma("unroll") for (uint i = 0; i < 8; ++i) ((local gk_half_warp *)(posted + 96 * stretches))[i] = as_uint16(sums[i]);
}

GK_INLINE void gk_multiply_posted(local uchar *posted, uint format, uint stretches) {
    gk_whole_product((local uint *)posted, format, stretches);
}
