// make_float4 and its kin.
#pragma once
#define __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_HPP__

#include <gpukernel/primitives.h>
#include <vector_types.h>

#define __GK_MAKERS(name, T) \
    __GK_HOST_DEVICE name##1 make_##name##1(T x) { return __GK_VALUE(name##1){x}; } \
    __GK_HOST_DEVICE name##2 make_##name##2(T x, T y) { return __GK_VALUE(name##2){x, y}; } \
    __GK_HOST_DEVICE name##3 make_##name##3(T x, T y, T z) { return __GK_VALUE(name##3){x, y, z}; } \
    __GK_HOST_DEVICE name##4 make_##name##4(T x, T y, T z, T w) { return __GK_VALUE(name##4){x, y, z, w}; }
__GK_VECTOR_FAMILIES(__GK_MAKERS)
#undef __GK_MAKERS

#define __GK_MAKERS(name, T) \
    __GK_HOST_DEVICE name##4_16a make_##name##4_16a(T x, T y, T z, T w) { return __GK_VALUE(name##4_16a){x, y, z, w}; } \
    __GK_HOST_DEVICE name##4_32a make_##name##4_32a(T x, T y, T z, T w) { return __GK_VALUE(name##4_32a){x, y, z, w}; }
__GK_WIDE_VECTOR_FAMILIES(__GK_MAKERS)
#undef __GK_MAKERS
