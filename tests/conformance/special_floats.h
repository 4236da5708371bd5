// The bits of the values at which comparisons and conversions go wrong, in each float format.
#pragma once

// Both zeros, both smallest denormals, two numbers, a quiet NaN and a negative signalling one.
__device__ unsigned long long ordered_f64[8] = {
    0, 1ull << 63, 1, 1ull << 63 | 1, 0x3ff0ull << 48, 0xc000ull << 48, 0x7ff8ull << 48 | 5, 0xfff0ull << 48 | 9};
__device__ unsigned ordered_f32[8] = {0, 0x80000000, 1, 0x80000001, 0x3f800000, 0xc0000000, 0x7fc00005, 0xff800009};
__device__ unsigned short ordered_f16[8] = {0, 0x8000, 1, 0x8001, 0x3c00, 0xc000, 0x7e05, 0xfc09};
__device__ unsigned short ordered_bf16[8] = {0, 0x8000, 1, 0x8001, 0x3f80, 0xc000, 0x7fc5, 0xff89};

// Values on both sides of each integer type's limits. `converted` puts the two NaNs after them.
__device__ double limits[22] = {
    -0.,     1e-40,    -0.75,    127.5,    -128.5, 255.5,   300,    -300,   32767.5, -32768.5, 65504,
    65535.5, 0x1p31,   -0x1p31,  0x1p32,   -5e9,   0x1p63,  -0x1p63, 0x1p64, -1e30,  INFINITY, -INFINITY};

__device__ double converted_f64(int at) { return at < 22 ? limits[at] : __longlong_as_double(ordered_f64[at - 16]); }
__device__ float converted_f32(int at) { return at < 22 ? (float)limits[at] : __uint_as_float(ordered_f32[at - 16]); }

__device__ unsigned short converted_f16(int at) {
    unsigned short bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(converted_f32(at)));
    return at < 22 ? bits : ordered_f16[at - 16];
}

__device__ unsigned short converted_bf16(int at) {
    return at < 22 ? __float_as_uint(converted_f32(at)) >> 16 : ordered_bf16[at - 16];
}
