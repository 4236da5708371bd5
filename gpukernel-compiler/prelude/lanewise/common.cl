// The maths of the `cpu` lowering. `src/prelude/lanewise.rs` makes each item of this folder into one
// for a thread and one for a vector of threads, which take the same steps and so give the same bits.
//
// A true comparison is 1 in one form and -1 in the other, so it only ever chooses, or meets another
// in `&` or `|`.

// Leaves a NaN as it is.
GK_INLINE floatN gk_lane_clamped(floatN x, float low, float high) {
    x = x < low ? low : x;
    return x > high ? high : x;
}

// x, negated if the top bit of `bits` is set.
GK_INLINE floatN gk_lane_flipped(floatN x, uintN bits) {
    return as_floatN(as_uintN(x) ^ (bits & 0x80000000u));
}

GK_INLINE doubleN gk_lane_widened(floatN x) {
    return GK_LANE_CONVERT(x, doubleN);
}

GK_INLINE floatN gk_lane_narrowed(doubleN x) {
    return GK_LANE_CONVERT(x, floatN);
}

GK_INLINE floatN gk_lane_rsqrt(floatN x) {
    return 1.0f / GK_LANE_ROOT(x);
}

GK_INLINE floatN gk_lane_hypot(floatN x, floatN y) {
    doubleN a = gk_lane_widened(x), b = gk_lane_widened(y);
    floatN length = gk_lane_narrowed(GK_LANE_WIDE_ROOT(GK_LANE_WIDE_FMA(a, a, b * b)));
    return (GK_LANE_ABS(x) == INFINITY) | (GK_LANE_ABS(y) == INFINITY) ? INFINITY : length;
}
