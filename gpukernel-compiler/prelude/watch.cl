// What a checked kernel calls beside its accesses to shared memory and its sync points, to find
// races and unwritten reads. shadow.cl has the records. None of these waits or ends the thread.

#define GK_WATCH global uchar *shadow, uint thread

// All threads call this, and then meet. After the first phase, all shared memory counts as written.
static GK_NOINLINE void gk_watch_open(GK_WATCH, uint token, uint block_x, uint block_y, uint block_z, uint columns,
                                      uint rows, uint threads, uint phase, uint bytes, uint shift, uint cell_words, uint per_thread) {
    GK_ASSERT_SIZE(gk_watcher, GK_WATCHER_BYTES);
    global gk_shadow *block = (global gk_shadow *)shadow;
    uint start = GK_SHADOW_HEADER_BYTES + (threads + 31) / 32 * 32 * per_thread;
    if (thread == 0) {
        block->cells = start, block->cell_words = cell_words, block->shift = shift, block->per_thread = per_thread;
        block->token = token, block->block[0] = block_x, block->block[1] = block_y, block->block[2] = block_z;
        block->columns = columns, block->rows = rows, block->is_blind = 0, block->has_report = 0;
        for (uint warp = 0; warp < 32; ++warp) block->mixed[warp] = 0, block->released[warp] = 0, block->acquired[warp] = 0;
    }
    global uchar *own = shadow + GK_SHADOW_HEADER_BYTES + thread * per_thread;
    for (uint word = 0; word < per_thread / 4; ++word) ((global uint *)own)[word] = 0;
    global ulong *cells = (global ulong *)(shadow + start);
    uint count = bytes >> shift, share = (count + threads - 1) / threads;
    uint first = min(thread * share, count), end = min(first + share, count);
    for (uint word = first * cell_words; word < end * cell_words; ++word) cells[word] = 0;
    for (uint index = first; phase > 1 && index < end; ++index) cells[index * cell_words + GK_CELL_STATE] = GK_CLEAN;
}

static inline void gk_watch_give_up(GK_WATCH, bool if_so) {
    if (if_so) ((global gk_shadow *)shadow)->is_blind = 1;
}

static GK_NOINLINE void gk_watch_barrier(GK_WATCH) {
    global gk_watcher *own = gk_watcher_of((global gk_shadow *)shadow, thread);
    own->barriers += 1, own->whole = 0, own->partial = 0, own->written = 0;
}

GK_INLINE uint gk_clock_stamp(global gk_watcher *own) {
    return gk_stretch(own) * 0x9e3779b1u + own->partial;
}

// Comes before a meeting of the lanes in `mask`, which is 0 if they are not known. A shuffle offers
// the taint of its value.
static GK_NOINLINE void gk_watch_meeting(GK_WATCH, uint mask, uint taint) {
    global gk_shadow *block = (global gk_shadow *)shadow;
    global gk_watcher *own = gk_watcher_of(block, thread);
    if (mask == ~0u) {
        own->whole += 1, own->partial = 0;
    } else {
        if (!mask || (own->partial && mask != own->mask)) block->mixed[thread / 32] = gk_stretch(own);
        own->partial += 1, own->mask = mask;
    }
    own->offered[(own->whole + own->partial) % 2] = (ulong)gk_clock_stamp(own) << 32 | taint;
    GK_SHADOW_FENCE;
}

// Comes after a shuffle, and gives the taint that `lane` has offered to it.
static GK_NOINLINE uint gk_watch_shuffled(GK_WATCH, uint lane, uint threads) {
    global gk_shadow *block = (global gk_shadow *)shadow;
    global gk_watcher *own = gk_watcher_of(block, thread);
    uint source = thread / 32 * 32 + lane % 32;
    if (source >= threads) return 0;
    ulong offer = gk_watcher_of(block, source)->offered[(own->whole + own->partial) % 2];
    return offer >> 32 == gk_clock_stamp(own) ? (uint)offer : 0;
}

// Comes before an operation by which threads may signal each other.
static GK_NOINLINE void gk_watch_handshake(GK_WATCH, uint parts) {
    global gk_shadow *block = (global gk_shadow *)shadow;
    uint epoch = gk_watcher_of(block, thread)->barriers + 1;
    if (parts & GK_RELEASES) block->released[thread / 32] = epoch;
    if (parts & GK_ACQUIRES) block->acquired[thread / 32] = epoch;
    GK_SHADOW_FENCE;
}

// Each access records itself before it looks at the others, so that of two at once, one sees the
// other. This gives the taint of what was read.
static GK_NOINLINE uint gk_watch_read(GK_WATCH, global uchar *status, uint site, uint place, uint bytes, uint kind) {
    global gk_shadow *block = (global gk_shadow *)shadow;
    if (place >= GK_LOCAL_PLACES || block->is_blind) return 0;
    global gk_watcher *own = gk_watcher_of(block, thread);
    ulong record = gk_record(own, thread, site, kind);
    uint first = place >> block->shift, end = (place + bytes) >> block->shift;
    uint words = kind == GK_ATOMIC_ACCESS ? 0 : block->cell_words;
    for (uint index = first; index < end; ++index) {
        global GK_CONTENDED ulong *cell = gk_cell(block, index);
        gk_add_record(block, own, thread, cell + GK_CELL_READS, record);
        ulong write = cell[GK_CELL_WRITE];
        if (gk_is_concurrent(block, own, thread, write)) {
            // A common write changes nothing if this thread, or a lane that it has met, made it too.
            bool may_have_made = (own->written >> index % 32 & 1) || own->whole || own->partial;
            if (!gk_field(write, GK_OF_COMMON) || !may_have_made) gk_report_race(status, block, index, thread, site, write);
        }
        for (uint word = GK_CELL_ATOMICS; word < words; ++word) {
            ulong other = cell[word];
            if (gk_is_concurrent(block, own, thread, other)) gk_report_race(status, block, index, thread, site, other);
        }
    }
    return gk_taint_of(block, first, end, site);
}

// Makes `record` a cell's last write, and gives the one before if the two race.
GK_INLINE ulong gk_replace_write(global gk_shadow *block, global gk_watcher *own, uint thread, global GK_CONTENDED ulong *word, ulong record) {
    ulong rival = 0;
    for (bool is_done = false; !is_done;) {
        ulong old = *word;
        bool is_concurrent = gk_is_concurrent(block, own, thread, old);
        bool is_equal = gk_field(old, GK_OF_HASH) == gk_field(record, GK_OF_HASH) &&
                        gk_field(old, GK_OF_EPOCH) == gk_field(record, GK_OF_EPOCH);
        ulong marked = record | gk_as_field(is_equal && (is_concurrent || gk_field(old, GK_OF_COMMON)), GK_OF_COMMON);
        rival = is_concurrent && !is_equal ? old : 0;
        is_done = GK_REPLACE_RECORD(word, old, marked);
    }
    GK_SHADOW_FENCE;
    return rival;
}

// `low` and `high` have the first 16 of the bytes that were written.
static GK_NOINLINE void gk_watch_write(GK_WATCH, global uchar *status, uint site, uint place, uint bytes, uint kind,
                                       ulong low, ulong high, uint taint) {
    global gk_shadow *block = (global gk_shadow *)shadow;
    if (place >= GK_LOCAL_PLACES || block->is_blind) return;
    global gk_watcher *own = gk_watcher_of(block, thread);
    ulong record = gk_record(own, thread, site, kind);
    uint shift = block->shift, words = kind == GK_ATOMIC_ACCESS ? GK_CELL_ATOMICS : block->cell_words;
    for (uint done = 0; done < bytes; done += 1 << shift) {
        uint index = (place + done) >> shift;
        global GK_CONTENDED ulong *cell = gk_cell(block, index);
        cell[GK_CELL_STATE] = taint ? taint : GK_CLEAN;
        ulong rival = 0;
        if (kind == GK_ATOMIC_ACCESS) {
            gk_add_record(block, own, thread, cell + GK_CELL_ATOMICS, record);
            ulong write = cell[GK_CELL_WRITE];
            if (gk_is_concurrent(block, own, thread, write)) rival = write;
        } else {
            uint value = (uint)((done & 8 ? high : low) >> done % 8 * 8) << (32 - (8 << shift));
            uint hash = (value ^ value >> 15) * 0x9e3779b1u >> 24;
            own->written |= 1u << index % 32;
            rival = gk_replace_write(block, own, thread, cell + GK_CELL_WRITE, record | gk_as_field(hash, GK_OF_HASH));
        }
        for (uint word = GK_CELL_READS; !rival && word < words; ++word) {
            ulong other = cell[word];
            if (!gk_is_concurrent(block, own, thread, other)) continue;
            // The reads before a common write were weighed when it was first made.
            bool is_harmless = kind == GK_ATOMIC_ACCESS ? gk_field(other, GK_OF_KIND) == GK_ATOMIC_ACCESS
                                                        : word < GK_CELL_ATOMICS && gk_field(cell[GK_CELL_WRITE], GK_OF_COMMON);
            if (!is_harmless) rival = other;
        }
        if (rival) gk_report_race(status, block, index, thread, site, rival);
    }
}

// An atomic that computes from what it reads leaves an unwritten cell tainted.
static GK_NOINLINE uint gk_watch_atomic(GK_WATCH, global uchar *status, uint site, uint place, uint bytes, bool replaces) {
    global gk_shadow *block = (global gk_shadow *)shadow;
    if (place >= GK_LOCAL_PLACES || block->is_blind) return 0;
    uint taint = gk_taint_of(block, place >> block->shift, (place + bytes) >> block->shift, site);
    gk_watch_write(shadow, thread, status, site, place, bytes, GK_ATOMIC_ACCESS, 0, 0, replaces ? 0 : taint);
    return taint;
}

// A local array has a taint for each granule, whose logarithm is `shift`.
GK_INLINE void gk_watch_local_write(GK_WATCH, uint place, uint bytes, uint shift, uint taint) {
    if ((place & ~(GK_LOCAL_PLACES - 1)) != GK_LOCAL_PLACES) return;
    global uint *taints = (global uint *)(gk_watcher_of((global gk_shadow *)shadow, thread) + 1);
    for (uint index = 0; index < bytes >> shift; ++index) taints[((place - GK_LOCAL_PLACES) >> shift) + index] = taint;
}

GK_INLINE uint gk_watch_local_read(GK_WATCH, uint place, uint bytes, uint shift) {
    if ((place & ~(GK_LOCAL_PLACES - 1)) != GK_LOCAL_PLACES) return 0;
    global uint *taints = (global uint *)(gk_watcher_of((global gk_shadow *)shadow, thread) + 1);
    uint taint = ~0u;
    for (uint index = 0; index < bytes >> shift; ++index) taint = min(taint, taints[((place - GK_LOCAL_PLACES) >> shift) + index]);
    return taint;
}

// The taint of a value that is made from two, and of one that has a clean part if either is clean.
GK_INLINE uint gk_either_taint(uint a, uint b) {
    return a ? a : b;
}

GK_INLINE uint gk_both_taints(uint a, uint b) {
    return b ? a : 0;
}

// A value with that taint is about to matter.
GK_INLINE void gk_watch_use(GK_WATCH, global uchar *status, uint site, uint taint) {
    global gk_shadow *block = (global gk_shadow *)shadow;
    uint index = taint & GK_TAINT_CELL;
    if (!taint) return;
    gk_report_shared(status, block, GK_PROBLEM_UNWRITTEN, index == GK_TAINT_CELL ? ~0u : index << block->shift,
                     thread, (taint >> GK_TAINT_SHIFT) - 1, thread, site);
}
