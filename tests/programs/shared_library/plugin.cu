__device__ int calls;
__global__ void advance(int* value) { *value += STEP * ++calls; }

extern "C" __attribute__((visibility("default"))) cudaError_t run(int* value) {
    advance<<<1, 1>>>(value);
    return cudaDeviceSynchronize();
}
