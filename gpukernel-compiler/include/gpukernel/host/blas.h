// cuBLAS's routines. A vector or a matrix is a pointer and a stride, which a strided batch follows with another.
#pragma once

#define __GK_ROUTINE(name, ...) cublasStatus_t cublas##name(cublasHandle_t, __VA_ARGS__);
// The routines that cuBLAS's first API had too go by two names, and the library has the longer one.
#define __GK_V2(name, ...)               \
    __GK_ROUTINE(name##_v2, __VA_ARGS__) \
    cublasStatus_t cublas##name(cublasHandle_t, __VA_ARGS__) __asm__("cublas" #name "_v2");

#define __GK_OP cublasOperation_t
#define __GK_FILL cublasFillMode_t
#define __GK_SIDE cublasSideMode_t
#define __GK_TRIANGLE cublasFillMode_t, cublasOperation_t, cublasDiagType_t
#define __GK_PRODUCT cublasOperation_t, cublasOperation_t, int, int, int
#define __GK_IN(T) const T*, int
#define __GK_OUT(T) T*, int
#define __GK_EACH_IN(T) const T* const*, int
#define __GK_EACH_OUT(T) T* const*, int

__GK_BEGIN_C
cublasStatus_t cublasCreate_v2(cublasHandle_t*), cublasCreate(cublasHandle_t*) __asm__("cublasCreate_v2");
cublasStatus_t cublasDestroy_v2(cublasHandle_t), cublasDestroy(cublasHandle_t) __asm__("cublasDestroy_v2");
__GK_V2(GetVersion, int*)
__GK_V2(SetStream, cudaStream_t)
__GK_V2(GetStream, cudaStream_t*)
__GK_V2(SetWorkspace, void*, size_t)
__GK_V2(SetPointerMode, cublasPointerMode_t)
__GK_V2(GetPointerMode, cublasPointerMode_t*)

#define __GK_BATCHED_PRODUCTS(P, T)                                                                                   \
    __GK_ROUTINE(P##gemmBatched, __GK_PRODUCT, const T*, __GK_EACH_IN(T), __GK_EACH_IN(T), const T*, __GK_EACH_OUT(T), int) \
    __GK_ROUTINE(P##gemmStridedBatched, __GK_PRODUCT, const T*, __GK_IN(T), long long, __GK_IN(T), long long, const T*, \
                 __GK_OUT(T), long long, int)

// The types are those of the factors, of A and x, and of y.
#define __GK_BATCHED_GEMVS(P, S, T, Y)                                                                                \
    __GK_ROUTINE(P##gemvBatched, __GK_OP, int, int, const S*, __GK_EACH_IN(T), __GK_EACH_IN(T), const S*,             \
                 __GK_EACH_OUT(Y), int)                                                                               \
    __GK_ROUTINE(P##gemvStridedBatched, __GK_OP, int, int, const S*, __GK_IN(T), long long, __GK_IN(T), long long,    \
                 const S*, __GK_OUT(Y), long long, int)

// P and p are the letter of the type T, R is its real type, and N begins the names of its norms.
#define __GK_ROUTINES(P, p, N, T, R)                                                                                  \
    __GK_V2(I##p##amax, int, __GK_IN(T), int*)                                                                        \
    __GK_V2(I##p##amin, int, __GK_IN(T), int*)                                                                        \
    __GK_V2(N##asum, int, __GK_IN(T), R*)                                                                             \
    __GK_V2(N##nrm2, int, __GK_IN(T), R*)                                                                             \
    __GK_V2(P##axpy, int, const T*, __GK_IN(T), __GK_OUT(T))                                                          \
    __GK_V2(P##copy, int, __GK_IN(T), __GK_OUT(T))                                                                    \
    __GK_V2(P##rot, int, __GK_OUT(T), __GK_OUT(T), const R*, const T*)                                                \
    __GK_V2(P##rotg, T*, T*, R*, T*)                                                                                  \
    __GK_V2(P##scal, int, const T*, __GK_OUT(T))                                                                      \
    __GK_V2(P##swap, int, __GK_OUT(T), __GK_OUT(T))                                                                   \
    __GK_V2(P##gbmv, __GK_OP, int, int, int, int, const T*, __GK_IN(T), __GK_IN(T), const T*, __GK_OUT(T))            \
    __GK_V2(P##gemv, __GK_OP, int, int, const T*, __GK_IN(T), __GK_IN(T), const T*, __GK_OUT(T))                      \
    __GK_V2(P##symv, __GK_FILL, int, const T*, __GK_IN(T), __GK_IN(T), const T*, __GK_OUT(T))                         \
    __GK_V2(P##syr, __GK_FILL, int, const T*, __GK_IN(T), __GK_OUT(T))                                                \
    __GK_V2(P##syr2, __GK_FILL, int, const T*, __GK_IN(T), __GK_IN(T), __GK_OUT(T))                                   \
    __GK_V2(P##trmv, __GK_TRIANGLE, int, __GK_IN(T), __GK_OUT(T))                                                     \
    __GK_V2(P##trsv, __GK_TRIANGLE, int, __GK_IN(T), __GK_OUT(T))                                                     \
    __GK_V2(P##gemm, __GK_PRODUCT, const T*, __GK_IN(T), __GK_IN(T), const T*, __GK_OUT(T))                           \
    __GK_V2(P##symm, __GK_SIDE, __GK_FILL, int, int, const T*, __GK_IN(T), __GK_IN(T), const T*, __GK_OUT(T))         \
    __GK_V2(P##syrk, __GK_FILL, __GK_OP, int, int, const T*, __GK_IN(T), const T*, __GK_OUT(T))                       \
    __GK_V2(P##syr2k, __GK_FILL, __GK_OP, int, int, const T*, __GK_IN(T), __GK_IN(T), const T*, __GK_OUT(T))          \
    __GK_V2(P##trmm, __GK_SIDE, __GK_TRIANGLE, int, int, const T*, __GK_IN(T), __GK_IN(T), __GK_OUT(T))               \
    __GK_V2(P##trsm, __GK_SIDE, __GK_TRIANGLE, int, int, const T*, __GK_IN(T), __GK_OUT(T))                           \
    __GK_BATCHED_PRODUCTS(P, T)                                                                                       \
    __GK_BATCHED_GEMVS(P, T, T, T)                                                                                    \
    __GK_ROUTINE(P##trsmBatched, __GK_SIDE, __GK_TRIANGLE, int, int, const T*, __GK_EACH_IN(T), __GK_EACH_OUT(T), int) \
    __GK_ROUTINE(P##geam, __GK_OP, __GK_OP, int, int, const T*, __GK_IN(T), const T*, __GK_IN(T), __GK_OUT(T))        \
    __GK_ROUTINE(P##dgmm, __GK_SIDE, int, int, __GK_IN(T), __GK_IN(T), __GK_OUT(T))                                   \
    __GK_ROUTINE(P##getrfBatched, int, __GK_EACH_OUT(T), int*, int*, int)                                             \
    __GK_ROUTINE(P##getriBatched, int, __GK_EACH_IN(T), const int*, __GK_EACH_OUT(T), int*, int)                      \
    __GK_ROUTINE(P##getrsBatched, __GK_OP, int, int, __GK_EACH_IN(T), const int*, __GK_EACH_OUT(T), int*, int)        \
    __GK_ROUTINE(P##geqrfBatched, int, int, __GK_EACH_OUT(T), T* const*, int*, int)                                   \
    __GK_ROUTINE(P##gelsBatched, __GK_OP, int, int, int, __GK_EACH_OUT(T), __GK_EACH_OUT(T), int*, int*, int)         \
    __GK_ROUTINE(P##matinvBatched, int, __GK_EACH_IN(T), __GK_EACH_OUT(T), int*, int)

// `c` says whether a complex operand is conjugated.
#define __GK_DOT_AND_OUTER(P, c, T)                    \
    __GK_V2(P##dot##c, int, __GK_IN(T), __GK_IN(T), T*) \
    __GK_V2(P##ger##c, int, int, const T*, __GK_IN(T), __GK_IN(T), __GK_OUT(T))

#define __GK_COMPLEX_ROUTINES(P, r, T, R)                                                                     \
    __GK_DOT_AND_OUTER(P, u, T) __GK_DOT_AND_OUTER(P, c, T)                                                   \
    __GK_V2(P##r##scal, int, const R*, __GK_OUT(T))                                                           \
    __GK_V2(P##r##rot, int, __GK_OUT(T), __GK_OUT(T), const R*, const R*)                                     \
    __GK_V2(P##hemv, __GK_FILL, int, const T*, __GK_IN(T), __GK_IN(T), const T*, __GK_OUT(T))                 \
    __GK_V2(P##hemm, __GK_SIDE, __GK_FILL, int, int, const T*, __GK_IN(T), __GK_IN(T), const T*, __GK_OUT(T)) \
    __GK_V2(P##herk, __GK_FILL, __GK_OP, int, int, const R*, __GK_IN(T), const R*, __GK_OUT(T))

__GK_ROUTINES(S, s, S, float, float)
__GK_ROUTINES(D, d, D, double, double)
__GK_ROUTINES(C, c, Sc, cuComplex, float)
__GK_ROUTINES(Z, z, Dz, cuDoubleComplex, double)
__GK_DOT_AND_OUTER(S, , float)
__GK_DOT_AND_OUTER(D, , double)
__GK_COMPLEX_ROUTINES(C, s, cuComplex, float)
__GK_COMPLEX_ROUTINES(Z, d, cuDoubleComplex, double)
#ifdef __cplusplus
__GK_BATCHED_GEMVS(HSH, float, __half, __half)
__GK_BATCHED_GEMVS(HSS, float, __half, float)
__GK_BATCHED_GEMVS(TST, float, __nv_bfloat16, __nv_bfloat16)
__GK_BATCHED_GEMVS(TSS, float, __nv_bfloat16, float)
__GK_BATCHED_PRODUCTS(H, __half)
__GK_ROUTINE(Hgemm, __GK_PRODUCT, const __half*, __GK_IN(__half), __GK_IN(__half), const __half*, __GK_OUT(__half))
#endif

// The routines whose operands name their types.
#define __GK_TYPED(Pointer) Pointer, cudaDataType, int
__GK_ROUTINE(SgemmEx, __GK_PRODUCT, const float*, __GK_TYPED(const void*), __GK_TYPED(const void*), const float*, __GK_TYPED(void*))
__GK_ROUTINE(AxpyEx, int, const void*, cudaDataType, __GK_TYPED(const void*), __GK_TYPED(void*), cudaDataType)
__GK_ROUTINE(DotEx, int, __GK_TYPED(const void*), __GK_TYPED(const void*), void*, cudaDataType, cudaDataType)
__GK_ROUTINE(Nrm2Ex, int, __GK_TYPED(const void*), void*, cudaDataType, cudaDataType)
__GK_ROUTINE(DotcEx, int, __GK_TYPED(const void*), __GK_TYPED(const void*), void*, cudaDataType, cudaDataType)
__GK_ROUTINE(AsumEx, int, __GK_TYPED(const void*), void*, cudaDataType, cudaDataType)
__GK_ROUTINE(IamaxEx, int, __GK_TYPED(const void*), int*)
__GK_ROUTINE(IaminEx, int, __GK_TYPED(const void*), int*)
__GK_ROUTINE(CopyEx, int, __GK_TYPED(const void*), __GK_TYPED(void*))
__GK_ROUTINE(SwapEx, int, __GK_TYPED(void*), __GK_TYPED(void*))
__GK_ROUTINE(RotEx, int, __GK_TYPED(void*), __GK_TYPED(void*), const void*, const void*, cudaDataType, cudaDataType)
__GK_ROUTINE(ScalEx, int, const void*, cudaDataType, __GK_TYPED(void*), cudaDataType)

#define __GK_TYPED_PRODUCTS(Compute)                                                                                    \
    cublasStatus_t cublasGemmEx(cublasHandle_t, __GK_PRODUCT, const void*, __GK_TYPED(const void*),                     \
                                __GK_TYPED(const void*), const void*, __GK_TYPED(void*), Compute, cublasGemmAlgo_t)     \
        __asm__("cublasGemmEx");                                                                                        \
    cublasStatus_t cublasGemmBatchedEx(cublasHandle_t, __GK_PRODUCT, const void*, __GK_TYPED(const void* const*),       \
                                       __GK_TYPED(const void* const*), const void*, __GK_TYPED(void* const*), int,      \
                                       Compute, cublasGemmAlgo_t) __asm__("cublasGemmBatchedEx");                       \
    cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t, __GK_PRODUCT, const void*, __GK_TYPED(const void*),       \
                                              long long, __GK_TYPED(const void*), long long, const void*,               \
                                              __GK_TYPED(void*), long long, int, Compute, cublasGemmAlgo_t)             \
        __asm__("cublasGemmStridedBatchedEx");
__GK_TYPED_PRODUCTS(cublasComputeType_t)
__GK_END_C
#ifdef __cplusplus
// The forms of CUDA 10, which the same functions take.
__GK_TYPED_PRODUCTS(cudaDataType)
#endif

#undef __GK_ROUTINE
#undef __GK_V2
#undef __GK_OP
#undef __GK_FILL
#undef __GK_SIDE
#undef __GK_TRIANGLE
#undef __GK_PRODUCT
#undef __GK_IN
#undef __GK_OUT
#undef __GK_EACH_IN
#undef __GK_EACH_OUT
#undef __GK_BATCHED_PRODUCTS
#undef __GK_BATCHED_GEMVS
#undef __GK_ROUTINES
#undef __GK_DOT_AND_OUTER
#undef __GK_COMPLEX_ROUTINES
#undef __GK_TYPED
#undef __GK_TYPED_PRODUCTS
