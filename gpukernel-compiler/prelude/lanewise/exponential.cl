// Powers, and the functions that are made of them.

// Adding this rounds a small number to an integer, and leaves that plus 254 in the low bits.
#define GK_LANE_ROUNDER (0x1.8p23f + 254)

// x times 2 to the integer in `rounded`. Two factors reach the denormals and infinity, with one rounding.
GK_INLINE floatN gk_lane_scaled(floatN x, floatN rounded) {
    uintN both = as_uintN(rounded), first = both >> 1;
    return x * as_floatN(first << 23) * as_floatN((both - first) << 23);
}

GK_INLINE floatN gk_lane_exp2(floatN x) {
    x = gk_lane_clamped(x, -151.0f, 129.0f);
    floatN rounded = x + GK_LANE_ROUNDER, rest = x - (rounded - GK_LANE_ROUNDER);
    return gk_lane_scaled(GK_LANE_FMA(gk_lane_fit_exp2(rest), rest, 1.0f), rounded);
}

GK_INLINE floatN gk_lane_exp(floatN x) {
    x = gk_lane_clamped(x, -105.0f, 89.0f);
    floatN rounded = GK_LANE_FMA(x, M_LOG2E_F, GK_LANE_ROUNDER), n = rounded - GK_LANE_ROUNDER;
    floatN rest = GK_LANE_FMA(n, 1.90465421e-9f, GK_LANE_FMA(n, -M_LN2_F, x));
    return gk_lane_scaled(GK_LANE_FMA(gk_lane_fit_exp(rest), rest, 1.0f), rounded);
}

GK_INLINE floatN gk_lane_exp10(floatN x) {
    x = gk_lane_clamped(x, -46.0f, 39.0f);
    floatN rounded = GK_LANE_FMA(x, 3.32192802f, GK_LANE_ROUNDER), n = rounded - GK_LANE_ROUNDER;
    floatN rest = GK_LANE_FMA(n, 1.43209888e-8f, GK_LANE_FMA(n, -0.301030010f, x));
    return gk_lane_scaled(GK_LANE_FMA(gk_lane_fit_exp10(rest), rest, 1.0f), rounded);
}

// 2^x - less, to about 28 bits, where `less` is 0 or 1 and x lies within 1000 of zero.
GK_INLINE doubleN gk_lane_wide_exp2(doubleN x, double less) {
    const double rounder = 0x1.8p52 + 1023;
    doubleN rounded = x + rounder, rest = x - (rounded - rounder), scale = as_doubleN(as_ulongN(rounded) << 52);
    return GK_LANE_WIDE_FMA(gk_lane_fit_wide_exp2(rest), rest * scale, scale - less);
}

GK_INLINE doubleN gk_lane_wide_expm1(floatN x) {
    return gk_lane_wide_exp2(gk_lane_widened(gk_lane_clamped(x, -100.0f, 100.0f)) * M_LOG2E, 1.0);
}

GK_INLINE floatN gk_lane_expm1(floatN x) {
    floatN result = gk_lane_narrowed(gk_lane_wide_expm1(x));
    return x == 0.0f ? x : result;
}

GK_INLINE floatN gk_lane_sinh(floatN x) {
    doubleN grown = gk_lane_wide_expm1(GK_LANE_ABS(x));
    return gk_lane_flipped(gk_lane_narrowed(0.5 * (grown + grown / (grown + 1.0))), as_uintN(x));
}

GK_INLINE floatN gk_lane_cosh(floatN x) {
    doubleN power = gk_lane_wide_expm1(GK_LANE_ABS(x)) + 1.0;
    return gk_lane_narrowed(GK_LANE_WIDE_FMA(power, 0.5, 0.5 / power));
}

// 2^x, for an x within 125 of zero.
GK_INLINE floatN gk_lane_moderate_exp2(floatN x) {
    const float rounder = 0x1.8p23f + 127;
    floatN rounded = x + rounder, rest = x - (rounded - rounder);
    return GK_LANE_FMA(gk_lane_fit_exp2(rest), rest, 1.0f) * as_floatN(as_uintN(rounded) << 23);
}

GK_INLINE floatN gk_lane_tanh(floatN x) {
    floatN size = GK_LANE_ABS(x), square = x * x;
    floatN near = GK_LANE_FMA(gk_lane_fit_tanh(square) * square, size, size);
    floatN far = 1.0f - 2.0f / (gk_lane_moderate_exp2((size > 10.0f ? 10.0f : size) * (2 * M_LOG2E_F)) + 1.0f);
    return gk_lane_flipped(size < 0.625f ? near : far, as_uintN(x));
}

GK_INLINE floatN gk_lane_erf(floatN x) {
    floatN size = GK_LANE_ABS(x), near = GK_LANE_FMA(gk_lane_fit_erf(x * x), size, size);
    floatN far = 1.0f - gk_lane_moderate_exp2(gk_lane_fit_erf_far((size > 4.0f ? 4.0f : size) - 1.0f));
    return gk_lane_flipped(size < 1.0f ? near : far, as_uintN(x));
}

GK_INLINE floatN gk_lane_erfc(floatN x) {
    floatN size = GK_LANE_ABS(x);
    doubleN t = gk_lane_widened(size > 10.5f ? 10.5f : size), ratio = 3.0 / (t + 3.0);
    floatN tail = gk_lane_narrowed(gk_lane_fit_wide_erfc(ratio) * ratio * gk_lane_wide_exp2(t * t * -M_LOG2E, 0.0));
    return x < 0.0f ? 2.0f - tail : tail;
}
