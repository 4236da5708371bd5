// Eight threads race to start the runtime, then allocate, launch and free at once.
#include "check.h"
#include <thread>
#include <vector>

__device__ unsigned launches;

__global__ void add(int* values, int amount) {
    values[threadIdx.x] += amount;
    if (threadIdx.x == 0) atomicAdd(&launches, 1);
}

int work(int id) {
    cudaStream_t own;
    CHECK(cudaStreamCreateWithFlags(&own, id % 2 ? cudaStreamNonBlocking : cudaStreamDefault));
    cudaStream_t choices[] = {own, own, 0, cudaStreamPerThread}, stream = choices[id % 4];
    int sum = 0;
    for (int round = 0; round < 40; round++) {
        int *device, last;
        CHECK(cudaMalloc(&device, 128 << round % 5));
        CHECK(cudaMemsetAsync(device, 0, 128, stream));
        for (int i = 0; i < 3; i++) add<<<1, 32, 0, stream>>>(device, id * round + i);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpyAsync(&last, device + 31, 4, cudaMemcpyDeviceToHost, stream));
        CHECK(round % 8 ? cudaStreamSynchronize(stream) : cudaDeviceSynchronize());
        CHECK(cudaFree(device));
        sum += last;
    }
    CHECK(cudaStreamDestroy(own));
    return sum;
}

int main() {
    int sums[8];
    std::vector<std::thread> threads;
    for (int id = 0; id < 8; id++) threads.emplace_back([&sums, id] { sums[id] = work(id); });
    for (auto& thread : threads) thread.join();
    for (int sum : sums) PRINT(sum);

    // Work outlives the thread that gave it.
    int* device;
    std::thread([&] {
        CHECK(cudaMalloc(&device, 128));
        for (int i = 0; i < 40; i++) add<<<1, 32, 0, cudaStreamPerThread>>>(device, 0);
    }).join();
    unsigned total;
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaMemcpyFromSymbol(&total, launches, 4));
    PRINT(total);
}
