// Objects that one kernel makes on the device's heap, and later ones use and delete.
#include "check.h"

struct Shape {
    __device__ virtual int area() const = 0;
    __device__ virtual ~Shape() {}
};
struct Square : Shape {
    int side;
    __device__ Square(int side) : side(side) {}
    __device__ int area() const override { return side * side; }
};
struct Strip : Shape {
    __device__ int area() const override { return 7; }
};

__global__ void create(Shape** shapes) { shapes[threadIdx.x] = threadIdx.x % 2 ? (Shape*)new Strip : new Square(threadIdx.x); }
__global__ void measure(Shape** shapes, int* total) {
    atomicAdd(total, shapes[threadIdx.x]->area());
    delete shapes[threadIdx.x];
}
__global__ void fits(int* out, size_t bytes) {
    void* p = malloc(bytes);
    *out = p != nullptr;
    free(p);
}

int main() {
    CHECK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
    Shape** shapes;
    int *device, host[3];
    CHECK(cudaMalloc(&shapes, 20 * sizeof *shapes));
    CHECK(cudaMalloc(&device, sizeof host));
    CHECK(cudaMemset(device, 0, sizeof host));
    create<<<1, 20>>>(shapes);
    measure<<<1, 20>>>(shapes, device);
    fits<<<1, 1>>>(device + 1, 12 << 20);
    fits<<<1, 1>>>(device + 2, 64 << 20);
    CHECK(cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost));
    printf("%d %d %d\n", host[0], host[1], host[2]);
    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
}
