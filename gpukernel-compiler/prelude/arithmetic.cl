// Arithmetic that C leaves undefined or OpenCL leaves inexact, with CUDA's results.

// A CPU would trap on a zero divisor, and on the lowest number divided by -1. U is unsigned.
#ifdef GK_PTX
#define GK_UDIV(U, a, b) (a / b)
#define GK_UREM(U, a, b) (a % b)
#define GK_SDIV(U, a, b) (a / b)
#define GK_SREM(U, a, b) (a % b)
#else
#define GK_UDIV(U, a, b) (b == 0 ? (U)-1 : a / b)
#define GK_UREM(U, a, b) (b == 0 ? (U)-1 : a % b)
#define GK_SDIV(U, a, b) (b == 0 ? (U)-1 : b == -1 ? -(U)a : (U)(a / b))
#define GK_SREM(U, a, b) (b == 0 ? (U)-1 : b == -1 ? 0 : (U)(a % b))
#endif

// Converts x to T, whose values run from `low` up to just below `limit`. NaN gives the sign
// bit alone, except from float to 32 bits, where it gives 0.
#ifdef GK_PTX
#define GK_SATURATE(T, x, low, limit, top) ((T)x)
#else
#define GK_SATURATE(T, x, low, limit, top) \
    (x >= limit ? (T)top : x > low ? (T)x : x == x ? (T)low : (T)((ulong)(sizeof(T) + sizeof(x) > 8) << (8 * sizeof(T) - 1)))
#endif

// A floating-point zero. Mesa takes x * 0 for 0 and x + 0 for x, so it is not told that this is one.
#ifdef GK_HIDDEN_ZEROS
#define GK_ZERO(zero) ((__typeof__(zero))as_float(as_uint((float)zero) | get_work_dim() / 4))
#else
#define GK_ZERO(zero) zero
#endif

// NVIDIA's assembler fuses any product and sum that do not state their rounding.
#if defined(GK_PTX) || defined(__NV_CL_C_VERSION)
#define GK_UNFUSED(result, a, b, symbol, instruction, kind) \
    asm(instruction " %0, %1, %2;" : "=" kind(result) : kind(a), kind(b))
#else
#define GK_UNFUSED(result, a, b, symbol, instruction, kind) result = a symbol b
#endif

#define GK_LDEXP(x, n) ldexp(x, (int)n)

#define GK_POWN(x, n) pown(x, (int)n)

// Unlike fmin and fmax, these pass NaN on and order the zeros.
#define GK_MINIMUM(a, b) (a != a ? a : a < b || (a == b && signbit(a)) ? a : b)
#define GK_MAXIMUM(a, b) (a != a ? a : a > b || (a == b && signbit(b)) ? a : b)

// LLVM's is.fpclass, on the bits of a float of any width.
static inline bool gk_is_float_class(ulong bits, uint classes, uint width, uint exponent_bits) {
    uint fraction_bits = width - 1 - exponent_bits;
    ulong size = bits & ((1ul << (width - 1)) - 1), infinity = ((1ul << exponent_bits) - 1) << fraction_bits;
    if (size > infinity) return classes >> (size >> (fraction_bits - 1) & 1) & 1;
    uint rank = size == infinity ? 3 : size >> fraction_bits ? 2 : size ? 1 : 0;
    return classes >> (bits >> (width - 1) ? 5 - rank : 6 + rank) & 1;
}

// Rounding the result again to a narrower type gives what rounding x to it would.
static inline float gk_round_to_odd_float(double x) {
    float near = (float)x;
    uint toward_zero = as_uint(near) - (fabs((double)near) > fabs(x));
    return x != x || near == x ? near : as_float(toward_zero | 1);
}

static inline uint gk_reverse_u32(uint x) {
#ifdef GK_PTX
    asm("brev.b32 %0, %0;" : "+r"(x));
    return x;
#else
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
    x = (x & 0x00ff00ff) << 8 | (x >> 8 & 0x00ff00ff);
    return x << 16 | x >> 16;
#endif
}

static inline ulong gk_reverse_u64(ulong x) {
    return (ulong)gk_reverse_u32((uint)x) << 32 | gk_reverse_u32((uint)(x >> 32));
}

// No compiler knows how many dimensions an enqueue will have.
static inline uint gk_unknown_zero(void) {
    return get_work_dim() / 4;
}
