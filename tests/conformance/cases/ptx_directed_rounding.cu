// Arithmetic and conversions in each rounding mode. Each word of the output digests one instruction's
// results on many operands, among them zeros, denormals, infinities and sums that cancel.
// launch: grid=1,1,1 block=8,1,1 shared=0
// compare: exact
typedef unsigned long long u64;

// `top` is the place of the sign, and `low` that of the exponent.
__device__ u64 operand(const unsigned* in, int top, int low) {
    u64 bits = (u64(in[0]) << 32 | in[1]) >> (63 - top), sign = bits >> top << top, most = (1ull << (top - low)) - 1;
    u64 fraction = in[2] >> 8 & 3 ? bits & ((1ull << low) - 1) : (bits & 3) << (low - 2), near = in[2] >> 16 & 3;
    switch (in[2] % 16) {
    case 0: return sign | (in[2] & 16 ? most << low : 0);
    case 1: case 2: return sign | near << low | fraction;
    case 3: return sign | (most - 1 - near) << low | fraction;
    case 4: case 5: return sign | (in[2] >> 10) % most << low | fraction;
    case 6: case 7: case 8: return sign | (most / 2 + (in[2] >> 10) % 60 - 35) << low | fraction;
    default: return sign | (most / 2 + near) << low | fraction;
    }
}

// Which NaN an instruction gives is not compared.
__device__ u64 plain(float x) { return x != x ? 1 : __float_as_uint(x); }
__device__ u64 plain(double x) { return x != x ? 1 : __double_as_longlong(x); }
__device__ u64 plain(unsigned x) { return x; }
__device__ u64 plain(unsigned short x) { return x; }
__device__ __noinline__ void note(unsigned* out, u64 bits) { *out = (*out ^ *out >> 15 ^ unsigned(bits) ^ unsigned(bits >> 32) * 3) * 0x9e3779b1u; }

#define ONE(T, to, text, ...) { T r; asm(text ";" : "=" to(r) : __VA_ARGS__); note(o++, plain(r)); }
#define ARITHMETIC(mode, T, type, reg, v)                                                      \
    ONE(T, reg, "add" mode type " %0, %1, %2", reg(v[0]), reg(v[1]))                           \
    ONE(T, reg, "sub" mode type " %0, %1, %2", reg(v[0]), reg(v[3]))                           \
    ONE(T, reg, "mul" mode type " %0, %1, %2", reg(v[0]), reg(v[1]))                           \
    ONE(T, reg, "div" mode type " %0, %1, %2", reg(v[0]), reg(v[1]))                           \
    ONE(T, reg, "fma" mode type " %0, %1, %2, %3", reg(v[0]), reg(v[1]), reg(v[2]))            \
    ONE(T, reg, "rcp" mode type " %0, %1", reg(v[0]))                                          \
    ONE(T, reg, "sqrt" mode type " %0, %1", reg(v[0]))
#define CONVERSIONS(mode)                                                                      \
    ONE(float, "f", "cvt" mode ".f32.f64 %0, %1", "d"(d[0]))                                   \
    ONE(float, "f", "cvt" mode ".f32.s32 %0, %1", "r"(int(whole)))                             \
    ONE(float, "f", "cvt" mode ".f32.u64 %0, %1", "l"(whole))                                  \
    ONE(double, "d", "cvt" mode ".f64.s64 %0, %1", "l"(whole))                                 \
    ONE(unsigned short, "h", "cvt" mode ".f16.f32 %0, %1", "f"(f[0]))                          \
    ONE(unsigned short, "h", "cvt" mode ".f16.f64 %0, %1", "d"(d[0]))                          \
    ONE(unsigned short, "h", "cvt" mode ".f16.s32 %0, %1", "r"(int(whole) >> 14))              \
    ONE(unsigned short, "h", "cvt" mode ".bf16.f32 %0, %1", "f"(f[0]))                         \
    ONE(unsigned short, "h", "cvt" mode ".bf16.u32 %0, %1", "r"(unsigned(whole)))
#define DIRECTED(mode)                                                                         \
    ARITHMETIC(mode, float, ".f32", "f", f)                                                    \
    ARITHMETIC(mode, double, ".f64", "d", d)                                                   \
    ONE(float, "f", "mad" mode ".ftz.sat.f32 %0, %1, %2, %3", "f"(f[0]), "f"(f[1]), "f"(f[2])) \
    CONVERSIONS(mode)

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    in += 500 * threadIdx.x;
#pragma unroll 1
    for (int round = 0; round < 40; round++, in += 11) {
        unsigned* o = out + 128 * threadIdx.x;
        float f[4];
        double d[4];
        for (int i = 0; i < 3; i++) {
            f[i] = __uint_as_float(operand(in + 3 * i, 31, 23));
            d[i] = __longlong_as_double(operand(in + 3 * i, 63, 52));
        }
        f[3] = round % 4 ? f[1] : f[0], d[3] = round % 4 ? d[1] : d[0];
        float product = -__fmul_rn(f[0], f[1]);
        if (round % 4 == 1 && fabsf(product) > 1e-30f) f[2] = product, d[2] = -__dmul_rn(d[0], d[1]);
        long long whole = (long long)(u64(in[9]) << 32 | in[10]) >> in[0] % 64;
        DIRECTED(".rz") DIRECTED(".rm") DIRECTED(".rp") CONVERSIONS(".rn")
        ONE(unsigned, "r", "cvt.rna.tf32.f32 %0, %1", "f"(f[0]))
        ONE(unsigned, "r", "cvt.rna.satfinite.tf32.f32 %0, %1", "f"(f[0]))
        ONE(unsigned, "r", "cvt.rn.tf32.f32 %0, %1", "f"(f[0]))
        ONE(unsigned, "r", "cvt.rz.relu.tf32.f32 %0, %1", "f"(f[0]))
        ONE(unsigned, "r", "cvt.rz.f16x2.f32 %0, %1, %2", "f"(f[0]), "f"(f[1]))
        ONE(unsigned, "r", "cvt.rn.relu.satfinite.f16x2.f32 %0, %1, %2", "f"(f[0]), "f"(f[1]))
        ONE(unsigned, "r", "cvt.rz.relu.bf16x2.f32 %0, %1, %2", "f"(f[0]), "f"(f[1]))
        ONE(unsigned short, "h", "cvt.rn.satfinite.bf16.f32 %0, %1", "f"(f[0]))
        ONE(unsigned short, "h", "cvt.rn.sat.f16.f32 %0, %1", "f"(f[0]))
        ONE(unsigned short, "h", "cvt.rn.satfinite.e4m3x2.f32 %0, %1, %2", "f"(f[0]), "f"(f[1]))
        ONE(unsigned short, "h", "cvt.rn.satfinite.relu.e5m2x2.f32 %0, %1, %2", "f"(f[0]), "f"(f[1]))
    }
}
