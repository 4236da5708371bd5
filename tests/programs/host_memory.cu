// Pinned, registered and mapped memory, and what the runtime knows of a pointer.
#include "check.h"
#include <numeric>
#include <vector>

__global__ void scale(int* values, int count, int factor) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] *= factor;
}

void describe(const char* name, const void* pointer) {
    cudaPointerAttributes a;
    CHECK(cudaPointerGetAttributes(&a, pointer));
    printf("%s: type %d, device %d, on the device %d, on the host %d\n", name, a.type, a.device,
           a.devicePointer != nullptr, a.hostPointer == pointer);
}

int main() {
    const int n = 1000;
    int *pinned, *device, *mapped, *alias;
    CHECK(cudaMallocHost(&pinned, n * 4));
    CHECK(cudaMalloc(&device, n * 4));
    std::iota(pinned, pinned + n, 0);
    CHECK(cudaMemcpyAsync(device, pinned, n * 4, cudaMemcpyHostToDevice));
    scale<<<4, 256>>>(device, n, 3);
    CHECK(cudaMemcpyAsync(pinned, device, n * 4, cudaMemcpyDeviceToHost));
    CHECK(cudaStreamSynchronize(0));
    PRINT(std::accumulate(pinned, pinned + n, 0));

    unsigned flags;
    CHECK(cudaHostAlloc(&mapped, n * 4, cudaHostAllocMapped | cudaHostAllocPortable));
    CHECK(cudaHostGetFlags(&flags, mapped));
    PRINT(flags & cudaHostAllocMapped);
    std::iota(mapped, mapped + n, 1);
    CHECK(cudaHostGetDevicePointer(&alias, mapped + 500, 0));
    scale<<<2, 256>>>(alias, 500, -1);
    CHECK(cudaDeviceSynchronize());
    PRINT(std::accumulate(mapped, mapped + n, 0));
    mapped[500] = 21;
    scale<<<1, 1>>>(alias, 1, 2);
    scale<<<4, 256>>>(pinned, n, 2);
    CHECK(cudaDeviceSynchronize());
    PRINT(mapped[500]);
    PRINT(pinned[n - 1]);

    std::vector<int> registered(n, 7);
    describe("heap", registered.data());
    CHECK(cudaHostRegister(registered.data(), n * 4, cudaHostRegisterMapped));
    CHECK(cudaMemcpyAsync(registered.data(), device, 40, cudaMemcpyDefault));
    CHECK(cudaHostGetDevicePointer(&alias, registered.data(), 0));
    scale<<<4, 256>>>(alias + 5, n - 5, 5);
    CHECK(cudaDeviceSynchronize());
    PRINT(std::accumulate(registered.begin(), registered.end(), 0));
    describe("registered", registered.data() + 1);
    describe("pinned", pinned + 1);
    describe("device", device + 1);
    CHECK(cudaHostUnregister(registered.data()));
    describe("unregistered", registered.data());
    CHECK(cudaMemset(pinned, 0, 8));
    CHECK(cudaDeviceSynchronize());
    PRINT(pinned[1] + pinned[2]);
    CHECK(cudaFreeHost(pinned));
    CHECK(cudaFreeHost(mapped));
    CHECK(cudaFree(device));
}
