// An ordinary program: steps of a model whose layers have three sets of sizes, with a seed that changes at every
// launch. It prints each kernel's microseconds for a step once warm, and a hash of its results.
// usage: layers [SECONDS OF WARMING]
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

namespace cg = cooperative_groups;

__global__ void blur(const float* in, const float* weights, float* out, int width, int height, int radius) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float sum = 0;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
            if (x + dx >= 0 && x + dx < width && y + dy >= 0 && y + dy < height)
                sum += in[(y + dy) * width + x + dx] * weights[(dy + radius) * (2 * radius + 1) + dx + radius];
    out[y * width + x] = sum;
}

__global__ void layer_norm(const float* in, const float* weights, float* out, int rows, int columns) {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    int row = blockIdx.x * warp.meta_group_size() + warp.meta_group_rank();
    if (row >= rows) return;
    in += row * columns, out += row * columns;
    float sum = 0, squares = 0;
    for (int i = warp.thread_rank(); i < columns; i += warp.size()) sum += in[i];
    float mean = cg::reduce(warp, sum, cg::plus<float>()) / columns;
    for (int i = warp.thread_rank(); i < columns; i += warp.size()) squares += (in[i] - mean) * (in[i] - mean);
    float scale = rsqrtf(cg::reduce(warp, squares, cg::plus<float>()) / columns + 1e-5f);
    for (int i = warp.thread_rank(); i < columns; i += warp.size()) out[i] = (in[i] - mean) * scale * weights[i];
}

constexpr int TILE = 16;

__global__ void product(const float* a, const float* b, float* c, int m, int n, int k) {
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < k; start += TILE) {
        left[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0;
        right[y][x] = column < n && start + y < k ? b[(start + y) * n + column] : 0;
        __syncthreads();
        for (int i = 0; i < TILE; i++) sum += left[y][i] * right[i][x];
        __syncthreads();
    }
    if (row < m && column < n) c[row * n + column] = sum;
}

struct Heads {
    int tokens, heads, size;
};

__global__ void split_heads(const float* in, float* out, Heads shape) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int within = i % shape.size, token = i / shape.size % shape.tokens, head = i / shape.size / shape.tokens;
    if (head < shape.heads) out[i] = in[(token * shape.heads + head) * shape.size + within];
}

__global__ void dropout(const float* in, const float* bias, float* out, int count, int columns, unsigned seed) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x) {
        unsigned hash = (i ^ seed) * 2654435761u;
        out[i] = hash >> 28 ? in[i] + bias[i % columns] : 0;
    }
}

__global__ void softmax(const float* in, float* out, int columns) {
    extern __shared__ float partial[];
    in += blockIdx.x * columns, out += blockIdx.x * columns;
    float sum = 0;
    for (int i = threadIdx.x; i < columns; i += blockDim.x) sum += expf(in[i]);
    partial[threadIdx.x] = sum;
    for (int step = blockDim.x / 2; step > 0; step /= 2) {
        __syncthreads();
        if (threadIdx.x < step) partial[threadIdx.x] += partial[threadIdx.x + step];
    }
    __syncthreads();
    for (int i = threadIdx.x; i < columns; i += blockDim.x) out[i] = expf(in[i]) / partial[0];
}

struct Layer {
    int rows, columns, radius;
};

int main(int count, char** arguments) {
    const Layer layers[] = {{8192, 768, 2}, {4096, 3072, 1}, {8192, 1024, 3}};
    std::vector<float> host(4096 * 3072);
    for (size_t i = 0; i < host.size(); i++) host[i] = i * 7919 % 1009 / 1009.0f;
    size_t bytes = host.size() * sizeof(float);
    float *in, *weights, *out;
    for (float** array : {&in, &weights, &out}) {
        cudaMalloc(array, bytes);
        cudaMemcpy(*array, host.data(), bytes, cudaMemcpyHostToDevice);
    }
    unsigned seed = 0;
    const std::pair<const char*, std::function<void(Layer)>> kernels[] = {
        {"convolution with a test of bounds", [&](Layer l) {
             blur<<<dim3(l.columns / 16, l.rows / 16), dim3(16, 16)>>>(in, weights, out, l.columns, l.rows, l.radius);
         }},
        {"layer norm on cooperative groups", [&](Layer l) { layer_norm<<<l.rows / 8, 256>>>(in, weights, out, l.rows, l.columns); }},
        {"SGEMM in tiles of 16", [&](Layer l) {
             product<<<dim3(l.columns / TILE, 512 / TILE), dim3(TILE, TILE)>>>(in, weights, out, 512, l.columns, 1024);
         }},
        {"permutation, with sizes in a struct", [&](Layer l) {
             split_heads<<<l.rows * l.columns / 256, 256>>>(in, out, {l.rows, l.columns / 64, 64});
         }},
        {"dropout, with a new seed each time", [&](Layer l) { dropout<<<1024, 256>>>(in, weights, out, l.rows * l.columns, l.columns, seed++); }},
        {"softmax through shared memory", [&](Layer l) { softmax<<<l.rows, 128, 128 * sizeof(float)>>>(in, out, l.columns); }},
    };
    using Clock = std::chrono::steady_clock;
    auto since = [](Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); };
    auto step = [&] {
        for (Layer layer : layers)
            for (auto& kernel : kernels) kernel.second(layer);
        cudaDeviceSynchronize();
    };
    step();
    for (auto start = Clock::now(); since(start) < (count > 1 ? atof(arguments[1]) : 10);) step();

    for (auto& [name, launch] : kernels) {
        std::vector<double> times;
        for (int round = 0; round < 9; round++) {
            auto start = Clock::now();
            for (int repeat = 0; repeat < 20; repeat++)
                for (Layer layer : layers) launch(layer);
            cudaDeviceSynchronize();
            times.push_back(since(start) / 20 * 1e6);
        }
        std::sort(times.begin(), times.end());
        seed = 1u << 31;
        unsigned hash = 0;
        for (Layer layer : layers) {
            cudaMemset(out, 0, bytes);
            launch(layer);
            std::vector<unsigned> words(host.size());
            cudaMemcpy(words.data(), out, bytes, cudaMemcpyDeviceToHost);
            for (unsigned word : words) hash = hash * 31 + word;
        }
        printf("%s\t%.0f\t%08x\n", name, times[4], hash);
    }
    return cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess;
}
