#pragma once

#include "../check.h"

extern __constant__ int factors[3];
extern __device__ int calls;
extern __managed__ int total;

__device__ int scaled(int x, int which);
__host__ __device__ int twice(int x);

struct Shape {
    __device__ virtual int area() const = 0;
};
__device__ int area_of_square(int side);

// Each file has its own.
static __device__ int own = 1;
static __global__ void add_to_own(int amount) { own += amount; }
// All files share these.
__device__ inline int ticket() {
    static int next = 100;
    return next++;
}
template <int N> __global__ void add_to_total() { total += N * ticket(); }

int run_in_library();
