// The program ends while its kernels are busy enough to be getting variants, and a destructor uses the device.
// With arguments, it goes on for that many milliseconds, and ends from the main thread (0) or another (1).
#include <chrono>
#include <cstdlib>
#include <thread>

#include "check.h"

constexpr int COUNT = 1 << 16;

struct Buffer {
    float* values;
    Buffer() { CHECK(cudaMalloc(&values, COUNT * sizeof(float))); }
    ~Buffer() {
        cudaFree(values);
        puts("freed");
    }
} buffer;

template <int COPY> __global__ void churn(float* values, int rounds) {
    float value = threadIdx.x;
    for (int i = 0; i < rounds; i++) value = sinf(value) + COPY * expf(-value * value);
    values[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

int main(int count, char** arguments) {
    auto step = [] {
        churn<1><<<COUNT / 256, 256>>>(buffer.values, 64);
        churn<2><<<COUNT / 256, 256>>>(buffer.values, 64);
        CHECK(cudaDeviceSynchronize());
    };
    step();
    using Clock = std::chrono::steady_clock;
    auto end = Clock::now() + std::chrono::milliseconds(count > 1 ? atoi(arguments[1]) : 1000);
    while (Clock::now() < end) step();
    // So that a script can tell how long the exit takes.
    if (count > 1) printf("%lld\n", (long long)std::chrono::system_clock::now().time_since_epoch().count());
    if (count > 2 && atoi(arguments[2])) std::thread([] { exit(5); }).join();
    return 5;
}
