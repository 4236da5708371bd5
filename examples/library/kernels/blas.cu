#include <cuda_fp16.h>

// Sums are made in `Wide`, and returned as `Sum`. Integers wrap, which only unsigned ones may.
template <class T> struct Arithmetic { using Wide = float; using Sum = float; };
template <> struct Arithmetic<int> { using Wide = unsigned; using Sum = int; };

// Each block writes the sum of its share of x to sums[blockIdx.x]. A block has whole warps.
template <class T>
__global__ void block_sums(size_t n, const T *x, typename Arithmetic<T>::Sum *sums) {
    using Wide = typename Arithmetic<T>::Wide;
    __shared__ Wide of_warp[32];

    Wide sum = 0;
    size_t stride = size_t(gridDim.x) * blockDim.x;
    for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < n; i += stride)
        sum += Wide(x[i]);
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, distance);
    if (threadIdx.x % warpSize == 0) of_warp[threadIdx.x / warpSize] = sum;
    __syncthreads();

    if (threadIdx.x != 0) return;
    for (unsigned warp = 1; warp < blockDim.x / warpSize; warp++) sum += of_warp[warp];
    sums[blockIdx.x] = sum;
}

// c = a * b, for row-major a (m x k), b (k x n) and c (m x n). A block has SIDE x SIDE threads, and
// each makes WORK x WORK elements of the block's tile. Blocks are numbered along the rows of tiles.
template <class T, int SIDE, int WORK>
__global__ void gemm(size_t m, size_t n, size_t k, const T *a, const T *b, T *c) {
    using Wide = typename Arithmetic<T>::Wide;
    constexpr int TILE = SIDE * WORK;
    __shared__ Wide a_tile[TILE][SIDE], b_tile[SIDE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    size_t across = (n + TILE - 1) / TILE;
    size_t top = blockIdx.x / across * TILE, left = blockIdx.x % across * TILE;

    Wide sums[WORK][WORK] = {};
    for (size_t start = 0; start < k; start += SIDE) {
        for (int at = 0; at < TILE; at += SIDE) {
            size_t row = top + at + y, column = left + at + x;
            a_tile[at + y][x] = row < m && start + x < k ? Wide(a[row * k + start + x]) : 0;
            b_tile[y][at + x] = column < n && start + y < k ? Wide(b[(start + y) * n + column]) : 0;
        }
        __syncthreads();
        for (int step = 0; step < SIDE; step++)
            for (int i = 0; i < WORK; i++)
                for (int j = 0; j < WORK; j++)
                    sums[i][j] += a_tile[i * SIDE + y][step] * b_tile[step][j * SIDE + x];
        __syncthreads();
    }
    for (int i = 0; i < WORK; i++)
        for (int j = 0; j < WORK; j++) {
            size_t row = top + i * SIDE + y, column = left + j * SIDE + x;
            if (row < m && column < n) c[row * n + column] = T(sums[i][j]);
        }
}
