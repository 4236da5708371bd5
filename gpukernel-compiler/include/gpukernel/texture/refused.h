// Texture references, cubemaps and sparse textures parse, and refuse the kernel that reaches them.
#pragma once

#include <gpukernel/primitives.h>
#include <texture_types.h>
#include <type_traits>
#include <vector_types.h>

namespace __gk {
namespace tex {

template <class T> struct is_refused : std::is_same<T, bool*> {};
template <class T, int kind, cudaTextureReadMode mode> struct is_refused<texture<T, kind, mode>> : std::true_type {};
template <class T, int kind> struct is_refused<surface<T, kind>> : std::true_type {};

template <class... Arguments> struct any_refused : std::false_type {};
template <class First, class... Rest>
struct any_refused<First, Rest...> : std::integral_constant<bool, is_refused<First>::value || any_refused<Rest...>::value> {};

// What a fetch from a texture reference gives. For an object, the caller names the type.
template <class Named, class Source> struct fetched { typedef Named type; };
template <class T, int kind, cudaTextureReadMode mode> struct fetched<void, texture<T, kind, mode>> {
    typedef typename std::conditional<
        mode == cudaReadModeElementType, T,
        typename std::conditional<std::is_arithmetic<T>::value, float, float4>::type>::type type;
};

}  // namespace tex
}  // namespace __gk

#define __GK_REFUSED(name, when, what, instead)                            \
    template <class T = void, class Source, class... Rest,                 \
              class Result = typename __gk::tex::fetched<T, Source>::type, \
              class = typename std::enable_if<when>::type>                 \
    __GK_DEVICE Result name(const Source&, const Rest&...) {               \
        __gk_unsupported("`" #name "` on " what, instead);                 \
        return (Result)Result();                                           \
    }
#define __GK_CUBEMAP(name) __GK_REFUSED(name, sizeof(Source) != 0, "a cubemap", "use six layers, and choose the face in the kernel")
#define __GK_REFERENCE(name)                                                \
    __GK_REFUSED(name, (__gk::tex::any_refused<Source, Rest...>::value),    \
                 "a texture or surface reference, or on a sparse texture,", \
                 "pass a `cudaTextureObject_t` or a `cudaSurfaceObject_t`, and do not ask for residency")
#define __GK_SHAPE(each, shape) each(tex##shape) each(tex##shape##Lod) each(tex##shape##Grad) each(surf##shape##read) each(surf##shape##write)

__GK_REFERENCE(tex1Dfetch) __GK_REFERENCE(tex2Dgather)
__GK_SHAPE(__GK_REFERENCE, 1D) __GK_SHAPE(__GK_REFERENCE, 2D) __GK_SHAPE(__GK_REFERENCE, 3D)
__GK_SHAPE(__GK_REFERENCE, 1DLayered) __GK_SHAPE(__GK_REFERENCE, 2DLayered)
__GK_SHAPE(__GK_CUBEMAP, Cubemap) __GK_SHAPE(__GK_CUBEMAP, CubemapLayered)

#undef __GK_SHAPE
#undef __GK_REFERENCE
#undef __GK_CUBEMAP
#undef __GK_REFUSED
