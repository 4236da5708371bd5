// A warp's reduction by shuffles as one step of the `cpu` lowering. `passes/lower/cpu/folds.rs` makes
// the recipe. A warp is two vectors.

GK_INLINE uint16 gk_fold_combine(uint recipe, uint16 own, uint16 other) {
    float16 x = as_float16(own), y = as_float16(other);
    if (recipe & GK_FOLD_FLOAT_SUM) return as_uint16(x + y);
    if (recipe & GK_FOLD_FLOAT_MAX) return x == y ? own & other : (x > y) | (y != y) ? own : other;
    if (recipe & GK_FOLD_FLOAT_MIN) return x == y ? own | other : (x < y) | (y != y) ? own : other;
    return own + other;
}

// A lane that would read past the warp's end reads itself, and one that is missing gives zero.
#define GK_FOLD_LANES(a, b, LANE, d) __builtin_shufflevector(a, b, LANE(0, d), LANE(1, d), LANE(2, d), LANE(3, d), LANE(4, d), \
    LANE(5, d), LANE(6, d), LANE(7, d), LANE(8, d), LANE(9, d), LANE(10, d), LANE(11, d), LANE(12, d), LANE(13, d), LANE(14, d), LANE(15, d))
#define GK_FOLD_LOW_DOWN(lane, d) lane + d
#define GK_FOLD_HIGH_DOWN(lane, d) lane + 16 + (lane + d < 16 ? d : 0)
#define GK_FOLD_LOW_XOR(lane, d) lane ^ d
#define GK_FOLD_HIGH_XOR(lane, d) (lane + 16) ^ d
#define GK_FOLD_STEP(d) \
    if (recipe & d) { \
        uint16 to_low = recipe & GK_FOLD_DOWN ? GK_FOLD_LANES(low, high, GK_FOLD_LOW_DOWN, d) : GK_FOLD_LANES(low, high, GK_FOLD_LOW_XOR, d); \
        uint16 to_high = recipe & GK_FOLD_DOWN ? GK_FOLD_LANES(low, high, GK_FOLD_HIGH_DOWN, d) : GK_FOLD_LANES(low, high, GK_FOLD_HIGH_XOR, d); \
        low = gk_fold_combine(recipe, low, to_low) & has_low, high = gk_fold_combine(recipe, high, to_high) & has_high; \
    }

GK_INLINE void gk_fold_warp(uint recipe, uint present, private const uint *values, private uint *results) {
    const uint16 lanes = (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    uint16 has_low = -((uint16)(present) >> lanes & 1u), has_high = -((uint16)(present >> 16) >> lanes & 1u);
    uint16 low = vload16(0, values) & has_low, high = vload16(1, values) & has_high;
    if (recipe & GK_FOLD_RISING) {
        GK_FOLD_STEP(1) GK_FOLD_STEP(2) GK_FOLD_STEP(4) GK_FOLD_STEP(8) GK_FOLD_STEP(16)
    } else {
        GK_FOLD_STEP(16) GK_FOLD_STEP(8) GK_FOLD_STEP(4) GK_FOLD_STEP(2) GK_FOLD_STEP(1)
    }
    vstore16(low, 0, results);
    vstore16(high, 1, results);
}

// One that all threads reach together.
GK_INLINE void gk_fold_all(GK_LANE_ARRAYS, uint threads, uint recipe) {
    GK_LANE_WORDS;
    GK_COMPACT for (uint first = 0; first < threads; first += 32) {
        gk_fold_warp(recipe, threads % 32 ? gk_existing_lanes(first, threads) : ~0u, values + first, results + first);
    }
}

// Serves those lanes of `warps` that are in the state `waiting` and have their partners.
GK_INLINE void gk_meet_fold(GK_LANE_ARRAYS, private uchar *sweep, uint warps, uint waiting, uint recipe) {
    GK_COMPACT while (warps) {
        uint warp = 31 - clz(warps);
        GK_LANE_WORDS;
        warps ^= 1u << warp;
        states += 32 * warp, values += 32 * warp, results += 32 * warp;
        uint present = GK_LANES_WITH(states, waiting);
        if (!present || (present | GK_LANES_WITH(states, GK_EXITED)) != ~0u) continue;
        gk_fold_warp(recipe, present, values, results);
        for (int side = 0; side < 2; ++side) {
            uint16 before = vload16(side, states);
            vstore16(before == waiting ? (uint16)(GK_READY(waiting)) : before, side, states);
        }
        ((private gk_sweep *)sweep)->progress = 1;
    }
}
