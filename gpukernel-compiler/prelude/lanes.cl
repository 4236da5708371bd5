// What a warp operation gives each lane, from the values that all its lanes posted.

// The address space of those values.
#ifdef GK_CPU
#define GK_LANE_SPACE private
#else
#define GK_LANE_SPACE local
#endif

#define GK_IS_SHUFFLE(kind) ((kind) >= GK_SYNC_SHFL_IDX && (kind) <= GK_SYNC_SHFL_BFLY)

// As in PTX, `b` is a lane or a distance, and `c` holds a segment's last lane and its mask.
GK_INLINE int gk_shuffle_aim(uint kind, uint lane, uint b, uint c) {
    uint segment = c >> 8 & 31;
    b &= 31;
    if (kind == GK_SYNC_SHFL_UP) return (int)lane - (int)b;
    if (kind == GK_SYNC_SHFL_DOWN) return lane + b;
    return kind == GK_SYNC_SHFL_BFLY ? lane ^ b : (lane & segment) | (b & ~segment);
}

GK_INLINE bool gk_shuffle_in_range(uint kind, uint lane, uint b, uint c) {
    uint segment = c >> 8 & 31;
    int aim = gk_shuffle_aim(kind, lane, b, c), bound = (lane & segment) | (c & 31 & ~segment);
    return kind == GK_SYNC_SHFL_UP ? aim >= bound : aim <= bound;
}

GK_INLINE uint gk_shuffle_source(uint kind, uint lane, uint b, uint c) {
    return gk_shuffle_in_range(kind, lane, b, c) ? (uint)gk_shuffle_aim(kind, lane, b, c) : lane;
}

// What `value`, posted by `lane`, adds to the result of a lane that posted `own`.
GK_INLINE uint gk_contribution(uint kind, uint lane, uint value, uint own) {
    return kind == GK_SYNC_BALLOT ? value << lane : kind == GK_SYNC_MATCH ? (uint)(value == own) << lane : value;
}

GK_INLINE uint gk_combine(uint kind, uint a, uint b) {
    switch (kind) {
    case GK_SYNC_REDUX_ADD: return a + b;
    case GK_SYNC_REDUX_AND: return a & b;
    case GK_SYNC_REDUX_XOR: return a ^ b;
    case GK_SYNC_REDUX_MIN: return (int)a < (int)b ? a : b;
    case GK_SYNC_REDUX_MAX: return (int)a < (int)b ? b : a;
    case GK_SYNC_REDUX_UMIN: return a < b ? a : b;
    case GK_SYNC_REDUX_UMAX: return a < b ? b : a;
    default: return a | b;
    }
}

// The value that changes nothing when combined.
GK_INLINE uint gk_neutral(uint kind) {
    if (kind == GK_SYNC_REDUX_AND || kind == GK_SYNC_REDUX_UMIN) return ~0u;
    return kind == GK_SYNC_REDUX_MIN ? 0x7fffffffu : kind == GK_SYNC_REDUX_MAX ? 0x80000000u : 0;
}

// The lanes of the warp that starts at thread `first`.
GK_INLINE uint gk_existing_lanes(uint first, uint threads) {
    return threads - first >= 32 ? ~0u : (1u << (threads - first)) - 1;
}

// `lanes` are those that take part. A shuffle from any other gives zero.
GK_INLINE uint gk_warp_result(uint kind, uint lanes, GK_LANE_SPACE const uint *values, uint own, uint source) {
    if (GK_IS_SHUFFLE(kind)) return lanes >> source & 1 ? values[source] : 0;
    if (kind == GK_SYNC_ACTIVEMASK) return lanes;
    uint result = gk_neutral(kind);
    // A test for each lane would make 32 flags that outlast a loop, on which NVIDIA's assembler gives up.
    if (kind == GK_SYNC_BALLOT || kind == GK_SYNC_MATCH) {
        GK_LANE_LOOP for (uint lane = 0; lane < 32; ++lane) result |= gk_contribution(kind, lane, values[lane], own) & 1u << lane;
        return result & lanes;
    }
    if (kind > GK_SYNC_BALLOT) {
        for (uint lane; lanes; lanes ^= 1u << lane) {
            lane = 31 - clz(lanes);
            result = gk_combine(kind, result, gk_contribution(kind, lane, values[lane], own));
        }
    }
    return result;
}
