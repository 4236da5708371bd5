// The channels of each type that a texture can hold, for host code.
#pragma once

#include <texture_types.h>

__GK_BEGIN_C
cudaChannelFormatDesc cudaCreateChannelDesc(int, int, int, int, cudaChannelFormatKind);
__GK_END_C

#ifdef __cplusplus
template <class T> cudaChannelFormatDesc cudaCreateChannelDesc() { return {0, 0, 0, 0, cudaChannelFormatKindNone}; }

#define __GK_CHANNELS(count, bits, kind) \
    { return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 2 ? bits : 0, cudaChannelFormatKind##kind}; }
#define __GK_DESCRIBE(T, count, bits, kind) \
    template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<T>() __GK_CHANNELS(count, bits, kind)
#define __GK_FAMILY(name, T, bits, kind)                                      \
    __GK_DESCRIBE(T, 1, bits, kind) __GK_DESCRIBE(name##1, 1, bits, kind)     \
    __GK_DESCRIBE(name##2, 2, bits, kind) __GK_DESCRIBE(name##4, 4, bits, kind)

__GK_DESCRIBE(char, 1, 8, Signed)
__GK_FAMILY(char, signed char, 8, Signed)
__GK_FAMILY(uchar, unsigned char, 8, Unsigned)
__GK_FAMILY(short, short, 16, Signed)
__GK_FAMILY(ushort, unsigned short, 16, Unsigned)
__GK_FAMILY(int, int, 32, Signed)
__GK_FAMILY(uint, unsigned, 32, Unsigned)
__GK_FAMILY(float, float, 32, Float)
inline cudaChannelFormatDesc cudaCreateChannelDescHalf() __GK_CHANNELS(1, 16, Float)
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() __GK_CHANNELS(1, 16, Float)
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() __GK_CHANNELS(2, 16, Float)
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() __GK_CHANNELS(4, 16, Float)

#undef __GK_CHANNELS
#undef __GK_DESCRIBE
#undef __GK_FAMILY
#endif
