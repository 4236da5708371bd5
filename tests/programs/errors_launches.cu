// Wrong shapes, functions and attributes in launches.
#include "check.h"

__device__ int runs;
__global__ void count() {
    if (threadIdx.x + threadIdx.y + threadIdx.z + blockIdx.x + blockIdx.y + blockIdx.z == 0) runs++;
}
__global__ void __launch_bounds__(64) bounded(int* out) {
    if (out) *out = 1;
}
void on_host() {}

int main() {
    SHOW_LAUNCH(count<<<0, 32>>>());
    SHOW_LAUNCH(count<<<1, 0>>>());
    SHOW_LAUNCH(count<<<dim3(1, 0, 1), 32>>>());
    SHOW_LAUNCH(count<<<1, 1025>>>());
    SHOW_LAUNCH(count<<<1, dim3(32, 33)>>>());
    SHOW_LAUNCH(count<<<1, dim3(1, 1, 65)>>>());
    SHOW_LAUNCH(count<<<1, dim3(65536, 65536)>>>());
    SHOW_LAUNCH(count<<<dim3(1, 65536), 1>>>());
    SHOW_LAUNCH(count<<<dim3(1, 1, 65536), 1>>>());
    SHOW_LAUNCH(count<<<0x80000000u, 1>>>());
    SHOW_LAUNCH(count<<<1, 32, 48 * 1024 + 1>>>());
    SHOW_LAUNCH(count<<<1, 32, 1 << 30>>>());
    SHOW_LAUNCH(bounded<<<1, 65>>>(nullptr));
    SHOW_LAUNCH(bounded<<<1, 64>>>(nullptr));
    SHOW_LAUNCH(count<<<1, 1024>>>());
    SHOW_LAUNCH(count<<<1, dim3(1, 1, 64)>>>());
    SHOW_LAUNCH(count<<<dim3(1, 65535), 1>>>());

    SHOW(cudaLaunchKernel((const void*)count, 0, 1, nullptr, 0, 0));
    SHOW(cudaLaunchKernel((const void*)count, 1, 1, nullptr, 0, 0));
    SHOW(cudaLaunchKernel((const void*)nullptr, 1, 1, nullptr, 0, 0));
    SHOW(cudaLaunchKernel((const void*)on_host, 1, 1, nullptr, 0, 0));
    SHOW(cudaLaunchCooperativeKernel((const void*)count, 1 << 24, 256, nullptr, 0, 0));

    cudaFuncAttributes attributes;
    int blocks = -1;
    SHOW(cudaFuncGetAttributes(&attributes, on_host));
    SHOW(cudaFuncGetAttributes(nullptr, count));
    SHOW(cudaFuncSetAttribute(count, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 30));
    SHOW(cudaFuncSetAttribute(count, cudaFuncAttributeMaxDynamicSharedMemorySize, -1));
    SHOW(cudaFuncSetAttribute(count, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    SHOW(cudaFuncSetAttribute(count, (cudaFuncAttribute)77, 0));
    SHOW(cudaFuncSetAttribute(on_host, cudaFuncAttributeMaxDynamicSharedMemorySize, 0));
    SHOW(cudaFuncSetAttribute(count, cudaFuncAttributeMaxDynamicSharedMemorySize, 100));
    SHOW_LAUNCH(count<<<1, 32, 101>>>());
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, 0, 0));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, 2048, 0));
    PRINT(blocks);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, 32, 1 << 30));
    PRINT(blocks);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(nullptr, count, 32, 0));

    int seen;
    SHOW(cudaDeviceSynchronize());
    CHECK(cudaMemcpyFromSymbol(&seen, runs, sizeof seen));
    PRINT(seen);
}
