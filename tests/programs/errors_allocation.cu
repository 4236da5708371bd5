// Wrong pointers, sizes and flags in allocations.
#include "check.h"

__device__ int variable;

int main() {
    const size_t huge = size_t(1) << 50;
    char *device, *pinned, *managed, *p;
    char* heap = (char*)aligned_alloc(4096, 16384);
    size_t pitch;
    unsigned flags;
    CHECK(cudaMalloc(&device, 4096));
    CHECK(cudaMallocHost(&pinned, 4096));
    CHECK(cudaMallocManaged(&managed, 4096));

    SHOW(cudaMalloc((void**)nullptr, 16));
    p = heap;
    SHOW(cudaMalloc(&p, 0));
    PRINT(p == nullptr);
    SHOW(cudaMalloc(&p, huge));
    SHOW(cudaMalloc(&p, size_t(-1)));
    p = heap;
    SHOW(cudaMallocHost(&p, 0));
    PRINT(p == nullptr);
    SHOW(cudaMallocHost((void**)nullptr, 16));
    SHOW(cudaHostAlloc(&p, 16, 0x100));
    p = heap;
    SHOW(cudaMallocManaged(&p, 0));
    PRINT(p == nullptr);
    SHOW(cudaMallocManaged(&p, 16, 0));
    SHOW(cudaMallocManaged(&p, 16, cudaMemAttachSingle));
    SHOW(cudaMallocPitch(&p, nullptr, 16, 16));
    SHOW(cudaMallocPitch(&p, &pitch, 0, 16));
    PRINT(p == nullptr);
    SHOW(cudaMallocPitch(&p, &pitch, 1 << 20, size_t(1) << 30));
    p = heap;
    SHOW(cudaMallocAsync(&p, 0, 0));
    PRINT(p == nullptr);
    SHOW(cudaMallocAsync(&p, huge, 0));

    SHOW(cudaFree(nullptr));
    SHOW(cudaFree(heap));
    SHOW(cudaFree(device + 16));
    SHOW(cudaFree(pinned));
    SHOW(cudaFreeHost(nullptr));
    SHOW(cudaFreeHost(heap));
    SHOW(cudaFreeHost(device));
    SHOW(cudaFreeHost(managed));
    SHOW(cudaFreeAsync(nullptr, 0));
    SHOW(cudaFreeAsync(heap, 0));
    CHECK(cudaGetSymbolAddress((void**)&p, variable));
    SHOW(cudaFree(p));

    SHOW(cudaHostRegister(nullptr, 4096, 0));
    SHOW(cudaHostRegister(heap, 0, 0));
    SHOW(cudaHostRegister(heap, 4096, 0x100));
    SHOW(cudaHostRegister(pinned, 4096, 0));
    SHOW(cudaHostUnregister(heap));
    SHOW(cudaHostGetDevicePointer(&p, heap, 0));
    SHOW(cudaHostGetFlags(&flags, heap));
    SHOW(cudaHostRegister(heap, 8192, 0));
    SHOW(cudaHostRegister(heap, 8192, 0));
    SHOW(cudaHostRegister(heap + 4096, 8192, 0));
    SHOW(cudaHostGetDevicePointer(&p, heap, 1));
    SHOW(cudaFreeHost(heap));
    SHOW(cudaHostUnregister(heap + 16));
    SHOW(cudaHostUnregister(heap));
    SHOW(cudaHostUnregister(heap));
    SHOW(cudaHostUnregister(pinned));
    SHOW(cudaHostGetDevicePointer(&p, device, 0));

    SHOW(cudaFree(device));
    SHOW(cudaFree(device));
    SHOW(cudaFreeHost(pinned));
    SHOW(cudaFreeHost(pinned));
    SHOW(cudaFree(managed));
    SHOW(cudaDeviceSynchronize());
}
