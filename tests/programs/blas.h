// What the cases for cuBLAS share. Their numbers are small integers, so that every sum is exact in any order.
#pragma once

#include <cublas_v2.h>

#include <vector>

#include "check.h"

#define BLAS(...)                                                                     \
    do {                                                                              \
        cublasStatus_t status_ = (__VA_ARGS__);                                       \
        if (status_) printf("%s failed with %s\n", #__VA_ARGS__, cublasGetStatusName(status_)); \
    } while (0)

template <class T> struct Numbers {
    T* data;
    int count;

    // From -2 to 2. A complex number takes two.
    Numbers(int count, unsigned seed) : count(count) {
        std::vector<T> values;
        for (int i = 0; i < count; i++) values.push_back(T(float(int((seed = seed * 1664525 + 1013904223) >> 16) % 5 - 2)));
        CHECK(cudaMalloc(&data, count * sizeof(T)));
        set(values);
    }
    Numbers(const std::vector<T>& values) : Numbers(values.size(), 0) { set(values); }
    Numbers(const Numbers&) = delete;
    ~Numbers() { CHECK(cudaFree(data)); }
    operator T*() const { return data; }

    void set(const std::vector<T>& values) { CHECK(cudaMemcpy(data, values.data(), values.size() * sizeof(T), cudaMemcpyDefault)); }
    std::vector<T> get() const {
        std::vector<T> values(count);
        CHECK(cudaDeviceSynchronize());
        CHECK(cudaMemcpy(values.data(), data, count * sizeof(T), cudaMemcpyDefault));
        return values;
    }

    // Every element counts by its place, also those between a matrix's columns.
    void show(const char* name, int decimals = 1) const {
        double sum = 0, place = 0;
        for (T value : get()) sum += double(value) * (int(++place) % 89 + 1);
        printf("%s: %.*f\n", name, decimals, sum);
    }
};

// Pointers to the matrices of a batch, in the device's memory and out of order.
template <class T> struct List {
    T** data;
    List(T* first, int stride, int count) {
        std::vector<T*> pointers;
        for (int i = 0; i < count; i++) pointers.push_back(first + (i * 2 + 1) % count * stride);
        CHECK(cudaMalloc(&data, count * sizeof(T*)));
        CHECK(cudaMemcpy(data, pointers.data(), count * sizeof(T*), cudaMemcpyDefault));
    }
    ~List() { CHECK(cudaFree(data)); }
};

constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T, H = CUBLAS_OP_C;
