//! The artifacts that `#[kernel]` puts in a binary.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use gpukernel_abi::Artifact;

use super::Module;
use crate::api::Stream;
use crate::config::LaunchConfig;
use crate::error::Result;
use crate::launch::{Globals, Packer};
use crate::util::lock;

/// An artifact in a `static`, which is read on first use.
pub struct EmbeddedModule {
    bytes: &'static [u8],
    unit: [u8; 32],
    module: OnceLock<Module>,
}

impl EmbeddedModule {
    /// Wraps an artifact's bytes. Modules of one `unit` share their variables.
    pub const fn new(bytes: &'static [u8], unit: [u8; 32]) -> Self {
        Self { bytes, unit, module: OnceLock::new() }
    }

    fn get(&self) -> &Module {
        static UNITS: Mutex<BTreeMap<[u8; 32], Arc<Globals>>> = Mutex::new(BTreeMap::new());
        self.module.get_or_init(|| {
            let artifact = Artifact::from_bytes(self.bytes).expect("the macro wrote this artifact");
            let globals = Arc::clone(lock(&UNITS).entry(self.unit).or_default());
            Module::new(artifact, globals)
        })
    }

    /// The module, for launches by name and for variables.
    pub fn module(&'static self) -> Module {
        self.get().clone()
    }

    /// Launches the artifact's kernel of this index. `specialize` lists parameter indices.
    ///
    /// # Safety
    ///
    /// As for [`Kernel::launch`](crate::Kernel::launch). Also, `pack` gives each parameter a value
    /// of its type, and the memory that it names stays borrowed during this call.
    pub unsafe fn launch(
        &'static self,
        kernel: usize,
        stream: &Stream,
        config: LaunchConfig,
        specialize: &[u32],
        pack: impl FnOnce(&mut Packer) -> Result<()>,
    ) -> Result<()> {
        let launch = self.get().launch(kernel, stream, config, specialize);
        // SAFETY: passed on to the caller.
        unsafe { launch.run(pack) }
    }
}
