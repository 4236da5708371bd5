// Floats of any format in any rounding mode, for inline PTX. They are held as their bits and computed
// with integers, so results are the same on every device.

// The bits of the significand, with its leading one, and those of the exponent.
#define GK_FORMAT uint digits, uint range
#define GK_SIGN_BIT (1ul << (digits + range - 1))
#define GK_INFINITY_BITS (((1ul << range) - 1) << (digits - 1))
#define GK_NAN_BITS (GK_SIGN_BIT - 1)
#define GK_BIAS ((1 << (range - 1)) - 1)
#define GK_UNSIGNED(x) ((x) & (GK_SIGN_BIT - 1))

// PTX's rn, rz, rm, rp and rna.
#define GK_NEAREST 0
#define GK_TO_ZERO 1
#define GK_DOWN 2
#define GK_UP 3
#define GK_NEAREST_AWAY 4

// `m` times 2^e, rounded. Its lowest bit may stand for further ones, if two more than `digits` are above it.
static __attribute__((noinline)) ulong gk_rounded(ulong sign, ulong m, int e, uint mode, GK_FORMAT) {
    if (m == 0) return sign;
    int biased = e + 63 - (int)clz(m) + GK_BIAS, dropped = 64 - (int)digits + max(1 - biased, 0);
    m <<= clz(m);
    ulong kept = dropped < 64 ? m >> dropped : 0, rest = dropped <= 64 ? m << (64 - dropped) : 1, tie = 1ul << 63;
    bool truncates = mode == GK_TO_ZERO || mode == (sign ? GK_UP : GK_DOWN);
    bool grows = mode == GK_NEAREST ? (rest | (kept & 1)) > tie : mode == GK_NEAREST_AWAY ? rest >= tie : rest && !truncates;
    ulong bits = ((ulong)(clamp(biased, 1, 2 * GK_BIAS + 1) - 1) << (digits - 1)) + kept + grows;
    return sign | min(bits, GK_INFINITY_BITS - truncates);
}

// A finite number as its significand, whose top bit is bit 62 unless it is zero, times 2^e.
static inline ulong gk_significand_of(ulong x, private int *e, GK_FORMAT) {
    int biased = GK_UNSIGNED(x) >> (digits - 1);
    ulong one = 1ul << (digits - 1), m = (x & (one - 1)) | (biased ? one : 0);
    int shift = (int)clz(m) - 1;
    *e = max(biased, 1) - GK_BIAS - ((int)digits - 1) - shift;
    return m << shift;
}

static inline ulong gk_directed_from_integer(ulong x, uint is_signed, uint mode, GK_FORMAT) {
    bool negative = is_signed && x >> 63;
    return gk_rounded(negative ? GK_SIGN_BIT : 0, negative ? -x : x, 0, mode, digits, range);
}

// From the first format to the second.
static inline ulong gk_directed_convert(ulong x, GK_FORMAT, uint mode, uint new_digits, uint new_range) {
    int e;
    ulong m = gk_significand_of(x, &e, digits, range);
    bool negative = x & GK_SIGN_BIT, is_finite = GK_UNSIGNED(x) < GK_INFINITY_BITS, is_nan = GK_UNSIGNED(x) > GK_INFINITY_BITS;
    digits = new_digits, range = new_range;
    ulong sign = negative ? GK_SIGN_BIT : 0;
    return is_finite ? gk_rounded(sign, m, e, mode, digits, range) : is_nan ? GK_NAN_BITS : sign | GK_INFINITY_BITS;
}

// The high and the low word of a number, shifted right. What falls out sets the lowest bit.
static inline ulong2 gk_jammed(ulong2 x, int by) {
    if (by >= 64) x = (ulong2)(0, x.s0 | (x.s1 != 0)), by -= 64;
    if (by >= 64) return (ulong2)(0, x.s1 != 0);
    return by ? (ulong2)(x.s0 >> by, x.s0 << (64 - by) | x.s1 >> by | (x.s1 << (64 - by) != 0)) : x;
}

static __attribute__((noinline)) ulong gk_directed_fma(ulong a, ulong b, ulong c, uint mode, GK_FORMAT) {
    ulong sign = (a ^ b) & GK_SIGN_BIT, most = max(GK_UNSIGNED(a), GK_UNSIGNED(b)), least = min(GK_UNSIGNED(a), GK_UNSIGNED(b));
    bool subtracts = sign != (c & GK_SIGN_BIT);
    ulong zero = !subtracts ? sign : mode == GK_DOWN ? GK_SIGN_BIT : 0;
    if (most > GK_INFINITY_BITS || GK_UNSIGNED(c) > GK_INFINITY_BITS) return GK_NAN_BITS;
    if (most == GK_INFINITY_BITS) return !least || (subtracts && GK_UNSIGNED(c) == most) ? GK_NAN_BITS : sign | most;
    if (!least || GK_UNSIGNED(c) == GK_INFINITY_BITS) return GK_UNSIGNED(c) ? c : zero;
    int ea, eb, ec;
    a = gk_significand_of(a, &ea, digits, range), b = gk_significand_of(b, &eb, digits, range), c = gk_significand_of(c, &ec, digits, range);
    // Both terms are below 2^126, and count in units of 2^e once they are shifted.
    int e = c ? max(ea + eb, ec - 63) : ea + eb;
    ulong2 x = gk_jammed((ulong2)(mul_hi(a, b), a * b), e - ea - eb), y = gk_jammed((ulong2)(c >> 1, 0), c ? e - ec + 63 : 0);
    if (subtracts) y = (ulong2)(~y.s0 + !y.s1, -y.s1);
    ulong low = x.s1 + y.s1, high = x.s0 + y.s0 + (low < x.s1);
    if (high >> 63) high = ~high + !low, low = -low, sign ^= GK_SIGN_BIT;
    int excess = 64 - (int)clz(high);
    return high | low ? gk_rounded(sign, gk_jammed((ulong2)(high, low), excess).s1, e + excess, mode, digits, range) : zero;
}

static inline ulong gk_directed_add(ulong a, ulong b, uint mode, GK_FORMAT) {
    return gk_directed_fma(a, (ulong)GK_BIAS << (digits - 1), b, mode, digits, range);
}

static inline ulong gk_directed_sub(ulong a, ulong b, uint mode, GK_FORMAT) {
    return gk_directed_add(a, b ^ GK_SIGN_BIT, mode, digits, range);
}

static inline ulong gk_directed_mul(ulong a, ulong b, uint mode, GK_FORMAT) {
    return gk_directed_fma(a, b, (a ^ b) & GK_SIGN_BIT, mode, digits, range);
}

static __attribute__((noinline)) ulong gk_directed_div(ulong a, ulong b, uint mode, GK_FORMAT) {
    ulong sign = (a ^ b) & GK_SIGN_BIT, infinity = GK_INFINITY_BITS;
    a = GK_UNSIGNED(a), b = GK_UNSIGNED(b);
    if (max(a, b) > infinity || (a == b && (!a || a == infinity))) return GK_NAN_BITS;
    if (a == infinity || !b) return sign | infinity;
    if (b == infinity) return sign;
    int ea, eb, steps = digits + 4;
    ulong rest = gk_significand_of(a, &ea, digits, range), divisor = gk_significand_of(b, &eb, digits, range), quotient = 0;
    for (int step = 0; step < steps; ++step) {
        quotient = 2 * quotient + (rest >= divisor);
        rest = 2 * (rest >= divisor ? rest - divisor : rest);
    }
    return gk_rounded(sign, quotient | (rest != 0), ea - eb - steps + 1, mode, digits, range);
}

static inline ulong gk_directed_rcp(ulong a, uint mode, GK_FORMAT) {
    return gk_directed_div((ulong)GK_BIAS << (digits - 1), a, mode, digits, range);
}

static __attribute__((noinline)) ulong gk_directed_sqrt(ulong a, uint mode, GK_FORMAT) {
    if (!GK_UNSIGNED(a) || a == GK_INFINITY_BITS) return a;
    if (a > GK_INFINITY_BITS) return GK_NAN_BITS;
    int e, steps = digits + 4;
    ulong m = gk_significand_of(a, &e, digits, range), root = 0, rest = 0;
    if (e & 1) m *= 2, e -= 1;
    for (int step = 0; step < steps; ++step, m <<= 2) {
        rest = rest << 2 | m >> 62;
        bool fits = rest > 4 * root;
        rest -= fits ? 4 * root + 1 : 0;
        root = 2 * root + fits;
    }
    return gk_rounded(0, root | (rest != 0), e / 2 + 32 - steps, mode, digits, range);
}

// PTX's .ftz, .relu, .sat and .satfinite on a result.
static inline ulong gk_ptx_limit(ulong x, uint flushes, uint is_positive, uint is_unit, uint is_finite, GK_FORMAT) {
    if (GK_UNSIGNED(x) > GK_INFINITY_BITS) return is_unit ? 0 : GK_NAN_BITS;
    if (flushes && !(x & GK_INFINITY_BITS)) x &= GK_SIGN_BIT;
    if ((is_positive || is_unit) && x & GK_SIGN_BIT) return 0;
    return is_unit ? min(x, (ulong)GK_BIAS << (digits - 1)) : x - (is_finite && GK_UNSIGNED(x) == GK_INFINITY_BITS);
}
