#include "../check.h"
#include <dlfcn.h>
#include <initializer_list>

__global__ void advance(int* value) { *value *= 2; }

int main() {
    int *device, value;
    CHECK(cudaMalloc(&device, 4));
    CHECK(cudaMemset(device, 0, 4));
    for (const char* path : {"./libplugin1.so", "./libplugin100.so", "./libplugin1.so"}) {
        void* plugin = dlopen(path, RTLD_NOW);
        if (!plugin) return puts(dlerror());
        auto run = (cudaError_t(*)(int*))dlsym(plugin, "run");
        CHECK(run(device));
        CHECK(run(device));
        dlclose(plugin);
        advance<<<1, 1>>>(device);
        CHECK(cudaMemcpy(&value, device, 4, cudaMemcpyDeviceToHost));
        PRINT(value);
    }
}
