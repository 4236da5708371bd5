// The runtime API: launches, kernels' attributes and occupancy.
#pragma once

#include <gpukernel/host/devices.h>

__GK_BEGIN_C
// <<<>>> calls one of these two.
cudaError_t cudaConfigureCall(dim3, dim3, size_t __GK_OR(0), cudaStream_t __GK_OR(0));
#if defined __CUDA__ && defined CUDA_API_PER_THREAD_DEFAULT_STREAM
unsigned __gk_push(dim3, dim3, size_t, cudaStream_t) __asm__("__cudaPushCallConfiguration");
static inline unsigned __cudaPushCallConfiguration(dim3 g, dim3 b, size_t n = 0, cudaStream_t s = 0) {
    return __gk_push(g, b, n, s ? s : cudaStreamPerThread);
}
// The stubs that clang writes call this by its plain name.
#undef cudaLaunchKernel
cudaError_t cudaLaunchKernel(const void*, dim3, dim3, void**, size_t, cudaStream_t);
#define cudaLaunchKernel cudaLaunchKernel_ptsz
#else
unsigned __cudaPushCallConfiguration(dim3, dim3, size_t __GK_OR(0), cudaStream_t __GK_OR(0));
#endif

cudaError_t cudaLaunchKernel(const void*, dim3, dim3, void**, size_t, cudaStream_t);
cudaError_t cudaLaunchCooperativeKernel(const void*, dim3, dim3, void**, size_t, cudaStream_t);
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t*, const void*, void**);
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes*, const void*);
cudaError_t cudaFuncSetAttribute(const void*, cudaFuncAttribute, int);
cudaError_t cudaFuncSetCacheConfig(const void*, cudaFuncCache);
cudaError_t cudaFuncSetSharedMemConfig(const void*, cudaSharedMemConfig);
cudaError_t cudaFuncGetName(const char**, const void*);
cudaError_t cudaFuncGetParamInfo(const void*, size_t, size_t*, size_t*);
cudaError_t cudaGetFuncBySymbol(cudaFunction_t*, const void*);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int*, const void*, int, size_t);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int*, const void*, int, size_t, unsigned);
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t*, const void*, int, int);
cudaError_t cudaOccupancyMaxActiveClusters(int*, const void*, const cudaLaunchConfig_t*);
cudaError_t cudaOccupancyMaxPotentialClusterSize(int*, const void*, const cudaLaunchConfig_t*);
__GK_END_C

#ifdef __cplusplus
// The C++ forms. `k` is a kernel, `g` a grid, `b` a block, `n` the bytes of dynamic shared memory, `s` a stream,
// `f` flags and `r` the result.
template <class T> cudaError_t cudaLaunchKernel(T* k, dim3 g, dim3 b, void** __args, size_t n = 0, cudaStream_t s = 0) {
    return cudaLaunchKernel((const void*)k, g, b, __args, n, s);
}
template <class T>
cudaError_t cudaLaunchCooperativeKernel(T* k, dim3 g, dim3 b, void** __args, size_t n = 0, cudaStream_t s = 0) {
    return cudaLaunchCooperativeKernel((const void*)k, g, b, __args, n, s);
}
template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* __config, void (*k)(Parameters...), Arguments&&... __args) {
    return [&](Parameters... __converted) {
        void* __addresses[] = {(void*)&__converted..., nullptr};
        return cudaLaunchKernelExC(__config, (const void*)k, __addresses);
    }(static_cast<Arguments&&>(__args)...);
}
template <class T> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* r, T* k) {
    return cudaFuncGetAttributes(r, (const void*)k);
}
template <class T> cudaError_t cudaFuncSetAttribute(T* k, cudaFuncAttribute __which, int __value) {
    return cudaFuncSetAttribute((const void*)k, __which, __value);
}
template <class T> cudaError_t cudaFuncGetName(const char** r, T* k) { return cudaFuncGetName(r, (const void*)k); }
template <class T> cudaError_t cudaFuncSetCacheConfig(T* k, cudaFuncCache __config) {
    return cudaFuncSetCacheConfig((const void*)k, __config);
}
template <class T> cudaError_t cudaFuncSetSharedMemConfig(T* k, cudaSharedMemConfig __config) {
    return cudaFuncSetSharedMemConfig((const void*)k, __config);
}
template <class T> cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* r, T k, int b, size_t n) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(r, (const void*)k, b, n);
}
template <class T> cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* r, T k, int b, size_t n, unsigned f) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(r, (const void*)k, b, n, f);
}
template <class T> cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* r, T* k, int g, int b) {
    return cudaOccupancyAvailableDynamicSMemPerBlock(r, (const void*)k, g, b);
}
template <class T> cudaError_t cudaOccupancyMaxActiveClusters(int* r, T* k, const cudaLaunchConfig_t* __config) {
    return cudaOccupancyMaxActiveClusters(r, (const void*)k, __config);
}
template <class T> cudaError_t cudaOccupancyMaxPotentialClusterSize(int* r, T* k, const cudaLaunchConfig_t* __config) {
    return cudaOccupancyMaxPotentialClusterSize(r, (const void*)k, __config);
}

// Tries each multiple of a warp, and keeps the largest of the blocks that fill a multiprocessor best.
template <class Bytes, class T>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int* g, int* b, T k, Bytes n, int __limit = 0, unsigned f = 0) {
    cudaFuncAttributes __kernel;
    int __device, __processors, __best = 0;
    if (cudaError_t e = cudaFuncGetAttributes(&__kernel, (const void*)k)) return e;
    if (cudaError_t e = cudaGetDevice(&__device)) return e;
    if (cudaError_t e = cudaDeviceGetAttribute(&__processors, cudaDevAttrMultiProcessorCount, __device)) return e;
    if (__limit == 0 || __limit > __kernel.maxThreadsPerBlock) __limit = __kernel.maxThreadsPerBlock;
    *g = *b = 0;
    for (int __threads = __limit, __blocks; __threads > 0; __threads = (__threads - 1) / 32 * 32) {
        if (cudaError_t e = cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&__blocks, k, __threads, n(__threads), f)) return e;
        if (__blocks * __threads <= __best) continue;
        __best = __blocks * __threads;
        *g = __blocks * __processors;
        *b = __threads;
    }
    return cudaSuccess;
}
template <class Bytes, class T> cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* g, int* b, T k, Bytes n, int __limit = 0) {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(g, b, k, n, __limit);
}
template <class T>
cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int* g, int* b, T k, size_t n = 0, int __limit = 0, unsigned f = 0) {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(g, b, k, [n](int) { return n; }, __limit, f);
}
template <class T> cudaError_t cudaOccupancyMaxPotentialBlockSize(int* g, int* b, T k, size_t n = 0, int __limit = 0) {
    return cudaOccupancyMaxPotentialBlockSizeWithFlags(g, b, k, n, __limit);
}
#endif
