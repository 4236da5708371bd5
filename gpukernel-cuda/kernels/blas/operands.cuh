// The kernels' parameters. src/blas/operands.rs has the same structs.
#pragma once

#include "numbers.cuh"

// A batch of matrices. Strides count elements, and may be zero or negative.
template <class Void> struct Strided {
    // In a kernel for listed batches, an array with a pointer for each matrix.
    Void* data;
    // Where the first element lies, from `data` or from each pointer of the list.
    long first;
    long row_stride, column_stride, batch_stride;
    Type type;
    bool is_conjugated;
    // Whether each four rows, from the first on, are an aligned `Run`.
    bool has_runs;
    bool is_listed;

    template <class T> using Element = std::conditional_t<std::is_const_v<Void>, const T, T>;

    template <class T, bool LISTED = false> INLINE Element<T>* at(long batch, long row, long column) const {
        long index = first + row * row_stride + column * column_stride;
        if constexpr (LISTED) return ((Element<T>* const*)data)[batch] + index;
        else return (Element<T>*)data + batch * batch_stride + index;
    }
};
using Source = Strided<const void>;
using Target = Strided<void>;

// A factor such as alpha, in the device's memory or else in `bits`.
struct Scalar {
    const void* address;
    unsigned long bits[2];
    Type type;

    template <class Sum> INLINE Sum get() const {
        Sum value;
        memcpy(&value, bits, sizeof value);
        if (address) with_type<Sum>(type, [&](auto like) { value = Sum(*(const decltype(like)*)address); });
        return value;
    }
};

enum Activation : int { IDENTITY, RELU, GELU };

// D = activation(alpha * sums + beta * C + bias), of m rows and n columns.
struct Output {
    Source c, bias;
    Target d;
    Scalar alpha, beta;
    int m, n;
    Activation activation;
};

// The sums of A B^T, where both have k columns. Each part of `part_k` columns has its own matrix of the output.
struct Product {
    Source a, b;
    int k, part_k, parts;
};

// How a kernel reads a factor. The driver builds the kernel for each value.
enum Walk : int {
    // Neighbours in memory lie along k, and not along the rows.
    ALONG_K = 1,
    // That axis is whole, aligned runs of the kernel's length, provided that a listed pointer is aligned.
    IN_RUNS = 2,
};

// The host has checked any pointer but one from a list.
template <bool LISTED> INLINE bool is_aligned(const void* pointer, unsigned bytes = 16) {
    return !LISTED || (unsigned long)pointer % bytes == 0;
}

template <bool LISTED> INLINE int walk_from(const void* corner, int walk) {
    return is_aligned<LISTED>(corner) ? walk : walk & ~IN_RUNS;
}

// What one block computes.
struct Tile {
    int row, column, first_k, k;
    // Of the factors, and of the output.
    unsigned batch, output_batch;

    INLINE Tile(const Product& product, const Output& output, unsigned height, unsigned width) {
        unsigned down = (output.m + height - 1) / height, across = (output.n + width - 1) / width;
        unsigned index = blockIdx.x % (down * across);
        // Blocks that run together cover a band of a few columns, so that they share factors in the cache.
        constexpr unsigned BAND = 8;
        unsigned band = index / down / BAND * BAND, band_width = min(BAND, across - band);
        index -= band * down;
        row = index / band_width * height;
        column = (band + index % band_width) * width;
        output_batch = blockIdx.x / (down * across);
        batch = output_batch / product.parts;
        first_k = output_batch % product.parts * product.part_k;
        k = min(product.part_k, product.k - first_k);
    }
};
