// A failed assertion in a kernel is an error that stays.
#include "sticky.h"
#include <cassert>

__global__ void below(unsigned limit) { assert(threadIdx.x < limit); }

int main() {
    below<<<1, 32>>>(32);
    SHOW(cudaDeviceSynchronize());
    show_calls_after([] { below<<<1, 32>>>(31); });
    return 3;
}
