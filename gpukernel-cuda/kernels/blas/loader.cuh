// Reading a factor from global memory.
#pragma once

#include "operands.cuh"

// The first `count` of N elements, and zeros for the rest. In runs, that is all or none.
template <int N, class T> INLINE Run<T, N> load_run(const T* from, long stride, int count, bool in_runs) {
    Run<T, N> run = {};
    if (in_runs) {
        if (count > 0) run = *(const Run<T, N>*)from;
    } else {
        UNROLL for (int i = 0; i < N; i++) if (i < count) run.at[i] = from[i * stride];
    }
    return run;
}

// A thread's share of the slices of a factor, each ROWS by DEPTH, in runs of N elements. At most K_LANES neighbouring
// threads read along k.
template <class T, int ROWS, int DEPTH, int THREADS, int N, int K_LANES> struct Loader {
    static constexpr int RUNS = ROWS * DEPTH / N / THREADS, LANES = DEPTH / N < K_LANES ? DEPTH / N : K_LANES;
    static_assert(RUNS * N * THREADS == ROWS * DEPTH && THREADS % (ROWS / N) == 0);

    bool along_k, in_runs;
    const T* next[RUNS];
    long stride, step;
    int rows_left, k_left;

    INLINE Loader(const T* corner, const Source& source, int walk, int rows_left, int k_left)
        : along_k(walk & ALONG_K), in_runs(walk & IN_RUNS), rows_left(rows_left), k_left(k_left) {
        stride = along_k ? source.column_stride : source.row_stride;
        step = DEPTH * (along_k && in_runs ? 1 : source.column_stride);
        UNROLL for (int r = 0; r < RUNS; r++) next[r] = corner + row(r) * source.row_stride + k(r) * source.column_stride;
    }

    // Where run r starts in the slice.
    INLINE int row(int r) const {
        unsigned index = threadIdx.x + r * THREADS;
        return along_k ? index / LANES % ROWS : index % (ROWS / N) * N;
    }
    INLINE int k(int r) const {
        unsigned index = threadIdx.x + r * THREADS;
        return along_k ? (index / LANES / ROWS * LANES + index % LANES) * N : index / (ROWS / N);
    }

    // How many of its elements lie within the factor; possibly more than N, or less than none.
    INLINE int count(int r) const {
        int rows = rows_left - row(r), columns = k_left - k(r);
        return along_k ? (rows > 0 ? columns : 0) : (columns > 0 ? rows : 0);
    }

    INLINE Run<T, N> load(int r) const { return load_run<N>(next[r], stride, count(r), in_runs); }

    INLINE void advance() {
        UNROLL for (int r = 0; r < RUNS; r++) next[r] += step;
        k_left -= DEPTH;
    }
};
