// What kernels print arrives in the launches' order, by the time that the host has waited.
#include "check.h"

__global__ void formats(const int* values) {
    printf("%d %5.2f %-6s|%c %#x %lld %e %%\n", values[1], 3.14159f, "text", 'z', 255u, -(1ll << 40), 1e-7);
}

__global__ void turns(int launch) {
    for (int turn = 0; turn < 3; turn++) {
        if (threadIdx.x == turn * 20) printf("launch %d, thread %d\n", launch, threadIdx.x);
        __syncthreads();
    }
}

int main() {
    int host[2] = {1, -42}, *device;
    CHECK(cudaMalloc(&device, 8));
    CHECK(cudaMemcpy(device, host, 8, cudaMemcpyHostToDevice));
    puts("before");
    formats<<<1, 1>>>(device);
    CHECK(cudaDeviceSynchronize());
    printf("after the device, ");
    cudaStream_t stream;
    CHECK(cudaStreamCreate(&stream));
    for (int launch = 0; launch < 2; launch++) turns<<<1, 64, 0, stream>>>(launch);
    CHECK(cudaStreamSynchronize(stream));
    puts("after the stream");
    turns<<<1, 1>>>(2);
    CHECK(cudaMemcpy(host, device, 8, cudaMemcpyDeviceToHost));
    puts("after a copy");
    turns<<<1, 1>>>(3);
    CHECK(cudaDeviceReset());
    puts("after a reset");
}
