__global__ void count_bytes(unsigned* bins, const uchar4* words, int count) {
    __shared__ unsigned local[4];
    if (threadIdx.x < 4) local[threadIdx.x] = 0;
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) atomicAdd(&local[(words[i].x + words[i].w) % 4], 1);
    __syncthreads();
    if (threadIdx.x < 4) atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

void histogram(unsigned* bins, const uchar4* words, int count, dim3 block, cudaStream_t stream) {
    count_bytes<<<(count + block.x - 1) / block.x, block, 0, stream>>>(bins, words, count);
}
