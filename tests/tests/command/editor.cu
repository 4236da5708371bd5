#include <cooperative_groups.h>
#include <cub/warp/warp_reduce.cuh>
#include <cuda/std/array>
#include <cuda_fp16.h>
#include <mma.h>
#include <thrust/pair.h>
#include <tile.cuh>
#include <vector>

static_assert(__cplusplus == 202002 && __CUDA_ARCH__ == 900 && TILE == 8);

__device__ __noinline__ int lane() {
    int id;
    asm("mov.u32 %0, %laneid;" : "=r"(id));
    printf("%f", sqrtf(id));
    return id;
}

__global__ void all(const half *in, float *out) {
    using namespace nvcuda;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
    wmma::fill_fragment(sums, __half2float(*in));
    __shared__ cub::WarpReduce<float>::TempStorage storage;
    cuda::std::array<thrust::pair<int, int>, 1> pairs{{{inner(), lane()}}};
    cooperative_groups::this_thread_block().sync();
    *out = cub::WarpReduce<float>(storage).Sum(sums.x[0] + pairs[0].first);
}

void launch(std::vector<float *> &outputs) { all<<<1, 32>>>(nullptr, outputs.at(0)); }
