//! Launches from an argument block.

use std::sync::Arc;

use gpukernel_abi::Artifact;

use super::Bytes;
use crate::api::Stream;
use crate::config::LaunchConfig;
use crate::error::Result;
use crate::launch::{Packer, Way};
use crate::module::Module;

/// A module with variables of its own.
pub fn load(artifact: Artifact) -> Module {
    Module::new(artifact, Arc::default())
}

/// What a module was made from.
pub fn artifact(module: &Module) -> &Artifact {
    module.artifact()
}

/// Whether a grid and its blocks are within CUDA's limits, and a kernel's `__launch_bounds__`.
pub fn is_valid(config: &LaunchConfig, bound: Option<u32>) -> bool {
    config.check(bound).is_ok()
}

/// Launches the artifact's kernel of this index, with the parameters of these indices as constants.
///
/// # Safety
///
/// `pack` sets or clears every pointer, their memory stays borrowed during this call, and the kernel
/// is sound with these arguments.
pub unsafe fn launch(
    module: &Module,
    kernel: usize,
    stream: &Stream,
    config: LaunchConfig,
    specialize: &[u32],
    pack: impl FnOnce(&mut Packer),
) -> Result<()> {
    let pack = |packer: &mut Packer| {
        pack(packer);
        Ok(())
    };
    // SAFETY: passed on to the caller.
    unsafe { module.launch(kernel, stream, config, specialize).run(pack) }
}

/// Has a slot point `offset` bytes from the start of `object`, all of which the kernel may reach.
/// As in C, the pointer may lie outside it.
#[inline]
pub fn set_pointer(packer: &mut Packer, slot: usize, object: Bytes<'_>, offset: isize, way: Way) {
    packer.pointer_into(slot, object.0, offset, way);
}
