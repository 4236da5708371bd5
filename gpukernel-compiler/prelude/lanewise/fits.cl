// Written by tools/fit-lanewise.py: do not edit.

// (e^x - 1) / x, from -0.3466 to 0.3466.
GK_INLINE floatN gk_lane_fit_exp(floatN x) {
    floatN p = 1.39357592e-03f;
    p = GK_LANE_FMA(p, x, 8.36909097e-03f);
    p = GK_LANE_FMA(p, x, 4.16664556e-02f);
    p = GK_LANE_FMA(p, x, 1.66665167e-01f);
    p = GK_LANE_FMA(p, x, 5.00000000e-01f);
    p = GK_LANE_FMA(p, x, 1.00000000e+00f);
    return p;
}

// (2^x - 1) / x, from -0.5 to 0.5.
GK_INLINE floatN gk_lane_fit_exp2(floatN x) {
    floatN p = 1.54563575e-04f;
    p = GK_LANE_FMA(p, x, 1.33916433e-03f);
    p = GK_LANE_FMA(p, x, 9.61807743e-03f);
    p = GK_LANE_FMA(p, x, 5.55035807e-02f);
    p = GK_LANE_FMA(p, x, 2.40226507e-01f);
    p = GK_LANE_FMA(p, x, 6.93147182e-01f);
    return p;
}

// (10^x - 1) / x, from -0.1506 to 0.1506.
GK_INLINE floatN gk_lane_fit_exp10(floatN x) {
    floatN p = 2.07497820e-01f;
    p = GK_LANE_FMA(p, x, 5.41849613e-01f);
    p = GK_LANE_FMA(p, x, 1.17125595e+00f);
    p = GK_LANE_FMA(p, x, 2.03465557e+00f);
    p = GK_LANE_FMA(p, x, 2.65094900e+00f);
    p = GK_LANE_FMA(p, x, 2.30258512e+00f);
    return p;
}

// (2^x - 1) / x, from -0.5 to 0.5.
GK_INLINE doubleN gk_lane_fit_wide_exp2(doubleN x) {
    doubleN p = 1.5303702457259027e-05;
    p = GK_LANE_WIDE_FMA(p, x, 0.0001546144746134306);
    p = GK_LANE_WIDE_FMA(p, x, 0.0013333478467135204);
    p = GK_LANE_WIDE_FMA(p, x, 0.009618056669891345);
    p = GK_LANE_WIDE_FMA(p, x, 0.055504109063320144);
    p = GK_LANE_WIDE_FMA(p, x, 0.24022650922342711);
    p = GK_LANE_WIDE_FMA(p, x, 0.6931471805568316);
    return p;
}

// (log(1 + x) - x) / x^2, from -0.293 to 0.4143.
GK_INLINE floatN gk_lane_fit_log(floatN x) {
    floatN p = -7.62817338e-02f;
    p = GK_LANE_FMA(p, x, 1.29115522e-01f);
    p = GK_LANE_FMA(p, x, -1.32442087e-01f);
    p = GK_LANE_FMA(p, x, 1.41808107e-01f);
    p = GK_LANE_FMA(p, x, -1.66087687e-01f);
    p = GK_LANE_FMA(p, x, 2.00020134e-01f);
    p = GK_LANE_FMA(p, x, -2.50016004e-01f);
    p = GK_LANE_FMA(p, x, 3.33333254e-01f);
    p = GK_LANE_FMA(p, x, -4.99999881e-01f);
    return p;
}

// log2((1 + t) / (1 - t)) / t, where x = t^2, from 0 to 0.02944.
GK_INLINE doubleN gk_lane_fit_wide_log2(doubleN x) {
    doubleN p = 0.3407271578512064;
    p = GK_LANE_WIDE_FMA(p, x, 0.4116728913043135);
    p = GK_LANE_WIDE_FMA(p, x, 0.5770835818210827);
    p = GK_LANE_WIDE_FMA(p, x, 0.9617966733601315);
    p = GK_LANE_WIDE_FMA(p, x, 2.8853900817900695);
    return p;
}

// (tanh(t) - t) / t^3, where x = t^2, from 0 to 0.390625.
GK_INLINE floatN gk_lane_fit_tanh(floatN x) {
    floatN p = -5.70163503e-03f;
    p = GK_LANE_FMA(p, x, 2.06354298e-02f);
    p = GK_LANE_FMA(p, x, -5.37382923e-02f);
    p = GK_LANE_FMA(p, x, 1.33314192e-01f);
    p = GK_LANE_FMA(p, x, -3.33332807e-01f);
    return p;
}

// (sin(t) - t) / t^3, where x = t^2, from 0 to 0.64.
GK_INLINE floatN gk_lane_fit_sin(floatN x) {
    floatN p = -1.95060231e-04f;
    p = GK_LANE_FMA(p, x, 8.33209790e-03f);
    p = GK_LANE_FMA(p, x, -1.66666538e-01f);
    return p;
}

// (cos(t) - 1) / t^2, where x = t^2, from 0 to 0.64.
GK_INLINE floatN gk_lane_fit_cos(floatN x) {
    floatN p = 2.44286457e-05f;
    p = GK_LANE_FMA(p, x, -1.38872908e-03f);
    p = GK_LANE_FMA(p, x, 4.16666456e-02f);
    p = GK_LANE_FMA(p, x, -5.00000000e-01f);
    return p;
}

// (atan(t) - t) / t^3, where x = t^2, from 0 to 1.
GK_INLINE floatN gk_lane_fit_atan(floatN x) {
    floatN p = -1.77041674e-03f;
    p = GK_LANE_FMA(p, x, 1.08082248e-02f);
    p = GK_LANE_FMA(p, x, -3.09740175e-02f);
    p = GK_LANE_FMA(p, x, 5.77461869e-02f);
    p = GK_LANE_FMA(p, x, -8.39061067e-02f);
    p = GK_LANE_FMA(p, x, 1.09475791e-01f);
    p = GK_LANE_FMA(p, x, -1.42633080e-01f);
    p = GK_LANE_FMA(p, x, 1.99984536e-01f);
    p = GK_LANE_FMA(p, x, -3.33332956e-01f);
    return p;
}

// (asin(t) - t) / t^3, where x = t^2, from 0 to 0.25.
GK_INLINE floatN gk_lane_fit_asin(floatN x) {
    floatN p = 4.21625003e-02f;
    p = GK_LANE_FMA(p, x, 2.41787955e-02f);
    p = GK_LANE_FMA(p, x, 4.54714522e-02f);
    p = GK_LANE_FMA(p, x, 7.49527663e-02f);
    p = GK_LANE_FMA(p, x, 1.66667536e-01f);
    return p;
}

// erf(t) / t - 1, where x = t^2, from 0 to 1.
GK_INLINE floatN gk_lane_fit_erf(floatN x) {
    floatN p = 7.91990169e-05f;
    p = GK_LANE_FMA(p, x, -8.03065428e-04f);
    p = GK_LANE_FMA(p, x, 5.19072590e-03f);
    p = GK_LANE_FMA(p, x, -2.68551242e-02f);
    p = GK_LANE_FMA(p, x, 1.12836182e-01f);
    p = GK_LANE_FMA(p, x, -3.76126289e-01f);
    p = GK_LANE_FMA(p, x, 1.28379166e-01f);
    return p;
}

// log2(erfc(x + 1)), from 0 to 3.
GK_INLINE floatN gk_lane_fit_erf_far(floatN x) {
    floatN p = 2.62275920e-04f;
    p = GK_LANE_FMA(p, x, -2.61107623e-03f);
    p = GK_LANE_FMA(p, x, 1.42327854e-02f);
    p = GK_LANE_FMA(p, x, -5.98470308e-02f);
    p = GK_LANE_FMA(p, x, -1.21637082e+00f);
    p = GK_LANE_FMA(p, x, -3.80722332e+00f);
    p = GK_LANE_FMA(p, x, -2.66841674e+00f);
    return p;
}

// erfc(t) exp(t^2) / x, where x = 3 / (t + 3), from 0.22 to 1.
GK_INLINE doubleN gk_lane_fit_wide_erfc(doubleN x) {
    doubleN p = 0.003774997618489862;
    p = GK_LANE_WIDE_FMA(p, x, 0.03307104873308445);
    p = GK_LANE_WIDE_FMA(p, x, -0.23229446400594114);
    p = GK_LANE_WIDE_FMA(p, x, 0.4440627102959205);
    p = GK_LANE_WIDE_FMA(p, x, -0.35120805742597966);
    p = GK_LANE_WIDE_FMA(p, x, 0.3444523642135109);
    p = GK_LANE_WIDE_FMA(p, x, 0.024302830888794542);
    p = GK_LANE_WIDE_FMA(p, x, 0.18437700546115324);
    p = GK_LANE_WIDE_FMA(p, x, 0.1728911971465798);
    p = GK_LANE_WIDE_FMA(p, x, 0.18852709317849467);
    p = GK_LANE_WIDE_FMA(p, x, 0.18804327569203833);
    return p;
}

// (e^x - 1 - x) / x^2, from -0.3466 to 0.3466.
GK_INLINE doubleN gk_lane_fit_exp_f64(doubleN x) {
    doubleN p = 2.510915066389376e-08;
    p = GK_LANE_WIDE_FMA(p, x, 2.7626321630943663e-07);
    p = GK_LANE_WIDE_FMA(p, x, 2.755724385122361e-06);
    p = GK_LANE_WIDE_FMA(p, x, 2.480150445754565e-05);
    p = GK_LANE_WIDE_FMA(p, x, 0.00019841269886522662);
    p = GK_LANE_WIDE_FMA(p, x, 0.001388888893237037);
    p = GK_LANE_WIDE_FMA(p, x, 0.008333333333321452);
    p = GK_LANE_WIDE_FMA(p, x, 0.04166666666657364);
    p = GK_LANE_WIDE_FMA(p, x, 0.16666666666666677);
    p = GK_LANE_WIDE_FMA(p, x, 0.5000000000000006);
    return p;
}

// (2 atanh(t) - 2t - 2t^3 / 3) / t^5, where x = t^2, from 0 to 0.02944.
GK_INLINE doubleN gk_lane_fit_log_f64(doubleN x) {
    doubleN p = 0.13200922083628136;
    p = GK_LANE_WIDE_FMA(p, x, 0.13256283117251705);
    p = GK_LANE_WIDE_FMA(p, x, 0.15386782366749469);
    p = GK_LANE_WIDE_FMA(p, x, 0.1818178376734398);
    p = GK_LANE_WIDE_FMA(p, x, 0.22222222527608884);
    p = GK_LANE_WIDE_FMA(p, x, 0.2857142857005021);
    p = GK_LANE_WIDE_FMA(p, x, 0.4000000000000238);
    return p;
}

// (sin(t) - t) / t^3, where x = t^2, from 0 to 0.616853.
GK_INLINE doubleN gk_lane_fit_sin_f64(doubleN x) {
    doubleN p = 1.5896212007795792e-10;
    p = GK_LANE_WIDE_FMA(p, x, -2.5050746799370306e-08);
    p = GK_LANE_WIDE_FMA(p, x, 2.755731360898161e-06);
    p = GK_LANE_WIDE_FMA(p, x, -0.0001984126982952509);
    p = GK_LANE_WIDE_FMA(p, x, 0.008333333333321976);
    p = GK_LANE_WIDE_FMA(p, x, -0.1666666666666663);
    return p;
}

// (cos(t) - 1) / t^2, where x = t^2, from 0 to 0.617.
GK_INLINE doubleN gk_lane_fit_cos_f64(doubleN x) {
    doubleN p = -1.1359080712550331e-11;
    p = GK_LANE_WIDE_FMA(p, x, 2.087571142445913e-09);
    p = GK_LANE_WIDE_FMA(p, x, -2.7557314256935547e-07);
    p = GK_LANE_WIDE_FMA(p, x, 2.480158728911521e-05);
    p = GK_LANE_WIDE_FMA(p, x, -0.0013888888888873457);
    p = GK_LANE_WIDE_FMA(p, x, 0.041666666666666595);
    p = GK_LANE_WIDE_FMA(p, x, -0.5);
    return p;
}

// 2 / pi, in pieces of 26 bits.
constant double gk_lane_two_over_pi[8] = {
    0x1.45f3068000000p-1,
    0x1.7272208000000p-27,
    0x1.4a7f090000000p-54,
    0x1.abe8fa8000000p-79,
    0x1.a6ee060000000p-107,
    0x1.b629590000000p-132,
    0x1.2788720000000p-157,
    0x1.07f9800000000p-186,
};
