// Wrong pointers, sizes, pitches and kinds in copies and memsets.
#include "check.h"

__device__ int table[16];
int on_host[16];

int main() {
    const auto HtoD = cudaMemcpyHostToDevice, DtoH = cudaMemcpyDeviceToHost, DtoD = cudaMemcpyDeviceToDevice,
               HtoH = cudaMemcpyHostToHost;
    static char host[16384], other[16384];
    char *a, *b, *pinned, *freed;
    CHECK(cudaMalloc(&a, 4096));
    CHECK(cudaMalloc(&b, 4096));
    CHECK(cudaMallocHost(&pinned, 4096));
    CHECK(cudaMalloc(&freed, 8 << 20));
    CHECK(cudaFree(freed));

    SHOW(cudaMemcpy(nullptr, nullptr, 0, HtoD));
    SHOW(cudaMemcpy(nullptr, host, 16, HtoD));
    SHOW(cudaMemcpy(a, nullptr, 16, HtoD));
    SHOW(cudaMemcpy(nullptr, a, 16, DtoH));
    SHOW(cudaMemcpy(a, host, 4097, HtoD));
    SHOW(cudaMemcpy(a + 4000, host, 96, HtoD));
    SHOW(cudaMemcpy(a + 4000, host, 97, HtoD));
    SHOW(cudaMemcpy(host, a + 1, 4096, DtoH));
    SHOW(cudaMemcpy(a, b + 1, 4096, DtoD));
    SHOW(cudaMemcpy(a, host, size_t(-1), HtoD));
    SHOW(cudaMemcpy(freed, host, 16, HtoD));
    SHOW(cudaMemcpy(a, host, 16, (cudaMemcpyKind)7));
    SHOW(cudaMemcpy(a, host, 0, (cudaMemcpyKind)7));
    SHOW(cudaMemcpyAsync(a, host, 4097, HtoD));
    SHOW(cudaMemcpyAsync(a, host, 16, (cudaMemcpyKind)7));

    puts("-- a kind that does not fit the pointers");
    SHOW(cudaMemcpy(other, host, 16, HtoD));
    SHOW(cudaMemcpy(other, host, 16, DtoH));
    SHOW(cudaMemcpy(other, host, 16, DtoD));
    SHOW(cudaMemcpy(host, a, 16, HtoD));
    SHOW(cudaMemcpy(a, host, 16, DtoH));
    SHOW(cudaMemcpy(a, host, 16, DtoD));
    SHOW(cudaMemcpy(host, a, 16, DtoD));
    SHOW(cudaMemcpy(a, b, 16, HtoD));
    SHOW(cudaMemcpy(a, b, 16, DtoH));
    SHOW(cudaMemcpy(a, b, 16, HtoH));
    SHOW(cudaMemcpy(a, host, 16, HtoH));
    SHOW(cudaMemcpy(host, a, 16, HtoH));
    SHOW(cudaMemcpy(pinned, host, 16, HtoD));
    SHOW(cudaMemcpy(a, pinned, 16, DtoD));
    SHOW(cudaMemcpy(pinned, a, 16, HtoD));

    puts("-- memsets");
    SHOW(cudaMemset(nullptr, 0, 0));
    SHOW(cudaMemset(nullptr, 0, 16));
    SHOW(cudaMemset(host, 0, 16));
    SHOW(cudaMemset(pinned, 0, 16));
    SHOW(cudaMemset(a, 0, 4097));
    SHOW(cudaMemset(freed, 0, 16));
    SHOW(cudaMemset2D(a, 16, 0, 32, 4));
    SHOW(cudaMemset2D(a, 16, 0, 32, 1));
    SHOW(cudaMemset2D(a, 64, 0, 32, 65));
    SHOW(cudaMemset2D(a, 64, 0, 0, 65));
    SHOW(cudaMemset3D(make_cudaPitchedPtr(a, 64, 64, 8), 0, make_cudaExtent(64, 8, 9)));

    puts("-- two and three dimensions");
    SHOW(cudaMemcpy2D(a, 16, host, 32, 32, 4, HtoD));
    SHOW(cudaMemcpy2D(a, 32, host, 16, 32, 4, HtoD));
    SHOW(cudaMemcpy2D(a, 16, host, 16, 32, 1, HtoD));
    SHOW(cudaMemcpy2D(a, 64, host, 64, 32, 65, HtoD));
    SHOW(cudaMemcpy2D(a + 32, 64, host, 64, 32, 64, HtoD));
    SHOW(cudaMemcpy2D(nullptr, 0, nullptr, 0, 0, 0, HtoD));
    SHOW(cudaMemcpy2D(a, 64, host, 64, 32, 4, (cudaMemcpyKind)7));
    SHOW(cudaMemcpy3D(nullptr));
    cudaMemcpy3DParms good = {}, p;
    SHOW(cudaMemcpy3D(&good));
    good.srcPtr = make_cudaPitchedPtr(host, 64, 64, 8);
    good.dstPtr = make_cudaPitchedPtr(a, 64, 64, 8);
    good.extent = make_cudaExtent(64, 8, 8);
    good.kind = HtoD;
    SHOW((p = good, cudaMemcpy3D(&p)));
    SHOW((p = good, p.extent.width = 65, cudaMemcpy3D(&p)));
    SHOW((p = good, p.extent.height = 9, p.extent.depth = 2, cudaMemcpy3D(&p)));
    SHOW((p = good, p.extent.depth = 9, cudaMemcpy3D(&p)));
    SHOW((p = good, p.extent.depth = 0, cudaMemcpy3D(&p)));
    SHOW((p = good, p.dstPos.z = 1, cudaMemcpy3D(&p)));
    SHOW((p = good, p.dstPtr.ptr = nullptr, cudaMemcpy3D(&p)));
    SHOW((p = good, p.kind = (cudaMemcpyKind)7, cudaMemcpy3D(&p)));

    puts("-- symbols and peers");
    void* address;
    size_t size;
    SHOW(cudaMemcpyToSymbol(table, host, 65));
    SHOW(cudaMemcpyToSymbol(table, host, 8, 60));
    SHOW(cudaMemcpyToSymbol(table, host, 0, 64));
    SHOW(cudaMemcpyToSymbol(table, host, 8, 0, DtoH));
    SHOW(cudaMemcpyToSymbol(table, host, 8, 0, HtoH));
    SHOW(cudaMemcpyFromSymbol(host, table, 8, 0, HtoD));
    SHOW(cudaMemcpyFromSymbol(host, table, 68));
    SHOW(cudaMemcpyToSymbol(on_host, host, 8));
    SHOW(cudaMemcpyToSymbol("table", host, 8));
    SHOW(cudaMemcpyToSymbol((const void*)nullptr, host, 8));
    SHOW(cudaGetSymbolAddress(&address, on_host));
    SHOW(cudaGetSymbolSize(&size, on_host));
    SHOW(cudaMemcpyPeer(a, 0, b, 99, 16));
    SHOW(cudaMemcpyPeer(a, 0, b, 0, 4097));
    SHOW(cudaDeviceSynchronize());
}
