// Thrust's parallel algorithms, from its own sources. The scan, the selection and the radix sort are CUB's: see cub.cu.
// nvcc: --extended-lambda
#include "check.h"
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

struct Point {
    short x, y;
};

struct ByDistance {
    __host__ __device__ bool operator()(Point a, Point b) const { return a.x * a.x + a.y * a.y < b.x * b.x + b.y * b.y; }
};

// It depends on every element and on their order.
unsigned digest(const thrust::host_vector<int>& values) {
    unsigned hash = 0;
    for (int value : values) hash = hash * 31 + value;
    return hash;
}

int main() {
    const int count = 30011;
    thrust::device_vector<int> values(count);
    thrust::counting_iterator<int> first(0);
    int modulus = 1009;
    thrust::transform(first, first + count, values.begin(), [=] __device__(int i) { return i * 7919 % modulus - 500; });
    PRINT(digest(values));
    PRINT(thrust::reduce(values.begin(), values.end()));
    PRINT(values[count / 2]);

    thrust::host_vector<Point> points(5000);
    for (int i = 0; i < 5000; i++) points[i] = {short(i * 37 % 101), short(i * 11 % 53)};
    thrust::device_vector<Point> sorted = points;
    thrust::stable_sort(sorted.begin(), sorted.end(), ByDistance());
    points = sorted;
    unsigned hash = 0;
    for (Point point : points) hash = hash * 31 + point.x * 64 + point.y;
    PRINT(hash);
}
