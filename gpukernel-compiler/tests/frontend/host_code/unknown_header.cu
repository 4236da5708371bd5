// Nothing is known of the header, so it may have defined any macro.
#ifndef EARLY
#define EARLY 1
#endif
template <class T> struct Traits { static const int size = 1; };
__global__ void good_before(int* x) { *x = Traits<int>::size; }

#include "config.h"  // bad_specialised bad_default bad_derived bad_inside bad_branch bad_value bad_typedef bad_skipped bad_member bad_empty bad_chained

__global__ void bad_specialised(int* x) { *x = Traits<float>::size; }

#ifndef TILE
#define TILE 16
#endif
#define AREA (TILE * TILE)
__global__ void bad_default(int* x) { *x = TILE; }
__global__ void bad_derived(int* x) { *x = AREA; }

__global__ void bad_inside(int* x) {
#ifdef CLAMP
    *x = max(*x, 0);
#endif
}

#if defined(FAST) && EARLY
#else
__global__ void bad_branch(int* x) {}
#endif

#if LEVEL > 2
constexpr int steps = 8;
#else
constexpr int steps = 4;
#endif
__global__ void bad_value(int* x) { *x = steps; }

#ifdef DOUBLE
typedef double real;
#else
typedef float real;
#endif
__global__ void bad_typedef(real* x) {}

__device__ int pick(double) { return 1; }
#ifdef SINGLE
__device__ int pick(float) { return 2; }
#endif
__global__ void bad_skipped(int* x) { *x = pick(1.0f); }

struct Cell {
#ifdef TAGGED
    int tag;
#endif
    int value;
};
__global__ void bad_member(Cell* x) { x->value = 1; }

#ifdef COUNTING
#define COUNT(x) ++x;
#else
#define COUNT(x)
#endif
__global__ void bad_empty(int* x) {
    COUNT(*x)
}

#if TILE > 8
#define WIDE 1
#endif
__global__ void bad_chained(int* x) { *x = WIDE; }

// None of these can depend on it.
#ifndef GUARDED_PART
#define GUARDED_PART
__device__ int one() { return 1; }
#endif
#if defined(__HIP_PLATFORM_AMD__) || defined(_WIN32) || __CUDA_ARCH__ < 500
#ifdef NEVER_ASKED
#define LANES 64
#endif
#elif defined(EARLY) || defined(NEVER_NEEDED)
#define LANES 32
#endif
#ifdef VERBOSE
void report() {}
#endif
#if VERSION < 3 || VERSION_AT_LEAST(9)
#error too old
#endif
__global__ void good_after(int* x) { *x = one() + EARLY + LANES; }

__global__ void bad_table(int* x) {
    int table[] = {1,
#include "more.inc"  // bad_table
    };
    *x = sizeof table;
}
