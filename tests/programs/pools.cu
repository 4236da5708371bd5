// Stream-ordered allocations, from the device's pool and from one of our own.
#include "gate.h"
#include <cstdint>

__global__ void fill(int* out, int value) { out[threadIdx.x] = value + threadIdx.x; }
__global__ void accumulate(int* sum, const int* in) { atomicAdd(sum, in[threadIdx.x]); }

uint64_t attribute(cudaMemPool_t pool, cudaMemPoolAttr which) {
    uint64_t value;
    CHECK(cudaMemPoolGetAttribute(pool, which, &value));
    return value;
}

int main() {
    cudaStream_t first, second;
    cudaEvent_t filled;
    CHECK(cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking));
    CHECK(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
    CHECK(cudaEventCreateWithFlags(&filled, cudaEventDisableTiming));
    cudaMemPool_t standard, current, own;
    CHECK(cudaDeviceGetDefaultMemPool(&standard, 0));
    CHECK(cudaDeviceGetMemPool(&current, 0));
    PRINT(current == standard);
    PRINT(attribute(standard, cudaMemPoolAttrReleaseThreshold));
    uint64_t threshold = UINT64_MAX;
    CHECK(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrReleaseThreshold, &threshold));
    PRINT(attribute(standard, cudaMemPoolAttrReleaseThreshold) == threshold);

    int *sum, *scratch, result;
    CHECK(cudaMallocAsync(&sum, 4, second));
    CHECK(cudaMemsetAsync(sum, 0, 4, second));
    for (int round = 0; round < 100; round++) {
        CHECK(cudaMallocAsync(&scratch, 256 + 1024 * (round % 3), first));
        fill<<<1, 64, 0, first>>>(scratch, round);
        CHECK(cudaEventRecord(filled, first));
        CHECK(cudaStreamWaitEvent(second, filled));
        accumulate<<<1, 64, 0, second>>>(sum, scratch);
        CHECK(cudaFreeAsync(scratch, second));
    }
    CHECK(cudaMemcpyAsync(&result, sum, 4, cudaMemcpyDeviceToHost, second));
    CHECK(cudaStreamSynchronize(second));
    PRINT(result);

    // Memory that a waiting stream has freed must not go to another stream yet.
    CHECK(cudaMallocAsync(&scratch, 256, first));
    fill<<<1, 64, 0, first>>>(scratch, 0);
    CHECK(cudaMemsetAsync(sum, 0, 4, first));
    CHECK(cudaStreamSynchronize(first));
    Gate gate(first);
    accumulate<<<1, 64, 0, first>>>(sum, scratch);
    CHECK(cudaFreeAsync(scratch, first));
    CHECK(cudaMallocAsync(&scratch, 256, second));
    fill<<<1, 64, 0, second>>>(scratch, 1000);
    gate.open();
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaMemcpy(&result, sum, 4, cudaMemcpyDeviceToHost));
    PRINT(result);
    CHECK(cudaFree(scratch));

    cudaMemPoolProps properties = {};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, 0};
    CHECK(cudaMemPoolCreate(&own, &properties));
    CHECK(cudaMallocFromPoolAsync(&scratch, 1 << 20, own, first));
    PRINT(attribute(own, cudaMemPoolAttrUsedMemCurrent));
    PRINT(attribute(own, cudaMemPoolAttrReservedMemCurrent) >= 1 << 20);
    CHECK(cudaFreeAsync(scratch, first));
    CHECK(cudaStreamSynchronize(first));
    CHECK(cudaMemPoolTrimTo(own, 0));
    PRINT(attribute(own, cudaMemPoolAttrUsedMemCurrent));
    PRINT(attribute(own, cudaMemPoolAttrUsedMemHigh));
    CHECK(cudaDeviceSetMemPool(0, own));
    CHECK(cudaDeviceGetMemPool(&current, 0));
    PRINT(current == own);
    SHOW(cudaMemPoolDestroy(own));
    CHECK(cudaDeviceGetMemPool(&current, 0));
    PRINT(current == standard);
    SHOW(cudaMemPoolDestroy(standard));
}
