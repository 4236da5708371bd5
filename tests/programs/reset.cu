// cudaDeviceReset frees everything, and gives variables their first values again.
#include "check.h"

__device__ int counter = 5;
__constant__ int step = 2;
__global__ void advance(int* out) { *out = counter += step; }

int run() {
    int *device, value;
    CHECK(cudaMalloc(&device, 4));
    advance<<<1, 1>>>(device);
    CHECK(cudaMemcpy(&value, device, 4, cudaMemcpyDeviceToHost));
    return value;
}

int main() {
    SHOW(cudaDeviceReset());
    int ten = 10, *old;
    PRINT(run());
    CHECK(cudaMemcpyToSymbol(step, &ten, 4));
    PRINT(run());
    CHECK(cudaMalloc(&old, 16 << 20));
    CHECK(cudaFuncSetAttribute(advance, cudaFuncAttributeMaxDynamicSharedMemorySize, 16));
    SHOW(cudaDeviceReset());
    SHOW(cudaMemset(old, 0, 4));
    SHOW(cudaFree(old));
    cudaFuncAttributes attributes;
    CHECK(cudaFuncGetAttributes(&attributes, advance));
    PRINT(attributes.maxDynamicSharedSizeBytes > 16);
    PRINT(run());
    SHOW(cudaDeviceReset());
    SHOW(cudaDeviceReset());
}
