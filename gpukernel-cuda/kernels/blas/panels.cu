// The product for CPUs. A block is one thread, which copies slices of both factors into panels that stay in its
// cache, and multiplies those with a few vector registers' worth of sums.
#include "epilogue.cuh"

// These are also in src/blas/plan.rs. The sums of ROWS by COLUMNS take 12 of AVX2's 16 registers.
template <class Sum> constexpr int ROWS = 64 / sizeof(Sum);
constexpr int COLUMNS = 6, DEPTH = 128;

// Copies `rows` by `depth` elements into panels of WIDTH rows each, and fills the last panel with zeros.
template <int WIDTH, class T, class Sum>
INLINE void pack(Sum* __restrict__ panels, const T* __restrict__ from, const Source& source, int rows, int depth) {
    int whole = rows / WIDTH * WIDTH;
    if (source.row_stride == 1) {
        ROLLED for (int k = 0; k < depth; k++) {
            ROLLED for (int row = 0; row < whole; row += WIDTH) {
                Sum run[WIDTH];
                UNROLL for (int i = 0; i < WIDTH; i++) run[i] = Sum((from + k * source.column_stride + row)[i]);
                UNROLL for (int i = 0; i < WIDTH; i++) (panels + row * DEPTH + k * WIDTH)[i] = run[i];
            }
        }
    }
    ROLLED for (int row = source.row_stride == 1 ? whole : 0; row < rows; row++) {
        Sum* to = panels + row / WIDTH * WIDTH * DEPTH + row % WIDTH;
        for (long k = 0; k < depth; k++) to[k * WIDTH] = Sum(from[row * source.row_stride + k * source.column_stride]);
    }
    ROLLED for (int row = rows; row % WIDTH; row++) {
        for (long k = 0; k < depth; k++) panels[whole * DEPTH + row % WIDTH + k * WIDTH] = 0;
    }
}

template <class Sum> INLINE void multiply(Sum* to, const Sum* a, const Sum* b, int depth) {
    constexpr int R = ROWS<Sum>;
    Sum sums[COLUMNS * R];
    UNROLL for (int i = 0; i < COLUMNS * R; i++) sums[i] = to[i];
    int k = 0;
    ROLLED do {
        UNROLL for (int i = 0; i < COLUMNS * R; i++) sums[i] += a[i % R] * b[i / R];
        a += R;
        b += COLUMNS;
    } while (++k < depth);
    UNROLL for (int i = 0; i < COLUMNS * R; i++) to[i] = sums[i];
}

// `height` and `width` are multiples of ROWS and COLUMNS. Shared memory holds the tile's sums and both slices.
template <class T> INLINE void panels(const Product& product, const Output& output, int height, int width) {
    using Sum = SumOf<T>;
    constexpr int R = ROWS<Sum>;
    extern __shared__ __align__(64) char memory[];
    Sum *sums = (Sum*)memory, *a = sums + height * width, *b = a + height * DEPTH;

    Tile tile(product, output, height, width);
    int rows = min(height, output.m - tile.row), columns = min(width, output.n - tile.column);
    auto patch = [&](int row, int column) { return sums + column * height + row * COLUMNS; };
    for (int i = 0; i < height * width; i++) sums[i] = 0;
    ROLLED for (long start = 0; start < tile.k; start += DEPTH) {
        int depth = min(long(DEPTH), tile.k - start);
        pack<R>(a, product.a.at<T>(tile.batch, tile.row, tile.first_k + start), product.a, rows, depth);
        pack<COLUMNS>(b, product.b.at<T>(tile.batch, tile.column, tile.first_k + start), product.b, columns, depth);
        ROLLED for (int column = 0; column < columns; column += COLUMNS) {
            ROLLED for (int row = 0; row < rows; row += R) multiply(patch(row, column), a + row * DEPTH, b + column * DEPTH, depth);
        }
    }

    Epilogue<Sum> finish(output, tile.output_batch);
    ROLLED for (int column = 0; column < columns; column++) {
        ROLLED for (int row = 0; row < rows; row += 4) {
            Sum* run = patch(row / R * R, column / COLUMNS * COLUMNS) + column % COLUMNS * R + row % R;
            finish(tile.row + row, tile.column + column, *(Run<Sum, 4>*)run);
        }
    }
}

#define PANELS(T)                                                                                                      \
    extern "C" __global__ void __launch_bounds__(1) panels_##T(Product product, Output output, int height, int width) { \
        panels<T>(product, output, height, width);                                                                     \
    }

PANELS(f32)
PANELS(f16)
PANELS(bf16)
PANELS(f64)
