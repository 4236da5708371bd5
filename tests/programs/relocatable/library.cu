#include "shared.h"

__device__ int measure(const Shape& shape) { return shape.area(); }

int run_in_library() {
    int value;
    add_to_own<<<1, 1>>>(20);
    add_to_total<1><<<1, 1>>>();
    CHECK(cudaMemcpyFromSymbol(&value, own, sizeof value));
    return value;
}
