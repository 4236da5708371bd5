// Loads and stores of vectors whose lanes are scattered in memory, or not all on.

// What a call of a mover takes. Vectors go through memory, since drivers disagree on how to pass them.
#if GK_LANES
typedef struct __attribute__((may_alias)) {
    ulong16 addresses, data;
    int16 on;
} gk_simd_transfer;
#endif

#define GK_SIMD_VARIABLES gk_simd_transfer gk_transfer

#define GK_SIMD_TRANSFER(T, where, mask) \
    typedef T##16 __attribute__((may_alias)) gk_vector; \
    private gk_vector *gk_data = (private gk_vector *)&gk_transfer.data; \
    gk_transfer.addresses = where, gk_transfer.on = as_int16(mask);

#define GK_SIMD_GATHER_BY_CALL(mover, T, where, mask) \
    ({ GK_SIMD_TRANSFER(T, where, mask) mover(&gk_transfer); *gk_data; })

// AVX-512 gathers words itself. A call takes nearly twice as long, and empties the registers.
// AMD's CPUs do not fetch ahead of a gather, whose lanes mostly move on through memory.
#if GK_SIMD_MASKS
#define GK_SIMD_GATHER_HALVES(instruction, T, where, mask) \
    (GK_SIMD_PREFETCH((where.s0 + 1024)), GK_SIMD_PREFETCH((where.s8 + 1024)), \
     (T##16)(instruction((T##8)(0), 0, as_long8(where.lo), GK_SIMD_BITS(mask), 1), instruction((T##8)(0), 0, as_long8(where.hi), GK_SIMD_BITS(mask) >> 8, 1)))
#endif

// A narrow element comes with its neighbours in the aligned words that it touches, which cannot fault.
#if GK_SIMD_MASKS
#define GK_SIMD_GATHER_NARROW(mover, T, where, mask) ({ \
    ulong16 gk_before = __builtin_elementwise_min(where & 3ul, (ulong16)(4 - sizeof(T))), gk_starts = where - gk_before; \
    __builtin_convertvector(GK_SIMD_GATHER_4(uint, gk_starts, mask) >> 8u * __builtin_convertvector(gk_before, uint16), T##16); })
#else
#define GK_SIMD_GATHER_NARROW GK_SIMD_GATHER_BY_CALL
#endif

#define GK_SIMD_GATHER_1(T, where, mask) GK_SIMD_GATHER_NARROW(gk_simd_gather_1, T, where, mask)

#define GK_SIMD_GATHER_2(T, where, mask) GK_SIMD_GATHER_NARROW(gk_simd_gather_2, T, where, mask)

#if GK_SIMD_MASKS
#define GK_SIMD_GATHER_4(T, where, mask) __builtin_astype(GK_SIMD_GATHER_HALVES(__builtin_ia32_gatherdiv16sf, float, where, mask), T##16)
#else
#define GK_SIMD_GATHER_4(T, where, mask) GK_SIMD_GATHER_BY_CALL(gk_simd_gather_4, T, where, mask)
#endif

#if GK_SIMD_MASKS
#define GK_SIMD_GATHER_8(T, where, mask) __builtin_astype(GK_SIMD_GATHER_HALVES(__builtin_ia32_gatherdiv8df, double, where, mask), T##16)
#else
#define GK_SIMD_GATHER_8(T, where, mask) GK_SIMD_GATHER_BY_CALL(gk_simd_gather_8, T, where, mask)
#endif

#define GK_SIMD_SCATTER(mover, T, where, mask, what) \
    { GK_SIMD_TRANSFER(T, where, mask) *gk_data = what; mover(&gk_transfer); }

// A lane that is off uses a spare variable, which saves a branch. Memory of any space is named as
// global: it is all one to a CPU.
#define GK_SIMD_MOVE(T, move) \
    typedef T __attribute__((may_alias, aligned(1))) gk_element; \
    ulong spare = 0; \
    transfer->addresses = __builtin_convertvector(transfer->on, long16) ? transfer->addresses : (ulong16)((ulong)&spare); \
    private gk_element *data = (private gk_element *)&transfer->data; \
    private volatile ulong *addresses = (private volatile ulong *)&transfer->addresses; \
    _Pragma("unroll") for (int lane = 0; lane < 16; ++lane) move(data[lane], *(global gk_element *)addresses[lane]);
#define GK_SIMD_IN(own, other) own = other
#define GK_SIMD_OUT(own, other) other = own

#if GK_LANES
static GK_NOINLINE void gk_simd_gather_1(private gk_simd_transfer *transfer) { GK_SIMD_MOVE(uchar, GK_SIMD_IN) }
#endif

#if GK_LANES
static GK_NOINLINE void gk_simd_gather_2(private gk_simd_transfer *transfer) { GK_SIMD_MOVE(ushort, GK_SIMD_IN) }
#endif

#if GK_LANES
static GK_NOINLINE void gk_simd_gather_4(private gk_simd_transfer *transfer) { GK_SIMD_MOVE(uint, GK_SIMD_IN) }
#endif

#if GK_LANES
static GK_NOINLINE void gk_simd_gather_8(private gk_simd_transfer *transfer) { GK_SIMD_MOVE(ulong, GK_SIMD_IN) }
#endif

#if GK_LANES
static GK_NOINLINE void gk_simd_scatter_1(private gk_simd_transfer *transfer) { GK_SIMD_MOVE(uchar, GK_SIMD_OUT) }
#endif

#if GK_LANES
static GK_NOINLINE void gk_simd_scatter_2(private gk_simd_transfer *transfer) { GK_SIMD_MOVE(ushort, GK_SIMD_OUT) }
#endif

#if GK_LANES
static GK_NOINLINE void gk_simd_scatter_4(private gk_simd_transfer *transfer) { GK_SIMD_MOVE(uint, GK_SIMD_OUT) }
#endif

#if GK_LANES
static GK_NOINLINE void gk_simd_scatter_8(private gk_simd_transfer *transfer) { GK_SIMD_MOVE(ulong, GK_SIMD_OUT) }
#endif

// Neighbours, of which only those that are on may be touched. AMD's CPUs do not fetch ahead of
// masked accesses, so those are the exception even where they exist.
#define GK_SIMD_NEIGHBOURS(space, T, pointer) \
    (*({ typedef T##16 __attribute__((may_alias, aligned(1))) gk_vector; (space gk_vector *)pointer; }))
#define GK_SIMD_LOAD_SOME(load, space, T, pointer, mask) \
    (GK_SIMD_ALL(mask) ? GK_SIMD_NEIGHBOURS(space, T, pointer) : __builtin_astype(load(T, GK_EXPOSE(pointer), mask), T##16))
#define GK_SIMD_STORE_SOME(store, space, T, pointer, mask, what) \
    if (GK_SIMD_ALL(mask)) GK_SIMD_NEIGHBOURS(space, T, pointer) = what; else store(T, GK_EXPOSE(pointer), mask, what)

#define GK_SIMD_ADDRESSES(T, address) (address + sizeof(T) * __builtin_convertvector(GK_SIMD_RAMP, ulong16))
#define GK_SIMD_LOAD_BY_CALL(gather, T, address, mask) GK_SIMD_GATHER_BY_CALL(gather, T, GK_SIMD_ADDRESSES(T, address), mask)
#define GK_SIMD_STORE_BY_CALL(scatter, T, address, mask, what) GK_SIMD_SCATTER(scatter, T, GK_SIMD_ADDRESSES(T, address), mask, what)

#if GK_SIMD_MASKS
#define GK_SIMD_LOAD_SOME_1(T, address, mask) __builtin_ia32_loaddquqi128_mask((private void *)address, (char16)(0), GK_SIMD_BITS(mask))
#define GK_SIMD_STORE_SOME_1(T, address, mask, what) __builtin_ia32_storedquqi128_mask((private void *)address, as_char16(what), GK_SIMD_BITS(mask))
#else
#define GK_SIMD_LOAD_SOME_1(T, address, mask) GK_SIMD_LOAD_BY_CALL(gk_simd_gather_1, T, address, mask)
#define GK_SIMD_STORE_SOME_1(T, address, mask, what) GK_SIMD_STORE_BY_CALL(gk_simd_scatter_1, T, address, mask, what)
#endif

#if GK_SIMD_MASKS
#define GK_SIMD_LOAD_SOME_2(T, address, mask) __builtin_ia32_loaddquhi256_mask((private void *)address, (short16)(0), GK_SIMD_BITS(mask))
#define GK_SIMD_STORE_SOME_2(T, address, mask, what) __builtin_ia32_storedquhi256_mask((private void *)address, as_short16(what), GK_SIMD_BITS(mask))
#else
#define GK_SIMD_LOAD_SOME_2(T, address, mask) GK_SIMD_LOAD_BY_CALL(gk_simd_gather_2, T, address, mask)
#define GK_SIMD_STORE_SOME_2(T, address, mask, what) GK_SIMD_STORE_BY_CALL(gk_simd_scatter_2, T, address, mask, what)
#endif

// AVX2 has masks for words, and takes them as vectors.
#if GK_SIMD_MASKS
#define GK_SIMD_LOAD_SOME_4(T, address, mask) __builtin_ia32_loaddqusi512_mask((private void *)address, (int16)(0), GK_SIMD_BITS(mask))
#define GK_SIMD_STORE_SOME_4(T, address, mask, what) __builtin_ia32_storedqusi512_mask((private void *)address, as_int16(what), GK_SIMD_BITS(mask))
#elif GK_SIMD_LEVEL == 1
#define GK_SIMD_LOAD_SOME_4(T, address, mask) ((float16)( \
    __builtin_ia32_maskloadps256((private void *)address, as_int16(mask).lo), __builtin_ia32_maskloadps256((private void *)(address + 32), as_int16(mask).hi)))
#define GK_SIMD_STORE_SOME_4(T, address, mask, what) ( \
    __builtin_ia32_maskstoreps256((private void *)address, as_int16(mask).lo, as_float16(what).lo), \
    __builtin_ia32_maskstoreps256((private void *)(address + 32), as_int16(mask).hi, as_float16(what).hi))
#else
#define GK_SIMD_LOAD_SOME_4(T, address, mask) GK_SIMD_LOAD_BY_CALL(gk_simd_gather_4, T, address, mask)
#define GK_SIMD_STORE_SOME_4(T, address, mask, what) GK_SIMD_STORE_BY_CALL(gk_simd_scatter_4, T, address, mask, what)
#endif

#if GK_SIMD_MASKS
#define GK_SIMD_LOAD_HALF(address, bits) as_double8(__builtin_ia32_loadupd512_mask((private void *)(address), (double8)(0), bits))
#define GK_SIMD_LOAD_SOME_8(T, address, mask) \
    ((double16)(GK_SIMD_LOAD_HALF(address, GK_SIMD_BITS(mask)), GK_SIMD_LOAD_HALF(address + 64, GK_SIMD_BITS(mask) >> 8)))
#define GK_SIMD_STORE_HALF(address, bits, what) __builtin_ia32_storeupd512_mask((private void *)(address), what, bits)
#define GK_SIMD_STORE_SOME_8(T, address, mask, what) \
    (GK_SIMD_STORE_HALF(address, GK_SIMD_BITS(mask), as_double16(what).lo), GK_SIMD_STORE_HALF(address + 64, GK_SIMD_BITS(mask) >> 8, as_double16(what).hi))
#elif GK_SIMD_LEVEL == 1
#define GK_SIMD_LOAD_QUARTER(address, mask, part) \
    __builtin_ia32_maskloadpd256((private void *)(address), __builtin_convertvector(as_int16(mask).part, long4))
#define GK_SIMD_LOAD_SOME_8(T, address, mask) ((double16)( \
    GK_SIMD_LOAD_QUARTER(address, mask, lo.lo), GK_SIMD_LOAD_QUARTER(address + 32, mask, lo.hi), \
    GK_SIMD_LOAD_QUARTER(address + 64, mask, hi.lo), GK_SIMD_LOAD_QUARTER(address + 96, mask, hi.hi)))
#define GK_SIMD_STORE_QUARTER(address, mask, what, part) \
    __builtin_ia32_maskstorepd256((private void *)(address), __builtin_convertvector(as_int16(mask).part, long4), as_double16(what).part)
#define GK_SIMD_STORE_SOME_8(T, address, mask, what) ( \
    GK_SIMD_STORE_QUARTER(address, mask, what, lo.lo), GK_SIMD_STORE_QUARTER(address + 32, mask, what, lo.hi), \
    GK_SIMD_STORE_QUARTER(address + 64, mask, what, hi.lo), GK_SIMD_STORE_QUARTER(address + 96, mask, what, hi.hi))
#else
#define GK_SIMD_LOAD_SOME_8(T, address, mask) GK_SIMD_LOAD_BY_CALL(gk_simd_gather_8, T, address, mask)
#define GK_SIMD_STORE_SOME_8(T, address, mask, what) GK_SIMD_STORE_BY_CALL(gk_simd_scatter_8, T, address, mask, what)
#endif
