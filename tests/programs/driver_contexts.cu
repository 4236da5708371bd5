// The driver API's contexts, memory, streams and events, with their errors.
// nvcc: -lcuda
#include <string.h>
#include <thread>
#include "check_driver.h"

static CUdevice device;

static CUcontext current() {
    CUcontext context;
    CHECK_CU(cuCtxGetCurrent(&context));
    return context;
}

static void devices() {
    int count, value;
    CUdeviceptr p;
    SHOW_CU(cuDeviceGetCount(&count));
    SHOW_CU(cuMemAlloc(&p, 4));
    SHOW_CU(cuDriverGetVersion(&value));
    SHOW_CU(cuInit(1));
    SHOW_CU(cuInit(0));
    CHECK_CU(cuDeviceGetCount(&count));
    SHOW_CU(cuDeviceGet(&device, count));
    SHOW_CU(cuDeviceGet(nullptr, 0));
    CHECK_CU(cuDeviceGet(&device, 0));
    CHECK_CU(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_WARP_SIZE, device));
    PRINT(value);
    SHOW_CU(cuDeviceGetAttribute(&value, (CUdevice_attribute)0, device));
    SHOW_CU(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_WARP_SIZE, count));
    char name[8] = "xxxxxxx";
    CHECK_CU(cuDeviceGetName(name, 4, device));
    PRINT(strlen(name));
    const char* text = "";
    SHOW_CU(cuGetErrorString((CUresult)77, &text));
    PRINT(text == nullptr);
    for (int code : {2, 101, 200, 209, 218, 301, 400, 500, 700, 701, 709, 719, 801, 900, 910})
        printf("%d is %s\n", code, driver_error_name((CUresult)code));
    void* function;
    CUdriverProcAddressQueryResult found;
    CHECK_CU(cuGetProcAddress("cuMemAlloc", &function, 12000, CU_GET_PROC_ADDRESS_DEFAULT, &found));
    SHOW_CU(((decltype(&cuMemAlloc))function)(&p, 4));
    SHOW_CU(cuGetProcAddress("cuNothing", &function, 12000, CU_GET_PROC_ADDRESS_DEFAULT, &found));
    PRINT(found);
}

static void contexts() {
    CUcontext primary, again, made, popped;
    CUdevice which;
    CUdeviceptr p;
    unsigned flags;
    int active;
    PRINT(current() == nullptr);
    SHOW_CU(cuCtxGetDevice(&which));
    SHOW_CU(cuCtxSynchronize());
    SHOW_CU(cuCtxPopCurrent(&popped));
    SHOW_CU(cuDevicePrimaryCtxRelease(device));
    CHECK_CU(cuDevicePrimaryCtxGetState(device, &flags, &active));
    PRINT(active);
    CHECK_CU(cuDevicePrimaryCtxRetain(&primary, device));
    CHECK_CU(cuDevicePrimaryCtxRetain(&again, device));
    CHECK_CU(cuDevicePrimaryCtxRelease(device));
    CHECK_CU(cuDevicePrimaryCtxGetState(device, &flags, &active));
    PRINT(active);
    PRINT(primary == again);
    PRINT(current() == nullptr);
    CHECK_CU(cuCtxSetCurrent(primary));
    CHECK_CU(cuCtxCreate(&made, nullptr, CU_CTX_SCHED_BLOCKING_SYNC, device));
    PRINT(current() == made);
    CHECK_CU(cuCtxGetFlags(&flags));
    PRINT(flags & CU_CTX_SCHED_MASK);
    CHECK_CU(cuMemAlloc(&p, 64));
    std::thread([&] {
        PRINT(current() == nullptr);
        CHECK_CU(cuCtxPushCurrent(made));
        SHOW_CU(cuMemsetD8(p, 1, 64));
        CHECK_CU(cuCtxPopCurrent(nullptr));
        CHECK(cudaFree(nullptr));
        PRINT(current() == primary);
    }).join();
    CHECK_CU(cuCtxPopCurrent(&popped));
    PRINT(popped == made && current() == primary);
    SHOW_CU(cuCtxPushCurrent(nullptr));
    CHECK_CU(cuCtxPushCurrent(made));
    SHOW_CU(cuCtxDestroy(made));
    PRINT(current() == primary);
    SHOW_CU(cuMemFree(p));
    SHOW_CU(cuCtxDestroy(nullptr));
    SHOW_CU(cuCtxDestroy(primary));
    SHOW_CU(cuCtxCreate(&made, nullptr, 0, 99));
    size_t limit;
    CHECK_CU(cuCtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, 16 << 20));
    CHECK_CU(cuCtxGetLimit(&limit, CU_LIMIT_MALLOC_HEAP_SIZE));
    PRINT(limit);
}

static void dump(const char* what, CUdeviceptr p) {
    unsigned char bytes[48];
    CHECK_CU(cuMemcpyDtoH(bytes, p, sizeof bytes));
    printf("%s: ", what);
    for (unsigned char byte : bytes) printf("%02x", byte);
    printf("\n");
}

static void memory() {
    CUdeviceptr a, b, base;
    size_t size;
    SHOW_CU(cuMemAlloc(&a, 0));
    SHOW_CU(cuMemAlloc(&a, size_t(1) << 50));
    CHECK_CU(cuMemAlloc(&a, 512));
    CHECK_CU(cuMemAlloc(&b, 512));
    CHECK_CU(cuMemGetAddressRange(&base, &size, a + 100));
    PRINT(base == a && size == 512);
    SHOW_CU(cuMemGetAddressRange(&base, &size, 4096));
    CHECK_CU(cuMemsetD32(a, 0x04030201, 128));
    CHECK_CU(cuMemsetD16(a + 6, 0xbbaa, 3));
    CHECK_CU(cuMemsetD8(a + 13, 0xcc, 2));
    CHECK_CU(cuMemsetD2D16(a + 16, 8, 0xeedd, 2, 3));
    dump("filled", a);
    SHOW_CU(cuMemsetD32(a + 2, 0, 1));
    SHOW_CU(cuMemsetD8(a, 0, 513));
    unsigned char host[1024];
    for (int i = 0; i < 1024; i++) host[i] = i;
    SHOW_CU(cuMemcpyHtoD(b, host, 1024));
    SHOW_CU(cuMemcpyHtoD(0, host, 0));
    SHOW_CU(cuMemcpyHtoD(0, host, 4));
    SHOW_CU(cuMemcpyDtoH(nullptr, a, 4));
    CHECK_CU(cuMemcpyHtoD(b, host, 512));
    CHECK_CU(cuMemcpyDtoD(b + 4, a + 6, 5));
    CHECK_CU(cuMemcpy(b + 20, (CUdeviceptr)(host + 200), 3));
    dump("copied", b);

    CUDA_MEMCPY2D flat = {};
    flat.srcMemoryType = CU_MEMORYTYPE_HOST, flat.srcHost = host, flat.srcPitch = 16, flat.srcXInBytes = 1, flat.srcY = 2;
    flat.dstMemoryType = CU_MEMORYTYPE_DEVICE, flat.dstDevice = a, flat.dstPitch = 8, flat.dstXInBytes = 2, flat.dstY = 1;
    flat.WidthInBytes = 3, flat.Height = 4;
    CHECK_CU(cuMemsetD8(a, 0, 512));
    CHECK_CU(cuMemcpy2D(&flat));
    dump("2D", a);
    flat.WidthInBytes = 9;
    SHOW_CU(cuMemcpy2D(&flat));
    CUDA_MEMCPY3D deep = {};
    deep.srcMemoryType = CU_MEMORYTYPE_DEVICE, deep.srcDevice = b, deep.srcPitch = 8, deep.srcHeight = 4, deep.srcZ = 1;
    deep.dstMemoryType = CU_MEMORYTYPE_UNIFIED, deep.dstDevice = a, deep.dstPitch = 4, deep.dstHeight = 3, deep.dstY = 1;
    deep.WidthInBytes = 2, deep.Height = 2, deep.Depth = 3;
    CHECK_CU(cuMemsetD8(a, 0, 512));
    CHECK_CU(cuMemcpy3D(&deep));
    dump("3D", a);

    CUdeviceptr managed, pitched, mapped;
    void* pinned;
    CHECK_CU(cuMemAllocManaged(&managed, 64, CU_MEM_ATTACH_GLOBAL));
    CHECK_CU(cuMemHostAlloc(&pinned, 64, CU_MEMHOSTALLOC_DEVICEMAP));
    CHECK_CU(cuMemHostGetDevicePointer(&mapped, pinned, 0));
    CHECK_CU(cuMemAllocPitch(&pitched, &size, 100, 3, 4));
    PRINT(size >= 100 && size % 16 == 0);
    SHOW_CU(cuMemAllocPitch(&base, &size, 100, 3, 5));
    for (CUdeviceptr p : {a + 8, managed + 8, mapped + 8, (CUdeviceptr)host}) {
        unsigned type = 9, is_managed = 0;
        SHOW_CU(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, p));
        CUpointer_attribute wanted[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED};
        void* answers[] = {&type, &is_managed};
        CHECK_CU(cuPointerGetAttributes(2, wanted, answers, p));
        printf("type %u, managed %u\n", type, is_managed);
    }
    SHOW_CU(cuMemFree(a + 8));
    SHOW_CU(cuMemFree(0));
    SHOW_CU(cuMemFreeHost(host));
    for (CUdeviceptr p : {a, b, managed, pitched}) CHECK_CU(cuMemFree(p));
    CHECK_CU(cuMemFreeHost(pinned));
    SHOW_CU(cuMemFree(a));
}

static void streams() {
    CUstream first, second;
    CUevent start, done, untimed;
    CUcontext owner;
    CUmemoryPool pool;
    CUdeviceptr p, none;
    unsigned flags, *pinned;
    float elapsed;
    SHOW_CU(cuStreamCreate(&first, 2));
    CHECK_CU(cuStreamCreate(&first, CU_STREAM_NON_BLOCKING));
    CHECK_CU(cuStreamCreateWithPriority(&second, CU_STREAM_DEFAULT, 0));
    CHECK_CU(cuStreamGetFlags(first, &flags));
    CHECK_CU(cuStreamGetCtx(first, &owner));
    PRINT(flags == CU_STREAM_NON_BLOCKING && owner == current());
    CHECK_CU(cuEventCreate(&start, CU_EVENT_DEFAULT));
    CHECK_CU(cuEventCreate(&done, CU_EVENT_BLOCKING_SYNC));
    CHECK_CU(cuEventCreate(&untimed, CU_EVENT_DISABLE_TIMING));
    SHOW_CU(cuEventElapsedTime(&elapsed, start, done));
    CHECK_CU(cuMemAllocHost((void**)&pinned, 8));
    CHECK_CU(cuDeviceGetDefaultMemPool(&pool, device));
    cuuint64_t threshold = 1 << 20, kept = 0;
    CHECK_CU(cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &threshold));
    CHECK_CU(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &kept));
    PRINT(kept);
    SHOW_CU(cuMemAllocAsync(&none, 0, first));
    PRINT(none);
    SHOW_CU(cuMemFreeAsync(0, first));
    CHECK_CU(cuEventRecord(start, first));
    CHECK_CU(cuMemAllocFromPoolAsync(&p, 1 << 20, pool, first));
    CHECK_CU(cuMemsetD32Async(p, 20, 1 << 18, first));
    CHECK_CU(cuEventRecord(untimed, first));
    CHECK_CU(cuStreamWaitEvent(second, untimed, 0));
    CHECK_CU(cuMemcpyDtoHAsync(pinned, p + 4000, 4, second));
    CHECK_CU(cuLaunchHostFunc(second, [](void* value) { *(unsigned*)value *= 2; }, pinned));
    CHECK_CU(cuStreamAddCallback(second, [](CUstream, CUresult status, void* value) { *(unsigned*)value += 2 + status; }, pinned, 0));
    CHECK_CU(cuMemFreeAsync(p, second));
    CHECK_CU(cuEventRecord(done, second));
    CHECK_CU(cuEventSynchronize(done));
    PRINT(*pinned);
    SHOW_CU(cuEventQuery(done));
    SHOW_CU(cuEventElapsedTime(&elapsed, start, done));
    SHOW_CU(cuEventElapsedTime(&elapsed, start, untimed));
    SHOW_CU(cuEventRecord(nullptr, first));
    SHOW_CU(cuStreamSynchronize(second));
    SHOW_CU(cuStreamQuery(second));
    SHOW_CU(cuStreamSynchronize(CU_STREAM_PER_THREAD));
    SHOW_CU(cuStreamDestroy(nullptr));
    for (CUevent event : {start, done, untimed}) CHECK_CU(cuEventDestroy(event));
    for (CUstream stream : {first, second}) CHECK_CU(cuStreamDestroy(stream));
}

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    devices();
    contexts();
    memory();
    streams();
}
