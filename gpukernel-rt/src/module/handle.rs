//! A handle of a loaded artifact.

use std::sync::Arc;

use gpukernel_abi::Artifact;

use super::plans::Plans;
use crate::api::Stream;
use crate::config::LaunchConfig;
use crate::error::Result;
use crate::launch::{Globals, Launch, Loaded};

/// The kernels and variables of one compiled source, for use on any device. Clones share their
/// builds and variables, and a module may be dropped while its kernels are queued. If they can
/// reach its variables through stored pointers, the drop waits for the device.
#[derive(Clone)]
pub struct Module(Arc<Shared>);

struct Shared {
    loaded: Loaded,
    /// For each kernel.
    plans: Vec<Plans>,
}

impl Module {
    /// Reads an artifact, such as `cargo gpukernel compile` writes. Nothing is built until it is
    /// launched, or [asked for](Self::build). Each module made this way has variables of its own.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Self::new(Artifact::from_bytes(bytes)?, Arc::default()))
    }

    pub(crate) fn new(artifact: Artifact, globals: Arc<Globals>) -> Self {
        let plans = artifact.kernels.iter().map(|_| Plans::default()).collect();
        Self(Arc::new(Shared { loaded: Loaded::new(artifact, globals), plans }))
    }

    pub(crate) fn loaded(&self) -> &Loaded {
        &self.0.loaded
    }

    pub(crate) fn artifact(&self) -> &Artifact {
        &self.loaded().artifact
    }

    pub(super) fn plans(&self, kernel: usize) -> &Plans {
        &self.0.plans[kernel]
    }

    pub(crate) fn launch<'a>(
        &'a self,
        index: usize,
        stream: &Stream,
        config: LaunchConfig,
        specialize: &'a [u32],
    ) -> Launch<'a> {
        let (queue, forced) = (stream.queue(), stream.device().forced);
        Launch { module: self.loaded(), index, queue, forced, config, specialize }
    }
}
