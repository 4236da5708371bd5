// half and bfloat16, held as their bits, and pairs of them in a uint, low element first. On NVIDIA
// these are the instructions that nvcc uses. Elsewhere they compute in float, whose 24 bits are
// enough for a second rounding of a sum or product to give the correctly rounded result.

// The device's compute capability, or 0 where there is no PTX.
static inline uint gk_sm(void) {
#ifdef GK_PTX
    return GK_SM;
#else
    return 0;
#endif
}

#if defined(GK_PTX) && GK_SM >= 53
#define GK_FROM_SM53(ptx, otherwise) ptx
#else
#define GK_FROM_SM53(ptx, otherwise) otherwise
#endif

#if defined(GK_PTX) && GK_SM >= 80
#define GK_FROM_SM80(ptx, otherwise) ptx
#else
#define GK_FROM_SM80(ptx, otherwise) otherwise
#endif

#if defined(GK_PTX) && GK_SM >= 90
#define GK_FROM_SM90(ptx, otherwise) ptx
#else
#define GK_FROM_SM90(ptx, otherwise) otherwise
#endif

// These three return one instruction's result on the function's parameters a, b and c.
#define GK_RETURN_PTX1(T, out, in, op) T r; __asm__(op " %0, %1;" : "=" out(r) : in(a)); return r

#define GK_RETURN_PTX2(T, reg, op) T r; __asm__(op " %0, %1, %2;" : "=" reg(r) : reg(a), reg(b)); return r

#define GK_RETURN_PTX3(T, reg, op) T r; __asm__(op " %0, %1, %2, %3;" : "=" reg(r) : reg(a), reg(b), reg(c)); return r

#define GK_RETURN_PTX_PAIR(op) uint r; __asm__(op " %0, %1, %2;" : "=r"(r) : "f"(b), "f"(a)); return r

#define GK_EACH2(f) upsample(f((ushort)(a >> 16), (ushort)(b >> 16)), f((ushort)a, (ushort)b))

#define GK_EACH3(f) upsample(f((ushort)(a >> 16), (ushort)(b >> 16), (ushort)(c >> 16)), f((ushort)a, (ushort)b, (ushort)c))

// a * b + c rounded to odd, so that rounding it again to fewer bits is one rounding. The product
// of two 16-bit floats is exact unless it leaves float's range, and then no tie is at stake.
static inline float gk_fma_to_odd(float a, float b, float c) {
    float product = a * b, sum = GK_FMA(a, b, c), part = sum - product;
    float error = (product - (sum - part)) + (c - part);
    uint bits = as_uint(sum);
    uint odd = (bits - ((bits ^ as_uint(error)) >> 31)) | 1u;
    return fabs(error) > 0.0f && fabs(error) < fabs(sum) ? as_float(odd) : sum;
}

// The greater or lesser of two 16-bit floats: -0 is below +0, and a NaN loses to a number.
static inline ushort gk_float16_pick(ushort a, ushort b, ushort infinity, bool greater) {
    int rank_a = a & 0x8000 ? 0x7fff - a : a, rank_b = b & 0x8000 ? 0x7fff - b : b;
    bool nan_a = (a & 0x7fff) > infinity, nan_b = (b & 0x7fff) > infinity;
    ushort ordered = (rank_a > rank_b) == greater ? a : b;
    return nan_a ? (nan_b ? 0x7fff : b) : (nan_b ? a : ordered);
}

static inline float gk_half_to_float(ushort a) {
#if defined(GK_SM)
    GK_RETURN_PTX1(float, "f", "h", "cvt.f32.f16");
#elif defined(__AMDGCN__) || (defined(GK_CPU) && defined(__F16C__) && __clang_major__ >= 15)
    return (a & 0x7fffu) > 0x7c00u ? as_float(0x7fffffffu) : (float)__builtin_astype(a, _Float16);
#else
    uint magnitude = a & 0x7fffu;
    uint normal = (magnitude << 13) + (magnitude >= 0x7c00u ? 0x70000000u : 0x38000000u);
    uint bits = magnitude < 0x400u ? as_uint((float)(int)magnitude * 0x1p-24f) : normal;
    return as_float(magnitude > 0x7c00u ? 0x7fffffffu : bits | (a & 0x8000u) << 16);
#endif
}

static inline ushort gk_half_from_float(float a) {
#ifdef GK_PTX
    GK_RETURN_PTX1(ushort, "h", "f", "cvt.rn.f16.f32");
#else
    uint magnitude = as_uint(a) & 0x7fffffffu;
    uint normal = (magnitude - 0x38000000u + 0xfffu + (magnitude >> 13 & 1u)) >> 13;
    // Floats just above one half are spaced as the denormal halves are, so the addition rounds.
    uint denormal = as_uint(as_float(magnitude) + 0.5f) - 0x3f000000u;
    uint bits = magnitude < 0x38800000u ? denormal : normal < 0x7c00u ? normal : 0x7c00u;
    return magnitude > 0x7f800000u ? 0x7fffu : bits | (as_uint(a) >> 16 & 0x8000u);
#endif
}

static inline uint gk_half_from_floats(float a, float b) {
    GK_FROM_SM80(GK_RETURN_PTX_PAIR("cvt.rn.f16x2.f32"), return upsample(gk_half_from_float(b), gk_half_from_float(a)));
}

#define GK_HALF_VIA_FLOAT(op) gk_half_from_float(gk_half_to_float(a) op gk_half_to_float(b))

static inline ushort gk_half_add(ushort a, ushort b) {
    GK_FROM_SM53(GK_RETURN_PTX2(ushort, "h", "add.f16"), return GK_HALF_VIA_FLOAT(+));
}

static inline ushort gk_half_sub(ushort a, ushort b) {
    GK_FROM_SM53(GK_RETURN_PTX2(ushort, "h", "sub.f16"), return GK_HALF_VIA_FLOAT(-));
}

static inline ushort gk_half_mul(ushort a, ushort b) {
    GK_FROM_SM53(GK_RETURN_PTX2(ushort, "h", "mul.f16"), return GK_HALF_VIA_FLOAT(*));
}

static inline ushort gk_half_fma(ushort a, ushort b, ushort c) {
    GK_FROM_SM53(GK_RETURN_PTX3(ushort, "h", "fma.rn.f16"),
        return gk_half_from_float(gk_fma_to_odd(gk_half_to_float(a), gk_half_to_float(b), gk_half_to_float(c))));
}

static inline ushort gk_half_max(ushort a, ushort b) {
    GK_FROM_SM80(GK_RETURN_PTX2(ushort, "h", "max.f16"), return gk_float16_pick(a, b, 0x7c00, true));
}

static inline ushort gk_half_min(ushort a, ushort b) {
    GK_FROM_SM80(GK_RETURN_PTX2(ushort, "h", "min.f16"), return gk_float16_pick(a, b, 0x7c00, false));
}

static inline uint gk_half_add2(uint a, uint b) {
    GK_FROM_SM53(GK_RETURN_PTX2(uint, "r", "add.f16x2"), return GK_EACH2(gk_half_add));
}

static inline uint gk_half_sub2(uint a, uint b) {
    GK_FROM_SM53(GK_RETURN_PTX2(uint, "r", "sub.f16x2"), return GK_EACH2(gk_half_sub));
}

static inline uint gk_half_mul2(uint a, uint b) {
    GK_FROM_SM53(GK_RETURN_PTX2(uint, "r", "mul.f16x2"), return GK_EACH2(gk_half_mul));
}

static inline uint gk_half_fma2(uint a, uint b, uint c) {
    GK_FROM_SM53(GK_RETURN_PTX3(uint, "r", "fma.rn.f16x2"), return GK_EACH3(gk_half_fma));
}

static inline uint gk_half_max2(uint a, uint b) {
    GK_FROM_SM80(GK_RETURN_PTX2(uint, "r", "max.f16x2"), return GK_EACH2(gk_half_max));
}

static inline uint gk_half_min2(uint a, uint b) {
    GK_FROM_SM80(GK_RETURN_PTX2(uint, "r", "min.f16x2"), return GK_EACH2(gk_half_min));
}

static inline float gk_bfloat16_to_float(ushort a) {
    return as_float((uint)a << 16);
}

static inline ushort gk_bfloat16_from_float(float a) {
    GK_FROM_SM80(GK_RETURN_PTX1(ushort, "h", "f", "cvt.rn.bf16.f32"),
        return a != a ? 0x7fffu : (as_uint(a) + 0x7fffu + (as_uint(a) >> 16 & 1u)) >> 16);
}

static inline uint gk_bfloat16_from_floats(float a, float b) {
    GK_FROM_SM80(GK_RETURN_PTX_PAIR("cvt.rn.bf16x2.f32"),
        return upsample(gk_bfloat16_from_float(b), gk_bfloat16_from_float(a)));
}

#define GK_BFLOAT16_VIA_FLOAT(op) gk_bfloat16_from_float(gk_bfloat16_to_float(a) op gk_bfloat16_to_float(b))

static inline ushort gk_bfloat16_add(ushort a, ushort b) {
    GK_FROM_SM90(GK_RETURN_PTX2(ushort, "h", "add.bf16"), return GK_BFLOAT16_VIA_FLOAT(+));
}

static inline ushort gk_bfloat16_sub(ushort a, ushort b) {
    GK_FROM_SM90(GK_RETURN_PTX2(ushort, "h", "sub.bf16"), return GK_BFLOAT16_VIA_FLOAT(-));
}

static inline ushort gk_bfloat16_mul(ushort a, ushort b) {
    GK_FROM_SM90(GK_RETURN_PTX2(ushort, "h", "mul.bf16"), return GK_BFLOAT16_VIA_FLOAT(*));
}

static inline ushort gk_bfloat16_fma(ushort a, ushort b, ushort c) {
    GK_FROM_SM80(GK_RETURN_PTX3(ushort, "h", "fma.rn.bf16"),
        return gk_bfloat16_from_float(
            gk_fma_to_odd(gk_bfloat16_to_float(a), gk_bfloat16_to_float(b), gk_bfloat16_to_float(c))));
}

static inline ushort gk_bfloat16_max(ushort a, ushort b) {
    GK_FROM_SM80(GK_RETURN_PTX2(ushort, "h", "max.bf16"), return gk_float16_pick(a, b, 0x7f80, true));
}

static inline ushort gk_bfloat16_min(ushort a, ushort b) {
    GK_FROM_SM80(GK_RETURN_PTX2(ushort, "h", "min.bf16"), return gk_float16_pick(a, b, 0x7f80, false));
}

static inline uint gk_bfloat16_fma2(uint a, uint b, uint c) {
    GK_FROM_SM80(GK_RETURN_PTX3(uint, "r", "fma.rn.bf16x2"), return GK_EACH3(gk_bfloat16_fma));
}

// At sm_80 the only arithmetic on bfloat16 is fma; the constants are pairs of 1, -1 and -0.
static inline uint gk_bfloat16_add2(uint a, uint b) {
    GK_FROM_SM90(GK_RETURN_PTX2(uint, "r", "add.bf16x2"),
        return GK_FROM_SM80(gk_bfloat16_fma2(a, 0x3f803f80u, b), GK_EACH2(gk_bfloat16_add)));
}

static inline uint gk_bfloat16_sub2(uint a, uint b) {
    GK_FROM_SM90(GK_RETURN_PTX2(uint, "r", "sub.bf16x2"),
        return GK_FROM_SM80(gk_bfloat16_fma2(b, 0xbf80bf80u, a), GK_EACH2(gk_bfloat16_sub)));
}

static inline uint gk_bfloat16_mul2(uint a, uint b) {
    GK_FROM_SM90(GK_RETURN_PTX2(uint, "r", "mul.bf16x2"),
        return GK_FROM_SM80(gk_bfloat16_fma2(a, b, 0x80008000u), GK_EACH2(gk_bfloat16_mul)));
}

static inline uint gk_bfloat16_max2(uint a, uint b) {
    GK_FROM_SM80(GK_RETURN_PTX2(uint, "r", "max.bf16x2"), return GK_EACH2(gk_bfloat16_max));
}

static inline uint gk_bfloat16_min2(uint a, uint b) {
    GK_FROM_SM80(GK_RETURN_PTX2(uint, "r", "min.bf16x2"), return GK_EACH2(gk_bfloat16_min));
}
