// The functions of texture objects.
#pragma once

#include <gpukernel/texture/sample.h>

namespace __gk {
namespace tex {

// What a fetch can give.
template <class T> struct Result {
    enum : unsigned { kChannels = 1, kIsFloat = false, kWanted = 0 };

    template <int Count> __GK_DEVICE static T from(Sample<Count>) {
        __gk_unsupported("a texture fetch of this type", "fetch 1, 2 or 4 floats or integers of up to 32 bits");
        return T();
    }
};

template <class T, class Element, unsigned Channels, unsigned Wanted> struct Vector {
    enum : unsigned { kChannels = Channels, kIsFloat = Wanted == kFloat, kWanted = Wanted };

    template <int Count> __GK_DEVICE static T from(Sample<Count> sample) {
        Element elements[Channels];
#pragma unroll
        for (unsigned c = 0; c < Channels; c++) elements[c] = sample.channel[c];
        return __builtin_bit_cast(T, elements);
    }
};

#define __GK_RESULT(T, Bits, channels, wanted) template <> struct Result<T> : Vector<T, Bits, channels, wanted> {};
#define __GK_RESULTS(name, T, Bits, wanted)                               \
    __GK_RESULT(T, Bits, 1, wanted) __GK_RESULT(name##1, Bits, 1, wanted) \
    __GK_RESULT(name##2, Bits, 2, wanted) __GK_RESULT(name##4, Bits, 4, wanted)
__GK_RESULT(char, unsigned char, 1, kInt8)
__GK_RESULTS(char, signed char, unsigned char, kInt8)
__GK_RESULTS(uchar, unsigned char, unsigned char, kInt8)
__GK_RESULTS(short, short, unsigned short, kInt16)
__GK_RESULTS(ushort, unsigned short, unsigned short, kInt16)
__GK_RESULTS(int, int, unsigned, kInt32)
__GK_RESULTS(uint, unsigned, unsigned, kInt32)
__GK_RESULTS(float, float, unsigned, kFloat)
#undef __GK_RESULTS
#undef __GK_RESULT

}  // namespace tex
}  // namespace __gk

#define __GK_LIST(...) __VA_ARGS__

// Both forms of a function. `sample` may name the object `o` and the `Traits` of the result.
#define __GK_FETCH(name, shape, params, args, sample)                                                   \
    template <class T> __GK_DEVICE T name(cudaTextureObject_t handle, __GK_LIST params) {               \
        typedef __gk::tex::Result<T> Traits;                                                            \
        __gk::tex::Object o = __gk::tex::__gk_texture(handle);                                          \
        __GK_REQUIRE_FIT(name, o, __gk::tex::kTexture | __gk::tex::shape | Traits::kWanted);            \
        return Traits::from(__gk::tex::__GK_LIST sample);                                               \
    }                                                                                                   \
    template <class T> __GK_DEVICE void name(T* result, cudaTextureObject_t handle, __GK_LIST params) { \
        *result = name<T>(handle, __GK_LIST args);                                                      \
    }

// A texture has one level, so the level of detail and the gradients choose nothing.
#define __GK_LEVELS(name, shape, Gradient, params, args, sample)                                   \
    __GK_FETCH(name, shape, params, args, sample)                                                  \
    __GK_FETCH(name##Lod, shape, (__GK_LIST params, float level), (__GK_LIST args, level), sample) \
    __GK_FETCH(name##Grad, shape, (__GK_LIST params, Gradient dx, Gradient dy), (__GK_LIST args, dx, dy), sample)

#define __GK_PLANE(y, layer) (sample_plane<Traits::kChannels, Traits::kIsFloat>(o.texels, o, x, y, layer))

__GK_FETCH(tex1Dfetch, kLinear, (int x), (x), (fetch<Traits::kChannels, Traits::kIsFloat>(o, x)))
__GK_LEVELS(tex1D, kD1, float, (float x), (x), __GK_PLANE(0, 0))
__GK_LEVELS(tex2D, kD2, float2, (float x, float y), (x, y), __GK_PLANE(y, 0))
__GK_LEVELS(tex1DLayered, kLayeredD1, float, (float x, int layer), (x, layer), __GK_PLANE(0.5f, layer))
__GK_LEVELS(tex2DLayered, kLayeredD2, float2, (float x, float y, int layer), (x, y, layer), __GK_PLANE(y, layer))
__GK_LEVELS(tex3D, kD3, float4, (float x, float y, float z), (x, y, z),
            (sample_volume<Traits::kChannels, Traits::kIsFloat>(o.texels, o, x, y, z)))
__GK_FETCH(tex2Dgather, kD2, (float x, float y, int channel = 0), (x, y, channel), (gather<Traits::kIsFloat>(o.texels, o, x, y, channel)))

#undef __GK_PLANE
#undef __GK_LEVELS
#undef __GK_FETCH
#undef __GK_LIST
