// Variables of the device, reached by their names and by their addresses.
#include "check.h"

struct Filter {
    int taps;
    float weights[4];
};
__constant__ Filter filter = {2, {1, -1}};
__device__ float samples[8] = {1, 4, 9, 16, 25, 36, 49, 64};
static __device__ float results[4];
namespace tally {
template <class T> __device__ T launches;
}
__device__ int unused = 42;

__global__ void convolve(const float* in) {
    float sum = 0;
    for (int i = 0; i < filter.taps; i++) sum += filter.weights[i] * in[threadIdx.x + i];
    results[threadIdx.x] = sum;
    atomicAdd(&tally::launches<int>, threadIdx.x == 0);
}

void run(const float* in) {
    float out[4];
    convolve<<<1, 4>>>(in);
    CHECK(cudaMemcpyFromSymbol(out, results, sizeof out));
    printf("%g %g %g %g\n", out[0], out[1], out[2], out[3]);
}

int main() {
    float *address, *device, two[2] = {0.5f, 3};
    size_t size;
    int value = 4;
    CHECK(cudaGetSymbolSize(&size, filter));
    PRINT(size);
    CHECK(cudaGetSymbolAddress((void**)&address, samples));
    run(address);
    CHECK(cudaMemcpyToSymbol(filter, &value, 4));
    CHECK(cudaMemcpyToSymbolAsync(filter, two, sizeof two, 12));
    run(address + 1);
    CHECK(cudaMemset(address + 2, 0, 8));
    run(address);

    CHECK(cudaMalloc(&device, 32));
    CHECK(cudaMemcpyFromSymbolAsync(device, samples, 32, 0, cudaMemcpyDeviceToDevice));
    CHECK(cudaMemcpyToSymbol(filter, device + 4, 16, 4, cudaMemcpyDefault));
    run(device);
    CHECK(cudaGetSymbolAddress((void**)&address, filter));
    CHECK(cudaMemcpy(address + 1, two, sizeof two, cudaMemcpyHostToDevice));
    run(device);
    cudaPointerAttributes attributes;
    CHECK(cudaPointerGetAttributes(&attributes, address));
    PRINT(attributes.type);
    CHECK(cudaMemcpyFromSymbol(&value, tally::launches<int>, 4));
    PRINT(value);
    CHECK(cudaMemcpyFromSymbol(&value, unused, 4));
    PRINT(value);
}
