// Sync points and generic addresses on the hardware's own instructions. `kind` is always
// a constant, so each call folds to one case.

GK_INLINE uint gk_ptx_sync(uint kind, uint mask, uint value, uint b, uint c) {
    uint result = 0;
#define SHUFFLE(mode) \
    asm volatile("shfl.sync." mode ".b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(value), "r"(b), "r"(c), "r"(mask))
#define OF_VALUE(instruction) asm volatile(instruction " %0, %1, %2;" : "=r"(result) : "r"(value), "r"(mask))
    switch (kind) {
    case GK_SYNC_COUNT:
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; bar.red.popc.u32 %0, 0, p; }" : "=r"(result) : "r"(value) : "memory");
        break;
    case GK_SYNC_BALLOT:
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }" : "=r"(result) : "r"(value), "r"(mask));
        break;
    case GK_SYNC_ACTIVEMASK: asm volatile("activemask.b32 %0;" : "=r"(result)); break;
    case GK_SYNC_WARP: asm volatile("bar.warp.sync %0;" : : "r"(mask) : "memory"); break;
    case GK_SYNC_SHFL_IDX: SHUFFLE("idx"); break;
    case GK_SYNC_SHFL_UP: SHUFFLE("up"); break;
    case GK_SYNC_SHFL_DOWN: SHUFFLE("down"); break;
    case GK_SYNC_SHFL_BFLY: SHUFFLE("bfly"); break;
    case GK_SYNC_MATCH: OF_VALUE("match.any.sync.b32"); break;
#if GK_SM >= 80
    case GK_SYNC_REDUX_ADD: OF_VALUE("redux.sync.add.u32"); break;
    case GK_SYNC_REDUX_AND: OF_VALUE("redux.sync.and.b32"); break;
    case GK_SYNC_REDUX_OR: OF_VALUE("redux.sync.or.b32"); break;
    case GK_SYNC_REDUX_XOR: OF_VALUE("redux.sync.xor.b32"); break;
    case GK_SYNC_REDUX_MIN: OF_VALUE("redux.sync.min.s32"); break;
    case GK_SYNC_REDUX_MAX: OF_VALUE("redux.sync.max.s32"); break;
    case GK_SYNC_REDUX_UMIN: OF_VALUE("redux.sync.min.u32"); break;
    case GK_SYNC_REDUX_UMAX: OF_VALUE("redux.sync.max.u32"); break;
#else
    default: {
        uint lanes, sum = gk_neutral(kind);
        asm volatile("vote.sync.ballot.b32 %0, 1, %1;" : "=r"(lanes) : "r"(mask));
        for (c = 31; lanes; lanes ^= 1u << b) {
            b = 31 - clz(lanes);
            SHUFFLE("idx");
            sum = gk_combine(kind, sum, result);
        }
        result = sum;
    }
#endif
    }
#undef SHUFFLE
#undef OF_VALUE
    return result;
}

static inline ulong gk_shared_to_generic(ulong address) {
    asm("cvta.shared.u64 %0, %0;" : "+l"(address));
    return address;
}

static inline ulong gk_generic_to_shared(ulong address) {
    asm("cvta.to.shared.u64 %0, %0;" : "+l"(address));
    return address;
}

static inline bool gk_is_shared(ulong address) {
    uint inside;
    asm("{ .reg .pred p; isspacep.shared p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(inside) : "l"(address));
    return inside;
}

static inline bool gk_is_private(ulong address) {
    uint inside;
    asm("{ .reg .pred p; isspacep.local p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(inside) : "l"(address));
    return inside;
}

// The address of shared or private memory. Unless the pointer itself escapes, Intel's compiler takes
// a shared array for out of every integer's reach, and spreads a private one across vector lanes.
// NVIDIA's may put the array's name into the global access of a tagged pointer, which then fails
// to assemble.
#if defined(cl_intel_subgroups) || (defined(__NV_CL_C_VERSION) && !defined(GK_PTX))
#define GK_EXPOSE(pointer) ({ __typeof__(pointer) volatile escaped = pointer; (ulong)escaped; })
#elif GK_LANES
// PoCL crashes on a constant vector that holds a shared array's address.
#define GK_EXPOSE(pointer) ({ ulong gk_number = (ulong)pointer; __asm__("" : "+r"(gk_number)); gk_number; })
#else
#define GK_EXPOSE(pointer) ((ulong)pointer)
#endif
