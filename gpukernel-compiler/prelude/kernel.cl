// How a kernel sees its launch: the argument block, and the indices of its thread and block.

typedef union {
    uchar as_uchar_[GK_BLOCK_SIZE];
    ushort as_ushort_[GK_BLOCK_SIZE / 2];
    uint as_uint_[GK_BLOCK_SIZE / 4];
    ulong as_ulong_[GK_BLOCK_SIZE / 8];
} gk_argument_block;

// The value of type T at a byte offset of the argument block.
#ifdef GK_BLOCK_IN_BUFFER
#define GK_ARGUMENTS global const gk_argument_block *restrict arguments
#define GK_ARGUMENT(T, offset) (arguments->as_##T##_[(offset) / sizeof(T)])
#else
#define GK_ARGUMENTS const gk_argument_block arguments
#define GK_ARGUMENT(T, offset) (arguments.as_##T##_[(offset) / sizeof(T)])
#endif

// A pointer's byte offset into its buffer.
#ifdef GK_NO_OFFSETS
#define GK_OFFSET(at) 0
#else
#define GK_OFFSET(at) GK_ARGUMENT(ulong, at)
#endif

#ifdef GK_DISTINCT
#define GK_RESTRICT restrict
#else
#define GK_RESTRICT
#endif

#if defined(GK_WAVE) && defined(GK_BLOCK_X)
#define GK_SHAPE GK_WAVE_SHAPE __attribute__((reqd_work_group_size(GK_BLOCK_X * GK_BLOCK_Y * GK_BLOCK_Z, 1, 1)))
#elif defined(GK_WAVE)
#define GK_SHAPE GK_WAVE_SHAPE
#elif defined(GK_CPU)
#define GK_SHAPE __attribute__((reqd_work_group_size(1, 1, 1)))
#elif defined(GK_BLOCK_X) && defined(GK_TURNS)
#define GK_SHAPE __attribute__((reqd_work_group_size((GK_BLOCK_X * GK_BLOCK_Y * GK_BLOCK_Z + GK_TURNS - 1) / GK_TURNS, 1, 1)))
#elif defined(GK_BLOCK_X)
#define GK_SHAPE __attribute__((reqd_work_group_size(GK_BLOCK_X, GK_BLOCK_Y, GK_BLOCK_Z)))
#else
#define GK_SHAPE
#endif

// GK_MOST_THREADS is a constant, in whole warps.
#ifdef GK_BLOCK_X
#define gk_block_dim_x ((uint)GK_BLOCK_X)
#define gk_block_dim_y ((uint)GK_BLOCK_Y)
#define gk_block_dim_z ((uint)GK_BLOCK_Z)
#define GK_MOST_THREADS ((GK_BLOCK_X * GK_BLOCK_Y * GK_BLOCK_Z + 31) / 32 * 32)
#else
#define gk_block_dim_x GK_ARGUMENT(uint, GK_HEADER_BLOCK)
#define gk_block_dim_y GK_ARGUMENT(uint, GK_HEADER_BLOCK + 4)
#define gk_block_dim_z GK_ARGUMENT(uint, GK_HEADER_BLOCK + 8)
#define GK_MOST_THREADS GK_MAX_THREADS
#endif

#define GK_THREADS (gk_block_dim_x * gk_block_dim_y * gk_block_dim_z)

// The work-items among which a block's threads take turns.
#define GK_WORKERS ((GK_THREADS + GK_TURNS - 1) / GK_TURNS)

// The index of the first block of this enqueue.
#ifdef GK_IN_PARTS
#define GK_PART_PARAMETERS , uint4 gk_origin
#else
#define GK_PART_PARAMETERS
#endif

#define GK_GRID(axis) GK_ARGUMENT(uint, GK_HEADER_GRID + 4 * axis)

#ifdef GK_GRID_X
#define gk_grid_dim_x ((uint)GK_GRID_X)
#else
#define gk_grid_dim_x GK_GRID(0)
#endif

#define gk_grid_dim_y GK_GRID(1)
#define gk_grid_dim_z GK_GRID(2)

#ifdef GK_CPU
#define gk_block_x ((uint)(get_global_id(0) % GK_GRID(0)))
#define gk_block_y ((uint)(get_global_id(0) / GK_GRID(0) % GK_GRID(1)))
#define gk_block_z ((uint)(get_global_id(0) / GK_GRID(0) / GK_GRID(1)))
#elif defined(GK_IN_PARTS)
#define gk_block_x (gk_origin.x + (uint)get_group_id(0))
#define gk_block_y (gk_origin.y + (uint)get_group_id(1))
#define gk_block_z (gk_origin.z + (uint)get_group_id(2))
#else
#define gk_block_x ((uint)get_group_id(0))
#define gk_block_y ((uint)get_group_id(1))
#define gk_block_z ((uint)get_group_id(2))
#endif

// NVIDIA's compiler does not work out an index's range from the required work-group size.
#if defined(GK_PTX) && defined(GK_BLOCK_X) && __clang_major__ >= 4
#define GK_LOCAL_ID(axis, size) ({ uint gk_id = get_local_id(axis); __builtin_assume(gk_id < size); gk_id; })
#else
#define GK_LOCAL_ID(axis, size) ((uint)get_local_id(axis))
#endif

// A wave program's work-group has one dimension. Compilers do not find a thread's range alone, and
// not all that go through SPIR-V take an assumption.
#if defined(GK_WAVE) && (defined(GK_WAVE_AMD) || defined(GK_WAVE_PTX)) && __clang_major__ >= 4
#define GK_WAVE_THREAD ({ uint gk_id = gk_wave_thread; __builtin_assume(gk_id < GK_MOST_THREADS); gk_id; })
#else
#define GK_WAVE_THREAD (gk_wave_thread < GK_MOST_THREADS ? gk_wave_thread : GK_MOST_THREADS - 1)
#endif

// Most blocks are one row or one plane, which saves divisions.
#if defined(GK_WAVE) || defined(GK_TURNS)
#ifdef GK_WAVE
#define gk_thread GK_WAVE_THREAD
#define gk_lane gk_wave_lane
#else
#define gk_thread (gk_turn * GK_WORKERS + (uint)get_local_id(0))
#define gk_lane (gk_thread % 32)
#endif
#define gk_thread_x (gk_block_dim_y * gk_block_dim_z == 1 ? gk_thread : gk_thread % gk_block_dim_x)
#define gk_thread_y (gk_block_dim_y == 1 ? 0 : \
    gk_block_dim_z == 1 ? gk_thread / gk_block_dim_x : gk_thread / gk_block_dim_x % gk_block_dim_y)
#define gk_thread_z (gk_block_dim_z == 1 ? 0 : gk_thread / (gk_block_dim_x * gk_block_dim_y))
#else
#define gk_thread ((gk_thread_z * gk_block_dim_y + gk_thread_y) * gk_block_dim_x + gk_thread_x)
#define gk_lane (gk_thread % 32)
#define gk_thread_x GK_LOCAL_ID(0, gk_block_dim_x)
#define gk_thread_y GK_LOCAL_ID(1, gk_block_dim_y)
#define gk_thread_z GK_LOCAL_ID(2, gk_block_dim_z)
#endif

// Starts a kernel that has no barrier. PoCL 7 puts barriers of its own into loops that all
// work-items run, and then drops parts of some. After this it cannot tell that they all do.
// Under `cpu` the runtime has PoCL run its code for any size of work-group, which is as good as that
// for one work-item only if the loops over work-items are known to run once.
#if defined(POCL_DEVICE_ADDRESS_BITS) && defined(GK_CPU)
#define GK_ALONE(axis) __builtin_assume(get_local_size(axis) == 1), __builtin_assume(get_local_id(axis) == 0)
#define GK_WITHOUT_BARRIERS GK_ALONE(0), GK_ALONE(1), GK_ALONE(2); if (get_global_id(0) == (size_t)-1) return
#elif defined(POCL_DEVICE_ADDRESS_BITS)
#define GK_WITHOUT_BARRIERS if (get_global_id(0) == (size_t)-1) return
#else
#define GK_WITHOUT_BARRIERS
#endif

// This block's part of a scratch buffer that has `bytes` for each thread.
#define GK_OWN_SCRATCH(buffer, bytes) \
    (buffer + (get_global_id(0) - get_global_offset(0)) * (bytes) * \
                  ((gk_block_dim_x * gk_block_dim_y * gk_block_dim_z + 31) / 32 * 32))

// A single row of known length runs faster unrolled whole, which the hint would prevent. A short row
// would be left to the scalar remainder of a loop that takes several vectors at once.
#if defined(__clang__) && GK_BLOCK_Y * GK_BLOCK_Z > 1 && GK_BLOCK_X < 32
#define GK_INDEPENDENT _Pragma("clang loop vectorize(assume_safety) interleave_count(1)")
#elif defined(__clang__) && GK_BLOCK_Y * GK_BLOCK_Z != 1
#define GK_INDEPENDENT _Pragma("clang loop vectorize(assume_safety) interleave_count(4)")
#else
#define GK_INDEPENDENT
#endif

#ifdef __clang__
#define GK_COMPACT _Pragma("clang loop vectorize(disable) unroll(disable)")
#else
#define GK_COMPACT
#endif

#ifdef __clang__
#define GK_ROW_LOOP _Pragma("clang loop vectorize(enable) interleave(disable) unroll(disable)")
#else
#define GK_ROW_LOOP
#endif

// Few launches run these, and the driver would spend most of a kernel's first build on them.
#if GK_LANES && !defined(GK_BLOCK_X)
#define GK_SPARE GK_COMPACT
#define GK_INDEPENDENT_SPARE GK_COMPACT
#else
#define GK_SPARE
#define GK_INDEPENDENT_SPARE GK_INDEPENDENT
#endif

#define GK_INLINE static inline __attribute__((always_inline))

// Not static: the address of a kernel's shared array could then be propagated into the function,
// where PoCL does not look for it.
#define GK_NOINLINE __attribute__((noinline))

// A function that is too large to copy into each caller. A CPU driver would take minutes over the
// copies. A GPU's compiler knows best what a call costs there, unless the source says.
#if defined(GK_CPU) || defined(POCL_DEVICE_ADDRESS_BITS) || defined(__x86_64__) || defined(__aarch64__)
#define GK_CALLED GK_NOINLINE
#define GK_FORCEINLINE GK_NOINLINE
#else
#define GK_CALLED static
#define GK_FORCEINLINE GK_INLINE
#endif
