//! A compiled source: its kernels, their argument layouts and their OpenCL C.
//!
//! The names of fields and variants, here and in the types that these hold, are part of the format.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Location};
use crate::signature::{Signature, TypeId, Types};
use crate::text::{Compressed, Text};
use crate::texture;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Artifact {
    pub types: Types,
    pub kernels: Vec<Kernel>,
    pub variables: Vec<Variable>,
    /// The selected kernels that could not be translated.
    pub refused: Vec<Refusal>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    pub signature: Signature,
    pub reason: Diagnostic,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kernel {
    pub signature: Signature,
    pub layout: Layout,
    /// The most threads a block may have, from `__launch_bounds__`.
    pub max_threads: Option<u32>,
    /// Of those with one target, the first that fits a launch is preferred.
    pub programs: Vec<Program>,
    /// Why the kernel has only an [`Target::Nvidia`] program, if so.
    pub nvidia_only: Option<Diagnostic>,
    /// The places that a fault report can name, by index.
    pub sites: Vec<Site>,
    /// It is known not to call `printf`, so its status buffer needs no log.
    #[serde(default)]
    pub never_prints: bool,
    /// For each source file, the lines that are known to use `double`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub double_lines: BTreeMap<String, BTreeSet<u32>>,
}

/// Where a launch's values go in the argument block: one run of bytes that starts with
/// [`convention::header`](crate::convention::header) and holds each parameter as C++ lays it out,
/// except that a pointer's 8 bytes hold its byte offset into its buffer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// A multiple of 8.
    pub size: u32,
    /// The offset of each parameter.
    pub params: Vec<u32>,
    /// Every pointer among the parameters, at any depth, by ascending offset. Those of textures follow.
    pub pointers: Vec<PointerSlot>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub textures: Vec<texture::Slot>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub texture_table: Option<texture::Table>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PointerSlot {
    pub offset: u32,
    /// The way to it from the parameter list, such as `job.inputs[1].data`.
    pub path: String,
    pub access: Access,
    /// In checked mode, where the block takes the view's length in bytes, as a `u64`.
    pub length_offset: Option<u32>,
    /// Likewise, where it takes how many bytes before the pointer may be reached too, as an `i64`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before_offset: Option<u32>,
    /// It is known only to be loaded and stored through. A driver's compiler takes a pointer whose
    /// buffer is null for null itself, so only such a one can be a null buffer plus an address.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub only_followed: bool,
}

/// What a kernel may do with a pointer or a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Access {
    /// The kernel never looks at it, so it needs no value.
    Unused,
    Read,
    Write,
}

/// The devices and the launch shape that a program is written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Target {
    /// `native` on NVIDIA's driver, with inline PTX. A block is a work-group.
    Nvidia,
    /// What older artifacts have in place of `Wave`. It is launched likewise, but only where
    /// sub-groups are 32 wide, and only for blocks whose `x` is a multiple of 32.
    SubGroup,
    /// `portable`. A block is a work-group.
    Portable,
    /// Stands in for `Portable` on CPU devices, because PoCL gets conditional barriers wrong, and
    /// anywhere if threads must take turns and that program's cannot. Most kernels have none.
    PortableOnCpu,
    /// `cpu`. A block is one work-item in a work-group of its own, and its global id in dimension
    /// 0 is the block's linear index.
    Cpu,
    /// `native` on other GPUs, over the primitives of [`wave`](crate::wave). A block has a multiple
    /// of 32 threads, and is a work-group of the shape (threads, 1, 1). A kernel without warp
    /// operations has none, and runs as `Portable`.
    Wave,
}

/// A whole OpenCL C 1.2 program. The runtime puts the definitions of
/// [`convention::define`](crate::convention::define) before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Program {
    pub target: Target,
    #[serde(skip)]
    pub source: Text,
    /// The name of the `kernel` function.
    pub entry: String,
    /// The parameters of that function, in order.
    pub args: Vec<DriverArg>,
    pub needs: Needs,
    #[serde(default)]
    pub looks_at: Optional,
    /// Bytes of statically sized `local` memory.
    pub shared_bytes: u32,
    /// Bytes of `private` arrays that each CUDA thread takes from the driver's stack.
    pub private_bytes: u32,
    /// It is known to run its threads under `portable`'s scheduler.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_scheduled: bool,
}

/// What a program asks of a device and of the way it is launched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Needs {
    /// It uses `double`, which takes fp64 unless it looks at [`Optional::soft_double`].
    pub fp64: bool,
    pub atomics64: bool,
    /// It follows pointers that it reads from device memory, so any `SvmBuffer` may be reached.
    pub indirect_access: bool,
    /// It calls `barrier()`.
    pub barriers: bool,
    /// It is the user's own OpenCL C, which gets neither our build options nor our specialisations.
    pub verbatim: bool,
    /// It is only for blocks whose `x` is a multiple of 32. A later program of the same target
    /// serves the others.
    pub whole_rows: bool,
    /// In a grid of several blocks, it may depend on a fence that reaches the whole device.
    pub device_fence: bool,
    /// Its target is [`Target::Wave`].
    pub waves: bool,
    /// It takes [`DriverArg::Frames`].
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub phases: bool,
    /// It takes [`DriverArg::Heap`].
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub heap: bool,
    /// It uses a texture or a surface.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub textures: bool,
    /// It takes [`DriverArg::Shadow`].
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub shadow: bool,
}

impl Needs {
    /// Each need, by its name among an artifact's requirements. A release refuses an artifact with
    /// a requirement that is not here, so whatever an older one would misread gets a need.
    pub(crate) fn named(self) -> [(&'static str, bool); 12] {
        let Self {
            fp64,
            atomics64,
            indirect_access,
            barriers,
            verbatim,
            whole_rows,
            device_fence,
            waves,
            phases,
            heap,
            textures,
            shadow,
        } = self;
        [
            ("fp64", fp64),
            ("atomics64", atomics64),
            ("indirect-access", indirect_access),
            ("barriers", barriers),
            ("verbatim", verbatim),
            ("whole-rows", whole_rows),
            ("device-fence", device_fence),
            ("waves", waves),
            ("phases", phases),
            ("heap", heap),
            ("textures", textures),
            ("shadow", shadow),
        ]
    }
}

/// Which optional definitions of [`convention::define`](crate::convention::define) a program looks
/// at. The others would only multiply its builds, or change its launch behind its back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Optional {
    pub block_dim: bool,
    pub grid_x: bool,
    pub no_offsets: bool,
    pub distinct: bool,
    pub fixed: bool,
    pub scoped_fences: bool,
    pub cached_volatile: bool,
    pub faulty_fma: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub soft_double: bool,
    pub turns: bool,
    pub in_parts: bool,
    pub shared_in_buffer: bool,
    /// A bit for each of [`Program::args`] that is a variable whose contents it may be told.
    #[serde(skip_serializing_if = "is_zero")]
    pub constants: u64,
}

fn is_zero(bits: &u64) -> bool {
    *bits == 0
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DriverArg {
    /// The argument block by value, or in a buffer under `GK_BLOCK_IN_BUFFER`.
    Block,
    /// The buffer of this element of [`Layout::pointers`]; null for a null pointer.
    Pointer(u32),
    /// The buffer of this element of [`Artifact::variables`].
    Variable(u32, Access),
    /// The stream's status buffer: see [`convention::status`](crate::convention::status).
    Status,
    /// `local` memory of the launch's dynamic shared size.
    DynamicShared,
    /// `local` memory whose size in bytes is the `u64` at this offset of the argument block.
    LocalParam(u32),
    /// `local` memory for the lowering's own use: `fixed + per_thread * threads` bytes, with the
    /// threads of a block rounded up to a multiple of 32.
    Exchange { fixed: u32, per_thread: u32 },
    /// A buffer with `per_thread * threads` bytes, threads rounded likewise, for each work-item of
    /// one enqueue. A large grid is enqueued in parts, each with a global offset.
    Scratch { per_thread: u32 },
    /// Where threads wait between the phases of a kernel that synchronises its grid: see
    /// [`convention::frames`](crate::convention::frames). The grid is enqueued once for each.
    Frames(Frames),
    /// The `u32` number of the phase, from 1.
    Phase,
    /// The device's heap: see [`convention::heap`](crate::convention::heap). A program that only
    /// checks accesses against it gets null while there is none.
    Heap { allocates: bool },
    /// Where checked mode records the accesses to shared memory. Each block of one enqueue takes
    /// `fixed + per_thread * threads + per_dynamic_byte * bytes` bytes, with its threads rounded up
    /// to a multiple of 32 and its dynamic shared memory to one of 16. The program clears them.
    Shadow { fixed: u32, per_thread: u32, per_dynamic_byte: u32 },
}

/// A block takes `per_block + per_thread * threads` bytes, with the threads rounded up to a multiple
/// of 32, and then those of its dynamic shared memory, rounded up to a multiple of 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frames {
    pub per_block: u32,
    pub per_thread: u32,
    /// `None` if the kernel synchronises in a loop.
    pub most_phases: Option<u32>,
}

/// A `__device__` or `__constant__` variable, or constant data. Each has a buffer of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub symbol: String,
    /// The qualified C++ name and the type, when the host may read and write it.
    pub declared: Option<(String, TypeId)>,
    pub size: u64,
    /// The leading bytes of the initial value; the rest is zero.
    pub initial: Compressed,
    pub relocations: Vec<Relocation>,
    /// It is known to be `__constant__`, so only the host writes it.
    #[serde(default)]
    pub constant: bool,
    /// It is `__managed__`: the host half of its file has a copy that the host uses as it likes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub managed: bool,
}

/// Before the first use, the device address of variable `target` is added to the `u64` at `offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Relocation {
    pub offset: u64,
    pub target: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Site {
    pub kind: SiteKind,
    pub location: Option<Location>,
    /// In checked mode, the calls that lead there, innermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub callers: Vec<Location>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum SiteKind {
    /// A failed `assert` of this expression.
    Assert(String),
    Trap,
    /// Recursion went deeper than this.
    StackOverflow(u32),
    /// A call through a pointer that is no function of the right type.
    BadCall,
    /// A sync point, such as `__syncthreads`. As a fault, no thread of the block can go on.
    Wait(String),
    /// Checked mode found fault with an access; the report's `PROBLEM` and `OBJECT` words say more.
    Access {
        write: bool,
        bytes: u32,
    },
    DivisionByZero,
    /// This function of a texture or a surface failed. The report's `PROBLEM` says how, its `OBJECT`
    /// what the object [fits](texture::fits), and its `OFFSET` what was wanted, or else the `x`.
    Texture(String),
    /// Not a fault, but a shared or local array or a variable that `OBJECT` names.
    Object(String),
    /// `free` of what is no block of the heap.
    BadFree,
    /// Not a fault, but a shared array. It has the places from `start` up to the next such array's.
    Shared {
        name: String,
        start: u32,
    },
    /// Not a fault, but where a value from shared memory may come to matter.
    Use,
}
