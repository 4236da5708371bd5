__global__ void add_bias(float* matrix, const float* bias, int rows) {
    matrix[blockIdx.x * rows + threadIdx.x] += bias[threadIdx.x];
}

extern "C" cudaError_t launch_add_bias(float* matrix, const float* bias, int rows, int columns, cudaStream_t stream) {
    add_bias<<<columns, rows, 0, stream>>>(matrix, bias, rows);
    return cudaGetLastError();
}
