// Pointers reach kernels from the middle of allocations, in structs and in lambdas' captures.
// nvcc: --extended-lambda
#include "check.h"
#include <numeric>

struct Span {
    const int *begin, *end;
};
struct Job {
    char padding;
    Span parts[2];
    const int* optional;
    int* out;
};

__device__ int add_up(Span part) {
    int total = 0;
    for (const int* p = part.begin; p != part.end; p++) total += *p;
    return total;
}

__global__ void sum(Job job) { *job.out = (job.optional ? *job.optional : -1) + add_up(job.parts[0]) + add_up(job.parts[1]); }

__global__ void compare(int* out, const int* a, const int* b, const char* byte) {
    out[0] = b - a;
    out[1] = b[-1];
    out[2] = *byte + (size_t)byte % 4 * 1000;
}

template <class F> __global__ void for_each(F f) { f(threadIdx.x); }

int main() {
    int host[64], *a, *b, *out;
    std::iota(host, host + 64, 0);
    for (int** p : {&a, &b, &out}) {
        CHECK(cudaMalloc(p, sizeof host));
        CHECK(cudaMemcpy(*p, host, sizeof host, cudaMemcpyHostToDevice));
    }
    sum<<<1, 1>>>({'x', {{a + 3, a + 9}, {b + 60, b + 64}}, nullptr, out});
    sum<<<1, 1>>>({'x', {{a, a + 64}, {}}, out, out + 1});
    compare<<<1, 1>>>(out + 2, a + 10, a + 64, (const char*)(b + 7) + 1);
    Span span = {b + 20, b + 30};
    int* rest = out + 5;
    for_each<<<1, 3>>>([=] __device__(int i) { rest[i] = span.begin[i] * span.end[i] + a[1]; });
    auto read = [a] __host__ __device__(int i) { return a[63 - i]; };
    for_each<<<1, 2>>>([=] __device__(int i) { out[8 + i] = read(i); });
    CHECK(cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost));
    for (int i = 0; i < 11; i++) printf("%d\n", host[i]);
}
