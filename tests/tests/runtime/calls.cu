__device__ int count(int n) {
    return n > 1 ? count(n - 1) * 3 % 1000 : 1;
}

__global__ void recurse(int* out, int depth) { *out = count(depth); }

__device__ int twice(int x) { return 2 * x; }
__device__ float halve(float x) { return x / 2; }

__global__ void indirect(int* out, int which) {
    int (*table[3])(int) = {twice, nullptr, reinterpret_cast<int (*)(int)>(halve)};
    *out = table[which](21);
}

template <int N> __device__ int doubling(int x) { return doubling<N - 1>(x) * doubling<N - 1>(x + N); }
template <> __device__ int doubling<0>(int x) { return x; }

__global__ void huge(int* out) { *out = doubling<40>(*out); }

__global__ void huge_behind_pointer(long* out) {
    long (*table[2])(long) = {[](long x) { return x; }, [](long x) -> long { return doubling<40>(x); }};
    *out = table[*out & 1](*out);
}

__device__ int digest(int sum, const int* words) {
#pragma unroll
    for (int i = 0; i < 1000; ++i) sum = sum * 3 + words[i];
    return sum;
}

template <int N> __device__ int digests(int x, const int* words) { return digests<N - 1>(digests<N - 1>(x, words), words); }
template <> __device__ int digests<0>(int x, const int* words) { return digest(x, words); }

__global__ void huge_when_unrolled(int* out) { *out = digests<12>(0, out); }

template <int N> __device__ void barriers() { barriers<N - 1>(), barriers<N - 1>(); }
template <> __device__ void barriers<0>() { __syncthreads(); }

__global__ void huge_with_barriers() { barriers<40>(); }

#include <assert.h>

// The loop would never end if the thread went on.
__device__ __noinline__ int checked(int x) {
    assert(x != 3);
    return x;
}
__device__ __noinline__ int twice_checked(int x) {
    while (checked(x) % 2) x = 3;
    return 2 * x;
}

__global__ void guarded(int* out, int x) { *out = twice_checked(x) + twice_checked(x + 2) + x; }
