// Managed allocations and variables, which the host and kernels use in turn.
#include "check.h"

__managed__ int total = 100;
__device__ __managed__ float weights[3] = {0.5f, 1, 2};

struct Managed {
    static void* operator new(size_t size) {
        void* p;
        CHECK(cudaMallocManaged(&p, size));
        return p;
    }
    static void operator delete(void* p) { CHECK(cudaFree(p)); }
};

struct Series : Managed {
    int count;
    float* values;
};

__global__ void weigh(Series& series) {
    if (threadIdx.x >= series.count) return;
    series.values[threadIdx.x] *= weights[threadIdx.x % 3];
    atomicAdd(&total, (int)series.values[threadIdx.x]);
}

int main() {
    PRINT(total);
    Series* series = new Series;
    series->count = 50;
    CHECK(cudaMallocManaged(&series->values, 200));
    for (int i = 0; i < 50; i++) series->values[i] = 2 * i;
    weigh<<<1, 64>>>(*series);
    CHECK(cudaDeviceSynchronize());
    PRINT(total);

    total = 0;
    weights[2] = -1;
    series->count = 9;
    cudaStream_t stream;
    CHECK(cudaStreamCreate(&stream));
    cudaMemLocation here = {cudaMemLocationTypeDevice, 0};
    CHECK(cudaMemAdvise(series->values, 200, cudaMemAdviseSetPreferredLocation, here));
    CHECK(cudaMemPrefetchAsync(series->values, 200, here, 0, stream));
    CHECK(cudaStreamAttachMemAsync(stream, series));
    weigh<<<1, 64, 0, stream>>>(*series);
    CHECK(cudaMemsetAsync(series->values, 0, 8, stream));
    CHECK(cudaStreamSynchronize(stream));
    PRINT(total);
    printf("%g %g %g\n", series->values[1], series->values[2], series->values[49]);

    int copy;
    CHECK(cudaMemcpyFromSymbol(&copy, total, 4));
    PRINT(copy);
    cudaPointerAttributes a;
    CHECK(cudaPointerGetAttributes(&a, series->values + 3));
    PRINT(a.type);
    PRINT(a.hostPointer == series->values + 3 && a.devicePointer == a.hostPointer);
    CHECK(cudaFree(series->values));
    delete series;
}
