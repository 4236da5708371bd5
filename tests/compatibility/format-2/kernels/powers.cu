#include <assert.h>
#include <stdio.h>

__device__ int (*chosen)(int);
__device__ unsigned blocks_done;

template <int N> __device__ __noinline__ int power(int x) {
    int product = 1;
    for (int i = 0; i < N; i++) product *= x;
    return product;
}

template <int N> __global__ void choose() { chosen = power<N>; }

struct Job { const int* values; int exponent; };

// A block of 64 threads prints the sum of the chosen power of its values.
__global__ void sum(Job job) {
    __shared__ int warps[2];
    int value = job.values[threadIdx.x];
    assert(value >= 0);
    value = chosen(value);
    for (int distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(~0u, value, distance);
    if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = value;
    __syncthreads();
    if (threadIdx.x == 0) {
        printf("power %d: %d\n", job.exponent, warps[0] + warps[1]);
        atomicAdd(&blocks_done, 1);
    }
}
