// The numbers of cuBLAS's headers, its handle's state, and the statuses of wrong arguments.
// nvcc: -lcublas
#include <cublasLt.h>
#include <fcntl.h>
#include <unistd.h>

#include "blas.h"

// NVIDIA's library writes its own complaints to the standard output.
template <class Call> cublasStatus_t quietly(Call call) {
    fflush(stdout);
    int kept = dup(1), nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, 1);
    cublasStatus_t status = call();
    fflush(stdout);
    dup2(kept, 1);
    close(kept);
    close(nowhere);
    return status;
}

#define STATUS(...) printf("%s: %s\n", #__VA_ARGS__, cublasGetStatusName(quietly([&] { return __VA_ARGS__; })))
#define NUMBERS(...)                                                     \
    for (long number : std::vector<long>{__VA_ARGS__}) printf("%ld ", number); \
    printf("from %.24s\n", #__VA_ARGS__)

void numbers() {
    NUMBERS(CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_NOT_INITIALIZED, CUBLAS_STATUS_ALLOC_FAILED, CUBLAS_STATUS_INVALID_VALUE,
            CUBLAS_STATUS_ARCH_MISMATCH, CUBLAS_STATUS_MAPPING_ERROR, CUBLAS_STATUS_EXECUTION_FAILED,
            CUBLAS_STATUS_INTERNAL_ERROR, CUBLAS_STATUS_NOT_SUPPORTED, CUBLAS_STATUS_LICENSE_ERROR);
    NUMBERS(CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C, CUBLAS_OP_HERMITAN, CUBLAS_OP_CONJG);
    NUMBERS(CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL);
    NUMBERS(CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT);
    NUMBERS(CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT);
    NUMBERS(CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE);
    NUMBERS(CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED);
    NUMBERS(CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH,
            CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
    NUMBERS(CUBLAS_GEMM_DFALT, CUBLAS_GEMM_DEFAULT, CUBLAS_GEMM_ALGO0, CUBLAS_GEMM_ALGO15, CUBLAS_GEMM_ALGO23,
            CUBLAS_GEMM_DFALT_TENSOR_OP, CUBLAS_GEMM_DEFAULT_TENSOR_OP, CUBLAS_GEMM_ALGO0_TENSOR_OP,
            CUBLAS_GEMM_ALGO15_TENSOR_OP);
    NUMBERS(CUBLAS_COMPUTE_16F, CUBLAS_COMPUTE_16F_PEDANTIC, CUBLAS_COMPUTE_32F, CUBLAS_COMPUTE_32F_PEDANTIC,
            CUBLAS_COMPUTE_64F, CUBLAS_COMPUTE_64F_PEDANTIC, CUBLAS_COMPUTE_32I, CUBLAS_COMPUTE_32I_PEDANTIC,
            CUBLAS_COMPUTE_32F_FAST_16F, CUBLAS_COMPUTE_32F_FAST_16BF, CUBLAS_COMPUTE_32F_FAST_TF32);
    NUMBERS(CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_EPILOGUE_RELU, CUBLASLT_EPILOGUE_RELU_AUX, CUBLASLT_EPILOGUE_BIAS,
            CUBLASLT_EPILOGUE_RELU_BIAS, CUBLASLT_EPILOGUE_RELU_AUX_BIAS, CUBLASLT_EPILOGUE_DRELU,
            CUBLASLT_EPILOGUE_DRELU_BGRAD, CUBLASLT_EPILOGUE_GELU, CUBLASLT_EPILOGUE_GELU_AUX, CUBLASLT_EPILOGUE_GELU_BIAS,
            CUBLASLT_EPILOGUE_GELU_AUX_BIAS, CUBLASLT_EPILOGUE_DGELU, CUBLASLT_EPILOGUE_DGELU_BGRAD,
            CUBLASLT_EPILOGUE_BGRADA, CUBLASLT_EPILOGUE_BGRADB);
    NUMBERS(CUBLASLT_ORDER_COL, CUBLASLT_ORDER_ROW, CUBLASLT_ORDER_COL32, CUBLASLT_ORDER_COL4_4R2_8C,
            CUBLASLT_ORDER_COL32_2R_4R4);
    NUMBERS(CUBLASLT_POINTER_MODE_HOST, CUBLASLT_POINTER_MODE_DEVICE, CUBLASLT_POINTER_MODE_DEVICE_VECTOR,
            CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST);
    NUMBERS(CUBLASLT_REDUCTION_SCHEME_NONE, CUBLASLT_REDUCTION_SCHEME_INPLACE, CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE,
            CUBLASLT_REDUCTION_SCHEME_OUTPUT_TYPE, CUBLASLT_REDUCTION_SCHEME_MASK);
    NUMBERS(CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, CUBLASLT_MATMUL_DESC_SCALE_TYPE, CUBLASLT_MATMUL_DESC_POINTER_MODE,
            CUBLASLT_MATMUL_DESC_TRANSA, CUBLASLT_MATMUL_DESC_TRANSB, CUBLASLT_MATMUL_DESC_TRANSC,
            CUBLASLT_MATMUL_DESC_FILL_MODE, CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_MATMUL_DESC_BIAS_POINTER,
            CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER,
            CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE,
            CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE, CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET,
            CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, CUBLASLT_MATMUL_DESC_B_SCALE_POINTER,
            CUBLASLT_MATMUL_DESC_C_SCALE_POINTER, CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, CUBLASLT_MATMUL_DESC_AMAX_D_POINTER,
            CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER,
            CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER, CUBLASLT_MATMUL_DESC_FAST_ACCUM,
            CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE);
    NUMBERS(CUBLASLT_MATRIX_LAYOUT_TYPE, CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_MATRIX_LAYOUT_ROWS,
            CUBLASLT_MATRIX_LAYOUT_COLS, CUBLASLT_MATRIX_LAYOUT_LD, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT,
            CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET);
    NUMBERS(CUBLASLT_MATMUL_PREF_SEARCH_MODE, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
            CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES,
            CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES,
            CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT,
            CUBLASLT_MATMUL_PREF_IMPL_MASK);
    NUMBERS(CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE, CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE,
            CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSB);
    NUMBERS(CUBLASLT_ALGO_CONFIG_ID, CUBLASLT_ALGO_CONFIG_TILE_ID, CUBLASLT_ALGO_CONFIG_SPLITK_NUM,
            CUBLASLT_ALGO_CONFIG_REDUCTION_SCHEME, CUBLASLT_ALGO_CONFIG_CTA_SWIZZLING, CUBLASLT_ALGO_CONFIG_CUSTOM_OPTION,
            CUBLASLT_ALGO_CONFIG_STAGES_ID);
    NUMBERS(CUDA_R_32F, CUDA_R_64F, CUDA_R_16F, CUDA_R_8I, CUDA_C_32F, CUDA_C_64F, CUDA_C_16F, CUDA_C_8I, CUDA_R_8U,
            CUDA_C_8U, CUDA_R_32I, CUDA_C_32I, CUDA_R_32U, CUDA_C_32U, CUDA_R_16BF, CUDA_C_16BF, CUDA_R_4I, CUDA_C_4I,
            CUDA_R_4U, CUDA_C_4U, CUDA_R_16I, CUDA_C_16I, CUDA_R_16U, CUDA_C_16U, CUDA_R_64I, CUDA_C_64I, CUDA_R_64U,
            CUDA_C_64U, CUDA_R_8F_E4M3, CUDA_R_8F_E5M2);
    NUMBERS(MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL);
    NUMBERS(sizeof(cublasLtMatmulAlgo_t), sizeof(cublasLtMatmulHeuristicResult_t), offsetof(cublasLtMatmulHeuristicResult_t, state),
            offsetof(cublasLtMatmulHeuristicResult_t, wavesCount));
    for (int status : {0, 1, 3, 7, 8, 11, 13, 14, 15, 16}) {
        printf("%s: %d\n", cublasGetStatusName(cublasStatus_t(status)), *cublasGetStatusString(cublasStatus_t(status)) != 0);
    }
}

void state(cublasHandle_t h) {
    cudaStream_t stream, found;
    cublasPointerMode_t pointers;
    cublasMath_t math;
    cublasAtomicsMode_t atomics;
    BLAS(cublasGetStream(h, &found));
    BLAS(cublasGetPointerMode(h, &pointers));
    BLAS(cublasGetMathMode(h, &math));
    BLAS(cublasGetAtomicsMode(h, &atomics));
    printf("at first: %d %d %d %d\n", found != nullptr, pointers, math, atomics);
    CHECK(cudaStreamCreate(&stream));
    BLAS(cublasSetStream(h, stream));
    BLAS(cublasSetMathMode(h, cublasMath_t(CUBLAS_TF32_TENSOR_OP_MATH | CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION)));
    BLAS(cublasGetStream(h, &found));
    BLAS(cublasGetMathMode(h, &math));
    printf("then: %d %d\n", found == stream, math);

    Numbers<float> workspace(1 << 18, 0);
    STATUS(cublasSetWorkspace(h, workspace + 1, 4096));
    STATUS(cublasSetWorkspace(h, workspace, 1 << 20));
    STATUS(cublasSetWorkspace(h, nullptr, 0));
    STATUS(cublasSetStream(h, 0));
    STATUS(cublasSetPointerMode(h, cublasPointerMode_t(2)));
    STATUS(cublasSetAtomicsMode(h, cublasAtomicsMode_t(2)));
    STATUS(cublasSetStream(nullptr, 0));
    STATUS(cublasGetStream(h, nullptr));
    STATUS(cublasDestroy(nullptr));
}

void arguments(cublasHandle_t h) {
    Numbers<float> a(256, 1), b(256, 2), c(256, 3);
    float one = 1, host[16];
    STATUS(cublasSgemm(nullptr, N, N, 4, 4, 4, &one, a, 4, b, 4, &one, c, 4));
    STATUS(cublasSgemm(h, cublasOperation_t(3), N, 4, 4, 4, &one, a, 4, b, 4, &one, c, 4));
    STATUS(cublasSgemm(h, N, N, -1, 4, 4, &one, a, 4, b, 4, &one, c, 4));
    STATUS(cublasSgemm(h, N, N, 4, 4, -1, &one, a, 4, b, 4, &one, c, 4));
    STATUS(cublasSgemm(h, N, N, 4, 4, 2, &one, a, 3, b, 4, &one, c, 4));
    STATUS(cublasSgemm(h, T, N, 4, 4, 2, &one, a, 3, b, 4, &one, c, 4));
    STATUS(cublasSgemm(h, N, T, 4, 4, 2, &one, a, 4, b, 3, &one, c, 4));
    STATUS(cublasSgemm(h, N, N, 4, 4, 4, &one, a, 4, b, 4, &one, c, 3));
    STATUS(cublasSgemm(h, N, N, 0, 4, 4, &one, a, 0, b, 4, &one, c, 0));
    STATUS(cublasSgemm(h, N, N, 4, 4, 0, &one, a, 4, b, 0, &one, c, 4));
    STATUS(cublasSgemm(h, N, N, 0, 4, 4, &one, nullptr, 1, nullptr, 4, &one, nullptr, 1));
    STATUS(cublasSgemm(h, N, N, 4, 4, 4, nullptr, a, 4, b, 4, &one, c, 4));
    STATUS(cublasSgemmStridedBatched(h, N, N, 4, 4, 4, &one, a, 4, 16, b, 4, 16, &one, c, 4, 16, -1));
    STATUS(cublasSgemmStridedBatched(h, N, N, 4, 4, 4, &one, a, 4, 16, b, 4, 16, &one, c, 4, 16, 0));
    STATUS(cublasSgemmStridedBatched(h, N, N, 0, 4, 4, &one, a, 0, 0, b, 4, 16, &one, c, 0, 0, 1));
    STATUS(cublasSgemmStridedBatched(h, N, N, 4, 4, 0, &one, a, 4, 0, b, 0, 0, &one, c, 4, 16, 1));
    auto typed = [&](cudaDataType first, cudaDataType second, cudaDataType third, cublasComputeType_t compute, int algorithm = -1) {
        return cublasGemmEx(h, T, N, 4, 4, 4, &one, a, first, 4, b, second, 4, &one, c, third, 4, compute, cublasGemmAlgo_t(algorithm));
    };
    STATUS(typed(CUDA_R_16F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F));
    STATUS(typed(CUDA_R_32F, CUDA_R_32F, CUDA_R_16F, CUBLAS_COMPUTE_32F));
    STATUS(typed(CUDA_R_16F, CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_16F));
    STATUS(typed(CUDA_R_16BF, CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_16F));
    STATUS(typed(CUDA_R_16BF, CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F_FAST_16BF));
    STATUS(typed(CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F_FAST_TF32));
    STATUS(typed(CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_64F));
    STATUS(typed(CUDA_R_8I, CUDA_R_8I, CUDA_R_32F, CUBLAS_COMPUTE_32F));
    STATUS(typed(CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, cublasComputeType_t(CUDA_R_32F)));
    STATUS(typed(CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, cublasComputeType_t(100)));
    STATUS(typed(CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F, 50));
    STATUS(cublasGemmEx(h, N, N, 4, 4, 4, &one, a, CUDA_R_32F, 4, b, CUDA_R_32F, 4, &one, c, CUDA_R_32F, 4, CUDA_R_32F, CUBLAS_GEMM_DEFAULT));
    STATUS(cublasSgemv(h, N, 4, 4, &one, a, 3, b, 1, &one, c, 1));
    STATUS(cublasSger(h, 4, 4, &one, a, 0, b, 1, c, 4));
    STATUS(cublasSgeam(h, T, N, 4, 4, &one, c, 4, &one, b, 4, c, 4));
    STATUS(cublasSgeam(h, N, N, 4, 4, &one, a, 4, &one, c, 5, c, 4));
    STATUS(cublasStrsm(h, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_FULL, N, CUBLAS_DIAG_UNIT, 4, 4, &one, a, 4, c, 4));
    STATUS(cublasStrsm(h, CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_LOWER, N, CUBLAS_DIAG_UNIT, 2, 4, &one, a, 3, c, 4));
    STATUS(cublasSaxpy(h, -1, &one, a, 1, c, 1));
    STATUS(cublasSnrm2(h, 4, a, 1, nullptr));
    STATUS(cublasAxpyEx(h, 4, &one, CUDA_R_32F, a, CUDA_R_16F, 1, c, CUDA_R_32F, 1, CUDA_R_32F));
    STATUS(cublasSetVector(4, 4, host, 0, a, 1));
    STATUS(cublasSetVector(4, 0, host, 1, a, 1));
    STATUS(cublasSetVector(4, 4, host, 1, nullptr, 1));
    STATUS(cublasGetMatrix(4, 2, 4, a, 3, host, 4));
    STATUS(cublasGetMatrix(-1, 2, 4, a, 4, host, 4));
    SHOW(cudaDeviceSynchronize());
}

int main() {
    cublasHandle_t handle;
    BLAS(cublasCreate(&handle));
    numbers();
    state(handle);
    arguments(handle);
    BLAS(cublasDestroy(handle));
}
