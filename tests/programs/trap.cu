// A trap is reported by the next call that waits, also in another thread.
#include "check.h"
#include <thread>

__global__ void fail(int* out) {
    if (threadIdx.x == 3) __trap();
    *out = 1;
}

int main() {
    int *device, value;
    CHECK(cudaMalloc(&device, 4));
    fail<<<1, 32>>>(device);
    SHOW(cudaMemcpy(&value, device, 4, cudaMemcpyDeviceToHost));
    std::thread([] { SHOW(cudaDeviceSynchronize()); }).join();
    SHOW(cudaFree(device));
}
