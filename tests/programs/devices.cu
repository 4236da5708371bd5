// Properties and attributes agree with each other and with what kernels see.
#include "check.h"
#include <cstring>

__global__ void architecture(int* out) {
#ifdef __CUDA_ARCH__
    out[0] = __CUDA_ARCH__;
#endif
    out[1] = warpSize;
}

int attribute(cudaDeviceAttr which) {
    int value = -1;
    CHECK(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

int main() {
    int count, device, runtime, driver, least, greatest;
    CHECK(cudaGetDeviceCount(&count));
    CHECK(cudaGetDevice(&device));
    CHECK(cudaRuntimeGetVersion(&runtime));
    CHECK(cudaDriverGetVersion(&driver));
    PRINT(count >= 1 && device == 0);
    PRINT(runtime == CUDART_VERSION && driver >= runtime);

    cudaDeviceProp p;
    CHECK(cudaGetDeviceProperties(&p, 0));
    PRINT(strlen(p.name) > 0);
    PRINT(p.warpSize);
    PRINT(p.totalConstMem);
    PRINT(p.maxGridSize[0]);
    PRINT(p.maxGridSize[1]);
    PRINT(p.unifiedAddressing);
    PRINT(p.major >= 8 && p.multiProcessorCount > 0 && p.maxThreadsPerMultiProcessor >= p.maxThreadsPerBlock);
    PRINT(p.sharedMemPerBlock <= p.sharedMemPerBlockOptin && p.sharedMemPerBlockOptin <= p.sharedMemPerMultiprocessor);
    PRINT(p.sharedMemPerBlockOptin >= 64 * 1024);
#define AGREES(field, name) if ((long long)p.field != attribute(cudaDevAttr##name)) puts(#field " differs from its attribute")
    AGREES(maxThreadsPerBlock, MaxThreadsPerBlock);
    AGREES(maxThreadsDim[2], MaxBlockDimZ);
    AGREES(maxGridSize[2], MaxGridDimZ);
    AGREES(sharedMemPerBlock, MaxSharedMemoryPerBlock);
    AGREES(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin);
    AGREES(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor);
    AGREES(regsPerBlock, MaxRegistersPerBlock);
    AGREES(memPitch, MaxPitch);
    AGREES(major, ComputeCapabilityMajor);
    AGREES(minor, ComputeCapabilityMinor);
    AGREES(multiProcessorCount, MultiProcessorCount);
    AGREES(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor);
    AGREES(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor);
    AGREES(l2CacheSize, L2CacheSize);
    AGREES(textureAlignment, TextureAlignment);
    AGREES(texturePitchAlignment, TexturePitchAlignment);
    AGREES(maxTexture2D[1], MaxTexture2DHeight);
    AGREES(maxTexture3D[2], MaxTexture3DDepth);
    AGREES(maxSurface2D[0], MaxSurface2DWidth);
    AGREES(integrated, Integrated);
    AGREES(canMapHostMemory, CanMapHostMemory);
    AGREES(managedMemory, ManagedMemory);
    AGREES(concurrentManagedAccess, ConcurrentManagedAccess);
    AGREES(cooperativeLaunch, CooperativeLaunch);
    AGREES(memoryPoolsSupported, MemoryPoolsSupported);
    AGREES(hostRegisterSupported, HostRegisterSupported);
    AGREES(pciBusID, PciBusId);
    PRINT(attribute(cudaDevAttrClockRate) > 0 && attribute(cudaDevAttrComputeMode) == cudaComputeModeDefault);

    cudaDeviceProp wanted = {};
    wanted.major = 7;
    CHECK(cudaChooseDevice(&device, &wanted));
    PRINT(device >= 0 && device < count);
    CHECK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    PRINT(least == 0 && greatest <= least);

    unsigned flags;
    CHECK(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    CHECK(cudaGetDeviceFlags(&flags));
    PRINT(flags);
    size_t free, total, limit;
    CHECK(cudaMemGetInfo(&free, &total));
    PRINT(free > 0 && free <= total && total == p.totalGlobalMem);
    CHECK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
    CHECK(cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize));
    PRINT(limit);
    CHECK(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
    CHECK(cudaDeviceGetLimit(&limit, cudaLimitStackSize));
    PRINT(limit);
    CHECK(cudaDeviceSetCacheConfig(cudaFuncCachePreferShared));

    int *out, seen[2];
    CHECK(cudaMalloc(&out, sizeof seen));
    architecture<<<1, 1>>>(out);
    CHECK(cudaMemcpy(seen, out, sizeof seen, cudaMemcpyDeviceToHost));
    PRINT(seen[0] <= p.major * 100 + p.minor * 10);
    PRINT(seen[1]);
}
