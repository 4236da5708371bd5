// What the functions of `lanewise/` are made of, for one thread and for a vector of them.

// Whether scalars use those functions, as they must wherever vectors may. Other CPUs keep the
// driver's, since these count on a fused multiply-add, exact division and doubles.
#if defined(GK_SOFT_DOUBLE) || defined(GK_INEXACT_DIVIDE) || defined(GK_FAULTY_FMA) || defined(GK_SLOW_FMA)
#define GK_OWN_MATHS 0
#elif defined(__clang__) && defined(cl_khr_fp64) && (defined(__FMA__) || defined(__aarch64__))
#define GK_OWN_MATHS 1
#else
#define GK_OWN_MATHS 0
#endif

#define GK_SCALAR_FMA __builtin_fmaf
#define GK_SCALAR_WIDE_FMA __builtin_fma
#define GK_SCALAR_ROOT __builtin_sqrtf
#define GK_SCALAR_WIDE_ROOT __builtin_sqrt
#define GK_SCALAR_ABS __builtin_fabsf
#define GK_SCALAR_TRUNC __builtin_truncf
#define GK_SCALAR_WIDE_RINT __builtin_rint
#define GK_SCALAR_CONVERT(x, T) ((T)(x))
#define GK_SCALAR_ANY(condition) (condition)

#define GK_SIMD_FMA(a, b, c) gk_simd_fma((float16)(a), (float16)(b), (float16)(c))
#define GK_SIMD_WIDE_FMA(a, b, c) gk_simd_fma((double16)(a), (double16)(b), (double16)(c))
#define GK_SIMD_ROOT gk_simd_sqrt
#define GK_SIMD_WIDE_ROOT gk_simd_sqrt
#define GK_SIMD_ABS gk_simd_fabs
#define GK_SIMD_TRUNC gk_simd_trunc
#define GK_SIMD_WIDE_RINT gk_simd_rint
#define GK_SIMD_CONVERT __builtin_convertvector
