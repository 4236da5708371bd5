// Device functions that parse, so that the rest of a file compiles, and refuse the kernel that
// reaches them.
#pragma once

#include <gpukernel/primitives.h>
#include <stddef.h>
#include <texture_types.h>
#include <type_traits>

#define __GK_REFUSE(Result, what, instead) \
    { __gk_unsupported(what, instead); return (Result)Result(); }

namespace __gk {

typedef void* address;

// What a fetch from a texture reference gives. For an object, the caller names the type.
template <class Named, class Source> struct texel { typedef Named type; };
template <class T, int kind, cudaTextureReadMode mode> struct texel<void, texture<T, kind, mode>> {
    typedef typename std::conditional<
        mode == cudaReadModeElementType, T,
        typename std::conditional<std::is_arithmetic<T>::value, float, float4>::type>::type type;
};

}  // namespace __gk

#define __GK_SAMPLER(name, what)                                                            \
    template <class T = void, class Source, class... Rest,                                  \
              class Result = typename __gk::texel<T, Source>::type>                         \
    __GK_DEVICE Result name(const Source&, Rest...)                                         \
        __GK_REFUSE(Result, what " (`" #name "`)", "pass the data as a pointer and index it")
#define __GK_TEXTURE(name) __GK_SAMPLER(name, "texture memory")
#define __GK_SHAPE(shape)                                                                   \
    __GK_TEXTURE(tex##shape) __GK_TEXTURE(tex##shape##Lod) __GK_TEXTURE(tex##shape##Grad)   \
    __GK_SAMPLER(surf##shape##read, "surface memory")                                       \
    template <class T, class... Rest> __GK_DEVICE void surf##shape##write(T, const Rest&...) \
        __GK_REFUSE(void, "surface memory (`surf" #shape "write`)", "pass the data as a pointer and index it")
__GK_TEXTURE(tex1Dfetch) __GK_TEXTURE(tex2Dgather)
__GK_SHAPE(1D) __GK_SHAPE(2D) __GK_SHAPE(3D) __GK_SHAPE(1DLayered) __GK_SHAPE(2DLayered)
__GK_SHAPE(Cubemap) __GK_SHAPE(CubemapLayered)
#undef __GK_SHAPE
#undef __GK_TEXTURE
#undef __GK_SAMPLER

__GK_DEVICE unsigned __isConstant(const void*)
    __GK_REFUSE(unsigned, "`__isConstant`", "`__constant__` variables live in global memory, so pass a flag")
