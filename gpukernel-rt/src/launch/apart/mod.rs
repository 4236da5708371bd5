//! Builds for a CPU's driver, or NVIDIA's, in a process of their own.
//!
//! Those compile under locks that their launches take too, and PoCL may end the process over a
//! program that it cannot build. The helper is this executable again, or a shell that has been made
//! to load this library. A constructor takes it over before any of the program's own code runs.

use super::build::Recipe;
use crate::device::Context;
use crate::driver::NdRange;
use crate::driver::background::Priority;

/// The driver's binary of a program, with machine code for such enqueues. The inner value is
/// missing if the build has failed, and the outer if this process has to make it.
pub(super) fn binary(
    context: &Context,
    recipe: &Recipe<'_>,
    ranges: &[NdRange],
    priority: Priority,
) -> Option<Option<Vec<u8>>> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if context.info.kind == crate::device::DeviceKind::Cpu
        || context.info.driver.locks_while_loading
    {
        return helper::binary(context, recipe, ranges, priority);
    }
    let _ = (context, recipe, ranges, priority);
    None
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod helper;
