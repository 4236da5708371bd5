// The built-in vector types, with CUDA's sizes and alignments.
#pragma once
#define __VECTOR_TYPES_H__

#include <host_defines.h>

#define __GK_VECTOR_FAMILIES(X)                                                             \
    X(char, signed char) X(uchar, unsigned char) X(short, short) X(ushort, unsigned short)  \
    X(int, int) X(uint, unsigned int) X(float, float) __GK_WIDE_VECTOR_FAMILIES(X)

#define __GK_WIDE_VECTOR_FAMILIES(X)                                                        \
    X(long, long) X(ulong, unsigned long) X(longlong, long long)                            \
    X(ulonglong, unsigned long long) X(double, double)

#ifdef __cplusplus
#define __GK_VECTOR(alignment, name, ...) struct alignment name { __VA_ARGS__; };
#else
#define __GK_VECTOR(alignment, name, ...) typedef struct alignment name { __VA_ARGS__; } name;
#endif

#define __GK_VECTORS(name, T)                                                               \
    __GK_VECTOR(, name##1, T x)                                                             \
    __GK_VECTOR(__align__(2 * sizeof(T)), name##2, T x, y)                                  \
    __GK_VECTOR(, name##3, T x, y, z)                                                       \
    __GK_VECTOR(__align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16), name##4, T x, y, z, w)
__GK_VECTOR_FAMILIES(__GK_VECTORS)
#undef __GK_VECTORS

#define __GK_VECTORS(name, T)                                                               \
    __GK_VECTOR(__align__(16), name##4_16a, T x, y, z, w)                                   \
    __GK_VECTOR(__align__(32), name##4_32a, T x, y, z, w)
__GK_WIDE_VECTOR_FAMILIES(__GK_VECTORS)
#undef __GK_VECTORS

#ifdef __cplusplus
struct dim3 {
    unsigned int x, y, z;
    __host__ __device__ constexpr dim3(unsigned int x = 1, unsigned int y = 1, unsigned int z = 1)
        : x(x), y(y), z(z) {}
    __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
};
#else
__GK_VECTOR(, dim3, unsigned int x, y, z)
#endif
#undef __GK_VECTOR
