// Named barriers: groups with their own, a producer and a consumer, votes, and one for the whole block.
// launch: grid=2,1,1 block=128,1,1 shared=0
// compare: exact
__device__ void wait(unsigned number, unsigned threads) { asm volatile("bar.sync %0, %1;" ::"r"(number), "r"(threads) : "memory"); }
__device__ void arrive(unsigned number, unsigned threads) { asm volatile("bar.arrive %0, %1;" ::"r"(number), "r"(threads) : "memory"); }

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = blockIdx.x * 128 + threadIdx.x, group = threadIdx.x / 64, rank = threadIdx.x % 64, sum = in[t];
    __shared__ unsigned words[128], queue[2][64];

    // The two groups take different numbers of rounds.
    for (unsigned round = 0; round < 1 + 2 * group; round++) {
        words[threadIdx.x] = sum;
        wait(1 + group, 64);
        sum = sum * 5 + words[group * 64 + 63 - rank];
        wait(1 + group, 64);
    }
    out[t] = sum;

    for (unsigned item = 0; item < 4; item++) {
        unsigned slot = item % 2;
        if (group == 0) {
            if (item >= 2) wait(5 + slot, 128);
            queue[slot][rank] = in[t + 256 * item] ^ sum;
            arrive(3 + slot, 128);
        } else {
            wait(3 + slot, 128);
            sum = sum * 3 + queue[slot][rank ^ 33];
            if (item < 2) arrive(5 + slot, 128);
        }
    }

    unsigned count, all, any;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; bar.red.popc.u32 %0, %2, 64, p; }" : "=r"(count) : "r"(sum & 1), "r"(7 + group));
    asm volatile("{ .reg .pred p, q; setp.ne.u32 p, %1, 0; barrier.cta.red.and.pred q, %2, 64, !p; selp.u32 %0, 1, 0, q; }"
                 : "=r"(all) : "r"(unsigned(t == 70)), "r"(7 + group));
    asm volatile("{ .reg .pred p, q; setp.ne.u32 p, %1, 0; bar.red.or.pred q, 9, p; selp.u32 %0, 1, 0, q; }" : "=r"(any) : "r"(unsigned(t == 3)));
    words[threadIdx.x] = sum;
    __syncthreads();
    out[256 + t] = words[127 - threadIdx.x];
    out[512 + t] = count + 100 * all + 1000 * any;

    // The last warp has left, and some lanes of another.
    if (threadIdx.x >= 90) return;
    queue[group][rank] = sum + 1;
    asm volatile("barrier.sync 15, 96;" ::: "memory");
    out[768 + t] = queue[(89 - threadIdx.x) / 64][(89 - threadIdx.x) % 64];
}
