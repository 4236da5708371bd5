// Logarithms, and the functions that are made of them.

// What to take from the bits of a normal x to bring it between the roots of 1/2 and 2.
GK_INLINE uintN gk_lane_excess(floatN x) {
    return (as_uintN(x) - 0x3f3504f3u) & 0xff800000u;
}

// A positive, finite x is (1 + the result) * 2^power.
GK_INLINE floatN gk_lane_fraction(floatN x, private floatN *power) {
    floatN normal = x < FLT_MIN ? x * 0x1p23f : x;
    uintN excess = gk_lane_excess(normal);
    *power = GK_LANE_FMA(GK_LANE_CONVERT(as_intN(excess), floatN), 0x1p-23f, x < FLT_MIN ? (floatN)(-23.0f) : (floatN)(0.0f));
    return as_floatN(as_uintN(normal) - excess) - 1.0f;
}

// `result` if x is positive and finite, and else any logarithm of x.
GK_INLINE floatN gk_lane_or_special(floatN result, floatN x) {
    floatN special = x == 0.0f ? -INFINITY : x < 0.0f ? NAN : x;
    return as_uintN(x) - 1u < 0x7f7fffffu ? result : special;
}

// log((1 + fraction) * 2^power)
GK_INLINE floatN gk_lane_natural(floatN fraction, floatN power) {
    return GK_LANE_FMA(power, M_LN2_F, GK_LANE_FMA(gk_lane_fit_log(fraction) * fraction, fraction, fraction));
}

GK_INLINE floatN gk_lane_log(floatN x) {
    floatN power, fraction = gk_lane_fraction(x, &power);
    return gk_lane_or_special(gk_lane_natural(fraction, power), x);
}

// log(1 + fraction) * (high + low)
GK_INLINE floatN gk_lane_rebased(floatN fraction, float high, float low) {
    return GK_LANE_FMA(fraction, high, GK_LANE_FMA(gk_lane_fit_log(fraction) * fraction, high, low) * fraction);
}

GK_INLINE floatN gk_lane_log2(floatN x) {
    floatN power, fraction = gk_lane_fraction(x, &power);
    return gk_lane_or_special(power + gk_lane_rebased(fraction, M_LOG2E_F, 1.92596303e-8f), x);
}

GK_INLINE floatN gk_lane_log10(floatN x) {
    floatN power, fraction = gk_lane_fraction(x, &power);
    floatN rest = GK_LANE_FMA(power, -1.43209888e-8f, gk_lane_rebased(fraction, M_LOG10E_F, -1.0103050e-8f));
    return gk_lane_or_special(GK_LANE_FMA(power, 0.301030010f, rest), x);
}

// The rounded sum gives only the power of two. x and 1 are each scaled by that, and then added.
GK_INLINE floatN gk_lane_log1p(floatN x) {
    floatN sum = x + 1.0f;
    uintN excess = gk_lane_excess(sum);
    floatN one = sum < 0x1p100f ? as_floatN(0x3f800000u - excess) : 0.0f;
    floatN fraction = as_floatN(as_uintN(x) - excess) + (one - 1.0f);
    floatN result = gk_lane_natural(fraction, GK_LANE_CONVERT(as_intN(excess) >> 23, floatN));
    return x == 0.0f ? x : gk_lane_or_special(result, sum);
}

// To about 36 bits, for an x without a sign.
GK_INLINE doubleN gk_lane_wide_log2(floatN x) {
    floatN power, fraction = gk_lane_fraction(x, &power);
    doubleN wide = gk_lane_widened(fraction), t = wide / (wide + 2.0);
    return GK_LANE_WIDE_FMA(gk_lane_fit_wide_log2(t * t), t, gk_lane_widened(gk_lane_or_special(power, x)));
}

// size^y, where 0 times infinity is not at stake. Doubles make it exact wherever a float holds it.
GK_INLINE floatN gk_lane_raised(floatN size, doubleN y) {
    doubleN power = gk_lane_wide_log2(size) * y;
    power = power < -200.0 ? -200.0 : power;
    return gk_lane_narrowed(gk_lane_wide_exp2(power > 200.0 ? 200.0 : power, 0.0));
}

GK_INLINE floatN gk_lane_pow(floatN x, floatN y) {
    floatN size = GK_LANE_ABS(x), result = gk_lane_raised(size, gk_lane_widened(y)), halved = 0.5f * y;
    floatN of_whole = GK_LANE_TRUNC(halved) == halved ? result : gk_lane_flipped(result, as_uintN(x));
    result = GK_LANE_TRUNC(y) == y ? of_whole : (x < 0.0f) & (x > -INFINITY) ? NAN : result;
    return (y == 0.0f) | (x == 1.0f) | ((size == 1.0f) & (GK_LANE_ABS(y) == INFINITY)) ? 1.0f : result;
}

GK_INLINE floatN gk_lane_cbrt(floatN x) {
    return gk_lane_flipped(gk_lane_raised(GK_LANE_ABS(x), 1.0 / 3), as_uintN(x));
}
