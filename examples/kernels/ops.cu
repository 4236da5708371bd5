// y = a * x + y. Each thread takes STEP elements.
template <class T, int STEP>
__global__ void axpy(int n, T a, const T *x, T *y) {
    long first = (long(blockIdx.x) * blockDim.x + threadIdx.x) * STEP;
    for (long i = first; i < first + STEP && i < n; i++) y[i] = a * x[i] + y[i];
}
