//! What the choice of a general build goes by.

use gpukernel_abi::{Artifact, Kernel};

use crate::config::LaunchConfig;
use crate::device::Context;
use crate::launch::Lowering;
use crate::launch::facts::Packed;
use crate::launch::fit::Demand;

/// A launch, or as much as is known of one.
pub(in crate::launch) struct Known<'a> {
    pub artifact: &'a Artifact,
    pub kernel: &'a Kernel,
    pub context: &'static Context,
    pub forced: Option<Lowering>,
    pub config: LaunchConfig,
    pub arguments: Option<Packed<'a>>,
}

impl Known<'_> {
    pub(super) fn demand(&self, at: usize) -> Demand<'_> {
        let (program, arguments) = (&self.kernel.programs[at], self.arguments.map(|it| it.packer));
        Demand { program, info: &self.context.info, config: self.config, arguments }
    }
}
