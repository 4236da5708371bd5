// The allocator behind `malloc`, over the map that gpukernel-abi's `convention::heap` lays out. No
// thread ever waits for another, and all that it shares goes through 32-bit atomics.

// The word of the map that tells one thing of a granule.
#define GK_HEAP_BITS(heap, granule, which) ((global uint *)heap + GK_HEAP_MAP + (granule) / 32 * GK_HEAP_MAP_WORDS + which)
#define GK_HEAP_TAKEN(heap, granule) GK_HEAP_BITS(heap, granule, 0)
#define GK_HEAP_FIRST(heap, granule) GK_HEAP_BITS(heap, granule, 1)
#define GK_HEAP_LAST(heap, granule) GK_HEAP_BITS(heap, granule, 2)
#define GK_HEAP_GUARD(heap, granule) GK_HEAP_BITS(heap, granule, 3)
#define GK_HEAP_SET(word, heap, granule) atomic_or(word(heap, granule), 1u << (granule) % 32)
#define GK_HEAP_CLEAR(word, heap, granule) (atomic_and(word(heap, granule), ~(1u << (granule) % 32)) >> (granule) % 32 & 1)
#define GK_HEAP_IS(word, heap, granule) (atomic_or(word(heap, granule), 0) >> (granule) % 32 & 1)
#define GK_HEAP_WORD(heap, index) ((global uint *)heap)[index]
#define GK_HEAP_NONE 0xffffffffu

// The bits of the granules from `at` up to `end` that are in `at`'s word.
static inline uint gk_heap_span(uint at, uint end) {
    return ~0u >> (32 - min(end - at, 32 - at % 32)) << at % 32;
}

static inline void gk_heap_release(global uchar *heap, uint start, uint end) {
    for (uint at = start; at < end; at = (at | 31) + 1) atomic_and(GK_HEAP_TAKEN(heap, at), ~gk_heap_span(at, end));
}

// Takes the granules and returns 0, or else returns the next one that may start such a run. It looks
// before it takes, so that a run that is too short never seems full to another thread.
static inline uint gk_heap_take(global uchar *heap, uint start, uint end) {
    for (uint takes = 0; takes < 2; ++takes) {
        for (uint at = start; at < end; at = (at | 31) + 1) {
            uint wanted = gk_heap_span(at, end), taken = atomic_or(GK_HEAP_TAKEN(heap, at), takes ? wanted : 0);
            if (!(taken & wanted)) continue;
            if (takes) {
                atomic_and(GK_HEAP_TAKEN(heap, at), taken | ~wanted);
                gk_heap_release(heap, start, at);
            }
            uint later = ~taken & ~0u << (31 - clz(taken & wanted));
            return at / 32 * 32 + (later ? 31 - clz(later & -later) : 32);
        }
    }
    return 0;
}

// Takes `count` granules at an address that is a multiple of `align`, and returns the first.
//
// It first tries just past as many granules as are in use, which in a fresh heap always succeeds.
// Then it tries random places below twice that, so that threads spread out and the heap stays
// compact. Last it searches the whole map.
static __attribute__((noinline)) uint gk_heap_find(global uchar *heap, uint count, ulong align) {
    enum { PROBES = 8 };
    global uint *used = &GK_HEAP_WORD(heap, GK_HEAP_USED);
    uint granules = GK_HEAP_WORD(heap, GK_HEAP_GRANULES), last = granules - count;
    if (count > granules || atomic_or(used, 0) > last) return GK_HEAP_NONE;
    uint before = atomic_add(used, count), from = before, seed = before ^ (uint)get_global_id(0) << 16;
    uint step = max((uint)(align / GK_HEAP_GRANULE), 1u);
    uint skew = (uint)(((ulong)heap + GK_HEAP_WORD(heap, GK_HEAP_DATA)) / GK_HEAP_GRANULE);
    for (uint attempt = 0; attempt < PROBES + 2 && before <= last; ++attempt) {
        uint limit = attempt < PROBES ? min(from + 32, last) : last;
        for (uint start = from; (start += -(start + skew) & (step - 1)) <= limit;) {
            uint next = gk_heap_take(heap, start, start + count);
            if (!next) {
                GK_HEAP_SET(GK_HEAP_LAST, heap, start + count - 1);
                GK_HEAP_SET(GK_HEAP_FIRST, heap, start);
                GK_FENCE(gl);
                return start;
            }
            start = next;
        }
        seed = (seed ^ seed >> 15) * 0x2c1b3c6du + 1;
        from = attempt < PROBES ? mul_hi(seed, min(2 * before, last) / count + 1) * count : 0;
    }
    atomic_sub(used, count);
    return GK_HEAP_NONE;
}

// More than any heap has, if the bytes or the alignment are impossible. As in CUDA, 0 bytes get a block.
static inline uint gk_heap_granules(ulong bytes, ulong align) {
    if (bytes >> 34 || align >> 32 || popcount(align) != 1) return 1u << 31;
    return max((uint)((bytes + GK_HEAP_GRANULE - 1) / GK_HEAP_GRANULE), 1u);
}

// Returns the block's offset into the heap, or 0.
static inline ulong gk_malloc(global uchar *heap, ulong bytes, ulong align) {
    uint start = gk_heap_find(heap, gk_heap_granules(bytes, align), align);
    return start == GK_HEAP_NONE ? 0 : GK_HEAP_WORD(heap, GK_HEAP_DATA) + (ulong)start * GK_HEAP_GRANULE;
}

static inline ulong gk_checked_malloc(global uchar *heap, ulong bytes, ulong align) {
    uint count = gk_heap_granules(bytes, align), start = gk_heap_find(heap, count + 1, align);
    if (start == GK_HEAP_NONE) return 0;
    ulong offset = GK_HEAP_WORD(heap, GK_HEAP_DATA) + (ulong)start * GK_HEAP_GRANULE;
    atomic_xchg((global uint *)(heap + offset + (ulong)count * GK_HEAP_GRANULE), (ulong)count * GK_HEAP_GRANULE - bytes);
    GK_HEAP_SET(GK_HEAP_GUARD, heap, start + count);
    return offset;
}

// Returns whether `address` is null or was a block.
static __attribute__((noinline)) bool gk_free(global uchar *heap, ulong address) {
    ulong offset = address - (ulong)heap - GK_HEAP_WORD(heap, GK_HEAP_DATA);
    if (offset % GK_HEAP_GRANULE || offset / GK_HEAP_GRANULE >= GK_HEAP_WORD(heap, GK_HEAP_GRANULES)) return address == 0;
    uint start = offset / GK_HEAP_GRANULE, at = start, ends;
    if (!GK_HEAP_CLEAR(GK_HEAP_FIRST, heap, start)) return false;
    while (!(ends = atomic_or(GK_HEAP_LAST(heap, at), 0) >> at % 32)) at = (at | 31) + 1;
    uint end = at + 32 - clz(ends & -ends);
    (void)GK_HEAP_CLEAR(GK_HEAP_LAST, heap, end - 1);
    (void)GK_HEAP_CLEAR(GK_HEAP_GUARD, heap, end - 1);
    GK_FENCE(gl);
    gk_heap_release(heap, start, end);
    atomic_sub(&GK_HEAP_WORD(heap, GK_HEAP_USED), end - start);
    return true;
}

// Whether an access is outside the heap, if there is one, or within a block.
static __attribute__((noinline)) bool gk_heap_allows(global uchar *heap, ulong address, uint bytes) {
    if (!heap) return true;
    ulong data = GK_HEAP_WORD(heap, GK_HEAP_DATA), granules = GK_HEAP_WORD(heap, GK_HEAP_GRANULES);
    ulong first = address - (ulong)heap - data, end = first + bytes;
    if (first >= granules * GK_HEAP_GRANULE) return first + data >= data;
    if (end > granules * GK_HEAP_GRANULE) return false;
    uint at = first / GK_HEAP_GRANULE;
    for (; at <= (end - 1) / GK_HEAP_GRANULE; ++at) {
        if (!GK_HEAP_IS(GK_HEAP_TAKEN, heap, at) || GK_HEAP_IS(GK_HEAP_GUARD, heap, at)) return false;
    }
    if (at == granules || !GK_HEAP_IS(GK_HEAP_GUARD, heap, at)) return true;
    ulong guard = (ulong)at * GK_HEAP_GRANULE;
    return end + atomic_or((global uint *)(heap + data + guard), 0) <= guard;
}
