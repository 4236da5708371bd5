// The tests name the lines of the sync points in the first three kernels.

__global__ void barrier_against_shuffle(int* out) {
    int v = threadIdx.x;
    if (v < 16) v = __shfl_sync(0xffffffff, v, 20);
    __syncthreads();
    out[threadIdx.x] = v;
}

__global__ void different_masks(int* out) {
    if (threadIdx.x % 2) __syncwarp(0xffffffff);
    else out[threadIdx.x] = __ballot_sync(0xffffffff, 1);
}

__global__ void flag_never_set(int* out) {
    __shared__ volatile int flag;
    if (threadIdx.x == 0) flag = 0;
    __syncthreads();
    if (threadIdx.x == 1) while (flag == 0) {}
    __syncthreads();
    flag = 1;
    out[threadIdx.x] = 1;
}

// Each thread keeps 16 KiB across the barrier.
__global__ void large_state(unsigned* out) {
    __shared__ unsigned seeds[1024];
    unsigned own[4096], t = threadIdx.x, sum = 0;
    for (unsigned i = 0; i < 4096; ++i) own[i] = (i ^ t) * 2654435761u + blockIdx.x;
    seeds[t] = own[t * 3];
    __syncthreads();
    for (unsigned i = 0; i < 4096; i += 7) sum = sum * 31 + own[(seeds[1023 - t] + i) % 4096];
    out[blockIdx.x * 1024 + t] = sum;
}

// Round i passes each thread's value to its neighbour if bit i of `rounds` is set.
template <bool Uniform>
__global__ void fifty_barriers(unsigned long long rounds, unsigned* out) {
    __shared__ unsigned cells[50][64];
    unsigned t = threadIdx.x, v = t;
    if (!Uniform && t >= 48) return;
#pragma unroll
    for (int i = 0; i < 50; ++i) {
        if (rounds >> i & 1) {
            cells[i][t] = v;
            __syncthreads();
            v = cells[i][(t + 1) % 48] * 3 + i;
        }
    }
    if (t < 48) out[t] = v;
}
template __global__ void fifty_barriers<true>(unsigned long long, unsigned*);
template __global__ void fifty_barriers<false>(unsigned long long, unsigned*);

__global__ void uniform_loop(int n, const int* in, int* out) {
    __shared__ int cells[64];
    int v = threadIdx.x;
    if (blockIdx.x >= n) return;
    for (int i = 0; i < in[blockIdx.x]; ++i) {
        if (v % 3) v += in[v];
        cells[threadIdx.x] = __shfl_xor_sync(0xffffffff, v, 1);
        if (__syncthreads_or(v == n)) break;
        v += cells[63 - threadIdx.x];
        __syncthreads();
    }
    out[threadIdx.x] = v;
}

__global__ void row_a_warp(int n, int* out) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    if (row < n) out[row] = __reduce_add_sync(0xffffffff, threadIdx.x);
}

__global__ void half_a_warp(int* out) {
    if (threadIdx.x < 16) out[threadIdx.x] = __shfl_xor_sync(0xffff, threadIdx.x, 1);
}

// Only the second loop may be kept from unrolling.
__global__ void two_loops(unsigned long n, float* out) {
    for (unsigned long i = 0; i < n; ++i) out[i] += 1;
#pragma unroll 1
    for (unsigned long i = 0; i < n; ++i) out[i] *= 2;
}

__global__ void reads_the_sm(unsigned* out) { asm("mov.u32 %0, %%smid;" : "=r"(*out)); }

__global__ void elects(unsigned* out) { asm("{ .reg .pred p; elect.sync %0|p, -1; }" : "=r"(*out)); }

__global__ void plain_arrays(int* out) {
    __shared__ char bytes[128];
    int own[10];
    for (int i = 0; i < 10; ++i) own[i] = out[i];
    bytes[threadIdx.x] = own[out[0]];
    __syncthreads();
    out[threadIdx.x] = bytes[out[1]];
}

__global__ void hash_and_index(int* out) { out[out[0] * 4099] = out[1] * 8191 % 10; }

__global__ void irreducible_after_a_vote(unsigned* out) {
    unsigned* mine = out + 4 * threadIdx.x;
    unsigned votes = __ballot_sync(0xffffffff, mine[0] & 1);
    if (mine[1] & 1) goto middle;
top:
    mine[2] += votes;
middle:
    mine[3] = mine[3] * 3 + votes;
    if (votes >>= 1) goto top;
}

__global__ void tensor_cores(int* out) {
    extern __shared__ int4 rows[];
    int a;
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.b16 {%0}, [%1];" : "=r"(a) : "l"(rows + threadIdx.x));
    asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%2}, {%0, %1};" : "+r"(out[0]), "+r"(out[1]) : "r"(a));
}

__device__ __noinline__ long long now() { return clock64(); }
// The last of several readings, or -1 if one of them was not later than the one before.
__device__ long long latest(int depth) {
    if (depth == 0) return now();
    long long first = clock64(), second = latest(depth - 1), third = latest(depth / 2);
    return first < second && second < third ? third : -1;
}
__global__ void clocks_in_calls(unsigned* out) {
    long long start = now();
    __syncthreads();
    out[threadIdx.x] = latest(threadIdx.x % 4) > start;
}

__device__ unsigned leaves_its_scope_open(unsigned x) {
    asm volatile("{ .reg .pred p; setp.eq.u32 p, %0, 0;" : : "r"(x));
    if (x & 1) return 3;
    asm volatile("selp.u32 %0, 1, 2, p; }" : "=r"(x));
    return x;
}
// Neither `selp` is volatile, and they have the same operands.
__global__ void predicate_across_a_call(unsigned* out) {
    unsigned t = threadIdx.x, before, after;
    asm volatile("{ .reg .pred p; setp.lt.u32 p, %0, 2;" : : "r"(t));
    unsigned inner = leaves_its_scope_open(t);
    asm("selp.u32 %0, 7, 8, p;" : "=r"(before));
    asm("not.pred p, p;");
    asm("selp.u32 %0, 7, 8, p;" : "=r"(after));
    asm volatile("}");
    out[t] = 100 * inner + 10 * before + after;
}

// The barrier is made in one phase, and used in the next.
#include <cooperative_groups.h>
__global__ void barrier_across_phases(int* out) {
    __shared__ unsigned long long barrier, token;
    unsigned address = __cvta_generic_to_shared(&barrier);
    asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(address));
    cooperative_groups::this_grid().sync();
    asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(token) : "r"(address));
    asm volatile("{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
                 : "=r"(out[blockIdx.x]) : "r"(address), "l"(token));
}
