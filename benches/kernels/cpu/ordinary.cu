// Everyday kernels that only the CPU benchmark times.

// Pixels outside the image count as zero.
extern "C" __global__ void bounded_convolution(int width, int height, int radius, const float* weights,
                                               const float* in, float* out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float sum = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
            int column = x + dx, row = y + dy;
            if (column >= 0 && column < width && row >= 0 && row < height) {
                sum += in[row * width + column] * weights[(dy + radius) * (2 * radius + 1) + dx + radius];
            }
        }
    }
    out[y * width + x] = sum;
}

// A warp for each row.
extern "C" __global__ void warp_softmax(int rows, int columns, const float* in, float* out) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (row >= rows) return;
    const float* x = in + (size_t)row * columns;
    float* y = out + (size_t)row * columns;
    float top = -INFINITY, sum = 0;
    for (int i = lane; i < columns; i += 32) top = fmaxf(top, x[i]);
    for (int offset = 16; offset > 0; offset /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, offset));
    for (int i = lane; i < columns; i += 32) sum += expf(x[i] - top);
    for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_xor_sync(~0u, sum, offset);
    for (int i = lane; i < columns; i += 32) y[i] = expf(x[i] - top) / sum;
}

extern "C" __global__ void strided_sum(size_t n, const float* in, float* total) {
    float sum = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) sum += in[i];
    for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(~0u, sum, offset);
    if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

// Five points.
extern "C" __global__ void jacobi(int width, int height, const float* in, float* out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
    int i = y * width + x;
    out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
}

extern "C" __global__ void gelu(int n, const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float x = in[i];
        out[i] = 0.5f * x * (1.0f + tanhf(0.7978845608f * (x + 0.044715f * x * x * x)));
    }
}

extern "C" __global__ void mandelbrot(int width, int height, int limit, unsigned* counts) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column >= width || row >= height) return;
    float cx = 3.0f * column / width - 2.0f, cy = 2.4f * row / height - 1.2f, x = 0, y = 0;
    int count = 0;
    for (; count < limit && x * x + y * y <= 4.0f; ++count) {
        float next = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = next;
    }
    counts[row * width + column] = count;
}

__device__ float normal_cdf(float x) { return 0.5f + 0.5f * erff(x * 0.70710678f); }

extern "C" __global__ void black_scholes(int n, float rate, float volatility, const float* prices,
                                         const float* strikes, const float* years, float* calls, float* puts) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float spread = volatility * sqrtf(years[i]), discounted = strikes[i] * expf(-rate * years[i]);
    float d = (logf(prices[i] / strikes[i]) + (rate + 0.5f * volatility * volatility) * years[i]) / spread;
    float call = prices[i] * normal_cdf(d) - discounted * normal_cdf(d - spread);
    calls[i] = call;
    puts[i] = call - prices[i] + discounted;
}

constexpr int TILE = 16;

extern "C" __global__ void sgemm_shared(int m, int n, int k, const float* a, const float* b, float* c) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * TILE + ty, column = blockIdx.x * TILE + tx;
    float sum = 0;
    for (int start = 0; start < k; start += TILE) {
        a_tile[ty][tx] = row < m && start + tx < k ? a[row * k + start + tx] : 0;
        b_tile[ty][tx] = start + ty < k && column < n ? b[(start + ty) * n + column] : 0;
        __syncthreads();
        for (int i = 0; i < TILE; ++i) sum += a_tile[ty][i] * b_tile[i][tx];
        __syncthreads();
    }
    if (row < m && column < n) c[row * n + column] = sum;
}

// One sum for each block.
extern "C" __global__ void tree_sum(int n, const float* in, float* sums) {
    extern __shared__ float partial[];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x * 2 + t;
    partial[t] = (i < n ? in[i] : 0) + (i + blockDim.x < n ? in[i + blockDim.x] : 0);
    __syncthreads();
    for (int step = blockDim.x / 2; step > 0; step /= 2) {
        if (t < step) partial[t] += partial[t + step];
        __syncthreads();
    }
    if (t == 0) sums[blockIdx.x] = partial[0];
}

// A sparse matrix in compressed rows, times a vector. A thread for each row.
extern "C" __global__ void spmv(int rows, const int* starts, const int* columns, const float* values,
                                const float* x, float* y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    float sum = 0;
    for (int i = starts[row]; i < starts[row + 1]; ++i) sum += values[i] * x[columns[i]];
    y[row] = sum;
}
