// Shows which calls fail after a kernel has faulted.
#pragma once

#include "check.h"

__global__ void store(int* out) { *out = 7; }

template <class Fault> void show_calls_after(Fault fault) {
    int *device, *other, value;
    cudaStream_t stream, second;
    cudaEvent_t event;
    cudaDeviceProp properties;
    CHECK(cudaMalloc(&device, 4));
    CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CHECK(cudaEventCreate(&event));
    fault();
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaPeekAtLastError());
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaMalloc(&other, 4));
    SHOW(cudaMallocHost(&other, 4));
    SHOW(cudaMemcpy(&value, device, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemsetAsync(device, 0, 4, stream));
    SHOW_LAUNCH(store<<<1, 1, 0, stream>>>(device));
    SHOW(cudaStreamQuery(stream));
    SHOW(cudaStreamSynchronize(stream));
    SHOW(cudaStreamCreate(&second));
    SHOW(cudaEventRecord(event));
    SHOW(cudaEventDestroy(event));
    SHOW(cudaStreamDestroy(stream));
    SHOW(cudaFree(device));
    SHOW(cudaGetDevice(&value));
    SHOW(cudaGetDeviceCount(&value));
    SHOW(cudaSetDevice(0));
    SHOW(cudaGetDeviceProperties(&properties, 0));
    SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
    SHOW(cudaDeviceReset());
}
