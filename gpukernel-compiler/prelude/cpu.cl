// Sync points when one work-item runs a whole block. Threads post their operands in arrays with a
// word for each thread, in whole warps, and read their results from another. Each pointer names
// its space, because NVIDIA's driver takes an unqualified one for generic.

#define GK_LANE_ARRAYS \
    private uchar *restrict states_, private uchar *restrict masks_, private uchar *restrict values_, \
        private uchar *restrict sources_, private uchar *restrict results_
#define GK_LANE_WORDS \
    private uint *states = (private uint *)states_, *masks = (private uint *)masks_, \
                 *values = (private uint *)values_, *sources = (private uint *)sources_, \
                 *results = (private uint *)results_

// The lanes that a last, partial warp lacks count as exited, and give zero to a shuffle.
GK_INLINE void gk_pad_warp(GK_LANE_ARRAYS, uint threads) {
    GK_LANE_WORDS;
    for (uint missing = threads; missing % 32; ++missing) {
        states[missing] = GK_EXITED;
        masks[missing] = values[missing] = sources[missing] = 0;
    }
}

typedef uint8 __attribute__((may_alias, aligned(4))) gk_eight_lanes;

// The lanes of a warp whose word is `value`.
#if GK_LANES && GK_SIMD_LEVEL
#define GK_LANES_WITH(words, value) (GK_SIMD_BITS((vload16(0, words) == value)) | (uint)GK_SIMD_BITS((vload16(1, words) == value)) << 16)
#else
#define GK_LANES_WITH(words, value) gk_lanes_with(words, value)
#endif

GK_INLINE uint gk_lanes_with(private const uint *words, uint value) {
    uint lanes = 0;
    for (uint lane = 0; lane < 32; ++lane) lanes |= (uint)(words[lane] == value) << lane;
    return lanes;
}

// Gives each lane of one warp the value of the lane that it names.
#if GK_SIMD_MASKS
GK_INLINE void gk_permute_warp(private const uint *values, int16 low, int16 high, private uint *results) {
    typedef int16 __attribute__((may_alias, aligned(4))) half_warp;
    int16 first = *(private const half_warp *)values, second = *(private const half_warp *)(values + 16);
    *(private half_warp *)results = __builtin_ia32_vpermi2vard512(first, low, second);
    *(private half_warp *)(results + 16) = __builtin_ia32_vpermi2vard512(first, high, second);
}
#endif

// A shuffle that all threads reach together with the same `b` and `c`.
static __attribute__((noinline)) void gk_shuffle_all(GK_LANE_ARRAYS, uint threads, uint kind, uint b, uint c) {
    GK_LANE_WORDS;
#if GK_SIMD_MASKS
    int segment = c >> 8 & 31, by = b & 31;
    int16 from[2];
    for (int side = 0; side < 2; ++side) {
        int16 lanes = as_int16(GK_SIMD_RAMP) + 16 * side, bound = (lanes & segment) | (int)(c & 31 & ~segment);
        int16 aim = kind == GK_SYNC_SHFL_UP ? lanes - by : kind == GK_SYNC_SHFL_DOWN ? lanes + by : lanes ^ by;
        from[side] = (kind == GK_SYNC_SHFL_UP ? aim >= bound : aim <= bound) ? aim : lanes;
    }
    for (uint first = 0; first < threads; first += 32) gk_permute_warp(values + first, from[0], from[1], results + first);
#else
    int segment = c >> 8 & 31, by = b & 31;
    int8 lanes = (int8)(0, 1, 2, 3, 4, 5, 6, 7);
    for (int base = 0; base < 32; base += 8, lanes += 8) {
        int8 bound = (lanes & segment) | (int)(c & 31 & ~segment), in_range;
        int from = gk_shuffle_aim(kind, base, b, c), swaps = 0;
        if (kind == GK_SYNC_SHFL_UP) in_range = lanes - by >= bound;
        else if (kind == GK_SYNC_SHFL_DOWN) in_range = lanes + by <= bound;
        else in_range = (lanes ^ by) <= bound, swaps = from & 7, from &= ~7;
        for (int first = 0; first < (int)threads; first += 32) {
            uint8 moved = *(private gk_eight_lanes *)(values + first + from);
            if (swaps & 1) moved = moved.s10325476;
            if (swaps & 2) moved = moved.s23016745;
            if (swaps & 4) moved = moved.s45670123;
            *(private gk_eight_lanes *)(results + first + base) = in_range ? moved : *(private gk_eight_lanes *)(values + first + base);
        }
    }
#endif
}

// Gives each of the `present` lanes of one warp its result, when none of them has to wait.
GK_INLINE void gk_serve_warp(uint kind, uint present,
                             private const uint *masks, private const uint *values, private const uint *sources, private uint *results) {
#if GK_SIMD_MASKS
    if (GK_IS_SHUFFLE(kind)) return gk_permute_warp(values, as_int16(vload16(0, sources)), as_int16(vload16(1, sources)), results);
#endif
    if (kind == GK_SYNC_BALLOT) {
        uint votes = GK_LANES_WITH(values, 1u) & present;
        for (int side = 0; side < 2; ++side) vstore16(vload16(side, masks) & votes, side, results);
        return;
    }
    for (uint lane = 0; lane < 32; ++lane) {
        if (GK_IS_SHUFFLE(kind)) results[lane] = values[sources[lane]];
        else if (kind == GK_SYNC_ACTIVEMASK) results[lane] = present;
        else if (lane > 0 && kind != GK_SYNC_MATCH && masks[lane] == masks[lane - 1]) results[lane] = results[lane - 1];
        else results[lane] = gk_warp_result(kind, present & masks[lane], values, values[lane], 0);
    }
}

// Any other warp operation that all threads reach together.
GK_INLINE void gk_meet_all(GK_LANE_ARRAYS, uint threads, uint kind) {
    GK_LANE_WORDS;
    for (uint first = 0; first < threads; first += 32) {
        gk_serve_warp(kind, gk_existing_lanes(first, threads), masks + first, values + first, sources + first, results + first);
    }
}

typedef struct __attribute__((may_alias)) {
    // Whether a wait has ended in this sweep.
    uint progress;
    uint idle_sweeps;
} gk_sweep;

// Returns the mask of all the block's warps.
GK_INLINE uint gk_start_sweeps(private uchar *sweep, uint threads) {
    GK_ASSERT_SIZE(gk_sweep, GK_SWEEP_BYTES);
    *(private gk_sweep *)sweep = (gk_sweep){0, 0};
    return ~0u >> (32 - (threads + 31) / 32);
}

// The range of threadIdx.x that covers `warps`. It is narrowed only in a block of one row.
#define gk_first_column(warps, width, threads) (width == threads ? 32 * (31 - clz(warps & -warps)) : 0)
#define gk_end_column(warps, width, threads) (width == threads ? min(32 * (32 - clz(warps)), width) : width)

// Those of `warps` that have a thread in `state`.
static __attribute__((noinline)) uint gk_warps_in_state(private const uchar *states, uint warps, uint state) {
    for (uint rest = warps; rest;) {
        uint warp = 31 - clz(rest);
        rest ^= 1u << warp;
        warps ^= (uint)!GK_LANES_WITH((private const uint *)states + 32 * warp, state) << warp;
    }
    return warps;
}

// Lets those lanes of one warp go on that wait for an operation of this kind and have their
// partners. Returns whether there were any.
static inline bool gk_meet_some(uint waiting, private uint *states, private const uint *masks,
                                private const uint *values, private const uint *sources, private uint *results) {
    uint kind = GK_KIND(waiting), released = 0, lanes = 0, last = 0;
    if (kind == GK_SYNC_ACTIVEMASK) lanes = GK_LANES_WITH(states, waiting);
    for (uint lane = 0; lane < 32; ++lane) {
        if (GK_KIND(states[lane]) != kind) continue;
        bool like_last = (lanes >> lane & 1) && (kind == GK_SYNC_ACTIVEMASK || (masks[lane] >> last & 1));
        if (!like_last) {
            if (kind == GK_SYNC_ACTIVEMASK) continue;
            lanes = gk_partners(states, masks, last = lane);
        }
        if (lanes) results[lane] = gk_warp_result(kind, lanes, values, values[lane], sources[lane]);
        released |= (uint)(lanes != 0) << lane;
    }
    for (uint lane = 0; lane < 32; ++lane) {
        if (released >> lane & 1) states[lane] = GK_READY(states[lane]);
    }
    return released != 0;
}

// Carries out the warp operation of the threads of `warps` that are in the state `waiting`.
static __attribute__((noinline)) void gk_meet(GK_LANE_ARRAYS, private uchar *sweep, uint warps, uint waiting) {
    while (warps) {
        uint warp = 31 - clz(warps);
        GK_LANE_WORDS;
        warps ^= 1u << warp;
        states += 32 * warp, masks += 32 * warp, values += 32 * warp, sources += 32 * warp, results += 32 * warp;
        if (!GK_LANES_WITH(states, waiting)) continue;
        bool differs = GK_KIND(waiting) == GK_SYNC_ACTIVEMASK || ~(GK_LANES_WITH(states, waiting) & GK_LANES_WITH(masks, ~0u));
        if (!differs) {
            if (GK_KIND(waiting) != GK_SYNC_WARP) gk_serve_warp(GK_KIND(waiting), ~0u, masks, values, sources, results);
            vstore16((uint16)(GK_READY(waiting)), 0, states);
            vstore16((uint16)(GK_READY(waiting)), 1, states);
        }
        ((private gk_sweep *)sweep)->progress |= !differs || gk_meet_some(waiting, states, masks, values, sources, results);
    }
}

// Ends a sweep: opens a barrier that all threads have reached, and wakes those that yielded.
// Returns 0 if all have left the zone, 1 to sweep again, and 2 after reporting a deadlock.
static __attribute__((noinline)) uint gk_settle(GK_LANE_ARRAYS, uint threads, private uchar *record, GK_REPORTER) {
    enum { READY = 1, BARRIERS = 2 << GK_SYNC_BARRIER | 2 << GK_SYNC_COUNT, YIELDS = 2 << GK_SYNC_YIELD };
    GK_LANE_WORDS;
    private gk_sweep *sweep = (private gk_sweep *)record;
    uint seen = 0, votes = 0, progress = sweep->progress;
    for (uint thread = 0; thread < threads; ++thread) seen |= 1u << (states[thread] >> GK_KIND_SHIFT);
    seen &= ~(2u << GK_KIND_EXITED | 2u << GK_KIND_PARKED);
    if (!seen) return 0;
    if (!(seen & ~BARRIERS)) {
        if (seen & 2 << GK_SYNC_COUNT) {
            for (uint thread = 0; thread < threads; ++thread) votes += GK_KIND(states[thread]) == GK_SYNC_COUNT ? values[thread] : 0;
            for (uint thread = 0; thread < threads; ++thread) results[thread] = votes;
        }
        for (uint thread = 0; thread < threads; ++thread) states[thread] = states[thread] == GK_EXITED ? GK_EXITED : GK_READY(states[thread]);
        progress = 1;
    }
    for (uint thread = 0; thread < threads && (seen & YIELDS); ++thread) {
        if (GK_KIND(states[thread]) != GK_SYNC_YIELD) continue;
        states[thread] = GK_READY(states[thread]);
        progress |= !values[thread];
    }
    *sweep = (gk_sweep){0, progress || (seen & READY) ? 0 : sweep->idle_sweeps + 1};
    if (!gk_is_stuck(sweep->idle_sweeps, seen & YIELDS, threads)) return 1;
    gk_report_deadlock(GK_PASS_REPORTER, states, threads);
    return 2;
}
