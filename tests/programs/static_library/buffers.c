#include "../check.h"
#include <cuda_runtime.h>

unsigned* zeroed_bins(cudaStream_t stream) {
    struct cudaDeviceProp properties;
    struct cudaPitchedPtr bins;
    struct cudaExtent extent = make_cudaExtent(16, 1, 1);
    float2 pair = make_float2(1, 2);
    dim3 block = {32, 1, 1};
    CHECK(cudaGetDeviceProperties(&properties, 0));
    PRINT(properties.warpSize == (int)block.x && pair.y == 2);
    CHECK(cudaMalloc3D(&bins, extent));
    CHECK(cudaMemset3DAsync(bins, 0, extent, stream));
    return bins.ptr;
}
