// A kernel that gains from knowing its block's shape, and that is long enough to get variants.
// It may work in place, since each block reads only the row that it writes.
__global__ void normalise(int columns, const float* in, float* out) {
    __shared__ float total;
    int thread = threadIdx.y * blockDim.x + threadIdx.x, threads = blockDim.x * blockDim.y;
    in += blockIdx.x * columns, out += blockIdx.x * columns;
    if (thread == 0) total = 0;
    __syncthreads();
    float sum = 0;
    for (int i = thread; i < columns; i += threads) sum += in[i];
    atomicAdd(&total, sum);
    __syncthreads();
    for (int i = thread; i < columns; i += threads) out[i] = in[i] / total;
}
