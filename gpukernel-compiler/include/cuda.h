// The driver API, for host code.
#pragma once
#define __cuda_cuda_h__

#include <gpukernel/host/driver.h>
#include <gpukernel/host/driver_versions.h>
#include <stdlib.h>

// A number, since build scripts read this line.
#define CUDA_VERSION 12060
#define CUDAAPI
#define CUDA_CB

// A function that uses the default stream has a second symbol, for which that stream is the thread's own.
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __GK_SYNC(name, ...) CUresult name(__VA_ARGS__) __asm__(#name "_ptds")
#define __GK_ASYNC(name, ...) CUresult name(__VA_ARGS__) __asm__(#name "_ptsz")
#else
#define __GK_SYNC(name, ...) CUresult name(__VA_ARGS__)
#define __GK_ASYNC(name, ...) CUresult name(__VA_ARGS__)
#endif
// A grid, a block and the bytes of dynamic shared memory.
#define __GK_SHAPE unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned
// A node to make, its graph and the nodes that it depends on.
#define __GK_NODE CUgraphNode*, CUgraph, const CUgraphNode*, size_t

#ifdef __cplusplus
extern "C" {
#endif
CUresult cuInit(unsigned);
CUresult cuDriverGetVersion(int*);
CUresult cuGetErrorName(CUresult, const char**);
CUresult cuGetErrorString(CUresult, const char**);
CUresult cuGetProcAddress_v2(const char*, void**, int, cuuint64_t, CUdriverProcAddressQueryResult*);
CUresult cuProfilerStart(void);
CUresult cuProfilerStop(void);

CUresult cuDeviceGet(CUdevice*, int);
CUresult cuDeviceGetCount(int*);
CUresult cuDeviceGetName(char*, int, CUdevice);
CUresult cuDeviceGetUuid(CUuuid*, CUdevice);
CUresult cuDeviceGetUuid_v2(CUuuid*, CUdevice);
CUresult cuDeviceGetAttribute(int*, CUdevice_attribute, CUdevice);
CUresult cuDeviceGetPCIBusId(char*, int, CUdevice);
CUresult cuDeviceTotalMem_v2(size_t*, CUdevice);
CUresult cuDeviceComputeCapability(int*, int*, CUdevice);
CUresult cuDeviceCanAccessPeer(int*, CUdevice, CUdevice);
CUresult cuDevicePrimaryCtxRetain(CUcontext*, CUdevice);
CUresult cuDevicePrimaryCtxRelease_v2(CUdevice);
CUresult cuDevicePrimaryCtxReset_v2(CUdevice);
CUresult cuDevicePrimaryCtxSetFlags_v2(CUdevice, unsigned);
CUresult cuDevicePrimaryCtxGetState(CUdevice, unsigned*, int*);

CUresult cuCtxCreate_v2(CUcontext*, unsigned, CUdevice);
CUresult cuCtxCreate_v4(CUcontext*, CUctxCreateParams*, unsigned, CUdevice);
CUresult cuCtxDestroy_v2(CUcontext);
CUresult cuCtxGetCurrent(CUcontext*);
CUresult cuCtxSetCurrent(CUcontext);
CUresult cuCtxPushCurrent_v2(CUcontext);
CUresult cuCtxPopCurrent_v2(CUcontext*);
CUresult cuCtxGetDevice(CUdevice*);
CUresult cuCtxGetFlags(unsigned*);
CUresult cuCtxSetFlags(unsigned);
CUresult cuCtxGetApiVersion(CUcontext, unsigned*);
CUresult cuCtxGetLimit(size_t*, CUlimit);
CUresult cuCtxSetLimit(CUlimit, size_t);
CUresult cuCtxGetCacheConfig(CUfunc_cache*);
CUresult cuCtxSetCacheConfig(CUfunc_cache);
CUresult cuCtxGetStreamPriorityRange(int*, int*);
CUresult cuCtxEnablePeerAccess(CUcontext, unsigned);
CUresult cuCtxDisablePeerAccess(CUcontext);
CUresult cuCtxSynchronize(void);

CUresult cuModuleLoad(CUmodule*, const char*);
CUresult cuModuleLoadData(CUmodule*, const void*);
CUresult cuModuleLoadDataEx(CUmodule*, const void*, unsigned, CUjit_option*, void**);
CUresult cuModuleLoadFatBinary(CUmodule*, const void*);
CUresult cuModuleUnload(CUmodule);
CUresult cuModuleGetFunction(CUfunction*, CUmodule, const char*);
CUresult cuModuleGetGlobal_v2(CUdeviceptr*, size_t*, CUmodule, const char*);
CUresult cuLibraryLoadData(CUlibrary*, const void*, CUjit_option*, void**, unsigned, CUlibraryOption*, void**, unsigned);
CUresult cuLibraryLoadFromFile(CUlibrary*, const char*, CUjit_option*, void**, unsigned, CUlibraryOption*, void**, unsigned);
CUresult cuLibraryUnload(CUlibrary);
CUresult cuLibraryGetKernel(CUkernel*, CUlibrary, const char*);
CUresult cuLibraryGetModule(CUmodule*, CUlibrary);
CUresult cuLibraryGetGlobal(CUdeviceptr*, size_t*, CUlibrary, const char*);
CUresult cuKernelGetFunction(CUfunction*, CUkernel);
CUresult cuLinkCreate_v2(unsigned, CUjit_option*, void**, CUlinkState*);
CUresult cuLinkAddData_v2(CUlinkState, CUjitInputType, void*, size_t, const char*, unsigned, CUjit_option*, void**);
CUresult cuLinkAddFile_v2(CUlinkState, CUjitInputType, const char*, unsigned, CUjit_option*, void**);
CUresult cuLinkComplete(CUlinkState, void**, size_t*);
CUresult cuLinkDestroy(CUlinkState);

CUresult cuFuncGetAttribute(int*, CUfunction_attribute, CUfunction);
CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute, int);
CUresult cuFuncSetCacheConfig(CUfunction, CUfunc_cache);
__GK_ASYNC(cuLaunchKernel, CUfunction, __GK_SHAPE, CUstream, void**, void**);
__GK_ASYNC(cuLaunchKernelEx, const CUlaunchConfig*, CUfunction, void**, void**);
__GK_ASYNC(cuLaunchCooperativeKernel, CUfunction, __GK_SHAPE, CUstream, void**);
__GK_ASYNC(cuLaunchHostFunc, CUstream, CUhostFn, void*);
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int*, CUfunction, int, size_t);
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int*, CUfunction, int, size_t, unsigned);
CUresult cuOccupancyMaxPotentialBlockSize(int*, int*, CUfunction, CUoccupancyB2DSize, size_t, int);
CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int*, int*, CUfunction, CUoccupancyB2DSize, size_t, int, unsigned);
CUresult cuOccupancyAvailableDynamicSMemPerBlock(size_t*, CUfunction, int, int);

CUresult cuMemAlloc_v2(CUdeviceptr*, size_t);
CUresult cuMemAllocHost_v2(void**, size_t);
CUresult cuMemAllocManaged(CUdeviceptr*, size_t, unsigned);
CUresult cuMemAllocPitch_v2(CUdeviceptr*, size_t*, size_t, size_t, unsigned);
CUresult cuMemHostAlloc(void**, size_t, unsigned);
CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr*, void*, unsigned);
CUresult cuMemHostGetFlags(unsigned*, void*);
CUresult cuMemHostRegister_v2(void*, size_t, unsigned);
CUresult cuMemHostUnregister(void*);
CUresult cuMemFree_v2(CUdeviceptr);
CUresult cuMemFreeHost(void*);
CUresult cuMemGetInfo_v2(size_t*, size_t*);
CUresult cuMemGetAddressRange_v2(CUdeviceptr*, size_t*, CUdeviceptr);
CUresult cuMemAdvise(CUdeviceptr, size_t, CUmem_advise, CUdevice);
CUresult cuMemAdvise_v2(CUdeviceptr, size_t, CUmem_advise, CUmemLocation);
__GK_ASYNC(cuMemPrefetchAsync, CUdeviceptr, size_t, CUdevice, CUstream);
__GK_ASYNC(cuMemPrefetchAsync_v2, CUdeviceptr, size_t, CUmemLocation, unsigned, CUstream);
CUresult cuPointerGetAttribute(void*, CUpointer_attribute, CUdeviceptr);
CUresult cuPointerGetAttributes(unsigned, CUpointer_attribute*, void**, CUdeviceptr);

__GK_ASYNC(cuMemAllocAsync, CUdeviceptr*, size_t, CUstream);
__GK_ASYNC(cuMemAllocFromPoolAsync, CUdeviceptr*, size_t, CUmemoryPool, CUstream);
__GK_ASYNC(cuMemFreeAsync, CUdeviceptr, CUstream);
CUresult cuDeviceGetDefaultMemPool(CUmemoryPool*, CUdevice);
CUresult cuDeviceGetMemPool(CUmemoryPool*, CUdevice);
CUresult cuDeviceSetMemPool(CUdevice, CUmemoryPool);
CUresult cuMemPoolCreate(CUmemoryPool*, const CUmemPoolProps*);
CUresult cuMemPoolDestroy(CUmemoryPool);
CUresult cuMemPoolGetAttribute(CUmemoryPool, CUmemPool_attribute, void*);
CUresult cuMemPoolSetAttribute(CUmemoryPool, CUmemPool_attribute, void*);
CUresult cuMemPoolTrimTo(CUmemoryPool, size_t);

CUresult cuMemAddressReserve(CUdeviceptr*, size_t, size_t, CUdeviceptr, unsigned long long);
CUresult cuMemAddressFree(CUdeviceptr, size_t);
CUresult cuMemCreate(CUmemGenericAllocationHandle*, size_t, const CUmemAllocationProp*, unsigned long long);
CUresult cuMemRelease(CUmemGenericAllocationHandle);
CUresult cuMemMap(CUdeviceptr, size_t, size_t, CUmemGenericAllocationHandle, unsigned long long);
CUresult cuMemUnmap(CUdeviceptr, size_t);
CUresult cuMemSetAccess(CUdeviceptr, size_t, const CUmemAccessDesc*, size_t);
CUresult cuMemGetAllocationGranularity(size_t*, const CUmemAllocationProp*, CUmemAllocationGranularity_flags);

__GK_SYNC(cuMemcpy, CUdeviceptr, CUdeviceptr, size_t);
__GK_SYNC(cuMemcpyPeer, CUdeviceptr, CUcontext, CUdeviceptr, CUcontext, size_t);
__GK_SYNC(cuMemcpyHtoD_v2, CUdeviceptr, const void*, size_t);
__GK_SYNC(cuMemcpyDtoH_v2, void*, CUdeviceptr, size_t);
__GK_SYNC(cuMemcpyDtoD_v2, CUdeviceptr, CUdeviceptr, size_t);
__GK_SYNC(cuMemcpy2D_v2, const CUDA_MEMCPY2D*);
__GK_SYNC(cuMemcpy2DUnaligned_v2, const CUDA_MEMCPY2D*);
__GK_SYNC(cuMemcpy3D_v2, const CUDA_MEMCPY3D*);
__GK_ASYNC(cuMemcpyAsync, CUdeviceptr, CUdeviceptr, size_t, CUstream);
__GK_ASYNC(cuMemcpyPeerAsync, CUdeviceptr, CUcontext, CUdeviceptr, CUcontext, size_t, CUstream);
__GK_ASYNC(cuMemcpyHtoDAsync_v2, CUdeviceptr, const void*, size_t, CUstream);
__GK_ASYNC(cuMemcpyDtoHAsync_v2, void*, CUdeviceptr, size_t, CUstream);
__GK_ASYNC(cuMemcpyDtoDAsync_v2, CUdeviceptr, CUdeviceptr, size_t, CUstream);
__GK_ASYNC(cuMemcpy2DAsync_v2, const CUDA_MEMCPY2D*, CUstream);
__GK_ASYNC(cuMemcpy3DAsync_v2, const CUDA_MEMCPY3D*, CUstream);
__GK_SYNC(cuMemsetD8_v2, CUdeviceptr, unsigned char, size_t);
__GK_SYNC(cuMemsetD16_v2, CUdeviceptr, unsigned short, size_t);
__GK_SYNC(cuMemsetD32_v2, CUdeviceptr, unsigned, size_t);
__GK_SYNC(cuMemsetD2D8_v2, CUdeviceptr, size_t, unsigned char, size_t, size_t);
__GK_SYNC(cuMemsetD2D16_v2, CUdeviceptr, size_t, unsigned short, size_t, size_t);
__GK_SYNC(cuMemsetD2D32_v2, CUdeviceptr, size_t, unsigned, size_t, size_t);
__GK_ASYNC(cuMemsetD8Async, CUdeviceptr, unsigned char, size_t, CUstream);
__GK_ASYNC(cuMemsetD16Async, CUdeviceptr, unsigned short, size_t, CUstream);
__GK_ASYNC(cuMemsetD32Async, CUdeviceptr, unsigned, size_t, CUstream);
__GK_ASYNC(cuMemsetD2D8Async, CUdeviceptr, size_t, unsigned char, size_t, size_t, CUstream);
__GK_ASYNC(cuMemsetD2D16Async, CUdeviceptr, size_t, unsigned short, size_t, size_t, CUstream);
__GK_ASYNC(cuMemsetD2D32Async, CUdeviceptr, size_t, unsigned, size_t, size_t, CUstream);

CUresult cuStreamCreate(CUstream*, unsigned);
CUresult cuStreamCreateWithPriority(CUstream*, unsigned, int);
CUresult cuStreamDestroy_v2(CUstream);
__GK_ASYNC(cuStreamGetCtx, CUstream, CUcontext*);
__GK_ASYNC(cuStreamGetFlags, CUstream, unsigned*);
__GK_ASYNC(cuStreamGetPriority, CUstream, int*);
__GK_ASYNC(cuStreamGetId, CUstream, unsigned long long*);
__GK_ASYNC(cuStreamQuery, CUstream);
__GK_ASYNC(cuStreamSynchronize, CUstream);
__GK_ASYNC(cuStreamWaitEvent, CUstream, CUevent, unsigned);
__GK_ASYNC(cuStreamAddCallback, CUstream, CUstreamCallback, void*, unsigned);
__GK_ASYNC(cuStreamAttachMemAsync, CUstream, CUdeviceptr, size_t, unsigned);
CUresult cuEventCreate(CUevent*, unsigned);
CUresult cuEventDestroy_v2(CUevent);
__GK_ASYNC(cuEventRecord, CUevent, CUstream);
__GK_ASYNC(cuEventRecordWithFlags, CUevent, CUstream, unsigned);
CUresult cuEventQuery(CUevent);
CUresult cuEventSynchronize(CUevent);
CUresult cuEventElapsedTime(float*, CUevent, CUevent);

__GK_ASYNC(cuStreamBeginCapture_v2, CUstream, CUstreamCaptureMode);
__GK_ASYNC(cuStreamEndCapture, CUstream, CUgraph*);
__GK_ASYNC(cuStreamIsCapturing, CUstream, CUstreamCaptureStatus*);
__GK_ASYNC(cuStreamGetCaptureInfo_v2, CUstream, CUstreamCaptureStatus*, cuuint64_t*, CUgraph*, const CUgraphNode**, size_t*);
CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode*);
CUresult cuGraphCreate(CUgraph*, unsigned);
CUresult cuGraphDestroy(CUgraph);
CUresult cuGraphClone(CUgraph*, CUgraph);
CUresult cuGraphDebugDotPrint(CUgraph, const char*, unsigned);
CUresult cuGraphGetNodes(CUgraph, CUgraphNode*, size_t*);
CUresult cuGraphGetRootNodes(CUgraph, CUgraphNode*, size_t*);
CUresult cuGraphGetEdges(CUgraph, CUgraphNode*, CUgraphNode*, size_t*);
CUresult cuGraphAddDependencies(CUgraph, const CUgraphNode*, const CUgraphNode*, size_t);
CUresult cuGraphRemoveDependencies(CUgraph, const CUgraphNode*, const CUgraphNode*, size_t);
CUresult cuGraphAddKernelNode_v2(__GK_NODE, const CUDA_KERNEL_NODE_PARAMS*);
CUresult cuGraphAddMemcpyNode(__GK_NODE, const CUDA_MEMCPY3D*, CUcontext);
CUresult cuGraphAddMemsetNode(__GK_NODE, const CUDA_MEMSET_NODE_PARAMS*, CUcontext);
CUresult cuGraphAddHostNode(__GK_NODE, const CUDA_HOST_NODE_PARAMS*);
CUresult cuGraphAddEmptyNode(__GK_NODE);
CUresult cuGraphAddChildGraphNode(__GK_NODE, CUgraph);
CUresult cuGraphAddEventRecordNode(__GK_NODE, CUevent);
CUresult cuGraphAddEventWaitNode(__GK_NODE, CUevent);
CUresult cuGraphDestroyNode(CUgraphNode);
CUresult cuGraphNodeGetType(CUgraphNode, CUgraphNodeType*);
CUresult cuGraphKernelNodeGetParams_v2(CUgraphNode, CUDA_KERNEL_NODE_PARAMS*);
CUresult cuGraphKernelNodeSetParams_v2(CUgraphNode, const CUDA_KERNEL_NODE_PARAMS*);
CUresult cuGraphInstantiateWithFlags(CUgraphExec*, CUgraph, unsigned long long);
__GK_ASYNC(cuGraphInstantiateWithParams, CUgraphExec*, CUgraph, CUDA_GRAPH_INSTANTIATE_PARAMS*);
__GK_ASYNC(cuGraphLaunch, CUgraphExec, CUstream);
__GK_ASYNC(cuGraphUpload, CUgraphExec, CUstream);
CUresult cuGraphExecDestroy(CUgraphExec);
CUresult cuGraphExecUpdate_v2(CUgraphExec, CUgraph, CUgraphExecUpdateResultInfo*);
CUresult cuGraphExecKernelNodeSetParams_v2(CUgraphExec, CUgraphNode, const CUDA_KERNEL_NODE_PARAMS*);
#ifdef __cplusplus
}

// The forms of CUDA 11 and 13. A program may include this file within `extern "C"`.
extern "C++" {
inline CUresult cuCtxCreate(CUcontext* __c, CUctxCreateParams* __p, unsigned __flags, CUdevice __d) {
    return cuCtxCreate_v4(__c, __p, __flags, __d);
}
inline CUresult cuGraphInstantiate(CUgraphExec* __e, CUgraph __g, CUgraphNode*, char*, size_t) {
    return cuGraphInstantiate(__e, __g, 0);
}
}
#endif

#undef __GK_SYNC
#undef __GK_ASYNC
#undef __GK_SHAPE
#undef __GK_NODE
