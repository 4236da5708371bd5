// CUDA is called before main, after it, and while a thread ends.
#include "check.h"
#include <thread>

__global__ void increment(int* value) { ++*value; }

struct Counter {
    const char* name;
    int* device;
    Counter(const char* name) : name(name) {
        CHECK(cudaMalloc(&device, 4));
        CHECK(cudaMemset(device, 0, 4));
        step();
    }
    void step() {
        int value;
        increment<<<1, 1>>>(device);
        CHECK(cudaMemcpy(&value, device, 4, cudaMemcpyDeviceToHost));
        printf("%s: %d\n", name, value);
    }
    ~Counter() {
        // A runtime may have gone by now, but it has to say so.
        cudaError_t error = cudaFree(device);
        printf("%s freed: %d\n", name, error == cudaSuccess || error == cudaErrorCudartUnloading);
    }
};

Counter global("global");

struct Last {
    ~Last() { global.step(); }
};

int main() {
    global.step();
    static Counter local("local");
    std::thread([] {
        thread_local Last last;
        thread_local Counter own("thread's");
    }).join();
    atexit([] { local.step(); });
    increment<<<1, 1>>>(global.device);
}
