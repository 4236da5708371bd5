// The oracle on an NVIDIA GPU. usage: nvcc -arch=native -I. -DSOURCE='"FILE.cu"' nvcc.cu

#include "oracle.h"

#include SOURCE

static void check(cudaError_t status) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
    exit(1);
}

static void run(const Launch& launch, const unsigned* in, unsigned* out, unsigned words) {
    unsigned *device_in, *device_out;
    check(cudaMalloc(&device_in, 4 * INPUT_WORDS));
    check(cudaMalloc(&device_out, 4 * words));
    check(cudaMemcpy(device_in, in, 4 * INPUT_WORDS, cudaMemcpyHostToDevice));
    check(cudaMemset(device_out, 0, 4 * words));
    const dim3 grid = launch.grid, block = launch.block;
    const Entry entry = launch.entry;
    entry<<<grid, block, 8 * volume(block)>>>(device_in, device_out, launch.n, launch.which);
    check(cudaGetLastError());
    check(cudaMemcpy(out, device_out, 4 * words, cudaMemcpyDeviceToHost));
    check(cudaFree(device_in));
    check(cudaFree(device_out));
}

int main() {
    // Nested recursion outgrows the default stack.
    check(cudaDeviceSetLimit(cudaLimitStackSize, 16384));
    report(run);
}
