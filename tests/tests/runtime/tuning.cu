#include <stdio.h>

__device__ unsigned launches = 10;

// It writes a variable, memory behind a stored pointer and the heap, and prints.
extern "C" __global__ void everything(unsigned* const* targets, unsigned long long* block) {
    atomicAdd(&launches, 1);
    *targets[0] += 1;
    *block = (unsigned long long)malloc(5 << 20);
    printf("ran with %u\n", launches);
}
