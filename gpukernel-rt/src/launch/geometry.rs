//! Turns CUDA's grid into OpenCL's work-items, in as many enqueues as it takes.

use std::iter;

use gpukernel_abi::convention::SHARED_ALIGN;
use gpukernel_abi::{DriverArg, Kernel, Target};

use super::fit::{Demand, Fit};
use crate::config::LaunchConfig;
use crate::device::DeviceKind;
use crate::driver::NdRange;
use crate::error::{Error, Result};

/// The most private memory that a work-group may take from the stack of a CPU driver's thread.
const CPU_STACK_BYTES: u64 = 1 << 20;
/// The scratch memory that one enqueue aims to stay under.
const SCRATCH_BYTES: u64 = 64 << 20;
/// CPU drivers count work-groups in 32 bits.
const MOST_GROUPS: u64 = 1 << 30;

/// Applies the limits that hold on every device.
#[inline]
pub(super) fn check_config(kernel: &Kernel, config: &LaunchConfig) -> Result<()> {
    (config.check(kernel.max_threads)).map_err(|reason| invalid(kernel, &reason))
}

#[cold]
pub(super) fn invalid(kernel: &Kernel, reason: &str) -> Error {
    let name = &kernel.signature.name;
    Error::InvalidLaunch(format!("cannot launch kernel `{name}`: {reason}"))
}

/// The enqueues of one launch.
pub(super) struct Geometry {
    groups: [usize; 3],
    local: [usize; 3],
    /// The work-groups of one enqueue.
    step: [usize; 3],
    /// Whether a part is told where it starts by a global offset, and not by an argument.
    has_offsets: bool,
    pub scratch_bytes: usize,
    pub shadow_bytes: usize,
    /// The size of the buffer for shared memory, and the argument that describes it.
    pub shared: Option<(usize, [u32; 4])>,
}

impl Geometry {
    pub fn new(demand: &Demand<'_>, fit: Fit) -> Self {
        let Demand { program, info, config, .. } = demand;
        let has_offsets = program.target == Target::Cpu;
        let groups = match has_offsets {
            true => [config.grid.product() as usize, 1, 1],
            false => config.grid.to_array().map(|size| size as usize),
        };
        let local = demand.work_group(fit);
        let scratch = program.args.iter().find_map(|arg| match *arg {
            DriverArg::Scratch { per_thread } => Some(demand.per_block(per_thread).max(1)),
            _ => None,
        });
        let shadow = if program.needs.shadow { shadow_bytes(demand) } else { 0 };
        let places = fit.shared_in_buffer.then(|| shared_places(demand));
        let stride = places.map_or(0, |places| u64::from(places[0]));
        let spare = u64::from(SHARED_ALIGN);
        let mut most = match scratch.unwrap_or(0) + shadow + stride {
            0 if has_offsets => MOST_GROUPS,
            0 => u64::MAX,
            each => (SCRATCH_BYTES / each)
                .max(info.limits.compute_units.into())
                .min(info.limits.max_allocation_bytes.saturating_sub(spare) / each)
                .max(1),
        };
        let mut step = groups;
        if has_offsets || fit.in_parts {
            step[0] = (step[0] as u64).min(info.max_axis / local[0] as u64).max(1) as usize;
            for size in &mut step {
                *size = most.min(*size as u64) as usize;
                most /= *size as u64;
            }
        }
        let count = step.iter().fold(1, |count, &size| (size as u64).saturating_mul(count));
        Self {
            groups,
            local,
            step,
            has_offsets,
            scratch_bytes: scratch.map_or(0, |each| each * count) as usize,
            shadow_bytes: (shadow * count) as usize,
            shared: places.map(|places| ((stride * count + spare) as usize, places)),
        }
    }

    /// The enqueue, if one is enough.
    pub fn whole(&self) -> Option<NdRange> {
        self.parts().next().filter(|_| self.step == self.groups).map(|(range, _)| range)
    }

    /// Each enqueue, with the index of its first work-group.
    pub fn parts(&self) -> impl Iterator<Item = (NdRange, [usize; 3])> {
        // Counted by hand, since nested ranges would be a tenth of a launch's work.
        let next = |&(mut origin): &[usize; 3]| {
            let axis = (0..3).find(|&axis| origin[axis] + self.step[axis] < self.groups[axis])?;
            origin[..axis].fill(0);
            origin[axis] += self.step[axis];
            Some(origin)
        };
        iter::successors(Some([0; 3]), next).map(|origin| {
            let size = |axis: usize| self.step[axis].min(self.groups[axis] - origin[axis]);
            let range = NdRange {
                offset: if self.has_offsets { origin } else { [0; 3] },
                global: std::array::from_fn(|axis| size(axis) * self.local[axis]),
                local: self.local,
            };
            (range, origin)
        })
    }
}

/// What checked mode's records take for one block.
fn shadow_bytes(demand: &Demand<'_>) -> u64 {
    let dynamic = u64::from(demand.config.shared_bytes).next_multiple_of(16);
    let bytes = demand.program.args.iter().find_map(|arg| match *arg {
        DriverArg::Shadow { fixed, per_thread, per_dynamic_byte } => Some(
            u64::from(fixed) + demand.per_block(per_thread) + u64::from(per_dynamic_byte) * dynamic,
        ),
        _ => None,
    });
    bytes.unwrap_or(0)
}

/// For one block, the bytes in all, and the offsets of the exchange area and the dynamic memory.
fn shared_places(demand: &Demand<'_>) -> [u32; 4] {
    let after = |start: u64, bytes: u64| (start + bytes).next_multiple_of(SHARED_ALIGN.into());
    let exchange = after(0, demand.program.shared_bytes.into());
    let dynamic = after(exchange, demand.exchange_bytes());
    let end = after(dynamic, demand.local_bytes(DriverArg::DynamicShared).unwrap_or(0));
    [end as u32, exchange as u32, dynamic as u32, 0]
}

/// Past the stack of a CPU driver's thread, the process would end.
pub(super) fn check_stack(demand: &Demand<'_>) -> Result<(), String> {
    let Demand { program, info, config, .. } = demand;
    // Across a barrier, the driver keeps every thread's private memory at once.
    let at_once = if program.needs.barriers { config.threads() } else { 1 };
    let stack = u64::from(program.private_bytes) * u64::from(at_once);
    if info.kind == DeviceKind::Cpu && stack > CPU_STACK_BYTES {
        return Err(format!(
            "a block's local arrays take {stack} bytes, but the stack of a CPU device holds \
             {CPU_STACK_BYTES}; use smaller blocks or arrays, or the cpu lowering"
        ));
    }
    Ok(())
}
