// The legacy default stream waits for blocking streams and they for it. Other streams wait for nobody.
#include "ordering.h"

__global__ void append(long long* digits, int digit) { *digits = *digits * 10 + digit; }

int main() {
    cudaStream_t blocking, other, independent, urgent;
    CHECK(cudaStreamCreate(&blocking));
    CHECK(cudaStreamCreate(&other));
    CHECK(cudaStreamCreateWithFlags(&independent, cudaStreamNonBlocking));
    PRINT(waits_for(0, blocking));
    PRINT(waits_for(blocking, cudaStreamLegacy));
    PRINT(waits_for(cudaStreamPerThread, 0));
    PRINT(waits_for(other, blocking));
    PRINT(waits_for(independent, 0));
    PRINT(waits_for(0, independent));
    PRINT(waits_for(cudaStreamPerThread, blocking));

    long long *digits, result;
    CHECK(cudaMalloc(&digits, 8));
    CHECK(cudaMemset(digits, 0, 8));
    append<<<1, 1>>>(digits, 1);
    CHECK(cudaDeviceSynchronize());
    Gate gate(blocking);
    append<<<1, 1, 0, blocking>>>(digits, 2);
    append<<<1, 1>>>(digits, 3);
    append<<<1, 1, 0, other>>>(digits, 4);
    append<<<1, 1>>>(digits, 5);
    append<<<1, 1, 0, blocking>>>(digits, 6);
    SHOW(cudaStreamQuery(other));
    SHOW(cudaStreamQuery(independent));
    SHOW(cudaStreamDestroy(blocking));
    gate.open();
    CHECK(cudaMemcpy(&result, digits, 8, cudaMemcpyDeviceToHost));
    PRINT(result);
    SHOW(cudaStreamQuery(other));

    int least, greatest, priority;
    unsigned flags;
    unsigned long long ids[2];
    CHECK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    CHECK(cudaStreamCreateWithPriority(&urgent, cudaStreamNonBlocking, -100));
    CHECK(cudaStreamGetPriority(urgent, &priority));
    CHECK(cudaStreamGetFlags(urgent, &flags));
    CHECK(cudaStreamGetId(urgent, &ids[0]));
    CHECK(cudaStreamGetId(other, &ids[1]));
    PRINT(priority == greatest);
    PRINT(flags);
    PRINT(ids[0] != ids[1]);
}
