// cuBLASLt's matmul: layouts, batches, epilogues and attributes.
// nvcc: -lcublasLt -lcublas
#include <cublasLt.h>

#include "blas.h"

constexpr int m = 32, n = 16, k = 24, ld = 40, size = ld * ld, batches = 2;
cublasLtHandle_t handle;

#define STATUS(...) printf("%s: %s\n", #__VA_ARGS__, cublasGetStatusName(__VA_ARGS__))

template <class V> void set(cublasLtMatmulDesc_t description, cublasLtMatmulDescAttributes_t name, V value) {
    BLAS(cublasLtMatmulDescSetAttribute(description, name, &value, sizeof value));
}
template <class V> void set(cublasLtMatrixLayout_t layout, cublasLtMatrixLayoutAttribute_t name, V value) {
    BLAS(cublasLtMatrixLayoutSetAttribute(layout, name, &value, sizeof value));
}

template <class E> struct Matmul {
    Numbers<E> a{size * batches, 1}, b{size * batches, 2}, c{size * batches, 3}, d{size * batches, 4};
    cublasLtMatmulDesc_t description;
    cublasLtMatrixLayout_t layouts[4];
    float alpha = 0.5, beta = -1;

    Matmul(cudaDataType type, cublasOperation_t first, cublasOperation_t second) {
        BLAS(cublasLtMatmulDescCreate(&description, CUBLAS_COMPUTE_32F, CUDA_R_32F));
        set(description, CUBLASLT_MATMUL_DESC_TRANSA, first);
        set(description, CUBLASLT_MATMUL_DESC_TRANSB, second);
        BLAS(cublasLtMatrixLayoutCreate(&layouts[0], type, first ? k : m, first ? m : k, ld));
        BLAS(cublasLtMatrixLayoutCreate(&layouts[1], type, second ? n : k, second ? k : n, ld));
        for (int i : {2, 3}) BLAS(cublasLtMatrixLayoutCreate(&layouts[i], type, m, n, ld));
    }
    ~Matmul() {
        for (auto layout : layouts) BLAS(cublasLtMatrixLayoutDestroy(layout));
        BLAS(cublasLtMatmulDescDestroy(description));
    }

    cublasStatus_t with(const cublasLtMatmulAlgo_t* algorithm, void* workspace = nullptr, size_t bytes = 0) {
        return cublasLtMatmul(handle, description, &alpha, a, layouts[0], b, layouts[1], &beta, c, layouts[2], d, layouts[3],
                              algorithm, workspace, bytes, 0);
    }

    void run() {
        Numbers<float> workspace(1 << 18, 0);
        size_t bytes = 1 << 20;
        cublasLtMatmulPreference_t preference;
        cublasLtMatmulHeuristicResult_t best;
        int found = 0;
        BLAS(cublasLtMatmulPreferenceCreate(&preference));
        BLAS(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &bytes, sizeof bytes));
        BLAS(cublasLtMatmulAlgoGetHeuristic(handle, description, layouts[0], layouts[1], layouts[2], layouts[3], preference, 1,
                                            &best, &found));
        if (found == 1 && best.workspaceSize <= bytes) BLAS(with(&best.algo, workspace, bytes));
        BLAS(cublasLtMatmulPreferenceDestroy(preference));
    }
};

// NVIDIA's tanh is an approximation, so only the first digits of these count.
void show_roughly(const char* name, const Numbers<float>& numbers) {
    auto values = numbers.get();
    printf("%s:", name);
    for (int i = 0; i < 12; i++) printf(" %ld", lround(values[i * (ld + 2)] * 20 + 0.25));
    printf("\n");
}

void epilogues() {
    Matmul<float> matmul(CUDA_R_32F, T, N);
    Numbers<float> bias(m * batches, 5), aux(size, 6);
    auto run = [&](cublasLtEpilogue_t epilogue) {
        set(matmul.description, CUBLASLT_MATMUL_DESC_BIAS_POINTER, epilogue & CUBLASLT_EPILOGUE_BIAS ? bias.data : nullptr);
        set(matmul.description, CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
        matmul.run();
    };
    for (auto epilogue : {CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_EPILOGUE_RELU, CUBLASLT_EPILOGUE_BIAS, CUBLASLT_EPILOGUE_RELU_BIAS}) {
        run(epilogue);
        matmul.d.show("epilogue");
    }
    matmul.alpha = 0.125;
    matmul.beta = 0;
    for (auto epilogue : {CUBLASLT_EPILOGUE_GELU, CUBLASLT_EPILOGUE_GELU_BIAS}) {
        run(epilogue);
        show_roughly("GELU", matmul.d);
    }
    set(matmul.description, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, aux.data);
    set(matmul.description, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t(ld));
    run(CUBLASLT_EPILOGUE_GELU_AUX_BIAS);
    show_roughly("GELU_AUX_BIAS", matmul.d);
    aux.show("  aux", 3);
    run(CUBLASLT_EPILOGUE_DGELU);
    show_roughly("DGELU", matmul.d);

    Matmul<float> backward(CUDA_R_32F, N, T);
    backward.alpha = 1;
    set(backward.description, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.data);
    for (auto epilogue : {CUBLASLT_EPILOGUE_BGRADA, CUBLASLT_EPILOGUE_BGRADB}) {
        set(backward.description, CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
        backward.run();
        backward.d.show("BGRAD");
        bias.show("  gradient");
    }
}

void layouts() {
    for (int orders : {15, 1, 12}) {
        Matmul<float> matmul(CUDA_R_32F, N, T);
        for (int i = 0; i < 4; i++) set(matmul.layouts[i], CUBLASLT_MATRIX_LAYOUT_ORDER, cublasLtOrder_t(orders >> i & 1));
        BLAS(matmul.with(nullptr));
        matmul.d.show("row order");
    }

    Matmul<__half> matmul(CUDA_R_16F, T, N);
    Numbers<__half> bias(m * batches, 5);
    for (auto layout : matmul.layouts) {
        set(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, batches);
        set(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, int64_t(size));
    }
    set(matmul.description, CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_RELU_BIAS);
    set(matmul.description, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.data);
    for (int64_t stride : {0, m}) {
        set(matmul.description, CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, stride);
        matmul.run();
        matmul.d.show("batches of f16");
    }
}

void attributes_and_errors() {
    Matmul<float> matmul(CUDA_R_32F, N, N);
    auto description = matmul.description;
    auto layout = matmul.layouts[0];
    auto show = [](auto get, auto object, auto name) {
        size_t bytes = 0;
        long long value = 0;
        BLAS(get(object, name, nullptr, 0, &bytes));
        BLAS(get(object, name, &value, bytes, &bytes));
        printf(" %d:%zu=%lld", name, bytes, value);
    };
    for (int name : {0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26}) {
        show(cublasLtMatmulDescGetAttribute, description, cublasLtMatmulDescAttributes_t(name));
    }
    printf("\n");
    for (int name = 0; name < 8; name++) show(cublasLtMatrixLayoutGetAttribute, layout, cublasLtMatrixLayoutAttribute_t(name));
    printf("\n");
    cublasLtMatmulPreference_t preference;
    BLAS(cublasLtMatmulPreferenceCreate(&preference));
    for (int name : {0, 1, 3, 5, 6, 7, 8, 9, 12}) {
        show(cublasLtMatmulPreferenceGetAttribute, preference, cublasLtMatmulPreferenceAttributes_t(name));
    }
    printf("\n");

    int64_t wide = 0;
    int found;
    cublasLtMatmulHeuristicResult_t result;
    auto search = [&](int count) {
        auto* all = matmul.layouts;
        return cublasLtMatmulAlgoGetHeuristic(handle, description, all[0], all[1], all[2], all[3], preference, count, &result, &found);
    };
    STATUS(cublasLtMatmulDescSetAttribute(description, CUBLASLT_MATMUL_DESC_TRANSA, &wide, 8));
    STATUS(cublasLtMatmulDescSetAttribute(description, CUBLASLT_MATMUL_DESC_TRANSA, nullptr, 4));
    STATUS(cublasLtMatmulDescSetAttribute(description, cublasLtMatmulDescAttributes_t(999), &wide, 4));
    STATUS(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_LD, &wide, 4));
    STATUS(cublasLtMatrixLayoutGetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_LD, &wide, 4, nullptr));
    STATUS(search(0));
    set(layout, CUBLASLT_MATRIX_LAYOUT_ROWS, uint64_t(m - 1));
    printf("with a wrong shape\n");
    STATUS(search(1));
    STATUS(matmul.with(nullptr));
    set(layout, CUBLASLT_MATRIX_LAYOUT_ROWS, uint64_t(m));
    set(layout, CUBLASLT_MATRIX_LAYOUT_LD, int64_t(m - 4));
    printf("with a short leading dimension\n");
    STATUS(matmul.with(nullptr));
    set(layout, CUBLASLT_MATRIX_LAYOUT_LD, int64_t(ld));
    set(layout, CUBLASLT_MATRIX_LAYOUT_TYPE, CUDA_R_16F);
    printf("with mixed types\n");
    STATUS(search(1));
    STATUS(matmul.with(nullptr));
    BLAS(cublasLtMatmulPreferenceDestroy(preference));
}

void transform() {
    Numbers<float> a(size, 1), b(size, 2), c(size, 3);
    cublasLtMatrixTransformDesc_t description;
    cublasLtMatrixLayout_t wide, tall, by_rows;
    BLAS(cublasLtMatrixTransformDescCreate(&description, CUDA_R_32F));
    BLAS(cublasLtMatrixTransformDescSetAttribute(description, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, &T, sizeof T));
    BLAS(cublasLtMatrixLayoutCreate(&wide, CUDA_R_32F, n, m, ld));
    BLAS(cublasLtMatrixLayoutCreate(&tall, CUDA_R_32F, m, n, ld));
    BLAS(cublasLtMatrixLayoutCreate(&by_rows, CUDA_R_32F, m, n, ld));
    set(by_rows, CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_ROW);
    float alpha = 2, beta = 3;
    BLAS(cublasLtMatrixTransform(handle, description, &alpha, a, wide, &beta, b, tall, c, by_rows, 0));
    c.show("transform");
}

int main() {
    BLAS(cublasLtCreate(&handle));
    epilogues();
    layouts();
    transform();
    attributes_and_errors();
    BLAS(cublasLtDestroy(handle));
}
