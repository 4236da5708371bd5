// Device functions and variables, and no kernel of its own.
#include "shared.h"

__constant__ int factors[3] = {2, 3, 5};
__device__ int calls;
__managed__ int total = 7;

__host__ __device__ int twice(int x) { return 2 * x; }

__device__ int scaled(int x, int which) {
    atomicAdd(&calls, 1);
    return x * factors[which];
}

struct Square : Shape {
    int side;
    __device__ Square(int side) : side(side) {}
    __device__ int area() const override { return side * side; }
};
__device__ int measure(const Shape& shape);
__device__ int area_of_square(int side) { return measure(Square(side)); }
