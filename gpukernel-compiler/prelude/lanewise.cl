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
#define GK_SCALAR_WIDE_ABS __builtin_fabs
#define GK_SCALAR_TRUNC __builtin_truncf
#define GK_SCALAR_WIDE_RINT __builtin_rint
#define GK_SCALAR_CONVERT(x, T) ((T)(x))
#define GK_SCALAR_ANY(condition) (condition)

#define GK_SIMD_FMA(a, b, c) gk_simd_fma((float16)(a), (float16)(b), (float16)(c))
#define GK_SIMD_WIDE_FMA(a, b, c) gk_simd_fma((double16)(a), (double16)(b), (double16)(c))
#define GK_SIMD_ROOT gk_simd_sqrt
#define GK_SIMD_WIDE_ROOT gk_simd_sqrt
#define GK_SIMD_ABS gk_simd_fabs
#define GK_SIMD_WIDE_ABS gk_simd_fabs
#define GK_SIMD_TRUNC gk_simd_trunc
#define GK_SIMD_WIDE_RINT gk_simd_rint
#define GK_SIMD_CONVERT __builtin_convertvector

// Where `condition` holds, the double `result` becomes f(x), one thread at a time.
#define GK_SCALAR_RARELY(condition, result, f, x) if (__builtin_expect(condition, 0)) result = f(x)

#define GK_SIMD_RARELY(condition, result, f, x) \
    if (__builtin_expect(GK_SIMD_ANY(__builtin_convertvector(condition, int16)), 0)) { \
        double16 gk_rare = x; \
        _Pragma("clang loop unroll(disable)") for (int lane = 0; lane < 16; ++lane) gk_rare[lane] = f(gk_rare[lane]); \
        result = condition ? gk_rare : result; \
    }

#if GK_OWN_MATHS
GK_NOINLINE double gk_drivers_sin(double x) { return sin(x); }
#endif

#if GK_OWN_MATHS
GK_NOINLINE double gk_drivers_cos(double x) { return cos(x); }
#endif
