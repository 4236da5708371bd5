// Kernels whose time goes into what OpenCL lacks, and gpukernel builds from other things.
#include <cooperative_groups.h>
#include <cuda_fp16.h>

// Smooths a row `steps` times, which must be even. The whole grid meets between steps.
extern "C" __global__ void grid_sync_smoothing(int n, int steps, const float* in, float* out, float* spare) {
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    const float* from = in;
    for (int step = 0; step < steps; step++) {
        float* to = step % 2 ? out : spare;
        for (int i = grid.thread_rank(); i < n; i += grid.size()) {
            to[i] = (from[max(i - 1, 0)] + from[i] + from[min(i + 1, n - 1)]) * (1.0f / 3);
        }
        from = to;
        grid.sync();
    }
}

struct Link {
    float value;
    Link* next;
};

// Each thread builds a list, sums it and frees it.
extern "C" __global__ void malloc_lists(const float* in, float* out) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    Link* list = nullptr;
    for (int i = 0; i < 4; i++) list = new Link{in[4 * t + i], list};
    float sum = 0;
    while (Link* link = list) {
        sum += link->value;
        list = link->next;
        delete link;
    }
    out[t] = sum;
}

// Each group of 64 threads sums its own row, and meets at a barrier of its own.
extern "C" __global__ void named_barrier_sum(int columns, const float* in, float* out) {
    __shared__ float sums[256];
    int group = threadIdx.x / 64, rank = threadIdx.x % 64, row = blockIdx.x * 4 + group;
    float sum = 0;
    for (int i = rank; i < columns; i += 64) sum += in[row * columns + i];
    for (int by = 32; by; by /= 2) {
        sums[threadIdx.x] = sum;
        asm volatile("bar.sync %0, 64;" ::"r"(1 + group) : "memory");
        sum += sums[threadIdx.x ^ by];
        asm volatile("bar.sync %0, 64;" ::"r"(1 + group) : "memory");
    }
    if (rank == 0) out[row] = sum;
}

// C = A B^T on square matrices, by tiles of 64 in shared memory. Each of 4 warps takes 16 rows.
extern "C" __global__ void mma_gemm(int n, const float* a, const float* b, float* c) {
    __shared__ __align__(16) __half rows[64][24], columns[64][24];
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    float sums[8][4] = {};
    for (int k = 0; k < n; k += 16) {
        for (int i = threadIdx.x; i < 64 * 16; i += 128) {
            rows[i / 16][i % 16] = a[(blockIdx.y * 64 + i / 16) * n + k + i % 16];
            columns[i / 16][i % 16] = b[(blockIdx.x * 64 + i / 16) * n + k + i % 16];
        }
        __syncthreads();
        unsigned x[4], y[2], address = __cvta_generic_to_shared(&rows[warp * 16 + lane % 16][lane / 16 * 8]);
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3]) : "r"(address));
#pragma unroll
        for (int j = 0; j < 8; j++) {
            address = __cvta_generic_to_shared(&columns[j * 8 + lane % 8][lane / 8 % 2 * 8]);
            asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];" : "=r"(y[0]), "=r"(y[1]) : "r"(address));
            asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                : "+f"(sums[j][0]), "+f"(sums[j][1]), "+f"(sums[j][2]), "+f"(sums[j][3])
                : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]));
        }
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < 32; i++) {
        int row = blockIdx.y * 64 + warp * 16 + lane / 4 + i % 4 / 2 * 8;
        c[row * n + blockIdx.x * 64 + i / 4 * 8 + lane % 4 * 2 + i % 2] = sums[i / 4][i % 4];
    }
}

#define FOUR(n) 1.0f / (n), -1.0f / (n + 1), 1.0f / (n + 2), -1.0f / (n + 3)
#define SIXTEEN(n) FOUR(n), FOUR(n + 4), FOUR(n + 8), FOUR(n + 12)
__constant__ float weights[96] = {SIXTEEN(3), SIXTEEN(19), SIXTEEN(35), SIXTEEN(51), SIXTEEN(67), SIXTEEN(83)};

__device__ __forceinline__ void filter(int radius, const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, width = 2 * radius + 1;
    float sum = 0;
    for (int y = 0; y < width; y++)
        for (int x = 0; x < width; x++) sum += weights[y * width + x] * in[i + y * 4096 + x];
    out[i] = sum;
}

extern "C" __global__ void constant_filter(int, const float* in, float* out) { filter(4, in, out); }

extern "C" __global__ void constant_radius(int radius, const float* in, float* out) { filter(radius, in, out); }

extern "C" __global__ void constant_polynomial(int, const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = in[i], sum = 0;
#pragma unroll
    for (int k = 0; k < 64; k++) sum = sum * x + weights[k];
    out[i] = sum;
}

// Each thread of a warp reads another place.
extern "C" __global__ void constant_table(int steps, const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = in[i];
    for (int k = 0; k < steps; k++) sum += weights[(i * 7 + k * 13) % 64];
    out[i] = sum;
}
