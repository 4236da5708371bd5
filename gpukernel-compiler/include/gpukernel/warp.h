// Shuffles, votes, matches and reductions within a warp; barriers and fences.
#pragma once

#include "primitives.h"

__GK_DEVICE unsigned __activemask() { return __nvvm_activemask(); }
__GK_DEVICE void __syncwarp(unsigned mask = 0xffffffffu) { __nvvm_bar_warp_sync(mask); }

// __syncthreads itself is built into clang.
__GK_DEVICE int __syncthreads_count(int predicate) { return __nvvm_bar0_popc(predicate); }
__GK_DEVICE int __syncthreads_and(int predicate) { return __nvvm_bar0_and(predicate); }
__GK_DEVICE int __syncthreads_or(int predicate) { return __nvvm_bar0_or(predicate); }

__GK_DEVICE void __barrier_sync(unsigned number) { asm volatile("barrier.sync %0;" ::"r"(number) : "memory"); }
__GK_DEVICE void __barrier_sync_count(unsigned number, unsigned threads) {
    asm volatile("barrier.sync %0, %1;" ::"r"(number), "r"(threads) : "memory");
}

__GK_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__GK_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__GK_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }

__GK_DEVICE unsigned __ballot_sync(unsigned mask, int predicate) { return __nvvm_vote_ballot_sync(mask, predicate); }
__GK_DEVICE int __any_sync(unsigned mask, int predicate) { return __nvvm_vote_any_sync(mask, predicate); }
__GK_DEVICE int __all_sync(unsigned mask, int predicate) { return __nvvm_vote_all_sync(mask, predicate); }
__GK_DEVICE int __uni_sync(unsigned mask, int predicate) { return __nvvm_vote_uni_sync(mask, predicate); }

// PTX packs the width into the last operand, above the lane at which a segment ends.
#define __GK_SHUFFLE_32(name, Lane, builtin, end, T)                            \
    __GK_DEVICE T name(unsigned mask, T value, Lane lane, int width = 32) {     \
        return builtin(mask, value, lane, (32 - width) << 8 | end);             \
    }

#define __GK_SHUFFLE_64(name, Lane, T)                                          \
    __GK_DEVICE T name(unsigned mask, T value, Lane lane, int width = 32) {     \
        unsigned long long bits = __builtin_bit_cast(unsigned long long, value); \
        unsigned long long low = name(mask, unsigned(bits), lane, width);       \
        unsigned long long high = name(mask, unsigned(bits >> 32), lane, width); \
        return __builtin_bit_cast(T, high << 32 | low);                         \
    }

// The forms without a mask act on the lanes that run together. Programs written for newer GPUs
// often define them; the empty parameter pack makes overload resolution prefer such a definition.
#define __GK_SHUFFLE(name, Lane, mode, end)                                         \
    __GK_SHUFFLE_32(name##_sync, Lane, __nvvm_shfl_sync_##mode##_i32, end, int)      \
    __GK_SHUFFLE_32(name##_sync, Lane, __nvvm_shfl_sync_##mode##_i32, end, unsigned) \
    __GK_SHUFFLE_32(name##_sync, Lane, __nvvm_shfl_sync_##mode##_f32, end, float)    \
    __GK_SHUFFLE_64(name##_sync, Lane, long)                                        \
    __GK_SHUFFLE_64(name##_sync, Lane, unsigned long)                               \
    __GK_SHUFFLE_64(name##_sync, Lane, long long)                                   \
    __GK_SHUFFLE_64(name##_sync, Lane, unsigned long long)                          \
    __GK_SHUFFLE_64(name##_sync, Lane, double)                                      \
    template <class T, class... None>                                               \
    __GK_DEVICE auto name(T value, Lane lane, int width = 32, None...)              \
        ->decltype(name##_sync(0u, value, lane, width)) {                           \
        return name##_sync(__activemask(), value, lane, width);                     \
    }

__GK_SHUFFLE(__shfl, int, idx, 31)
__GK_SHUFFLE(__shfl_up, unsigned, up, 0)
__GK_SHUFFLE(__shfl_down, unsigned, down, 31)
__GK_SHUFFLE(__shfl_xor, int, bfly, 31)

#undef __GK_SHUFFLE
#undef __GK_SHUFFLE_32
#undef __GK_SHUFFLE_64

template <class = void> __GK_DEVICE unsigned __ballot(int predicate) { return __ballot_sync(__activemask(), predicate); }
template <class = void> __GK_DEVICE int __any(int predicate) { return __any_sync(__activemask(), predicate); }
template <class = void> __GK_DEVICE int __all(int predicate) { return __all_sync(__activemask(), predicate); }

#if __GK_ARCH >= 700

#define __GK_MATCH(T, Bits, suffix)                                                                  \
    __GK_DEVICE unsigned __match_any_sync(unsigned mask, T value) {                                  \
        return __nvvm_match_any_sync_##suffix(mask, __builtin_bit_cast(Bits, value));                \
    }                                                                                                \
    __GK_DEVICE unsigned __match_all_sync(unsigned mask, T value, int* predicate) {                  \
        return __nvvm_match_all_sync_##suffix##p(mask, __builtin_bit_cast(Bits, value), predicate);  \
    }

__GK_MATCH(int, unsigned, i32)
__GK_MATCH(unsigned, unsigned, i32)
__GK_MATCH(float, unsigned, i32)
__GK_MATCH(long, long long, i64)
__GK_MATCH(unsigned long, long long, i64)
__GK_MATCH(long long, long long, i64)
__GK_MATCH(unsigned long long, long long, i64)
__GK_MATCH(double, long long, i64)

#undef __GK_MATCH

#endif

#if __GK_ARCH >= 800

#define __GK_REDUCE(name, T, operation) \
    __GK_DEVICE T name(unsigned mask, T value) { return __nvvm_redux_sync_##operation(value, mask); }

__GK_REDUCE(__reduce_add_sync, int, add)
__GK_REDUCE(__reduce_min_sync, int, min)
__GK_REDUCE(__reduce_max_sync, int, max)
__GK_REDUCE(__reduce_add_sync, unsigned, add)
__GK_REDUCE(__reduce_min_sync, unsigned, umin)
__GK_REDUCE(__reduce_max_sync, unsigned, umax)
__GK_REDUCE(__reduce_and_sync, unsigned, and)
__GK_REDUCE(__reduce_or_sync, unsigned, or)
__GK_REDUCE(__reduce_xor_sync, unsigned, xor)

#undef __GK_REDUCE

#endif
