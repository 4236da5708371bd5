// From a coordinate to the texels along one axis, in the fixed point of NVIDIA's texture units.
#pragma once

#include <gpukernel/texture/object.h>
#include <texture_types.h>

namespace __gk {
namespace tex {

// Weights are counted in these parts of a texel.
enum { kWhole = 256 };

// Two neighbours, of which a negative one is the border, and the weight of the second.
struct Pair { int low, high, weight; };

struct Axis {
    int size;
    unsigned mode, precision;
    bool is_normalised;

    __GK_DEVICE Axis(const Object& o, int axis, int size)
        : size(size), mode(o.address_mode(axis)), precision(o.precision(axis)),
          is_normalised(o.has_normalised_coordinates()) {}

    __GK_DEVICE static int floor_within(float x, float limit) {
        return (int)__builtin_floorf(__builtin_fminf(__builtin_fmaxf(x, -limit), limit));
    }

    // The coordinate in half parts, rounded down. One that repeats is brought into its first period.
    __GK_DEVICE int position(float x) const {
        // NaN and denormals count as 0.
        x = __builtin_fabsf(x) >= __FLT_MIN__ ? x : 0;
        if (!is_normalised) return floor_within(x * (2 * kWhole), 1 << 28);
        bool repeats = mode == cudaAddressModeWrap || mode == cudaAddressModeMirror;
        if (repeats) x = __builtin_fabsf(x) < (1 << 24) ? x - (float)((int)x / 2 * 2) : 0;
        int one = 1 << precision, fixed = floor_within(x * (float)one, (float)(2 * one));
        if (repeats) fixed &= (mode == cudaAddressModeWrap ? one : 2 * one) - 1;
        return (int)((long)fixed * size >> (precision - 9));
    }

    // A repeating index is at most one texel outside its first period.
    __GK_DEVICE int texel(int i) const {
        if (mode == cudaAddressModeBorder) return i < size ? i : -1;
        if (mode == cudaAddressModeWrap) return i < 0 ? size - 1 : i >= size ? i - size : i;
        if (mode == cudaAddressModeMirror && i >= size) i = 2 * size - 1 - i;
        return i < 0 ? 0 : i >= size ? size - 1 : i;
    }

    __GK_DEVICE int nearest(float x) const { return texel(position(x) >> 9); }

    __GK_DEVICE Pair around(float x) const {
        int parts = ((position(x) + 1) >> 1) - kWhole / 2;
        int low = parts >> 8;
        // Both are the same texel there, but a split weight would be rounded otherwise.
        bool is_clamped = mode == cudaAddressModeClamp && (unsigned)low >= (unsigned)size - 1;
        return {texel(low), texel(low + 1), is_clamped ? 0 : parts & (kWhole - 1)};
    }
};

}  // namespace tex
}  // namespace __gk
