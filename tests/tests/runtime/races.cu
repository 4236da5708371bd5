template <bool wait>
__device__ void reverse(int* values) {
    __shared__ int tile[64];
    tile[threadIdx.x] = values[threadIdx.x];
    if (wait) __syncthreads();
    values[threadIdx.x] = tile[63 - threadIdx.x];
}

// Here the results of a CPU device do not show the race, since lower threads run first.
template <bool wait>
__device__ void shift(int* values) {
    __shared__ int tile[64];
    tile[threadIdx.x] = values[threadIdx.x];
    if (wait) __syncthreads();
    values[threadIdx.x] = tile[threadIdx.x / 2];
}

// Two stages of warp shuffles, with the barrier between them in question.
template <bool wait>
__device__ void sum(int* values) {
    __shared__ int partial[2];
    int value = values[threadIdx.x];
    for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(~0u, value, step);
    if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = value;
    if (wait) __syncthreads();
    values[threadIdx.x] = partial[0] + partial[1];
}

__global__ void reverse_right(int* values) { reverse<true>(values); }
__global__ void reverse_racy(int* values) { reverse<false>(values); }
__global__ void shift_right(int* values) { shift<true>(values); }
__global__ void shift_racy(int* values) { shift<false>(values); }
__global__ void sum_right(int* values) { sum<true>(values); }
__global__ void sum_racy(int* values) { sum<false>(values); }
