// PTX instructions for the devices that lack them. Operands come extended to 64 bits.

#define GK_PTX_TYPE uint width, uint is_signed, uint mode

static inline ulong gk_low_bits(ulong count) {
    return count < 64 ? (1ul << count) - 1 : ~0ul;
}

static inline ulong gk_ptx_bfe(ulong x, ulong start, ulong length, GK_PTX_TYPE) {
    start &= 255, length &= 255;
    ulong kept = start < width ? gk_low_bits(min(length, width - start)) : 0;
    ulong sign = is_signed && length ? -(x >> min(start + length - 1, (ulong)width - 1) & 1) : 0;
    return (x >> start % 64 & kept) | (sign & ~kept);
}

static inline ulong gk_ptx_bfi(ulong field, ulong x, ulong start, ulong length, GK_PTX_TYPE) {
    start &= 255;
    ulong mask = start < width ? gk_low_bits(length & 255) << start : 0;
    return (x & ~mask) | (field << start % 64 & mask);
}

// Mode 1 gives the shift that would make the found bit the top one.
static inline ulong gk_ptx_bfind(ulong x, GK_PTX_TYPE) {
    if (is_signed && x >> 63) x = ~x;
    return x == 0 ? ~0ul : mode ? clz(x) - (64 - width) : 63 - clz(x);
}

// Mode 1 clamps a count, and mode 0 wraps it.
static inline ulong gk_ptx_count(ulong count, uint mode) {
    return mode & 1 ? min((uint)count, 32u) : count & 31;
}

static inline ulong gk_ptx_bmsk(ulong start, ulong length, GK_PTX_TYPE) {
    return gk_low_bits(gk_ptx_count(length, mode)) << gk_ptx_count(start, mode);
}

static inline ulong gk_ptx_szext(ulong x, ulong length, GK_PTX_TYPE) {
    ulong kept = gk_low_bits(gk_ptx_count(length, mode));
    return is_signed && x & (kept ^ kept >> 1) ? x | ~kept : x & kept;
}

// Bit 1 of the mode shifts left.
static inline ulong gk_ptx_shf(ulong low, ulong high, ulong by, GK_PTX_TYPE) {
    ulong both = high << 32 | low;
    return mode & 2 ? both << gk_ptx_count(by, mode) >> 32 : both >> gk_ptx_count(by, mode);
}

static inline ulong gk_ptx_brev(ulong x, GK_PTX_TYPE) {
    return gk_reverse_u64(x) >> (64 - width);
}

static inline ulong gk_ptx_clz(ulong x, GK_PTX_TYPE) {
    return clz(x) - (64 - width);
}

static inline ulong gk_ptx_popc(ulong x, GK_PTX_TYPE) {
    return popcount(x);
}

static inline ulong gk_ptx_lop3(ulong a, ulong b, ulong c, ulong table, GK_PTX_TYPE) {
    uint result = 0;
    for (uint row = 0; row < 8; ++row) {
        if (table >> row & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    }
    return result;
}

static inline ulong gk_ptx_sad(ulong a, ulong b, ulong c, GK_PTX_TYPE) {
    return c + ((is_signed ? (long)a < (long)b : a < b) ? b - a : a - b);
}

// The modes are f4e, b4e, rc8, ecl, ecr and rc16, from 1. Without one, the top bit of a selector's
// nibble spreads the byte's sign.
static inline ulong gk_ptx_prmt(ulong a, ulong b, ulong selector, GK_PTX_TYPE) {
    uint result = 0, low = selector & 3;
    for (uint byte = 0; byte < 4; ++byte) {
        uint pick = mode == 0 ? selector >> 4 * byte & 15 : mode == 1 ? low + byte : mode == 2 ? (low - byte) & 7 : low;
        pick = mode == 4 ? max(low, byte) : mode == 5 ? min(low, byte) : mode == 6 ? 2 * (low & 1) + (byte & 1) : pick;
        uint picked = (b << 32 | a) >> 8 * (pick & 7) & 255;
        result |= (pick & 8 ? picked / 128 * 255 : picked) << 8 * byte;
    }
    return result;
}

// `part` is 0 for dp4a, and 1 or 2 for dp2a's low or high bytes.
static inline uint gk_ptx_dot(uint a, uint b, uint sum, uint a_signed, uint b_signed, uint part) {
    for (uint index = 0; index < (part ? 2 : 4); ++index) {
        ushort wide = a >> 16 * index % 32;
        uchar narrow = a >> 8 * index, other = b >> 8 * (index + (part & 2));
        int first = part ? (a_signed ? (short)wide : wide) : (a_signed ? (char)narrow : narrow);
        sum += first * (b_signed ? (char)other : other);
    }
    return sum;
}

static inline uint gk_ptx_saturating_sum(uint a, uint b, uint subtracts) {
    return subtracts ? sub_sat((int)a, (int)b) : add_sat((int)a, (int)b);
}

static inline ulong gk_ptx_clamp(ulong x, uint is_signed, ulong lowest, ulong highest) {
    return is_signed && x >> 63 ? max((long)x, (long)lowest) : min(x, highest);
}

// min or max of the floats in the low bits of a and b, whose format has this sign bit and infinity.
// -0 is below +0. A NaN result is the canonical one, but for double it is b, made quiet.
static inline ulong gk_ptx_extreme(ulong a, ulong b, ulong sign, ulong infinity, uint greater, uint flushes, uint passes_nan, uint by_magnitude) {
    ulong size_a = a & (sign - 1), size_b = b & (sign - 1);
    if (flushes && !(a & infinity)) size_a = 0;
    if (flushes && !(b & infinity)) size_b = 0;
    bool nan_a = size_a > infinity, nan_b = size_b > infinity;
    if (passes_nan ? nan_a || nan_b : nan_a && nan_b) return sign >> 63 ? b | 1ul << 51 : sign - 1;
    long rank_a = a & sign && !by_magnitude ? ~size_a : size_a, rank_b = b & sign && !by_magnitude ? ~size_b : size_b;
    bool first = nan_b || (!nan_a && (greater ? rank_a > rank_b : rank_a < rank_b));
    return (first ? size_a : size_b) | ((by_magnitude ? a ^ b : first ? a : b) & sign);
}

static inline float gk_ptx_flush(float x) {
    return as_uint(x) & 0x7f800000 ? x : as_float(as_uint(x) & 0x80000000);
}

#define GK_PTX_UNIT_RANGE(x) (x > 1 ? 1 : x > 0 ? x : 0)
