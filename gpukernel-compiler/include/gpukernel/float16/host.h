// What prelude/float16.cl does for kernels, for host code. Numbers are held as their bits.
#pragma once

namespace __gk {

// A format with this many bits after the point, and this bias.
template <int fraction, int bias> struct narrow_format {
    static constexpr unsigned infinity = (2 * bias + 1) << fraction;

    // Rounds to nearest even. A number past the largest may become more than `infinity`.
    static unsigned round_magnitude(unsigned magnitude) {
        const unsigned dropped = 23 - fraction, rebias = (127 - bias) << 23;
        if (rebias == 0 || magnitude >= rebias + (1u << 23))
            return (magnitude - rebias + (1u << (dropped - 1)) - 1 + (magnitude >> dropped & 1)) >> dropped;
        // Floats just above `anchor` are spaced as the denormals are, so the addition rounds.
        unsigned anchor = rebias + ((dropped + 1) << 23);
        float sum = __builtin_bit_cast(float, magnitude) + __builtin_bit_cast(float, anchor);
        return __builtin_bit_cast(unsigned, sum) - anchor;
    }

    static unsigned short from_float(float a) {
        unsigned bits = __builtin_bit_cast(unsigned, a), magnitude = bits & 0x7fffffff, rounded = round_magnitude(magnitude);
        return magnitude > 0x7f800000 ? 0x7fff : (rounded < infinity ? rounded : infinity) | (bits >> 16 & 0x8000);
    }

    static float to_float(unsigned short a) {
        unsigned magnitude = a & 0x7fff, bits = magnitude << (23 - fraction);
        if (bias != 127 && magnitude > infinity) return __builtin_bit_cast(float, 0x7fffffff);
        if (magnitude >= infinity) bits |= 0x7f800000;
        else if (magnitude >> fraction) bits += (127 - bias) << 23;
        else if (bias != 127) bits = __builtin_bit_cast(unsigned, __builtin_ldexpf(magnitude, 1 - bias - fraction));
        return __builtin_bit_cast(float, bits | (a & 0x8000u) << 16);
    }

    // The product is exact in a double, and the sum is rounded to odd until its last rounding.
    static unsigned short fma(unsigned short a, unsigned short b, unsigned short c) {
        double product = double(to_float(a)) * to_float(b), addend = to_float(c), sum = product + addend;
        double part = sum - product, error = (product - (sum - part)) + (addend - part);
        unsigned long long bits = __builtin_bit_cast(unsigned long long, sum);
        if (error < 0 || error > 0) bits = (bits - ((error < 0) != (sum < 0))) | 1;
        return from_float(float_to_odd(__builtin_bit_cast(double, bits)));
    }

    static unsigned short add(unsigned short a, unsigned short b) { return from_float(to_float(a) + to_float(b)); }
    static unsigned short sub(unsigned short a, unsigned short b) { return from_float(to_float(a) - to_float(b)); }
    static unsigned short mul(unsigned short a, unsigned short b) { return from_float(to_float(a) * to_float(b)); }
    static unsigned short max(unsigned short a, unsigned short b) { return pick(a, b, true); }
    static unsigned short min(unsigned short a, unsigned short b) { return pick(a, b, false); }

    // -0 is below +0, and a NaN loses to a number.
    static unsigned short pick(unsigned short a, unsigned short b, bool greater) {
        bool nan_a = (a & 0x7fffu) > infinity, nan_b = (b & 0x7fffu) > infinity;
        if (nan_a || nan_b) return !nan_a ? a : !nan_b ? b : 0x7fff;
        return ((a & 0x8000 ? 0x7fff - a : a) > (b & 0x8000 ? 0x7fff - b : b)) == greater ? a : b;
    }
};

typedef narrow_format<10, 15> format_half;
typedef narrow_format<7, 127> format_bfloat16;

// Saturates, and gives for NaN what the hardware gives.
template <class T> T saturated(float whole) {
    const int digits = 8 * sizeof(T) - (T(-1) < 0);
    const T largest = T(~0ull >> (64 - digits));
    if (whole != whole) return T(sizeof(T) == 8 ? 1ull << 63 : 0);
    return whole >= __builtin_ldexpf(1, digits) ? largest : whole <= float(T(~largest)) ? T(~largest) : T(whole);
}

inline float whole_rn(float a) { return __builtin_rintf(a); }
inline float whole_rz(float a) { return __builtin_truncf(a); }
inline float whole_ru(float a) { return __builtin_ceilf(a); }
inline float whole_rd(float a) { return __builtin_floorf(a); }

}  // namespace __gk
