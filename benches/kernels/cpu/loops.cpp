// Each kernel's job as plain loops: in a sensible order and with run-time sizes, but without intrinsics or tiling.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "peer.h"

using half = _Float16;

// Element by element.

static void saxpy(int n, float a, const float* x, float* y) {
#pragma omp parallel for
    for (int i = 0; i < n; ++i) y[i] = a * x[i] + y[i];
}
PEER(saxpy, saxpy)

static void transpose(int width, int height, const float* in, float* out) {
#pragma omp parallel for
    for (int x = 0; x < width; ++x)
        for (int y = 0; y < height; ++y) out[x * height + y] = in[y * width + x];
}
PEER(transpose, transpose)

static void gelu(int n, const float* in, float* out) {
#pragma omp parallel for
    for (int i = 0; i < n; ++i) {
        float x = in[i];
        out[i] = 0.5f * x * (1.0f + std::tanh(0.7978845608f * (x + 0.044715f * x * x * x)));
    }
}
PEER(gelu, gelu)

static float normal_cdf(float x) { return 0.5f + 0.5f * std::erf(x * 0.70710678f); }

static void black_scholes(int n, float rate, float volatility, const float* prices, const float* strikes,
                          const float* years, float* calls, float* puts) {
#pragma omp parallel for simd
    for (int i = 0; i < n; ++i) {
        float spread = volatility * std::sqrt(years[i]), discounted = strikes[i] * std::exp(-rate * years[i]);
        float d = (std::log(prices[i] / strikes[i]) + (rate + 0.5f * volatility * volatility) * years[i]) / spread;
        float call = prices[i] * normal_cdf(d) - discounted * normal_cdf(d - spread);
        calls[i] = call;
        puts[i] = call - prices[i] + discounted;
    }
}
PEER(black_scholes, black_scholes)

static void mandelbrot(int width, int height, int limit, unsigned* counts) {
#pragma omp parallel for schedule(dynamic)
    for (int row = 0; row < height; ++row) {
        for (int column = 0; column < width; ++column) {
            float cx = 3.0f * column / width - 2.0f, cy = 2.4f * row / height - 1.2f, x = 0, y = 0;
            int count = 0;
            for (; count < limit && x * x + y * y <= 4.0f; ++count) {
                float next = x * x - y * y + cx;
                y = 2.0f * x * y + cy;
                x = next;
            }
            counts[row * width + column] = count;
        }
    }
}
PEER(mandelbrot, mandelbrot)

// `shape` has the sizes of the axes, and then each side's strides. The last axis is the inner loop.
static void strided_add(size_t count, size_t axes, const size_t* shape, const half* left, const half* right,
                        half* out) {
    const size_t *left_strides = shape + axes, *right_strides = shape + 2 * axes, last = axes - 1;
#pragma omp parallel for
    for (size_t row = 0; row < count / shape[last]; ++row) {
        const half *a = left, *b = right;
        for (size_t axis = last, rest = row; axis-- > 0; rest /= shape[axis]) {
            a += rest % shape[axis] * left_strides[axis];
            b += rest % shape[axis] * right_strides[axis];
        }
        for (size_t i = 0; i < shape[last]; ++i)
            out[row * shape[last] + i] = a[i * left_strides[last]] + b[i * right_strides[last]];
    }
}
PEER(badd_f16, strided_add)

// Products.

static void sgemm(int m, int n, int k, const float* a, const float* b, float* c) {
#pragma omp parallel for
    for (int row = 0; row < m; ++row) {
        std::fill_n(c + row * n, n, 0.0f);
        for (int i = 0; i < k; ++i) {
            float left = a[row * k + i];
            for (int column = 0; column < n; ++column) c[row * n + column] += left * b[i * n + column];
        }
    }
}
PEER(sgemm_naive, sgemm)
PEER(sgemm_shared, sgemm)

static void square_sgemm(int n, int k, const float* a, const float* b, float* c) { sgemm(n, n, k, a, b, c); }
PEER(sgemm_tiled, square_sgemm)

// b is column-major. Both sides become floats first, so that no element is converted twice.
static void half_gemm(int n, int k, const half* a, const half* b, float* c) {
    std::vector<float> left(a, a + n * k), right(b, b + n * k);
#pragma omp parallel for
    for (int row = 0; row < n; ++row) {
        for (int column = 0; column < n; ++column) {
            float sum = 0;
            for (int i = 0; i < k; ++i) sum += left[row * k + i] * right[column * k + i];
            c[row * n + column] = sum;
        }
    }
}
PEER(wmma_gemm, half_gemm)

// 32 weights of four bits, each 8 too large. A byte holds weights i and i + 16.
struct Weights {
    half scale;
    uint8_t pairs[16];
};

// 32 values, and their scaled sum.
struct Values {
    half scale, sum;
    int8_t values[32];
};

static void quantised_product(const Weights* matrix, const Values* vector, float* out, int columns, int rows) {
#pragma omp parallel for
    for (int row = 0; row < rows; ++row) {
        float sum = 0;
        for (int block = 0; block < columns / 32; ++block) {
            const Weights& w = matrix[row * (columns / 32) + block];
            const Values& v = vector[block];
            int dot = 0;
            for (int i = 0; i < 16; ++i) dot += (w.pairs[i] & 15) * v.values[i] + (w.pairs[i] >> 4) * v.values[i + 16];
            sum += float(w.scale) * (dot * float(v.scale) - 8 * float(v.sum));
        }
        out[row] = sum;
    }
}
PEER(mul_mat_vec_q4_0_q8_1_cuda1, quantised_product)

static void spmv(int rows, const int* starts, const int* columns, const float* values, const float* x, float* y) {
#pragma omp parallel for
    for (int row = 0; row < rows; ++row) {
        float sum = 0;
        for (int i = starts[row]; i < starts[row + 1]; ++i) sum += values[i] * x[columns[i]];
        y[row] = sum;
    }
}
PEER(spmv, spmv)

struct Body {
    float x, y, z, mass;
};

static void nbody(int n, float softening, const Body* bodies, Body* accelerations) {
#pragma omp parallel for
    for (int i = 0; i < n; ++i) {
        float x = 0, y = 0, z = 0;
        for (int j = 0; j < n; ++j) {
            float dx = bodies[j].x - bodies[i].x, dy = bodies[j].y - bodies[i].y, dz = bodies[j].z - bodies[i].z;
            float inverse = 1.0f / std::sqrt(dx * dx + dy * dy + dz * dz + softening);
            float pull = bodies[j].mass * inverse * inverse * inverse;
            x += dx * pull, y += dy * pull, z += dz * pull;
        }
        accelerations[i] = {x, y, z, 0};
    }
}
PEER(nbody, nbody)

// Neighbourhoods.

static void stencil(int nx, int ny, int nz, const float* in, float* out) {
#pragma omp parallel for
    for (int z = 1; z < nz - 1; ++z) {
        for (int y = 1; y < ny - 1; ++y) {
            for (int x = 1; x < nx - 1; ++x) {
                int i = (z * ny + y) * nx + x;
                float around = in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + in[i - nx * ny] + in[i + nx * ny];
                out[i] = 0.4f * in[i] + 0.1f * around;
            }
        }
    }
}
PEER(stencil, stencil)

static void jacobi(int width, int height, const float* in, float* out) {
#pragma omp parallel for
    for (int y = 1; y < height - 1; ++y) {
        for (int x = 1; x < width - 1; ++x) {
            int i = y * width + x;
            out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
        }
    }
}
PEER(jacobi, jacobi)

// Each weight adds a shifted row, so that the inner loop has no test. Past the edge is zero, or the edge's pixel.
template <bool repeats_edge>
static void convolution(int width, int height, int radius, const float* weights, const float* in, float* out) {
#pragma omp parallel for
    for (int y = 0; y < height; ++y) {
        float* sums = out + y * width;
        std::fill_n(sums, width, 0.0f);
        for (int dy = -radius; dy <= radius; ++dy) {
            if (!repeats_edge && (y + dy < 0 || y + dy >= height)) continue;
            const float* row = in + std::clamp(y + dy, 0, height - 1) * width;
            for (int dx = -radius; dx <= radius; ++dx) {
                float weight = weights[(dy + radius) * (2 * radius + 1) + dx + radius];
                int first = std::max(0, -dx), end = std::min(width, width - dx);
                for (int x = first; x < end; ++x) sums[x] += weight * row[x + dx];
                if (!repeats_edge) continue;
                for (int x = 0; x < first; ++x) sums[x] += weight * row[0];
                for (int x = end; x < width; ++x) sums[x] += weight * row[width - 1];
            }
        }
    }
}
PEER(convolution, convolution<true>)
PEER(bounded_convolution, convolution<false>)

// Sums.

template <class Index> static void sum(Index n, const float* in, float* total) {
    float sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (Index i = 0; i < n; ++i) sum += in[i];
    *total = sum;
}
PEER(reduce, sum<int>)
PEER(tree_sum, sum<int>)
PEER(strided_sum, sum<size_t>)

struct Reducer {};

// Eigen's kernel adds to its output.
static void add_sum(Reducer, const float* in, long n, float* total) {
    float before = *total;
    sum(n, in, total);
    *total += before;
}
PEER(FullReductionKernel, add_sum)

static void histogram(int n, const uint8_t* in, unsigned* counts) {
#pragma omp parallel for reduction(+ : counts[:256])
    for (int i = 0; i < n; ++i) ++counts[in[i]];
}
PEER(histogram, histogram)

static void scan(int n, const unsigned* in, unsigned* out) {
    int length = n / grid.x;
#pragma omp parallel for
    for (int start = 0; start < n; start += length) {
        unsigned sum = 0;
        for (int i = start; i < start + length; ++i) out[i] = sum += in[i];
    }
}
PEER(scan, scan)

// Rows.

static void softmax(int rows, int columns, const float* in, float* out) {
#pragma omp parallel for
    for (int row = 0; row < rows; ++row) {
        const float* x = in + row * columns;
        float *y = out + row * columns, top = x[0], sum = 0;
        for (int i = 0; i < columns; ++i) top = std::max(top, x[i]);
        for (int i = 0; i < columns; ++i) sum += y[i] = std::exp(x[i] - top);
        for (int i = 0; i < columns; ++i) y[i] /= sum;
    }
}
PEER(warp_softmax, softmax)

static void candle_softmax(const float* in, float* out, int columns) { softmax(grid.x, columns, in, out); }
PEER(softmax_f32, candle_softmax)

static void rmsnorm(const float* in, float* out, const float* weight, int columns, int, float epsilon) {
#pragma omp parallel for
    for (int row = 0; row < grid.x; ++row) {
        const float* x = in + row * columns;
        float squares = 0;
        for (int i = 0; i < columns; ++i) squares += x[i] * x[i];
        float scale = 1.0f / std::sqrt(squares / columns + epsilon);
        for (int i = 0; i < columns; ++i) out[row * columns + i] = x[i] * scale * weight[i];
    }
}
PEER(rmsnorm_f32, rmsnorm)

static void layernorm(int rows, int columns, const float* in, const float* weight, const float* bias, float* out) {
#pragma omp parallel for
    for (int row = 0; row < rows; ++row) {
        const float* x = in + row * columns;
        float sum = 0, squares = 0;
        for (int i = 0; i < columns; ++i) sum += x[i];
        float mean = sum / columns;
        for (int i = 0; i < columns; ++i) squares += (x[i] - mean) * (x[i] - mean);
        float scale = 1.0f / std::sqrt(squares / columns + 1e-5f);
        for (int i = 0; i < columns; ++i) out[row * columns + i] = (x[i] - mean) * scale * weight[i] + bias[i];
    }
}
PEER(block_layernorm, layernorm)
