// Declarations that nvcc takes and clang does not: qualifiers, shared variables and templates.
// launch: grid=1,1,1 block=32,1,1 shared=0
// compare: exact
#include <type_traits>

// A function has the execution spaces of all its declarations.
__device__ unsigned declared_device(unsigned);
unsigned declared_device(unsigned x) { return x + 1; }
unsigned declared_host(unsigned);
__device__ unsigned early(unsigned x) { return declared_host(x) * 2; }
__device__ unsigned declared_host(unsigned x) { return x + 2; }
template <class T> struct Box {
    T value;
    __host__ Box() = default;
    __device__ T get() const;
};
template <class T> T Box<T>::get() const { return value + 3; }
template <> __host__ __device__ short Box<short>::get() const { return value + 4; }
template <class T> __device__ unsigned kind(T) { return 5; }
template <> unsigned kind<float>(float) { return 6; }

unsigned on_host(unsigned);
__host__ __device__ unsigned either(unsigned x, bool is_host) { return is_host ? on_host(x) : x + 7; }

struct Halve { __device__ float operator()(unsigned x) const { return (x & 255) * 0.5f; } };
template <class F> __device__ unsigned apply(F f, unsigned x) {
    std::invoke_result_t<F, unsigned> result = f(x);
    return result * 4;
}

// No constructor runs on a shared object, and each instance has its own.
struct Counter {
    unsigned count = 99;
    __device__ ~Counter() { count = 0; }
};
template <int Which> __device__ Counter& counter(unsigned at) {
    static __shared__ __align__(16) Counter some[32], spare;
    return at < sizeof some / sizeof spare ? [&]() -> Counter& { return some[at]; }() : spare;
}

struct Late;
template <class T> struct Reader {
    const Late* late;
    __device__ T read(const Late& other) const {
        Late copy = other;
        return late->gain * Late::scale + copy.gain + sizeof(Late) + (late + 1)->gain;
    }
};
struct Late {
    static const unsigned scale = 3;
    unsigned gain;
};

template <class T> struct Base {
    __device__ virtual T step(T x) const { return x + 10; }
    template <int N> __device__ T shift(T x) const { return x << N; }
};
template <class T> struct Middle : Base<T> {
    __device__ T run(T x) const { return step(x) + this->shift<2>(x); }
};
struct Leaf : Middle<unsigned> {
    __device__ unsigned step(unsigned x) const { return x + 20; }
};

template <int N> __device__ unsigned hides(unsigned x) {
    for (int N = 0; N < 3; N++) x += N;
    return x * N;
}

namespace inner {
const unsigned size = 5;
struct Ring {
    unsigned size;
    __device__ Ring(unsigned size = inner::size) : size(size) {}
};
__device__ unsigned wrap(unsigned x, unsigned size = size) { return x % size; }
}
const unsigned size = 7;

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x, x = in[t];
    out += t;
    Box<unsigned> wide;
    Box<short> narrow;
    wide.value = x, narrow.value = x & 255;
    out[0] = declared_device(x) ^ early(x);
    out[32] = wide.get() + narrow.get();
    out[64] = kind(x) * 10 + kind(1.0f) + either(x, false);
    out[96] = apply(Halve(), x);

    counter<0>(t).count = x;
    counter<1>(t).count = ~x + t;
    __syncthreads();
    out[128] = counter<0>(31 - t).count * 3 + counter<1>(31 - t).count;

    Late lates[2] = {{x}, {t}};
    out[192] = Reader<unsigned>{lates}.read(lates[1]);
    out[224] = Leaf().run(x) ^ hides<9>(x);
    out[256] = inner::wrap(x) + 10 * inner::wrap(x, size) + 100 * inner::Ring().size;
}
