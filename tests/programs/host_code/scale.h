// Two files instantiate this kernel, and each instance reads its own file's variable.
#pragma once

#include "../check.h"

static __constant__ int factor;

template <class T> __global__ void scale(T* x) { *x *= factor; }

static void scale_by(int* x, int by) {
    CHECK(cudaMemcpyToSymbol(factor, &by, sizeof by));
    scale<<<1, 1>>>(x);
}
