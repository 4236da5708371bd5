// cuBLAS's level 1, and its copies between host and device.
// nvcc: -lcublas
#include "blas.h"

constexpr int n = 5000;
cublasHandle_t handle;

void single() {
    Numbers<float> x(3 * n, 1), y(3 * n, 2);
    float alpha = 3, c = 2, s = -1, zero = 0, result;
    int position;
    for (int step : {1, 3, -2}) {
        printf("step %d\n", step);
        BLAS(cublasSaxpy(handle, n, &alpha, x, step, y, 2));
        y.show("Saxpy");
        BLAS(cublasSdot(handle, n, x, 2, y, step, &result));
        printf("Sdot: %g\n", result);
        BLAS(cublasSasum(handle, n, y, step, &result));
        printf("Sasum: %g\n", result);
        BLAS(cublasSnrm2(handle, n, y, step, &result));
        printf("Snrm2: %.2f\n", result);
        BLAS(cublasIsamax(handle, n, y, step, &position));
        printf("Isamax: %d\n", position);
        BLAS(cublasIsamin(handle, n, y, step, &position));
        printf("Isamin: %d\n", position);
        BLAS(cublasSrot(handle, 99, x, step, y, 1, &c, &s));
        BLAS(cublasSswap(handle, 300, x, 2, y, step));
        x.show("Srot, Sswap");
        BLAS(cublasSscal(handle, n, &s, y, step));
        y.show("Sscal");
        BLAS(cublasScopy(handle, n / 2, x, step, y, 1));
        y.show("Scopy");
    }
    BLAS(cublasScopy(handle, 9, x + 1, 0, y, 1));
    y.show("Scopy of one element");
    BLAS(cublasSdot(handle, 9, x, 1, y, 0, &result));
    printf("Sdot with one element: %g\n", result);
    BLAS(cublasSdot(handle, 0, x, 1, y, 1, &result));
    BLAS(cublasIsamax(handle, 0, x, 1, &position));
    printf("of nothing: %g %d\n", result, position);

    for (float scale : {1e30f, 1e-30f}) {
        Numbers<float> extreme({3 * scale, 0, -4 * scale});
        BLAS(cublasSnrm2(handle, 3, extreme, 1, &result));
        printf("Snrm2 past the squares' range: %.4g\n", result);
    }
    Numbers<float> odd({1, NAN, 3});
    BLAS(cublasSaxpy(handle, 3, &zero, odd, 1, y, 1));
    printf("Saxpy by 0 gives NaN: %d\n", isnan(y.get()[1]));
    BLAS(cublasSnrm2(handle, 3, odd, 1, &result));
    printf("Snrm2 gives NaN: %d\n", isnan(result));
    BLAS(cublasSscal(handle, 3, &zero, odd, 1));
    printf("Sscal by 0 gives NaN: %d\n", isnan(odd.get()[1]));

    Numbers<float> factor(std::vector<float>{0, 7});
    Numbers<int> place(std::vector<int>{0, 7});
    BLAS(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    BLAS(cublasSdot(handle, 20, x, 1, x, 1, factor));
    BLAS(cublasSscal(handle, 20, factor, x, 1));
    BLAS(cublasIsamax(handle, n, x, 1, place));
    BLAS(cublasSasum(handle, 0, x, 1, factor + 1));
    BLAS(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
    x.show("with results on the device");
    factor.show("  factor");
    place.show("  place");
}

void other_types() {
    Numbers<double> x(2 * n, 3), y(2 * n, 4);
    cuDoubleComplex *u = (cuDoubleComplex*)x.data, *v = (cuDoubleComplex*)y.data, alpha = {2, -1}, dot;
    double two = 2, result;
    int position;
    BLAS(cublasDaxpy(handle, n, &two, x, 1, y, -1));
    BLAS(cublasDdot(handle, n, x, 1, y, 1, &result));
    printf("Daxpy, Ddot: %g\n", result);
    BLAS(cublasZaxpy(handle, n, &alpha, u, 1, v, 1));
    BLAS(cublasZscal(handle, 9, &alpha, v, 2));
    BLAS(cublasZdscal(handle, 9, &two, v, 3));
    BLAS(cublasZrot(handle, 9, u, 1, v, 1, &two, &alpha));
    BLAS(cublasZswap(handle, 4, u, -1, v, 2));
    y.show("Zaxpy, Zscal, Zdscal, Zrot, Zswap");
    BLAS(cublasZdotu(handle, n, u, 1, v, 1, &dot));
    printf("Zdotu: %g %g\n", dot.x, dot.y);
    BLAS(cublasZdotc(handle, n, u, 1, v, 1, &dot));
    printf("Zdotc: %g %g\n", dot.x, dot.y);
    BLAS(cublasDzasum(handle, n, v, 1, &result));
    printf("Dzasum: %g\n", result);
    BLAS(cublasDznrm2(handle, n, v, 1, &result));
    BLAS(cublasIzamax(handle, n, v, 1, &position));
    printf("Dznrm2, Izamax: %.6f %d\n", result, position);

    Numbers<__half> a(100, 5), b(100, 6);
    float factor = 2;
    __half half;
    BLAS(cublasAxpyEx(handle, 100, &factor, CUDA_R_32F, a, CUDA_R_16F, 1, b, CUDA_R_16F, 1, CUDA_R_32F));
    BLAS(cublasScalEx(handle, 50, &factor, CUDA_R_32F, b, CUDA_R_16F, 2, CUDA_R_32F));
    b.show("AxpyEx, ScalEx");
    BLAS(cublasDotEx(handle, 100, a, CUDA_R_16F, 1, b, CUDA_R_16F, 1, &half, CUDA_R_16F, CUDA_R_32F));
    printf("DotEx: %g\n", float(half));
    BLAS(cublasNrm2Ex(handle, 100, a, CUDA_R_16F, 1, &half, CUDA_R_16F, CUDA_R_32F));
    printf("Nrm2Ex: %.1f\n", float(half));
}

void transfers() {
    Numbers<int> device(40, 7);
    std::vector<int> host(40);
    for (int i = 0; i < 40; i++) host[i] = 100 + i;
    BLAS(cublasSetVector(5, sizeof(int), host.data(), 2, device, 3));
    BLAS(cublasSetMatrixAsync(3, 4, sizeof(int), host.data(), 5, device + 20, 4, 0));
    device.show("SetVector, SetMatrixAsync");
    BLAS(cublasGetVectorAsync(6, sizeof(int), device, 1, host.data(), 2, 0));
    BLAS(cublasGetMatrix(2, 3, sizeof(int), device + 20, 5, host.data() + 12, 3));
    CHECK(cudaDeviceSynchronize());
    for (int i = 0; i < 22; i++) printf("%d%c", host[i], i < 21 ? ' ' : '\n');
}

int main() {
    BLAS(cublasCreate(&handle));
    single();
    other_types();
    transfers();
    BLAS(cublasDestroy(handle));
}
