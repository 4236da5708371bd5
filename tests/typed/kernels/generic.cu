// No header of a 16-bit float is included, since only the instances name one.

template <class T, int STEP>
__global__ void axpy(int n, T a, const T* x, T* y) {
    int i = threadIdx.x * STEP;
    if (i < n) y[i] = a * x[i] + y[i];
}

template <class T> struct Params { T bias; int count; };
template <class T> struct Gather { const T* table; __device__ T operator()(int i) const { return table[i]; } };
struct Square { __device__ int operator()(int i) const { return i * i; } };

namespace ops {
struct Shift { int by; __device__ int operator()(int i) const { return i + by; } };

template <class F, int FACTOR, int OFFSET, bool NEGATE>
__global__ void map(F f, int* out) {
    int value = FACTOR * f(threadIdx.x) + OFFSET;
    out[threadIdx.x] = NEGATE ? -value : value;
}
}

template <class T, int N> struct Array { T at[N]; };

template <class T, unsigned N>
__global__ void weigh(Params<T> params, Array<T, N> weights, const T* extra, Gather<T> gather, T* out) {
    T sum = params.bias + gather(1) + (extra ? *extra : 0);
    for (int i = 0; i < params.count; i++) sum += weights.at[i];
    *out = sum;
}

template <class T> struct Wide { using type = T; };
template <> struct Wide<signed char> { using type = int; };

template <class T>
__global__ void total(int n, const T* x, typename Wide<T>::type* out) {
    for (int i = 0; i < n; i++) *out += x[i];
}

__device__ int calls;

template <class V>
__global__ void swap(V* values) {
    *values = V{values->y, values->x};
    calls++;
}

extern "C" __global__ void one_f32(float* out) { *out = 1; }
extern "C" __global__ void one_u8(unsigned char* out) { *out = 1; }
