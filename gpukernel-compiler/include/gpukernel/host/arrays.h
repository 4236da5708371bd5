// The runtime API: arrays, textures, surfaces and graphics resources.
#pragma once

#include <texture_types.h>

__GK_BEGIN_C
cudaError_t cudaMallocArray(cudaArray_t*, const cudaChannelFormatDesc*, size_t, size_t __GK_OR(0), unsigned __GK_OR(0));
cudaError_t cudaMalloc3DArray(cudaArray_t*, const cudaChannelFormatDesc*, cudaExtent, unsigned __GK_OR(0));
cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t*, const cudaChannelFormatDesc*, cudaExtent, unsigned, unsigned __GK_OR(0));
cudaError_t cudaFreeArray(cudaArray_t);
cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t);
cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t*, cudaMipmappedArray_const_t, unsigned);
cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc*, cudaExtent*, unsigned*, cudaArray_t);
cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc*, cudaArray_const_t);

// Each names a place in an array by the array, a byte in a row and the row.
#define __GK_TO cudaArray_t, size_t, size_t
#define __GK_FROM cudaArray_const_t, size_t, size_t
cudaError_t cudaMemcpyToArray(__GK_TO, const void*, size_t, cudaMemcpyKind);
cudaError_t cudaMemcpyToArrayAsync(__GK_TO, const void*, size_t, cudaMemcpyKind, cudaStream_t __GK_OR(0));
cudaError_t cudaMemcpyFromArray(void*, __GK_FROM, size_t, cudaMemcpyKind);
cudaError_t cudaMemcpyFromArrayAsync(void*, __GK_FROM, size_t, cudaMemcpyKind, cudaStream_t __GK_OR(0));
cudaError_t cudaMemcpyArrayToArray(__GK_TO, __GK_FROM, size_t, cudaMemcpyKind __GK_OR(cudaMemcpyDeviceToDevice));
cudaError_t cudaMemcpy2DToArray(__GK_TO, const void*, size_t, size_t, size_t, cudaMemcpyKind);
cudaError_t cudaMemcpy2DToArrayAsync(__GK_TO, const void*, size_t, size_t, size_t, cudaMemcpyKind, cudaStream_t __GK_OR(0));
cudaError_t cudaMemcpy2DFromArray(void*, size_t, __GK_FROM, size_t, size_t, cudaMemcpyKind);
cudaError_t cudaMemcpy2DFromArrayAsync(void*, size_t, __GK_FROM, size_t, size_t, cudaMemcpyKind, cudaStream_t __GK_OR(0));
cudaError_t cudaMemcpy2DArrayToArray(__GK_TO, __GK_FROM, size_t, size_t, cudaMemcpyKind __GK_OR(cudaMemcpyDeviceToDevice));
#undef __GK_TO
#undef __GK_FROM

cudaError_t cudaCreateTextureObject(cudaTextureObject_t*, const cudaResourceDesc*, const cudaTextureDesc*, const cudaResourceViewDesc*);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t);
cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc*, cudaTextureObject_t);
cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc*, cudaTextureObject_t);
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t*, const cudaResourceDesc*);
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t);
cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc*, cudaSurfaceObject_t);

cudaError_t cudaGraphicsMapResources(int, cudaGraphicsResource_t*, cudaStream_t __GK_OR(0));
cudaError_t cudaGraphicsUnmapResources(int, cudaGraphicsResource_t*, cudaStream_t __GK_OR(0));
cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t);
cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t, unsigned);
cudaError_t cudaGraphicsResourceGetMappedPointer(void**, size_t*, cudaGraphicsResource_t);
cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t*, cudaGraphicsResource_t, unsigned, unsigned);
__GK_END_C

#ifdef __CUDA__
// CUDA 12 has no texture references, so these only let older host code parse.
__GK_HOST_FUNCTION(cudaError_t, cudaBindTexture)
__GK_HOST_FUNCTION(cudaError_t, cudaBindTexture2D)
__GK_HOST_FUNCTION(cudaError_t, cudaBindTextureToArray)
__GK_HOST_FUNCTION(cudaError_t, cudaBindSurfaceToArray)
__GK_HOST_FUNCTION(cudaError_t, cudaUnbindTexture)
#endif
