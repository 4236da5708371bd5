// Kernels with a thread for each element or each column of their result.
#include "epilogue.cuh"

constexpr int THREADS = 256;

INLINE long thread_index() { return long(blockIdx.x) * THREADS + threadIdx.x; }

// What else happens to an element. Two of these take a second matrix.
enum Step : int { NOTHING, TIMES, TIMES_GELU_SLOPE, ONLY_LOWER, ONLY_UPPER };

// Puts the sum of each `parts` matrices in a row through the epilogue. They are added in order, so that the result
// is the same in every run.
template <class Sum>
INLINE void combine(const Source& source, const Source& second, const Output& output, int parts, int batches, Step step) {
    long index = thread_index(), line = index / output.m, batch = line / output.n;
    int row = index - line * output.m, column = line - batch * output.n;
    if (batch >= batches || (step == ONLY_LOWER && row < column) || (step == ONLY_UPPER && row > column)) return;
    Sum sum = 0;
    auto add_up = [&](auto like) {
        auto* from = source.at<decltype(like)>(batch * parts, row, column);
        if (parts > 0) sum = Sum(*from);
        for (int part = 1; part < parts; part++) sum = sum + Sum(from[part * source.batch_stride]);
    };
    if (std::is_same_v<Sum, f32> && source.type == I32) add_up(i32());
    else with_type<Sum>(source.type, add_up);
    if (step == TIMES || step == TIMES_GELU_SLOPE) {
        Sum factor;
        with_type<Sum>(second.type, [&](auto like) { factor = Sum(*second.at<decltype(like)>(batch, row, column)); });
        if constexpr (std::is_floating_point_v<Sum>) factor = step == TIMES ? factor : gelu_slope(factor);
        sum = sum * factor;
    }
    Epilogue<Sum>(output, batch)(row, column, Run<Sum, 1>{conjugate_if(source.is_conjugated, sum)});
}

// Solves A X = alpha B in place, where A is lower triangular. A thread takes a column of B.
template <class T, bool LISTED>
INLINE void solve(const Source& a, const Target& b, const Scalar& factor, int m, int n, int batches, bool has_unit_diagonal) {
    long batch = thread_index() / n, column = thread_index() % n;
    if (batch >= batches) return;
    T alpha = factor.get<T>(), *x = b.at<T, LISTED>(batch, 0, column);
    ROLLED for (int row = 0; row < m; row++) {
        T value = 0;
        if (!(alpha == T(0))) {
            const T* line = a.at<T, LISTED>(batch, row, 0);
            auto element = [&](int k) { return conjugate_if(a.is_conjugated, line[k * a.column_stride]); };
            value = alpha * x[row * b.row_stride];
            for (int k = 0; k < row; k++) value = value - element(k) * x[k * b.row_stride];
            if (!has_unit_diagonal) value = value / element(row);
        }
        x[row * b.row_stride] = value;
    }
}

#define COMBINE(Sum)                                                                                    \
    extern "C" __global__ void __launch_bounds__(THREADS)                                               \
        combine_##Sum(Source source, Source second, Output output, int parts, int batches, Step step) { \
        combine<Sum>(source, second, output, parts, batches, step);                                     \
    }
#define SOLVE(name, T, LISTED)                                                                          \
    extern "C" __global__ void __launch_bounds__(THREADS)                                               \
        name##_##T(Source a, Target b, Scalar alpha, int m, int n, int batches, int has_unit_diagonal) { \
        solve<T, LISTED>(a, b, alpha, m, n, batches, has_unit_diagonal);                                \
    }
#define FLOATING(T) COMBINE(T) SOLVE(solve, T, false) SOLVE(solve_listed, T, true)

FLOATING(f32)
FLOATING(f64)
FLOATING(c32)
FLOATING(c64)
COMBINE(i32)
