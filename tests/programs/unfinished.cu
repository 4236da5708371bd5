// The program ends without waiting for kernels that it has launched for the first time.
#include "check.h"

struct Buffer {
    float* values;
    Buffer() { CHECK(cudaMalloc(&values, 1024)); }
    ~Buffer() { cudaFree(values); }
} buffer;

__global__ void roots(float* values) { values[threadIdx.x] = sqrtf(threadIdx.x); }
__global__ void sines(float* values) { values[threadIdx.x] = sinf(values[threadIdx.x]); }

int main() {
    cudaStream_t stream;
    CHECK(cudaStreamCreate(&stream));
    SHOW_LAUNCH(roots<<<1, 256>>>(buffer.values));
    SHOW_LAUNCH(sines<<<1, 128, 0, stream>>>(buffer.values));
    return 5;
}
