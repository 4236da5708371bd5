#include "steps.h"

static __constant__ float amount = OFFSET;
static __global__ void step(float* values) { values[threadIdx.x] += amount; }

void add_offset(float* values, int count) {
    step<<<1, count>>>(values);
    negate<<<1, 1>>>(values);
}
