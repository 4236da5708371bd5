// Products with few columns, which are bound by reading A. A block takes `columns` of them: 1 or MOST.
#include "epilogue.cuh"
#include "loader.cuh"

constexpr int MOST = 4;

// A lies along k, and a warp takes one row. A run has 16 bytes.
template <class T> INLINE void dots(const Product& product, const Output& output, int a_walk, int b_walk, int columns) {
    using Sum = SumOf<T>;
    constexpr int N = 16 / sizeof(T), AHEAD = 4;
    Tile tile(product, output, 4, columns);
    int lane = threadIdx.x % 32, row = tile.row + threadIdx.x / 32;
    const T* a = product.a.at<T>(tile.batch, min(row, output.m - 1), tile.first_k);
    long a_stride = a_walk & IN_RUNS ? 1 : product.a.column_stride;
    bool b_in_runs = b_walk == (ALONG_K | IN_RUNS);
    long b_stride = b_in_runs ? 1 : product.b.column_stride;

    Sum sums[MOST] = {};
    ROLLED for (long start = lane * N; start < tile.k; start += 32 * N * AHEAD) {
        Run<T, N> x[AHEAD];
        UNROLL for (int r = 0; r < AHEAD; r++) {
            long k = start + r * 32 * N;
            x[r] = load_run<N>(a + k * a_stride, a_stride, tile.k - k, a_walk & IN_RUNS);
        }
        UNROLL for (int j = 0; j < MOST; j++) {
            if (j >= columns) continue;
            const T* b = product.b.at<T>(tile.batch, min(tile.column + j, output.n - 1), tile.first_k);
            UNROLL for (int r = 0; r < AHEAD; r++) {
                long k = start + r * 32 * N;
                Run<T, N> y = load_run<N>(b + k * b_stride, b_stride, tile.k - k, b_in_runs);
                UNROLL for (int i = 0; i < N; i++) sums[j] += Sum(x[r].at[i]) * Sum(y.at[i]);
            }
        }
    }

    Sum mine = 0;
    UNROLL for (int j = 0; j < MOST; j++) {
        if (j >= columns) continue;
        UNROLL for (int by = 16; by; by /= 2) sums[j] += __shfl_xor_sync(~0u, sums[j], by);
        if (j == lane) mine = sums[j];
    }
    if (lane < columns) Epilogue<Sum>(output, tile.output_batch)(row, tile.column + lane, Run<Sum, 1>{mine});
}

// A lies along its rows. A block takes 64 of them, in runs of 4, and has 16 threads along k.
template <class T> INLINE void axpys(const Product& product, const Output& output, int a_walk, int columns) {
    using Sum = SumOf<T>;
    constexpr int ROWS = 64, LANES = 16, AHEAD = 4;
    __shared__ Run<Sum, 4> partial[LANES][ROWS / 4];
    Tile tile(product, output, ROWS, columns);
    int run = threadIdx.x % (ROWS / 4), lane = threadIdx.x / (ROWS / 4), row = tile.row + run * 4;
    const T* a = product.a.at<T>(tile.batch, row, tile.first_k);

    Run<Sum, 4> sums[MOST] = {};
    ROLLED for (long start = lane; start < tile.k; start += LANES * AHEAD) {
        Run<T, 4> x[AHEAD];
        UNROLL for (int r = 0; r < AHEAD; r++) {
            long k = start + r * LANES;
            int count = k < tile.k ? output.m - row : 0;
            x[r] = load_run<4>(a + k * product.a.column_stride, product.a.row_stride, count, a_walk & IN_RUNS);
        }
        UNROLL for (int j = 0; j < MOST; j++) {
            if (j >= columns) continue;
            const T* b = product.b.at<T>(tile.batch, min(tile.column + j, output.n - 1), tile.first_k);
            UNROLL for (int r = 0; r < AHEAD; r++) {
                long k = start + r * LANES;
                Sum y = k < tile.k ? Sum(b[k * product.b.column_stride]) : 0;
                UNROLL for (int i = 0; i < 4; i++) sums[j].at[i] += Sum(x[r].at[i]) * y;
            }
        }
    }

    Sum mine = 0;
    UNROLL for (int j = 0; j < MOST; j++) {
        if (j >= columns) continue;
        partial[lane][run] = sums[j];
        __syncthreads();
        if (threadIdx.x / ROWS == j) {
            UNROLL for (int l = 0; l < LANES; l++) mine += ((Sum*)partial[l])[threadIdx.x % ROWS];
        }
        __syncthreads();
    }
    if (threadIdx.x / ROWS < columns) {
        Epilogue<Sum> finish(output, tile.output_batch);
        finish(tile.row + threadIdx.x % ROWS, tile.column + threadIdx.x / ROWS, Run<Sum, 1>{mine});
    }
}

#define SKINNY(T)                                                                              \
    extern "C" __global__ void __launch_bounds__(128)                                          \
        dots_##T(Product product, Output output, int a_walk, int b_walk, int columns) {        \
        dots<T>(product, output, a_walk, b_walk, columns);                                     \
    }                                                                                          \
    extern "C" __global__ void __launch_bounds__(256)                                          \
        axpys_##T(Product product, Output output, int a_walk, int, int columns) {              \
        axpys<T>(product, output, a_walk, columns);                                            \
    }

SKINNY(f32)
SKINNY(f16)
SKINNY(bf16)
SKINNY(f64)
