// A number gives the same bits as a parameter, which a build may take for a constant, as from memory.
#include <cmath>
#include <cstring>

#include "check.h"

struct Numbers {
    int first, count;
    short one;
    bool has_bias;
    char two;
    float scale;
};

constexpr int THREADS = 64, VALUES = 4, MOST_RESULTS = 256;

// x and y follow from the numbers alone, and u differs by thread.
#define FUNCTIONS(F)                                                                                   \
    F(expf(x)) F(exp2f(x)) F(logf(x)) F(log2f(x)) F(sinf(x)) F(cosf(x)) F(tanhf(x)) F(erff(x))         \
    F(rsqrtf(x)) F(sqrtf(x)) F(cbrtf(x)) F(log1pf(x)) F(atan2f(x, y)) F(hypotf(x, y)) F(x / y)         \
    F(powf(x, y)) F(powf(u, n.two)) F(powf(n.two, u)) F(powf(u, n.one / (float)n.two))                 \
    F(__expf(x)) F(__logf(x)) F(__sinf(x)) F(__cosf(x)) F(__powf(x, y)) F(__fdividef(x, y))            \
    F(__fdividef(u, y)) F(u / y) F(fmodf(u, x)) F(exp((double)x)) F(log((double)x)) F(rsqrt((double)x))

// A constant can remove what stands between a product and a sum.
#define SUMS(F) F(biased(u * v, w, n)) F(biased(expf(u), w, n)) F(carried(u, v, w, n)) F(u * v * n.one + w) \
    F(stored(u * v, w, n, out))  \
    F(biased((double)u / 3 * v, -((double)u / 3 * w), n))

template <class T> __device__ T biased(T value, T bias, const Numbers& n) {
    if (n.has_bias) value += bias;
    return value;
}

__device__ float carried(float u, float v, float sum, const Numbers& n) {
    float product = 0;
    for (int i = 0; i < n.count; i++) sum += product, product = (u + i) * v;
    return sum;
}

__device__ double stored(float product, float bias, const Numbers& n, double* out) {
    float* place = (float*)out;
    *place = product;
    for (int i = 1; i < n.one; i++) place[i] = 0;
    return *place + bias;
}

__device__ void compute(const Numbers& n, const float* in, double* out) {
    float u = in[threadIdx.x], v = in[threadIdx.x + 1], w = in[threadIdx.x + 2];
    out += threadIdx.x * MOST_RESULTS;
#define STORE(expression) *out++ = expression;
#pragma unroll
    for (int i = 0; i < VALUES; i++) {
        float x = (n.first + 7 * i) * n.scale, y = (n.first + 3 * i) / 11.0f;
        FUNCTIONS(STORE)
    }
    SUMS(STORE)
}

__global__ void from_parameter(Numbers n, float scale, const float* in, double* out) {
    n.scale = scale;
    compute(n, in, out);
}

__global__ void from_memory(const Numbers* n, const float* in, double* out) { compute(Numbers(*n), in, out); }

int main() {
    Numbers* numbers;
    float* in;
    double* out;
    CHECK(cudaMallocManaged(&numbers, sizeof(Numbers)));
    CHECK(cudaMallocManaged(&in, (THREADS + 2) * sizeof(float)));
    CHECK(cudaMallocManaged(&out, 2 * THREADS * MOST_RESULTS * sizeof(double)));
    Numbers n = *numbers = {13, 3, 1, true, 2, 0.173f};
    for (int i = 0; i < THREADS + 2; i++) in[i] = 0.3f + i * 0.0617f;
    double* other = out + THREADS * MOST_RESULTS;
    from_parameter<<<1, THREADS>>>(n, n.scale, in, out);
    from_memory<<<1, THREADS>>>(numbers, in, other);
    CHECK(cudaDeviceSynchronize());

    int index = 0, same = 0;
    auto compare = [&](const char* expression) {
        int differing = 0;
        for (int at = index++; at < THREADS * MOST_RESULTS; at += MOST_RESULTS)
            differing += memcmp(&out[at], &other[at], sizeof(double)) != 0 || !std::isfinite(out[at]);
        if (differing) printf("%s differs in %d threads\n", expression, differing);
        same += !differing;
    };
#define COMPARE(expression) compare(#expression);
    for (int i = 0; i < VALUES; i++) {
        FUNCTIONS(COMPARE)
    }
    SUMS(COMPARE)
    printf("%d of %d are the same\n", same, index);
}
