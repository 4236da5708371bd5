#include "steps.h"

static __constant__ float amount;
static __global__ void step(float* values) { values[threadIdx.x] *= amount; }

void multiply(float* values, int count) {
    float three = 3;
    cudaMemcpyToSymbol(amount, &three, sizeof three);
    step<<<1, count>>>(values);
    negate<<<1, 2>>>(values);
}
