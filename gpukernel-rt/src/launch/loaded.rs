//! An artifact with its builds and its variables.

use std::sync::{Arc, Mutex, OnceLock};

use gpukernel_abi::Artifact;
use gpukernel_cache::Key;

use super::Lowering;
use super::constants::Constants;
use super::globals::Globals;
use super::variants::{Known, Variants, review};
use crate::config::{LaunchConfig, WARP};
use crate::device::Context;
use crate::driver::fork;
use crate::error::Result;
use crate::memory::Allocation;
use crate::queue::Queue;
use crate::util::lock;

pub(crate) struct Loaded {
    pub artifact: Arc<Artifact>,
    /// For each kernel, for each device.
    variants: Vec<OnceLock<Vec<Arc<Mutex<Variants>>>>>,
    pub(super) constants: Constants,
    pub(super) globals: Arc<Globals>,
    hash: OnceLock<u64>,
}

impl Loaded {
    pub fn new(artifact: Artifact, globals: Arc<Globals>) -> Self {
        let variants = artifact.kernels.iter().map(|_| OnceLock::new()).collect();
        let artifact = Arc::new(artifact);
        let constants = Constants::new(Arc::clone(&artifact), Arc::clone(&globals));
        Self { artifact, variants, constants, globals, hash: OnceLock::new() }
    }

    /// A number for a kernel that is the same in every process, until any code of its artifact changes.
    pub(super) fn identity(&self, kernel: usize) -> u64 {
        let hash = self.hash.get_or_init(|| Key::new(&[self.artifact.to_bytes()]).short());
        hash.wrapping_add(kernel as u64)
    }

    #[inline]
    pub(super) fn variants(
        &self,
        kernel: usize,
        context: &Context,
    ) -> Result<&Arc<Mutex<Variants>>> {
        fork::check()?;
        if let Some(all) = self.variants[kernel].get() {
            return Ok(&all[context.index]);
        }
        let devices = Context::all()?.iter();
        let all = self.variants[kernel].get_or_init(|| {
            review::prepare();
            devices.map(|_| Arc::default()).collect()
        });
        Ok(&all[context.index])
    }

    /// A variable's memory on the queue's device.
    pub fn variable(&self, index: usize, queue: Queue) -> Result<Arc<Allocation>> {
        self.globals.storage(&self.artifact, index, queue)
    }

    /// Builds a kernel's general program.
    pub fn build(
        &self,
        kernel: usize,
        context: &'static Context,
        forced: Option<Lowering>,
    ) -> Result<()> {
        let mut variants = lock(self.variants(kernel, context)?);
        let known = self.known(kernel, context, forced, LaunchConfig::new(1, WARP));
        if let Some(unsaved) = variants.select(&known)?.general.unsaved.take() {
            unsaved.save();
        }
        Ok(())
    }

    /// The lowering that a launch of this shape gets.
    pub fn lowering(
        &self,
        kernel: usize,
        context: &'static Context,
        forced: Option<Lowering>,
        config: &LaunchConfig,
    ) -> Result<Lowering> {
        super::geometry::check_config(&self.artifact.kernels[kernel], config)?;
        lock(self.variants(kernel, context)?)
            .lowering(&self.known(kernel, context, forced, *config))
    }

    /// Whether more launches like the kernel's latest would bring no other build.
    pub fn is_settled(&self, kernel: usize, context: &Context) -> Result<bool> {
        Ok(lock(self.variants(kernel, context)?).is_settled())
    }

    pub(super) fn known(
        &self,
        kernel: usize,
        context: &'static Context,
        forced: Option<Lowering>,
        config: LaunchConfig,
    ) -> Known<'_> {
        let (artifact, kernel) = (&self.artifact, &self.artifact.kernels[kernel]);
        Known { artifact, kernel, context, forced, config, arguments: None }
    }
}
