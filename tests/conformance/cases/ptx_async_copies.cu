// cp.async at each size, with zero fill and guards, and the hints that only caches heed.
// launch: grid=1,1,1 block=32,1,1 shared=512
// compare: exact
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    __shared__ __align__(16) unsigned rows[32][24];
    extern __shared__ uint4 more[];
    unsigned t = threadIdx.x, *o = out + t * 32;
    for (unsigned& word : rows[t]) word = 0xdeadbeef;
    unsigned to = __cvta_generic_to_shared(rows[t]);
    const unsigned* from = in + 16 * t;
    unsigned long long policy, ranged;
    asm volatile("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
    asm volatile("createpolicy.range.L2::evict_last.L2::evict_unchanged.b64 %0, [%1], 1024, 4096;" : "=l"(ranged) : "l"(in));
    asm volatile("prefetch.global.L2 [%0]; prefetch.L1 [%0]; prefetchu.L1 [%0]; prefetch.global.L2::evict_last [%0];" : : "l"(from));

    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" : : "r"(to), "l"(from + 1));
    asm volatile("cp.async.ca.shared::cta.global.L2::64B [%0 + 4], [%1 + 8], 4, %2;" : : "r"(to), "l"(from), "r"(t % 5));
    asm volatile("cp.async.ca.shared.global [%0 + 8], [%1], %2, %3;" : : "r"(to), "l"(from + 2), "n"(8), "r"(t % 9));
    asm volatile("cp.async.commit_group;");
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" : : "r"(to + 16), "l"(from + 4), "r"(t % 17));
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %0, 0; @p cp.async.cg.shared.global [%1], [%2], 16; }" : : "r"(in[t] & 1), "r"(to + 32), "l"(from + 8));
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %0, 0; cp.async.cg.shared.global [%1], [%2], 16, p; }" : : "r"(in[t] & 2), "r"(to + 48), "l"(from + 12));
    asm volatile("cp.async.cg.shared.global.L2::cache_hint.L2::256B [%0], [%1], 16, %2;" : : "r"(to + 64), "l"(from + 16), "l"(policy));
    asm volatile("cp.async.ca.shared.global.L2::cache_hint [%0], [%1], 16, 6, %2;" : : "r"(to + 80), "l"(from + 20), "l"(ranged));
    asm volatile("cp.async.commit_group; cp.async.wait_group %0;" : : "n"(1) : "memory");
    o[24] = rows[t][0];
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" : : "l"(__cvta_generic_to_shared(more + t)), "l"(__cvta_generic_to_global(from + 24)));
    asm volatile("cp.async.wait_all;" : : : "memory");
    __syncthreads();

    for (int i = 0; i < 24; i++) o[i] = rows[31 - t][i];
    o[25] = more[t ^ 1].z;
    asm("ld.global.nc.L1::no_allocate.L2::256B.v2.u32 {%0, %1}, [%2];" : "=r"(o[26]), "=r"(o[27]) : "l"(from));
    asm("ld.global.nc.L1::evict_last.L2::cache_hint.b32 %0, [%1], %2;" : "=r"(o[28]) : "l"(from + 5), "l"(policy));
    asm volatile("st.global.L1::no_allocate.L2::cache_hint.b32 [%0], %1, %2;" : : "l"(o + 29), "r"(t), "l"(policy) : "memory");
    asm volatile("red.global.add.L2::cache_hint.u32 [%0], %1, %2;" : : "l"(o + 30), "r"(t), "l"(policy) : "memory");
}
