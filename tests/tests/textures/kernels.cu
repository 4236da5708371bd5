// Each way to hold a handle. With a texture of { 1, 2 } as `a` and one of { 10, 20 } as `b`, the
// kernels from `chosen` to `captured` give 1 and 20.

struct Pair { int first; cudaTextureObject_t both[2]; };

__device__ __noinline__ float called(cudaTextureObject_t t, int i) { return tex1Dfetch<float>(t, i); }
__device__ __noinline__ float by_reference(const Pair &pair, int i) { return tex1Dfetch<float>(pair.both[i], i); }

__constant__ cudaTextureObject_t constants[2];
__device__ cudaTextureObject_t kept[2];

#define KERNEL(name, ...) __global__ void name(cudaTextureObject_t a, cudaTextureObject_t b, Pair pair, const cudaTextureObject_t *list, float *out) { \
    int i = threadIdx.x; __VA_ARGS__ }

KERNEL(chosen, out[i] = tex1Dfetch<float>(i ? b : a, i);)
KERNEL(passed_on, out[i] = i ? called(b, 1) : called(a, 0);)
KERNEL(indexed, out[i] = tex1Dfetch<float>(pair.both[pair.first + i], i);)
KERNEL(referred_to, out[i] = by_reference(pair, i);)
KERNEL(shared, __shared__ cudaTextureObject_t s[2]; s[1 - i] = i ? a : b; __syncthreads(); out[i] = tex1Dfetch<float>(s[i], i);)
KERNEL(listed, out[i] = list[i] != 0 && list[0] == a ? tex1Dfetch<float>(list[i], i) : -1;)
KERNEL(captured, auto f = [=](int i) { return tex1Dfetch<float>(i ? b : a, i); }; out[i] = f(i);)

__global__ void from_constants(float *out) { out[threadIdx.x] = tex1Dfetch<float>(constants[threadIdx.x], threadIdx.x); }
__global__ void keep(cudaTextureObject_t a, cudaTextureObject_t b) { kept[0] = a, kept[1] = b; }
__global__ void from_kept(float *out) { out[threadIdx.x] = tex1Dfetch<float>(kept[threadIdx.x], threadIdx.x); }

// Takes long enough for a missing wait to show.
__global__ void slow_fill(float *x, float value, int rounds) {
    unsigned state = 1;
    for (int i = 0; i < rounds; i++) state = state * state + i;
    x[threadIdx.x] = state == 77 ? 0 : value;
}
__global__ void copy(cudaTextureObject_t t, float *out) { out[threadIdx.x] = t ? tex1Dfetch<float>(t, threadIdx.x) : -1; }
__global__ void slow_write(const cudaSurfaceObject_t *s, float value, int rounds) {
    unsigned state = 1;
    for (int i = 0; i < rounds; i++) state = state * state + i;
    surf1Dwrite(state == 77 ? 0 : value, *s, 4 * threadIdx.x);
}

__global__ void plane(cudaTextureObject_t t, int x, float *out) { *out = tex2D<float>(t, x, 0); }
__global__ void bytes(cudaTextureObject_t t, int x, float *out) { *out = tex1D<unsigned char>(t, x); }
__global__ void surface_read(cudaSurfaceObject_t s, int x, float *out) { *out = surf1Dread<float>(s, x); }
