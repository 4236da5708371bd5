// From sums to the output.
#pragma once

#include "operands.cuh"

// cuBLASLt's is the approximation by tanh, which is x times a logistic function.
template <class Real> INLINE Real gelu(Real x) {
    Real twice = Real(1.5957691216057308) * (x + Real(0.044715) * x * x * x);
    return x / (1 + exp(-twice));
}

template <class Real> INLINE Real gelu_slope(Real x) {
    Real square = Real(0.044715) * x * x, scaled = Real(1.5957691216057308) * x;
    Real logistic = 1 / (1 + exp(-scaled * (1 + square)));
    return logistic + logistic * (1 - logistic) * scaled * (1 + 3 * square);
}

template <class Sum, bool LISTED = false> struct Epilogue {
    const Output& output;
    unsigned batch;
    Sum alpha, beta;

    INLINE Epilogue(const Output& output, unsigned batch)
        : output(output), batch(batch), alpha(output.alpha.get<Sum>()), beta(output.beta.get<Sum>()) {}

    // Whether a block of that size, which starts at a multiple of four rows, only has to be scaled and stored in runs.
    INLINE bool is_plain(int row, int column, int height, int width) const {
        return !LISTED && output.d.has_runs && output.m - row >= height && output.n - column >= width && !(alpha == Sum(0)) &&
               beta == Sum(0) && !output.bias.data && output.activation == IDENTITY;
    }

    // Takes the sums of N rows of a column, from a multiple of N on. Those outside the output are dropped.
    template <int N> INLINE void operator()(int row, int column, Run<Sum, N> sums) const {
        int count = output.m - row;
        if (count <= 0 || column >= output.n) return;
        // Adding -0 changes no number.
        Run<Sum, N> rest;
        UNROLL for (int i = 0; i < N; i++) rest.at[i] = Sum(-0.0f);
        // A factor of zero hides a NaN, as in every BLAS.
        if (!(beta == Sum(0))) add<LISTED>(rest, beta, output.c, row, column, count);
        if (std::is_floating_point_v<Sum> && output.bias.data) add<false>(rest, Sum(1), output.bias, row, column, count);
        UNROLL for (int i = 0; i < N; i++) sums.at[i] = alpha * (alpha == Sum(0) ? Sum(0) : sums.at[i]) + rest.at[i];
        if constexpr (std::is_floating_point_v<Sum>) {
            if (output.activation == RELU) {
                UNROLL for (int i = 0; i < N; i++) sums.at[i] = sums.at[i] < 0 ? 0 : sums.at[i];
            } else if (output.activation == GELU) {
                UNROLL for (int i = 0; i < N; i++) sums.at[i] = gelu(sums.at[i]);
            }
        }
        with_type<Sum>(output.d.type, [&](auto like) {
            using T = decltype(like);
            T* to = output.d.template at<T, LISTED>(batch, row, column);
            Run<T, N> run;
            UNROLL for (int i = 0; i < N; i++) run.at[i] = T(sums.at[i]);
            if (N == 4 && output.d.has_runs && count >= N && is_aligned<LISTED>(to, alignof(Run<T, N>))) {
                *(Run<T, N>*)to = run;
            } else {
                UNROLL for (int i = 0; i < N; i++) if (i < count) to[i * output.d.row_stride] = run.at[i];
            }
        });
    }

    template <bool IN_LIST, int N>
    INLINE void add(Run<Sum, N>& sums, Sum factor, const Source& source, int row, int column, int count) const {
        with_type<Sum>(source.type, [&](auto like) {
            auto* from = source.at<decltype(like), IN_LIST>(batch, row, column);
            UNROLL for (int i = 0; i < N; i++) {
                Sum value = Sum(from[min(i, count - 1) * source.row_stride]);
                sums.at[i] = sums.at[i] + factor * conjugate_if(source.is_conjugated, value);
            }
        });
    }
};
