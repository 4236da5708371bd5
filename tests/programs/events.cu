// A pipeline over three streams that events keep in order, and the time between events.
#include "gate.h"
#include <chrono>

__global__ void square(unsigned* values) { values[threadIdx.x] *= values[threadIdx.x]; }

int main() {
    const int chunks = 16, n = 128;
    cudaStream_t upload, compute, download;
    for (cudaStream_t* stream : {&upload, &compute, &download}) CHECK(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking));
    cudaEvent_t uploaded, computed, drained[2], start, stop;
    for (cudaEvent_t* event : {&uploaded, &computed, &drained[0], &drained[1]})
        CHECK(cudaEventCreateWithFlags(event, cudaEventDisableTiming));
    unsigned *host, *slots[2];
    CHECK(cudaMallocHost(&host, chunks * n * 4));
    for (auto& slot : slots) CHECK(cudaMalloc(&slot, n * 4));
    for (int i = 0; i < chunks * n; i++) host[i] = i;
    for (int i = 0; i < chunks; i++) {
        CHECK(cudaStreamWaitEvent(upload, drained[i % 2]));
        CHECK(cudaMemcpyAsync(slots[i % 2], host + i * n, n * 4, cudaMemcpyHostToDevice, upload));
        CHECK(cudaEventRecord(uploaded, upload));
        CHECK(cudaStreamWaitEvent(compute, uploaded));
        square<<<1, n, 0, compute>>>(slots[i % 2]);
        CHECK(cudaEventRecord(computed, compute));
        CHECK(cudaStreamWaitEvent(download, computed));
        CHECK(cudaMemcpyAsync(host + i * n, slots[i % 2], n * 4, cudaMemcpyDeviceToHost, download));
        CHECK(cudaEventRecord(drained[i % 2], download));
    }
    CHECK(cudaEventSynchronize(drained[1]));
    long long sum = 0;
    for (int i = 0; i < chunks * n; i++) sum += host[i];
    PRINT(sum);

    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop, cudaEventBlockingSync));
    CHECK(cudaEventRecord(start, compute));
    CHECK(cudaEventSynchronize(start));
    Gate gate(compute);
    CHECK(cudaEventRecord(stop, compute));
    CHECK(cudaEventRecord(computed, compute));
    CHECK(cudaStreamWaitEvent(download, computed));
    SHOW(cudaEventDestroy(computed));
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    SHOW(cudaEventQuery(start));
    SHOW(cudaEventQuery(stop));
    SHOW(cudaStreamQuery(download));
    gate.open();
    while (cudaEventQuery(stop) == cudaErrorNotReady) std::this_thread::yield();
    float forward, backward;
    CHECK(cudaEventElapsedTime(&forward, start, stop));
    CHECK(cudaEventElapsedTime(&backward, stop, start));
    PRINT(forward >= 45 && forward < 20000);
    PRINT(backward == -forward);
}
