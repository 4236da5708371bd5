// With this flag, stream 0 is the calling thread's own.
// nvcc: --default-stream per-thread
#include "ordering.h"

__global__ void set(int* out, int value) { *out = value; }

int main() {
    cudaStream_t blocking;
    CHECK(cudaStreamCreate(&blocking));
    PRINT(waits_for(0, blocking));
    PRINT(waits_for(blocking, 0));
    PRINT(waits_for(0, cudaStreamPerThread));
    PRINT(waits_for(0, cudaStreamLegacy));

    int *device, value;
    CHECK(cudaMalloc(&device, 8));
    set<<<1, 1>>>(device, 1);
    CHECK(cudaStreamSynchronize(0));
    Gate gate(0);
    set<<<1, 1>>>(device, 2);
    std::thread([&] {
        SHOW(cudaStreamQuery(0));
        CHECK(cudaMemset(device + 1, 0, 4));
        set<<<1, 1>>>(device + 1, 3);
        CHECK(cudaMemcpy(&value, device + 1, 4, cudaMemcpyDeviceToHost));
        PRINT(value);
    }).join();
    SHOW(cudaStreamQuery(cudaStreamPerThread));
    gate.open();
    CHECK(cudaMemcpy(&value, device, 4, cudaMemcpyDeviceToHost));
    PRINT(value);
}
