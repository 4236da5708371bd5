// The commonest functions of doubles. A `low` is what its partner lacks of the true value.

#define GK_LANE_LN2_LOW 0x1.abc9e3b39803fp-56

// Adding this rounds a small number to an integer, and leaves that plus 2046 in the low bits.
#define GK_LANE_WIDE_ROUNDER (0x1.8p52 + 2046)

GK_INLINE doubleN gk_lane_clamped_f64(doubleN x, double reach) {
    x = x < -reach ? -reach : x;
    return x > reach ? reach : x;
}

GK_INLINE doubleN gk_lane_flipped_f64(doubleN x, ulongN bits) {
    return as_doubleN(as_ulongN(x) ^ (bits & 0x8000000000000000ul));
}

GK_INLINE doubleN gk_lane_rsqrt_f64(doubleN x) {
    return 1.0 / GK_LANE_WIDE_ROOT(x);
}

// exp(rest + low), times 2 to the integer in `rounded`. Only the last sum rounds by much, so a
// result that a double holds is exact.
GK_INLINE doubleN gk_lane_grown_f64(doubleN rest, doubleN low, doubleN rounded) {
    doubleN head = 1.0 + rest, curve = gk_lane_fit_exp_f64(rest) * (rest * rest);
    doubleN tail = GK_LANE_WIDE_FMA(low, head + curve, 1.0 - head + rest) + curve;
    ulongN both = as_ulongN(rounded), first = both >> 1;
    return (head + tail) * as_doubleN(first << 52) * as_doubleN((both - first) << 52);
}

// exp(x + low)
GK_INLINE doubleN gk_lane_exp_of_sum(doubleN x, doubleN low) {
    x = gk_lane_clamped_f64(x, 750.0);
    doubleN rounded = GK_LANE_WIDE_FMA(x, M_LOG2E, GK_LANE_WIDE_ROUNDER), n = rounded - GK_LANE_WIDE_ROUNDER;
    return gk_lane_grown_f64(GK_LANE_WIDE_FMA(n, -M_LN2, x), GK_LANE_WIDE_FMA(n, -GK_LANE_LN2_LOW, low), rounded);
}

GK_INLINE doubleN gk_lane_exp_f64(doubleN x) {
    return gk_lane_exp_of_sum(x, -0.0);
}

GK_INLINE doubleN gk_lane_exp2_f64(doubleN x) {
    x = gk_lane_clamped_f64(x, 1080.0);
    doubleN rounded = x + GK_LANE_WIDE_ROUNDER, part = x - (rounded - GK_LANE_WIDE_ROUNDER), rest = part * M_LN2;
    return gk_lane_grown_f64(rest, GK_LANE_WIDE_FMA(part, GK_LANE_LN2_LOW, GK_LANE_WIDE_FMA(part, M_LN2, -rest)), rounded);
}

// A positive, finite x is (1 + the result) * 2^power.
GK_INLINE doubleN gk_lane_fraction_f64(doubleN x, private doubleN *power) {
    const ulong root_of_half = 0x3fe6a09e667f3bcdul;
    ulongN moved = as_ulongN(x < DBL_MIN ? x * 0x1p52 : x) + (as_ulong(1.0) - root_of_half);
    doubleN biased = as_doubleN(moved >> 52 | as_ulong(0x1p52)) - (0x1p52 + 1023);
    *power = x < DBL_MIN ? biased - 52.0 : biased;
    return as_doubleN((moved & 0xffffffffffffful) + root_of_half) - 1.0;
}

// `result` if x is positive and finite, and else any logarithm of x.
GK_INLINE doubleN gk_lane_or_special_f64(doubleN result, doubleN x) {
    doubleN special = x == 0.0 ? (double)-INFINITY : x < 0.0 ? (double)NAN : x;
    return (x > 0.0) & (x <= DBL_MAX) ? result : special;
}

// log(1 + f) is 2 atanh(t), where t = f / (2 + f), and 2t is f - ft.
GK_INLINE doubleN gk_lane_log_f64(doubleN x) {
    doubleN power, f = gk_lane_fraction_f64(x, &power), t = f / (2.0 + f), square = t * t;
    doubleN series = GK_LANE_WIDE_FMA(gk_lane_fit_log_f64(square), square, 2.0 / 3);
    doubleN tail = GK_LANE_WIDE_FMA(t, GK_LANE_WIDE_FMA(series, square, -f), power * GK_LANE_LN2_LOW);
    return gk_lane_or_special_f64(GK_LANE_WIDE_FMA(power, M_LN2, f + tail), x);
}

// a + b, where a is zero or the larger. What the sum drops is added to `low`.
GK_INLINE doubleN gk_lane_sum_f64(doubleN a, doubleN b, private doubleN *low) {
    doubleN sum = a + b;
    *low += a - sum + b;
    return sum;
}

// a * b, likewise.
GK_INLINE doubleN gk_lane_product_f64(doubleN a, doubleN b, private doubleN *low) {
    doubleN product = a * b;
    *low += GK_LANE_WIDE_FMA(a, b, -product);
    return product;
}

// To about 64 bits, which takes the series' first two terms in two parts each.
GK_INLINE doubleN gk_lane_long_log(doubleN x, private doubleN *low) {
    doubleN power, f = gk_lane_fraction_f64(x, &power), inverse = 1.0 / (2.0 + f), t = f * inverse;
    doubleN t_low = GK_LANE_WIDE_FMA(-t, f, GK_LANE_WIDE_FMA(t, -2.0, f)) * inverse;
    doubleN square = t * t, cube_low = GK_LANE_WIDE_FMA(t, t, -square) * t, cube = gk_lane_product_f64(square, t, &cube_low);
    doubleN small = GK_LANE_WIDE_FMA(gk_lane_fit_log_f64(square), square, 0x1.5555555555555p-55) * cube;
    small = GK_LANE_WIDE_FMA(t_low, 2.0 * GK_LANE_WIDE_FMA(square, square, 1.0 + square), small);
    small = GK_LANE_WIDE_FMA(power, GK_LANE_LN2_LOW, GK_LANE_WIDE_FMA(cube_low, 2.0 / 3, small));
    doubleN second = gk_lane_product_f64(cube, 2.0 / 3, &small), whole = gk_lane_product_f64(power, M_LN2, &small);
    doubleN large = gk_lane_sum_f64(whole, gk_lane_sum_f64(2.0 * t, second, &small), &small);
    *low = 0.0;
    return gk_lane_or_special_f64(gk_lane_sum_f64(large, small, low), x);
}

GK_INLINE doubleN gk_lane_pow_f64(doubleN x, doubleN y) {
    doubleN size = GK_LANE_WIDE_ABS(x), low, logarithm = gk_lane_long_log(size, &low), halved = 0.5 * y;
    low *= y;
    doubleN power = gk_lane_product_f64(logarithm, y, &low);
    doubleN result = gk_lane_exp_of_sum(power, GK_LANE_WIDE_ABS(power) < 750.0 ? low : 0.0);
    doubleN of_whole = GK_LANE_WIDE_RINT(halved) == halved ? result : gk_lane_flipped_f64(result, as_ulongN(x));
    result = GK_LANE_WIDE_RINT(y) == y ? of_whole : (x < 0.0) & (x >= -DBL_MAX) ? (double)NAN : result;
    return (y == 0.0) | (x == 1.0) | ((size == 1.0) & (GK_LANE_WIDE_ABS(y) > DBL_MAX)) ? 1.0 : result;
}

// The sine of an angle up to 10^9 without a sign, and that many more quarter turns.
GK_INLINE doubleN gk_lane_sine_f64(doubleN angle, ulong more) {
    doubleN quarters = GK_LANE_WIDE_FMA(angle, M_2_PI, 0x1.8p52), n = quarters - 0x1.8p52;
    doubleN rest = GK_LANE_WIDE_FMA(n, -0x1.1a62633145c07p-54, GK_LANE_WIDE_FMA(n, -M_PI_2, angle));
    rest = GK_LANE_WIDE_FMA(n, 0x1.f1976b7ed8fbcp-110, rest);
    doubleN square = rest * rest, sine = GK_LANE_WIDE_FMA(gk_lane_fit_sin_f64(square) * square, rest, rest);
    doubleN cosine = GK_LANE_WIDE_FMA(gk_lane_fit_cos_f64(square), square, 1.0);
    ulongN quadrant = as_ulongN(quarters) + more;
    return gk_lane_flipped_f64((quadrant & 1ul) != 0ul ? cosine : sine, quadrant << 62);
}

GK_INLINE doubleN gk_lane_sin_f64(doubleN x) {
    doubleN angle = GK_LANE_WIDE_ABS(x), result = gk_lane_flipped_f64(gk_lane_sine_f64(angle, 0), as_ulongN(x));
    GK_LANE_RARELY(angle > 1e9, result, gk_drivers_sin, x);
    return result;
}

GK_INLINE doubleN gk_lane_cos_f64(doubleN x) {
    doubleN angle = GK_LANE_WIDE_ABS(x), result = gk_lane_sine_f64(angle, 1);
    GK_LANE_RARELY(angle > 1e9, result, gk_drivers_cos, x);
    return result;
}
