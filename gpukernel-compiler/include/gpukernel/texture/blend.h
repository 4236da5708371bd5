// Weighted sums of texels, rounded as NVIDIA's texture units round them. The rules were fitted to
// recordings, and are written in integers so that every device gives the same bits.
#pragma once

#include <gpukernel/texture/axis.h>
#include <math_functions.h>

namespace __gk {
namespace tex {

enum : unsigned { kSign = 0x80000000, kInfinite = 0x7f800000 };
// The exponent of a float that is the smallest normal half.
enum { kHalfExponent = 113 };

__GK_DEVICE int larger(int a, int b) { return a > b ? a : b; }
__GK_DEVICE int smaller(int a, int b) { return a < b ? a : b; }

// Shares the weight of a slice among its four texels, row by row.
__GK_DEVICE void share(int* weights, int slice, int x, int y) {
    int right = (slice * x + kWhole / 2) >> 8, left = slice - right;
    weights[0] = (left * (kWhole - y) + kWhole / 2) >> 8;
    weights[3] = (right * y + kWhole / 2) >> 8;
    weights[1] = right - weights[3];
    weights[2] = left - weights[0];
}

// An integer over the largest of its type, and at least -1.
__GK_DEVICE unsigned normalise(int value, int largest) {
    return __builtin_bit_cast(unsigned, __fdiv_rn(larger(value, -largest), largest));
}

// Integers of either width are blended to 16 bits.
template <int Taps> __GK_DEVICE unsigned blend_integers(const unsigned* values, const int* weights, const Object& o) {
    int sum = 0;
#pragma unroll
    for (int i = 0; i < Taps; i++) sum += (int)values[i] * weights[i];
    int wide = o.channel_bits() == 16 ? (sum + kWhole / 2) >> 8
             : o.is_signed()          ? sum + (((sum >> 4) + (sum >> 12) + 4) >> 3)
                                      : sum + ((sum + kWhole / 2) >> 8);
    return normalise(wide, o.is_signed() ? 32767 : 65535);
}

// `sum` times two to the power of `exponent - 127 - point`.
struct Partial { long sum; int exponent; };

// The four floats of a slice are cut to `point` fraction bits of the largest that has any weight.
__GK_DEVICE Partial sum_slice(const unsigned* values, const int* weights, int point, int least) {
    int exponents[4], most = least;
#pragma unroll
    for (int i = 0; i < 4; i++) {
        exponents[i] = weights[i] ? values[i] >> 23 & 0xff : 0;
        most = larger(most, exponents[i]);
    }
    long sum = 0;
#pragma unroll
    for (int i = 0; i < 4; i++) {
        int significand = exponents[i] ? ((values[i] & 0x7fffff) | 0x800000) << 4 : 0;
        int cut = significand >> smaller(most - exponents[i] + 27 - point, 31);
        sum += (long)(values[i] & kSign ? -cut : cut) * weights[i];
    }
    return {sum, most};
}

// Rounds to a float, or to a half that is held in one, with ties away from zero.
__GK_DEVICE unsigned round_magnitude(unsigned long size, int scale, bool is_half) {
    int zeros = __builtin_clzl(size | 1), exponent = scale + 63 - zeros;
    // These have one fraction bit more than a float, and no sign.
    unsigned bits = (unsigned)exponent << 24 | ((unsigned)(size << zeros >> 39) & 0xffffff);
    int dropped = is_half ? 14 + larger(kHalfExponent - exponent, 0) : 1;
    // A float is rounded as a denormal would be, and flushed if it stays one.
    if (size == 0 || exponent < 1 || dropped > 25) return !is_half && exponent == 0 && bits >= 0xfffffe ? 1 << 23 : 0;
    if (dropped >= 24) return (exponent + (dropped == 25 || (bits >> 23 & 1))) << 23;
    return ((bits >> (dropped - 1)) + 1) >> 1 << (dropped - 1);
}

__GK_DEVICE unsigned not_a_number(bool is_half) { return is_half ? 0x7fffe000 : 0x7fffffff; }

// What a filter makes of a float that has all the weight.
__GK_DEVICE unsigned blend_alone(unsigned value, bool is_half) {
    unsigned size = value & ~kSign;
    return size > kInfinite ? not_a_number(is_half) : size >> 23 ? value : value & kSign;
}

// Bit `i` of `touched` says that tap `i` had some weight before that was rounded.
template <int Taps>
__GK_DEVICE unsigned blend_floats(const unsigned* values, const int* weights, unsigned touched, bool is_half) {
    int point = is_half ? 14 : 27, least = is_half ? kHalfExponent : 0;
    Partial total = sum_slice(values, weights, point, least);
    if (Taps == 8) {
        // Slices are added at an exponent that is a multiple of four.
        Partial far = sum_slice(values + 4, weights + 4, point, least);
        int top = larger(total.exponent, far.exponent) | 3;
        long sum = (total.sum * 8 >> smaller(top - total.exponent, 63)) + (far.sum * 8 >> smaller(top - far.exponent, 63));
        total = {sum, top - 3};
    }
    // As signed and as unsigned integers, the greatest are the positive and the negative extreme.
    int positive = 0;
    unsigned negative = 0;
    bool is_negative_zero = true;
#pragma unroll
    for (int i = 0; i < Taps; i++) {
        unsigned value = touched >> i & 1 ? values[i] : 0;
        positive = larger(positive, (int)value);
        negative = value > negative ? value : negative;
        is_negative_zero &= !(touched >> i & 1) || value >> 23 == kSign >> 23;
    }
    bool is_above = positive >= (int)kInfinite, is_below = negative >= (kSign | kInfinite);
    if (positive > (int)kInfinite || negative > (kSign | kInfinite) || (is_above && is_below))
        return not_a_number(is_half);
    if (is_above || is_below) return is_below ? kSign | kInfinite : kInfinite;
    unsigned sign = total.sum < 0 || is_negative_zero ? kSign : 0;
    return sign | round_magnitude(total.sum < 0 ? -total.sum : total.sum, total.exponent - point - 8, is_half);
}

}  // namespace tex
}  // namespace __gk
