// The product of 16-bit floats on NVIDIA's tensor cores. A block takes M by N sums, and each warp WM by WN of them.
// The instruction's columns are the output's rows, so that a thread's neighbouring sums are neighbours in memory.
#pragma once

#include "epilogue.cuh"
#include "loader.cuh"

// A factor's way into shared memory, where a slice keeps the order that it has in global memory.
template <int ROWS, int DEPTH, int THREADS> struct Copier : Loader<unsigned short, ROWS, DEPTH, THREADS, 8, 8> {
    using Base = Loader<unsigned short, ROWS, DEPTH, THREADS, 8, 8>;
    using Base::Base;
    static constexpr unsigned BYTES = ROWS * DEPTH * 2;

    // The runs of each line are permuted, so that one run of eight lines in a row covers all banks.
    template <unsigned RUNS> static INLINE unsigned swizzled(unsigned line, unsigned run) {
        return (line * RUNS + (run ^ (RUNS >= 8 ? line % 8 : line * RUNS / 8 % RUNS))) * 16;
    }
    INLINE unsigned offset(unsigned row, unsigned k) const {
        return this->along_k ? swizzled<DEPTH / 8>(row, k / 8) : swizzled<ROWS / 8>(k, row / 8);
    }

    INLINE void copy(char* slice) {
        UNROLL for (int r = 0; r < Base::RUNS; r++) {
            char* to = slice + offset(this->row(r), this->k(r));
            if (this->in_runs) {
                asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(unsigned(__cvta_generic_to_shared(to))),
                             "l"(this->next[r]), "r"(this->count(r) > 0 ? 16 : 0) : "memory");
            } else {
                *(Run<unsigned short, 8>*)to = this->load(r);
            }
        }
        this->advance();
    }

    // Four matrices of 8 by 8. Each lane names the corner of matrix `lane / 8`.
    INLINE void fragment(unsigned (&to)[4], unsigned slice, unsigned row, unsigned k) const {
        unsigned line = threadIdx.x % 8;
        if (this->along_k) {
            asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                         : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3]) : "r"(slice + offset(row + line, k)) : "memory");
        } else {
            asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                         : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3]) : "r"(slice + offset(row, k + line)) : "memory");
        }
    }
};

template <class T> INLINE void multiply(float (&sums)[4], const unsigned (&x)[4], unsigned y0, unsigned y1) {
#define MMA(type)                                                                                       \
    asm("mma.sync.aligned.m16n8k16.row.col.f32." type "." type ".f32 "                                  \
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                               \
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])                                    \
        : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y0), "r"(y1))
    if constexpr (std::is_same_v<T, f16>) MMA("f16");
    else MMA("bf16");
#undef MMA
}

template <class T, int M, int N, int DEPTH, int WM, int WN, int STAGES, bool LISTED>
INLINE void tensor(const Product& product, const Output& output, int a_walk, int b_walk) {
    constexpr int THREADS = M / WM * (N / WN) * 32;
    using A = Copier<M, DEPTH, THREADS>;
    using B = Copier<N, DEPTH, THREADS>;
    constexpr unsigned STAGE = A::BYTES + B::BYTES;
    __shared__ __align__(128) char memory[STAGES * STAGE];

    Tile tile(product, output, M, N);
    auto* a_corner = product.a.at<unsigned short, LISTED>(tile.batch, tile.row, tile.first_k);
    auto* b_corner = product.b.at<unsigned short, LISTED>(tile.batch, tile.column, tile.first_k);
    A a(a_corner, product.a, walk_from<LISTED>(a_corner, a_walk), output.m - tile.row, tile.k);
    B b(b_corner, product.b, walk_from<LISTED>(b_corner, b_walk), output.n - tile.column, tile.k);
    unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    unsigned row = warp % (M / WM) * WM, column = warp / (M / WM) * WN, low = lane / 8 % 2 * 8, high = lane / 16 * 8;

    auto copy = [&](unsigned stage) {
        a.copy(memory + stage);
        b.copy(memory + stage + A::BYTES);
        asm volatile("cp.async.commit_group;" ::: "memory");
    };
    unsigned x[2][WM / 16][4], y[2][WN / 16][4];
    auto fragments = [&](int side, unsigned stage, int k) {
        unsigned slices = __cvta_generic_to_shared(memory) + stage;
        UNROLL for (int i = 0; i < WM / 16; i++) a.fragment(x[side][i], slices, row + i * 16 + high, k + low);
        UNROLL for (int j = 0; j < WN / 16; j++) b.fragment(y[side][j], slices + A::BYTES, column + j * 16 + low, k + high);
    };

    // Fragments are read one step ahead of their products. So a stage is free before its last products, and all
    // stages but the one that is being read are in flight.
    constexpr int STEPS = DEPTH / 16;
    static_assert(STEPS % 2 == 0);
    float sums[WN / 16][WM / 8][4] = {};
    ROLLED for (int stage = 0; stage < STAGES; stage++) copy(stage * STAGE);
    asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 1) : "memory");
    __syncthreads();
    fragments(0, 0, 0);
    unsigned stage = 0;
    ROLLED for (int left = tile.k; left > 0; left -= DEPTH) {
        UNROLL for (int step = 0; step < STEPS; step++) {
            unsigned current = stage;
            if (step == STEPS - 1) {
                asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
                __syncthreads();
                stage = stage == (STAGES - 1) * STAGE ? 0 : stage + STAGE;
            }
            fragments(~step & 1, stage, (step + 1) % STEPS * 16);
            if (step == STEPS - 1) copy(current);
            UNROLL for (int j = 0; j < WN / 16; j++) {
                UNROLL for (int i = 0; i < WM / 8; i++) {
                    multiply<T>(sums[j][i], y[step & 1][j], x[step & 1][i / 2][i % 2 * 2], x[step & 1][i / 2][i % 2 * 2 + 1]);
                }
            }
        }
    }
    asm volatile("cp.async.wait_group 0;" ::: "memory");

    // The sums leave through shared memory, 16 columns of each warp at a time, so that the stores are whole lines.
    constexpr int PITCH = WM + 8;
    static_assert(THREADS / 32 * 16 * PITCH * sizeof(float) <= sizeof memory);
    float* slab = (float*)memory + warp * 16 * PITCH;
    Epilogue<float, LISTED> finish(output, tile.output_batch);
    bool is_plain = output.d.type != F32 && finish.is_plain(tile.row, tile.column, M, N);
    ROLLED for (int turn = 0; turn < WN / 16; turn++) {
        __syncthreads();
        UNROLL for (int j = 0; j < WN / 16; j++) {
            if (j != turn) continue;
            UNROLL for (int i = 0; i < WM / 8; i++) {
                float* to = slab + lane / 4 * PITCH + i * 8 + lane % 4 * 2;
                *(Run<float, 2>*)to = {sums[j][i][0], sums[j][i][1]};
                *(Run<float, 2>*)(to + 8 * PITCH) = {sums[j][i][2], sums[j][i][3]};
            }
        }
        __syncthreads();
        constexpr int AT_ONCE = 32 / (WM / 4);
        int i = lane % (WM / 4) * 4, j = lane / (WM / 4);
        int first_row = tile.row + row + i, first_column = tile.column + column + turn * 16 + j;
        auto run = [&](int step) { return *(Run<float, 4>*)(slab + (j + step) * PITCH + i); };
        if (is_plain) {
            T* to = output.d.at<T>(tile.output_batch, first_row, first_column);
            UNROLL for (int step = 0; step < 16; step += AT_ONCE) {
                Run<float, 4> from = run(step);
                Run<T, 4> rounded;
                UNROLL for (int r = 0; r < 4; r++) rounded.at[r] = T(finish.alpha * from.at[r]);
                *(Run<T, 4>*)(to + step * output.d.column_stride) = rounded;
            }
        } else {
            ROLLED for (int step = 0; step < 16; step += AT_ONCE) finish(first_row, first_column + step, run(step));
        }
    }
}

#define TENSOR(name, T, M, N, DEPTH, WM, WN, STAGES, LISTED)                           \
    extern "C" __global__ void __launch_bounds__(M / WM * (N / WN) * 32)               \
        name##_##T(Product product, Output output, int a_walk, int b_walk) {           \
        tensor<T, M, N, DEPTH, WM, WN, STAGES, LISTED>(product, output, a_walk, b_walk); \
    }
