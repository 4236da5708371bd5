// Times the runtime API's commonest calls. Each line is a name, a tab, and the median microseconds of one call.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call) \
    if (cudaError_t error = (call)) fprintf(stderr, "%s: %s\n", #call, cudaGetErrorName(error)), exit(1)

struct Eight {
    float* pointers[8];
};

__global__ void axpy(int n, float a, const float* x, float* y) {
    if (threadIdx.x < n) y[threadIdx.x] += a * x[threadIdx.x];
}

__global__ void gather(Eight all) {
    float sum = 0;
    for (int index = 1; index < 8; index++) sum += all.pointers[index][threadIdx.x];
    all.pointers[0][threadIdx.x] = sum;
}

template <class Body> void measure(const char* name, int calls, Body body) {
    std::vector<double> times;
    for (int round = -1; round < 11; round++) {
        auto start = std::chrono::steady_clock::now();
        for (int call = 0; call < calls; call++) body(call);
        CHECK(cudaDeviceSynchronize());
        CHECK(cudaGetLastError());
        std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
        if (round >= 0) times.push_back(taken.count() / calls);
    }
    std::sort(times.begin(), times.end());
    printf("%s\t%.2f\n", name, times[times.size() / 2]);
}

int main() {
    cudaDeviceProp device;
    CHECK(cudaGetDeviceProperties(&device, 0));
    fprintf(stderr, "%s\n", device.name);
    float *buffers[16], host[16] = {};
    for (float*& buffer : buffers) {
        CHECK(cudaMalloc(&buffer, 1024));
        CHECK(cudaMemset(buffer, 0, 1024));
    }
    cudaEvent_t event;
    CHECK(cudaEventCreate(&event));

    measure("launch, 2 numbers and 2 pointers", 2000, [&](int call) {
        axpy<<<1, 32>>>(32, 2, buffers[call % 8], buffers[8 + call % 8]);
    });
    measure("launch, a struct of 8 pointers", 2000, [&](int call) {
        Eight all;
        for (int index = 0; index < 8; index++) all.pointers[index] = buffers[(call + index) % 16];
        gather<<<1, 32>>>(all);
    });
    measure("launch and wait", 500, [&](int) {
        axpy<<<1, 32>>>(32, 2, buffers[0], buffers[1]);
        CHECK(cudaStreamSynchronize(0));
    });
    measure("allocate in a stream, launch and free", 2000, [&](int) {
        float* temporary;
        CHECK(cudaMallocAsync(&temporary, 1 << 20, 0));
        axpy<<<1, 32>>>(32, 2, buffers[0], temporary);
        CHECK(cudaFreeAsync(temporary, 0));
    });
    measure("`cudaMalloc` and `cudaFree`, 4 MiB", 20, [&](int) {
        void* memory;
        CHECK(cudaMalloc(&memory, 4 << 20));
        CHECK(cudaFree(memory));
    });
    measure("upload 64 bytes", 1000, [&](int) { CHECK(cudaMemcpyAsync(buffers[0], host, 64, cudaMemcpyHostToDevice)); });
    measure("download 64 bytes", 500, [&](int) { CHECK(cudaMemcpy(host, buffers[0], 64, cudaMemcpyDeviceToHost)); });
    measure("memset 1 KiB", 1000, [&](int) { CHECK(cudaMemsetAsync(buffers[0], 0, 1024)); });
    measure("record an event", 1000, [&](int) { CHECK(cudaEventRecord(event)); });
}
