// What sets, keeps and clears the last error, which each thread has for itself.
#include "gate.h"

__global__ void nothing() {}

int main() {
    void* p;
    SHOW(cudaGetLastError());
    SHOW(cudaSetDevice(-1));
    SHOW(cudaPeekAtLastError());
    SHOW(cudaPeekAtLastError());
    SHOW(cudaMalloc(&p, 16));
    nothing<<<1, 1>>>();
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());

    puts("-- the later of two errors stays");
    SHOW(cudaSetDevice(-1));
    SHOW(cudaMalloc(&p, size_t(1) << 50));
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());

    puts("-- threads");
    SHOW(cudaSetDevice(-1));
    std::thread([] {
        SHOW(cudaPeekAtLastError());
        SHOW(cudaMemset(nullptr, 0, 1));
    }).join();
    SHOW(cudaGetLastError());

    puts("-- work that is not ready is no error");
    cudaEvent_t event;
    float time;
    CHECK(cudaEventCreate(&event));
    Gate gate(0);
    CHECK(cudaEventRecord(event));
    SHOW(cudaStreamQuery(0));
    SHOW(cudaGetLastError());
    SHOW(cudaEventQuery(event));
    SHOW(cudaGetLastError());
    SHOW(cudaEventElapsedTime(&time, event, event));
    SHOW(cudaGetLastError());
    gate.open();
    SHOW(cudaDeviceSynchronize());

    puts("-- a reset");
    SHOW(cudaSetDevice(-1));
    SHOW(cudaDeviceReset());
    SHOW(cudaGetLastError());
}
