// Each refused kernel would compile, with another meaning, if the declaration in error were just gone.
__device__ int pick(double) { return 1; }
__device__ int pick(Real) { return 2; }  // bad_overload
__global__ void bad_overload(int* x) { *x = pick(1.0f); }

__device__ int choose(double) { return 1; }
HOST_DEVICE int choose(float) { return 2; }  // bad_unknown_qualifier
__global__ void bad_unknown_qualifier(int* x) { *x = choose(1.0f); }

template <class T> __device__ int later(T x) { return found(x); }
struct Key {};
template <class T> __device__ int found(T) { return 1; }
__device__ int found(KeyAlias) { return 2; }  // bad_by_argument
__global__ void bad_by_argument(int* x) { *x = later(Key()); }

template <class T> struct Traits { static const int size = 1; };
template <> struct Traits<Real> { static const int size = 2; };  // bad_specialisation
__global__ void bad_specialisation(int* x) { *x = Traits<float>::size; }

template <class T> struct Width { static const int bits = 1; };
template <> struct Width<float> { Real unit; static const int bits = 2; };  // bad_specialised_member
__global__ void bad_specialised_member(int* x) { *x = Width<float>::bits; }

const int tile = 4;
const float eps = 1;
typedef int Word;
namespace inner {
const Size tile = 8;  // bad_outer_variable
const Real eps(0.5);  // bad_outer_constructed
typedef Wide Word;  // bad_outer_type
__global__ void bad_outer_variable(int* x) { *x = tile; }
__global__ void bad_outer_constructed(float* x) { *x = eps; }
__global__ void bad_outer_type(int* x) { *x = sizeof(Word); }
}

char probe(...);
int probe(Real);  // bad_unevaluated
__global__ void bad_unevaluated(int* x) { *x = sizeof(decltype(probe(1.0f))); }

struct Meters { float value; __device__ operator float() const { return value; } };
__device__ float operator*(Meters m, Real k) { return 0; }  // bad_operator
__global__ void bad_operator(float* x) { *x = Meters{*x} * 2.0f; }

__device__ auto result() { return absent; }  // bad_deduced
__global__ void bad_deduced(int* x) { *x = __is_void(decltype(result())); }

// clang offers `count` for this, and goes on as if that were written.
__global__ void bad_typo(int* x, int count) { *x = cuont; }  // bad_typo

struct Base { __device__ int value(int) { return 1; } };
struct Derived : Base { __device__ int value(Real) { return 2; } };  // bad_hidden
__global__ void bad_hidden(int* x) { *x = Derived().value(1); }

struct Polymorphic { virtual Status check(); int n; };  // bad_layout
__global__ void bad_layout(Polymorphic* p) { p->n = 1; }

struct Packing {
#pragma pack(push, 1)
    Handle handle;
};
struct Packed { char a; int b; };
#pragma pack(pop)
__global__ void good_packed() { static_assert(sizeof(Packed) == 5); }

// No value of a class that is gone can reach its overload.
struct Session { Handle handle; };
__device__ int weigh(const Session&) { return 2; }
__device__ int weigh(int) { return 1; }
__global__ void good_overload(int* x) { *x = weigh(1); }
