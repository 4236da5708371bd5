// Handles in a struct, in constant memory and in a buffer, and a texture that sees its memory change.
#include "check.h"
#include <cuda_fp16.h>

struct Material {
    float gain;
    cudaTextureObject_t texture;
};
__constant__ cudaTextureObject_t favourite;

__global__ void shade(float* out, Material material, const cudaTextureObject_t* table) {
    out[threadIdx.x] = material.gain * tex1Dfetch<float>(material.texture, 1) + 10 * tex1Dfetch<float>(favourite, 0) +
                       tex1Dfetch<float>(table[threadIdx.x], threadIdx.x);
}

int main() {
    cudaTextureObject_t textures[3], *table;
    __half* texels[3];
    for (int i = 0; i < 3; i++) {
        __half host[3] = {__float2half(i + 1), __float2half(i + 0.5f), __float2half(-i)};
        CHECK(cudaMalloc(&texels[i], sizeof host));
        CHECK(cudaMemcpy(texels[i], host, sizeof host, cudaMemcpyHostToDevice));
        cudaResourceDesc resource = {};
        resource.resType = cudaResourceTypeLinear;
        resource.res.linear = {texels[i], cudaCreateChannelDescHalf(), sizeof host};
        cudaTextureDesc how = {};
        how.readMode = cudaReadModeNormalizedFloat;
        if (i == 0) SHOW(cudaCreateTextureObject(&textures[i], &resource, &how, nullptr));
        how.readMode = cudaReadModeElementType;
        CHECK(cudaCreateTextureObject(&textures[i], &resource, &how, nullptr));
    }
    float *out, host[3];
    CHECK(cudaMalloc(&out, sizeof host));
    CHECK(cudaMalloc(&table, sizeof textures));
    CHECK(cudaMemcpy(table, textures, sizeof textures, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpyToSymbol(favourite, &textures[2], sizeof favourite));
    for (int round = 0; round < 3; round++) {
        shade<<<1, 3 - round / 2>>>(out, {1000, textures[1]}, table);
        CHECK(cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost));
        printf("%g %g %g\n", host[0], host[1], host[2]);
        CHECK(cudaMemcpyAsync(texels[1], texels[round ? 0 : 2], 6, cudaMemcpyDeviceToDevice));
    }
    CHECK(cudaDeviceReset());
    CHECK(cudaMalloc(&out, 4));
}
