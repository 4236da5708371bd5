// Textures over linear memory, pitched memory and arrays of each shape.
#include "check.h"
#include <cstring>
#include <numeric>
#include <vector>

__global__ void fetch(float* out, cudaTextureObject_t t) { out[threadIdx.x] = tex1Dfetch<uchar2>(t, 3 * threadIdx.x).y; }
__global__ void line(float* out, cudaTextureObject_t t) { out[threadIdx.x] = tex1D<float>(t, threadIdx.x * 0.25f - 0.5f); }
__global__ void plane(float* out, cudaTextureObject_t t) { out[threadIdx.x] = tex2D<float>(t, threadIdx.x * 1.25f, 1.75f); }
__global__ void volume(float* out, cudaTextureObject_t t) { out[threadIdx.x] = tex3D<float>(t, 1, 2.5f, threadIdx.x * 0.5f); }
__global__ void layers(float* out, cudaTextureObject_t t) { out[threadIdx.x] = tex2DLayered<float>(t, 2, 1, threadIdx.x % 3); }
__global__ void rows(float* out, cudaTextureObject_t t) { out[threadIdx.x] = tex1DLayered<float>(t, threadIdx.x, 2); }

void sample(const char* name, void (*kernel)(float*, cudaTextureObject_t), cudaResourceDesc resource, cudaTextureDesc how) {
    cudaTextureObject_t texture;
    float *out, host[8];
    CHECK(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
    CHECK(cudaMalloc(&out, sizeof host));
    kernel<<<1, 8>>>(out, texture);
    CHECK(cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost));
    cudaResourceDesc resource_back;
    cudaTextureDesc how_back;
    CHECK(cudaGetTextureObjectResourceDesc(&resource_back, texture));
    CHECK(cudaGetTextureObjectTextureDesc(&how_back, texture));
    printf("%s (type %d, filter %d):", name, resource_back.resType, how_back.filterMode);
    for (float value : host) printf(" %g", value);
    puts("");
    CHECK(cudaDestroyTextureObject(texture));
    CHECK(cudaFree(out));
}

cudaResourceDesc array_of(std::vector<float>& values, cudaExtent extent, unsigned flags = 0) {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMemcpy3DParms copy = {};
    CHECK(cudaMalloc3DArray(&copy.dstArray, &format, extent, flags));
    copy.extent = make_cudaExtent(extent.width, extent.height ? extent.height : 1, extent.depth ? extent.depth : 1);
    copy.srcPtr = make_cudaPitchedPtr(values.data(), extent.width * 4, extent.width, copy.extent.height);
    copy.kind = cudaMemcpyHostToDevice;
    CHECK(cudaMemcpy3D(&copy));
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = copy.dstArray;
    return resource;
}

int main() {
    std::vector<float> values(256);
    std::iota(values.begin(), values.end(), 1);
    cudaTextureDesc nearest = {}, smooth, wrapped = {}, bordered = {};
    for (auto& mode : nearest.addressMode) mode = cudaAddressModeClamp;
    smooth = nearest;
    smooth.filterMode = cudaFilterModeLinear;
    wrapped.normalizedCoords = 1;
    bordered.addressMode[0] = bordered.addressMode[1] = cudaAddressModeBorder;
    bordered.borderColor[0] = -1;

    std::vector<unsigned char> bytes(2048);
    for (size_t i = 0; i < bytes.size(); i++) bytes[i] = i / 3;
    char* device;
    CHECK(cudaMalloc(&device, bytes.size()));
    CHECK(cudaMemcpy(device, bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
    cudaResourceDesc linear = {}, pitched = {};
    linear.resType = cudaResourceTypeLinear;
    linear.res.linear = {device + 512, cudaCreateChannelDesc<uchar2>(), 32};
    sample("linear", fetch, linear, nearest);

    CHECK(cudaMallocManaged(&linear.res.linear.devPtr, 32));
    memcpy(linear.res.linear.devPtr, &bytes[90], 32);
    sample("managed", fetch, linear, nearest);
    CHECK(cudaMallocHost(&linear.res.linear.devPtr, 32));
    memcpy(linear.res.linear.devPtr, &bytes[180], 32);
    sample("pinned", fetch, linear, nearest);

    pitched.resType = cudaResourceTypePitch2D;
    auto& p = pitched.res.pitch2D;
    p = {nullptr, cudaCreateChannelDesc<float>(), 6, 4};
    CHECK(cudaMallocPitch(&p.devPtr, &p.pitchInBytes, 24, 4));
    CHECK(cudaMemcpy2D(p.devPtr, p.pitchInBytes, values.data(), 24, 24, 4, cudaMemcpyHostToDevice));
    sample("pitched", plane, pitched, smooth);
    sample("with a border", plane, pitched, bordered);
    sample("wrapped", line, array_of(values, {16, 0, 0}), wrapped);
    sample("2D", plane, array_of(values, {7, 3, 0}), smooth);
    sample("2D, wrapping without normalised coordinates", plane, array_of(values, {7, 3, 0}), {});
    sample("3D", volume, array_of(values, {5, 4, 3}), smooth);
    sample("2D layers", layers, array_of(values, {5, 4, 3}, cudaArrayLayered), nearest);
    sample("1D layers", rows, array_of(values, {6, 0, 3}, cudaArrayLayered), nearest);
}
