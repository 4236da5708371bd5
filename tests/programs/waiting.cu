// Calls that return while their stream is still held back. One that waited would never return.
#include "gate.h"
#include <cstring>

__device__ int offset;
__global__ void add(int* values) { values[threadIdx.x] += offset; }

int main() {
    cudaStream_t stream;
    cudaEvent_t event;
    int *device, *scratch, *pinned, small[4] = {1, 2, 3, 4}, hundred = 100;
    static int large[4096];
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaMalloc(&device, 2 * sizeof large));
    CHECK(cudaMallocHost(&pinned, 64));
    // A kernel's first launch may load it, and that may wait.
    add<<<1, 1, 0, stream>>>(device);
    CHECK(cudaDeviceSynchronize());

    Gate gate(stream);
    CHECK(cudaMemsetAsync(device, 0, 2 * sizeof large, stream));
    CHECK(cudaMemcpyAsync(device, small, sizeof small, cudaMemcpyHostToDevice, stream));
    large[4095] = 9;
    CHECK(cudaMemcpyAsync(device + 16, large, sizeof large, cudaMemcpyHostToDevice, stream));
    CHECK(cudaMemcpyToSymbolAsync(offset, &hundred, 4, 0, cudaMemcpyHostToDevice, stream));
    small[0] = large[4095] = hundred = -1;
    CHECK(cudaMallocAsync(&scratch, 64, stream));
    CHECK(cudaMemcpyAsync(device + 15, device + 16 + 4095, 4, cudaMemcpyDeviceToDevice, stream));
    CHECK(cudaMemcpy(scratch, device, 64, cudaMemcpyDeviceToDevice));
    add<<<1, 16, 0, stream>>>(scratch);
    CHECK(cudaMemcpyAsync(pinned, scratch, 64, cudaMemcpyDeviceToHost, stream));
    CHECK(cudaFreeAsync(scratch, stream));
    CHECK(cudaMemset(device, 0, 4));
    CHECK(cudaMalloc(&scratch, 64));
    CHECK(cudaEventCreate(&event));
    CHECK(cudaEventRecord(event, stream));
    CHECK(cudaStreamDestroy(stream));
    SHOW(cudaEventQuery(event));
    gate.open();
    CHECK(cudaEventSynchronize(event));
    for (int i = 0; i < 16; i++) printf("%d\n", pinned[i]);
}
