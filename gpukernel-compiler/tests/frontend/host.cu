// Host code that depends on the headers' guards, on what they bring in and on functions' true types.
#include <cooperative_groups.h>
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda.h>
#include <cufft.h>
#include <nvtx3/nvToolsExtCudaRt.h>

#if !defined(__DRIVER_TYPES_H__) || !defined(__CUDA_RUNTIME_H__) || !defined(__CUDA_RUNTIME_API_H__) || \
    !defined(__VECTOR_TYPES_H__) || !defined(__cuda_cuda_h__) || !defined(CUBLAS_API_H_) || !defined(_CUFFT_H_)
#error a guard is missing
#endif

static_assert(std::is_same<decltype(threadIdx), const uint3>::value, "");
static_assert(std::is_same<decltype(gridDim), const dim3>::value, "");
static_assert(UINT32_MAX < FLT_MAX, "");

// Values that are equal would not compile as labels.
int kind(cudaError_t error) {
    switch (error) {
    case cudaErrorSetOnActiveProcess: case cudaErrorCallRequiresNewerDriver: case cudaErrorTextureNotBound: return 1;
    default: return isupper(*cudaGetErrorName(error));
    }
}

cudaError_t (*copy)(void*, const void*, size_t, cudaMemcpyKind) = cudaMemcpy;
CUresult (*allocate)(CUdeviceptr*, size_t) = cuMemAlloc;
auto product = &cublasSgemm;

__constant__ float table[4];
template <class T> __global__ void fill(T* out, T value) { *out = value; }

void run(cublasHandle_t blas, cublasLtMatmulDesc_t description, cudaStream_t stream) {
    float *out, one = 1;
    int grid, block;
    cudaLaunchConfig_t config = {};
    cudaMallocManaged(&out, 4);
    cudaMemcpyToSymbol(table, &one, sizeof one);
    cudaFuncSetAttribute(fill<float>, cudaFuncAttributeMaxDynamicSharedMemorySize, 0);
    cudaOccupancyMaxPotentialBlockSize(&grid, &block, fill<float>);
    cudaLaunchKernel(fill<float>, {1, 2, 3}, block, nullptr);
    cudaLaunchKernelEx(&config, fill<float>, out, 1);
    cudaMemset3D(make_cudaPitchedPtr(out, 4, 1, 1), 0, {4, 1, 1});
    cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_T, 1, 1, 1, &one, out, CUDA_R_32F, 1, out, CUDA_R_32F, 1, &one, out,
                 CUDA_R_32F, 1, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
    cublasLtMatmulDescSetAttribute(description, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &out, sizeof out);
    nvtxNameCudaStreamA(stream, "main");
    nvtxRangeEnd(nvtxRangeStartA("run"));
}
