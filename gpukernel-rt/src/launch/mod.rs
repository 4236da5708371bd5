//! A launch: check its shape, pack its arguments, choose and build a program, and enqueue it.

mod build;
mod config;
mod enqueue;
mod geometry;
mod lowering;
mod packer;
mod variants;

pub(crate) use build::{Recipe, Unsaved};
pub use config::{Dim3, LaunchConfig};
pub use lowering::Lowering;
pub use packer::Packer;
pub(crate) use variants::{Known, Variants};

use crate::module::Loaded;
use crate::{Error, Result, Stream};

const WARP: u32 = 32;

pub(crate) struct Launch<'a> {
    pub module: &'a Loaded,
    /// An index into the artifact's kernels.
    pub index: usize,
    pub stream: &'a Stream,
    pub config: LaunchConfig,
    /// The indices of the parameters to make constants.
    pub specialize: &'a [u32],
}

impl Launch<'_> {
    fn kernel(&self) -> &gpukernel_abi::Kernel {
        &self.module.artifact.kernels[self.index]
    }

    fn invalid(&self, reason: &str) -> Error {
        invalid(self.kernel(), reason)
    }

    /// # Safety
    ///
    /// The memory that `pack` names stays borrowed during this call, and the kernel is sound with
    /// these arguments.
    pub unsafe fn run(&self, pack: impl FnOnce(&mut Packer) -> Result<()>) -> Result<()> {
        Packer::with(&self.kernel().layout, |packer| {
            pack(packer)?;
            // SAFETY: passed on to the caller.
            unsafe { self.run_packed(packer) }
        })
    }

    /// # Safety
    ///
    /// As for [`run`](Self::run).
    unsafe fn run_packed(&self, packer: &mut Packer) -> Result<()> {
        let (kernel, device) = (self.kernel(), self.stream.device());
        check(kernel, &self.config)?;
        packer.finish(&kernel.layout, device.context, &self.config)?;
        let known = Known {
            artifact: &self.module.artifact,
            kernel,
            block: Some(self.config.block),
            arguments: Some(packer),
            specialize: self.specialize,
        };
        let mut variants = self.module.variants(self.index, device)?;
        let instance = variants.select(device, &known)?;
        // SAFETY: passed on to the caller.
        unsafe { instance.enqueue(self, packer) }
    }
}

/// Applies the limits that hold on every device.
pub(crate) fn check(kernel: &gpukernel_abi::Kernel, config: &LaunchConfig) -> Result<()> {
    (config.check(kernel.max_threads)).map_err(|reason| invalid(kernel, &reason))
}

fn invalid(kernel: &gpukernel_abi::Kernel, reason: &str) -> Error {
    let name = &kernel.signature.name;
    Error::InvalidLaunch(format!("cannot launch kernel `{name}`: {reason}"))
}
