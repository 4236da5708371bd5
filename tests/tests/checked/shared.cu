// For blocks of 64 threads. Each kernel is right if `i` is 0. For another `i` it has the fault whose
// lines end in its name and that number.
#include <cassert>

#define KERNEL(name) extern "C" __global__ void name(const int *in, int *out, int i)

__device__ void raise(float *best, float value) {
    int seen = *(int *)best, expected;
    do {
        expected = seen;
        seen = atomicCAS((int *)best, expected, __float_as_int(fmaxf(value, __int_as_float(expected)))); // equal_3
    } while (seen != expected);
}

// What looks like a race.
KERNEL(equal) {
    __shared__ int flag, own;
    __shared__ float best;
    __shared__ char letters[64];
    __shared__ int4 wide[64];
    unsigned t = threadIdx.x;
    flag = i == 1 ? t : 1; // equal_1
    out[t] = flag; // equal_1
    if (t == 0) own = in[5], best = 0;
    letters[t] = t;
    wide[t] = make_int4(t, 1, 2, 3); // equal_2
    if (i == 2) out[t] = ((short *)wide)[(t ^ 32) * 8 + 7]; // equal_2
    // LLVM would like to read this in every thread.
    out[t] += t == 0 ? own : 0;
    if (t >= 48) return;
    __syncthreads();
    raise(&best, letters[63 - t]); // equal_3
    if (i != 3) __syncthreads();
    out[t] += best + wide[63].x; // equal_3
}

KERNEL(warps) {
    __shared__ int cells[64];
    unsigned t = threadIdx.x, half = 0xffffu << (t & 16);
    cells[t] = t; // warps_1 warps_2
    __syncwarp(half);
    int v = cells[t ^ (i == 1 ? 16 : 8)]; // warps_1
    __syncwarp();
    v += cells[t ^ (i == 2 ? 32 : 16)]; // warps_2 warps_3
    if (i != 3) __syncwarp();
    cells[t] = v; // warps_3
    __syncthreads();
    if (t < 32) {
        volatile int *sums = cells;
        for (int step = 32; step > 0; step /= 2) sums[t] = sums[t] + sums[t + step];
    }
    if (t == 0) *out = cells[0];
}

KERNEL(handshake) {
    __shared__ int ready, message;
    if (threadIdx.x == 0) ready = 0;
    __syncthreads();
    if (threadIdx.x == 63) {
        message = 7; // handshake_1
        __threadfence_block();
        atomicExch(&ready, 1);
    } else if (threadIdx.x == 0) {
        while (i == 0 && !atomicAdd(&ready, 0)) {}
        *out = message; // handshake_1
    }
}

struct Entry {
    char tag;
    double weight;
    long spare;
};

// Only the first 40 cells are written.
KERNEL(unwritten) {
    __shared__ int cells[64], copies[64], count;
    __shared__ Entry entries[64];
    __shared__ struct { unsigned low : 4, high : 28; } fields[64];
    unsigned t = threadIdx.x, limit = 40;
    if (t < limit) cells[t] = in[t];
    entries[t].tag = 1, entries[t].weight = 2;
    fields[t].low = 3;
    __syncthreads();
    ((Entry *)(out + 128))[t] = entries[63 - t];
    int kept[2] = {cells[t] * 2, 0}; // unwritten_1 unwritten_2 unwritten_3
    copies[t] = kept[i / 8];
    int beside = __shfl_down_sync(~0u, kept[0], 1);
    __syncthreads();
    if (t < limit + (i == 1)) out[t] = kept[0] + fields[t].low; // unwritten_1
    if (t < limit - (i != 2)) out[t] += beside; // unwritten_2
    if (t == 0) out[64] = copies[i == 3 ? 40 : 39]; // unwritten_3
    if (i == 4) atomicAdd(&count, 1); // unwritten_4
    __syncthreads();
    if (i == 4 && t == 0) out[65] = count; // unwritten_4
}

__device__ __noinline__ void put(int *to, int at) {
    assert(at != 200); // calls_4
    to[at] = threadIdx.x; // calls_1 calls_2 calls_5
}

__device__ __noinline__ void relay(int *to, int at) {
    put(to, at); // calls_2 calls_4 calls_5
}

__device__ void count_in(int *to, int at) {
    atomicAdd(to + at, 1); // calls_3
}

KERNEL(calls) {
    __shared__ int cells[128];
    unsigned t = threadIdx.x;
    put(cells, i == 1 ? 128 : t); // calls_1 calls_5
    relay(cells, i == 2 ? 128 : i == 4 ? 200 : i == 5 ? 63 - t : 64 + t); // calls_2 calls_4 calls_5
    count_in(cells, i == 3 ? 128 : t); // calls_3
    __syncthreads();
    out[t] = cells[t] + cells[127 - t];
}
