// Wrong formats, sizes and descriptions of arrays, textures and surfaces.
#include "check.h"

int main() {
    const auto HtoD = cudaMemcpyHostToDevice, DtoH = cudaMemcpyDeviceToHost;
    const auto Float = cudaChannelFormatKindFloat, Signed = cudaChannelFormatKindSigned;
    cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>(), ints = cudaCreateChannelDesc<int>(), f;
    cudaArray_t array, of_ints, a;
    static float host[4096];
    SHOW(cudaMallocArray(nullptr, &floats, 8, 8));
    SHOW(cudaMallocArray(&a, nullptr, 8, 8));
    SHOW(cudaMallocArray(&a, &floats, 0, 8));
    SHOW(cudaMallocArray(&a, &floats, 1 << 30, 8));
    SHOW(cudaMallocArray(&a, &floats, 8, 8, 0x1000));
    SHOW(cudaMallocArray(&a, &floats, 8, 8, cudaArrayLayered));
    SHOW((f = {32, 32, 32, 0, Float}, cudaMallocArray(&a, &f, 8, 8)));
    SHOW((f = {8, 0, 0, 0, Float}, cudaMallocArray(&a, &f, 8, 8)));
    SHOW((f = {8, 16, 0, 0, Signed}, cudaMallocArray(&a, &f, 8, 8)));
    SHOW((f = {64, 0, 0, 0, Signed}, cudaMallocArray(&a, &f, 8, 8)));
    SHOW(cudaMalloc3DArray(&a, &floats, make_cudaExtent(8, 0, 8)));
    SHOW(cudaMalloc3DArray(&a, &floats, make_cudaExtent(8, 8, 0), cudaArrayLayered));
    SHOW(cudaFreeArray(nullptr));

    CHECK(cudaMallocArray(&array, &floats, 8, 8));
    CHECK(cudaMallocArray(&of_ints, &ints, 8, 8));
    SHOW(cudaMemcpy2DToArray(nullptr, 0, 0, host, 32, 32, 8, HtoD));
    SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 36, 36, 8, HtoD));
    SHOW(cudaMemcpy2DToArray(array, 0, 1, host, 32, 32, 8, HtoD));
    SHOW(cudaMemcpy2DToArray(array, 4, 0, host, 32, 32, 8, HtoD));
    SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 16, 32, 8, HtoD));
    SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 32, 32, 8, DtoH));
    SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 32, 0, 0, HtoD));
    SHOW(cudaMemcpy2DFromArray(host, 32, array, 0, 0, 32, 8, HtoD));
    SHOW(cudaMemcpy2DFromArray(host, 32, array, 0, 0, 32, 9, DtoH));
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = copy.dstPtr = make_cudaPitchedPtr(host, 32, 8, 8);
    copy.dstArray = array;
    copy.extent = make_cudaExtent(8, 8, 1);
    copy.kind = HtoD;
    SHOW(cudaMemcpy3D(&copy));
    SHOW((copy.dstPtr = {}, cudaMemcpy3D(&copy)));
    SHOW((copy.extent.depth = 2, cudaMemcpy3D(&copy)));

    char* device;
    CHECK(cudaMalloc(&device, 4096));
    cudaResourceDesc in_array = {}, linear = {}, pitched = {}, r;
    in_array.resType = cudaResourceTypeArray;
    in_array.res.array.array = array;
    linear.resType = cudaResourceTypeLinear;
    linear.res.linear = {device, floats, 4096};
    pitched.resType = cudaResourceTypePitch2D;
    pitched.res.pitch2D = {device, floats, 8, 8, 512};
    cudaTextureDesc plain = {}, filtered = {}, normalised = {};
    filtered.filterMode = cudaFilterModeLinear;
    normalised.readMode = cudaReadModeNormalizedFloat;
    cudaTextureObject_t texture;
    auto create = [&](const cudaResourceDesc* resource, const cudaTextureDesc* sampling) {
        return cudaCreateTextureObject(&texture, resource, sampling, nullptr);
    };
    SHOW(create(nullptr, &plain));
    SHOW(create(&in_array, nullptr));
    SHOW(create(&in_array, &normalised));
    SHOW((r = in_array, r.res.array.array = of_ints, create(&r, &filtered)));
    SHOW((r = in_array, r.res.array.array = of_ints, create(&r, &normalised)));
    SHOW((r = in_array, r.res.array.array = nullptr, create(&r, &plain)));
    SHOW((r = in_array, r.resType = (cudaResourceType)9, create(&r, &plain)));
    SHOW(create(&linear, &filtered));
    SHOW((r = linear, r.res.linear.devPtr = nullptr, create(&r, &plain)));
    SHOW((r = linear, r.res.linear.devPtr = device + 4, r.res.linear.sizeInBytes = 64, create(&r, &plain)));
    SHOW((r = linear, r.res.linear.sizeInBytes = 0, create(&r, &plain)));
    SHOW((r = linear, r.res.linear.desc.x = 7, create(&r, &plain)));
    SHOW((r = pitched, r.res.pitch2D.pitchInBytes = 36, create(&r, &plain)));
    SHOW(cudaDestroyTextureObject(0));

    cudaSurfaceObject_t surface;
    SHOW(cudaCreateSurfaceObject(&surface, &linear));
    SHOW(cudaCreateSurfaceObject(&surface, &in_array));
    SHOW(cudaDestroySurfaceObject(0));
}
