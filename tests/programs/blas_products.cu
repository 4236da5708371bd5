// cuBLAS's GEMM family, GEMV and the other routines on matrices.
// nvcc: -lcublas
#include "blas.h"

constexpr int m = 19, n = 13, k = 22, ld = 24, size = ld * ld, batches = 3;
cublasHandle_t handle;

template <class In, class Out, class Scale>
void typed(const char* name, cudaDataType in, cudaDataType out, cublasComputeType_t compute) {
    Numbers<In> a(size * batches, 1), b(size * batches, 2);
    Numbers<Out> c(size * batches, 3);
    List<In> as(a, size, batches), bs(b, size, batches);
    List<Out> cs(c, size, batches);
    Scale alpha = 1, beta = -1;
    BLAS(cublasGemmEx(handle, T, N, 20, 12, 16, &alpha, a, in, ld, b, in, ld, &beta, c, out, ld, compute, CUBLAS_GEMM_DEFAULT));
    c.show(name);
    BLAS(cublasGemmStridedBatchedEx(handle, T, N, 20, 12, 16, &alpha, a, in, ld, 0, b, in, ld, size, &beta, c, out, ld, size,
                                    batches, compute, CUBLAS_GEMM_DEFAULT_TENSOR_OP));
    c.show("  strided");
    BLAS(cublasGemmBatchedEx(handle, T, N, 20, 12, 16, &alpha, (void**)as.data, in, ld, (void**)bs.data, in, ld, &beta,
                             (void**)cs.data, out, ld, batches, compute, CUBLAS_GEMM_DEFAULT));
    c.show("  listed");
}

void single() {
    Numbers<float> a(size * batches, 1), b(size * batches, 2), c(size * batches, 3);
    List<float> as(a, size, batches), bs(b, size, batches), cs(c, size, batches);
    float alpha = 2, beta = -1, zero = 0, one = 1;
    for (auto first : {N, T, H}) {
        for (auto second : {N, T}) {
            BLAS(cublasSgemm(handle, first, second, m, n, k, &alpha, a + 1, ld, b + 2, ld - 1, &beta, c + 3, ld - 2));
            c.show("Sgemm");
        }
    }
    BLAS(cublasSgemmStridedBatched(handle, N, T, m, n, k, &alpha, a, ld, size, b, ld, 0, &beta, c, ld, size, batches));
    c.show("SgemmStridedBatched");
    BLAS(cublasSgemmBatched(handle, N, N, m, n, k, &alpha, as.data, ld, bs.data, ld, &beta, cs.data, ld, batches));
    c.show("SgemmBatched");
    BLAS(cublasSgemm(handle, N, N, m, n, 0, &alpha, a, ld, b, ld, &beta, c, ld));
    c.show("k of 0");

    Numbers<float> nan(std::vector<float>(size, NAN));
    BLAS(cublasSgemm(handle, N, N, m, n, k, &zero, nan, ld, nan, ld, &beta, c, ld));
    c.show("alpha of 0");
    BLAS(cublasSgemm(handle, N, N, ld, ld, k, &alpha, a, ld, b, ld, &zero, nan, ld));
    nan.show("beta of 0");

    for (auto op : {N, T}) {
        BLAS(cublasSgemv(handle, op, m, n, &alpha, a, ld, b, 2, &beta, c, -3));
        c.show("Sgemv");
    }
    BLAS(cublasSgemv(handle, N, m, n, &alpha, a, ld, b + 1, 0, &beta, c, 1));
    c.show("Sgemv with one element of x");
    BLAS(cublasSgemv(handle, N, m, 0, &alpha, a, ld, b, 1, &beta, c, 1));
    c.show("Sgemv without columns");
    BLAS(cublasSgemvStridedBatched(handle, T, m, n, &alpha, a, ld, size, b, -1, 30, &beta, c, 2, 50, batches));
    c.show("SgemvStridedBatched");
    BLAS(cublasSgemvBatched(handle, N, m, n, &alpha, as.data, ld, bs.data, 2, &beta, cs.data, 1, batches));
    c.show("SgemvBatched");
    BLAS(cublasSger(handle, m, n, &alpha, a, -2, b, 3, c, ld));
    c.show("Sger");
    BLAS(cublasSgeam(handle, T, N, m, n, &alpha, a, ld, &beta, c, ld, c, ld));
    c.show("Sgeam");
    BLAS(cublasSgeam(handle, N, T, m, n, &zero, nullptr, ld, &one, b, ld, c, ld));
    c.show("Sgeam without A");
    for (auto side : {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT}) {
        BLAS(cublasSdgmm(handle, side, m, n, a, ld, b, -2, c, ld));
        c.show("Sdgmm");
    }
    for (auto fill : {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER}) {
        BLAS(cublasSsyrk(handle, fill, fill ? N : T, m, k, &alpha, a, ld, &beta, c, ld));
        c.show("Ssyrk");
    }

    // The factors are read when the product runs, which a graph does twice.
    Numbers<float> factors(std::vector<float>(2));
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t instance;
    CHECK(cudaStreamCreate(&stream));
    BLAS(cublasSetStream(handle, stream));
    BLAS(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    BLAS(cublasSgemm(handle, T, N, m, n, k, factors, a, ld, b, ld, factors + 1, c, ld));
    BLAS(cublasSgemmBatched(handle, N, N, m, n, k, factors, as.data, ld, bs.data, ld, factors + 1, cs.data, ld, batches));
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiate(&instance, graph, 0));
    for (float factor : {1, 3}) {
        factors.set({factor, -1});
        CHECK(cudaGraphLaunch(instance, stream));
        c.show("in a graph");
    }
    BLAS(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
}

void triangles() {
    // The diagonal is 1 and -1, so that solutions are integers.
    Numbers<float> a(size * batches, 4);
    auto values = a.get();
    for (int i = 0; i < ld * batches; i++) values[i * ld + i % ld] = i % 3 ? 1 : -1;
    a.set(values);
    float alpha = 2;
    for (int bits = 0; bits < 16; bits++) {
        Numbers<float> b(size, 5);
        BLAS(cublasStrsm(handle, cublasSideMode_t(bits & 1), cublasFillMode_t(bits >> 1 & 1), bits & 4 ? T : N,
                         cublasDiagType_t(bits >> 3), 7, 6, &alpha, a, ld, b, ld));
        b.show("Strsm");
    }
    Numbers<float> b(size * batches, 5);
    List<float> as(a, size, batches), bs(b, size, batches);
    BLAS(cublasStrsmBatched(handle, CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_UPPER, N, CUBLAS_DIAG_NON_UNIT, 7, 6, &alpha, as.data, ld,
                            bs.data, ld, batches));
    b.show("StrsmBatched");
}

void complex() {
    Numbers<float> x(2 * size, 1), y(2 * size, 2), z(2 * size, 3);
    cuComplex *a = (cuComplex*)x.data, *b = (cuComplex*)y.data, *c = (cuComplex*)z.data, alpha = {1, -2}, beta = {0, 1};
    BLAS(cublasCgemm(handle, H, T, m, n, k, &alpha, a, ld, b, ld, &beta, c, ld));
    z.show("Cgemm");
    BLAS(cublasCgemv(handle, H, m, n, &alpha, a, ld, b, -1, &beta, c, 2));
    z.show("Cgemv");
    BLAS(cublasCgerc(handle, m, n, &alpha, a, 1, b, 2, c, ld));
    z.show("Cgerc");
    BLAS(cublasCgeam(handle, T, H, m, n, &alpha, a, ld, &beta, b, ld, c, ld));
    z.show("Cgeam");
    BLAS(cublasCtrsm(handle, CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_LOWER, H, CUBLAS_DIAG_UNIT, 5, 4, &alpha, a, ld, c, ld));
    z.show("Ctrsm");
}

int main() {
    BLAS(cublasCreate(&handle));
    single();
    triangles();
    complex();
    typed<__half, __half, __half>("f16", CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
    typed<__half, __half, float>("f16 in f32", CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F);
    typed<__half, float, float>("f16 to f32", CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
    typed<__nv_bfloat16, __nv_bfloat16, float>("bf16", CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F);
    typed<float, float, float>("tf32", CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
    typed<double, double, double>("f64", CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F);
    typed<signed char, int, int>("i8", CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
    typed<signed char, float, float>("i8 to f32", CUDA_R_8I, CUDA_R_32F, CUBLAS_COMPUTE_32F);
    BLAS(cublasDestroy(handle));
}
