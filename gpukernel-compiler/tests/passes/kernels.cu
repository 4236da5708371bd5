// Kernels that use most of the IR between them.
#include <assert.h>
#include <stdio.h>

__constant__ float weights[4] = {1, 2, 3, 4};

__global__ void reduce(const float4* in, float* out, int n) {
    __shared__ volatile float part[32];
    float sum = 0;
#pragma unroll 1
    for (int i = threadIdx.x; i < n; i += blockDim.x) sum += in[i].x * weights[i & 3] - in[i].y / 3;
    for (int by = 16; by; by /= 2) sum += __shfl_down_sync(~0u, sum, by);
    if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = sum;
    __syncthreads();
    __threadfence();
    if (threadIdx.x == 0) atomicAdd(out, part[0] + part[1]);
}

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ __noinline__ void bump(int* cell) { assert(++*cell); }

__global__ void calls(int* out, int n) {
    extern __shared__ int cells[];
    int own = fibonacci(n);
    bump(&own);
    bump(n & 1 ? cells : out);
    switch (own) {
    case 1: printf("%d\n", own); break;
    case 5: out[1] = __ballot_sync(~0u, n > 3); break;
    case 8: out[2] = __float_as_int(sqrt(double(n)));
    }
}

__global__ void assembly(unsigned* out) { asm volatile("mov.u32 %0, %%smid; // \"q\"\n" : "=r"(*out)::"memory"); }
