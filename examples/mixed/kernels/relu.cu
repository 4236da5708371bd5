__global__ void relu(int n, float* values) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < n) values[index] = fmaxf(values[index], 0);
}
