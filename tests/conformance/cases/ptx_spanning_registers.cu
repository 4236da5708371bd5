// Registers and scopes that span `asm` statements, branches within one, and the clocks.
// launch: grid=1,1,1 block=64,1,1 shared=0
// compare: exact
__device__ __forceinline__ unsigned at_most(unsigned x, unsigned limit) {
    asm volatile("{ .reg.pred %over;");
    asm volatile("setp.gt.u32 %over, %0, %1;" : : "r"(x), "r"(limit));
    asm volatile("@%over mov.b32 %0, %1;" : "+r"(x) : "r"(limit));
    asm volatile("}");
    return x;
}

// Its predicate is its caller's.
__device__ __forceinline__ void subtract_if_over(unsigned (&x)[2], const unsigned* y) {
    asm volatile("@%over sub.cc.u32 %0, %0, %1;" : "+r"(x[0]) : "r"(y[0]));
    asm volatile("@%over subc.u32 %0, %0, %1;" : "+r"(x[1]) : "r"(y[1]));
}

__device__ __noinline__ unsigned collatz(unsigned x) {
    unsigned steps;
    asm("{ .reg .pred p; .reg .u32 x, odd; mov.u32 x, %1; mov.u32 %0, 0;\n"
        "again: setp.le.u32 p, x, 1; @p bra done; add.u32 %0, %0, %2;\n"
        "and.b32 odd, x, 1; setp.eq.u32 p, odd, 0; @p bra even; mad.lo.u32 x, x, 3, 1; bra again;\n"
        "even: { shr.u32 x, x, 1; bra done; add.u32 %0, %0, 100; done: } bra again;\n"
        "done: }" : "=r"(steps) : "r"(x), "n"(-3));
    return steps;
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x, *o = out + 16 * t, x[2] = {in[t], in[64 + t]};
    asm volatile(".reg .u32 %total;");
    asm volatile("mov.u32 %total, 32 - 2;");
    asm volatile("{ .reg.pred %over, %odd; .reg .f32 f<2>; .reg .u64 wide;");
    asm volatile("setp.lt.u32 %over, %0, %1; mov.b64 wide, {%0, %1};" : : "r"(x[0]), "r"(x[1]));
    o[0] = at_most(x[0], 1u << 31);
    subtract_if_over(x, in + 128 + 2 * t);
    o[1] = x[0], o[2] = x[1];
    for (unsigned round = in[t] % 7; round--;) {
        asm volatile("setp.ne.and.u32 %odd, %0, 0, !%over;" : : "r"(x[0] >> round & 1));
        asm volatile("@%odd add.u32 %total, %total, %0;" : : "r"(at_most(x[1], 3000000000u)));
    }
    asm volatile("cvt.rn.f32.u32 f0, %0;" : : "r"(t));
    if (x[1] & 4) asm volatile("mul.f32 f1, f0, 0.5;");
    else asm volatile("neg.f32 f1, f0;");
    __syncthreads();
    asm volatile("mov.b32 %0, f1; selp.u32 %1, (1 << 4) | 1, ~2, %over;" : "=r"(o[3]), "=r"(o[4]));
    asm volatile("shr.u64 wide, wide, 13; cvt.u32.u64 %0, wide; }" : "=r"(o[5]));
#pragma unroll
    for (int step = 1; step < 8; step *= 2) {
        asm volatile("{ .reg.b32 %below; .reg.pred %did;");
        asm volatile("shfl.sync.up.b32 %below|%did, %0, %1, 0, 0xffffffff;" : : "r"(x[0]), "r"(step));
        asm volatile("@%did add.u32 %0, %0, %below;" : "+r"(x[0]));
        asm volatile("}");
    }
    o[6] = x[0];
    asm volatile("mov.u32 %0, %total;" : "=r"(o[7]));

    o[8] = collatz(in[t] % 1000);
#pragma unroll
    for (int copy = 0; copy < 2; copy++) {
        asm volatile("{ .reg .pred p; add.cc.u32 %0, %0, %1; setp.lt.s32 p, %1, 0; @!p bra skip%=; xor.b32 %0, %0, 0x55;\n"
                     "skip%=: addc.u32 %0, %0, 0; }" : "+r"(o[9]) : "r"(in[256 + 2 * t + copy]));
    }

    long long start = clock64(), before = start, now;
    unsigned is_monotonic = 1, low, later;
    while ((now = clock64()) - start < 20000) is_monotonic &= now >= before, before = now;
    unsigned long long first, last;
    asm volatile("mov.u32 %0, %%clock; mov.u64 %1, %%globaltimer;" : "=r"(low), "=l"(first));
    do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(last));
    while (last - first < 5000);
    asm volatile("mov.u32 %0, %%clock;" : "=r"(later));
    for (clock_t from = clock(); unsigned(clock() - from) < 3000;) {}
    o[10] = is_monotonic, o[11] = int(later - low) > 0;
    asm volatile("{ .reg .u32 n; mov.u32 n, %%nwarpid; set.ge.u32.u32 %0, n, 32; }" : "=r"(o[12]));
}
