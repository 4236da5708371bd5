// Samples a texture that lies in an ordinary buffer.
#pragma once

#include <gpukernel/texture/blend.h>
#include <vector_types.h>

namespace __gk {
namespace tex {

// Each channel as a 32-bit integer or a float's bits.
template <int Channels> struct Sample { unsigned channel[Channels]; };

// Loads no more of a texel than its first `Channels` can take.
template <int Channels> __GK_DEVICE Words load(const Object& o, const char* row, unsigned x) {
    const char* at = row + ((unsigned long)x << o.texel_shift());
    if (Channels > 2 && o.texel_shift() == 4) {
        uint4 all = *(const uint4*)at;
        return {all.x, all.y, all.z, all.w};
    }
    if (Channels > 1 && o.texel_shift() >= 3) {
        uint2 both = *(const uint2*)at;
        return {both.x, both.y, 0, 0};
    }
    if (o.texel_shift() >= 2) return {*(const unsigned*)at, 0, 0, 0};
    if (o.texel_shift() == 1) return {*(const unsigned short*)at, 0, 0, 0};
    return {*(const unsigned char*)at, 0, 0, 0};
}

__GK_DEVICE Words choose(bool first, Words a, Words b) {
    return {first ? a.x : b.x, first ? a.y : b.y, first ? a.z : b.z, first ? a.w : b.w};
}

// A negative index gives the border.
template <int Channels> __GK_DEVICE Words texel(const Object& o, int x, int y, int z) {
    return choose((x | y | z) < 0, o.border, load<Channels>(o, o.row(larger(y, 0), larger(z, 0)), larger(x, 0)));
}

// It keeps a NaN's payload, which a device's own conversion need not.
__GK_DEVICE unsigned widen_half(unsigned half) {
    unsigned size = half & 0x7fff;
    unsigned wide = size < 0x400   ? __builtin_bit_cast(unsigned, (float)size * (1.0f / (1 << 24)))
                  : size >= 0x7c00 ? size << 13 | kInfinite
                                   : (size << 13) + ((kHalfExponent - 1) << 23);
    return (half & 0x8000) << 16 | wide;
}

// One channel in 32 bits. Those that the texture lacks are 0.
__GK_DEVICE unsigned unpack(const Object& o, Words texel, unsigned channel) {
    unsigned bits = o.channel_bits(), start = channel * bits;
    unsigned word = start < 32 ? texel.x : start < 64 ? texel.y : start < 96 ? texel.z : texel.w;
    unsigned top = word << (32 - bits - start % 32);
    unsigned value = o.is_signed() ? (int)top >> (32 - bits) : top >> (32 - bits);
    return o.is_float() && bits == 16 ? widen_half(value) : value;
}

// A float that is read from integers is normalised, since nothing else would fit.
template <bool IsFloat> __GK_DEVICE unsigned read(const Object& o, Words texel, unsigned channel) {
    unsigned value = unpack(o, texel, channel);
    if (!IsFloat || o.is_float()) return value;
    return normalise(value, (1 << (o.channel_bits() - o.is_signed())) - 1);
}

template <int Channels, bool IsFloat> __GK_DEVICE Sample<Channels> read_all(const Object& o, Words texel) {
    Sample<Channels> result;
#pragma unroll
    for (int c = 0; c < Channels; c++) result.channel[c] = read<IsFloat>(o, texel, c);
    return result;
}

// `z` has no weight unless there are eight taps.
template <int Channels, int Taps> __GK_DEVICE Sample<Channels> filter(const Object& o, Pair x, Pair y, Pair z) {
    int weights[8];
    share(weights, kWhole - z.weight, x.weight, y.weight);
    share(weights + 4, z.weight, x.weight, y.weight);
    unsigned touched = (x.weight ? 0xff : 0x55) & (y.weight ? 0xff : 0x33) & (z.weight ? 0xff : 0x0f);
    Words texels[Taps];
#pragma unroll
    for (int i = 0; i < Taps; i++)
        texels[i] = texel<Channels>(o, i & 1 ? x.high : x.low, i & 2 ? y.high : y.low, i & 4 ? z.high : z.low);
    Sample<Channels> result;
#pragma unroll
    for (int c = 0; c < Channels; c++) {
        unsigned values[Taps];
#pragma unroll
        for (int i = 0; i < Taps; i++) values[i] = unpack(o, texels[i], c);
        result.channel[c] = o.is_float() ? blend_floats<Taps>(values, weights, touched, o.channel_bits() == 16)
                                         : blend_integers<Taps>(values, weights, o);
    }
    return result;
}

// The three functions below are not forced inline, so that a kernel with many fetches shares one copy.
// The pointer travels alone, since one inside a struct would be lost to the analyses.

template <int Channels, bool IsFloat>
__attribute__((device)) inline Sample<Channels> sample_plane(char* texels, Descriptor descriptor, float x, float y, unsigned layer) {
    Object o = join(texels, descriptor);
    Axis across(o, 0, o.width), down(o, 1, o.height);
    int z = layer < (unsigned)o.depth ? layer : o.depth - 1;
    if (IsFloat && o.filters()) return filter<Channels, 4>(o, across.around(x), down.around(y), {z, z, 0});
    return read_all<Channels, IsFloat>(o, texel<Channels>(o, across.nearest(x), down.nearest(y), z));
}

template <int Channels, bool IsFloat>
__attribute__((device)) inline Sample<Channels> sample_volume(char* texels, Descriptor descriptor, float x, float y, float z) {
    Object o = join(texels, descriptor);
    Axis across(o, 0, o.width), down(o, 1, o.height), deep(o, 2, o.depth);
    if (IsFloat && o.filters()) return filter<Channels, 8>(o, across.around(x), down.around(y), deep.around(z));
    return read_all<Channels, IsFloat>(o, texel<Channels>(o, across.nearest(x), down.nearest(y), deep.nearest(z)));
}

// One channel of the four texels that a filter would blend, each of which passes through it.
template <bool IsFloat>
__attribute__((device)) inline Sample<4> gather(char* texels, Descriptor descriptor, float x, float y, unsigned channel) {
    Object o = join(texels, descriptor);
    Pair across = Axis(o, 0, o.width).around(x), down = Axis(o, 1, o.height).around(y);
    Sample<4> result;
#pragma unroll
    for (int i = 0; i < 4; i++) {
        Words words = texel<4>(o, i == 1 || i == 2 ? across.high : across.low, i < 2 ? down.high : down.low, 0);
        unsigned value = unpack(o, words, channel < 4 ? channel : 0);
        int whole = kWhole;
        result.channel[i] = !IsFloat     ? value
                          : o.is_float() ? blend_alone(value, o.channel_bits() == 16)
                                         : blend_integers<1>(&value, &whole, o);
    }
    return result;
}

// Linear memory has no address modes, and is 0 outside.
template <int Channels, bool IsFloat> __GK_DEVICE Sample<Channels> fetch(const Object& o, unsigned x) {
    return read_all<Channels, IsFloat>(o, x < (unsigned)o.width ? load<Channels>(o, o.texels, x) : Words());
}

}  // namespace tex
}  // namespace __gk
