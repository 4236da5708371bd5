// What the narrow floating-point types share and that does not depend on their format.
#pragma once

#include <cuda_runtime.h>
#include <gpukernel/capability.h>
#include <type_traits>

namespace __gk {

typedef unsigned __attribute__((may_alias)) aliasing_word;

// Each overload rounds to odd: an inexact result has its last bit set. Rounding that again to a
// narrower format, in any mode, gives what rounding the argument would.
__GK_HOST_DEVICE float float_to_odd(double value) {
    float nearest = float(value);
    unsigned toward_zero = __builtin_bit_cast(unsigned, nearest) - (__builtin_fabs(nearest) > __builtin_fabs(value));
    return __builtin_bit_cast(float, toward_zero | (nearest != value));
}

__GK_HOST_DEVICE float float_to_odd(unsigned value) {
    return float(value >> 24 ? (value | ((value & 0xffu) + 0xffu)) & ~0xffu : value);
}

__GK_HOST_DEVICE float float_to_odd(unsigned long long value) {
    unsigned long long dropped = ~0ull >> 24 >> __builtin_clzll(value | 1);
    return float((value | ((value & dropped) + dropped)) & ~dropped);
}

__GK_HOST_DEVICE float float_to_odd(int value) {
    float magnitude = float_to_odd(value < 0 ? 0u - value : 0u + value);
    return value < 0 ? -magnitude : magnitude;
}

__GK_HOST_DEVICE float float_to_odd(long long value) {
    float magnitude = float_to_odd(value < 0 ? 0ull - value : 0ull + value);
    return value < 0 ? -magnitude : magnitude;
}

__GK_HOST_DEVICE int clamp(int value, int low, int high) { return value < low ? low : value > high ? high : value; }

}  // namespace __gk

#ifdef __CUDA_ARCH__
#define __GK_ROUND_TO(T, name, mode, a) __float2##name##mode(a)
#else
#include <gpukernel/float16/host.h>
#define __GK_ROUND_TO(T, name, mode, a) __gk::saturated<T>(__gk::whole##mode(a))
#endif
