// Pointers that lead to the same bytes as a variable or as each other, and that reach outside themselves.
#include "check.h"

__device__ int table[8];

__global__ void through_both(int* alias, int* out) {
    alias[1] = 5;
    table[1] += 2;
    out[0] = alias[1];
    alias[1] *= 3;
    out[1] = table[1];
}

__global__ void reverse(int* begin, int* end) {
    for (; begin < end - 1; begin++, end--) {
        int first = *begin;
        *begin = end[-1];
        end[-1] = first;
    }
}

// Indices from 1, as Fortran has them.
__global__ void sum_from_one(const int* values, int n, int* out) {
    *out = 0;
    for (int index = 1; index <= n; index++) *out += values[index] * index;
}

__global__ void neighbours(const int* middle, int* out) { *out = middle[-3] * 1000 + middle[3]; }

int main() {
    int host[128], *alias, *values, *out, result[2];
    for (int index = 0; index < 128; index++) host[index] = index;
    CHECK(cudaMalloc(&values, sizeof host));
    CHECK(cudaMalloc(&out, sizeof host));
    CHECK(cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice));
    auto show = [&](const char* what, const int* from) {
        CHECK(cudaMemcpy(result, from, sizeof result, cudaMemcpyDeviceToHost));
        printf("%s: %d %d\n", what, result[0], result[1]);
    };

    CHECK(cudaGetSymbolAddress((void**)&alias, table));
    through_both<<<1, 1>>>(alias, out);
    show("a variable and its address", out);
    reverse<<<1, 1>>>(values, values + 128);
    show("a pointer just past the end", values);
    sum_from_one<<<1, 1>>>(values - 1, 128, out);
    show("a pointer just before the start", out);
    neighbours<<<1, 1>>>(values + 64, out);
    show("negative indices", out);
}
