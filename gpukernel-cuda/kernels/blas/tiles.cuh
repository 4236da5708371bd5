// The product for any GPU: a block takes M by N sums, and each thread keeps TM by TN of them in registers.
#pragma once

#include "epilogue.cuh"
#include "loader.cuh"

// A factor's way through registers into shared memory, where it lies as sums' type with the rows adjacent.
template <class T, int ROWS, int DEPTH, int THREADS> struct Stager : Loader<T, ROWS, DEPTH, THREADS, 4, 4> {
    using Sum = SumOf<T>;
    using Base = Loader<T, ROWS, DEPTH, THREADS, 4, 4>;
    using Base::Base;
    // The padding spreads the stores of a transposition over the banks.
    struct alignas(16) Slice {
        Sum at[DEPTH][ROWS + 4];
    };

    Run<T, 4> fetched[Base::RUNS];

    INLINE void fetch() {
        UNROLL for (int r = 0; r < Base::RUNS; r++) fetched[r] = this->load(r);
        this->advance();
    }

    INLINE void store(Slice& slice, bool is_conjugated) const {
        UNROLL for (int r = 0; r < Base::RUNS; r++) {
            Run<Sum, 4> run;
            UNROLL for (int i = 0; i < 4; i++) run.at[i] = conjugate_if(is_conjugated, Sum(fetched[r].at[i]));
            if (this->along_k) {
                UNROLL for (int i = 0; i < 4; i++) slice.at[this->k(r) + i][this->row(r)] = run.at[i];
            } else {
                *(Run<Sum, 4>*)&slice.at[this->k(r)][this->row(r)] = run;
            }
        }
    }
};

template <class T, int M, int N, int DEPTH, int TM, int TN, bool LISTED>
INLINE void tiles(const Product& product, const Output& output, int a_walk, int b_walk) {
    using Sum = SumOf<T>;
    // A thread has DOWN by ACROSS groups of 4 by WIDTH sums, spread evenly over the tile.
    constexpr int THREADS = M / TM * (N / TN), WIDTH = TN < 4 ? TN : 4, DOWN = TM / 4, ACROSS = TN / WIDTH;
    using A = Stager<T, M, DEPTH, THREADS>;
    using B = Stager<T, N, DEPTH, THREADS>;
    __shared__ typename A::Slice a_slices[2];
    __shared__ typename B::Slice b_slices[2];

    Tile tile(product, output, M, N);
    const T* a_corner = product.a.at<T, LISTED>(tile.batch, tile.row, tile.first_k);
    const T* b_corner = product.b.at<T, LISTED>(tile.batch, tile.column, tile.first_k);
    A a(a_corner, product.a, walk_from<LISTED>(a_corner, a_walk), output.m - tile.row, tile.k);
    B b(b_corner, product.b, walk_from<LISTED>(b_corner, b_walk), output.n - tile.column, tile.k);
    // A warp is 8 threads down and 4 across, and each half is 4 by 4. Shared memory serves a half at once if each
    // lane reads what one of its near neighbours does.
    unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    int row = (warp % (M / TM / 8) * 8 + lane / 16 * 4 + lane / 2 % 4) * 4;
    int column = (warp / (M / TM / 8) * 4 + lane / 8 % 2 * 2 + lane % 2) * WIDTH;

    Run<Sum, 4> sums[TN][DOWN] = {};
    a.fetch();
    b.fetch();
    ROLLED for (int left = tile.k, side = 0; left > 0; left -= DEPTH, side ^= 1) {
        a.store(a_slices[side], product.a.is_conjugated);
        b.store(b_slices[side], product.b.is_conjugated);
        a.fetch();
        b.fetch();
        __syncthreads();
        UNROLL for (int k = 0; k < DEPTH; k++) {
            Run<Sum, 4> x[DOWN];
            Run<Sum, WIDTH> y[ACROSS];
            UNROLL for (int i = 0; i < DOWN; i++) x[i] = *(Run<Sum, 4>*)&a_slices[side].at[k][row + i * (M / DOWN)];
            UNROLL for (int j = 0; j < ACROSS; j++) y[j] = *(Run<Sum, WIDTH>*)&b_slices[side].at[k][column + j * (N / ACROSS)];
            UNROLL for (int j = 0; j < TN; j++) {
                UNROLL for (int i = 0; i < TM; i++) {
                    Sum& sum = sums[j][i / 4].at[i % 4];
                    sum = sum + x[i / 4].at[i % 4] * y[j / WIDTH].at[j % WIDTH];
                }
            }
        }
    }

    // Each column moves to the front in turn: the sums stay in registers, and the epilogue is not copied TN times.
    Epilogue<Sum, LISTED> finish(output, tile.output_batch);
    ROLLED for (int j = 0; j < TN; j++) {
        UNROLL for (int i = 0; i < DOWN; i++) {
            finish(tile.row + row + i * (M / DOWN), tile.column + column + j / WIDTH * (N / ACROSS) + j % WIDTH, sums[0][i]);
            UNROLL for (int later = 1; later < TN; later++) sums[later - 1][i] = sums[later][i];
        }
    }
}

#define TILES(name, T, M, N, DEPTH, TM, TN, LISTED)                                                         \
    extern "C" __global__ void __launch_bounds__(M / TM * (N / TN))                                         \
        name##_##T(Product product, Output output, int a_walk, int b_walk) {                                \
        tiles<T, M, N, DEPTH, TM, TN, LISTED>(product, output, a_walk, b_walk);                             \
    }
