// The runtime API: allocations, copies and symbols.
#pragma once

#include <driver_types.h>

__GK_BEGIN_C
cudaError_t cudaMalloc(void**, size_t);
cudaError_t cudaMallocHost(void**, size_t);
cudaError_t cudaMallocManaged(void**, size_t, unsigned __GK_OR(cudaMemAttachGlobal));
cudaError_t cudaMallocPitch(void**, size_t*, size_t, size_t);
cudaError_t cudaMalloc3D(cudaPitchedPtr*, cudaExtent);
cudaError_t cudaMallocAsync(void**, size_t, cudaStream_t);
cudaError_t cudaMallocFromPoolAsync(void**, size_t, cudaMemPool_t, cudaStream_t);
cudaError_t cudaHostAlloc(void**, size_t, unsigned);
cudaError_t cudaFree(void*);
cudaError_t cudaFreeHost(void*);
cudaError_t cudaFreeAsync(void*, cudaStream_t);
cudaError_t cudaHostRegister(void*, size_t, unsigned);
cudaError_t cudaHostUnregister(void*);
cudaError_t cudaHostGetDevicePointer(void**, void*, unsigned);
cudaError_t cudaHostGetFlags(unsigned*, void*);
cudaError_t cudaMemGetInfo(size_t*, size_t*);
cudaError_t cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, int);
cudaError_t cudaMemAdvise_v2(const void*, size_t, cudaMemoryAdvise, cudaMemLocation);
cudaError_t cudaMemPrefetchAsync(const void*, size_t, int, cudaStream_t __GK_OR(0));
cudaError_t cudaMemPrefetchAsync_v2(const void*, size_t, cudaMemLocation, unsigned, cudaStream_t __GK_OR(0));
cudaError_t cudaMemRangeGetAttribute(void*, size_t, cudaMemRangeAttribute, const void*, size_t);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes*, const void*);
cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t*, void*);
cudaError_t cudaIpcOpenMemHandle(void**, cudaIpcMemHandle_t, unsigned);
cudaError_t cudaIpcCloseMemHandle(void*);

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t*, int);
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t*, int);
cudaError_t cudaDeviceSetMemPool(int, cudaMemPool_t);
cudaError_t cudaMemPoolCreate(cudaMemPool_t*, const cudaMemPoolProps*);
cudaError_t cudaMemPoolDestroy(cudaMemPool_t);
cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t, cudaMemPoolAttr, void*);
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void*);
cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags*, cudaMemPool_t, cudaMemLocation*);
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t, const cudaMemAccessDesc*, size_t);
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t, size_t);
cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData*, void*);
cudaError_t cudaMemPoolImportPointer(void**, cudaMemPool_t, cudaMemPoolPtrExportData*);
cudaError_t cudaMemPoolExportToShareableHandle(void*, cudaMemPool_t, cudaMemAllocationHandleType, unsigned);
cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t*, void*, cudaMemAllocationHandleType, unsigned);

cudaError_t cudaMemcpy(void*, const void*, size_t, cudaMemcpyKind);
cudaError_t cudaMemcpyAsync(void*, const void*, size_t, cudaMemcpyKind, cudaStream_t __GK_OR(0));
cudaError_t cudaMemcpy2D(void*, size_t, const void*, size_t, size_t, size_t, cudaMemcpyKind);
cudaError_t cudaMemcpy2DAsync(void*, size_t, const void*, size_t, size_t, size_t, cudaMemcpyKind, cudaStream_t __GK_OR(0));
cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms*);
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms*, cudaStream_t __GK_OR(0));
cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms*);
cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms*, cudaStream_t __GK_OR(0));
cudaError_t cudaMemcpyPeer(void*, int, const void*, int, size_t);
cudaError_t cudaMemcpyPeerAsync(void*, int, const void*, int, size_t, cudaStream_t __GK_OR(0));
cudaError_t cudaMemset(void*, int, size_t);
cudaError_t cudaMemsetAsync(void*, int, size_t, cudaStream_t __GK_OR(0));
cudaError_t cudaMemset2D(void*, size_t, int, size_t, size_t);
cudaError_t cudaMemset2DAsync(void*, size_t, int, size_t, size_t, cudaStream_t __GK_OR(0));
cudaError_t cudaMemset3D(cudaPitchedPtr, int, cudaExtent);
cudaError_t cudaMemset3DAsync(cudaPitchedPtr, int, cudaExtent, cudaStream_t __GK_OR(0));

cudaError_t cudaGetSymbolAddress(void**, const void*);
cudaError_t cudaGetSymbolSize(size_t*, const void*);
cudaError_t cudaMemcpyToSymbol(const void*, const void*, size_t, size_t __GK_OR(0), cudaMemcpyKind __GK_OR(cudaMemcpyHostToDevice));
cudaError_t cudaMemcpyToSymbolAsync(const void*, const void*, size_t, size_t, cudaMemcpyKind, cudaStream_t __GK_OR(0));
cudaError_t cudaMemcpyFromSymbol(void*, const void*, size_t, size_t __GK_OR(0), cudaMemcpyKind __GK_OR(cudaMemcpyDeviceToHost));
cudaError_t cudaMemcpyFromSymbolAsync(void*, const void*, size_t, size_t, cudaMemcpyKind, cudaStream_t __GK_OR(0));
__GK_END_C

static __inline__ cudaPitchedPtr make_cudaPitchedPtr(void* p, size_t __pitch, size_t x, size_t y) {
    cudaPitchedPtr r = {p, __pitch, x, y};
    return r;
}
static __inline__ cudaPos make_cudaPos(size_t x, size_t y, size_t z) {
    cudaPos r = {x, y, z};
    return r;
}
static __inline__ cudaExtent make_cudaExtent(size_t w, size_t h, size_t d) {
    cudaExtent r = {w, h, d};
    return r;
}

#ifdef __cplusplus
// The C++ forms. `p` is a pointer, `n` a number of bytes, `f` flags and `s` a stream.
template <class T> cudaError_t cudaMalloc(T** p, size_t n) { return cudaMalloc((void**)p, n); }
template <class T> cudaError_t cudaHostAlloc(T** p, size_t n, unsigned f) { return cudaHostAlloc((void**)p, n, f); }
template <class T> cudaError_t cudaMallocHost(T** p, size_t n, unsigned f = 0) { return cudaHostAlloc((void**)p, n, f); }
template <class T> cudaError_t cudaMallocManaged(T** p, size_t n, unsigned f = cudaMemAttachGlobal) {
    return cudaMallocManaged((void**)p, n, f);
}
template <class T> cudaError_t cudaMallocPitch(T** p, size_t* __pitch, size_t w, size_t h) {
    return cudaMallocPitch((void**)p, __pitch, w, h);
}
template <class T> cudaError_t cudaMallocAsync(T** p, size_t n, cudaStream_t s) { return cudaMallocAsync((void**)p, n, s); }
template <class T> cudaError_t cudaMallocAsync(T** p, size_t n, cudaMemPool_t __pool, cudaStream_t s) {
    return cudaMallocFromPoolAsync((void**)p, n, __pool, s);
}
template <class T> cudaError_t cudaMallocFromPoolAsync(T** p, size_t n, cudaMemPool_t __pool, cudaStream_t s) {
    return cudaMallocFromPoolAsync((void**)p, n, __pool, s);
}
template <class T> cudaError_t cudaHostGetDevicePointer(T** p, void* __host, unsigned f) {
    return cudaHostGetDevicePointer((void**)p, __host, f);
}
template <class T> cudaError_t cudaMemAdvise(T* p, size_t n, cudaMemoryAdvise __advice, cudaMemLocation __where) {
    return cudaMemAdvise_v2(p, n, __advice, __where);
}
template <class T> cudaError_t cudaMemPrefetchAsync(T* p, size_t n, cudaMemLocation __where, unsigned f, cudaStream_t s = 0) {
    return cudaMemPrefetchAsync_v2(p, n, __where, f, s);
}

// These take the variable `v` itself, and `o` is an offset into it.
template <class T> cudaError_t cudaGetSymbolAddress(void** p, const T& v) { return cudaGetSymbolAddress(p, (const void*)&v); }
template <class T> cudaError_t cudaGetSymbolSize(size_t* n, const T& v) { return cudaGetSymbolSize(n, (const void*)&v); }
template <class T>
cudaError_t cudaMemcpyToSymbol(const T& v, const void* p, size_t n, size_t o = 0, cudaMemcpyKind k = cudaMemcpyHostToDevice) {
    return cudaMemcpyToSymbol((const void*)&v, p, n, o, k);
}
template <class T>
cudaError_t cudaMemcpyToSymbolAsync(const T& v, const void* p, size_t n, size_t o = 0,
                                    cudaMemcpyKind k = cudaMemcpyHostToDevice, cudaStream_t s = 0) {
    return cudaMemcpyToSymbolAsync((const void*)&v, p, n, o, k, s);
}
template <class T>
cudaError_t cudaMemcpyFromSymbol(void* p, const T& v, size_t n, size_t o = 0, cudaMemcpyKind k = cudaMemcpyDeviceToHost) {
    return cudaMemcpyFromSymbol(p, (const void*)&v, n, o, k);
}
template <class T>
cudaError_t cudaMemcpyFromSymbolAsync(void* p, const T& v, size_t n, size_t o = 0,
                                      cudaMemcpyKind k = cudaMemcpyDeviceToHost, cudaStream_t s = 0) {
    return cudaMemcpyFromSymbolAsync(p, (const void*)&v, n, o, k, s);
}
#endif
