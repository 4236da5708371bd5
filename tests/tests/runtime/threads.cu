#include <cassert>
#include <cstdio>

__constant__ int table[2] = {1, 2};
__device__ int last;

// Reads constant data and a shared input in ways that the compiler cannot follow to their ends.
__global__ void pick(const int* in, int* out, int bad) {
    const int* volatile from = bad > 5 ? in : table;
    int* volatile to = out;
    if (bad > 9) printf("%s\n", bad > 10 ? "never" : "printed");
    assert(!bad);
    *to = *from + *in;
}

__global__ void copy(const int* in, int* out, int bad) { out[bad] = table[1] + *in - 1; }

__global__ void remember(int bad) {
    assert(!bad);
    last = 1;
}

__global__ void through(int** row, int bad) {
    assert(!bad);
    **row = 1;
}
