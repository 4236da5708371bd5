// Arithmetic, comparisons, conversions and atomics on f16, bf16 and their pairs, and other packed forms.
// Each word of the output digests one instruction's results on many operands.
// launch: grid=1,1,1 block=16,1,1 shared=0
// compare: exact
#define ONE(text)                                                                                              \
    {                                                                                                          \
        unsigned r = 0;                                                                                        \
        asm volatile("{ .reg .b16 a, b, c, h, z; .reg .pred p, q; mov.b16 z, 0; mov.b16 h, 0;"                 \
                     "mov.b32 {a, _}, %1; mov.b32 {b, _}, %2; mov.b32 {c, _}, %3;" text "; }"                  \
                     : "+r"(r) : "r"(x), "r"(y), "r"(z));                                                      \
        *o = (*o ^ *o >> 15 ^ r) * 0x9e3779b1u, o++;                                                           \
    }
#define SHORT(text) ONE(text "; mov.b32 %0, {h, z}")
#define TEST(text) ONE("setp.eq.u32 q, 0, 1;" text "; selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2")
#define FORMAT(f)                                                                                              \
    ONE("neg." f "x2 %0, %1") SHORT("abs." f " h, a") ONE("fma.rn.relu." f "x2 %0, %1, %2, %3")                \
    TEST("setp.lt." f " p, a, b") TEST("setp.geu." f "x2 p|q, %1, %2")                                         \
    TEST("setp.lt.s32 q, %3, 0; setp.ne.and." f "x2 p|q, %1, %2, !q")                                          \
    ONE("set.gt." f "x2." f "x2 %0, %1, %2") ONE("set.le.u32." f "x2 %0, %1, %2")                              \
    ONE("set.nan.s32." f " %0, a, b") SHORT("set.lt." f ".s32 h, %1, %2")                                      \
    SHORT("cvt.rmi." f "." f " h, a") ONE("cvt.rni.s32." f " %0, a")

// Zeros, denormals and infinities are common. So that NaNs compare, there is only the one that PTX makes.
__device__ unsigned operand(unsigned bits) {
    const unsigned short masks[8] = {0x8000, 0x807f, 0xbfff, 0xbfff, 0xc3ff, 0xfbff, 0xc7ff, 0xb9ff};
    return bits >> 16 & 15 ? bits & masks[bits >> 20 & 7] : bits & 1 ? 0x7fff : 0xfc00;
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    __shared__ __align__(16) unsigned cells[8];
    unsigned t = threadIdx.x, *last = out + 64 * t + 56;
    in += 200 * t;
#pragma unroll 1
    for (int round = 0; round < 24; round++, in += 6) {
        unsigned* o = out + 64 * t;
        unsigned x = operand(in[0]) | operand(in[1]) << 16, y = operand(in[2]) | operand(in[3]) << 16, z = operand(in[4]) | operand(in[5]) << 16;
        FORMAT("f16") FORMAT("bf16")
        ONE("add.ftz.f16x2 %0, %1, %2") ONE("mul.rn.sat.f16x2 %0, %1, %2") ONE("fma.rn.ftz.sat.f16x2 %0, %1, %2, %3")
        SHORT("neg.ftz.f16 h, a") TEST("setp.eq.ftz.f16 p, a, b") SHORT("sub.sat.f16 h, a, b")
        SHORT("cvt.rn.bf16.f16 h, a") SHORT("cvt.rz.f16.bf16 h, a")
        SHORT("cvt.rn.satfinite.e4m3x2.f16x2 h, %1") ONE("cvt.rn.f16x2.e4m3x2 %0, a") ONE("cvt.rn.relu.f16x2.e5m2x2 %0, a")
        ONE("cvt.pack.sat.s16.s32 %0, %1, %2") ONE("cvt.s32.s8 %0, a; cvt.pack.sat.u8.s32.b32 %0, %0, %2, %3")
        ONE("cvt.pack.sat.s4.s32.b32 %0, %1, 3, %3")
        ONE("add.s16x2 %0, %1, %2") ONE("min.s16x2 %0, %1, %2") ONE("max.u16x2 %0, %1, %2") ONE("max.relu.s32 %0, %1, %2")
        TEST("testp.finite.f32 p, %1; testp.subnormal.f32 q, %2") TEST("testp.normal.f32 p, %1; testp.notanumber.f32 q, %2")
    }
    // Exact where the operand is a small integer, or so large that the result is 1.
    asm("ex2.approx.f16x2 %0, %1;" : "=r"(last[0]) : "r"(0xc0004200));
    asm("ex2.approx.ftz.bf16x2 %0, %1;" : "=r"(last[1]) : "r"(0xc0004040));
    asm("tanh.approx.f16x2 %0, %1;" : "=r"(last[2]) : "r"(0xdc005c00));
    double root;
    asm("rsqrt.approx.f64 %0, %1;" : "=d"(root) : "d"(16.0));
    last[3] = int(root * 1000 + 0.5);

    if (t < 8) cells[t] = 0;
    __syncthreads();
    unsigned address = __cvta_generic_to_shared(cells), old;
    unsigned short one = 0x3c00;
    asm volatile("atom.shared.add.noftz.f16x2 %0, [%1], %2;" : "=r"(old) : "r"(address), "r"(0x40003c00) : "memory");
    asm volatile("red.shared.add.noftz.bf16x2 [%0 + 4], %1;" : : "r"(address), "r"(0x4000bf80) : "memory");
    asm volatile("red.shared.add.noftz.f16 [%0 + 10], %1;" : : "r"(address), "h"(one) : "memory");
    asm volatile("red.global.add.v2.f32 [%0], {%1, %2};" : : "l"(out + 62), "f"(1.0f), "f"(float(t)) : "memory");
    last[4] = __syncthreads_count(old == 0x44004000), last[5] = cells[t % 4];
}
