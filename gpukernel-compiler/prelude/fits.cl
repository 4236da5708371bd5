// Written by tools/fit-maths.py: do not edit.

static inline float gk_fit_erfinv_f32(float x) {
    float t;
    if (x < 2.00000000e+00f) return t = x - 0.00000000e+00f, fma(fma(fma(fma(fma(fma(fma(-5.53110965e-07f, t,
        -1.67276411e-07f), t, 5.08132835e-05f), t, -1.32222893e-04f), t, -2.33290531e-03f), t, 1.15487836e-02f), t,
        2.32013717e-01f), t, 8.86226952e-01f);
    return t = x - 4.12500000e+00f, fma(fma(fma(fma(fma(fma(fma(fma(-2.88126678e-08f, t, 1.62547721e-07f), t,
        6.18977992e-07f), t, -1.51509366e-05f), t, 1.09317058e-04f), t, -1.46869977e-04f), t, -7.28670927e-03f), t,
        2.26540744e-01f), t, 1.88721025e+00f);
}

static inline gk_double gk_fit_erfinv_f64(gk_double x) {
    gk_double t;
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x4000000000000000ul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x0000000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0xbd767a3a8c807e35ul),
        t, as_gk_double(0x3db0289f269e1935ul)), t, as_gk_double(0xbda017bf5ced2abeul)), t,
        as_gk_double(0xbe03d8b7b94facd3ul)), t, as_gk_double(0x3e0e872f17597eaeul)), t,
        as_gk_double(0x3e584003082dcbb0ul)), t, as_gk_double(0xbe63e78f1bd62194ul)), t,
        as_gk_double(0xbeb0fd943424af01ul)), t, as_gk_double(0x3ec0f2115152384bul)), t,
        as_gk_double(0x3f087013f138d397ul)), t, as_gk_double(0xbf20c86b784ca5cdul)), t,
        as_gk_double(0xbf63211025fc29dbul)), t, as_gk_double(0x3f87a72e72c26acaul)), t,
        as_gk_double(0x3fcdb29fb2fee5aeul)), t, as_gk_double(0x3fec5bf891b4ef6bul));
    return t = GK_INFIX(gk_soft_fsub, x, -, as_gk_double(0x4010800000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0x3c7bbaf6fed0b6a3ul),
        t, as_gk_double(0xbcb1ca7bbab65fc3ul)), t, as_gk_double(0x3ca5c31c5e805851ul)), t,
        as_gk_double(0x3d103513899c2a1dul)), t, as_gk_double(0xbd41f5ebcb6baa86ul)), t,
        as_gk_double(0x3d4f05558a06de8bul)), t, as_gk_double(0x3d997ba85f858bfcul)), t,
        as_gk_double(0xbdd170243cbd9022ul)), t, as_gk_double(0x3deb34a51b06e1adul)), t,
        as_gk_double(0x3e2281b04886a590ul)), t, as_gk_double(0xbe60bc6318c43131ul)), t,
        as_gk_double(0x3e837315f1d29e96ul)), t, as_gk_double(0x3ea50ca29b52d9b7ul)), t,
        as_gk_double(0xbeefa86daed8c0a6ul)), t, as_gk_double(0x3f1ca76dd98db1e9ul)), t,
        as_gk_double(0xbf2342625c9aa760ul)), t, as_gk_double(0xbf7dd8aa31f9ff86ul)), t,
        as_gk_double(0x3fccff49b5230b80ul)), t, as_gk_double(0x3ffe32035fcfe7a9ul));
}

#if GK_LANES
GK_INLINE float16 gk_simd_fit_erfinv_f32(float16 x) {
    float16 t, y;
    y = (t = x - 4.12500000e+00f,
        GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(-2.88126678e-08f,
        t, 1.62547721e-07f), t, 6.18977992e-07f), t, -1.51509366e-05f), t, 1.09317058e-04f), t, -1.46869977e-04f), t,
        -7.28670927e-03f), t, 2.26540744e-01f), t, 1.88721025e+00f));
    y = x < 2.00000000e+00f ? (t = x - 0.00000000e+00f,
        GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(-5.53110965e-07f, t,
        -1.67276411e-07f), t, 5.08132835e-05f), t, -1.32222893e-04f), t, -2.33290531e-03f), t, 1.15487836e-02f), t,
        2.32013717e-01f), t, 8.86226952e-01f)) : y;
    return y;
}
#endif

static inline float gk_fit_erfinv_far_f32(float x) {
    float t;
    if (x < 4.00000000e+00f) return t = x - 3.25000000e+00f, fma(fma(fma(fma(fma(fma(fma(fma(fma(8.07469114e-05f, t,
        -3.74716983e-05f), t, -3.60382488e-04f), t, 9.82682570e-04f), t, -1.68727234e-03f), t, 2.48562009e-03f), t,
        -3.75127676e-03f), t, 5.37132099e-03f), t, 1.00525892e+00f), t, 3.08388567e+00f);
    if (x < 6.50000000e+00f) return t = x - 5.25000000e+00f, fma(fma(fma(fma(fma(fma(fma(-7.70369581e-07f, t,
        3.61002640e-06f), t, -1.38903042e-05f), t, 5.46393931e-05f), t, -1.50089210e-04f), t, -2.74159567e-04f), t,
        1.01019514e+00f), t, 5.10246992e+00f);
    if (x < 1.02500000e+01f) return t = x - 8.37500000e+00f, fma(fma(fma(fma(fma(fma(7.47701066e-08f, t,
        -3.97154253e-07f), t, 4.64939347e-07f), t, 2.04862536e-05f), t, -4.47568658e-04f), t, 1.00726271e+00f), t,
        8.25490093e+00f);
    if (x < 1.70000000e+01f) return t = x - 1.36250000e+01f, fma(fma(fma(fma(fma(1.75819928e-08f, t, -4.62458189e-07f),
        t, 9.79944070e-06f), t, -1.98553636e-04f), t, 1.00404048e+00f), t, 1.35334225e+01f);
    return t = x - 2.22500000e+01f, fma(fma(fma(fma(fma(3.08928261e-09f, t, -8.79838069e-08f), t, 2.36398819e-06f), t,
        -6.75896590e-05f), t, 1.00200689e+00f), t, 2.21829433e+01f);
}

static inline gk_double gk_fit_erfinv_far_f64(gk_double x) {
    gk_double t;
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x4010000000000000ul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x400a000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0x3e407e3c2020286ful),
        t, as_gk_double(0xbe506f1da245bfd3ul)), t, as_gk_double(0xbe5674f1725daa65ul)), t,
        as_gk_double(0x3e81a9484c4d3628ul)), t, as_gk_double(0xbe9079a074d69940ul)), t,
        as_gk_double(0xbe5da75906425fdaul)), t, as_gk_double(0x3eb8db69feb41fb6ul)), t,
        as_gk_double(0xbed0b79e820e8497ul)), t, as_gk_double(0x3ec899aa0e374402ul)), t,
        as_gk_double(0x3eea241c6f237f34ul)), t, as_gk_double(0xbf08cf463501e9a0ul)), t,
        as_gk_double(0x3f11e6abbe66ca02ul)), t, as_gk_double(0x3ef932e8fd4360edul)), t,
        as_gk_double(0xbf37448bcc8e9aa7ul)), t, as_gk_double(0x3f4f3cc545d9ca81ul)), t,
        as_gk_double(0xbf5ba9240d8768c3ul)), t, as_gk_double(0x3f6468eeca944c44ul)), t,
        as_gk_double(0xbf6ebadabba02be5ul)), t, as_gk_double(0x3f75ffcfe5b6cd38ul)), t,
        as_gk_double(0x3ff0158a6d641d55ul)), t, as_gk_double(0x4008abcc380d5a48ul));
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x401a000000000000ul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x4015000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0xbd6546ae231d6914ul),
        t, as_gk_double(0x3d8225351de14f23ul)), t, as_gk_double(0x3d568daeb1305e5aul)), t,
        as_gk_double(0xbdac7cd22ec70031ul)), t, as_gk_double(0x3dc85f1438f05ee3ul)), t,
        as_gk_double(0xbde2cec1068c979cul)), t, as_gk_double(0x3df9957add688eb6ul)), t,
        as_gk_double(0xbe0c8c9b5623e7bbul)), t, as_gk_double(0x3e1c03d4a28498baul)), t,
        as_gk_double(0xbe2b82df2a40cf2bul)), t, as_gk_double(0x3e40cb1cadc40feeul)), t,
        as_gk_double(0xbe5e3b0e789ec19cul)), t, as_gk_double(0x3e81924e467b13c9ul)), t,
        as_gk_double(0xbea5b8ae2dbdcf43ul)), t, as_gk_double(0x3eca29920ee3d5beul)), t,
        as_gk_double(0xbeed689cb0c003b3ul)), t, as_gk_double(0x3f0ce9efd00c2525ul)), t,
        as_gk_double(0xbf23aab557c262ecul)), t, as_gk_double(0xbf31fa5ef8c7a5e3ul)), t,
        as_gk_double(0x3ff029c26b0fe079ul)), t, as_gk_double(0x401468edd59fe0cful));
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x4024800000000000ul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x4020c00000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0xbccdeb742cd5789dul),
        t, as_gk_double(0x3cffd5322ec2f06eul)), t, as_gk_double(0xbd2ad8d1e19a2d24ul)), t,
        as_gk_double(0x3d5b96312d2d5c3eul)), t, as_gk_double(0xbd8c6fb2f75ae663ul)), t,
        as_gk_double(0x3dbc244507bce073ul)), t, as_gk_double(0xbdeb13a99a2fa918ul)), t,
        as_gk_double(0x3e191e243607cf63ul)), t, as_gk_double(0xbe46037bd77821a2ul)), t,
        as_gk_double(0x3e717579c9005fa3ul)), t, as_gk_double(0xbe9609ee2239d6fful)), t,
        as_gk_double(0x3ea03026211bfc3bul)), t, as_gk_double(0x3ef559f7f05dcc17ul)), t,
        as_gk_double(0xbf3d5515fb97b6feul)), t, as_gk_double(0x3ff01dbf83625df0ul)), t,
        as_gk_double(0x402082826690c92ful));
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x4031000000000000ul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x402b400000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0x3bddec5ef4fa4546ul),
        t, as_gk_double(0xbc183f2766d1f5deul)), t, as_gk_double(0x3c4b7d7baa212ee2ul)), t,
        as_gk_double(0xbc8568722ed9e857ul)), t, as_gk_double(0x3cc1288a2bd88d56ul)), t,
        as_gk_double(0xbcf95c0262798f25ul)), t, as_gk_double(0x3d31c7cb074d99ddul)), t,
        as_gk_double(0xbd670ab5f9115938ul)), t, as_gk_double(0x3d9930b5f852b6feul)), t,
        as_gk_double(0xbdbedc60e7943780ul)), t, as_gk_double(0xbdfbf744090e3380ul)), t,
        as_gk_double(0x3e53906242988a58ul)), t, as_gk_double(0xbe9eaa107ce0f663ul)), t,
        as_gk_double(0x3ee48b76837fc8a6ul)), t, as_gk_double(0xbf2a0715c1bef27ful)), t,
        as_gk_double(0x3ff0108ccc9479baul)), t, as_gk_double(0x402b111ccbcffe90ul));
    return t = GK_INFIX(gk_soft_fsub, x, -, as_gk_double(0x4036400000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0xbb50b48e3c82cc0aul),
        t, as_gk_double(0x3b92d01e2646b3c2ul)), t, as_gk_double(0xbbc89f01f51b3ccaul)), t,
        as_gk_double(0x3c01edb84d016ffaul)), t, as_gk_double(0xbc156d27da9be3ebul)), t,
        as_gk_double(0xbc91621a7246fb4eul)), t, as_gk_double(0x3ceaef8f56554192ul)), t,
        as_gk_double(0xbd3e30f8fe14ee76ul)), t, as_gk_double(0x3d8dfbb755eef57ful)), t,
        as_gk_double(0xbddc0224bf5d1d81ul)), t, as_gk_double(0x3e294b1df06e4caaul)), t,
        as_gk_double(0xbe76731eb01a3b2dul)), t, as_gk_double(0x3ec3d7dcd6e98e11ul)), t,
        as_gk_double(0xbf11bae9627f9b75ul)), t, as_gk_double(0x3ff0083856cd423aul)), t,
        as_gk_double(0x40362ed554873863ul));
}

#if GK_LANES
GK_INLINE float16 gk_simd_fit_erfinv_far_f32(float16 x) {
    float16 t, y;
    y = (t = x - 2.22500000e+01f, GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(3.08928261e-09f, t,
        -8.79838069e-08f), t, 2.36398819e-06f), t, -6.75896590e-05f), t, 1.00200689e+00f), t, 2.21829433e+01f));
    y = x < 1.70000000e+01f ? (t = x - 1.36250000e+01f,
        GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(1.75819928e-08f, t, -4.62458189e-07f), t,
        9.79944070e-06f), t, -1.98553636e-04f), t, 1.00404048e+00f), t, 1.35334225e+01f)) : y;
    y = x < 1.02500000e+01f ? (t = x - 8.37500000e+00f,
        GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(7.47701066e-08f, t, -3.97154253e-07f),
        t, 4.64939347e-07f), t, 2.04862536e-05f), t, -4.47568658e-04f), t, 1.00726271e+00f), t, 8.25490093e+00f)) : y;
    y = x < 6.50000000e+00f ? (t = x - 5.25000000e+00f,
        GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(-7.70369581e-07f, t,
        3.61002640e-06f), t, -1.38903042e-05f), t, 5.46393931e-05f), t, -1.50089210e-04f), t, -2.74159567e-04f), t,
        1.01019514e+00f), t, 5.10246992e+00f)) : y;
    y = x < 4.00000000e+00f ? (t = x - 3.25000000e+00f,
        GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(8.07469114e-05f,
        t, -3.74716983e-05f), t, -3.60382488e-04f), t, 9.82682570e-04f), t, -1.68727234e-03f), t, 2.48562009e-03f), t,
        -3.75127676e-03f), t, 5.37132099e-03f), t, 1.00525892e+00f), t, 3.08388567e+00f)) : y;
    return y;
}
#endif

static inline float gk_fit_erfcx_f32(float x) {
    float t;
    if (x < 5.00000000e-01f) return t = x - 0.00000000e+00f, fma(fma(fma(fma(fma(fma(fma(-3.44296917e-02f, t,
        1.31785586e-01f), t, -2.87423402e-01f), t, 4.96999532e-01f), t, -7.51882553e-01f), t, 9.99977291e-01f), t,
        -1.12837863e+00f), t, 1.00000000e+00f);
    if (x < 1.00000000e+00f) return t = x - 7.50000000e-01f, fma(fma(fma(fma(fma(fma(fma(-6.17018249e-03f, t,
        1.45976618e-02f), t, -3.18926126e-02f), t, 6.67784512e-02f), t, -1.29836127e-01f), t, 2.30958283e-01f), t,
        -3.67972702e-01f), t, 5.06937623e-01f);
    if (x < 2.00000000e+00f) return t = x - 1.50000000e+00f, fma(fma(fma(fma(fma(fma(fma(fma(2.36618536e-04f, t,
        -7.04312639e-04f), t, 1.88361283e-03f), t, -5.13792038e-03f), t, 1.33775165e-02f), t, -3.29314657e-02f), t,
        7.61510357e-02f), t, -1.63622901e-01f), t, 3.21585417e-01f);
    return t = x - 3.00000000e+00f, fma(fma(fma(fma(fma(fma(fma(fma(fma(-1.41388102e-06f, t, 5.93461209e-06f), t,
        -2.08273941e-05f), t, 8.28457923e-05f), t, -3.24184104e-04f), t, 1.22329511e-03f), t, -4.47942363e-03f), t,
        1.58843398e-02f), t, -5.43722585e-02f), t, 1.79001153e-01f);
}

static inline gk_double gk_fit_erfcx_f64(gk_double x) {
    gk_double t;
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x3fe0000000000000ul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x0000000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0x3f0ca52aebaecfeeul),
        t, as_gk_double(0xbf36a8bd114ebc23ul)), t, as_gk_double(0x3f5408582786ac96ul)), t,
        as_gk_double(0xbf6b9e979449475dul)), t, as_gk_double(0x3f80f98c60009a09ul)), t,
        as_gk_double(0xbf938c786973714bul)), t, as_gk_double(0x3fa554e632f99bedul)), t,
        as_gk_double(0xbfb60235415028a0ul)), t, as_gk_double(0x3fc55554c809ef0ful)), t,
        as_gk_double(0xbfd341f6b63e312bul)), t, as_gk_double(0x3fdfffffffb12202ul)), t,
        as_gk_double(0xbfe812746b023491ul)), t, as_gk_double(0x3feffffffffffa80ul)), t,
        as_gk_double(0xbff20dd750429b68ul)), t, as_gk_double(0x3ff0000000000000ul));
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x3ff0000000000000ul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x3fe8000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0xbeee34f70587b39aul),
        t, as_gk_double(0x3f06be408e744acbul)), t, as_gk_double(0xbf202a2c5796f3caul)), t,
        as_gk_double(0x3f36b80da7254f0ful)), t, as_gk_double(0xbf4ec0d1ccb09b6ful)), t,
        as_gk_double(0x3f63f81a9597de0aul)), t, as_gk_double(0xbf78c97dd32ae0e1ul)), t,
        as_gk_double(0x3f8d43a7c4dbe650ul)), t, as_gk_double(0xbfa054d68296477dul)), t,
        as_gk_double(0x3fb1192f5bd775ccul)), t, as_gk_double(0xbfc09e77d40e0214ul)), t,
        as_gk_double(0x3fcd90093ae108b0ul)), t, as_gk_double(0xbfd78cdd551ee51aul)), t,
        as_gk_double(0x3fe038d54ea3d834ul));
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x4000000000000000ul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x3ff8000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0x3e4c702a07f72a49ul),
        t, as_gk_double(0xbe6a998623712d22ul)), t, as_gk_double(0x3e866efcc06ca710ul)), t,
        as_gk_double(0xbea3f2aec68e0ef9ul)), t, as_gk_double(0x3ec156fd6fb88da9ul)), t,
        as_gk_double(0xbedd41bcf828a13dul)), t, as_gk_double(0x3ef7f996b47b4062ul)), t,
        as_gk_double(0xbf130c0deef7e30bul)), t, as_gk_double(0x3f2d4509d2e96628ul)), t,
        as_gk_double(0xbf45b0ac006ded44ul)), t, as_gk_double(0x3f5ee705e7339ea0ul)), t,
        as_gk_double(0xbf7513ed75fe3aa1ul)), t, as_gk_double(0x3f8b65944f34f932ul)), t,
        as_gk_double(0xbfa0dc51d2941fe8ul)), t, as_gk_double(0x3fb37ea271bc54bdul)), t,
        as_gk_double(0xbfc4f1988444caf6ul)), t, as_gk_double(0x3fd494daffa2ad68ul));
    return t = GK_INFIX(gk_soft_fsub, x, -, as_gk_double(0x4008000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0x3d7cff11ce6c559cul),
        t, as_gk_double(0xbda1e32b013969b2ul)), t, as_gk_double(0x3dc170de17785f7bul)), t,
        as_gk_double(0xbde4b8f23789e4f6ul)), t, as_gk_double(0x3e08c1ba9cdae525ul)), t,
        as_gk_double(0xbe2c7c771837ed72ul)), t, as_gk_double(0x3e5014ea876d4c85ul)), t,
        as_gk_double(0xbe71d76abbed7bf5ul)), t, as_gk_double(0x3e9369910b8a46baul)), t,
        as_gk_double(0xbeb4b1471c20f043ul)), t, as_gk_double(0x3ed595f1b3144592ul)), t,
        as_gk_double(0xbef602510039fed5ul)), t, as_gk_double(0x3f15e739304de3f9ul)), t,
        as_gk_double(0xbf353dec9d0fa940ul)), t, as_gk_double(0x3f5409cc2ed3f9e8ul)), t,
        as_gk_double(0xbf7259061ba85020ul)), t, as_gk_double(0x3f9043fe1a98c0ceul)), t,
        as_gk_double(0xbfabd6ae4d14b172ul)), t, as_gk_double(0x3fc6e9827d229d2dul));
}

#if GK_LANES
GK_INLINE float16 gk_simd_fit_erfcx_f32(float16 x) {
    float16 t, y;
    y = (t = x - 3.00000000e+00f,
        GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(-1.41388102e-06f,
        t, 5.93461209e-06f), t, -2.08273941e-05f), t, 8.28457923e-05f), t, -3.24184104e-04f), t, 1.22329511e-03f), t,
        -4.47942363e-03f), t, 1.58843398e-02f), t, -5.43722585e-02f), t, 1.79001153e-01f));
    y = x < 2.00000000e+00f ? (t = x - 1.50000000e+00f,
        GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(2.36618536e-04f,
        t, -7.04312639e-04f), t, 1.88361283e-03f), t, -5.13792038e-03f), t, 1.33775165e-02f), t, -3.29314657e-02f), t,
        7.61510357e-02f), t, -1.63622901e-01f), t, 3.21585417e-01f)) : y;
    y = x < 1.00000000e+00f ? (t = x - 7.50000000e-01f,
        GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(-6.17018249e-03f, t,
        1.45976618e-02f), t, -3.18926126e-02f), t, 6.67784512e-02f), t, -1.29836127e-01f), t, 2.30958283e-01f), t,
        -3.67972702e-01f), t, 5.06937623e-01f)) : y;
    y = x < 5.00000000e-01f ? (t = x - 0.00000000e+00f,
        GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(-3.44296917e-02f, t,
        1.31785586e-01f), t, -2.87423402e-01f), t, 4.96999532e-01f), t, -7.51882553e-01f), t, 9.99977291e-01f), t,
        -1.12837863e+00f), t, 1.00000000e+00f)) : y;
    return y;
}
#endif

static inline float gk_fit_erfcx_far_f32(float x) {
    float t;
    return t = x - 0.00000000e+00f, fma(fma(fma(fma(fma(fma(fma(1.23531616e+00f, t, -1.16998339e+00f), t,
        -1.61039662e-02f), t, 4.27576900e-01f), t, -3.76321346e-04f), t, -2.82081336e-01f), t, -1.70518689e-07f), t,
        5.64189613e-01f);
}

static inline gk_double gk_fit_erfcx_far_f64(gk_double x) {
    gk_double t;
    return t = GK_INFIX(gk_soft_fsub, x, -, as_gk_double(0x0000000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0x4092d4c38f88cd75ul),
        t, as_gk_double(0xc0a0dace3db49d1cul)), t, as_gk_double(0x40948827ed744163ul)), t,
        as_gk_double(0x40215c0d380ab0f8ul)), t, as_gk_double(0xc07b4b608ea84975ul)), t,
        as_gk_double(0x406c8ea1e344f926ul)), t, as_gk_double(0xc03b9600b32324e1ul)), t,
        as_gk_double(0xc02975ac636cbc16ul)), t, as_gk_double(0xbfda30a430af735ful)), t,
        as_gk_double(0x400ddef3752587b3ul)), t, as_gk_double(0xbf5cd2de8a48cc25ul)), t,
        as_gk_double(0xbff0ecaf97451eeaul)), t, as_gk_double(0xbec09ca814716c48ul)), t,
        as_gk_double(0x3fdb14c31f94fd1dul)), t, as_gk_double(0xbdfc0b46e84bad98ul)), t,
        as_gk_double(0xbfd20dd75041f27eul)), t, as_gk_double(0xbcf928734233a032ul)), t,
        as_gk_double(0x3fe20dd750429b6dul));
}

#if GK_LANES
GK_INLINE float16 gk_simd_fit_erfcx_far_f32(float16 x) {
    float16 t, y;
    y = (t = x - 0.00000000e+00f,
        GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(GK_SIMD_FMA(1.23531616e+00f, t,
        -1.16998339e+00f), t, -1.61039662e-02f), t, 4.27576900e-01f), t, -3.76321346e-04f), t, -2.82081336e-01f), t,
        -1.70518689e-07f), t, 5.64189613e-01f));
    return y;
}
#endif

static inline float gk_fit_j0_f32(float x) {
    float t;
    if (x < 1.50000000e+00f) return t = x - 0.00000000e+00f, fma(fma(fma(fma(fma(fma(fma(3.68233596e-05f, t,
        -5.19232766e-04f), t, 1.04840488e-04f), t, 1.55527256e-02f), t, 2.72446778e-05f), t, -2.50005066e-01f), t,
        3.60480271e-07f), t, 1.00000000e+00f);
    if (x < 3.90000010e+00f) return t = x - 2.40482545e+00f, (t - 1.08705905e-07f) *
        fma(fma(fma(fma(fma(fma(fma(fma(-3.86082206e-07f, t, -4.34898584e-06f), t, 4.34901158e-05f), t,
        2.64464703e-04f), t, -2.19406746e-03f), t, -8.65771528e-03f), t, 5.66017516e-02f), t, 1.07938692e-01f), t,
        -5.19147515e-01f);
    if (x < 7.00000000e+00f) return t = x - 5.52007818e+00f, (t - -7.19341458e-08f) *
        fma(fma(fma(fma(fma(fma(fma(fma(fma(-3.03793506e-08f, t, 5.44973545e-07f), t, 3.18129605e-06f), t,
        -4.64666700e-05f), t, -1.75159017e-04f), t, 2.25739437e-03f), t, 4.63102804e-03f), t, -5.29885367e-02f), t,
        -3.08206566e-02f), t, 3.40264797e-01f);
    return t = x - 7.50000000e+00f, fma(fma(fma(fma(fma(fma(fma(3.65008600e-05f, t, -2.54397077e-04f), t,
        -1.52405631e-03f), t, 9.08270199e-03f), t, 2.76585892e-02f), t, -1.24153249e-01f), t, -1.35248423e-01f), t,
        2.66339660e-01f);
}

static inline gk_double gk_fit_j0_f64(gk_double x) {
    gk_double t;
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x3ff8000000000000ul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x0000000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0xbdb924e2bbef41aaul),
        t, as_gk_double(0x3e03ada2705bb72aul)), t, as_gk_double(0xbdf2b1ca78547bfaul)), t,
        as_gk_double(0xbe72135039cc6940ul)), t, as_gk_double(0xbe042751912c64b1ul)), t,
        as_gk_double(0x3edc7251b8dccb7eul)), t, as_gk_double(0xbdf50a294fe7c5f4ul)), t,
        as_gk_double(0xbf3c71c68dc1929ful)), t, as_gk_double(0xbdc48d8fcf41d9e1ul)), t,
        as_gk_double(0x3f900000001eb7e7ul)), t, as_gk_double(0xbd6b867f7b743726ul)), t,
        as_gk_double(0xbfcffffffffff98ful)), t, as_gk_double(0xbcd30146b08caa30ul)), t,
        as_gk_double(0x3ff0000000000000ul));
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x400f333333333333ul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x40033d152e971b40ul)), GK_INFIX(gk_soft_fmul, (GK_INFIX(gk_soft_fsub, t, -,
        as_gk_double(0xbca0f539d7da258eul))), *,
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0xbd01bf2e1cbe53d7ul),
        t, as_gk_double(0x3d3fbdc6024a9806ul)), t, as_gk_double(0x3d7ce1b112b6b393ul)), t,
        as_gk_double(0xbdbbddab2f6bd1f8ul)), t, as_gk_double(0xbdf5c2ca6d6cc49ful)), t,
        as_gk_double(0x3e32951d9979b8e0ul)), t, as_gk_double(0x3e67ff990f04e196ul)), t,
        as_gk_double(0xbea1cce3049f0f96ul)), t, as_gk_double(0xbed232c77d0f60f3ul)), t,
        as_gk_double(0x3f06ed3b9f0a8132ul)), t, as_gk_double(0x3f315382ba06b1fcul)), t,
        as_gk_double(0xbf61f992590d1448ul)), t, as_gk_double(0xbf81bb1cbe1a4057ul)), t,
        as_gk_double(0x3facfae864368d71ul)), t, as_gk_double(0x3fbba1deea029494ul)), t,
        as_gk_double(0xbfe09cdb36551280ul)));
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x401c000000000000ul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x4016148f5b2c2e45ul)), GK_INFIX(gk_soft_fmul, (GK_INFIX(gk_soft_fsub, t, -,
        as_gk_double(0x3c975054cd60a517ul))), *,
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0x3cbe7aa0d4d64e73ul),
        t, as_gk_double(0x3cf853e66bf02a0dul)), t, as_gk_double(0xbd4108e7e2c22fedul)), t,
        as_gk_double(0xbd7846aac4eb240dul)), t, as_gk_double(0x3dbe2f57bc468ce6ul)), t,
        as_gk_double(0x3df1d03d30c55a7eul)), t, as_gk_double(0xbe341d732094542bul)), t,
        as_gk_double(0xbe62da37d501e0b1ul)), t, as_gk_double(0x3ea32e6d9a5e2cccul)), t,
        as_gk_double(0x3ecad77d74623c8cul)), t, as_gk_double(0xbf0863f481a5881aul)), t,
        as_gk_double(0xbf26f641f4191c9aul)), t, as_gk_double(0x3f627e31fe9a98f4ul)), t,
        as_gk_double(0x3f72f7ffe902566cul)), t, as_gk_double(0xbfab2150cb41e8c3ul)), t,
        as_gk_double(0xbf9f8f72e7a848ddul)), t, as_gk_double(0x3fd5c6e60a097823ul)));
    return t = GK_INFIX(gk_soft_fsub, x, -, as_gk_double(0x401e000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0x3df1779e46fa4c6cul),
        t, as_gk_double(0x3e32cc88ccbfd3ceul)), t, as_gk_double(0xbe64625881584354ul)), t,
        as_gk_double(0xbea0c8550d46d86bul)), t, as_gk_double(0x3ed06ff2555c6059ul)), t,
        as_gk_double(0x3f034486cc6b44eful)), t, as_gk_double(0xbf30ccd71b51a04dul)), t,
        as_gk_double(0xbf58f884bd3b2ca6ul)), t, as_gk_double(0x3f829a1c87794cd2ul)), t,
        as_gk_double(0x3f9c5288a7bc428ful)), t, as_gk_double(0xbfbfc8822de4866ful)), t,
        as_gk_double(0xbfc14fd20aa52739ul)), t, as_gk_double(0x3fd10bb57e0e56e6ul));
}

static inline float gk_fit_j1_f32(float x) {
    float t;
    if (x < 2.50000000e+00f) return t = x - 0.00000000e+00f, fma(fma(fma(fma(fma(fma(fma(fma(fma(-5.55180328e-08f, t,
        9.34598916e-07f), t, -6.89194621e-07f), t, -5.31016776e-05f), t, -1.21320772e-06f), t, 2.60495441e-03f), t,
        -2.96575763e-07f), t, -6.24999441e-02f), t, -4.29514513e-09f), t, 5.00000000e-01f);
    if (x < 5.40000010e+00f) return t = x - 3.83170605e+00f, (t - -7.68505899e-08f) *
        fma(fma(fma(fma(fma(fma(fma(fma(fma(4.87227725e-09f, t, 1.20426886e-08f), t, -6.20119977e-07f), t,
        -6.56173313e-07f), t, 4.87255347e-05f), t, -1.20425793e-05f), t, -2.18698382e-03f), t, 3.20016127e-03f), t,
        4.11483645e-02f), t, -1.05112292e-01f);
    return t = x - 7.01558685e+00f, (t - -1.83211725e-07f) * fma(fma(fma(fma(fma(fma(fma(fma(1.87916811e-08f, t,
        5.23802157e-07f), t, -1.30906596e-06f), t, -3.59990481e-05f), t, 1.27006337e-04f), t, 1.21468992e-03f), t,
        -5.39143244e-03f), t, -9.14644264e-03f), t, 4.27784249e-02f);
}

static inline gk_double gk_fit_j1_f64(gk_double x) {
    gk_double t;
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x4004000000000000ul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x0000000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0x3d02441b00ecacfeul),
        t, as_gk_double(0xbd4e0d4e6e1e3030ul)), t, as_gk_double(0x3d55f3c51dcff1ddul)), t,
        as_gk_double(0x3dc1e9b0d82fd2b9ul)), t, as_gk_double(0x3d868f51826d433ful)), t,
        as_gk_double(0xbe384ace294ab054ul)), t, as_gk_double(0x3d9a74315b37f115ul)), t,
        as_gk_double(0x3ea6c15f389f8e29ul)), t, as_gk_double(0x3d924da0ceab42e6ul)), t,
        as_gk_double(0xbf0c71c72f17eedbul)), t, as_gk_double(0x3d6a558121fac6f0ul)), t,
        as_gk_double(0x3f655555554f374dul)), t, as_gk_double(0x3d1b8eb8e9ba80d0ul)), t,
        as_gk_double(0xbfb0000000000083ul)), t, as_gk_double(0x3c8eaaac56926e4aul)), t,
        as_gk_double(0x3fe0000000000000ul));
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x401599999999999aul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x400ea75575af6f09ul)), GK_INFIX(gk_soft_fmul, (GK_INFIX(gk_soft_fsub, t, -,
        as_gk_double(0xbca60155a9d1b256ul))), *,
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0xbcbf7f89391b6af9ul),
        t, as_gk_double(0xbcec1b5a23ab12b9ul)), t, as_gk_double(0x3d432c032677d265ul)), t,
        as_gk_double(0x3d697332168a5195ul)), t, as_gk_double(0xbdc0e92bb7a6ed92ul)), t,
        as_gk_double(0xbde044229f25bedful)), t, as_gk_double(0x3e3649392dbe34c9ul)), t,
        as_gk_double(0x3e4b0f45a4516e24ul)), t, as_gk_double(0xbea4d6e2e17a4c54ul)), t,
        as_gk_double(0xbea60cbe05f1a3f8ul)), t, as_gk_double(0x3f098bfadb8fce03ul)), t,
        as_gk_double(0xbee940f179205b41ul)), t, as_gk_double(0xbf61ea70469911d3ul)), t,
        as_gk_double(0x3f6a3739ba8ffd26ul)), t, as_gk_double(0x3fa5116607cf52edul)), t,
        as_gk_double(0xbfbae8a39f51ad03ul)));
    return t = GK_INFIX(gk_soft_fsub, x, -, as_gk_double(0x401c0ff5f3b47250ul)), GK_INFIX(gk_soft_fmul,
        (GK_INFIX(gk_soft_fsub, t, -, as_gk_double(0xbc9b226d9d243827ul))), *,
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0x3cc0eaff9ff00527ul),
        t, as_gk_double(0x3cd712a3137e8002ul)), t, as_gk_double(0xbd42ce0b1f150721ul)), t,
        as_gk_double(0xbd49f10d46d8c92aul)), t, as_gk_double(0x3dc01b7ec3ec218eul)), t,
        as_gk_double(0x3d714fd95fac1c33ul)), t, as_gk_double(0xbe344dd12dc8ed1ful)), t,
        as_gk_double(0x3e394e49054c55e0ul)), t, as_gk_double(0x3ea19f5c1b9260b6ul)), t,
        as_gk_double(0xbeb58634f3ae7b46ul)), t, as_gk_double(0xbf02de9ca6997ce6ul)), t,
        as_gk_double(0x3f20a50c2ab53660ul)), t, as_gk_double(0x3f53e6c1095818a0ul)), t,
        as_gk_double(0xbf761552c86de385ul)), t, as_gk_double(0xbf82bb5e51422463ul)), t,
        as_gk_double(0x3fa5e70dc60362bful)));
}

static inline float gk_fit_y0_f32(float x) {
    float t;
    if (x < 6.99999988e-01f) return t = x - 6.00000024e-01f, fma(fma(fma(fma(fma(fma(fma(3.37410021e+00f, t,
        -2.35199976e+00f), t, 1.61615074e+00f), t, -1.18885076e+00f), t, 8.71268332e-01f), t, -8.96072388e-01f), t,
        1.26039135e+00f), t, -3.08509827e-01f);
    if (x < 1.20000005e+00f) return t = x - 8.93576980e-01f, (t - -1.33579787e-08f) *
        fma(fma(fma(fma(fma(fma(fma(fma(1.34146154e-01f, t, -2.03069627e-01f), t, 2.02853546e-01f), t,
        -2.04934925e-01f), t, 2.18801707e-01f), t, -2.26116478e-01f), t, 2.20554084e-01f), t, -4.92078960e-01f), t,
        8.79420817e-01f);
    if (x < 2.00000000e+00f) return t = x - 1.60000002e+00f, fma(fma(fma(fma(fma(fma(fma(fma(-2.01620068e-03f, t,
        3.64860939e-03f), t, -6.39016274e-03f), t, 1.14202453e-02f), t, -6.12355303e-03f), t, 3.11245210e-02f), t,
        -3.18831563e-01f), t, 3.47577959e-01f), t, 4.20426905e-01f);
    if (x < 3.00000000e+00f) return t = x - 2.50000000e+00f, fma(fma(fma(fma(fma(fma(fma(1.85703117e-04f, t,
        -7.17233983e-04f), t, -7.35425798e-04f), t, 8.26596841e-03f), t, 4.97421511e-02f), t, -2.19851732e-01f), t,
        -1.45918146e-01f), t, 4.98070359e-01f);
    if (x < 5.40000010e+00f) return t = x - 3.95767832e+00f, (t - 1.01291178e-07f) *
        fma(fma(fma(fma(fma(fma(fma(fma(-2.58424393e-07f, t, -4.94868209e-06f), t, 5.09010206e-05f), t,
        1.95308545e-04f), t, -2.18351162e-03f), t, -6.85257511e-03f), t, 5.85238226e-02f), t, 5.08558974e-02f), t,
        -4.02542681e-01f);
    return t = x - 7.08605099e+00f, (t - 7.30581178e-08f) * fma(fma(fma(fma(fma(fma(fma(fma(6.28881878e-07f, t,
        2.69378575e-06f), t, -4.60445954e-05f), t, -1.40644173e-04f), t, 2.17603100e-03f), t, 3.31837428e-03f), t,
        -4.80240770e-02f), t, -2.11752336e-02f), t, 3.00097615e-01f);
}

static inline gk_double gk_fit_y0_f64(gk_double x) {
    gk_double t;
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x3fe6666666666666ul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x3fe3333333333333ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0x4058e43c8ab39fbeul),
        t, as_gk_double(0xc04ff8d5bccf797eul)), t, as_gk_double(0x4042a4e3e513e022ul)), t,
        as_gk_double(0xc0383b94feca9daaul)), t, as_gk_double(0x402fd801ffe7008aul)), t,
        as_gk_double(0xc02501a5ef76d05aul)), t, as_gk_double(0x401bfc91bb766319ul)), t,
        as_gk_double(0xc012df03b4541334ul)), t, as_gk_double(0x4009d65a1e29d6e0ul)), t,
        as_gk_double(0xc002099326a1159cul)), t, as_gk_double(0x3ff9df7d110889f8ul)), t,
        as_gk_double(0xbff3080c79d22cd5ul)), t, as_gk_double(0x3febe16a85eaccf1ul)), t,
        as_gk_double(0xbfecac9d7bb2c956ul)), t, as_gk_double(0x3ff42a901e049cb8ul)), t,
        as_gk_double(0xbfd3bea02ea8f054ul));
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x3ff3333333333333ul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x3fec982eb8d417eaul)), GK_INFIX(gk_soft_fmul, (GK_INFIX(gk_soft_fsub, t, -,
        as_gk_double(0x3c7ea9d270347f83ul))), *,
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0x3fc0536b64ba00d4ul),
        t, as_gk_double(0xbfd075d4f88bd509ul)), t, as_gk_double(0x3fd196edc34c8e03ul)), t,
        as_gk_double(0xbfcf8ff3a55a3bcbul)), t, as_gk_double(0x3fcd370d58499fa7ul)), t,
        as_gk_double(0xbfcbfdcf05d586daul)), t, as_gk_double(0x3fcafbe11360e87eul)), t,
        as_gk_double(0xbfca1c05b309594dul)), t, as_gk_double(0x3fc96df4cc551833ul)), t,
        as_gk_double(0xbfc8f7e026f0253bul)), t, as_gk_double(0x3fc8c08cb7b471d2ul)), t,
        as_gk_double(0xbfc8d35b50cf2254ul)), t, as_gk_double(0x3fc9424b94002011ul)), t,
        as_gk_double(0xbfca396a804cb179ul)), t, as_gk_double(0x3fcc068086c13714ul)), t,
        as_gk_double(0xbfccf18e6a4b41dful)), t, as_gk_double(0x3fcc3b1338af3f53ul)), t,
        as_gk_double(0xbfdf7e38a46d7101ul)), t, as_gk_double(0x3fec24371844b88aul)));
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x4000000000000000ul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x3ff999999999999aul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0xbee48e1647706a13ul),
        t, as_gk_double(0x3ef15fae3b90ec60ul)), t, as_gk_double(0xbef5a6f181998006ul)), t,
        as_gk_double(0x3f02781d7d955dbeul)), t, as_gk_double(0xbf1072595f9e9569ul)), t,
        as_gk_double(0x3f1c4bea0ab312cful)), t, as_gk_double(0xbf286c02fb09a647ul)), t,
        as_gk_double(0x3f3542f244023c58ul)), t, as_gk_double(0xbf42a6dbb47b07b1ul)), t,
        as_gk_double(0x3f50805a65326802ul)), t, as_gk_double(0xbf5d64a961b625c4ul)), t,
        as_gk_double(0x3f6aac4f1860c824ul)), t, as_gk_double(0xbf7a493c32759589ul)), t,
        as_gk_double(0x3f877cd059a61b3dul)), t, as_gk_double(0xbf7913b980277408ul)), t,
        as_gk_double(0x3f9fde89c9b0acadul)), t, as_gk_double(0xbfd467bc8dbd033bul)), t,
        as_gk_double(0x3fd63eb7d493af18ul)), t, as_gk_double(0x3fdae846369db906ul));
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x4008000000000000ul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x4004000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0xbe55176a82fd6a1ful),
        t, as_gk_double(0x3e6c08461b3db395ul)), t, as_gk_double(0xbe7fcc4b0190cda4ul)), t,
        as_gk_double(0x3e9554f631d14b23ul)), t, as_gk_double(0xbead10e9378c3c5eul)), t,
        as_gk_double(0x3ec3bff475a0c4f9ul)), t, as_gk_double(0xbedb166e3336ac70ul)), t,
        as_gk_double(0x3ef1f44357622118ul)), t, as_gk_double(0xbf072eb2cb44baa4ul)), t,
        as_gk_double(0x3f2729c088216bd3ul)), t, as_gk_double(0xbf46bd70c60fdf16ul)), t,
        as_gk_double(0xbf480d40333ee7c4ul)), t, as_gk_double(0x3f80ebd002e3b57ful)), t,
        as_gk_double(0x3fa977cb3a5334ebul)), t, as_gk_double(0xbfcc24187d5e1708ul)), t,
        as_gk_double(0xbfc2ad720f3af3aaul)), t, as_gk_double(0x3fdfe0628069e15dul));
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x401599999999999aul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x400fa9534d98569cul)), GK_INFIX(gk_soft_fmul, (GK_INFIX(gk_soft_fsub, t, -,
        as_gk_double(0xbc9f06ae7804384eul))), *,
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0x3d341a5de165868ful),
        t, as_gk_double(0xbd660b5d145f44c8ul)), t, as_gk_double(0x3d8902fcbcfd5db2ul)), t,
        as_gk_double(0xbda7eb93855f86d3ul)), t, as_gk_double(0x3dc850d34e630af9ul)), t,
        as_gk_double(0xbde97e9a9f060887ul)), t, as_gk_double(0x3e0a5bede3377d30ul)), t,
        as_gk_double(0xbe2f6a9c64f96f72ul)), t, as_gk_double(0x3e5452eb217d4995ul)), t,
        as_gk_double(0xbe5776edb2c0166aul)), t, as_gk_double(0xbe93b216c43cba27ul)), t,
        as_gk_double(0xbed48637258ae88bul)), t, as_gk_double(0x3f0ab2c1feff5c91ul)), t,
        as_gk_double(0x3f299827651f77f4ul)), t, as_gk_double(0xbf61e32bc4efa814ul)), t,
        as_gk_double(0xbf7c116fdc5985e3ul)), t, as_gk_double(0x3fadf6d59bf50ed5ul)), t,
        as_gk_double(0x3faa09c9290367f4ul)), t, as_gk_double(0xbfd9c34256a12a0cul)));
    return t = GK_INFIX(gk_soft_fsub, x, -, as_gk_double(0x401c581dc4e72103ul)), GK_INFIX(gk_soft_fmul,
        (GK_INFIX(gk_soft_fsub, t, -, as_gk_double(0xbc99774a495f56cful))), *,
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0xbca9c37da5a5fb0eul),
        t, as_gk_double(0xbd41b08d9ae29c88ul)), t, as_gk_double(0xbd770c21e2d197b6ul)), t,
        as_gk_double(0x3dbf1c12a89b5540ul)), t, as_gk_double(0x3defa7574ff30a15ul)), t,
        as_gk_double(0xbe3442aabccd257ful)), t, as_gk_double(0xbe60a282367255f8ul)), t,
        as_gk_double(0x3ea34aa75cf4930eul)), t, as_gk_double(0x3ec6a9227597be89ul)), t,
        as_gk_double(0xbf08177e4fe89118ul)), t, as_gk_double(0xbf226dd71e3bc05ful)), t,
        as_gk_double(0x3f61d35e85fde267ul)), t, as_gk_double(0x3f6b2f14a9552d12ul)), t,
        as_gk_double(0xbfa8969c64cbf450ul)), t, as_gk_double(0xbf95aef611fc4d60ul)), t,
        as_gk_double(0x3fd334cca0697a5bul)));
}

static inline float gk_fit_y1_f32(float x) {
    float t;
    if (x < 8.99999976e-01f) return t = x - 6.99999988e-01f, fma(fma(fma(fma(fma(fma(fma(fma(fma(fma(-4.04885025e+01f,
        t, 2.83248444e+01f), t, -1.53567972e+01f), t, 1.07342472e+01f), t, -7.67481756e+00f), t, 5.35403347e+00f), t,
        -3.72894835e+00f), t, 2.52830482e+00f), t, -1.56371641e+00f), t, 1.38540637e+00f), t, -1.10324991e+00f);
    if (x < 1.50000000e+00f) return t = x - 1.20000005e+00f, fma(fma(fma(fma(fma(fma(fma(fma(fma(1.19548947e-01f, t,
        -1.43101946e-01f), t, 1.44147366e-01f), t, -1.71806455e-01f), t, 2.08776638e-01f), t, -2.49830350e-01f), t,
        2.28097200e-01f), t, -2.15810642e-01f), t, 7.45697141e-01f), t, -6.21136367e-01f);
    if (x < 3.00000000e+00f) return t = x - 2.19714141e+00f, (t - -8.28892723e-08f) *
        fma(fma(fma(fma(fma(fma(fma(fma(fma(fma(5.22205701e-05f, t, -1.44670048e-04f), t, 2.43949049e-04f), t,
        -4.90122708e-04f), t, 1.06163975e-03f), t, -2.59964867e-03f), t, 7.42361043e-03f), t, -4.79740184e-03f), t,
        -3.28574665e-02f), t, -1.18514560e-01f), t, 5.20786405e-01f);
    if (x < 4.19999981e+00f) return t = x - 3.59999990e+00f, fma(fma(fma(fma(fma(fma(fma(3.50981427e-05f, t,
        -4.46681341e-04f), t, -3.07658716e-04f), t, 1.22689251e-02f), t, 1.06392791e-02f), t, -1.96159333e-01f), t,
        3.23234499e-02f), t, 4.15391773e-01f);
    if (x < 6.69999981e+00f) return t = x - 5.42968082e+00f, (t - 2.16514351e-07f) *
        fma(fma(fma(fma(fma(fma(fma(fma(-5.22268067e-07f, t, -2.77701815e-06f), t, 4.64233126e-05f), t,
        1.46519669e-04f), t, -2.16597854e-03f), t, -4.16006986e-03f), t, 5.09479381e-02f), t, 3.13386507e-02f), t,
        -3.40318054e-01f);
    return t = x - 7.34999990e+00f, fma(fma(fma(fma(fma(fma(fma(-3.12847842e-05f, t, 2.68566422e-04f), t,
        1.31618907e-03f), t, -9.44508240e-03f), t, -2.40583494e-02f), t, 1.29191607e-01f), t, 1.14854231e-01f), t,
        -2.79177606e-01f);
}

static inline gk_double gk_fit_y1_f64(gk_double x) {
    gk_double t;
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x3feccccccccccccdul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x3fe6666666666666ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0xc09bb333c33e247bul),
        t, as_gk_double(0x4093638684b71bf9ul)), t, as_gk_double(0xc07f0439d6011f0bul)), t,
        as_gk_double(0x4075b591696dcebcul)), t, as_gk_double(0xc07149e55ea931fbul)), t,
        as_gk_double(0x4068335c70b36630ul)), t, as_gk_double(0xc060b9fa386d8193ul)), t,
        as_gk_double(0x4057696e02865524ul)), t, as_gk_double(0xc050658bacd30f56ul)), t,
        as_gk_double(0x4046f266811ceacful)), t, as_gk_double(0xc0400defcb717473ul)), t,
        as_gk_double(0x4036760d40fa064aul)), t, as_gk_double(0xc02f6a6984cc3d32ul)), t,
        as_gk_double(0x4025f5b45045818aul)), t, as_gk_double(0xc01eac963c7cf82eul)), t,
        as_gk_double(0x401566087fd0e57bul)), t, as_gk_double(0xc00dd4fa6e2f0a80ul)), t,
        as_gk_double(0x40043a085fe5ad22ul)), t, as_gk_double(0xbff904fb41bc4724ul)), t,
        as_gk_double(0x3ff62a9fd03f19faul)), t, as_gk_double(0xbff1a6e956728d35ul));
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x3ff8000000000000ul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x3ff3333333333333ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0x3f975f6b35ec993dul),
        t, as_gk_double(0xbf9c0a7bd4d2c88eul)), t, as_gk_double(0x3f971f58e5906723ul)), t,
        as_gk_double(0xbf9bbca904f9a4e5ul)), t, as_gk_double(0x3fa1a402594e5df0ul)), t,
        as_gk_double(0xbfa528657ea9d04aul)), t, as_gk_double(0x3fa94434ab0292c3ul)), t,
        as_gk_double(0xbfae4b747277d3d4ul)), t, as_gk_double(0x3fb2292fecdb9fc6ul)), t,
        as_gk_double(0xbfb5c3276265dbbaul)), t, as_gk_double(0x3fba108e8b140154ul)), t,
        as_gk_double(0xbfbf319208cb766cul)), t, as_gk_double(0x3fc2a2b3a133f602ul)), t,
        as_gk_double(0xbfc6366a440e6e96ul)), t, as_gk_double(0x3fcab7a7027c40daul)), t,
        as_gk_double(0xbfcff8982708ef25ul)), t, as_gk_double(0x3fcd324ee4f140dful)), t,
        as_gk_double(0xbfcb9fb47e0fad5ful)), t, as_gk_double(0x3fe7dcc0469dd49bul)), t,
        as_gk_double(0xbfe3e05966ac1185ul));
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x4008000000000000ul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x400193bed4dff243ul)), GK_INFIX(gk_soft_fmul, (GK_INFIX(gk_soft_fsub, t, -,
        as_gk_double(0xbc8bd1e50d219bfdul))), *,
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0xbe44f1104531cde9ul),
        t, as_gk_double(0x3e6195f248211375ul)), t, as_gk_double(0xbe69ccdebc7c332aul)), t,
        as_gk_double(0x3e745bc095f0bb31ul)), t, as_gk_double(0xbe89ae03783bce8eul)), t,
        as_gk_double(0x3e9e6c3d0be680f9ul)), t, as_gk_double(0xbeb0739be6b2dd76ul)), t,
        as_gk_double(0x3ec1df203ef5d264ul)), t, as_gk_double(0xbed39eee358881cful)), t,
        as_gk_double(0x3ee586d6923d1c51ul)), t, as_gk_double(0xbef795a5bc84bf52ul)), t,
        as_gk_double(0x3f09d17063bf357aul)), t, as_gk_double(0xbf1c3fabe2da252cul)), t,
        as_gk_double(0x3f2eea7bd3e8e725ul)), t, as_gk_double(0xbf40b2d87ef384adul)), t,
        as_gk_double(0x3f517ab4af86fc17ul)), t, as_gk_double(0xbf65429dc58cb4ceul)), t,
        as_gk_double(0x3f7e671c7d11cbcdul)), t, as_gk_double(0xbf73a6dec372d864ul)), t,
        as_gk_double(0xbfa0d2af4e932392ul)), t, as_gk_double(0xbfbe56f82217b8eaul)), t,
        as_gk_double(0x3fe0aa48442f014bul)));
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x4010cccccccccccdul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x400ccccccccccccdul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0x3e0de117e235eb84ul),
        t, as_gk_double(0xbe2acc1a2780097aul)), t, as_gk_double(0x3e45442f4554721cul)), t,
        as_gk_double(0xbe62cf3ef53e52d4ul)), t, as_gk_double(0x3e8154140a644d1aul)), t,
        as_gk_double(0xbea13feb3f27abe2ul)), t, as_gk_double(0x3eb7b49bdb3aa727ul)), t,
        as_gk_double(0x3e9449f2c05f865bul)), t, as_gk_double(0x3f01d7dd740e360dul)), t,
        as_gk_double(0xbf3d468df845d839ul)), t, as_gk_double(0xbf342595a89a286bul)), t,
        as_gk_double(0x3f892072503cc3f1ul)), t, as_gk_double(0x3f85ca0a2b2c89e0ul)), t,
        as_gk_double(0xbfc91bbfb3536cfdul)), t, as_gk_double(0x3fa08cb1bb150932ul)), t,
        as_gk_double(0x3fda95c75452f948ul));
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x401acccccccccccdul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x4015b7fe4e87b02eul)), GK_INFIX(gk_soft_fmul, (GK_INFIX(gk_soft_fsub, t, -,
        as_gk_double(0x3cbdfe7bac228e8cul))), *,
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0xbd01d98efcd2f951ul),
        t, as_gk_double(0x3d298e45f213282dul)), t, as_gk_double(0xbd4bb3bf8e997673ul)), t,
        as_gk_double(0x3d7412199d99f4b7ul)), t, as_gk_double(0xbd9384ab33799332ul)), t,
        as_gk_double(0x3d84710252036d71ul)), t, as_gk_double(0xbdfa7ef035a6db6cul)), t,
        as_gk_double(0x3e380b0e66ebe483ul)), t, as_gk_double(0x3e5b62cd5389d152ul)), t,
        as_gk_double(0xbea255e6c2394359ul)), t, as_gk_double(0xbec8061914d63cbaul)), t,
        as_gk_double(0x3f085b940ea6110eul)), t, as_gk_double(0x3f2337c7e139558ful)), t,
        as_gk_double(0xbf61be6db992312aul)), t, as_gk_double(0xbf710a329e2c244ful)), t,
        as_gk_double(0x3faa15d92dfe3e1eul)), t, as_gk_double(0x3fa00b9f8571ca19ul)), t,
        as_gk_double(0xbfd5c7c556f0c19aul)));
    return t = GK_INFIX(gk_soft_fsub, x, -, as_gk_double(0x401d666666666666ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0x3dba7d242d286b2bul),
        t, as_gk_double(0xbdf4101bf988a4b8ul)), t, as_gk_double(0xbe30643220328357ul)), t,
        as_gk_double(0x3e66b2d9fe05e875ul)), t, as_gk_double(0x3e9d2dd1b0e20237ul)), t,
        as_gk_double(0xbed1f8e5139c31a2ul)), t, as_gk_double(0xbf009808c7450396ul)), t,
        as_gk_double(0x3f31d632105bfefful)), t, as_gk_double(0x3f5590e6f1b3fa6dul)), t,
        as_gk_double(0xbf835870c0bbaec8ul)), t, as_gk_double(0xbf98a2c13b678c51ul)), t,
        as_gk_double(0x3fc0895a5608ff4dul)), t, as_gk_double(0x3fbd6716b4410608ul)), t,
        as_gk_double(0xbfd1de0baa64ef22ul));
}

static inline float gk_fit_y0_near_f32(float x) {
    float t;
    return t = x - 0.00000000e+00f, fma(fma(fma(fma(-9.43045961e-06f, t, 5.38588560e-04f), t, -1.60739664e-02f), t,
        1.77606016e-01f), t, -7.38042966e-02f);
}

static inline gk_double gk_fit_y0_near_f64(gk_double x) {
    gk_double t;
    return t = GK_INFIX(gk_soft_fsub, x, -, as_gk_double(0x0000000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0xbe0a4f151e5803e4ul),
        t, as_gk_double(0x3e7bce3483520658ul)), t, as_gk_double(0xbee3e9978cace765ul)), t,
        as_gk_double(0x3f41a6206b78fbccul)), t, as_gk_double(0xbf9075b1bbf41285ul)), t,
        as_gk_double(0x3fc6bbcb41034286ul)), t, as_gk_double(0xbfb2e4d699cbd01ful));
}

static inline float gk_fit_y1_near_f32(float x) {
    float t;
    return t = x - 0.00000000e+00f, fma(fma(fma(7.11478860e-05f, t, -2.95522809e-03f), t, 5.43486848e-02f), t,
        -1.96057096e-01f);
}

static inline gk_double gk_fit_y1_near_f64(gk_double x) {
    gk_double t;
    return t = GK_INFIX(gk_soft_fsub, x, -, as_gk_double(0x0000000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0xbdceec52cd81127cul),
        t, as_gk_double(0x3e432e4f1dff5685ul)), t, as_gk_double(0xbeb0a780a8a767b9ul)), t,
        as_gk_double(0x3f12c7dbffcc93eful)), t, as_gk_double(0xbf6835b97894bde9ul)), t,
        as_gk_double(0x3fabd3975c75b4a7ul)), t, as_gk_double(0xbfc91866143cbc8aul));
}

static inline float gk_fit_p0_f32(float x) {
    float t;
    return t = x - 0.00000000e+00f, fma(fma(fma(fma(fma(-1.44727498e-01f, t, 1.28311709e-01f), t, -9.08763381e-04f), t,
        -7.02880695e-02f), t, -2.50270034e-07f), t, 1.00000000e+00f);
}

static inline gk_double gk_fit_p0_f64(gk_double x) {
    gk_double t;
    return t = GK_INFIX(gk_soft_fsub, x, -, as_gk_double(0x0000000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0x40a6d0d0eb2efd43ul),
        t, as_gk_double(0xc0a6b3ea62205b90ul)), t, as_gk_double(0x4093254672746af6ul)), t,
        as_gk_double(0xc06f775b193b5d76ul)), t, as_gk_double(0x4025c69d56feefc9ul)), t,
        as_gk_double(0x4015f597ea264cfbul)), t, as_gk_double(0x3f96af361b759ec1ul)), t,
        as_gk_double(0xbfe256c15b4b090eul)), t, as_gk_double(0x3ee6773e732d619ful)), t,
        as_gk_double(0x3fbcb5fdda26c942ul)), t, as_gk_double(0x3e1025d5191cc1d2ul)), t,
        as_gk_double(0xbfb2000000042461ul)), t, as_gk_double(0x3cfccb7facb54d00ul)), t,
        as_gk_double(0x3ff0000000000000ul));
}

static inline float gk_fit_q0_f32(float x) {
    float t;
    return t = x - 0.00000000e+00f, fma(fma(fma(fma(fma(3.87773812e-01f, t, -2.66469598e-01f), t, 2.05950998e-03f), t,
        7.31895268e-02f), t, 5.24245877e-07f), t, -1.25000000e-01f);
}

static inline gk_double gk_fit_q0_f64(gk_double x) {
    gk_double t;
    return t = GK_INFIX(gk_soft_fsub, x, -, as_gk_double(0x0000000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0xc142bf6909871764ul),
        t, as_gk_double(0x41446fe1493f4fe7ul)), t, as_gk_double(0xc1339153adc2ee57ul)), t,
        as_gk_double(0x4114b4cf9964d04ful)), t, as_gk_double(0xc0e756198b513efbul)), t,
        as_gk_double(0x4096608de70ee82bul)), t, as_gk_double(0x4080b81153d89296ul)), t,
        as_gk_double(0xc007bd596ebe0bbcul)), t, as_gk_double(0xc0382239b5178cfeul)), t,
        as_gk_double(0xbf856fdfd365f530ul)), t, as_gk_double(0x3ffba5ebdd6c7393ul)), t,
        as_gk_double(0xbed490c423a46e9eul)), t, as_gk_double(0xbfcd11df8b398615ul)), t,
        as_gk_double(0xbdf8854023f7ccd9ul)), t, as_gk_double(0x3fb2c000000154a4ul)), t,
        as_gk_double(0xbcdcd8dafe0c9580ul)), t, as_gk_double(0xbfc0000000000000ul));
}

static inline float gk_fit_p1_f32(float x) {
    float t;
    return t = x - 0.00000000e+00f, fma(fma(fma(fma(fma(1.73775598e-01f, t, -1.63827434e-01f), t, 1.11322303e-03f), t,
        1.17157407e-01f), t, 3.09185026e-07f), t, 1.00000000e+00f);
}

static inline gk_double gk_fit_p1_f64(gk_double x) {
    gk_double t;
    return t = GK_INFIX(gk_soft_fsub, x, -, as_gk_double(0x0000000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0xc0a8ad0671c016e0ul),
        t, as_gk_double(0x40a8b43b0ddda36dul)), t, as_gk_double(0xc094fcbff3ee6ab7ul)), t,
        as_gk_double(0x4071674241ad74dbul)), t, as_gk_double(0xc028645f79163f51ul)), t,
        as_gk_double(0xc018e1011493691ful)), t, as_gk_double(0xbf9a4629c79b7139ul)), t,
        as_gk_double(0x3fe5ac5d79331586ul)), t, as_gk_double(0xbeeb69f7a97aff47ul)), t,
        as_gk_double(0xbfc274fea4b34528ul)), t, as_gk_double(0xbe153493b07e4634ul)), t,
        as_gk_double(0x3fbe00000005a600ul)), t, as_gk_double(0xbd042c16bb90d362ul)), t,
        as_gk_double(0x3ff0000000000000ul));
}

static inline float gk_fit_q1_f32(float x) {
    float t;
    return t = x - 0.00000000e+00f, fma(fma(fma(fma(fma(-4.54530090e-01f, t, 3.24355245e-01f), t, -2.47516809e-03f), t,
        -1.02475256e-01f), t, -6.38303334e-07f), t, 3.75000000e-01f);
}

static inline gk_double gk_fit_q1_f64(gk_double x) {
    gk_double t;
    return t = GK_INFIX(gk_soft_fsub, x, -, as_gk_double(0x0000000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0xc10ce087ca8158b8ul),
        t, as_gk_double(0x41062e992488574cul)), t, as_gk_double(0xc0e3a997b2647dcaul)), t,
        as_gk_double(0xc0bce53d64f0744bul)), t, as_gk_double(0x40b77f49602e1abbul)), t,
        as_gk_double(0xc0942731e6fa5924ul)), t, as_gk_double(0x4049a13ac21dedc5ul)), t,
        as_gk_double(0x40389265ca723fb7ul)), t, as_gk_double(0x3fb96b23a0b893f4ul)), t,
        as_gk_double(0xbffff023166a7d2dul)), t, as_gk_double(0x3f08699d840b7131ul)), t,
        as_gk_double(0x3fd1c3cdb5469e52ul)), t, as_gk_double(0x3e30a089c40ac43bul)), t,
        as_gk_double(0xbfba4000000fd3e4ul)), t, as_gk_double(0x3d17d3512dc59c22ul)), t,
        as_gk_double(0x3fd8000000000000ul));
}

static inline float gk_fit_i0_f32(float x) {
    float t;
    return t = x - 0.00000000e+00f, fma(fma(fma(fma(fma(fma(fma(fma(fma(fma(fma(2.88867737e-22f, t, 4.66075433e-20f), t,
        3.15827153e-17f), t, 9.22143763e-15f), t, 2.40958078e-12f), t, 4.70765371e-10f), t, 6.78201530e-08f), t,
        6.78164633e-06f), t, 4.34028014e-04f), t, 1.56249991e-02f), t, 2.50000000e-01f), t, 1.00000000e+00f);
}

static inline gk_double gk_fit_i0_f64(gk_double x) {
    gk_double t;
    return t = GK_INFIX(gk_soft_fsub, x, -, as_gk_double(0x0000000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0x38720d247d00eeebul),
        t, as_gk_double(0x39031d00bad6ba1aul)), t, as_gk_double(0x39a46a4446d3e276ul)), t,
        as_gk_double(0x3a3e56f7ffb05c87ul)), t, as_gk_double(0x3ad41b6c17a09391ul)), t,
        as_gk_double(0x3b669c76363ac35ful)), t, as_gk_double(0x3bf5601c7e411b36ul)), t,
        as_gk_double(0x3c80b312ee43b7c5ul)), t, as_gk_double(0x3d0522a444603fe2ul)), t,
        as_gk_double(0x3d8522a43f155552ul)), t, as_gk_double(0x3e002e85c08d260aul)), t,
        as_gk_double(0x3e723456789a8318ul)), t, as_gk_double(0x3edc71c71c71cbe1ul)), t,
        as_gk_double(0x3f3c71c71c71c6dful)), t, as_gk_double(0x3f90000000000002ul)), t,
        as_gk_double(0x3fd0000000000000ul)), t, as_gk_double(0x3ff0000000000000ul));
}

static inline float gk_fit_i1_f32(float x) {
    float t;
    return t = x - 0.00000000e+00f, fma(fma(fma(fma(fma(fma(fma(fma(fma(fma(6.35890249e-21f, t, 9.33866025e-19f), t,
        5.67811660e-16f), t, 1.47632151e-13f), t, 3.37280238e-11f), t, 5.64942759e-09f), t, 6.78195704e-07f), t,
        5.42532507e-05f), t, 2.60416768e-03f), t, 6.25000000e-02f), t, 5.00000000e-01f);
}

static inline gk_double gk_fit_i1_f64(gk_double x) {
    gk_double t;
    return t = GK_INFIX(gk_soft_fsub, x, -, as_gk_double(0x0000000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0x38c20de50ee937a2ul),
        t, as_gk_double(0x3951ec8e2d9b0ddbul)), t, as_gk_double(0x39f1dc3a22d140b2ul)), t,
        as_gk_double(0x3a88a6faa072cdf9ul)), t, as_gk_double(0x3b1e290ec0d14f98ul)), t,
        as_gk_double(0x3baf17258b099a34ul)), t, as_gk_double(0x3c3ab8234c2c46fbul)), t,
        as_gk_double(0x3cc2c97552280795ul)), t, as_gk_double(0x3d4522a443ba2a26ul)), t,
        as_gk_double(0x3dc27e4fb73f1ad7ul)), t, as_gk_double(0x3e3845c8a0d26f80ul)), t,
        as_gk_double(0x3ea6c16c16c13a93ul)), t, as_gk_double(0x3f0c71c71c71c9ecul)), t,
        as_gk_double(0x3f65555555555540ul)), t, as_gk_double(0x3fb0000000000001ul)), t,
        as_gk_double(0x3fe0000000000000ul));
}

static inline float gk_fit_i0_far_f32(float x) {
    float t;
    if (x < 6.25000000e-02f) return t = x - 0.00000000e+00f, fma(fma(fma(fma(6.37926236e-02f, t, 2.80798338e-02f), t,
        2.80771162e-02f), t, 4.98675741e-02f), t, 3.98942292e-01f);
    return t = x - 9.37500000e-02f, fma(fma(fma(fma(1.87707126e-01f, t, 6.32976517e-02f), t, 3.98444347e-02f), t,
        5.60954623e-02f), t, 4.03892338e-01f);
}

static inline gk_double gk_fit_i0_far_f64(gk_double x) {
    gk_double t;
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x3fb0000000000000ul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x0000000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0x40eb3149f01136c4ul),
        t, as_gk_double(0xc0cee984018dde5dul)), t, as_gk_double(0x40a13d02d451604bul)), t,
        as_gk_double(0xc0642775fcff8d78ul)), t, as_gk_double(0x40263343b4472351ul)), t,
        as_gk_double(0x3fd959c1bff3a03bul)), t, as_gk_double(0x3fce159e56685763ul)), t,
        as_gk_double(0x3fb72b4078e6831bul)), t, as_gk_double(0x3fa6e8932f8f487aul)), t,
        as_gk_double(0x3f9debb0be3fe81dul)), t, as_gk_double(0x3f9cb94dda9188f1ul)), t,
        as_gk_double(0x3fa9884533d42cb2ul)), t, as_gk_double(0x3fd9884533d43651ul));
    return t = GK_INFIX(gk_soft_fsub, x, -, as_gk_double(0x3fb8000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0x41b2445aa393501eul),
        t, as_gk_double(0xc1662ff135b2ec92ul)), t, as_gk_double(0xc14d6a3d8eaa529cul)), t,
        as_gk_double(0x4108108b1f6694c1ul)), t, as_gk_double(0x40e40b7e43293ad5ul)), t,
        as_gk_double(0xc097df48a80f6bf6ul)), t, as_gk_double(0xc07fe3d9f9644511ul)), t,
        as_gk_double(0xc0331b59a32d26b7ul)), t, as_gk_double(0x400e253e0a278a2dul)), t,
        as_gk_double(0x3fec6382de70fe9dul)), t, as_gk_double(0x3fc782a34537af05ul)), t,
        as_gk_double(0x3fafddc939238950ul)), t, as_gk_double(0x3fa4669d4382ec52ul)), t,
        as_gk_double(0x3facb893ff82f001ul)), t, as_gk_double(0x3fd9d95f3db6c2d7ul));
}

static inline float gk_fit_i1_far_f32(float x) {
    float t;
    if (x < 6.25000000e-02f) return t = x - 0.00000000e+00f, fma(fma(fma(fma(-8.05669427e-02f, t, -3.95328440e-02f), t,
        -4.67829518e-02f), t, -1.49603099e-01f), t, 3.98942292e-01f);
    return t = x - 9.37500000e-02f, fma(fma(fma(fma(-2.24220425e-01f, t, -8.29697028e-02f), t, -6.27479181e-02f), t,
        -1.59697995e-01f), t, 3.84466857e-01f);
}

static inline gk_double gk_fit_i1_far_f64(gk_double x) {
    gk_double t;
    if (GK_INFIX(gk_soft_flt, x, <, as_gk_double(0x3fb0000000000000ul))) return t = GK_INFIX(gk_soft_fsub, x, -,
        as_gk_double(0x0000000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0xc0eccdb3545ce204ul),
        t, as_gk_double(0x40d056a9b41b113cul)), t, as_gk_double(0xc0a23d86fedcdf29ul)), t,
        as_gk_double(0x40653a4f7c2bb3b0ul)), t, as_gk_double(0xc027d506f8b6331bul)), t,
        as_gk_double(0xbfdf12ab984d26e1ul)), t, as_gk_double(0xbfd1b957ed04f079ul)), t,
        as_gk_double(0xbfbc5262852e9d00ul)), t, as_gk_double(0xbfad7423b72fb709ul)), t,
        as_gk_double(0xbfa4f1c894b59bcful)), t, as_gk_double(0xbfa7efc0e0ba3d22ul)), t,
        as_gk_double(0xbfc32633e6df2632ul)), t, as_gk_double(0x3fd9884533d43650ul));
    return t = GK_INFIX(gk_soft_fsub, x, -, as_gk_double(0x3fb8000000000000ul)),
        GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(GK_DOUBLE_FMA(as_gk_double(0xc1b2c9f94b3216e7ul),
        t, as_gk_double(0x4169ba6cbb01610bul)), t, as_gk_double(0x414e12b904e8c06bul)), t,
        as_gk_double(0xc10b7cc6126d3a47ul)), t, as_gk_double(0xc0e4a1513f3a37a3ul)), t,
        as_gk_double(0x409cbf2b0a822186ul)), t, as_gk_double(0x4080f8eaa803d49bul)), t,
        as_gk_double(0x403240d12d8afc0bul)), t, as_gk_double(0xc01167dca35c2fedul)), t,
        as_gk_double(0xbff02ea2efc0ecf5ul)), t, as_gk_double(0xbfcc1904eeb63ac6ul)), t,
        as_gk_double(0xbfb4ee22c1f46314ul)), t, as_gk_double(0xbfb01052113f14b3ul)), t,
        as_gk_double(0xbfc470fe5abaa640ul)), t, as_gk_double(0x3fd89b1add3254e2ul));
}
