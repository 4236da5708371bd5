// Host functions run in their stream's order, see its copies, and hold back what follows.
#include "check.h"
#include <thread>

__global__ void twice(int* value) { *value *= 2; }

cudaStream_t stream;
std::thread::id main_thread;

void CUDART_CB increment(void* value) { printf("the host makes it %d\n", ++*(int*)value); }

void CUDART_CB report(cudaStream_t from, cudaError_t status, void* value) {
    printf("%s, %d, its stream %d, another thread %d\n", cudaGetErrorName(status), *(int*)value, from == stream,
           std::this_thread::get_id() != main_thread);
}

int main() {
    main_thread = std::this_thread::get_id();
    int *host, *device;
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaMallocHost(&host, 4));
    CHECK(cudaMalloc(&device, 4));
    *host = 1;
    for (int round = 0; round < 5; round++) {
        CHECK(cudaMemcpyAsync(device, host, 4, cudaMemcpyHostToDevice, stream));
        twice<<<1, 1, 0, stream>>>(device);
        CHECK(cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost, stream));
        CHECK(cudaLaunchHostFunc(stream, increment, host));
    }
    CHECK(cudaStreamAddCallback(stream, report, host, 0));
    CHECK(cudaLaunchHostFunc(0, increment, host));
    CHECK(cudaStreamSynchronize(0));
    PRINT(*host);

    for (int i = 0; i < 500; i++) CHECK(cudaLaunchHostFunc(stream, [](void* value) { ++*(int*)value; }, host));
    CHECK(cudaStreamDestroy(stream));
    CHECK(cudaDeviceSynchronize());
    PRINT(*host);
}
