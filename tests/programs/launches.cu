// Every form of launch, with arguments of every size.
#include "check.h"
#include <cooperative_groups.h>

struct alignas(16) Large {
    char tag;
    double values[100];
};
struct Empty {};

__global__ void mixed(double* out, char c, Empty, double d, short s, Large large, bool b, float3 v) {
    *out += c + d + s + large.tag + large.values[99] + b + v.z;
}

template <int factor, class T> __global__ void shape(T* out, T bias = 0) {
    if (threadIdx.z == 0 && threadIdx.x + threadIdx.y + blockIdx.x + blockIdx.y + blockIdx.z == 0)
        *out = bias + factor * (gridDim.x + 10 * gridDim.y + 100 * gridDim.z + 1000 * blockDim.y + 10000 * blockDim.z);
}

namespace {
__global__ void rotate(int* values, double* out) {
    auto grid = cooperative_groups::this_grid();
    int i = grid.thread_rank(), n = grid.size();
    values[i] = i;
    grid.sync();
    int next = values[(i + 40) % n];
    grid.sync();
    values[i] = next;
    grid.sync();
    if (i == 0) *out = values[0] * 1000 + values[n - 1];
}
}

int main() {
    double* out;
    CHECK(cudaMalloc(&out, 8));
    auto show = [&](const char* form) {
        double value;
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpy(&value, out, 8, cudaMemcpyDeviceToHost));
        printf("%s: %.2f\n", form, value);
    };
    shape<1><<<dim3(2, 3, 4), dim3(1, 5, 6)>>>(out);
    show("template");
    void (*chosen)(double*, double) = shape<2, double>;
    chosen<<<3, 1>>>(out, 0.5f);
    show("pointer");

    char c = -3;
    Empty empty;
    double d = 0.25;
    short s = 300;
    Large large = {7};
    large.values[99] = 1e6;
    bool b = true;
    float3 v = {1, 2, 40};
    mixed<<<1, 1>>>(out, c, empty, d, s, large, b, v);
    show("chevrons");
    void* arguments[] = {&out, &c, &empty, &d, &s, &large, &b, &v};
    CHECK(cudaLaunchKernel(mixed, 1, 1, arguments));
    large.values[99] = 0;
    show("cudaLaunchKernel");

    cudaLaunchConfig_t config = {};
    config.gridDim = dim3(7, 2);
    config.blockDim = 32;
    CHECK(cudaStreamCreate(&config.stream));
    CHECK(cudaLaunchKernelEx(&config, shape<3, double>, out, 9));
    show("cudaLaunchKernelEx");

    int* values;
    CHECK(cudaMalloc(&values, 4 * 128));
    void* pair[] = {&values, &out};
    CHECK(cudaLaunchCooperativeKernel((void*)rotate, 2, 32, pair));
    show("cooperative");
    cudaLaunchAttribute attributes[2] = {};
    attributes[0].id = cudaLaunchAttributePriority;
    attributes[1].id = cudaLaunchAttributeCooperative;
    attributes[1].val.cooperative = 1;
    config.gridDim = 2;
    config.blockDim = 16;
    config.attrs = attributes;
    config.numAttrs = 2;
    CHECK(cudaLaunchKernelExC(&config, (void*)rotate, pair));
    show("cooperative by attribute");

    // The arguments of one launch may make another.
    shape<1><<<5, 1>>>(out, (shape<2><<<6, 1>>>(out), show("inner"), 0.75));
    show("outer");
}
