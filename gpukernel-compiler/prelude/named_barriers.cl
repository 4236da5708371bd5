// PTX's 16 named barriers, which count whole warps. Each is the mask of the warps that have arrived,
// and the last of them clears it. After those words, each warp has one for its votes and one for
// their sum. The sync points around these functions order all other memory.

GK_INLINE void gk_open_named_barriers(local uchar *state, uint thread) {
    GK_ASSERT_SIZE(uint[16 + 32 + 32], GK_NAMED_BARRIER_BYTES);
    if (thread == 0) {
        for (uint number = 0; number < 16; ++number) ((local uint *)state)[number] = 0;
    }
}

GK_INLINE void gk_post_named_votes(local uchar *state, uint thread, uint ballot) {
    ((local uint *)state)[16 + thread / 32] = popcount(ballot);
}

GK_INLINE uint gk_named_votes(local uchar *state, uint thread) {
    return ((local uint *)state)[48 + thread / 32];
}

// As a call, PoCL would give it another array than the kernel's: see GK_NOINLINE.
GK_INLINE void gk_reach_named_barrier(local uchar *state, uint thread, uint number, uint threads, uint block, bool counts) {
    local uint *words = (local uint *)state, *barrier_word = words + number % 16;
    uint warps = ((threads ? threads : block) + 31) / 32, seen = 0, expected, arrived, sum = 0;
    do {
        expected = seen;
        arrived = expected | 1u << thread / 32;
        seen = atomic_cmpxchg(barrier_word, expected, popcount(arrived) < warps ? arrived : 0);
    } while (seen != expected);
    if (!counts || popcount(arrived) < warps) return;
    for (uint rest = arrived; rest; rest &= rest - 1) sum += words[16 + 31 - clz(rest & -rest)];
    for (uint rest = arrived; rest; rest &= rest - 1) words[48 + 31 - clz(rest & -rest)] = sum;
}

GK_INLINE bool gk_waits_at_named_barrier(local uchar *state, uint thread, uint number) {
    return atomic_or((local uint *)state + number % 16, 0) >> thread / 32 & 1;
}
