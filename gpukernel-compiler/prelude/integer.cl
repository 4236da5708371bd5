// Integer instructions that OpenCL C 1.2 lacks, or has only for signed arguments.

static inline ulong gk_signed_mul_hi(ulong x, ulong y) {
    return as_ulong(mul_hi(as_long(x), as_long(y)));
}

// Each of the selector's four nibbles, at most 7, picks a byte of y:x.
static inline uint gk_permute_bytes(uint x, uint y, uint selector) {
    uint r = 0;
#ifdef GK_PTX
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(r) : "r"(x), "r"(y), "r"(selector));
#else
    ulong bytes = upsample(y, x);
    for (uint i = 0; i < 4; i++)
        r |= (uint)(bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
#endif
    return r;
}

// Quantised kernels spend their time in these two, and NVIDIA's and AMD's compilers do not find their
// instructions alone.
// Before version 15, clang has a built-in even for a chip that lacks it.
#if defined(__AMDGCN__) && __clang_major__ >= 15
#define GK_AMD_HAS(builtin) __has_builtin(builtin)
#else
#define GK_AMD_HAS(builtin) 0
#endif

// Left to itself, LLVM takes the bytes out one by one. T is their type.
#if defined(GK_CPU) && defined(__SSE2__) && defined(__clang__)
#define GK_X86_DOT4(T, a, b, c) \
    int4 pairs = __builtin_ia32_pmaddwd128(__builtin_convertvector(as_##T##8((uint2)(a)), short8), \
                                           __builtin_convertvector(as_##T##8((uint2)(b)), short8)); \
    return c + as_uint(pairs.x + pairs.y)
#endif

static inline uint gk_dot4_signed(uint a, uint b, uint c) {
#if GK_SM >= 61
    uint r;
    asm("dp4a.s32.s32 %0, %1, %2, %3;" : "=r"(r) : "r"(a), "r"(b), "r"(c));
    return r;
#elif GK_AMD_HAS(__builtin_amdgcn_sdot4)
    return __builtin_amdgcn_sdot4(a, b, c, false);
#elif GK_AMD_HAS(__builtin_amdgcn_sudot4)
    return __builtin_amdgcn_sudot4(true, a, true, b, c, false);
#elif defined(GK_X86_DOT4)
    GK_X86_DOT4(char, a, b, c);
#else
    int4 products = convert_int4(as_char4(a)) * convert_int4(as_char4(b));
    return c + as_uint(products.x + products.y + products.z + products.w);
#endif
}

static inline uint gk_dot4_unsigned(uint a, uint b, uint c) {
#if GK_SM >= 61
    uint r;
    asm("dp4a.u32.u32 %0, %1, %2, %3;" : "=r"(r) : "r"(a), "r"(b), "r"(c));
    return r;
#elif GK_AMD_HAS(__builtin_amdgcn_udot4)
    return __builtin_amdgcn_udot4(a, b, c, false);
#elif defined(GK_X86_DOT4)
    GK_X86_DOT4(uchar, a, b, c);
#else
    uint4 products = convert_uint4(as_uchar4(a)) * convert_uint4(as_uchar4(b));
    return c + products.x + products.y + products.z + products.w;
#endif
}
