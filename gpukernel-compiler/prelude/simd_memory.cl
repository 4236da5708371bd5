// Loads and stores of vectors whose lanes are not neighbours in memory, or not all on.

#define GK_SIMD_EACH_LANE(DO, pointer, stride, data) \
    DO(pointer, stride, data, 0) DO(pointer, stride, data, 1) DO(pointer, stride, data, 2) DO(pointer, stride, data, 3) \
    DO(pointer, stride, data, 4) DO(pointer, stride, data, 5) DO(pointer, stride, data, 6) DO(pointer, stride, data, 7) \
    DO(pointer, stride, data, 8) DO(pointer, stride, data, 9) DO(pointer, stride, data, 10) DO(pointer, stride, data, 11) \
    DO(pointer, stride, data, 12) DO(pointer, stride, data, 13) DO(pointer, stride, data, 14) DO(pointer, stride, data, 15)
#define GK_SIMD_READ_LANE(pointer, stride, data, lane) data[lane] = *(gk_pointer)(pointer + lane * (long)stride);
#define GK_SIMD_WRITE_LANE(pointer, stride, data, lane) *(gk_pointer)(pointer + lane * (long)stride) = data[lane];
#define GK_SIMD_POINTER(space, T) typedef T __attribute__((may_alias, aligned(1))) gk_element; typedef space gk_element *gk_pointer;

#define GK_SIMD_LOAD_STRIDED(space, T, pointer, stride) \
    ({ GK_SIMD_POINTER(space, T) T##16 gk_read; GK_SIMD_EACH_LANE(GK_SIMD_READ_LANE, pointer, stride, gk_read) gk_read; })

#define GK_SIMD_STORE_STRIDED(space, T, pointer, stride, data) \
    { GK_SIMD_POINTER(space, T) GK_SIMD_EACH_LANE(GK_SIMD_WRITE_LANE, pointer, stride, data) }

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

#define GK_SIMD_GATHER(mover, T, where, mask) \
    ({ GK_SIMD_TRANSFER(T, where, mask) mover(&gk_transfer); *gk_data; })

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
