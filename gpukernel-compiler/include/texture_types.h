// The types that describe textures and surfaces, and the handles of both.
#pragma once

#include <driver_types.h>

typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;

__GK_ENUM(cudaChannelFormatKind) {
    cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned, cudaChannelFormatKindFloat,
    cudaChannelFormatKindNone,
};
__GK_ENUM(cudaTextureAddressMode) {
    cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder,
};
__GK_ENUM(cudaTextureFilterMode) {
    cudaFilterModePoint, cudaFilterModeLinear,
};
__GK_ENUM(cudaTextureReadMode) {
    cudaReadModeElementType, cudaReadModeNormalizedFloat,
};
__GK_ENUM(cudaSurfaceBoundaryMode) {
    cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap,
};
__GK_ENUM(cudaSurfaceFormatMode) {
    cudaFormatModeForced, cudaFormatModeAuto,
};
__GK_ENUM(cudaResourceType) {
    cudaResourceTypeArray, cudaResourceTypeMipmappedArray, cudaResourceTypeLinear, cudaResourceTypePitch2D,
};
enum {
    cudaTextureType1D = 1, cudaTextureType2D, cudaTextureType3D, cudaTextureTypeCubemap = 0x0c,
    cudaTextureType1DLayered = 0xf1, cudaTextureType2DLayered, cudaTextureTypeCubemapLayered = 0xfc,
};
enum {
    cudaSurfaceType1D = 1, cudaSurfaceType2D, cudaSurfaceType3D, cudaSurfaceTypeCubemap = 0x0c,
    cudaSurfaceType1DLayered = 0xf1, cudaSurfaceType2DLayered, cudaSurfaceTypeCubemapLayered = 0xfc,
};

__GK_STRUCT(cudaChannelFormatDesc) { int x, y, z, w; cudaChannelFormatKind f; };

__GK_STRUCT(cudaResourceDesc) {
    cudaResourceType resType;
    union {
        struct { cudaArray_t array; } array;
        struct { cudaMipmappedArray_t mipmap; } mipmap;
        struct { void* devPtr; cudaChannelFormatDesc desc; size_t sizeInBytes; } linear;
        struct { void* devPtr; cudaChannelFormatDesc desc; size_t width, height, pitchInBytes; } pitch2D;
    } res;
};

__GK_STRUCT(cudaTextureDesc) {
    cudaTextureAddressMode addressMode[3];
    cudaTextureFilterMode filterMode;
    cudaTextureReadMode readMode;
    int sRGB;
    float borderColor[4];
    int normalizedCoords;
    unsigned maxAnisotropy;
    cudaTextureFilterMode mipmapFilterMode;
    float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
    int disableTrilinearOptimization, seamlessCubemap;
};

#define __GK_FORMATS(name) cudaResViewFormat##name##1, cudaResViewFormat##name##2, cudaResViewFormat##name##4
__GK_ENUM(cudaResourceViewFormat) {
    cudaResViewFormatNone,
    __GK_FORMATS(UnsignedChar), __GK_FORMATS(SignedChar), __GK_FORMATS(UnsignedShort), __GK_FORMATS(SignedShort),
    __GK_FORMATS(UnsignedInt), __GK_FORMATS(SignedInt), __GK_FORMATS(Half), __GK_FORMATS(Float),
    cudaResViewFormatUnsignedBlockCompressed1, cudaResViewFormatUnsignedBlockCompressed2,
    cudaResViewFormatUnsignedBlockCompressed3, cudaResViewFormatUnsignedBlockCompressed4,
    cudaResViewFormatSignedBlockCompressed4, cudaResViewFormatUnsignedBlockCompressed5,
    cudaResViewFormatSignedBlockCompressed5, cudaResViewFormatUnsignedBlockCompressed6H,
    cudaResViewFormatSignedBlockCompressed6H, cudaResViewFormatUnsignedBlockCompressed7,
};
#undef __GK_FORMATS

__GK_STRUCT(cudaResourceViewDesc) {
    cudaResourceViewFormat format;
    size_t width, height, depth;
    unsigned firstMipmapLevel, lastMipmapLevel, firstLayer, lastLayer;
};

__GK_STRUCT(textureReference) {
    int normalized;
    cudaTextureFilterMode filterMode;
    cudaTextureAddressMode addressMode[3];
    cudaChannelFormatDesc channelDesc;
};

#if defined __cplusplus && defined __CUDA__
// The attributes let device code name a variable of these types that has no qualifier.
template <class T, int kind = cudaTextureType1D, cudaTextureReadMode mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {};
template <class T, int kind = cudaSurfaceType1D>
struct __attribute__((device_builtin_surface_type)) surface { cudaChannelFormatDesc channelDesc; };
#endif
