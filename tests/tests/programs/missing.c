// Calls functions that the library lacks, and some that have nothing to do without a profiler.
#include <assert.h>
#include <cuda.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime.h>
#include <nvtx3/nvToolsExt.h>

int main() {
    for (int i = 0; i < 3; i++) {
        assert(cudaIpcCloseMemHandle(0) == cudaErrorNotSupported);
        assert(cudaGetLastError() == cudaErrorNotSupported);
        assert(cuIpcCloseMemHandle(0) == CUDA_ERROR_NOT_SUPPORTED);
    }
    assert(cudaProfilerStart() == cudaSuccess);
    nvtxRangePushA("nothing");
    nvtxRangePop();
    assert(cudaProfilerStop() == cudaSuccess);
}
