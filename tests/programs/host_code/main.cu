// What the host half must share with the device half: lambdas, parameters' layouts, narrow floats and maths.
// nvcc: --extended-lambda
#include "scale.h"
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

namespace {

struct Empty {};
struct alignas(32) Wide {
    char tag;
    double value;
};

// Its copy constructor makes the host pass it by address.
struct Counted {
    int value;
    Counted(int value) : value(value) {}
    __host__ __device__ Counted(const Counted& other) : value(other.value) {}
};

__global__ void mixed(char a, Empty, const __grid_constant__ Wide w, bool b, Counted c, __int128 big, half h, double* out) {
    *out = a + w.tag + w.value + b + c.value + double(big >> 64) + float(h);
}

__device__ const int primes[] = {2, 3, 5, 7};

}  // namespace

template <class F> __global__ void each(F f) { f(threadIdx.x); }

// Only kernels call it with the functor below, but the host has an instance too.
#pragma nv_exec_check_disable
template <class F> __host__ __device__ int apply(F f, int x) { return f(x); }
struct OnDevice {
    __device__ int operator()(int x) const { return primes[x]; }
};
#pragma nv_exec_check_disable
template <class F> __host__ __device__ int apply_if(bool wanted, F f) { return wanted ? f(0) : -1; }

template <class T> void with_lambdas(T step, double* out) {
    auto on_host = [&] { return step + step; };
    T more = on_host();
    char small = 3;
    each<<<1, 2>>>([=] __device__(int i) { out[i] = step * (i + 1); });
    each<<<1, 2>>>([=] __device__(int i) { out[i] += more + small + apply(OnDevice(), i + 2); });
    CHECK(cudaDeviceSynchronize());
    printf("%g %g\n", out[0], out[1]);
}

// Every conversion and operation on one pair of floats, as a number. NaNs' bits are left out.
__host__ __device__ unsigned narrow(float a, float b) {
    unsigned hash = 0;
    auto add = [&](float x) { hash = hash * 31 + (x != x ? 1 : *(unsigned*)&x); };
    half h = a, k = __float2half_rz(b);
    nv_bfloat16 p = a, q = __float2bfloat16_ru(b);
    add(h), add(k), add(h + k), add(h * k), add(__hsub_rn(h, k)), add(__hmax(h, k)), add(h < k);
    add(p), add(q), add(p - q), add(p * q), add(__hadd_rn(p, q)), add(__hmin(p, q)), add(p == q);
    add(__half2int_rz(h)), add(__half2ushort_rz(h)), add(__bfloat162uint_rz(p)), add(__bfloat162ll_rz(p));
    add(float(__nv_fp8_e4m3(a))), add(float(__nv_fp8_e5m2(a))), add(__double2half(double(a) * b));
    add(max(a, b));
    return hash;
}

__host__ __device__ float sample(unsigned i) {
    unsigned bits = i * 2654435761u;
    // Half of them are within a half's range, and many are ties.
    if (i & 1) bits = (bits & 0x87fff000u) + (i & 2 ? 0x3c000000u : 0x33000000u);
    return (bits & 0x7fffffff) > 0x7f800000 ? NAN : *(float*)&bits;
}

__global__ void narrow_all(unsigned* out) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = narrow(sample(i), sample(i * 3 + 2));
}

void triple(int* x);

int main() {
    double* out;
    CHECK(cudaMallocManaged(&out, 1 << 16));
    mixed<<<1, 1>>>(1, Empty(), Wide{20, 0.5}, true, Counted(300), __int128(4000) << 64, half(0.25f), out);
    CHECK(cudaDeviceSynchronize());
    printf("%g\n", *out);
    with_lambdas(10, out);
    with_lambdas(0.25, out);
    PRINT(apply_if(false, OnDevice()));
    int third;
    CHECK(cudaMemcpyFromSymbol(&third, primes, sizeof third, 2 * sizeof third));
    PRINT(third);

    *(int*)out = 1;
    scale_by((int*)out, 5);
    triple((int*)out);
    CHECK(cudaDeviceSynchronize());
    PRINT(*(int*)out);

    unsigned *hashes = (unsigned*)out, on_host = 0, different = 0;
    narrow_all<<<64, 256>>>(hashes);
    CHECK(cudaDeviceSynchronize());
    for (unsigned i = 0; i < 1 << 14; i++) {
        unsigned hash = narrow(sample(i), sample(i * 3 + 2));
        on_host = on_host * 31 + hash;
        different += hash != hashes[i];
    }
    PRINT(on_host);
    PRINT(different);

    double sine, cosine;
    sincospi(-2.25, &sine, &cosine);
    printf("%.6g %.12g %.12g %.12g %.12g %.12g\n", rsqrtf(3), rcbrt(5.0), sine, cosine, sinpi(7.0), cospi(0.5));
    printf("%.9g %.9g %.9g %.9g %g\n", erfinv(0.3), erfinv(-0.999), erfcinv(1e-30), erfcinv(1.7), erfinv(1.0));
    printf("%.9g %.9g %.9g %.9g %.6g\n", erfcx(2.5), erfcx(500.0), normcdf(-1.5), normcdfinv(0.975), exp10f(1.5f));
}
