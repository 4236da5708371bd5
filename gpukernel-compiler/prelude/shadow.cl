// Checked mode's records of a block's shared memory, and the order that they put two accesses in.
// They lie in a buffer: a `gk_shadow`, a `gk_watcher` for each thread, and then a cell for each
// granule of shared memory. watch.cl has what kernels call.

// Moves to this block's part.
#define GK_FIND_SHADOW(name, fixed, per_thread, per_dynamic_byte) \
    name += GK_GROUP_IN_PART * (fixed + per_thread * ((GK_THREADS + 31) / 32 * 32) + \
                                per_dynamic_byte * ((GK_ARGUMENT(uint, GK_HEADER_DYNAMIC_BYTES) + 15) / 16 * 16))

// Under `cpu`, no two threads of a block run at once.
#ifdef GK_CPU
#define GK_CONTENDED
#define GK_SHADOW_FENCE
#else
#define GK_CONTENDED volatile
#define GK_SHADOW_FENCE mem_fence(CLK_GLOBAL_MEM_FENCE)
#endif

typedef struct {
    // Where the cells start, a cell's words, and the logarithm of its granule.
    uint cells, cell_words, shift;
    uint per_thread, token, block[3], columns, rows;
    // The block has done something whose effect is not known, and is watched no further.
    GK_CONTENDED uint is_blind;
    // The fault report describes an unwritten read of this block.
    GK_CONTENDED uint has_report;
    // For each warp, the last stretch in which a lane has met others under several masks.
    GK_CONTENDED uint mixed[32];
    // For each warp, the last epochs in which it may have signalled another, and seen a signal.
    GK_CONTENDED uint released[32], acquired[32];
} gk_shadow;

// A thread's clock counts the block's barriers, the meetings of its whole warp since the last of
// those, and the meetings of some lanes since the last of either. The taints of its local arrays follow.
typedef struct {
    uint barriers, whole, partial;
    // Of the last partial meeting.
    uint mask;
    // Bit i is set if it has written a cell whose number is i modulo 32 since the last barrier.
    uint written, unused;
    // The taints that it offers to shuffles, each below its clock.
    GK_CONTENDED ulong offered[2];
} gk_watcher;

// The words of a cell. Its state is 0 until it is written, and then GK_CLEAN or the value's taint.
// Two reads are enough to race with any write that one of them all would, and so are two atomics.
#define GK_CELL_STATE 0
#define GK_CELL_WRITE 1
#define GK_CELL_READS 2
#define GK_CELL_ATOMICS 4
#define GK_CLEAN 1

// The fields of an access's record, as their first bit and their width. A number that is too large
// becomes the largest. An epoch is 1 plus a count of barriers. A write is common if several
// threads have made it with one value, as far as a hash tells.
#define GK_OF_THREAD 0, 10
#define GK_OF_KIND 10, 2
#define GK_OF_COMMON 12, 1
#define GK_OF_SITE 13, 14
#define GK_OF_HASH 27, 8
#define GK_OF_PARTIAL 35, 4
#define GK_OF_WHOLE 39, 9
#define GK_OF_EPOCH 48, 16

// A taint is 0, or tells the unwritten read that a value came from: 1 plus its site, above its cell.
#define GK_TAINT_SHIFT 18
#define GK_TAINT_CELL ((1u << GK_TAINT_SHIFT) - 1)
#define GK_NO_SITE ((1u << 14) - 1)

GK_INLINE uint gk_field(ulong record, uint first, uint bits) {
    return (uint)(record >> first) & ((1u << bits) - 1);
}

GK_INLINE ulong gk_as_field(uint value, uint first, uint bits) {
    uint most = (1u << bits) - 1;
    return (ulong)(value < most ? value : most) << first;
}

GK_INLINE global gk_watcher *gk_watcher_of(global gk_shadow *block, uint thread) {
    return (global gk_watcher *)((global uchar *)block + GK_SHADOW_HEADER_BYTES + thread * block->per_thread);
}

GK_INLINE global GK_CONTENDED ulong *gk_cell(global gk_shadow *block, uint index) {
    return (global ulong *)((global uchar *)block + block->cells) + index * block->cell_words;
}

// Names the time between two meetings of a whole warp.
GK_INLINE uint gk_stretch(global gk_watcher *own) {
    return (own->barriers << 16) + own->whole + 1;
}

GK_INLINE ulong gk_record(global gk_watcher *own, uint thread, uint site, uint kind) {
    return gk_as_field(thread, GK_OF_THREAD) | gk_as_field(kind, GK_OF_KIND) | gk_as_field(site, GK_OF_SITE) |
           gk_as_field(own->partial, GK_OF_PARTIAL) | gk_as_field(own->whole, GK_OF_WHOLE) |
           gk_as_field(own->barriers + 1, GK_OF_EPOCH);
}

// Whether anything within an epoch may put another thread's access before what `thread` does now.
// In doubt it does.
static GK_NOINLINE bool gk_may_follow(global gk_shadow *block, global gk_watcher *own, uint thread, ulong record) {
    uint other = gk_field(record, GK_OF_THREAD), ours = thread / 32, theirs = other / 32, epoch = own->barriers + 1;
    if (ours == theirs) {
        if (gk_field(record, GK_OF_WHOLE) != own->whole || gk_field(record, GK_OF_KIND) == GK_VOLATILE_ACCESS) return true;
        if (own->partial && block->mixed[ours] == gk_stretch(own)) return true;
        if (own->partial && (own->mask >> other % 32 & 1) &&
            (gk_field(record, GK_OF_PARTIAL) < own->partial || gk_watcher_of(block, other)->mask != own->mask)) return true;
    }
    return (block->released[theirs] == epoch && block->acquired[ours] == epoch) ||
           (block->released[ours] == epoch && block->acquired[theirs] == epoch);
}

// Whether nothing orders a recorded access with what `thread` does now.
GK_INLINE bool gk_is_concurrent(global gk_shadow *block, global gk_watcher *own, uint thread, ulong record) {
    return gk_field(record, GK_OF_EPOCH) == own->barriers + 1 && gk_field(record, GK_OF_THREAD) != thread &&
           !gk_may_follow(block, own, thread, record);
}

// Replaces a record, unless another thread has just done so. Without 64-bit atomics, two warps that
// run at once may both succeed, and one's record is lost.
#if defined(GK_CPU)
#define GK_REPLACE_RECORD(word, old, record) (*(word) = record, true)
#elif defined(cl_khr_int64_base_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define GK_REPLACE_RECORD(word, old, record) (atom_cmpxchg(word, old, record) == old)
#else
#define GK_REPLACE_RECORD(word, old, record) (*(word) == old && (*(word) = record, GK_SHADOW_FENCE, *(word) == record))
#endif

// Adds an access to a pair of records, which are of two warps if possible, and else of two threads.
GK_INLINE void gk_add_record(global gk_shadow *block, global gk_watcher *own, uint thread, global GK_CONTENDED ulong *pair, ulong record) {
    for (bool is_done = false; !is_done;) {
        ulong first = pair[0], second = pair[1];
        uint which = gk_is_concurrent(block, own, thread, first);
        ulong old = which ? second : first;
        is_done = (which && gk_field(first, GK_OF_THREAD) / 32 != gk_field(second, GK_OF_THREAD) / 32 &&
                   gk_is_concurrent(block, own, thread, second)) ||
                  old == record || GK_REPLACE_RECORD(pair + which, old, record);
    }
    GK_SHADOW_FENCE;
}

static inline void gk_put_thread(global gk_shadow *block, global uint *to, uint thread) {
    to[0] = thread % block->columns;
    to[1] = thread / block->columns % block->rows;
    to[2] = thread / block->columns / block->rows;
}

// A missing barrier shows as an unwritten read if the reader runs first. So a race replaces such a
// report of its own block, and the fault does not depend on the order of the threads.
static GK_NOINLINE void gk_report_shared(global uchar *status, global gk_shadow *block, uint problem, uint place,
                                         uint thread, uint site, uint other_thread, uint other_site) {
    global uint *report = (global uint *)status;
    bool replaces = problem == GK_PROBLEM_RACE && block->has_report && atomic_xchg(&block->has_report, 0);
    if (!replaces && (*(volatile global uint *)(report + GK_STATUS_CLAIMED) ||
                      !gk_fault(status, block->token, block->block[0], block->block[1], block->block[2], 0, 0, 0, site))) return;
    report[GK_STATUS_SITE] = site;
    report[GK_STATUS_PROBLEM] = problem;
    report[GK_STATUS_OFFSET] = place;
    report[GK_STATUS_OTHER_SITE] = other_site;
    gk_put_thread(block, report + GK_STATUS_THREAD, thread);
    gk_put_thread(block, report + GK_STATUS_OTHER_THREAD, other_thread);
    GK_SHADOW_FENCE;
    if (problem == GK_PROBLEM_UNWRITTEN) block->has_report = 1;
}

GK_INLINE void gk_report_race(global uchar *status, global gk_shadow *block, uint index, uint thread, uint site, ulong other) {
    uint other_site = gk_field(other, GK_OF_SITE);
    gk_report_shared(status, block, GK_PROBLEM_RACE, index << block->shift, thread, site,
                     gk_field(other, GK_OF_THREAD), other_site == GK_NO_SITE ? ~0u : other_site);
}

// The taint that a read gets from the cells `first` up to `end`. One clean cell is enough for none,
// since the others may be padding, or the lanes of a vector that are not needed.
GK_INLINE uint gk_taint_of(global gk_shadow *block, uint first, uint end, uint site) {
    for (uint index = first; index < end; ++index) {
        if (gk_cell(block, index)[GK_CELL_STATE] == GK_CLEAN) return 0;
    }
    uint state = (uint)gk_cell(block, first)[GK_CELL_STATE];
    if (state) return state == GK_CLEAN ? 0 : state;
    return site < GK_NO_SITE ? (site + 1) << GK_TAINT_SHIFT | min(first, GK_TAINT_CELL) : 0;
}
