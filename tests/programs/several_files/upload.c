#include "../check.h"
#include "steps.h"

float* upload(const float* values, int count) {
    void* device;
    struct cudaPointerAttributes attributes;
    CHECK(cudaMalloc(&device, count * sizeof *values));
    CHECK(cudaMemcpy(device, values, count * sizeof *values, cudaMemcpyHostToDevice));
    CHECK(cudaPointerGetAttributes(&attributes, device));
    PRINT(attributes.type == cudaMemoryTypeDevice);
    return device;
}
