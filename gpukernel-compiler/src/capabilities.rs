//! What each target can do. Passes and the emitter ask this, and never which target it is.
//!
//! A new target is a row of [`TARGETS`], and a spelling of its primitives in the prelude.

use gpukernel_abi::Target;

#[derive(Clone, Copy)]
pub struct Capabilities {
    /// What the artifact calls the program.
    pub label: Target,
    /// What tests call it.
    pub name: &'static str,
    pub machine: Machine,
    pub lowering: Lowering,
    /// Whether vector accesses to global and shared memory are worth keeping.
    pub vector_accesses: bool,
    /// The macro by which the prelude chooses this target's spellings.
    pub define: Option<&'static str>,
    pub extensions: &'static [&'static str],
}

/// What decides the passes before a lowering. Targets that agree on it share their work.
#[derive(Clone, Copy, PartialEq)]
pub struct Machine {
    /// Whether the driver takes inline PTX, which also has every atomic.
    pub inline_ptx: bool,
    /// Whether the hardware has addresses that tell their space. Otherwise we tag them.
    pub generic_addresses: bool,
    /// Whether the hardware keeps a warp in step, and lets a spinning thread's peers run.
    pub schedules_threads: bool,
    /// Whether one lane should multiply matrices for its whole warp.
    pub whole_products: bool,
}

/// How sync points are carried out.
#[derive(Clone, Copy, PartialEq)]
pub enum Lowering {
    /// In place, by the hardware's own operations on a group of lanes.
    Waves(Waves),
    /// In place through shared memory if all threads can be brought to each, and else under the
    /// scheduler.
    Barriers,
    /// Always under the scheduler, with no loop that a thread is resumed into the middle of. Only
    /// kernels that PoCL gets wrong or takes long over with `Barriers` have such a program.
    OneBarrierSite,
    /// One work-item runs all the threads of a block.
    ThreadLoops,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Waves {
    /// The prelude function that carries out a warp operation.
    pub primitive: &'static str,
    /// Whether lanes may reach an operation apart. If not, only kernels whose warps can be kept
    /// whole have such a program.
    pub lanes_may_part: bool,
    /// Whether `primitive` also counts the votes of a block.
    pub counts_votes: bool,
}

const PLAIN_OPENCL: Machine = Machine {
    inline_ptx: false,
    generic_addresses: false,
    schedules_threads: false,
    whole_products: false,
};

pub const PORTABLE: Capabilities = Capabilities {
    label: Target::Portable,
    name: "portable",
    machine: PLAIN_OPENCL,
    lowering: Lowering::Barriers,
    vector_accesses: true,
    define: None,
    extensions: &[],
};

const NVIDIA: Capabilities = Capabilities {
    label: Target::Nvidia,
    name: "nvidia",
    machine: Machine {
        inline_ptx: true,
        generic_addresses: true,
        schedules_threads: true,
        ..PLAIN_OPENCL
    },
    lowering: Lowering::Waves(Waves {
        primitive: "gk_ptx_sync",
        lanes_may_part: true,
        counts_votes: true,
    }),
    define: Some("GK_PTX"),
    ..PORTABLE
};

/// For a launch with more shared memory than NVIDIA's OpenCL has, which then lies in a buffer. PTX that
/// takes an address is emulated, and `mma` is still the hardware's.
pub const NVIDIA_IN_BUFFER: Capabilities =
    Capabilities { machine: Machine { generic_addresses: false, ..NVIDIA.machine }, ..NVIDIA };

pub const CPU: Capabilities = Capabilities {
    label: Target::Cpu,
    name: "cpu",
    machine: Machine { whole_products: true, ..PLAIN_OPENCL },
    lowering: Lowering::ThreadLoops,
    vector_accesses: false,
    define: Some("GK_CPU"),
    ..PORTABLE
};

/// Those with the same machine stand together.
pub const TARGETS: [Capabilities; 5] = [
    NVIDIA,
    Capabilities {
        label: Target::Wave,
        name: "wave",
        lowering: Lowering::Waves(Waves {
            primitive: "gk_wave_sync",
            lanes_may_part: false,
            counts_votes: false,
        }),
        define: Some("GK_WAVE"),
        extensions: &["cl_khr_subgroups"],
        ..PORTABLE
    },
    PORTABLE,
    Capabilities {
        label: Target::PortableOnCpu,
        name: "portable_on_cpu",
        lowering: Lowering::OneBarrierSite,
        ..PORTABLE
    },
    CPU,
];

impl Capabilities {
    /// Whether its warp operations are the primitives of `gpukernel_abi::wave`.
    pub fn needs_whole_warps(&self) -> bool {
        matches!(self.lowering, Lowering::Waves(waves) if !waves.lanes_may_part)
    }

    /// Whether threads meet only at barriers, so that it does not matter which work-item runs one.
    pub fn uses_plain_barriers(&self) -> bool {
        matches!(self.lowering, Lowering::Barriers | Lowering::OneBarrierSite)
    }

    /// Whether two threads of a block never run at once.
    pub fn has_thread_loops(&self) -> bool {
        self.lowering == Lowering::ThreadLoops
    }

    /// Whether its compiler may not take a loop that has several entries.
    pub fn needs_structure(&self) -> bool {
        !self.has_thread_loops() && !self.machine.schedules_threads
    }
}
