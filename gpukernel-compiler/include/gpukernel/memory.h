// Loads and stores with cache hints, address spaces, memcpy and memset.
#pragma once

#include <gpukernel/primitives.h>
#include <stddef.h>
#include <type_traits>

namespace __gk {

template <class T> struct identity { typedef T type; };

template <size_t bytes> struct word;
template <> struct word<1> { typedef unsigned char __attribute__((may_alias)) type; };
template <> struct word<2> { typedef unsigned short __attribute__((may_alias)) type; };
template <> struct word<4> { typedef unsigned __attribute__((may_alias)) type; };
template <> struct word<8> { typedef unsigned long long __attribute__((may_alias)) type; };

// A value as an array of the widest words that its alignment allows, for volatile accesses.
template <class T> struct words {
    static constexpr size_t width = alignof(T) < 8 ? alignof(T) : 8, count = sizeof(T) / width;
    typedef typename word<width>::type type;
    type values[count];
};

template <class T> __GK_DEVICE T load_volatile(const T* address) {
    words<T> copy;
#pragma unroll
    for (size_t i = 0; i < copy.count; i++) copy.values[i] = ((const volatile typename words<T>::type*)address)[i];
    T value;
    __builtin_memcpy((void*)&value, &copy, sizeof value);
    return value;
}

template <class T> __GK_DEVICE void store_volatile(T* address, T value) {
    words<T> copy;
    __builtin_memcpy(&copy, (const void*)&value, sizeof value);
#pragma unroll
    for (size_t i = 0; i < copy.count; i++) ((volatile typename words<T>::type*)address)[i] = copy.values[i];
}

}  // namespace __gk

// A load takes any pointer, so that a program's own `template <class T> T __ldg(const T*)` is more
// specialised and wins.
#define __GK_LOAD(name, value) \
    template <class T> __GK_DEVICE typename std::remove_cv<T>::type name(T* address) { return value; }
#define __GK_STORE(name, statement) \
    template <class T> __GK_DEVICE void name(T* address, typename __gk::identity<T>::type value) { statement; }

// Programs use the hints that bypass the first-level cache to exchange data between blocks, so
// those are volatile. The others change only speed.
__GK_LOAD(__ldg, *address)
__GK_LOAD(__ldca, *address)
__GK_LOAD(__ldcs, *address)
__GK_LOAD(__ldlu, *address)
__GK_LOAD(__ldcg, __gk::load_volatile(address))
__GK_LOAD(__ldcv, __gk::load_volatile(address))
__GK_STORE(__stwb, *address = value)
__GK_STORE(__stcs, *address = value)
__GK_STORE(__stcg, __gk::store_volatile(address, value))
__GK_STORE(__stwt, __gk::store_volatile(address, value))
#undef __GK_STORE
#undef __GK_LOAD

__GK_DEVICE unsigned __isGlobal(const void* address) { return __nvvm_isspacep_global(address); }
__GK_DEVICE unsigned __isShared(const void* address) { return __nvvm_isspacep_shared(address); }
__GK_DEVICE unsigned __isLocal(const void* address) { return __nvvm_isspacep_local(address); }

__GK_DEVICE size_t __cvta_generic_to_shared(const void* pointer) {
    size_t address;
    asm("cvta.to.shared.u64 %0, %1;" : "=l"(address) : "l"(pointer));
    return address;
}
__GK_DEVICE void* __cvta_shared_to_generic(size_t address) {
    void* pointer;
    asm("cvta.shared.u64 %0, %1;" : "=l"(pointer) : "l"(address));
    return pointer;
}

#define __GK_ADDRESS_SPACE(name)                                                                 \
    __GK_DEVICE size_t __cvta_generic_to_##name(const void* pointer) { return (size_t)pointer; } \
    __GK_DEVICE void* __cvta_##name##_to_generic(size_t address) { return (void*)address; }
__GK_ADDRESS_SPACE(global)
__GK_ADDRESS_SPACE(constant)
__GK_ADDRESS_SPACE(local)
#undef __GK_ADDRESS_SPACE

// No launch has clusters, so each block is its own.
__GK_DEVICE unsigned __isCtaShared(const void* address) { return __isShared(address); }
__GK_DEVICE unsigned __isClusterShared(const void* address) { return __isShared(address); }

// A hint to the cache, which `cuda::annotated_ptr` gives.
__GK_DEVICE void* __nv_associate_access_property(const void* pointer, unsigned long long) { return (void*)pointer; }

__GK_DEVICE void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
__GK_DEVICE void* memset(void* to, int value, size_t bytes) { return __builtin_memset(to, value, bytes); }
