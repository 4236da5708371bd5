#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class T> __device__ T from_bits(unsigned bits) {
    T value;
    memcpy(&value, &bits, sizeof(T));
    return value;
}

template <class T> __device__ unsigned to_bits(T value) {
    unsigned bits = 0;
    memcpy(&bits, &value, sizeof(T));
    return bits;
}

template <class... T> __device__ void store(unsigned* out, unsigned count, T... values) {
    ((*out = to_bits(values), out += count), ...);
}

// Both arrays have a row for each operand or result, and a column for each thread.
#define ROWS(name, T, ...)                                                                                \
    extern "C" __global__ void name(unsigned count, const unsigned* in, unsigned* out) {                  \
        unsigned t = blockIdx.x * blockDim.x + threadIdx.x;                                               \
        T x = from_bits<T>(in[t]), y = from_bits<T>(in[count + t]), z = from_bits<T>(in[2 * count + t]);  \
        store(out + t, count, __VA_ARGS__);                                                               \
    }

// In the order of the table in maths.rs.
ROWS(accurate, float, expf(x), exp2f(x), exp10f(x), expm1f(x), sinhf(x), coshf(x), tanhf(x), erff(x), erfcf(x),
     logf(x), log2f(x), log10f(x), log1pf(x), cbrtf(x), rsqrtf(x), sinf(x), cosf(x), tanf(x), asinf(x), acosf(x),
     atanf(x), atan2f(x, y), hypotf(x, y), powf(x, y), normcdff(x), roundf(x))

// A double takes two rows. The factor fills its significand, and takes `exp` to both ends of its range.
#define WORDS(value) __double2loint(isnan(value) ? 0 : value), __double2hiint(isnan(value) ? NAN : value)
ROWS(doubles, float, WORDS(exp(x * 5.9)), WORDS(exp2(x * 5.9)), WORDS(log(x * 5.9)), WORDS(sin(x * 5.9)),
     WORDS(cos(x * 5.9)), WORDS(rsqrt(x * 5.9)), WORDS(pow(x * 5.9, double(y))))

ROWS(floats, float, __expf(x), __logf(x), __sinf(x), __powf(x, y), __fdividef(x, y), fminf(x, y), fmaxf(x, y),
     float(fmin(double(x), double(y))), float(round(x * 0.5)), erfinvf(x), erfcinvf(x))

ROWS(integers, unsigned, __dp4a(x, y, z), __dp4a(int(x), int(y), int(z)), __byte_perm(x, y, z))

#define NARROW(name, T, from_floats)                                                                      \
    ROWS(name, T, x + y, x - y, __hmul2_rn(x, y), __hfma2(x, y, z), __hmax2(x, y), __hmin2(x, y),         \
         __hfma(x.x, y.x, z.x), float(x.x), from_floats(from_bits<float>(to_bits(x)), from_bits<float>(to_bits(y))))
NARROW(halves, __half2, __floats2half2_rn)
NARROW(bfloats, __nv_bfloat162, __floats2bfloat162_rn)
