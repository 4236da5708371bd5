// Trigonometry.

// `gk_lane_reduced` for an angle of any size. Each product is exact, and so is each sum that
// is near a whole number of quarter turns.
GK_INLINE floatN gk_lane_reduced_far(floatN angle, private floatN *quarters) {
    doubleN wide = gk_lane_widened(angle), whole = 0x1.8p23, rest = 0.0;
    _Pragma("clang loop unroll(disable)") for (int piece = 0; piece < 8; ++piece) {
        doubleN product = wide * gk_lane_two_over_pi[piece];
        product -= 4.0 * GK_LANE_WIDE_RINT(0.25 * product);
        doubleN step = GK_LANE_WIDE_RINT(rest + product);
        rest += product - step;
        whole += step;
    }
    *quarters = gk_lane_narrowed(whole);
    return gk_lane_narrowed(rest * M_PI_2);
}

// What is left of an angle without a sign after a whole number of quarter turns, whose low bits are
// those of `quadrant`.
GK_INLINE floatN gk_lane_reduced(floatN angle, private uintN *quadrant) {
    floatN quarters = GK_LANE_FMA(angle, M_2_PI_F, 0x1.8p23f), n = quarters - 0x1.8p23f;
    floatN rest = GK_LANE_FMA(n, 1.71512451e-15f, GK_LANE_FMA(n, 4.37113883e-8f, GK_LANE_FMA(n, -M_PI_2_F, angle)));
    if (__builtin_expect(GK_LANE_ANY(angle > 1e5f), 0)) {
        floatN far_quarters, far = gk_lane_reduced_far(angle, &far_quarters);
        rest = angle > 1e5f ? far : rest;
        quarters = angle > 1e5f ? far_quarters : quarters;
    }
    *quadrant = as_uintN(quarters);
    return rest;
}

// The sine of `rest` and that many quarter turns.
GK_INLINE floatN gk_lane_sine(floatN rest, uintN quadrant) {
    floatN square = rest * rest, sine = GK_LANE_FMA(gk_lane_fit_sin(square) * square, rest, rest);
    floatN cosine = GK_LANE_FMA(gk_lane_fit_cos(square), square, 1.0f);
    return gk_lane_flipped((quadrant & 1u) != 0u ? cosine : sine, quadrant << 30);
}

GK_INLINE floatN gk_lane_sin(floatN x) {
    uintN quadrant;
    floatN rest = gk_lane_reduced(GK_LANE_ABS(x), &quadrant);
    return gk_lane_flipped(gk_lane_sine(rest, quadrant), as_uintN(x));
}

GK_INLINE floatN gk_lane_cos(floatN x) {
    uintN quadrant;
    floatN rest = gk_lane_reduced(GK_LANE_ABS(x), &quadrant);
    return gk_lane_sine(rest, quadrant + 1u);
}

GK_INLINE floatN gk_lane_tan(floatN x) {
    uintN quadrant;
    floatN rest = gk_lane_reduced(GK_LANE_ABS(x), &quadrant);
    return gk_lane_flipped(gk_lane_sine(rest, quadrant) / gk_lane_sine(rest, quadrant + 1u), as_uintN(x));
}

// That many quarter turns, plus x. The two factors' product is within 2^-43 of pi / 2.
GK_INLINE floatN gk_lane_turned(float quarters, floatN x) {
    return GK_LANE_FMA(quarters * 0x1.1c2f3p0f, 0x1.6a3e24p0f, x);
}

// The angle of a point whose coordinates have no sign.
GK_INLINE floatN gk_lane_slope(floatN up, floatN across) {
    floatN t = (up > across ? across : up) / (up > across ? up : across), square = t * t;
    floatN angle = GK_LANE_FMA(gk_lane_fit_atan(square) * square, t, t);
    return up > across ? gk_lane_turned(1, -angle) : angle;
}

GK_INLINE floatN gk_lane_atan(floatN x) {
    return gk_lane_flipped(gk_lane_slope(GK_LANE_ABS(x), 1.0f), as_uintN(x));
}

GK_INLINE floatN gk_lane_atan2(floatN y, floatN x) {
    floatN up = GK_LANE_ABS(y), across = GK_LANE_ABS(x), angle = gk_lane_slope(up, across);
    angle = up == across ? (up == 0.0f ? up : M_PI_4_F) : angle;
    return gk_lane_flipped(as_intN(x) < 0 ? gk_lane_turned(2, -angle) : angle, as_uintN(y));
}

// Up to 1/2 the arc sine, and from there half the arc cosine.
GK_INLINE floatN gk_lane_arc(floatN size) {
    floatN square = size > 0.5f ? GK_LANE_FMA(size, -0.5f, 0.5f) : size * size, root = GK_LANE_ROOT(square);
    floatN t = size > 0.5f ? root : size;
    return GK_LANE_FMA(gk_lane_fit_asin(square) * square, t, t);
}

GK_INLINE floatN gk_lane_asin(floatN x) {
    floatN size = GK_LANE_ABS(x), arc = gk_lane_arc(size);
    return gk_lane_flipped(size > 0.5f ? gk_lane_turned(1, -2.0f * arc) : arc, as_uintN(x));
}

GK_INLINE floatN gk_lane_acos(floatN x) {
    floatN arc = gk_lane_arc(GK_LANE_ABS(x)), middle = gk_lane_turned(1, -gk_lane_flipped(arc, as_uintN(x)));
    return x > 0.5f ? 2.0f * arc : x < -0.5f ? gk_lane_turned(2, -2.0f * arc) : middle;
}
