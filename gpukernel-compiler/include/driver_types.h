// The types of the runtime API, for host code.
#pragma once
#define __DRIVER_TYPES_H__

#include <gpukernel/host/api.h>
#include <gpukernel/host/errors.h>
#include <gpukernel/host/properties.h>
#include <vector_types.h>

__GK_HANDLE(cudaStream_t, CUstream_st)
__GK_HANDLE(cudaEvent_t, CUevent_st)
__GK_HANDLE(cudaGraph_t, CUgraph_st)
__GK_HANDLE(cudaGraphNode_t, CUgraphNode_st)
__GK_HANDLE(cudaGraphExec_t, CUgraphExec_st)
__GK_HANDLE(cudaMemPool_t, CUmemPoolHandle_st)
__GK_HANDLE(cudaFunction_t, CUfunc_st)
__GK_HANDLE(cudaKernel_t, CUkern_st)
__GK_HANDLE(cudaArray_t, cudaArray)
__GK_HANDLE(cudaMipmappedArray_t, cudaMipmappedArray)
__GK_HANDLE(cudaGraphicsResource_t, cudaGraphicsResource)
typedef const struct cudaArray* cudaArray_const_t;
typedef const struct cudaMipmappedArray* cudaMipmappedArray_const_t;

__GK_ENUM(cudaMemcpyKind) {
    cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice,
    cudaMemcpyDefault,
};
__GK_ENUM(cudaMemoryType) {
    cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice, cudaMemoryTypeManaged,
};
__GK_ENUM(cudaMemoryAdvise) {
    cudaMemAdviseSetReadMostly = 1, cudaMemAdviseUnsetReadMostly, cudaMemAdviseSetPreferredLocation,
    cudaMemAdviseUnsetPreferredLocation, cudaMemAdviseSetAccessedBy, cudaMemAdviseUnsetAccessedBy,
};
__GK_ENUM(cudaMemLocationType) {
    cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice, cudaMemLocationTypeHost, cudaMemLocationTypeHostNuma,
    cudaMemLocationTypeHostNumaCurrent,
};
__GK_ENUM(cudaMemPoolAttr) {
    cudaMemPoolReuseFollowEventDependencies = 1, cudaMemPoolReuseAllowOpportunistic,
    cudaMemPoolReuseAllowInternalDependencies,
    cudaMemPoolAttrReleaseThreshold, cudaMemPoolAttrReservedMemCurrent, cudaMemPoolAttrReservedMemHigh,
    cudaMemPoolAttrUsedMemCurrent, cudaMemPoolAttrUsedMemHigh,
};
__GK_ENUM(cudaMemRangeAttribute) {
    cudaMemRangeAttributeReadMostly = 1, cudaMemRangeAttributePreferredLocation, cudaMemRangeAttributeAccessedBy,
    cudaMemRangeAttributeLastPrefetchLocation,
};
__GK_ENUM(cudaMemAccessFlags) {
    cudaMemAccessFlagsProtNone, cudaMemAccessFlagsProtRead, cudaMemAccessFlagsProtReadWrite = 3,
};
__GK_ENUM(cudaMemAllocationType) {
    cudaMemAllocationTypeInvalid, cudaMemAllocationTypePinned, cudaMemAllocationTypeMax = 0x7fffffff,
};
__GK_ENUM(cudaMemAllocationHandleType) {
    cudaMemHandleTypeNone, cudaMemHandleTypePosixFileDescriptor, cudaMemHandleTypeWin32,
    cudaMemHandleTypeWin32Kmt = 4, cudaMemHandleTypeFabric = 8,
};
__GK_ENUM(cudaComputeMode) {
    cudaComputeModeDefault, cudaComputeModeExclusive, cudaComputeModeProhibited,
    cudaComputeModeExclusiveProcess,
};
__GK_ENUM(cudaFuncCache) {
    cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1, cudaFuncCachePreferEqual,
};
__GK_ENUM(cudaSharedMemConfig) {
    cudaSharedMemBankSizeDefault, cudaSharedMemBankSizeFourByte, cudaSharedMemBankSizeEightByte,
};
__GK_ENUM(cudaSharedCarveout) {
    cudaSharedmemCarveoutDefault = -1, cudaSharedmemCarveoutMaxL1 = 0, cudaSharedmemCarveoutMaxShared = 100,
};
__GK_ENUM(cudaFuncAttribute) {
    cudaFuncAttributeMaxDynamicSharedMemorySize = 8, cudaFuncAttributePreferredSharedMemoryCarveout,
    cudaFuncAttributeClusterDimMustBeSet, cudaFuncAttributeRequiredClusterWidth, cudaFuncAttributeRequiredClusterHeight,
    cudaFuncAttributeRequiredClusterDepth, cudaFuncAttributeNonPortableClusterSizeAllowed,
    cudaFuncAttributeClusterSchedulingPolicyPreference, cudaFuncAttributeMax,
};
__GK_ENUM(cudaLimit) {
    cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize, cudaLimitDevRuntimeSyncDepth,
    cudaLimitDevRuntimePendingLaunchCount, cudaLimitMaxL2FetchGranularity, cudaLimitPersistingL2CacheSize,
};
__GK_ENUM(cudaStreamCaptureMode) {
    cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal, cudaStreamCaptureModeRelaxed,
};
__GK_ENUM(cudaStreamCaptureStatus) {
    cudaStreamCaptureStatusNone, cudaStreamCaptureStatusActive, cudaStreamCaptureStatusInvalidated,
};
__GK_ENUM(cudaGraphExecUpdateResult) {
    cudaGraphExecUpdateSuccess, cudaGraphExecUpdateError, cudaGraphExecUpdateErrorTopologyChanged,
    cudaGraphExecUpdateErrorNodeTypeChanged, cudaGraphExecUpdateErrorFunctionChanged,
    cudaGraphExecUpdateErrorParametersChanged, cudaGraphExecUpdateErrorNotSupported,
    cudaGraphExecUpdateErrorUnsupportedFunctionChange, cudaGraphExecUpdateErrorAttributesChanged,
};
__GK_ENUM(cudaGraphNodeType) {
    cudaGraphNodeTypeKernel, cudaGraphNodeTypeMemcpy, cudaGraphNodeTypeMemset, cudaGraphNodeTypeHost,
    cudaGraphNodeTypeGraph, cudaGraphNodeTypeEmpty, cudaGraphNodeTypeWaitEvent, cudaGraphNodeTypeEventRecord,
    cudaGraphNodeTypeExtSemaphoreSignal, cudaGraphNodeTypeExtSemaphoreWait, cudaGraphNodeTypeMemAlloc,
    cudaGraphNodeTypeMemFree, cudaGraphNodeTypeConditional = 13, cudaGraphNodeTypeCount,
};
__GK_ENUM(cudaGraphInstantiateFlags) {
    cudaGraphInstantiateFlagAutoFreeOnLaunch = 1, cudaGraphInstantiateFlagUpload,
    cudaGraphInstantiateFlagDeviceLaunch = 4, cudaGraphInstantiateFlagUseNodePriority = 8,
};
__GK_ENUM(cudaRoundMode) {
    cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf,
};
__GK_ENUM(cudaAccessProperty) {
    cudaAccessPropertyNormal, cudaAccessPropertyStreaming, cudaAccessPropertyPersisting,
};
__GK_ENUM(cudaGraphicsRegisterFlags) {
    cudaGraphicsRegisterFlagsNone, cudaGraphicsRegisterFlagsReadOnly, cudaGraphicsRegisterFlagsWriteDiscard,
    cudaGraphicsRegisterFlagsSurfaceLoadStore = 4, cudaGraphicsRegisterFlagsTextureGather = 8,
};
__GK_ENUM(cudaGraphicsMapFlags) {
    cudaGraphicsMapFlagsNone, cudaGraphicsMapFlagsReadOnly, cudaGraphicsMapFlagsWriteDiscard,
};
__GK_ENUM(cudaLaunchAttributeID) {
    cudaLaunchAttributeIgnore, cudaLaunchAttributeAccessPolicyWindow, cudaLaunchAttributeCooperative,
    cudaLaunchAttributeSynchronizationPolicy, cudaLaunchAttributeClusterDimension,
    cudaLaunchAttributeClusterSchedulingPolicyPreference, cudaLaunchAttributeProgrammaticStreamSerialization,
    cudaLaunchAttributeProgrammaticEvent, cudaLaunchAttributePriority, cudaLaunchAttributeMemSyncDomainMap,
    cudaLaunchAttributeMemSyncDomain, cudaLaunchAttributeLaunchCompletionEvent = 12,
    cudaLaunchAttributeDeviceUpdatableKernelNode, cudaLaunchAttributePreferredSharedMemoryCarveout,
};
__GK_ENUM(cudaSynchronizationPolicy) {
    cudaSyncPolicyAuto = 1, cudaSyncPolicySpin, cudaSyncPolicyYield, cudaSyncPolicyBlockingSync,
};
__GK_ENUM(cudaClusterSchedulingPolicy) {
    cudaClusterSchedulingPolicyDefault, cudaClusterSchedulingPolicySpread, cudaClusterSchedulingPolicyLoadBalancing,
};
__GK_ENUM(cudaLaunchMemSyncDomain) {
    cudaLaunchMemSyncDomainDefault, cudaLaunchMemSyncDomainRemote,
};
__GK_ENUM(cudaGraphMemAttributeType) {
    cudaGraphMemAttrUsedMemCurrent, cudaGraphMemAttrUsedMemHigh, cudaGraphMemAttrReservedMemCurrent,
    cudaGraphMemAttrReservedMemHigh,
};
__GK_ENUM(cudaGetDriverEntryPointFlags) {
    cudaEnableDefault, cudaEnableLegacyStream, cudaEnablePerThreadDefaultStream,
};
__GK_ENUM(cudaDriverEntryPointQueryResult) {
    cudaDriverEntryPointSuccess, cudaDriverEntryPointSymbolNotFound, cudaDriverEntryPointVersionNotSufficent,
};
__GK_ENUM(cudaDeviceP2PAttr) {
    cudaDevP2PAttrPerformanceRank = 1, cudaDevP2PAttrAccessSupported, cudaDevP2PAttrNativeAtomicSupported,
    cudaDevP2PAttrCudaArrayAccessSupported,
};

#define cudaHostAllocDefault 0
#define cudaHostAllocPortable 1
#define cudaHostAllocMapped 2
#define cudaHostAllocWriteCombined 4
#define cudaHostRegisterDefault 0
#define cudaHostRegisterPortable 1
#define cudaHostRegisterMapped 2
#define cudaHostRegisterIoMemory 4
#define cudaHostRegisterReadOnly 8
#define cudaStreamDefault 0
#define cudaStreamNonBlocking 1
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
#define cudaStreamAttrID cudaLaunchAttributeID
#define cudaStreamAttributeAccessPolicyWindow cudaLaunchAttributeAccessPolicyWindow
#define cudaStreamAttributeSynchronizationPolicy cudaLaunchAttributeSynchronizationPolicy
#define cudaStreamAttributePriority cudaLaunchAttributePriority
#define cudaEventDefault 0
#define cudaEventBlockingSync 1
#define cudaEventDisableTiming 2
#define cudaEventInterprocess 4
#define cudaEventRecordDefault 0
#define cudaEventRecordExternal 1
#define cudaEventWaitDefault 0
#define cudaEventWaitExternal 1
#define cudaDeviceScheduleAuto 0
#define cudaDeviceScheduleSpin 1
#define cudaDeviceScheduleYield 2
#define cudaDeviceScheduleBlockingSync 4
#define cudaDeviceBlockingSync 4
#define cudaDeviceScheduleMask 7
#define cudaDeviceMapHost 8
#define cudaDeviceLmemResizeToMax 16
#define cudaDeviceSyncMemops 0x80
#define cudaDeviceMask 0xff
#define cudaInitDeviceFlagsAreValid 1
#define cudaPeerAccessDefault 0
#define cudaArrayDefault 0
#define cudaArrayLayered 1
#define cudaArraySurfaceLoadStore 2
#define cudaArrayCubemap 4
#define cudaArrayTextureGather 8
#define cudaMemAttachGlobal 1
#define cudaMemAttachHost 2
#define cudaMemAttachSingle 4
#define cudaOccupancyDefault 0
#define cudaOccupancyDisableCachingOverride 1
#define cudaIpcMemLazyEnablePeerAccess 1
#define CUDA_IPC_HANDLE_SIZE 64
#define cudaCpuDeviceId (-1)
#define cudaInvalidDeviceId (-2)

typedef void (*cudaHostFn_t)(void*);
typedef void (*cudaStreamCallback_t)(cudaStream_t, cudaError_t, void*);
__GK_STRUCT(cudaIpcMemHandle_t) { char reserved[64]; };
__GK_STRUCT(cudaIpcEventHandle_t) { char reserved[64]; };
__GK_STRUCT(cudaMemPoolPtrExportData) { unsigned char reserved[64]; };
__GK_STRUCT(cudaMemLocation) { cudaMemLocationType type; int id; };
__GK_STRUCT(cudaMemAccessDesc) { cudaMemLocation location; cudaMemAccessFlags flags; };
__GK_STRUCT(cudaGraphExecUpdateResultInfo) { cudaGraphExecUpdateResult result; cudaGraphNode_t errorNode, errorFromNode; };
__GK_STRUCT(cudaPointerAttributes) { cudaMemoryType type; int device; void *devicePointer, *hostPointer; };
__GK_STRUCT(cudaPitchedPtr) { void* ptr; size_t pitch, xsize, ysize; };
__GK_STRUCT(cudaExtent) { size_t width, height, depth; };
__GK_STRUCT(cudaPos) { size_t x, y, z; };
__GK_STRUCT(cudaHostNodeParams) { cudaHostFn_t fn; void* userData; };
__GK_STRUCT(cudaMemsetParams) { void* dst; size_t pitch; unsigned value, elementSize; size_t width, height; };
__GK_STRUCT(cudaKernelNodeParams) { void* func; dim3 gridDim, blockDim; unsigned sharedMemBytes; void **kernelParams, **extra; };
__GK_STRUCT(cudaAccessPolicyWindow) { void* base_ptr; size_t num_bytes; float hitRatio; cudaAccessProperty hitProp, missProp; };

__GK_STRUCT(cudaMemPoolProps) {
    cudaMemAllocationType allocType;
    cudaMemAllocationHandleType handleTypes;
    cudaMemLocation location;
    void* win32SecurityAttributes;
    size_t maxSize;
    unsigned short usage;
    unsigned char reserved[54];
};

__GK_STRUCT(cudaMemAllocNodeParams) {
    cudaMemPoolProps poolProps;
    const cudaMemAccessDesc* accessDescs;
    size_t accessDescCount, bytesize;
    void* dptr;
};

__GK_STRUCT(cudaMemcpy3DParms) {
    cudaArray_t srcArray; cudaPos srcPos; cudaPitchedPtr srcPtr;
    cudaArray_t dstArray; cudaPos dstPos; cudaPitchedPtr dstPtr;
    cudaExtent extent; cudaMemcpyKind kind;
};

__GK_STRUCT(cudaMemcpy3DPeerParms) {
    cudaArray_t srcArray; cudaPos srcPos; cudaPitchedPtr srcPtr; int srcDevice;
    cudaArray_t dstArray; cudaPos dstPos; cudaPitchedPtr dstPtr; int dstDevice;
    cudaExtent extent;
};

__GK_UNION(cudaLaunchAttributeValue) {
    char pad[64];
    cudaAccessPolicyWindow accessPolicyWindow;
    int cooperative, programmaticStreamSerializationAllowed, priority;
    cudaSynchronizationPolicy syncPolicy;
    struct { unsigned x, y, z; } clusterDim;
    cudaClusterSchedulingPolicy clusterSchedulingPolicyPreference;
    struct { cudaEvent_t event; int flags, triggerAtBlockStart; } programmaticEvent;
    struct { cudaEvent_t event; int flags; } launchCompletionEvent;
    cudaLaunchMemSyncDomain memSyncDomain;
    unsigned sharedMemCarveout;
};
#define cudaStreamAttrValue cudaLaunchAttributeValue
__GK_STRUCT(cudaLaunchAttribute) { cudaLaunchAttributeID id; char pad[4]; cudaLaunchAttributeValue val; };

__GK_STRUCT(cudaLaunchConfig_t) {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
    cudaLaunchAttribute* attrs;
    unsigned numAttrs;
};

__GK_STRUCT(cudaFuncAttributes) {
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA, maxDynamicSharedSizeBytes,
        preferredShmemCarveout, clusterDimMustBeSet, requiredClusterWidth, requiredClusterHeight, requiredClusterDepth,
        clusterSchedulingPolicyPreference, nonPortableClusterSizeAllowed, reserved[16];
};
