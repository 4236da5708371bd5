//! The short way for a launch that has the shape of its build's last one, and only buffers beside it.
//!
//! A driver's enqueue leaves little of our code in the processor's caches, so a launch pays for each
//! line that it passes through. All that follows from the shape was checked and set the last time.

use gpukernel_abi::{DriverArg, Layout, Needs, Program};

use super::geometry::Geometry;
use super::heap::Heap;
use super::instance::Instance;
use super::packer::Packer;
use crate::config::LaunchConfig;
use crate::driver::{self, During};
use crate::error::Result;
use crate::memory::SharedMemory;
use crate::profile;
use crate::queue::Queue;

/// To be called when a launch has gone the long way, and has been enqueued.
pub(super) fn note(
    instance: &mut Instance,
    program: &Program,
    packer: &Packer,
    config: LaunchConfig,
    geometry: &Geometry,
) {
    let Needs { heap, textures, phases, .. } = program.needs;
    let is_plain = |arg: &DriverArg| {
        use DriverArg::{Block, DynamicShared, Exchange, Pointer};
        matches!(arg, Block | Pointer(_) | DynamicShared | Exchange { .. })
    };
    let is_routine = !(heap || textures || phases)
        && instance.variables.iter().flatten().all(Option::is_none)
        && program.args.iter().all(is_plain)
        && !(instance.block_in_buffer || instance.fit.in_parts || instance.fit.shared_in_buffer)
        && !packer.has_shared()
        && !profile::is_on();
    instance.routine = geometry.whole().filter(|_| is_routine).map(|range| (config, range));
}

/// Returns whether the launch has been enqueued. If not, the long way also finds out why.
///
/// # Safety
///
/// The memory in `packer` is still borrowed, and the kernel is sound with these arguments.
#[inline]
pub(super) unsafe fn repeat(
    instance: &mut Instance,
    (program, layout): (&Program, &Layout),
    packer: &Packer,
    config: &LaunchConfig,
    queue: Queue,
) -> Result<bool> {
    let range = match &instance.routine {
        Some((last, range)) if last == config => *range,
        _ => return Ok(false),
    };
    if packer.has_shared() || instance.stopwatch.is_some() {
        return Ok(false);
    }
    let mut command = queue.begin_launch(None)?;
    if program.needs.indirect_access && has_reachable_memory(queue)? {
        return Ok(false);
    }
    // SAFETY: passed on to the caller.
    unsafe {
        command.prepare(packer.touches(layout), None)?;
        instance.set_block_and_pointers(program, packer)?;
        if driver::enqueue_kernel(command.handle, instance.handle(), &range, false).is_err() {
            return Ok(false);
        }
    }
    if !queue.context.info.driver.starts_unflushed {
        cl3::command_queue::flush(command.handle).during("clFlush")?;
    }
    Ok(true)
}

/// Whether the device has ever had memory that a kernel reaches without being given it.
fn has_reachable_memory(Queue { context, .. }: Queue) -> Result<bool> {
    Ok(SharedMemory::of(context).map()?.generation != 0 || Heap::of(context).memory().is_some())
}
