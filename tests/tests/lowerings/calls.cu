// Which functions stay calls.

__device__ __noinline__ unsigned tiny(unsigned x) { return x + threadIdx.x; }
__global__ void asks_for_a_call(unsigned* out) { *out = tiny(*out); }

#define DIGEST(qualifiers, name)                                                    \
    __device__ qualifiers unsigned name(unsigned x) {                               \
        _Pragma("unroll") for (int i = 0; i < 80; ++i) x = (x ^ x >> 7) * 9 + i;    \
        return x;                                                                   \
    }
DIGEST(, digest)
DIGEST(__forceinline__, forced)

#define FOUR(f, x) f(f(f(f(x))))
#define TWELVE(f, x) FOUR(f, FOUR(f, FOUR(f, x)))
__global__ void many_calls(unsigned* out) { *out = TWELVE(digest, *out); }
__global__ void few_calls(unsigned* out) { *out = digest(digest(*out)); }
__global__ void many_forced_calls(unsigned* out) { *out = TWELVE(forced, *out); }

__device__ __noinline__ unsigned add_low(unsigned a, unsigned b) {
    asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}
__device__ __noinline__ unsigned add_high(unsigned a, unsigned b) {
    asm volatile("addc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}
__device__ __noinline__ unsigned shifted(unsigned x, int by) {
    asm("shl.b32 %0, %0, %1;" : "+r"(x) : "n"(by));
    return x;
}
__global__ void needs_its_caller(unsigned long long x, unsigned* out) {
    out[0] = add_low(x, x);
    out[1] = add_high(x >> 32, x >> 32);
    out[2] = shifted(x, 3);
}

__device__ __noinline__ void leave_if(bool leaves) {
    if (leaves) asm volatile("exit;");
}
__global__ void exits_in_a_call(unsigned* out) {
    out[threadIdx.x] = 1;
    leave_if(threadIdx.x % 3 == 0);
    out[threadIdx.x] = __syncthreads_count(1);
}

__device__ __noinline__ unsigned sm() {
    unsigned id;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(id));
    return id;
}
__global__ void nvidia_only_in_a_call(unsigned* out) { *out = sm(); }

// Each level has a frame of a little over 400 bytes.
template <int LEVEL> __device__ unsigned nest(unsigned x) {
    unsigned words[100];
    for (int i = 0; i < 100; ++i) words[i] = x * i;
    unsigned below = x == 0 ? nest<LEVEL - 1>(words[x] + 2) : nest<LEVEL>(x - 1);
    return below * 3 + words[below % 100];
}
template <> __device__ unsigned nest<0>(unsigned x) { return x; }
__global__ void nested_recursion(unsigned* out) { *out = nest<3>(*out) + nest<3>(threadIdx.x); }
