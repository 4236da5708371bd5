//! What generated code and the runtime agree on. All of it is part of the artifact format.

/// Byte offsets of the `u32` values that start every argument block.
pub mod header {
    /// The grid's x, y and z.
    pub const GRID: u32 = 0;
    /// The block's x, y and z.
    pub const BLOCK: u32 = 12;
    /// The runtime's number for this kernel, which comes back in a fault report.
    pub const TOKEN: u32 = 24;
    pub const DYNAMIC_SHARED_BYTES: u32 = 28;
    pub const SIZE: u32 = 32;
}

/// Indices of the `u32` words that start a status buffer. The runtime zeroes them, apart from
/// `LOG_CAPACITY`, before the first use and after each report.
pub mod status {
    /// Set by the first thread to fault, which alone fills in the report.
    pub const CLAIMED: usize = 0;
    pub const TOKEN: usize = 1;
    /// An index into [`Kernel::sites`](crate::Kernel::sites).
    pub const SITE: usize = 2;
    /// `blockIdx`, in three words.
    pub const BLOCK: usize = 3;
    /// `threadIdx`, in three words.
    pub const THREAD: usize = 6;
    /// For a refused access, one of [`problem`](super::problem).
    pub const PROBLEM: usize = 9;
    /// For a refused access: 0 if the object is unknown, `1 + i` for pointer slot `i`, or
    /// `OBJECT_SITE + i` for the object that site `i` names.
    pub const OBJECT: usize = 10;
    pub const OBJECT_SITE: u32 = 1 << 31;
    /// For a race, the site of the other access. For an unwritten read, that of its value's use.
    pub const OTHER_SITE: usize = 11;
    /// For a refused access, its signed byte offset into the object, in two words, low first. For a
    /// race or an unwritten read, one word: the place among the kernel's
    /// [shared arrays](crate::SiteKind::Shared), or all ones if that is not known.
    pub const OFFSET: usize = 12;
    /// For a refused access, the object's length in bytes, likewise.
    pub const LENGTH: usize = 14;
    /// For a deadlock, `1 + site` of each distinct place where threads wait; then zeros.
    pub const WAITING: std::ops::Range<usize> = 16..32;
    /// How many bytes of `printf` records threads have reserved.
    pub const LOG_USED: usize = 32;
    pub const LOG_CAPACITY: usize = 33;
    /// How many `printf` calls found no room.
    pub const LOG_LOST: usize = 34;
    /// For a race, the other access's `threadIdx`, in three words.
    pub const OTHER_THREAD: usize = 35;
    /// Where the `printf` records start. A record is its size in bytes, a multiple of 4, as one
    /// word, and then the format string with each argument's bytes after the character that takes
    /// it: 4 or 8 for a number, and the text with its terminator for `%s`. Size 0 ends the log.
    pub const LOG: usize = 64;
}

/// What is wrong with an access.
pub mod problem {
    pub const OUT_OF_BOUNDS: u32 = 0;
    pub const NULL: u32 = 1;
    pub const MISALIGNED: u32 = 2;
    /// It is in the device's heap, and outside every block that is in use.
    pub const NOT_ALLOCATED: u32 = 3;
    /// A handle stands for nothing that the function can use.
    pub const MISFIT: u32 = 4;
    /// Nothing orders it with another thread's access to the same shared memory.
    pub const RACE: u32 = 5;
    /// It read shared memory that no thread had written, and the value was used.
    pub const UNWRITTEN: u32 = 6;
}

/// The layout of [`DriverArg::Frames`](crate::DriverArg::Frames).
pub mod frames {
    /// The `u32` at this offset starts as zero, and is the number of the last phase that left
    /// threads waiting for another.
    pub const UNFINISHED: usize = 0;
    /// Where the first block's part starts.
    pub const HEADER: u32 = 128;
}

/// The layout of [`DriverArg::Heap`](crate::DriverArg::Heap), which the kernels of every release
/// share: indices of `u32` words. The runtime writes the sizes and zeroes all else before the data.
pub mod heap {
    /// The unit in which the data is handed out, in bytes.
    pub const GRANULE: u32 = 16;
    pub const MOST_GRANULES: u32 = 1 << 30;
    /// The size of the whole buffer, in two words, low first.
    pub const BYTES: usize = 0;
    pub const GRANULES: usize = 2;
    /// The byte offset of the first granule.
    pub const DATA: usize = 3;
    /// How many granules threads have, or are looking for.
    pub const USED: usize = 4;
    /// From here on, each 32 granules have `MAP_WORDS` words with a bit for each: whether it is
    /// taken, the first of its block, the last, and checked mode's guard. A guard follows a block's
    /// data, and starts with the `u32` number of bytes that the data falls short of it.
    pub const MAP: usize = 8;
    pub const MAP_WORDS: usize = 4;
}

/// The macros that the runtime may define before a program. A program is right with none of the
/// optional ones.
pub mod define {
    /// Required when [`DriverArg::Block`](crate::DriverArg::Block) is passed as a buffer.
    pub const BLOCK_IN_BUFFER: &str = "GK_BLOCK_IN_BUFFER";
    /// Required for [`Target::Nvidia`](crate::Target::Nvidia): the compute capability, such as 90.
    /// Optional for other programs on a driver that takes inline PTX.
    pub const SM: &str = "GK_SM";
    /// Required when the device cannot build with `-cl-fp32-correctly-rounded-divide-sqrt`.
    pub const INEXACT_DIVIDE: &str = "GK_INEXACT_DIVIDE";
    /// Required when a fence across the device takes OpenCL C 2.0's `atomic_work_item_fence`. The
    /// program is then built as OpenCL C 2.0 or 3.0.
    pub const SCOPED_FENCES: &str = "GK_SCOPED_FENCES";
    /// Required when a volatile access to global memory may stop at a compute unit's own cache.
    pub const CACHED_VOLATILE: &str = "GK_CACHED_VOLATILE";
    /// Required when the driver's `fma` on floats is a faulty emulation.
    pub const FAULTY_FMA: &str = "GK_FAULTY_FMA";
    /// Required when the driver simplifies arithmetic on a constant zero as if it were on integers.
    pub const HIDDEN_ZEROS: &str = "GK_HIDDEN_ZEROS";
    /// Required when the device has no fp64, for a program that looks at it: `double` in software.
    pub const SOFT_DOUBLE: &str = "GK_SOFT_DOUBLE";
    /// Optional: the device has no fma, so a product and a sum that were written apart stay apart.
    pub const SLOW_FMA: &str = "GK_SLOW_FMA";
    /// Required when the driver's `tgamma` and `lgamma` on floats are out of CUDA's bounds.
    pub const FAULTY_GAMMA: &str = "GK_FAULTY_GAMMA";
    /// Optional, all three or none: the block's x, y and z.
    pub const BLOCK_DIM: [&str; 3] = ["GK_BLOCK_X", "GK_BLOCK_Y", "GK_BLOCK_Z"];
    /// Optional: the grid's x.
    pub const GRID_X: &str = "GK_GRID_X";
    /// Optional: every pointer among the parameters is at the start of its buffer.
    pub const NO_OFFSETS: &str = "GK_NO_OFFSETS";
    /// Optional: no buffer that the kernel writes is behind a second pointer slot that it uses.
    pub const DISTINCT: &str = "GK_DISTINCT";
    /// Optional, followed by a scalar parameter's decimal offset in the argument block: the
    /// parameter's bits as a `ulong` literal. The settings of a texture's slot count as parameters.
    /// For an integer inside a struct, it is an expression for any aligned word that starts there.
    pub const FIXED_PREFIX: &str = "GK_FIXED_";
    /// Optional, followed by the decimal index of an argument that is a variable: all that it holds,
    /// as a list of `uint` literals. The argument is passed as ever.
    pub const CONSTANT_PREFIX: &str = "GK_CONSTANT_";
    /// Optional: how many threads each work-item runs. The work-group is then one row, of the
    /// block's threads over that number, rounded up.
    pub const TURNS: &str = "GK_TURNS";
    /// Optional: an enqueue is a part of the grid. One more argument follows the program's own, a
    /// `uint4` with the index of the part's first block.
    pub const IN_PARTS: &str = "GK_IN_PARTS";
    /// Optional: shared memory lies in a buffer, and each `local` argument is a null buffer. Two
    /// more arguments come last: the buffer, and a `uint4` with the bytes for each work-group of an
    /// enqueue and the offsets in them of the exchange area and the dynamic memory. The static
    /// arrays are at 0. Those three numbers are multiples of [`SHARED_ALIGN`](super::SHARED_ALIGN),
    /// and the buffer has that much to spare.
    pub const SHARED_IN_BUFFER: &str = "GK_SHARED_IN_BUFFER";
}

/// The alignment of shared memory that lies in a buffer.
pub const SHARED_ALIGN: u32 = 1024;

/// The largest variable whose contents a program may be told.
pub const MOST_CONSTANT_BYTES: u64 = 16 << 10;

/// The most threads in a block.
pub const MAX_THREADS: u32 = 1024;
