// A kernel writes an array through a surface. A texture and every kind of copy then read it.
#include "check.h"
#include <cstring>

__global__ void paint(cudaSurfaceObject_t surface) {
    int x = threadIdx.x, y = threadIdx.y;
    ushort2 old = surf2Dread<ushort2>(surface, x * 4, y, cudaBoundaryModeClamp);
    surf2Dwrite(make_ushort2(old.x + 10 * y + x, 65535), surface, x * 4, y, cudaBoundaryModeZero);
}

__global__ void look(float* out, cudaTextureObject_t texture) { *out = tex2D<float2>(texture, 2, 1).y; }

void print(const char* name, cudaArray_const_t array) {
    ushort2 host[3][5];
    CHECK(cudaMemcpy2DFromArray(host, sizeof host[0], array, 0, 0, sizeof host[0], 3, cudaMemcpyDeviceToHost));
    printf("%s:", name);
    for (auto& row : host)
        for (ushort2 texel : row) printf(" %d", texel.x);
    puts("");
}

int main() {
    cudaChannelFormatDesc format = cudaCreateChannelDesc(16, 16, 0, 0, cudaChannelFormatKindUnsigned);
    cudaArray_t array, other;
    CHECK(cudaMallocArray(&array, &format, 5, 3, cudaArraySurfaceLoadStore));
    CHECK(cudaMallocArray(&other, &format, 5, 3));
    cudaExtent extent;
    unsigned flags;
    CHECK(cudaArrayGetInfo(&format, &extent, &flags, array));
    printf("%zu %zu %zu, flags %u\n", extent.width, extent.height, extent.depth, flags);
    CHECK(cudaGetChannelDesc(&format, other));
    printf("%d %d %d %d, kind %d\n", format.x, format.y, format.z, format.w, format.f);

    ushort2 host[15];
    for (int i = 0; i < 15; i++) host[i] = make_ushort2(100 * i, 0);
    cudaStream_t stream;
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaMemcpy2DToArrayAsync(array, 0, 0, host, 20, 20, 3, cudaMemcpyHostToDevice, stream));
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    cudaSurfaceObject_t surface;
    CHECK(cudaCreateSurfaceObject(&surface, &resource));
    paint<<<1, dim3(8, 4), 0, stream>>>(surface);
    print("painted", array);
    CHECK(cudaGetSurfaceObjectResourceDesc(&resource, surface));
    PRINT(resource.res.array.array == array);

    cudaTextureDesc how = {};
    how.readMode = cudaReadModeNormalizedFloat;
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
    float *device, seen;
    CHECK(cudaMalloc(&device, 64));
    look<<<1, 1>>>(device, texture);
    CHECK(cudaMemcpy(&seen, device, 4, cudaMemcpyDeviceToHost));
    printf("%g\n", seen);

    CHECK(cudaMemcpyToArray(other, 0, 0, host, sizeof host, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy2DArrayToArray(other, 4, 0, array, 8, 1, 8, 2));
    print("a rectangle", other);
    CHECK(cudaMemcpyFromArray(device, array, 12, 0, 36, cudaMemcpyDeviceToDevice));
    CHECK(cudaMemcpy2DToArray(other, 8, 0, device, 12, 12, 3, cudaMemcpyDefault));
    print("through device memory", other);
    cudaMemcpy3DParms copy = {};
    copy.srcArray = array;
    copy.srcPos = make_cudaPos(3, 0, 0);
    copy.dstArray = other;
    copy.dstPos = make_cudaPos(0, 1, 0);
    copy.extent = make_cudaExtent(2, 2, 1);
    copy.kind = cudaMemcpyDeviceToDevice;
    CHECK(cudaMemcpy3D(&copy));
    print("in elements", other);
    CHECK(cudaDestroySurfaceObject(surface));
    CHECK(cudaDestroyTextureObject(texture));
    CHECK(cudaFreeArray(array));
    CHECK(cudaFreeArray(other));
}
