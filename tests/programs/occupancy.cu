// Kernels' attributes, launch shapes chosen by occupancy, and more than 48 KiB of shared memory where there is that.
#include "check.h"
#include <algorithm>

__global__ void __launch_bounds__(128) reverse(int* values) {
    __shared__ int tile[128];
    tile[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = tile[127 - threadIdx.x];
}

__global__ void count(int* total, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) atomicAdd(total, 1);
}

__global__ void round_trip(int* wrong, int words) {
    extern __shared__ int dynamic[];
    for (int i = threadIdx.x; i < words; i += blockDim.x) dynamic[i] = i;
    __syncthreads();
    for (int i = threadIdx.x; i < words; i += blockDim.x) atomicAdd(wrong, dynamic[words - 1 - i] != words - 1 - i);
}

int main() {
    cudaDeviceProp p;
    cudaFuncAttributes a;
    CHECK(cudaGetDeviceProperties(&p, 0));
    CHECK(cudaFuncGetAttributes(&a, reverse));
    PRINT(a.sharedSizeBytes);
    PRINT(a.maxThreadsPerBlock);
    PRINT(a.maxDynamicSharedSizeBytes + a.sharedSizeBytes == p.sharedMemPerBlock);
    PRINT(a.numRegs > 0 && a.ptxVersion >= 75 && a.binaryVersion >= a.ptxVersion);
    CHECK(cudaFuncSetCacheConfig(reverse, cudaFuncCachePreferL1));
    CHECK(cudaFuncSetAttribute(reverse, cudaFuncAttributePreferredSharedMemoryCarveout, 50));
    CHECK(cudaFuncGetAttributes(&a, reverse));
    PRINT(a.preferredShmemCarveout);

    int grid, block, light, heavy, *total, result;
    CHECK(cudaMalloc(&total, 4));
    CHECK(cudaMemset(total, 0, 4));
    CHECK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, reverse));
    PRINT(block <= 128 && block % 32 == 0 && grid >= p.multiProcessorCount);
    CHECK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, count));
    count<<<grid, block>>>(total, 12345);
    CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&light, round_trip, 64, 0));
    CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&heavy, round_trip, 64, p.sharedMemPerBlock));
    PRINT(heavy >= 1 && heavy <= light && light * 64 <= p.maxThreadsPerMultiProcessor);
    size_t available;
    CHECK(cudaOccupancyAvailableDynamicSMemPerBlock(&available, round_trip, 1, 64));
    PRINT(available > 0 && available <= p.sharedMemPerBlockOptin);

    int bytes = std::min<size_t>(p.sharedMemPerBlockOptin, 96 * 1024);
    CHECK(cudaFuncSetAttribute(round_trip, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    CHECK(cudaFuncGetAttributes(&a, round_trip));
    PRINT(a.maxDynamicSharedSizeBytes == bytes);
    SHOW_LAUNCH(round_trip<<<2, 64, bytes>>>(total, bytes / 4));
    SHOW_LAUNCH(round_trip<<<2, 64, bytes + 4>>>(total, 0));
    CHECK(cudaMemcpy(&result, total, 4, cudaMemcpyDeviceToHost));
    PRINT(result);
}
