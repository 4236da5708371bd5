// Atomic functions on integers, float and double. Those on 16-bit floats come with their types.
#pragma once

#include <vector_types.h>

#include "primitives.h"

// Every scope gets the device-wide operation: no other processor touches a kernel's memory.
#if __GK_ARCH >= 600
#define __GK_ATOMIC(name, T, parameters, ...)              \
    __GK_DEVICE T name parameters { __VA_ARGS__; }         \
    __GK_DEVICE T name##_block parameters { __VA_ARGS__; } \
    __GK_DEVICE T name##_system parameters { __VA_ARGS__; }
#else
#define __GK_ATOMIC(name, T, parameters, ...) \
    __GK_DEVICE T name parameters { __VA_ARGS__; }
#endif

#define __GK_ATOMIC_UPDATE(name, builtin, T) \
    __GK_ATOMIC(name, T, (T* address, T value), return builtin(address, value, __ATOMIC_RELAXED))

template <class T> __GK_HOST_DEVICE T __gk_relaxed_swap(T* address, T compare, T value) {
    __atomic_compare_exchange_n(address, &compare, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return compare;
}

// CUDA's is relaxed, and a fence on each side would slow every retry loop. On other devices, locks
// that are written without __threadfence() need those fences.
template <class T> __GK_DEVICE T __gk_compare_and_swap(T* address, T compare, T value) {
    if (__gk_ptx()) return __gk_relaxed_swap(address, compare, value);
    __gk_widest_fence();
    T old = __gk_relaxed_swap(address, compare, value);
    __gk_widest_fence();
    return old;
}

#define __GK_ATOMIC_CAS(T) \
    __GK_ATOMIC(atomicCAS, T, (T* address, T compare, T value), return __gk_compare_and_swap(address, compare, value))

#define __GK_ATOMIC_ORDER_AND_BITS(T)                    \
    __GK_ATOMIC_UPDATE(atomicMin, __atomic_fetch_min, T) \
    __GK_ATOMIC_UPDATE(atomicMax, __atomic_fetch_max, T) \
    __GK_ATOMIC_UPDATE(atomicAnd, __atomic_fetch_and, T) \
    __GK_ATOMIC_UPDATE(atomicOr, __atomic_fetch_or, T)   \
    __GK_ATOMIC_UPDATE(atomicXor, __atomic_fetch_xor, T)

#define __GK_ATOMIC_INTEGER(T)                             \
    __GK_ATOMIC_UPDATE(atomicAdd, __atomic_fetch_add, T)   \
    __GK_ATOMIC_UPDATE(atomicExch, __atomic_exchange_n, T) \
    __GK_ATOMIC_ORDER_AND_BITS(T)                          \
    __GK_ATOMIC_CAS(T)

// Exactly CUDA's overloads: programs define the missing ones, such as atomicAdd on long long.
__GK_ATOMIC_INTEGER(int)
__GK_ATOMIC_INTEGER(unsigned)
__GK_ATOMIC_INTEGER(unsigned long long)
__GK_ATOMIC_ORDER_AND_BITS(long long)
__GK_ATOMIC_UPDATE(atomicSub, __atomic_fetch_sub, int)
__GK_ATOMIC_UPDATE(atomicSub, __atomic_fetch_sub, unsigned)
__GK_ATOMIC(atomicInc, unsigned, (unsigned* address, unsigned limit), return __nvvm_atom_inc_gen_ui(address, limit))
__GK_ATOMIC(atomicDec, unsigned, (unsigned* address, unsigned limit), return __nvvm_atom_dec_gen_ui(address, limit))

__GK_ATOMIC_UPDATE(atomicAdd, __atomic_fetch_add, float)
__GK_ATOMIC(atomicExch, float, (float* address, float value),
            return __builtin_bit_cast(float, atomicExch((unsigned*)address, __builtin_bit_cast(unsigned, value))))

#if __GK_ARCH >= 600
__GK_ATOMIC_UPDATE(atomicAdd, __atomic_fetch_add, double)
#endif

#if __GK_ARCH >= 700
__GK_DEVICE unsigned short atomicCAS(unsigned short* address, unsigned short compare, unsigned short value) {
    return __gk_compare_and_swap(address, compare, value);
}
#endif

#if __GK_ARCH >= 900

// CUDA promises atomicity for each element, not for the vector.
__GK_ATOMIC(atomicAdd, float2, (float2* address, float2 value),
            return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)})
__GK_ATOMIC(atomicAdd, float4, (float4* address, float4 value),
            return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y),
                    atomicAdd(&address->z, value.z), atomicAdd(&address->w, value.w)})

#define __GK_ATOMIC_128(name, ...)                                                  \
    template <class T, class = char[sizeof(T) == 16 && alignof(T) >= 16 ? 1 : -1]>  \
    __GK_DEVICE T name(T*, __VA_ARGS__ value) {                                     \
        __gk_unsupported("a 128-bit " #name, "");                                   \
        return value;                                                               \
    }

__GK_ATOMIC_128(atomicExch, T)
__GK_ATOMIC_128(atomicExch_block, T)
__GK_ATOMIC_128(atomicExch_system, T)
__GK_ATOMIC_128(atomicCAS, T, T)
__GK_ATOMIC_128(atomicCAS_block, T, T)
__GK_ATOMIC_128(atomicCAS_system, T, T)

#undef __GK_ATOMIC_128

#endif

#undef __GK_ATOMIC
#undef __GK_ATOMIC_UPDATE
#undef __GK_ATOMIC_CAS
#undef __GK_ATOMIC_ORDER_AND_BITS
#undef __GK_ATOMIC_INTEGER
