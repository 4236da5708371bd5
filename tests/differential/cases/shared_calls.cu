// Long runs of calls with sync points, which share one copy of what they call.
#include "support.h"

#define ENTRY(name) extern "C" __global__ void name(const unsigned* in, unsigned* out, int n, int)
#define FOUR(STEP, i) STEP((i)) STEP((i + 1)) STEP((i + 2)) STEP((i + 3))
#define TWELVE(STEP, i) FOUR(STEP, i) FOUR(STEP, i + 4) FOUR(STEP, i + 8)
#define MANY(STEP) TWELVE(STEP, 0) TWELVE(STEP, 12) TWELVE(STEP, 24)

__device__ unsigned warp_sum(unsigned x) {
#pragma unroll
    for (int by = 16; by; by /= 2) x += __shfl_xor_sync(~0u, x, by);
    return x;
}

__device__ u64 warp_most(u64 x, unsigned* count) {
    for (int by = 1; by < 32; by *= 2) x = max(x, __shfl_xor_sync(~0u, x, by)), *count += x & 1;
    return x;
}

__device__ unsigned block_sum(unsigned x) {
    __shared__ unsigned parts[32];
    x = warp_sum(x);
    if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = x;
    __syncthreads();
    if (threadIdx.x < 32) {
        x = warp_sum(threadIdx.x < blockDim.x / 32 ? parts[threadIdx.x] : 0);
        if (threadIdx.x == 0) parts[0] = x;
    }
    __syncthreads();
    x = parts[0];
    __syncthreads();
    return x;
}

// Two functions in turn, with results that are kept until the end.
ENTRY(two_functions) {
    unsigned t = threadIdx.x, h = in[t], count = 0, kept[36];
#define BOTH(i) kept[i] = warp_sum(h ^ i); h = h * 3 + unsigned(warp_most(u64(h) << i, &count) >> 9);
    MANY(BOTH)
#define MIX(i) h = h * 5 + kept[i];
    MANY(MIX)
    out[t] = h + count;
}
LAUNCH(two_functions, 0, 0, ({1, 1, 1}), ({64, 1, 1}))

#define BETWEEN(i) tile[t] = h; __syncthreads(); h ^= tile[(t + 33 + i) % 96];

// Block reductions inside a loop, with barriers between them.
ENTRY(block_sums) {
    __shared__ unsigned tile[96];
    unsigned t = threadIdx.x, h = in[t];
    for (int round = 0; round < n; ++round) {
#define SUM(i) h = h * 3 + block_sum(h >> i % 7) + in[round + i]; BETWEEN(i)
        TWELVE(SUM, 0)
    }
    out[t] = h;
}
LAUNCH(block_sums, 0, 2, ({1, 1, 1}), ({96, 1, 1}))

// Each warp makes other calls, and one leaves half-way. Pointers outlive the calls.
ENTRY(conditional) {
    unsigned t = threadIdx.x, h = in[t], own = 1, bits = in[t / 32], *cell = &own;
#define MAYBE(i)                                                           \
    if (bits >> i % 32 & 1) h += warp_sum(h + *cell), cell = h & 4 ? &own : out + t; \
    *cell += h;                                                            \
    if (i == 20 && t >= 64) return;
    MANY(MAYBE)
    out[t] += h + own;
}
LAUNCH(conditional, 0, 0, ({1, 1, 1}), ({96, 1, 1}))
