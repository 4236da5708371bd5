// CUB's device-wide algorithms, from its own sources. Blocks wait for earlier ones in the scan, the
// selection and the sort.
#include "check.h"
#include <cub/cub.cuh>
#include <vector>

template <class T> T* on_device(size_t count, const T* values = nullptr) {
    T* device;
    CHECK(cudaMalloc(&device, count * sizeof(T)));
    if (values) CHECK(cudaMemcpy(device, values, count * sizeof(T), cudaMemcpyHostToDevice));
    return device;
}

// It depends on every element and on their order.
template <class T> unsigned digest(const T* device, size_t count) {
    std::vector<T> values(count);
    CHECK(cudaMemcpy(values.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost));
    unsigned hash = 0;
    for (T value : values) hash = hash * 31 + int(value);
    return hash;
}

// The first call asks how much memory the second needs.
#define RUN(algorithm, ...)                                            \
    do {                                                               \
        size_t bytes = 0;                                              \
        CHECK(algorithm(nullptr, bytes, __VA_ARGS__));                 \
        CHECK(algorithm(on_device<char>(bytes), bytes, __VA_ARGS__));  \
    } while (0)

struct Above {
    int limit;
    __device__ bool operator()(int x) const { return x > limit; }
};

int main() {
    const int count = 40009;
    std::vector<int> host(count);
    std::vector<float> keys(count);
    for (int i = 0; i < count; i++) host[i] = i * 7919 % 1000, keys[i] = (i * 613 % 4001 - 2000) * 0.5f;
    int *in = on_device(count, host.data()), *out = on_device<int>(count), *selected = on_device<int>(1);

    RUN(cub::DeviceReduce::Max, in, out, count);
    PRINT(digest(out, 1));
    RUN(cub::DeviceScan::ExclusiveSum, in, out, count);
    PRINT(digest(out, count));
    RUN(cub::DeviceSelect::If, in, out, selected, count, Above{700});
    PRINT(digest(selected, 1));
    PRINT(digest(out, digest(selected, 1)));
    RUN(cub::DeviceHistogram::HistogramEven, in, out, 26, 0, 1000, count);
    PRINT(digest(out, 25));

    float *unsorted = on_device(count, keys.data()), *sorted = on_device<float>(count);
    RUN(cub::DeviceRadixSort::SortPairsDescending, unsorted, sorted, in, out, count);
    PRINT(digest(sorted, count));
    PRINT(digest(out, count));
}
