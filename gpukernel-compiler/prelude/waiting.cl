// What the two schedulers share.

// The parts of a thread's state, which src/prelude/constants.rs lays out.
#define GK_KIND(state) (((state) >> GK_KIND_SHIFT) - 1)
#define GK_READY(state) ((state) & ((1 << GK_KIND_SHIFT) - 1))
#define GK_SITE(state) ((state) & ((1 << GK_PLACE_SHIFT) - 1))

// Fails the build unless Rust code reserves what the type takes.
#define GK_ASSERT_SIZE(T, bytes) (void)sizeof(char[sizeof(T) == bytes ? 1 : -1])

// Keeps a variable in memory. AMD's compiler would join each one's values from every place where a
// thread waits, at a cost that grows much faster than their number.
#ifdef __AMDGCN__
#define GK_CROWDED volatile
#else
#define GK_CROWDED
#endif

// Unrolled whole, a loop over lanes leaves AMD's compiler a mask for each to keep, and it spills them.
// Mesa's llvmpipe takes a second or so to build each such copy.
#ifdef __AMDGCN__
#define GK_LANE_LOOP _Pragma("unroll 4")
#elif defined(__SPIR__)
#define GK_LANE_LOOP _Pragma("unroll 1")
#else
#define GK_LANE_LOOP
#endif

// The lanes that meet `lane` at its masked operation, or 0 if one is still missing. They may stand
// at different places. A lane that has exited is not waited for.
static inline uint gk_partners(GK_LANE_SPACE const uint *states, GK_LANE_SPACE const uint *masks, uint lane) {
    uint wanted = masks[lane] | 1u << lane, found = 0;
    GK_LANE_LOOP for (uint other = 0; other < 32; ++other) {
        if (!(wanted >> other & 1) || states[other] == GK_EXITED) continue;
        if (GK_KIND(states[other]) != GK_KIND(states[lane]) || masks[other] != masks[lane]) return 0;
        found |= 1u << other;
    }
    return found;
}

// Whether a block is stuck after `rounds` in which no wait ended. An idle spin counts as a wait,
// but each thread may leave one, and so end another's, without that showing.
static inline bool gk_is_stuck(uint rounds, bool spins, uint threads) {
    return rounds > (spins ? 2 * threads + 2 : 2);
}

static inline void gk_report_deadlock(GK_REPORTER, GK_LANE_SPACE const uint *states, uint threads) {
    global uint *waiting = (global uint *)status + GK_STATUS_WAITING;
    uint count = 0;
    for (uint thread = 0; thread < threads && count < GK_STATUS_WAITING_LEN; ++thread) {
        uint site = GK_SITE(states[thread]), known = 0;
        if (states[thread] == GK_EXITED) continue;
        if (count == 0 && !gk_fault(GK_PASS_REPORTER, 0, 0, 0, site - 1)) return;
        while (known < count && waiting[known] != site) ++known;
        if (known == count) waiting[count++] = site;
    }
}
