// The functions of surface objects, whose x counts bytes.
#pragma once

#include <gpukernel/texture/blend.h>
#include <vector_types.h>

namespace __gk {
namespace tex {

// What an access of this size moves at once.
template <int Size> struct Bytes { typedef char type[Size]; enum { kExists = false }; };
#define __GK_BYTES(size, T) template <> struct Bytes<size> { typedef T type; enum { kExists = true }; };
__GK_BYTES(1, unsigned char) __GK_BYTES(2, unsigned short) __GK_BYTES(4, unsigned) __GK_BYTES(8, uint2) __GK_BYTES(16, uint4)
#undef __GK_BYTES

struct Place { char* address; bool exists; };

__GK_DEVICE int clamp(int i, int last) { return larger(smaller(i, last), 0); }

__GK_DEVICE Place locate(const Object& o, int size, int x, int y, int z, cudaSurfaceBoundaryMode mode) {
    int last = ((o.width << o.texel_shift()) & -size) - size;
    if (mode == cudaBoundaryModeClamp) x = clamp(x, last), y = clamp(y, o.height - 1), z = clamp(z, o.depth - 1);
    bool exists = x >= 0 && x <= last && (unsigned)y < (unsigned)o.height && (unsigned)z < (unsigned)o.depth;
    return {o.row(y, z) + x, exists};
}

// Rows of narrow texels need not be aligned for a wider access.
template <class T> __GK_DEVICE void move(void* to, const void* from, const Object& o) {
    typedef typename Bytes<sizeof(T)>::type Whole;
    if (!Bytes<sizeof(T)>::kExists) __gk_unsupported("a surface access of this size", "move 1, 2, 4, 8 or 16 bytes");
    if (sizeof(T) <= 1u << o.texel_shift()) {
        __builtin_memcpy((Whole*)to, (const Whole*)from, sizeof(T));
    } else {
#pragma unroll
        for (unsigned i = 0; i < sizeof(T); i++) ((char*)to)[i] = ((const char*)from)[i];
    }
}

}  // namespace tex
}  // namespace __gk

#define __GK_LIST(...) __VA_ARGS__

// Declares the object `o`, the `place` in it, and `bytes` for what is moved.
#define __GK_LOCATE(name, shape, y, z)                                                                                     \
    __gk::tex::Object o = __gk::tex::__gk_surface(handle);                                                                 \
    __GK_REQUIRE_FIT(name, o, __gk::tex::kSurface | __gk::tex::shape);                                                     \
    __gk::tex::Place place = __gk::tex::locate(o, sizeof(T), x, y, z, mode);                                               \
    bool is_misaligned = (unsigned)x % sizeof(T) != 0;                                                                     \
    if (is_misaligned || (!place.exists && mode == cudaBoundaryModeTrap))                                                  \
        __gk::tex::__gk_texture_fault(#name, is_misaligned ? __gk::tex::kMisaligned : __gk::tex::kOutOfBounds, o.fits, x); \
    typename __gk::tex::Bytes<sizeof(T)>::type bytes = {};

#define __GK_ACCESS(params) cudaSurfaceObject_t handle, __GK_LIST params, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap

#define __GK_SURFACE(shape_name, shape, params, args, y, z)                                      \
    template <class T> __GK_DEVICE T surf##shape_name##read(__GK_ACCESS(params)) {               \
        __GK_LOCATE(surf##shape_name##read, shape, y, z)                                         \
        if (place.exists) __gk::tex::move<T>(&bytes, place.address, o);                          \
        T result;                                                                                \
        __builtin_memcpy(&result, &bytes, sizeof(T));                                            \
        return result;                                                                           \
    }                                                                                            \
    template <class T> __GK_DEVICE void surf##shape_name##read(T* result, __GK_ACCESS(params)) { \
        *result = surf##shape_name##read<T>(handle, __GK_LIST args, mode);                       \
    }                                                                                            \
    template <class T> __GK_DEVICE void surf##shape_name##write(T value, __GK_ACCESS(params)) {  \
        __GK_LOCATE(surf##shape_name##write, shape, y, z)                                        \
        __builtin_memcpy(&bytes, &value, sizeof(T));                                             \
        if (place.exists) __gk::tex::move<T>(place.address, &bytes, o);                          \
    }

// The hardware looks at 16 bits of a layer.
__GK_SURFACE(1D, kD1, (int x), (x), 0, 0)
__GK_SURFACE(2D, kD2, (int x, int y), (x, y), y, 0)
__GK_SURFACE(3D, kD3, (int x, int y, int z), (x, y, z), y, z)
__GK_SURFACE(1DLayered, kLayeredD1, (int x, int layer), (x, layer), 0, layer & 0xffff)
__GK_SURFACE(2DLayered, kLayeredD2, (int x, int y, int layer), (x, y, layer), y, layer & 0xffff)

#undef __GK_SURFACE
#undef __GK_ACCESS
#undef __GK_LOCATE
#undef __GK_LIST
