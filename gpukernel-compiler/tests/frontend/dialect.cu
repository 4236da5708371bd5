// nvcc 13 builds each of these kernels, and clang alone rejects it.
#include <type_traits>

__device__ int widened(int);
__host__ __device__ int widened(int x) { return x; }
__host__ __device__ int narrowed(int);
__device__ int narrowed(int x) { return x; }
struct Member { __device__ Member(); int late(); int a; };
Member::Member() : a(3) {}
__device__ int Member::late() { return a; }
struct Sum { int a; friend Sum operator+(Sum, Sum); };
__host__ __device__ Sum operator+(Sum x, Sum y) { return {x.a + y.a}; }
__global__ void redeclared(int* o) { *o = widened(1) + narrowed(2) + Member().late() + (Sum{1} + Sum{2}).a; }

template <class T> T of_host(T x) { return x; }
template <> __device__ int of_host<int>(int x) { return x + 1; }
template <class T> __device__ __forceinline__ T instance(T x) { return x; }
template __forceinline__ int instance(int);
__global__ void specialised(int* o) { *o = of_host(1) + instance(2); }

__global__ void declares_locally(int* o) { int defined_later(int); *o = defined_later(1); }
__device__ int defined_later(int x) { return x; }

int on_host();
struct Defaulted { __device__ Defaulted() = default; } host_object;
__device__ int spaces(__device__ int* p, __constant__ int* q) { return *p + *q; }
__global__ void stray(int* o) { __device__ __shared__ int s[4]; *o = s[*o] + sizeof(on_host()) + spaces(o, o); }

struct Constructed { int a; Constructed() : a(1) {} };
struct Virtual { int a; __device__ virtual int get() { return a; } };
struct Defaults { int a = 7; };
__shared__ Defaults at_file_scope[4];
__global__ void shared_objects(int* o) {
    __shared__ Constructed host_made[2];
    __shared__ Virtual one, two[2][2];
    __shared__ struct { Defaults inner; int b; } unnamed;
    extern __shared__ int counted;
    *o = host_made[*o].a + one.a + two[1][*o].a + unnamed.b + at_file_scope[*o].a + counted;
}

template <int> struct Outer {
    template <class U> struct Inner { U v; };
    template <int U> static __device__ int add(int x, int y) { return U + x + y; }
    __device__ int plain(int x) { return x; }
};
template <int N> __device__ int keywords(Outer<N> outer) {
    typename Outer<N>::Inner<int> inner{2};
    return Outer<N>::add<N>(inner.v, 1) * outer.add<3>(1, 2) + outer.template plain(1);
}
template <class T> struct Base { static __device__ T flip(T x) { return ~x; } };
template <class T> struct Derived : Base<T> { static __device__ T run(T x); };
template <class T> __device__ T Derived<T>::run(T x) { return [&] { return flip(x); }(); }
template <class T> struct Shadows { template <class T> __device__ T same(T x) { return x; } };
template <class T> struct Later;
struct Whole;
template <class T> __device__ int early(Whole* p) { Whole copy; copy.a = p[1].a; return copy.a + Later<int>::n; }
template <class T> struct Later { static const int n = 2; };
struct Whole { int a; };
namespace vectors {
template <class T> __device__ T doubled(T x) { return x * x; }
__device__ inline float2 operator*(float2 a, float2 b) { return {a.x * b.x, a.y * b.y}; }
}
__global__ void templates(int* o) {
    *o = keywords(Outer<1>()) + Derived<int>::run(1) + Shadows<char>().same(1) + early<int>((Whole*)o);
    *o += vectors::doubled(float2{1, 2}).x;
}

struct Qualified { __device__ int Qualified::get() { return 1; } static constexpr int n = 4; };
__device__ int made_static();
static __device__ int made_static() { return 1; }
template <class T> __device__ int restricted(T __restrict__ x, int array[__restrict__]) { return x + *array; }
__device__ int variadic(...);
const float bound = 2.5f;
__device__ int sized(Qualified* p) { int a[p->n]; a[0] = 1; return a[0]; }
__global__ void declarations(int* o) {
    __shared__ __align__(4) alignas(16) int aligned[(int)(bound * 2)];
    constexpr int mask = -1 << 2;
    static_assert(mask == -4 && alignof(decltype(variadic(1, 2))) == 4);
    bool flag = *o;
    flag++;
    *o = Qualified().get() + made_static() + restricted(1, o) + sized(nullptr) + aligned[*o] + flag;
    *o = reinterpret_cast<unsigned>(o) + unsigned(o) + (o != '\0');
}

#define UNROLLED(count) _Pragma("unroll 2") for (int i = 0; i < count; i++)
#pragma unroll
struct Hinted {
#pragma unroll
    int a;
};
__global__ void pragmas(int* o) {
#pragma nv_diag_suppress 177
#pragma unroll
#pragma unroll 2
    for (int i = 0; i < 4; i++) o[i]++;
    UNROLLED(4) o[i]++;
#pragma unroll
label:
    for (int i = 0;
#pragma unroll
         i < 4; i++) o[i]++;
    asm const volatile("{ .reg .b32 %t; mov.u32 %t, %laneid; }" ::: "memory");
#pragma unroll
}

void launches() { pragmas << <1, 1 >> > (0); stray<< < dim3(1), {2, 2}>> >(0); }
